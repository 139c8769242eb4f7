from tests.diagnose.programs import Program, programs

test_programs = programs(
    Program(
        "array_index_is_a_float",
        """
        import numpy as np
        h, w = 6, 8
        y, x = h / 2, w / 2
        print(np.ones((h, w))[y - 1 : y + 1, x - 1 : x + 1].shape)
        """,
        says=("`h / 2`",),
        prints="(2, 2)",
    ),
    Program(
        "array_index_is_a_float",
        """
        import numpy as np
        data = np.arange(5)
        half = len(data) / 2
        print(data[:half])
        """,
        says=("`//`", "line 3"),
        prints="[0 1]",
    ),
    Program(
        "array_index_is_a_float",
        """
        import numpy as np
        data = np.arange(5)
        at = np.floor(2.5)
        print(data[at])
        """,
        says=("float 2.0",),
        prints="2",
    ),
    Program(
        "array_index_is_a_float",
        """
        import numpy as np
        data = np.array([0.5, 1.5])
        for x in data:
            print(data[x])
        """,
        says=("not a position",),
    ),
    Program(
        "index_array_holds_floats",
        """
        import numpy as np
        picks = np.linspace(0, 2, 2)
        print(np.array([5, 6, 7])[picks])
        """,
        says=("astype(int)",),
        prints="[5 7]",
    ),
    Program(
        "linspace_given_a_step",
        """
        import numpy as np
        print(len(np.linspace(0, 1, 0.25)))
        """,
        says=("5 for this spacing",),
        choices=("5", "4"),
    ),
    Program(
        "size_is_a_float",
        """
        import numpy as np
        rate, seconds = 10, 2.0
        n = rate * seconds
        print(len(np.linspace(0, seconds, n)))
        """,
        says=("float 20.0",),
        prints="20",
    ),
    Program(
        "size_is_a_float",
        """
        import numpy as np
        data = np.arange(6)
        print(data.reshape(len(data) / 2, 2).shape)
        """,
        says=("`//`",),
        prints="(3, 2)",
    ),
    Program(
        None,
        """
        import numpy as np
        print([1, 2, 3][: 3 / 2])
        """,
        not_cause="array_index_is_a_float",
    ),
    Program("size_is_a_float", "import numpy as np\nprint(len(np.linspace(0, 1, 3.0)))", says=("`3`",), prints="3"),
)
