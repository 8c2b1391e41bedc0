"""Runs programs before and after fixing them, and again with the held-out rows changed."""

import sys
from unittest.mock import MagicMock

import numpy as np
import pytest

from tests.fixes.held_out import ROWS, codes, depends_on_held_out_rows, disturbed, run
from tests.fixes.programs import (
    FEATURES,
    FOLDS,
    GUESSES,
    HEAD,
    HELD_OUT,
    OWN_STATE,
    SCALE,
    SMOTE,
    SPLIT,
    TRAIN,
)


@pytest.mark.parametrize("name", HELD_OUT)
def test_held_out_rows_stop_shaping_the_model(name, fixed, data):
    rule, leaky = HELD_OUT[name]
    data.to_csv("test.csv", index=False)
    repaired = fixed(leaky)
    assert (rule in codes(leaky), codes(repaired)) == (True, set())
    assert depends_on_held_out_rows(leaky, data)
    assert not depends_on_held_out_rows(repaired, data)
    before, after = (run(code, data)["X_test"] for code in (leaky, repaired))
    assert (type(after), after.shape[1]) == (type(before), before.shape[1])
    assert list(getattr(after, "columns", ())) == list(getattr(before, "columns", ()))


@pytest.mark.parametrize("name", GUESSES)
def test_counts_and_groups_are_narrowed_only_on_request(name, fixed, data):
    leaky = GUESSES[name]
    assert (codes(leaky), fixed(leaky)) == ({"LK102"}, leaky)
    repaired = fixed(leaky, "--unsafe-fixes")
    assert depends_on_held_out_rows(leaky, data)
    assert not depends_on_held_out_rows(repaired, data)
    before, after = (run(code, data)["X_test"] for code in (leaky, repaired))
    assert (after.shape, codes(repaired)) == (before.shape, set())


@pytest.mark.parametrize(
    "feature",
    [
        'df.groupby("kind")["b"].transform("mean")',
        'df["kind"].map(df.groupby("kind")["b"].std().to_dict())',
        'df.groupby(["kind", "label_free"])["b"].transform("max")',
        'df.groupby("kind")["gappy"].transform(lambda x: x.fillna(x.mean()))',
    ],
)
def test_a_booster_gets_group_statistics_of_the_training_rows(feature, fixed, data, monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", MagicMock())
    data["label_free"] = data.index % 2
    start = f'{HEAD}df["f"] = {feature}\nX = df[["a", "f"]]\n{SPLIT}'
    assert fixed(start + TRAIN, "--unsafe-fixes") == start + TRAIN
    leaky = f"{start}import xgboost\n{TRAIN.replace('LogisticRegression', 'xgboost.XGBClassifier')}"

    def is_apart(code):
        first = run(code, data)
        changed = data.copy()
        changed.loc[first["X_test"].index, ["b", "gappy"]] += 9
        return first["X_train"].equals(run(code, changed)["X_train"])

    assert not is_apart(leaky)
    assert is_apart(fixed(leaky, "--unsafe-fixes"))


def test_a_group_with_no_training_rows_keeps_its_place_in_a_table(fixed, data):
    data["kind"] = data["kind"].where(data.index % 5 > 0, data.index.astype(str))
    leaky = GUESSES["counts that are looked up by hand"]
    before, after = (run(code, data) for code in (leaky, fixed(leaky, "--unsafe-fixes")))
    assert set(after["counts"].index) == set(before["counts"].index)
    assert after["counts"].min() == 0


def test_a_test_file_is_filled_from_the_training_file_on_request(fixed, data):
    leaky = HEAD + (
        'df = df.dropna(subset=["gappy"])\n'
        'model = LogisticRegression().fit(df[["a", "gappy"]], df["label"])\n'
        'test = pd.read_csv("test.csv")\n'
        'test["gappy"] = test["gappy"].fillna(test["gappy"].median())\n'
        'print(model.score(test[["a", "gappy"]], test["label"]))\n'
    )
    assert fixed(leaky) == leaky
    disturbed(data, data.index).to_csv("test.csv", index=False)
    filled = run(fixed(leaky, "--unsafe-fixes"), data)["test"]["gappy"][0]
    assert np.isclose(filled, data["gappy"].median())


def test_a_keras_fit_validates_on_rows_that_shaped_nothing(fixed, data, monkeypatch):
    monkeypatch.setitem(sys.modules, "keras", MagicMock())
    leaky = (HEAD + FEATURES + SCALE) + (
        "import keras\nmodel = keras.Sequential()\nmodel.fit(X, y, validation_split=0.25)\n"
    )
    changed = disturbed(data, data.index[90:])
    for code, is_apart in ((leaky, False), (fixed(leaky), True)):
        means = [run(code, frame)["scaler"].mean_ for frame in (data, changed)]
        assert np.allclose(*means) == is_apart
    assert np.allclose(means[0], data[["a", "b", "c"]][:90].mean())


def test_an_embedding_keeps_its_size_when_the_vocabulary_shrinks(fixed, data, monkeypatch):
    keras = MagicMock()
    monkeypatch.setitem(sys.modules, "keras", keras)
    leaky = HEAD + (
        "import keras\nlimit = 50\n"
        "tokenizer = keras.preprocessing.text.Tokenizer(num_words=limit)\n"
        'tokenizer.fit_on_texts(df["text"])\n'
        'X = tokenizer.texts_to_sequences(df["text"])\n'
        "matrix = np.zeros((min(limit, len(tokenizer.word_index) + 1), 8))\n"
        "model = keras.Sequential([keras.layers.Embedding(limit, 8, weights=[matrix])])\n"
        "model.fit(X, y, validation_split=0.25)\n"
    )
    scope = run(fixed(leaky), data)
    assert len(scope["tokenizer"].fit_on_texts.call_args.args[0]) == 90
    assert scope["matrix"].shape == (50, 8)


@pytest.mark.parametrize(
    ("step", "again"),
    [
        ("X = X - X.mean()", "new = new - df[NAMES].mean()"),
        (
            "X = StandardScaler().fit_transform(X)",
            "new = StandardScaler().fit(df[NAMES]).transform(new)",
        ),
    ],
)
def test_the_test_file_goes_on_being_prepared_as_the_training_file_is(step, again, fixed, data):
    data.to_csv("test.csv", index=False)
    later = f'NAMES = ["a", "b", "c"]\nnew = pd.read_csv("test.csv")[NAMES]\n{again}\n'
    leaky = f"{HEAD}{FEATURES}{step}\n{SPLIT}{TRAIN}{later}print(model.predict(new))\n"
    scope = run(fixed(leaky), data)
    assert np.allclose(scope["X_train"].mean(axis=0), 0)
    assert np.allclose(scope["new"], scope["X"])


def test_a_split_without_a_seed_gets_one(fixed, data):
    leaky = HELD_OUT["mean fill"][1].replace(", random_state=1", "")
    assert not depends_on_held_out_rows(fixed(leaky), data)


@pytest.mark.parametrize("name", OWN_STATE)
def test_held_out_rows_stop_shaping_one_another(name, fixed, data):
    def are_independent(code):
        first = run(code, data)
        second = run(code, disturbed(data, first["y_test"].index[:10]))
        return np.allclose(first["X_test"][10:], second["X_test"][10:])

    assert not are_independent(OWN_STATE[name])
    assert are_independent(fixed(OWN_STATE[name]))


def test_a_test_file_is_left_out_of_the_fit(fixed, data):
    leaky = HEAD + (
        'test = pd.read_csv("test.csv")\n'
        "scaler = StandardScaler()\n"
        'scaler.fit(pd.concat([df[["a", "b"]], test[["a", "b"]]]))\n'
        'model = LogisticRegression().fit(scaler.transform(df[["a", "b"]]), y)\n'
        'print(model.score(scaler.transform(test[["a", "b"]]), test["label"]))\n'
    )
    repaired = fixed(leaky)
    disturbed(data, data.index).to_csv("test.csv", index=False)
    assert not np.allclose(run(leaky, data)["scaler"].mean_, data[["a", "b"]].mean())
    assert np.allclose(run(repaired, data)["scaler"].mean_, data[["a", "b"]].mean())


@pytest.mark.parametrize(
    ("step", "learner", "method"),
    [
        (SCALE, "sklearn.preprocessing.StandardScaler", "fit"),
        (SMOTE, "imblearn.over_sampling.SMOTE", "fit_resample"),
    ],
)
def test_a_step_is_refitted_in_each_fold(step, learner, method, fixed, data):
    from pkgutil import resolve_name
    from unittest.mock import patch

    repaired = fixed(HEAD + FEATURES + step + FOLDS)
    kind = resolve_name(learner)
    with patch.object(kind, method, autospec=True, side_effect=getattr(kind, method)) as spy:
        scores = run(repaired, data)["scores"]
    assert [len(call.args[1]) for call in spy.call_args_list][-3:] == [ROWS * 2 // 3] * 3
    assert (np.isfinite(scores).all(), codes(repaired)) == (True, set())


@pytest.mark.parametrize(
    "features",
    [
        'X = df[["a", "label", "b"]]\n',
        'X = df.drop(columns=["c", "gappy", "text", "patient_id", "date", "kind"])\n',
    ],
)
def test_the_label_leaves_the_features(features, fixed, data):
    assert list(run(fixed(HEAD + features + SPLIT + TRAIN), data)["X_test"]) == ["a", "b"]


TIMED = HEAD + 'df["date"] = pd.to_datetime(df["date"])\ndf = df.sort_values("date")\n'
IN_ORDER = 'X = df[["a", "f"]].fillna(0)\n' + SPLIT.replace("random_state=1", "shuffle=False")


@pytest.mark.parametrize(
    "feature", ['df["b"].shift(-1)', 'df["b"].rolling(5, center=True).mean()', 'df["h"].bfill()']
)
def test_features_stop_reading_later_rows(feature, fixed, data):
    data["h"] = data["b"].mask(data.index == 89)
    lagged = 'df["a"] = df["a"].shift(1)\n'
    leaky = f'{TIMED}{lagged}df["f"] = {feature}\n{IN_ORDER}{TRAIN}'
    assert fixed(leaky) == leaky
    changed = data.copy()
    changed.loc[90:, ["b", "h"]] += 50

    def is_causal(code):
        return run(code, data)["X_train"].equals(run(code, changed)["X_train"])

    assert not is_causal(leaky)
    assert is_causal(fixed(leaky, "--unsafe-fixes"))


def test_a_time_series_is_split_in_order(fixed, data):
    lagged = TIMED + 'df["f"] = df["b"].shift(1)\nX = df[["a", "f"]].fillna(0)\n'
    scope = run(fixed(lagged + SPLIT + TRAIN, "--unsafe-fixes"), data)
    assert scope["X_train"].index.max() < scope["X_test"].index.min()
    repaired = fixed(lagged + FOLDS, "--unsafe-fixes")
    assert "cv=TimeSeriesSplit(3)" in repaired
    assert len(run(repaired, data)["scores"]) == 3


def test_groups_stay_on_one_side(write, fixed, data):
    write("leaklint.toml", 'group-columns = ["patient_id"]\n')
    scope = run(fixed(HEAD + FEATURES + SPLIT + TRAIN, "--unsafe-fixes"), data)
    train, test = (set(data["patient_id"][scope[name].index]) for name in ("X_train", "X_test"))
    assert train.isdisjoint(test)
    repaired = fixed(HEAD + FEATURES + FOLDS, "--unsafe-fixes")
    assert 'cv=GroupKFold(3), groups=df["patient_id"]' in repaired
    assert len(run(repaired, data)["scores"]) == 3


def test_early_stopping_gets_rows_of_its_own(fixed, data, monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", MagicMock())
    leaky = (HEAD + FEATURES + SPLIT) + (
        "from xgboost import XGBClassifier\n"
        "model = XGBClassifier(early_stopping_rounds=5)\n"
        "model.fit(X_train, y_train, eval_set=[(X_test, y_test)])\n"
        "print(model.score(X_test, y_test))\n"
    )
    scope = run(fixed(leaky, "--unsafe-fixes"), data)
    call = scope["model"].fit.call_args
    parts = [call.args[0], call.kwargs["eval_set"][0][0], scope["X_test"]]
    assert sorted(row for part in parts for row in part.index) == list(range(ROWS))


def test_a_time_series_stops_on_its_latest_training_rows(fixed, data, monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", MagicMock())
    leaky = f'{TIMED}df["f"] = df["b"].shift(1)\n{IN_ORDER}' + (
        "from xgboost import XGBClassifier\n"
        "model = XGBClassifier(early_stopping_rounds=5)\n"
        "model.fit(X_train, y_train, eval_set=[(X_test, y_test)])\n"
        "print(model.score(X_test, y_test))\n"
    )
    call = run(fixed(leaky, "--unsafe-fixes"), data)["model"].fit.call_args
    assert [*call.args[0].index, *call.kwargs["eval_set"][0][0].index] == list(range(90))


@pytest.mark.parametrize(
    ("library", "table", "watching"),
    [
        ("lightgbm", "Dataset", "valid_sets=[fitted, watched]"),
        ("xgboost", "DMatrix", 'evals=[(fitted, "train"), (watched, "test")]'),
    ],
)
def test_a_booster_stops_on_rows_of_its_own(library, table, watching, fixed, data, monkeypatch):
    booster = MagicMock(**{table: lambda rows, label: rows})
    monkeypatch.setitem(sys.modules, library, booster)
    leaky = (HEAD + FEATURES + SPLIT) + (
        f"import {library} as gb\n"
        f"fitted, watched = None, gb.{table}(X_test, label=y_test)\n"
        f"fitted = gb.{table}(X_train, label=y_train)\n"
        f"model = gb.train({{}}, fitted, 100, {watching}, early_stopping_rounds=5)\n"
        "from sklearn.metrics import roc_auc_score\n"
        "print(roc_auc_score(y_test, model.predict(X_test)))\n"
    )
    booster.train.return_value.predict.side_effect = lambda rows: rows["a"]
    scope = run(fixed(leaky, "--unsafe-fixes"), data)
    call = booster.train.call_args
    stopping = call.kwargs["valid_sets"][1] if table == "Dataset" else call.kwargs["evals"][1][0]
    parts = [call.args[1], stopping, scope["X_test"]]
    assert sorted(row for part in parts for row in part.index) == list(range(ROWS))
