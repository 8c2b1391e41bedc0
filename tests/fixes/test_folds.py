"""Steps ahead of folds: each fold's model must stop depending on that fold's held-out rows."""

from unittest.mock import patch

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.fixes.held_out import codes, disturbed, run
from tests.fixes.programs import FEATURES, FOLDS, HEAD, SCALE, SPLIT, TRAIN

START = HEAD + "from sklearn.model_selection import GridSearchCV, KFold\n"
LOOP = """\
for number, (fitted, held) in enumerate(KFold(3).split(X, y)):
    model = LogisticRegression().fit(X[fitted], y[fitted])
    print(model.score(X[held], y[held]))
"""
IN_FUNCTION = "def validate(X, y):\n" + "".join(f"    {line}\n" for line in LOOP.splitlines())
FILL = 'df["gappy"] = df["gappy"].fillna(df["gappy"].mean())\nX = df[["a", "gappy"]].values\n'
SEARCH = """\
grid = {"C": [0.1, 1]}
search = GridSearchCV(LogisticRegression(), grid, cv=KFold(3))
search.fit(X, y)
print(search.best_score_)
"""
PROGRAMS = {
    "a loop": FEATURES + SCALE + LOOP,
    "a fill in place": FILL + LOOP,
    "a loop, then a fit on all rows": FEATURES + SCALE + LOOP + "LogisticRegression().fit(X, y)\n",
    "a loop in a function": IN_FUNCTION + FEATURES + SCALE + "validate(X, y)\n",
    "a function that is called twice": IN_FUNCTION
    + (FEATURES + SCALE + "validate(X, y)\n")
    + (FILL + "validate(X, y)\n"),
    "two loops": FEATURES + SCALE + LOOP + LOOP,
    "a function that reads the features as globals": IN_FUNCTION.replace("(X, y):", "():", 1)
    + (FEATURES + SCALE + "validate()\nvalidate()\n"),
    "a helper that reads them from inside the loop": FEATURES
    + SCALE
    + "def train(rows):\n    return LogisticRegression().fit(X[rows], y[rows])\n"
    + LOOP.replace("LogisticRegression().fit(X[fitted], y[fitted])", "train(fitted)"),
    "a function that converts the features first": IN_FUNCTION.replace(
        "\n", "\n    X = np.asarray(X)\n", 1
    )
    + (FEATURES + SCALE + "validate(X, y)\n"),
    "the file's own code on the way": "def clipped(X):\n    return X.clip(-3, 3)\n"
    + (FEATURES + SCALE + "X = clipped(X)\n" + LOOP),
    "a sort on the way": FILL.replace("X = df", 'df = df.sort_values("date")\nX = df') + LOOP,
    "two steps on different columns": 'ab = StandardScaler().fit_transform(df[["a", "b"]])\n'
    + 'c = StandardScaler().fit_transform(df[["c"]])\nX = np.hstack([ab, c])\n'
    + LOOP,
    "a fill ahead of a library's folds": FILL + FOLDS.replace("cv=3", "cv=KFold(3)"),
    "a library's folds in a function, for each model": FILL
    + "from sklearn.model_selection import cross_val_score\nfolds = KFold(3)\n"
    + "def score(model):\n    return cross_val_score(model, X, y, cv=folds).mean()\n"
    + "for c in (1, 2):\n    print(score(LogisticRegression(C=c)))\n",
    "a search": FEATURES + SCALE + SEARCH,
    "a search whose grid has other users": FEATURES + SCALE + SEARCH + "print(grid['C'])\n",
    "folds beside a split": FEATURES + SCALE + FOLDS.replace("cv=3", "cv=KFold(3)") + SPLIT + TRAIN,
}


def fitted_features(code, frame):
    """What each `LogisticRegression` is fitted on, in turn."""
    fit = LogisticRegression.fit
    with patch.object(LogisticRegression, "fit", autospec=True, side_effect=fit) as spy:
        run(code, frame)
    return [np.asarray(call.args[1]) for call in spy.call_args_list]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_fold_stops_shaping_its_own_model(name, fixed, data):
    leaky = START + PROGRAMS[name]
    repaired = fixed(leaky)
    changed = disturbed(data, data.index[:40])
    for code, is_apart in ((leaky, False), (repaired, True)):
        assert np.allclose(*(fitted_features(code, f)[0] for f in (data, changed))) == is_apart
    shapes = [[rows.shape for rows in fitted_features(code, data)] for code in (leaky, repaired)]
    assert (shapes[0], codes(repaired)) == (shapes[1], set())


def test_code_after_the_loop_keeps_what_it_had(fixed, data):
    leaky = START + PROGRAMS["a loop, then a fit on all rows"]
    assert np.allclose(*(fitted_features(code, data)[-1] for code in (leaky, fixed(leaky))))


def test_code_after_a_loop_with_a_helper_keeps_what_it_had(fixed, data):
    leaky = START + PROGRAMS["a helper that reads them from inside the loop"] + "last = X\n"
    assert np.allclose(*(run(code, data)["last"] for code in (leaky, fixed(leaky))))


def test_the_last_folds_model_goes_on_with_that_folds_features(fixed, data):
    leaky = (
        START
        + FEATURES
        + SCALE
        + 'new = pd.read_csv("test.csv")[["a", "b", "c"]]\nnew = scaler.transform(new)\n'
    )
    data.to_csv("test.csv", index=False)
    scope = run(fixed(leaky + LOOP + "print(model.predict(new))\n"), data)
    assert np.allclose(scope["new"][:80].mean(axis=0), 0)


@pytest.mark.parametrize("folds", ["", ", cv=4", ", cv=KFold(3, shuffle=True, random_state=2)"])
def test_a_librarys_folds_and_scores_stay_as_they_were(folds, fixed, data):
    """With no gaps to fill, the fix must change nothing that can be seen."""
    leaky = START + FILL + FOLDS.replace(", cv=3", f'{folds}, scoring="roc_auc"')
    data["gappy"] = data["b"]
    repaired = fixed(leaky)
    assert codes(repaired) == set()
    assert np.array_equal(*(run(code, data)["scores"] for code in (leaky, repaired)))


def test_the_test_file_takes_each_folds_statistic(fixed, data):
    data.to_csv("test.csv", index=False)
    leaky = (START + 'test = pd.read_csv("test.csv")\n' + FEATURES) + (
        'X = (X / X.std()).values\ntest = test[["a", "b", "c"]] / df[["a", "b", "c"]].std()\n'
        f"{LOOP}    print(model.predict(test.values))\n"
    )
    scope = run(fixed(leaky), data)
    assert np.allclose(scope["test"], scope["X"])
    assert np.allclose(scope["X"][:80].std(axis=0, ddof=1), 1)


def test_a_scorer_is_still_given_the_model_itself(fixed, data):
    scorer = "def size(model, X, y):\n    return model.coef_.size\n"
    leaky = START + FEATURES + SCALE + scorer + FOLDS.replace("cv=3", "cv=3, scoring=size")
    repaired = fixed(leaky)
    assert (list(run(repaired, data)["scores"]), codes(repaired)) == ([3, 3, 3], set())


def test_a_searchs_best_model_is_validated_behind_all_of_its_steps(fixed, data):
    reduce = "from sklearn.decomposition import PCA\nX = PCA(1).fit_transform(X)\n"
    folds = FOLDS.replace("LogisticRegression()", "search.best_estimator_")
    repaired = fixed(START + FEATURES + SCALE + SEARCH + reduce + folds)
    assert fitted_features(repaired, data)[-1].shape[1] == 1


def test_a_sort_is_repeated_to_find_a_folds_rows(fixed, data):
    fill = FILL.replace("X = df", 'df = df.sort_values("b")\ny = df["label"].values\nX = df')
    scope = run(fixed(START + fill + LOOP), data)
    in_order = data.sort_values("b")["gappy"]
    assert np.allclose(scope["X"][in_order.isna(), 1], in_order[:80].mean())


def test_the_test_file_is_prepared_as_each_fold_is(fixed, data):
    data.to_csv("test.csv", index=False)
    test = 'test = scaler.transform(pd.read_csv("test.csv")[["a", "b", "c"]])\n'
    leaky = (
        START
        + FEATURES
        + SCALE
        + test.replace("scaler.transform(", "(")
        + ("test = scaler.transform(test)\n" + LOOP + "    guesses = model.predict(test)\n")
    )
    scope = run(fixed(leaky), data)
    assert np.allclose(scope["test"], scope["X"])
    assert np.allclose(scope["X"][:80].mean(axis=0), 0)


def test_folds_within_the_training_part_get_its_raw_rows(fixed, data):
    folds = FOLDS.replace("X, y", "X_train, y_train")
    leaky = HEAD + FEATURES + SCALE + "print(X.shape)\n" + SPLIT + folds + TRAIN
    *in_folds, last = fitted_features(fixed(leaky), data)
    assert [len(rows) for rows in (*in_folds, last)] == [60, 60, 60, 90]
    assert all(np.allclose(rows.mean(axis=0), 0) for rows in (*in_folds, last))


def test_the_users_of_a_search_keep_working(fixed, data):
    leaky = (START + FEATURES + SCALE + SEARCH) + (
        "again = LogisticRegression(**search.best_params_)\n"
        "print(search.best_params_['C'], 'C is %(C)s' % search.best_params_)\n"
        "weights, guesses = search.best_estimator_.coef_, search.predict_proba(X)\n"
    )
    repaired = fixed(leaky)
    before, after = (run(code, data) for code in (leaky, repaired))
    assert (codes(repaired), after["again"].C) == (set(), before["again"].C)
    assert all(np.allclose(before[name], after[name]) for name in ("weights", "guesses"))


REFUSED = {
    "a helper that is called on the way changes a global": "seen = []\n"
    + "def noted(X):\n    seen.append(X)\n    return X\n"
    + (FEATURES + SCALE + "X = noted(X)\n" + LOOP),
    "the sort's key is filled by the step": FILL.replace(
        "X = df", 'df = df.sort_values("gappy")\nX = df'
    )
    + 'y = df["label"].values\n'
    + LOOP,
    "a function reads globals that change between its calls": IN_FUNCTION.replace(
        "(X, y):", "():", 1
    )
    + (FEATURES + SCALE + "validate()\nX = X[:, :2]\nvalidate()\n"),
    "the models are kept, and so is the scaler": FEATURES
    + SCALE
    + f"models = []\n{LOOP}    models.append(model)\nimport serving\nserving.go(models, scaler)\n",
    "the rows are shuffled on the way": FILL.replace("X = df", "df = df.sample(frac=1)\nX = df")
    + 'y = df["label"].values\n'
    + LOOP,
    "the function uses the features outside its loop": IN_FUNCTION
    + "    return LogisticRegression().fit(X, y)\n"
    + (FEATURES + SCALE + "validate(X, y)\n"),
    "rows are picked by a column of flags": 'df["ok"] = df["b"] > -1\n'
    + FILL.replace("X = df", 'df = df[df["ok"]]\ny = df["label"].values\nX = df')
    + LOOP,
    "rows are picked by their positions": FEATURES
    + SCALE
    + "order = np.argsort(X[:, 0])\nX, y = X[order], y.values[order]\n"
    + LOOP,
    "the best fold's model is used afterwards": FEATURES
    + SCALE
    + f"{LOOP}    best = model\nprint(best.predict(X))\n",
    "the test file takes the statistic first": 'test = pd.read_csv("test.csv")[["a"]]\n'
    + 'test = test / df[["a"]].std()\nX = (df[["a"]] / df[["a"]].std()).values\n'
    + f"{LOOP}    print(model.predict(test))\n",
    "the label is scaled with the features": "from sklearn.linear_model import Ridge\n"
    + 'both = StandardScaler().fit_transform(df[["a", "b"]])\nX, y = both[:, :1], both[:, 1]\n'
    + LOOP.replace("LogisticRegression", "Ridge"),
    "the folds are run by a lambda": FILL
    + "from sklearn.model_selection import cross_val_score\n"
    + "score = lambda: cross_val_score(LogisticRegression(), X, y)\n"
    + "print(score())\nX = X[:, :1]\nprint(score())\n",
    "a sort's key is the index": 'df = df.set_index("patient")\n'
    + FILL.replace("X = df", 'df = df.sort_values("patient")\ny = df["label"].values\nX = df')
    + LOOP,
    "the loop trims its training rows": FEATURES
    + SCALE
    + LOOP.replace("    model =", "    fitted = fitted[:-10]\n    model ="),
    "the search is passed on": FEATURES + SCALE + SEARCH + "keep(search)\n",
}


@pytest.mark.parametrize("name", REFUSED)
def test_nothing_changes(name, fixed):
    code = START + REFUSED[name]
    assert "LK104" in codes(code)
    assert fixed(code, "--unsafe-fixes") == code
