from tests.diagnose.programs import Program, programs
from tests.diagnose.rules.pandas.programs import program

test_programs = programs(
    program(
        "changed_copy_not_kept",
        "birds",
        """
        df.rename(columns={"mass": "grams"})
        print(df["grams"].sum())
        """,
        "line 3",
        prints="324",
    ),
    program(
        "changed_copy_not_kept",
        "birds",
        """
        df.set_index("kind")
        print(df.loc["owl", "mass"])
        """,
        prints="300",
    ),
    program(
        "column_suffixed_by_merge",
        "birds",
        """
        both = pd.merge(df, df, on="wing")
        print(both["mass"].sum())
        """,
        "'mass_x'",
        "'mass_y'",
        choices=("324",),
    ),
    program(
        "column_became_the_index",
        "birds",
        """
        sums = df.groupby("site").sum()
        print(sums["site"].tolist())
        """,
        "`groupby` on line 3",
        prints="['fen', 'moor']",
    ),
    program(
        "column_became_the_index",
        "birds",
        """
        sums = df.groupby("site")["mass"].sum()
        print(sums["site"].tolist())
        """,
        prints="['fen', 'moor']",
    ),
    program(
        "column_became_the_index",
        "birds",
        """
        df.set_index("kind", inplace=True)
        df["big"] = df["kind"].str.upper()
        print(df["big"].tolist())
        """,
        "`set_index` on line 3",
        prints="['TIT', 'OWL', 'TIT']",
    ),
    program(
        "rename_applied_to_rows",
        "birds",
        """
        df = df.rename({"mass": "grams"})
        print(df["grams"].sum())
        """,
        "columns=",
        prints="324",
    ),
    program(
        "column_was_renamed",
        "birds",
        """
        df = df.rename(columns={"mass": "grams"})
        print(df["mass"].sum())
        """,
        "renamed to `'grams'` on line 3",
        prints="324",
    ),
    program(
        "column_was_renamed",
        "birds",
        """
        df = df.rename(columns={"Mass": "grams"})
        print(df["grams"].sum())
        """,
        "did nothing",
        prints="324",
    ),
    program(
        "column_was_removed",
        "birds",
        """
        df = df.drop(columns=["mass"])
        df["mass"]
        """,
        "line 3",
    ),
    program(
        "column_was_removed",
        "birds",
        """
        del df["mass"]
        df["mass"]
        """,
        "line 3",
    ),
    program(
        "column_not_selected",
        "",
        """
        df = pd.read_csv("birds.csv", usecols=["site"])
        print(df["mass"].sum())
        """,
        "`usecols`",
        prints="324",
    ),
    program(
        "column_not_selected",
        "birds",
        """
        df = df[["site", "wing"]]
        print(df["mass"].sum())
        """,
        "line 3",
        choices=("324",),
    ),
    program(
        "column_not_made_yet",
        "birds",
        """
        print(df["load"])
        df["load"] = df["mass"] / df["wing"]
        """,
        "line 4 makes it only later",
    ),
    program(
        "counts_have_new_names",
        "birds",
        'counts = df["kind"].value_counts().reset_index()\nprint(counts["index"][0])',
        choices=("tit",),
    ),
    Program(
        "column_was_removed",
        'df = df.drop(columns="a")',
        cells=('import pandas as pd\ndf = pd.DataFrame({"a": [1], "b": [2]})', 'df = df.drop(columns="a")'),
        says=("already been run",),
    ),
)
