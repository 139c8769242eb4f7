from tests.diagnose.programs import Program, programs

test_programs = programs(
    Program(
        None,
        """
        import numpy as np
        y = np.ones(3)
        for i in range(9):
            print(y[i])
        """,
        not_cause="loop_passes_the_array_end",
    ),
    Program(
        "array_is_too_small_to_fill",
        """
        import numpy as np
        out = np.array([])
        for i in range(3):
            out[i] = i
        print(out)
        """,
        says=("room for 0 values",),
        prints="[0. 1. 2.]",
    ),
    Program(
        "array_axes_are_swapped",
        """
        import numpy as np
        grid, total = np.ones((2, 3)), 0
        for row in range(2):
            for col in range(3):
                total += grid[col, row]
        print(total)
        """,
        says=("[row, column]",),
        prints="6.0",
    ),
    Program(
        "loop_passes_the_array_end",
        """
        import numpy as np
        n = 3
        y = np.zeros(n)
        for i in range(n):
            y[i + 1] = y[i] + 1
        print(y)
        """,
        says=("`n - 1`",),
        prints="[0. 1. 2.]",
    ),
    Program(
        "loop_passes_the_array_end",
        """
        import numpy as np
        y = np.zeros(3)
        for i in range(1, 4):
            y[i] = i * i
        print(y)
        """,
        says=("counts from 1",),
        prints="[1. 4. 9.]",
    ),
    Program(
        "array_positions_count_from_zero",
        """
        import numpy as np
        counts, labels = np.zeros(3), [1, 2, 2, 3]
        for label in labels:
            counts[label] += 1
        print(counts)
        """,
        says=("runs from 1 to 3",),
        prints="[1. 2. 1.]",
    ),
    Program(
        "array_positions_count_from_zero",
        """
        import numpy as np
        y = np.arange(3)
        print(y[len(y)])
        """,
        says=("`len(y) - 1`",),
        prints="2",
    ),
    Program(
        "array_index_is_outside",
        """
        import numpy as np
        grid = np.arange(9).reshape(3, 3)
        peak = grid.argmax()
        grid[peak]
        """,
        says=("unravel_index",),
    ),
    Program(
        "array_axes_are_swapped",
        """
        import numpy as np
        names, weights = ["a", "b"], np.array([[3, 4]])
        for i in range(len(names)):
            print(names[i], weights[i])
        """,
        says=("`weights[0, i]`",),
        prints="a 3\nb 4",
    ),
)
