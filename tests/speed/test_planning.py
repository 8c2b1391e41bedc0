import subprocess
import sys
from pathlib import Path

import pytest

import leaklint
from leaklint.analysis import plan, vocabulary
from leaklint.libraries.entries import read_library
from leaklint.libraries.facts import built_in_files
from leaklint.settings import Settings
from leaklint.sources.project import Project


@pytest.fixture
def jobs(write):
    def planned(files):
        for name, text in {"empty.py": "pass", **files}.items():
            write(name, text)
        project = Project(Path.cwd())
        found = plan(project, project.files(), Settings())
        return [sorted(path.stem for path in job) for job in found]

    return planned


@pytest.mark.parametrize(
    "code",
    [
        "model.fit(X, y)",
        "(model\n  .fit (X, y))",
        "delayed(model.fit)(X, y)",
        "getattr(model, 'fit')(X, y)",
        "partial(cross_val_score, cv=5)",
        "from numpy import roll as turn",
        "import numpy as np\nnp.roll(x, -1)",
        "import numpy as np\nnp = frame\nnp.diff(-1)",
        "a, b = random_split(rows, [8, 2])",
        "for a, b in splitter.split(X):\n    pass",
        "X_train, rest = X[:n], X[n:]",
        "X_train, rest = X[: f(a)], X[\n  f({1: 2}) :\n]",
        "oops(\nX_train, rest = X[:n], X[n:]",
        "df.loc[i, 'a'] = df.loc[i + 1, 'b']",
        "mark = '#'; model.fit(X)",
        "get_ipython().run_cell_magic('time', '', 'x = 1\\nKFold(3)')",
        "# %%\n# %time model.fit(X)",
    ],
)
def test_code_that_may_start_a_finding(jobs, code):
    assert jobs({"a.py": code}) == [["a"]]


@pytest.mark.parametrize(
    "code",
    [
        "# model.fit(X_train[n:])",
        'def f():\n    """Call model.fit(X)."""',
        "import numpy as np\nnp.diff(x)",
        "np = pytest.importorskip('numpy')\nnp.diff(x)",
        "import scipy as sp\nsp.optimize.minimize(f)",
        "constraint, attrname = x[:n], x[n:]",
        "train = read_csv('train.csv')",
        "for a in train: print({a: b[0]}, train[:5], train[:, 0], '[1:]')",
        "profit(shift + lag)",
    ],
)
def test_code_that_cannot(jobs, code):
    assert jobs({"a.py": code}) == []


def test_in_a_package_only_the_modules_that_reach_a_step_are_entries(jobs):
    files = {
        "lib/__init__.py": "from .signal import delay as late, size\n__all__ = ['late', 'size']",
        "lib/signal.py": "def delay(x):\n    return x.shift(1)\ndef size(x):\n    return len(x)",
        "lib/near.py": "import lib\ndef smooth(x):\n    return lib.late(x)",
        "lib/far.py": "from .near import *\nclass Far:\n    def go(self): smooth(1)",
        "lib/other.py": "import lib\ndef count(x):\n    return lib.size(x)",
        "script.py": "import lib",
    }
    assert jobs(files) == [["far", "near", "script", "signal"]]


def test_a_step_that_runs_on_import_concerns_every_importer(jobs):
    files = {
        "lib/__init__.py": "",
        "lib/data.py": "a, b = train_test_split(rows)",
        "lib/use.py": "from .data import a",
    }
    assert jobs(files) == [["data", "use"]]


def test_stored_data_joins_files_only_if_it_can_pass_between_them(jobs):
    files = {
        "prepare.py": "frame.to_csv('clean.csv')",
        "learn.py": "model.fit(read_csv('clean.csv'))",
        "rival.py": "PATH = 'clean.csv'\nmodel.fit(PATH).to_csv('answers.csv')",
        "lodger.py": "PATH = 'raw.csv'\nmodel.fit(PATH).to_csv('mine.csv')",
        "reader.py": "model.fit(read_csv('raw.csv'))",
        "copy.py": "frame.to_csv('notes.csv')",
        "show.py": "read_csv('notes.csv')",
    }
    assert jobs(files) == [["learn", "prepare", "rival"], ["lodger"], ["reader"]]


def test_two_files_that_only_write_one_name_stay_apart(jobs):
    files = {
        "a.py": "model.fit(X).to_csv(f'answers_{day}.csv')",
        "b.py": "model.fit(X).to_csv('answers_1.csv')",
        "c.py": "frame.to_csv('rows.csv')",
        "d.py": "dump(model.fit(fetch('rows.csv')), 'model.pkl')",
    }
    assert jobs(files) == [["a"], ["b"], ["c", "d"]]


SCORED_ON_ITS_TRAINING_ROWS = """\
import pandas as pd
from sklearn.svm import SVC
def test_model():
    table = pd.read_csv("loans.csv")
    X, y = table.drop(columns="repaid"), table["repaid"]
    print(SVC().fit(X, y).score(X, y))
"""


@pytest.mark.parametrize(
    ("name", "last_line", "is_a_test"),
    [
        ("test_model.py", "    assert X", True),
        ("model_test.py", "import pytest", True),
        ("tests/smoke/model.py", "", True),
        ("conftest.py", "", True),
        ("test_model.py", "", False),
        ("model.py", "    assert X", False),
    ],
)
def test_unit_tests_are_no_experiments_and_hand_nothing_over(jobs, name, last_line, is_a_test):
    code = f"{SCORED_ON_ITS_TRAINING_ROWS}    X.to_csv('rows.csv')\n{last_line}"
    planned = jobs({name: code, "learn.py": "model.fit(read_csv('rows.csv'))"})
    assert len(planned) == (2 if is_a_test else 1)
    assert [finding.code for finding in leaklint.check(".")] == ([] if is_a_test else ["LK204"])


def test_a_lone_file_with_no_step_still_shows_its_syntax_error(write):
    assert [finding.code for finding in leaklint.check(write("a.py", "def f(:\n"))] == ["LK002"]


def test_the_parser_is_not_imported_for_a_file_that_cannot_matter(write):
    write("a.py", "print(1)")
    command = [sys.executable, "-X", "importtime", "-m", "leaklint", "check", "--no-cache", "a.py"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "leaklint.planning" in imported
    assert "libcst" not in imported


def test_built_in_libraries_use_only_known_roles():
    """A run takes this on trust, so that planning need not import the engine."""
    assert all(read_library(path, vocabulary()).sections for path in built_in_files())
