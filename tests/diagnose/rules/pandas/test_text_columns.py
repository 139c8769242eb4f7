from tests.diagnose.programs import programs
from tests.diagnose.rules.pandas.programs import near_miss, program

test_programs = programs(
    program(
        "number_column_joined_to_text",
        "birds",
        'print((df["site"] + "-" + df["mass"]).iloc[0])',
        "'mass'",
        prints="fen-11",
    ),
    program("numbers_written_with_commas", "money", 'print(df["people"].mean())', "'1,200'", prints="1000.0"),
    program("numbers_written_with_units", "money", 'print(df["rent"].astype(float).sum())', "'$5'", choices=("12.0",)),
    program("stray_text_in_number_column", "gaps", 'print(df["dose"].mean())', "`'?'` in row 1", choices=("2.0",)),
    program("stray_text_in_number_column", "gaps", 'df.groupby("zip")["dose"].mean()', "'dose'"),
    program(
        "stray_text_in_number_column",
        "gaps",
        """
        for _, row in df.iterrows():
            float(row["dose"])
        """,
        "'dose'",
    ),
    program(
        "numbers_stored_as_text",
        "",
        """
        df = pd.DataFrame({"n": ["1", "2"]})
        print((df["n"] / 2).sum())
        """,
        "'1'",
        prints="1.5",
    ),
    program(
        "text_column_in_calculation",
        "birds",
        'print(df.groupby("site").mean().shape)',
        "column `'kind'`",
        prints="(2, 2)",
    ),
    program("text_column_in_calculation", "birds", "print(df.corr().shape)", "'site'", prints="(2, 2)"),
    program("words_used_as_numbers", "birds", 'df["kind"].astype(float)', "'owl'"),
    program(
        "number_column_compared_with_text",
        "birds",
        """
        limit = "12"
        print((df["mass"] > limit).sum())
        """,
        "line 3",
        prints="2",
    ),
    near_miss("text_column_in_calculation", "gaps", 'df.drop(columns="name").mean()'),
    program("stray_text_in_number_column", "gaps", 'print((df["dose"] * 9 / 5).max())', choices=("4.5",)),
    program(
        "numbers_stored_as_text",
        "birds",
        'df["n"] = df["mass"].astype(str)\nprint(df["n"].max(), df["n"].sum() / 3)',
        prints="300 108.0",
    ),
    program(
        "text_column_in_calculation", "gaps", 'print(df.groupby("zip").mean()["age"].sum())', "'name'", prints="59.0"
    ),
    program("text_column_in_calculation", "gaps", "print(len(df.mean()))", "'name'", "'dose'", choices=("2",)),
    program(
        "stray_text_in_number_column",
        "",
        'df = pd.DataFrame({"n": ["1", "?"]})\nprint(df["n"].astype(int).sum())',
        choices=("1",),
    ),
    program(
        "numbers_written_with_commas",
        "",
        'df = pd.DataFrame({"n": ["1,200", None]})\nprint(df["n"].astype(int).sum())',
        choices=("1200",),
    ),
)
