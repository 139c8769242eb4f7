from tests.diagnose.programs import programs
from tests.diagnose.rules.sklearn.lab import example

test_programs = programs(
    example(
        "parameter_of_wrong_type", "k = len(X) / 4; print(KMeans(n_clusters=k).fit(X).n_clusters)", "`//`", prints="2"
    ),
    example(
        "parameter_of_wrong_type",
        'print(DecisionTreeClassifier(max_depth="None").fit(X, y).max_depth)',
        "string",
        prints="None",
    ),
    example("unknown_option_for_estimator", 'print(SVC(kernel="RBF").fit(X, y).kernel)', "'rbf'", prints="rbf"),
    example(
        "unknown_option_for_estimator",
        'print(len(cross_val_score(Ridge(), X, y, scoring="mse")))',
        "neg_mean",
        prints="5",
    ),
    example(
        "parameter_out_of_range",
        "for k in range(0, 2):;     print(KNeighborsClassifier(n_neighbors=k).fit(X, y).score(X, y))",
        "starts at 0",
        prints="1.0",
    ),
    example(
        "solver_does_not_fit", "print(LogisticRegression(l1_ratio=1).fit(X, y).n_features_in_)", "liblinear", prints="2"
    ),
    example(
        "grid_key_not_a_parameter",
        """
        grid = {"C": [1], "svm__gamma": [2]}
        print(GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid, cv=2).fit(X, y).best_params_)
        """,
        "svc__C",
        prints="{'svc__C': 1, 'svc__gamma': 2}",
    ),
    example(
        "grid_key_not_a_parameter",
        's = GridSearchCV(SVC(), dict(kernal=["rbf"]), cv=2); print(s.fit(X, y).best_score_)',
        "'kernel'",
        prints="1.0",
    ),
    example(
        "grid_value_not_a_list", 'print(GridSearchCV(SVC(), {"C": 1}, cv=2).fit(X, y).best_score_)', "[1]", prints="1.0"
    ),
    example(
        "parameter_of_wrong_type",
        """
        grid = {"max_depth": np.linspace(2, 3, 2)}
        print(GridSearchCV(DecisionTreeClassifier(), grid, cv=2).fit(X, y).best_score_)
        """,
        "astype(int)",
        prints="1.0",
    ),
    example("parameter_of_wrong_type", 'print(len(train_test_split(df, test_size="25%")[1]))', "0.25", prints="2"),
    example("parameter_out_of_range", 'train_test_split(df, test_size="half")', "test_size"),
)
