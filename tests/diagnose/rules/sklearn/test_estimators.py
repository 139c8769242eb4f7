from tests.diagnose.programs import Program, programs
from tests.diagnose.rules.sklearn.lab import example

test_programs = programs(
    example("not estimator_class_not_instantiated", "for kind in (SVC, Ridge):;     kind().fit(X)"),
    example("estimator_class_not_instantiated", "m = SVC; print(m.fit(X, y).score(X, y))", "SVC()", prints="1.0"),
    example(
        "estimator_class_not_instantiated",
        "print(make_pipeline(StandardScaler, SVC()).fit(X, y).score(X, y))",
        "StandardScaler()",
        prints="1.0",
    ),
    example(
        "only_copies_were_fitted",
        "m = SVC(); cross_val_score(m, X, y, cv=2); print(m.predict([[9, 9]]))",
        "m.fit(X, y)",
        prints="[1]",
    ),
    example(
        "only_copies_were_fitted",
        'm = SVC(); s = GridSearchCV(m, {"C": [1]}, cv=2); s.fit(X, y); print(m.predict([[9, 9]]))',
        "s.best_estimator_",
        prints="[1]",
    ),
    example(
        "fitted_estimator_replaced",
        "a = StandardScaler(); a.fit(X); b = StandardScaler(); print(b.transform([[5, 5]]))",
        "`a`",
        prints="[[0. 0.]]",
    ),
    example(
        "estimator_not_fitted",
        "SPLIT; m = SVC(); print(m.score(X_test, y_test))",
        "m.fit(X_train, y_train)",
        prints="1.0",
    ),
    example("estimator_not_fitted", 's = GridSearchCV(SVC(), {"C": [1]}); print(s.best_params_)', "never called"),
    example(
        "fitted_attribute_without_underscore", "m = Ridge().fit(X, y); print(m.coef.shape)", "m.coef_", prints="(2,)"
    ),
    example(
        "attribute_of_inner_estimator",
        "m = make_pipeline(StandardScaler(), Ridge()).fit(X, y); print(m.coef_.shape)",
        "named_steps",
        prints="(2,)",
    ),
    example(
        "probabilities_not_enabled",
        "m = SVC().fit(X, y); print(m.predict_proba(X).shape)",
        "probability=True",
        prints="(8, 2)",
    ),
    example("estimator_lacks_method", "m = DBSCAN().fit(X); print(len(m.predict(X)))", "fit_predict", prints="8"),
    example("estimator_lacks_method", "m = Ridge().fit(X, y); m.predict_proba(X)", "regressor"),
    example("not estimator_not_fitted", "m = Ridge().fit(X, y); m.labels_"),
    Program(
        "fitted_estimator_replaced",
        "scaler = StandardScaler()\nprint(scaler.transform([[1], [3]]).sum())",
        cells=(
            "from sklearn.preprocessing import StandardScaler",
            "scaler = StandardScaler()\nfitted = scaler.fit([[1], [3]])",
        ),
        says=("`fit_transform`",),
        choices=("0.0",),
    ),
)
