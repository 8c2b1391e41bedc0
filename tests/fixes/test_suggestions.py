"""Suggested code must run once its placeholder is defined, and keep a value for every row."""

import pytest

import leaklint
from tests.fixes.held_out import disturbed, run
from tests.fixes.programs import HEAD, SPLIT, TRAIN

# Rows are dropped on the way to the split, so that none of these is rewritten.
END = 'df = df.dropna(subset=["f"])\nX, y = df[["a", "f"]], df["label"]\n' + SPLIT + TRAIN
START = HEAD + "from sklearn.preprocessing import scale\n"
STATEMENTS = [
    'df["f"] = df["gappy"].fillna(df["gappy"].mean())',
    'df["f"] = StandardScaler().fit_transform(df[["b"]])',
    'df["f"] = 2 * scale(df["b"])',
    'df["f"] = df["b"] / df.groupby("kind")["c"].transform("std")',
    'df["f"] = df.groupby("kind")["gappy"].transform(lambda x: x.fillna(x.median()))',
    'df["f"] = df["kind"].map(df.groupby("kind")["b"].apply(lambda x: np.max(np.abs(x))))',
    'df["f"] = df["kind"].isin(df["kind"].value_counts()[df["kind"].value_counts() < 45].index)',
    'df["f"] = pd.cut(df["b"], 4, labels=False)',
]


@pytest.mark.parametrize("statement", STATEMENTS)
def test_a_suggestion_learns_from_the_picked_rows_alone(statement, write, data):
    (finding,) = leaklint.check_source(f"{START}{statement}\n{END}", fixes=True)
    assert finding.fix is None
    picker = "def training_part(rows):\n    return rows[:80]\n"
    changed = disturbed(data, data.index[80:])
    for code, is_apart in ((statement, False), (picker + finding.suggested_code, True)):
        first, second = (run(START + code, frame)["df"]["f"] for frame in (data, changed))
        assert (first[:80].equals(second[:80]), first.notna().all()) == (is_apart, True)


def test_held_out_rows_are_pointed_to_the_training_side(write):
    fill = "X_test = X_test.fillna(X_test.mean())\n"
    code = HEAD + 'X = df[["a", "gappy"]]\n' + SPLIT + fill + TRAIN
    (finding,) = leaklint.check_source(code, fixes=True)
    assert finding.suggested_code.endswith("X_test = X_test.fillna(training_side(X_test).mean())")


def test_nothing_is_suggested_for_a_step_that_gives_each_row_its_own_value(write):
    (finding,) = leaklint.check_source(f'{START}df["f"] = df["b"].rank()\n{END}', fixes=True)
    assert (finding.fix, finding.suggested_code) == (None, None)
