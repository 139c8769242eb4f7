from dataclasses import replace

from tests.diagnose.programs import Program, programs
from tests.diagnose.rules.pandas.programs import near_miss, program

CAUSE = "cleaning_step_not_kept"
FIT = """
from sklearn.linear_model import LinearRegression
print(LinearRegression().fit(X, [1, 2, 3][: len(X)]).n_features_in_)
"""
IN_CELLS = program(CAUSE, "", "", "'age'", choices=("1",))

test_programs = programs(
    program(
        CAUSE,
        "",
        'df = pd.DataFrame({"pH ": [7]})\ndf.columns.str.strip()\nprint(df["pH"].sum())',
        "'pH '",
        prints="7",
        origin=3,
    ),
    program(
        CAUSE,
        "gaps",
        'pd.to_numeric(df["dose"], errors="coerce")\ndf = df.copy()\nprint((df["dose"] > 2).sum())',
        "'?'",
        choices=("1",),
        origin=3,
    ),
    program(CAUSE, "days", 'pd.to_datetime(df["day"])\nprint(df["day"].dt.month.sum())', prints="4"),
    program(CAUSE, "gaps", 'df["age"].fillna(0)\nprint(df["age"].astype(int).sum())', choices=("59",)),
    program(CAUSE, "gaps", f'df.dropna()\nX = df[["age"]]{FIT}', choices=("1",), origin=3),
    replace(
        IN_CELLS,
        code=FIT,
        cells=('import pandas as pd\ndf = pd.read_csv("gaps.csv")', "df.dropna()", 'X = df[["age"]]'),
    ),
    # The step came too late to matter, was on another column, or was on another table.
    Program(
        None,
        FIT,
        cells=('import pandas as pd\ndf = pd.read_csv("gaps.csv")', 'X = df[["age"]]', "df.dropna()"),
        files=IN_CELLS.files,
        not_cause=CAUSE,
    ),
    near_miss(CAUSE, "gaps", 'df["name"].replace("Al", "")\nprint(df["dose"] > 2)'),
    near_miss(CAUSE, "gaps", 'other = df.copy()\nother.dropna()\nprint(df["age"].astype(int))'),
)
