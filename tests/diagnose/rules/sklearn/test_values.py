from tests.diagnose.programs import programs
from tests.diagnose.rules.sklearn.lab import example

test_programs = programs(
    example(
        "missing_feature_values",
        'df["code"] = df["site"].map({"n": 0, "s": 1}); SVC().fit(df[["mass", "code"]], y)',
        "lacks `'e'`",
    ),
    example(
        "missing_feature_values",
        "X[3, 1] = np.nan; cross_val_score(SVC(), X[[3, 3, 3, 3]], [0, 0, 1, 1], cv=2)",
        "olumn `1`",
    ),
    example("missing_target_values", 'df["next"] = df["mass"].shift(-1); Ridge().fit(both, df["next"])', "row 7"),
    example(
        "infinite_values", 'df["log"] = np.log(df["sick"]); SVC().fit(df[["mass", "log"]], y)', "logarithm of zero"
    ),
    example(
        "date_feature", 'df["day"] = pd.date_range("2020", periods=8); Ridge().fit(df[["mass", "day"]], y)', "'day'"
    ),
    example(
        "stray_text_in_numeric_feature",
        'df["dose"] = ["1", "?", *"234567"]; Ridge().fit(df[["mass", "dose"]], y)',
        "row 1",
    ),
    example("text_feature", "SimpleImputer().fit(df)", "most_frequent"),
    example("text_feature", "cross_val_score(SVC(), df, y, cv=2)", "'site'"),
    example("text_target_for_regressor", 'Ridge().fit(X, df["site"])', "classifier"),
    example(
        "numbers_as_text_for_estimator",
        "rows = X.astype(str); print(LinearRegression().fit(rows, y).rank_)",
        "astype(float)",
        prints="2",
    ),
    example(
        "feature_names_of_mixed_types",
        "wide = pd.concat([both, pd.DataFrame(X)], axis=1); print(SVC().fit(wide, y).n_features_in_)",
        "`0`",
        prints="4",
    ),
    example(
        "negative_values",
        "scaled = StandardScaler().fit_transform(X); MultinomialNB().fit(scaled, y)",
        "StandardScaler",
    ),
    example(
        "sparse_where_dense_is_needed",
        """
        counts = CountVectorizer().fit_transform(texts)
        print(GaussianNB().fit(counts, y[2:6]).score(counts, y[2:6]))
        """,
        "toarray",
        prints="1.0",
    ),
    example(
        "sparse_where_dense_is_needed",
        "print(make_pipeline(OneHotEncoder(), GaussianNB()).fit(X, y).score(X, y))",
        "sparse_output",
        prints="1.0",
    ),
    example(
        "text_feature",
        "table = df.iloc[:, :-1].values; a, b, c, d = train_test_split(table, y); SVC().fit(a, c)",
        "'site'",
    ),
    example(
        "missing_feature_values",
        'both.loc[2, "size"] = None; SVC().fit(StandardScaler().fit_transform(both), y)',
        "'size'",
    ),
    example("missing_target_values", 'code = df["site"].map({"N": 0, "S": 1}); SVC().fit(X, code)', "lacks"),
    example(
        "missing_feature_values",
        'df["next"] = df["mass"].shift(); Z = df[["mass", "next"]]; Z, held = train_test_split(Z, shuffle=False); '
        "Z = StandardScaler().fit_transform(Z); KMeans(2).fit(Z)",
        "Column `'next'`",
    ),
)
