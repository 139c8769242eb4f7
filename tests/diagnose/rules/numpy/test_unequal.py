from tests.diagnose.programs import Program, programs

test_programs = programs(
    Program(
        None,
        """
        import numpy as np
        counts, edges = np.histogram([0, 1, 3], bins=2)
        counts * np.ones(3)
        """,
        not_cause="histogram_edges_against_counts",
    ),
    Program(
        "reduced_along_the_wrong_axis",
        """
        import numpy as np
        runs = np.ones((3, 4))
        means = runs.mean(axis=0)
        print(np.arange(3) * means)
        """,
        says=("`axis=1`",),
        prints="[0. 1. 2.]",
    ),
    Program(
        "histogram_edges_against_counts",
        """
        import numpy as np
        counts, edges = np.histogram([0, 1, 3, 4], bins=2)
        print((counts * edges).sum())
        """,
        says=("bin centres",),
        prints="8.0",
    ),
    Program(
        "differences_are_one_shorter",
        """
        import numpy as np
        t = np.arange(3.0)
        steps = np.diff(t)
        print(steps / t)
        """,
        says=("`t[1:]`", "line 3"),
        choices=("[1.  0.5]",),
    ),
    Program(
        "half_spectrum_against_full",
        """
        import numpy as np
        power = np.abs(np.fft.rfft(np.ones(8)))
        freqs = np.fft.fftfreq(8)
        print((power * freqs).sum())
        """,
        says=("`rfftfreq`",),
        prints="0.0",
    ),
    Program(
        "window_changes_the_length",
        """
        import numpy as np
        y = np.ones(8)
        smooth = np.convolve(y, np.ones(3) / 3, mode="valid")
        print(y - smooth)
        """,
        says=("shorter by 2",),
    ),
    Program(
        "only_one_was_filtered",
        """
        import numpy as np
        x = np.arange(5.0)
        y = 2 * x
        keep = y > 1
        good = y[keep]
        print(np.polyfit(x, good, 1)[0].round(3))
        """,
        says=("`x[keep]`",),
        prints="2.0",
    ),
    Program(
        "sequence_lengths_differ",
        """
        import numpy as np
        ages = np.arange(5)
        flags = np.array([True, False, True, True])
        print(ages[flags])
        """,
        says=("4 values", "5 values", "line 3"),
    ),
    Program(
        "only_one_was_filtered",
        """
        import matplotlib.pyplot as plt
        import pandas as pd
        df = pd.DataFrame({"t": [1, 20, 30], "n": [5, 6, 8]})
        warm = df[df["t"] > 15]
        print(plt.scatter(warm["t"], df["n"]).get_offsets().sum())
        """,
        says=('`warm["n"]`',),
        prints="64.0",
    ),
)
