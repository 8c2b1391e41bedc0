"""Code in which the obvious rewrite would be wrong is left as it is."""

from pathlib import Path

import pytest

import leaklint
from leaklint.fixes import repair
from leaklint.fixes.draft import Draft
from tests.fixes.programs import FEATURES, FOLDS, HEAD, SCALE, SCALED, SMOTE, SPLIT, TRAIN

FILL = 'df["a"] = df["a"].fillna(df["a"].mean())\n'
CHOSEN = FEATURES + 'y = df["label"]\n'
WORDS = "from sklearn.feature_extraction.text import TfidfVectorizer\n"
REFUSED = {
    "rows are dropped in between": FILL + "df = df.dropna()\n" + CHOSEN + SPLIT,
    "rows are dropped in place": FILL + "df.dropna(inplace=True)\n" + CHOSEN + SPLIT,
    "rows are dropped through an alias": FILL
    + "for part in [df]:\n    part.drop_duplicates(inplace=True)\n"
    + CHOSEN
    + SPLIT,
    "a function sorts the rows": FILL
    + 'def tidy(frame):\n    frame.sort_values("b", inplace=True)\ntidy(df)\n'
    + CHOSEN
    + SPLIT,
    "a merge may repeat rows": FILL
    + 'df = df.merge(pd.read_csv("more.csv"), on="key")\n'
    + CHOSEN
    + SPLIT,
    "the seed is a generator": FILL
    + FEATURES
    + "rng = np.random.RandomState(0)\n"
    + SPLIT.replace("random_state=1", "random_state=rng"),
    "the strata are made later": FILL
    + FEATURES
    + 'strata = pd.cut(df["a"], [0, 1, 2])\n'
    + SPLIT.replace("random_state=1", "random_state=1, stratify=strata"),
    "a minimum guards a logarithm": 'df["a"] = np.log(df["a"] - df["a"].min() + 1)\n'
    + FEATURES
    + SPLIT,
    "a column is named after a common value": 'for kind in df["kind"].value_counts().index[:2]:\n'
    + '    df["is_" + kind] = df["kind"] == kind\n'
    + 'print(df["is_x"])\nX = df.drop(columns="label")\n'
    + SPLIT,
    "a distance from the minimum is logged later": 'df["a"] = df["a"] - df["a"].min()\n'
    + 'df["a"] = np.log1p(df["a"])\n'
    + FEATURES
    + SPLIT,
    "a distance from the maximum is a divisor": 'df["a"] = 1 / (df["a"].max() - df["a"] + 1)\n'
    + FEATURES
    + SPLIT,
    "unsmoothed weights of words that were counted elsewhere": (
        "from sklearn.feature_extraction.text import TfidfTransformer\n"
        'X = TfidfTransformer(smooth_idf=False).fit_transform(df[["red", "green"]])\n' + SPLIT
    ),
    "a root of the scaled values is taken": "from sklearn.preprocessing import MinMaxScaler\n"
    + FEATURES
    + "X = MinMaxScaler().fit_transform(X)\nX = np.sqrt(X)\n"
    + SPLIT,
    "resampled rows are taken in order": FEATURES + SMOTE + SPLIT + "first = X_train[:50]\n",
    "the features' names are used again": 'names = ["a", "label"]\nX = df[names]\n'
    + SPLIT
    + "print(dict(enumerate(names)))\n",
    "a selector only applies a fitted model": FEATURES
    + "from sklearn.feature_selection import SelectFromModel\n"
    + "judge = LogisticRegression().fit(X, y)\n"
    + "X = SelectFromModel(judge, prefit=True).fit_transform(X)\n"
    + SPLIT,
    "the held-out table has a column more": FEATURES
    + SPLIT
    + 'scaler = StandardScaler()\nX_train = scaler.fit_transform(X_train[["a", "b"]])\n'
    + "X_test = scaler.fit_transform(X_test)[:, :2]\n",
    "a loop goes over the held-out table's columns": FEATURES
    + SPLIT
    + "for c in X_train:\n    X_train[c] = X_train[c].fillna(X_train[c].mean())\n"
    + "for c in X_test:\n    X_test[c] = X_test[c].fillna(X_test[c].mean())\n",
    **{
        f"the held-out columns are {how}": FEATURES
        + SPLIT
        + f"{lines}\nscaler = StandardScaler()\n"
        + 'X_train = scaler.fit_transform(X_train[["a", "b"]])\n'
        + "X_test = scaler.fit_transform(X_test)\n"
        for how, lines in {
            "in another order": 'X_test = X_test[["b", "a"]]',
            "renamed": 'X_test = X_test[["a", "b"]].rename(columns=str.upper)',
        }.items()
    },
    "a count is a divisor": 'df["a"] = df["kind"].map(df["kind"].value_counts())\n'
    + 'df["b"] = df["b"] / df["a"]\n'
    + FEATURES
    + SPLIT,
    "rare values are pooled, then encoded": 'counts = df["kind"].value_counts()\n'
    + 'df["kind"] = df["kind"].where(df["kind"].map(counts) > 5, "rare")\n'
    + 'X = pd.get_dummies(df[["kind", "a"]])\n'
    + SPLIT,
    "the test file counts its own groups": 'test = pd.read_csv("test.csv")\n'
    + 'df["a"] = df.groupby("kind")["b"].transform("count")\n'
    + 'test["a"] = test.groupby("kind")["b"].transform("count")\n'
    + FEATURES
    + SPLIT,
    "a group's mean may be missing": 'df["a"] = df.groupby("kind")["b"].transform("mean")\n'
    + FEATURES
    + SPLIT,
    "the two parts are filled in other units": FEATURES
    + SPLIT
    + 'X_train["a"] = X_train["a"].fillna(X_train["a"].mean())\n'
    + 'X_train["a"] = np.log1p(X_train["a"])\nX_test["a"] = np.log1p(X_test["a"])\n'
    + 'X_test["a"] = X_test["a"].fillna(X_test["a"].mean())\n',
    "a function also prepares other rows": "def fill(X):\n    return X.fillna(X.mean())\n"
    + FEATURES
    + 'X, other = fill(X), fill(pd.read_csv("more.csv"))\n'
    + SPLIT
    + "print(LogisticRegression().fit(X_train, y_train).predict(other))\n",
    "the strata are set after the function is called": FEATURES
    + "def prepare(X):\n    return StandardScaler().fit_transform(X)\n"
    + 'X = prepare(X)\nstrata = pd.cut(df["a"], [0, 1, 2])\n'
    + SPLIT.replace("random_state=1", "random_state=1, stratify=strata"),
    "it cannot transform new rows": FEATURES
    + "from sklearn.manifold import TSNE\nX = TSNE().fit_transform(X)\n"
    + SPLIT,
    "two parts share a name": FEATURES
    + SMOTE
    + SPLIT.replace("X_train, X_test, y_train, y_test", "_, X_test, _, y_test")
    + "X_train = y_train = _\n",
    "an imported function may change the rows": FILL
    + "import cleaning\ncleaning.tidy(df)\n"
    + CHOSEN
    + SPLIT,
    "the texts are an iterator": WORDS
    + 'texts = map(str, df["text"])\nX = TfidfVectorizer().fit_transform(texts)\n'
    + SPLIT,
    "columns are stacked end to end": WORDS
    + 'words = TfidfVectorizer().fit(np.hstack([df["title"], df["text"]]))\n'
    + 'X = words.transform(df["text"])\n'
    + SPLIT,
    "resampled rows have other users": FEATURES + SMOTE + 'X.to_csv("all.csv")\n' + SPLIT,
    "the label is later taken from the features": 'X = df[["a", "label"]]\n'
    + SPLIT
    + 'print(X_test["label"].mean())\n',
    "skipped code may use anything": FEATURES + SCALE + "print X\nprint(X X)\n" + SPLIT,
    "it is inside an exported magic": FEATURES
    + "get_ipython().run_line_magic('time', 'X = StandardScaler().fit_transform(X)')\n"
    + SPLIT,
}


@pytest.mark.parametrize("name", REFUSED)
def test_nothing_changes(name, fixed):
    code = HEAD + REFUSED[name] + TRAIN
    assert [f for f in leaklint.check_source(code) if f.family != "analysis"]
    assert fixed(code, "--unsafe-fixes") == code


def test_a_choice_of_columns_that_is_written_out_for_the_test_file_stays(fixed):
    select = "from sklearn.feature_selection import SelectKBest\n"
    select += "X = SelectKBest(k=2).fit_transform(X, y)\n"
    code = HEAD + FEATURES + select + SPLIT + TRAIN
    written = code + 'print(model.predict(pd.read_csv("test.csv")[["a", "c"]]))\n'
    assert (fixed(code) != code, fixed(written)) == (True, written)


def test_a_sampler_stays_ahead_of_folds_that_were_made_of_its_rows(fixed):
    folds = FOLDS.replace("cv=3", "cv=list(KFold(3).split(X))")
    code = f"from sklearn.model_selection import KFold\n{HEAD}{FEATURES}{SMOTE}{folds}"
    assert fixed(code) == code


def test_a_tokenizer_stays_if_its_longest_sequence_is_written_out(fixed):
    code = HEAD + (
        "from keras.preprocessing.sequence import pad_sequences\n"
        "from keras.preprocessing.text import Tokenizer\n"
        'words = Tokenizer()\nwords.fit_on_texts(df["text"])\n'
        f'X = pad_sequences(words.texts_to_sequences(df["text"]))\n{SPLIT}{TRAIN}'
    )
    written = code + 'pad_sequences(words.texts_to_sequences(["red"]), maxlen=45)\n'
    assert (fixed(code) != code, fixed(written)) == (True, written)


def test_a_fit_that_later_code_needs_does_not_vanish_into_a_pipeline(fixed):
    folds = FOLDS.replace("X, y", "scaler.fit_transform(X), y")
    code = HEAD + FEATURES + "scaler = StandardScaler()\n" + folds
    assert "make_pipeline(scaler, LogisticRegression()), X, y" in fixed(code)
    assert fixed(code + "print(scaler.mean_)\n") == code + "print(scaler.mean_)\n"


def test_a_fix_is_unsafe_beside_a_split_that_is_not_followed(fixed):
    code = HEAD + FILL + FEATURES + SPLIT + TRAIN
    later = "from fastai.tabular import TabularList\nTabularList.from_df(df).split_by_idx([0])\n"
    assert (fixed(code) != code, fixed(code + later)) == (True, code + later)
    (finding,) = leaklint.check_source(code + later, fixes=True)
    assert (finding.fix.safety, "`split_by_idx`" in finding.fix.title) == ("unsafe", True)


def test_a_value_that_another_file_imports_is_kept(write, fixed):
    write("report.py", "from train import X\nprint(X)\n")
    assert "X = scaler.fit(training_part(X)).transform(X)" in fixed(SCALED)


@pytest.mark.parametrize(
    "replacement",
    [
        "getattr(scaler, input())(X)",
        "X",
        "scaler.fit(X[:50]).transform(X)",
        "scaler.fit(pd.read_csv('other.csv')).transform(X)",
        "scaler.fit_transform(X",
    ],
)
def test_a_rewrite_that_only_hides_the_finding_is_rejected(replacement, write, monkeypatch):
    def rewrite(case):
        draft = Draft(case.outline, "Hide it")
        draft.replace(case.node, replacement)
        return draft

    monkeypatch.setitem(repair.SAFE, "LK101", (rewrite,))
    (finding,) = leaklint.check_source(SCALED, fixes=True)
    assert finding.fix is None


def test_every_fix_in_the_corpus_takes_away_its_finding_and_adds_none(write):
    from collections import Counter

    from leaklint.fixes.contents import edited

    corpus = Path(__file__).parents[2] / "corpus"
    fixes = 0
    for path in sorted(path for path in corpus.glob("LK*/*") if path.is_file()):
        content = path.read_bytes()
        findings = leaklint.check_source(content, path.name, fixes=True)
        for finding in (finding for finding in findings if finding.fix):
            fixes += 1
            left = leaklint.check_source(edited(path, content, finding.fix.edits), path.name)
            expected = Counter(other.code for other in findings if other is not finding)
            assert Counter(other.code for other in left) <= expected, path
    assert fixes >= 20


def test_a_result_that_reaches_the_split_under_another_name_keeps_its_finding(write):
    code = HEAD + FEATURES + SCALE + "scaled = X\n" + SPLIT.replace("(X, y", "(scaled, y") + TRAIN
    assert [f.code for f in leaklint.check([write("train.py", code)], fixes=True)] == ["LK101"]


def test_the_hint_for_an_unsafe_fix_names_the_options_that_show_it(write, cli):
    write("train.py", HEAD + 'df["a"] = df["a"].shift(-1)\n' + FEATURES + SPLIT + TRAIN)
    hint = " ".join(cli("--format", "full", "train.py").output.split())
    assert "`--diff --unsafe-fixes` shows it" in hint
    assert "shift(1)" in cli("--diff", "--unsafe-fixes", "train.py").output


@pytest.mark.parametrize(
    ("model", "is_fixed"), [("naive_bayes.GaussianNB", True), ("naive_bayes.MultinomialNB", False)]
)
def test_min_max_scaling_stays_ahead_of_a_model_that_takes_no_negatives(model, is_fixed, fixed):
    scale = "X = preprocessing.MinMaxScaler().fit_transform(X)\n"
    train = TRAIN.replace("LogisticRegression", model)
    code = (
        "from sklearn import naive_bayes, preprocessing\n" + HEAD + FEATURES + scale + SPLIT + train
    )
    assert (fixed(code) != code) == is_fixed


def test_a_sampler_that_may_return_arrays_moves_only_on_request(fixed):
    code = HEAD + FEATURES + SMOTE.replace("fit_resample", "fit_sample") + SPLIT + TRAIN
    assert fixed(code) == code
    assert "fit_sample(X_train, y_train)" in fixed(code, "--unsafe-fixes")
    assert fixed("import xgboost\n" + code, "--unsafe-fixes") == "import xgboost\n" + code
