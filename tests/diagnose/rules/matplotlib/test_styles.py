from tests.diagnose.programs import Program, programs

test_programs = programs(
    Program(
        "plot_keyword_is_unknown",
        """
        import numpy as np
        import matplotlib.pyplot as plt
        print(plt.plot([1], colour="red")[0].get_color())
        """,
        says=("`color`",),
        prints="red",
    ),
    Program(
        "plot_keyword_is_unknown",
        """
        import numpy as np
        import matplotlib.pyplot as plt
        plt.plot([1], title="t")
        print(plt.gca().get_title())
        """,
        says=('plt.title("t")',),
        prints="t",
    ),
    Program(
        "colour_runs_to_255",
        """
        import numpy as np
        import matplotlib.pyplot as plt
        print(plt.plot([1], color=(255, 0, 0))[0].get_color())
        """,
        says=("Divide by 255",),
        prints="[1. 0. 0.]",
    ),
    Program(
        "scatter_colours_are_data",
        """
        import numpy as np
        import matplotlib.pyplot as plt
        depth = np.array([5, 6, 7, 8, 90])
        print(plt.scatter(depth, depth, color=depth).get_array().astype(int))
        """,
        says=("`c=depth`",),
        prints="[ 5  6  7  8 90]",
    ),
    Program(
        "scatter_colours_are_data",
        """
        import numpy as np
        import matplotlib.pyplot as plt
        species = ["oak", "ash"]
        print(len(plt.scatter([1, 2], [1, 2], c=species).get_array()))
        """,
        says=("'oak'",),
        choices=("2",),
    ),
    Program(
        "format_string_is_misplaced",
        """
        import numpy as np
        import matplotlib.pyplot as plt
        print(plt.plot([1], [2], "sales")[0].get_label())
        """,
        says=("label='sales'",),
        prints="sales",
    ),
    Program(
        "plot_option_is_misspelt",
        """
        import numpy as np
        import matplotlib.pyplot as plt
        print(plt.plot([1], color="ornage")[0].get_color())
        """,
        says=("'orange'",),
        prints="orange",
    ),
    Program(
        "plot_option_is_misspelt",
        """
        import numpy as np
        import matplotlib.pyplot as plt
        plt.plot([1], label="a")
        plt.legend(loc="top right")
        print("done")
        """,
        says=("'upper right'",),
        prints="done",
    ),
    Program(
        "plot_option_is_misspelt",
        """
        import numpy as np
        import matplotlib.pyplot as plt
        print(plt.imshow(np.eye(2), cmap="virdis").get_cmap().name)
        """,
        says=("'viridis'",),
        prints="viridis",
    ),
    Program(
        "plot_option_is_misspelt",
        """
        import numpy as np
        import matplotlib.pyplot as plt
        plt.style.use("ggplt")
        print("done")
        """,
        says=("'ggplot'",),
        prints="done",
    ),
    Program(
        "plot_keyword_is_unknown",
        """
        import pandas as pd
        import matplotlib.pyplot as plt
        print(len(pd.Series([1, 2]).plot(type="bar").patches))
        """,
        says=("`kind`",),
        prints="2",
    ),
)
