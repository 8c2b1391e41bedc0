"""What naming one file of a project reports, and what it reads to do so."""

import pytest

import leaklint
from leaklint.analysis import analyse, plan
from leaklint.settings import Settings
from leaklint.sources.project import Project

FEATURES = """\
def centre(frame):
    return frame - frame.mean()
"""
TRAIN = """\
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
{load}
A, B, a, b = train_test_split(rows[["x"]], rows["y"])
print(Ridge().fit(A, a).score(B, b))
"""
IMPORTING = TRAIN.format(load='from features import centre\nrows = centre(pd.read_csv("raw.csv"))')
WRITER = """\
import pandas as pd
rows = pd.read_csv("raw.csv")
rows = rows.fillna(rows.mean())
rows.to_csv({path})
"""


def places(findings):
    return [
        (str(finding.path).rpartition("/")[2], finding.line, finding.code) for finding in findings
    ]


@pytest.mark.parametrize("named", ["features.py", "train.py", "."])
def test_any_file_on_the_path_reports_the_leak_at_its_cause(write, named):
    write("features.py", FEATURES)
    write("train.py", IMPORTING)

    assert places(leaklint.check([named])) == [("features.py", 2, "LK102")]


def test_unrelated_files_are_not_parsed(write, tmp_path):
    named = write("features.py", FEATURES)
    write("train.py", IMPORTING)
    write("other.py", TRAIN.format(load='rows = pd.read_csv("other.csv")'))
    project = Project(tmp_path)

    for job in plan(project, [named], Settings()):
        analyse(project, job, Settings())

    assert {path.name for path in project.dependencies} == {"features.py", "train.py"}


@pytest.mark.parametrize(
    ("written", "read", "linked"),
    [
        ('"../input/clean.csv"', '"input/clean.csv"', True),
        ('"old/clean.csv"', '"new/clean.csv"', False),
        ("paths.CLEAN", "paths.CLEAN", True),
        ('f"{paths.STEM}.csv"', 'paths.STEM + ".csv"', True),
    ],
)
def test_paths_spelled_in_different_ways(write, written, read, linked):
    write("paths.py", 'CLEAN = "data/clean.csv"\nSTEM = "clean"\n')
    write("prepare.py", "import paths\n" + WRITER.format(path=written))
    write("a_train.py", TRAIN.format(load=f"import paths\nrows = pd.read_csv({read})"))

    assert places(leaklint.check(["."])) == [("prepare.py", 4, "LK102")] * linked


def test_two_writers_of_one_file_link_nothing(write):
    write("first.py", WRITER.format(path='"clean.csv"'))
    write("second.py", WRITER.format(path='"clean.csv"'))
    write("train.py", TRAIN.format(load='rows = pd.read_csv("clean.csv")'))

    assert leaklint.check(["."]) == []


def test_a_script_reads_from_the_script_and_not_from_its_notebook(write, notebook):
    write("prepare.py", WRITER.format(path='"clean.csv"'))
    write("prepare.ipynb", notebook(WRITER.format(path='"clean.csv"')))
    write("train.py", TRAIN.format(load='rows = pd.read_csv("clean.csv")'))

    assert places(leaklint.check(["."])) == [("prepare.py", 3, "LK102")]


def test_tasks_run_in_dependency_order_and_are_named(write):
    write(
        "dag.py",
        """\
import pandas as pd
from airflow.operators.python import PythonOperator
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
def learn(ti):
    rows = pd.read_json(ti.xcom_pull(task_ids="tidy"))
    A, B, a, b = train_test_split(rows[["x"]], rows["y"])
    return Ridge().fit(A, a).score(B, b)
def tidy():
    rows = pd.read_csv("raw.csv")
    return rows.fillna(rows.mean()).to_json()
second = PythonOperator(task_id="learn", python_callable=learn)
second << PythonOperator(task_id="tidy", python_callable=tidy)
""",
    )

    (finding,) = leaklint.check(["dag.py"])

    assert finding.line == 11
    assert finding.message.endswith("(in task `tidy`, then `learn`)")


def test_only_files_that_import_or_hand_over_are_linked(write):
    prepare = write("prepare.py", WRITER.format(path='"clean.csv"'))
    train = write("train.py", TRAIN.format(load='rows = pd.read_csv("clean.csv")'))
    features, other = write("features.py", FEATURES), write("other.py", IMPORTING)
    prepare, train, features, other = (p.resolve() for p in (prepare, train, features, other))

    analysis = analyse(Project(prepare.parent, ()), (prepare, train, other), Settings())

    assert analysis.linked_to(train) == {prepare, train}
    assert analysis.linked_to(features) == {features, other}


def test_a_fixture_that_a_unit_test_writes_is_no_hand_over(write):
    write("test_io.py", WRITER.format(path='"clean.csv"') + "def test_it():\n    assert rows\n")
    train = write("train.py", TRAIN.format(load='rows = pd.read_csv("clean.csv")')).resolve()

    assert plan(Project(train.parent), [train], Settings()) == [(train,)]


def test_a_script_that_shares_a_helper_does_not_excuse_another(write):
    write("shared.py", 'import pandas as pd\ndef load():\n    return pd.read_csv("raw.csv")\n')
    write("train.py", TRAIN.format(load="from shared import load\nrows = load()"))
    write(
        "prepare.py",
        "from sklearn.model_selection import train_test_split\n"
        "from shared import load\n"
        "train, test = train_test_split(load() / load().max())\n",
    )
    assert places(leaklint.check(["."])) == [("prepare.py", 3, "LK102")]
