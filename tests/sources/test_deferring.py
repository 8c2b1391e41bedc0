"""The bodies of an imported module are parsed late, and that changes no result."""

import ast
from pathlib import Path

import pytest

import leaklint
from leaklint.sources.parsing import parse_document
from leaklint.sources.project import Project
from leaklint.sources.reading import read_source
from tests.corpus_cases import CORPUS

HELPERS = """\
class Tools:
    def unused(self):
        return 1

    def centre(self, X):
        # The mean of all rows.

        return X - X.mean()
"""
TRAIN = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC
from helpers import Tools
table = pd.read_csv("loans.csv")
X, y = Tools().centre(table.drop(columns="repaid")), table["repaid"]
X_train, X_test, y_train, y_test = train_test_split(X, y)
print(SVC().fit(X_train, y_train).score(X_test, y_test))
"""


def parse(text, defer):
    path = Path("example.py")
    return parse_document(path, read_source(path, text), defer=defer).cells[0]


def test_the_tree_is_the_same():
    for path in sorted(CORPUS.glob("projects/**/*.py"))[::2]:
        text = path.read_text()
        assert parse(text, defer=True).module.code == parse(text, defer=False).module.code


def test_only_what_is_called_is_parsed(write):
    from leaklint.analysis import analyse
    from leaklint.settings import Settings

    helpers, train = (
        write(*file).absolute() for file in (("helpers.py", HELPERS), ("t.py", TRAIN))
    )
    project = Project(train.parent)
    assert [leak.code for leak in analyse(project, (train,), Settings()).leaks] == ["LK102"]
    [tools] = project.load(helpers).cells[0].module.body
    assert [method.body.body.is_parsed for method in tools.body.body] == [False, True]


@pytest.mark.parametrize(
    ("body", "expected"),
    [("return 1", [("LK102", 8)]), ("return 1 +", [("LK002", 3), ("LK102", 8)])],
)
def test_findings_in_an_imported_module(write, body, expected):
    write("helpers.py", HELPERS.replace("return 1", body))
    write("train.py", TRAIN)
    assert [(finding.code, finding.line) for finding in leaklint.check(".")] == expected


def test_a_body_that_only_libcst_refuses_is_mended():
    text = "class A:\n  def f():\n\n    return a if b else(c)\n  x = 1\n"
    cell = parse(text, defer=True)
    assert ast.dump(ast.parse(cell.module.code)) == ast.dump(ast.parse(text))
    assert not cell.flaws
