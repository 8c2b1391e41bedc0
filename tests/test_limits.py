"""Programs that could trap an interpreter end, with their real findings and no others."""

import ast
import copy
import random

import pytest

import leaklint
from tests.corpus_cases import CORPUS

LOAD = """\
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
table = pd.read_csv("loans.csv")
X, y = table.drop(columns="repaid"), table["repaid"]
"""
SCALE = "X = StandardScaler().fit_transform(X)\n"
TRAIN = """\
X_train, X_test, y_train, y_test = train_test_split(X, y)
print(SVC().fit(X_train, y_train).score(X_test, y_test))
"""
leaky_and_clean = pytest.mark.parametrize(
    ("step", "expected"), [(SCALE, ["LK101"]), ("", [])], ids=["leaky", "clean"]
)


def codes():
    return [finding.code for finding in leaklint.check(".")]


def indented(code):
    return "".join(f"    {line}" for line in code.splitlines(True))


IMPORTS = {
    "two modules": {
        "steps.py": "import other\ndef prepare(X): return other.tidy(X)",
        "other.py": "import steps\ndef tidy(X): return X.abs()",
    },
    "itself": {"steps.py": "import steps\ndef prepare(X): return X"},
    "the entry": {"steps.py": "import train\ndef prepare(X): return X"},
    "stars": {
        "steps.py": "from other import *",
        "other.py": "from steps import *\ndef prepare(X): return X",
    },
    "a name that neither defines": {
        "steps.py": "from other import prepare",
        "other.py": "from steps import prepare",
    },
    "a package and its module": {
        "steps/__init__.py": "from .inner import prepare",
        "steps/inner.py": "from . import prepare as old\ndef prepare(X): return X",
    },
    "missing module": {},
    "missing name": {"steps.py": "def other(X): return X"},
    "missing sibling": {"steps/__init__.py": "from .gone import prepare"},
    "above the project": {"steps.py": "from ......gone import prepare"},
}


@leaky_and_clean
@pytest.mark.parametrize("modules", IMPORTS.values(), ids=IMPORTS)
def test_import_cycles_and_missing_modules(write, modules, step, expected):
    for name, text in modules.items():
        write(name, text)
    write("train.py", f"from steps import prepare\n{LOAD}X = prepare(X)\n{step}{TRAIN}")
    assert codes() == expected


@leaky_and_clean
def test_notebooks_that_run_each_other(write, notebook, step, expected):
    write("load.ipynb", notebook("%run train.ipynb", LOAD))
    write("train.ipynb", notebook("%run load.ipynb", step + TRAIN))
    assert codes() == expected


ENDLESS = {
    "recursion": "def f(X): return f(X.abs()) if more() else X\nX = f(X)",
    "mutual recursion": "def f(X): return g(X) if more() else X\ndef g(X): return f(f(X))\nf(X)",
    "a lambda given itself": "f = lambda g: g(g)\nf(f)",
    "a generator of itself": "def f():\n    yield X\n    yield from f()\nfor part in f(): pass",
    "a class that builds itself": "class A:\n    def __init__(self): self.next = A()\nA()",
    "a property of itself": "class A:\n    @property\n    def a(self): return self.a\nA().a",
    "a list in itself": "parts = [X]\nparts.append(parts)\nprint(parts)",
    "a dict in itself": "parts = {'X': X}\nparts['all'] = parts\nprint(parts)",
    "an instance in itself": "class A: pass\na = A()\na.a, a.X = a, X\nprint(a)",
    "a list that grows in its loop": "sizes = [1]\nfor size in sizes: sizes.append(size)",
}


@leaky_and_clean
@pytest.mark.parametrize("code", ENDLESS.values(), ids=ENDLESS)
def test_recursion(write, code, step, expected):
    write("train.py", f"{LOAD}{code}\n{step}{TRAIN}")
    assert codes() == expected


@pytest.mark.parametrize(("levels", "expected"), [(4, []), (40, ["LK003"])])
def test_a_call_tree_that_doubles_runs_out_of_steps(write, monkeypatch, levels, expected):
    monkeypatch.setattr("leaklint.entries.MOST_STEPS", 20_000)
    tree = "".join(f"def f{n + 1}(X): return f{n}(f{n}(X))\n" for n in range(levels))
    write("train.py", f"{LOAD}def f0(X): return X.abs()\n{tree}X = f{levels}(X)\n{TRAIN}")
    assert codes() == expected


@leaky_and_clean
def test_functions_that_all_call_one_another(write, monkeypatch, step, expected):
    monkeypatch.setattr("leaklint.entries.MOST_STEPS", 20_000)
    monkeypatch.setattr("leaklint.interpreter.recursion.MOST_REPEATS", 50)
    calls = "".join(f"    if more(): f{n}(X)\n" for n in range(12))
    knot = "".join(f"def f{n}(X):\n{calls}" for n in range(12))
    late = f"def prepare(X):\n    f0(X)\n{indented(step)}    return X\n"
    write("train.py", f"{LOAD}{knot}{late}X = prepare(X)\n{TRAIN}")
    assert codes() == expected


WIRING = {
    "a task for each unknown name": (
        "for name in names():\n    PythonOperator(task_id=f'fit_{name}', python_callable=fit)"
    ),
    "a DAG for each unknown name": (
        "for name in names():\n    with DAG(name) as globals()[name]:\n"
        "        PythonOperator(task_id='fit', python_callable=fit)"
    ),
    "a chain of unknown length": (
        "last = PythonOperator(task_id='first', python_callable=print)\nwhile more():\n"
        "    last = last >> PythonOperator(task_id=fresh(), python_callable=fit)"
    ),
    "a cycle": (
        "a = PythonOperator(task_id='a', python_callable=fit)\n"
        "b = PythonOperator(task_id='b', python_callable=print)\na >> b >> a >> a"
    ),
    "an unknown callable": "PythonOperator(task_id='a', python_callable=globals()[name()])",
    "a mapping over unknown values": "task(fit).expand(name=names())",
}


@leaky_and_clean
@pytest.mark.parametrize("wiring", WIRING.values(), ids=WIRING)
def test_dynamic_dags(write, wiring, step, expected):
    write(
        "dags/train.py",
        "from airflow import DAG\nfrom airflow.decorators import task\n"
        "from airflow.operators.python import PythonOperator\n"
        f"def fit(name=None):\n{indented(LOAD + step + TRAIN)}"
        f"with DAG('loans'):\n{indented(wiring)}\n",
    )
    assert codes() == expected


ODD_VALUES = ["None", "0", "-1", "0.5", "''", "[]", "{}", "[[]]", "(1, 'a')", "lambda: 0", "unset"]


def mutate(tree, chance):
    """Makes one change that keeps the syntax valid, and seldom the meaning."""
    nodes = list(ast.walk(tree))
    calls = [node for node in nodes if isinstance(node, ast.Call) and node.args]
    arguments = chance.choice(calls).args
    match chance.choice(["name", "order", "value", "statement"]):
        case "name":
            names = [node for node in nodes if isinstance(node, ast.Name)]
            chance.choice(names).id = chance.choice(names).id
        case "order":
            chance.shuffle(arguments)
        case "value":
            value = ast.parse(chance.choice(ODD_VALUES), mode="eval").body
            arguments[chance.randrange(len(arguments))] = value
        case "statement":
            statement = copy.deepcopy(chance.choice(tree.body))
            tree.body.insert(chance.randrange(len(tree.body)), statement)


@pytest.mark.parametrize("seed", range(4))
def test_mutated_scripts_are_analysed_to_the_end(write, seed):
    chance = random.Random(seed)
    for script in chance.sample(sorted(CORPUS.glob("LK*/*.py")), 40):
        tree = ast.parse(script.read_bytes())
        for _ in range(6):
            mutate(tree, chance)
        code = ast.unparse(tree)
        write("mutant.py", code)
        assert not [found for found in codes() if found.startswith("LK0")], code


def test_a_chain_too_deep_for_the_interpreter_is_named_as_that(write, monkeypatch):
    def overflow(*_):
        raise RecursionError

    monkeypatch.delenv("LEAKLINT_STRICT", raising=False)
    monkeypatch.setattr("leaklint.analysis.analyse", overflow)

    (finding,) = leaklint.check([write("train.py", LOAD + TRAIN)])

    assert (finding.code, "nests deeper" in finding.message) == ("LK003", True)
