import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest

import leaklint

CORPUS = Path(__file__).parents[2] / "corpus"
SPLIT = "a, b, ya, yb = train_test_split(X, y)\n"
TRAIN = "model = LogisticRegression().fit(a, ya)\nprint(model.score(b, yb))\n"
COLUMNS = 'X, y = df.drop(columns="y"), df["y"]\n'
LEAKY = COLUMNS + "X = StandardScaler().fit_transform(X)\n" + SPLIT + TRAIN
CLEAN = (
    COLUMNS + SPLIT + "s = StandardScaler().fit(a)\na, b = s.transform(a), s.transform(b)\n" + TRAIN
)


@pytest.fixture
def graph(cli):
    def load(*arguments):
        result = cli("graph", "--format", "json", *arguments)
        assert result.exit_code == 0, result.stderr
        data = json.loads(result.stdout)
        found = nx.DiGraph()
        found.add_nodes_from((node["id"], node) for node in data["nodes"])
        found.add_edges_from((edge["source"], edge["target"], edge) for edge in data["edges"])
        return found

    return load


def edges(graph):
    name = {id: "+".join(kinds) for id, kinds in graph.nodes(data="kinds")}
    return {(name[a], name[b], *e["parts"], *e["leaks"]) for a, b, e in graph.edges(data=True)}


def test_a_leak_is_marked_from_its_cause_to_the_score(script, graph):
    script(LEAKY)
    assert edges(graph()) == {
        ("source", "fit"),
        ("fit", "split", "LK101"),
        ("split", "train", "training part", "LK101"),
        ("split", "score", "held-out part", "LK101"),
        ("train", "score", "LK101"),
    }


def test_the_clean_twin_fits_on_the_training_part(script, graph):
    script(CLEAN)
    assert edges(graph()) == {
        ("source", "split"),
        ("split", "fit", "training part"),
        ("fit", "train"),
        ("split", "score", "held-out part"),
        ("train", "score"),
    }


def test_only_the_call_that_sees_held_out_rows_is_marked(script, graph):
    scale = "def scale(t):\n    return StandardScaler().fit_transform(t)\n"
    script(scale + COLUMNS + SPLIT + "a, b = scale(a), scale(b)\n" + TRAIN)
    fits = [node for node in graph().nodes.values() if node["kinds"] == ["fit"]]
    marked = {"held-out" in n["steps"][0]["rows"]: len(n["findings"]) for n in fits}
    assert marked == {True: 1, False: 0}
    assert ("fit", "score", "LK105") in edges(graph())
    assert ("fit", "train", "LK105") not in edges(graph())


def test_hidden_findings_are_not_marked(script, graph):
    script(LEAKY.replace("transform(X)", "transform(X)  # noqa: LK101"))
    assert ("fit", "split") in edges(graph())


def test_a_comparison_of_many_models_and_a_search_stay_small(script, graph):
    search = "GridSearchCV(LogisticRegression(), {'C': [1, 9]}).fit(a, ya)\n"
    script(COLUMNS + SPLIT + TRAIN * 30 + search)
    found = {"+".join(node["kinds"]): len(node["steps"]) for node in graph().nodes.values()}
    assert found == {
        "source": 1,
        "split": 1,
        "train": 30,
        "score": 30,
        "folds+train+score+search": 5,
    }


def test_filters_and_plots_are_left_out(script, graph):
    script('df = df[df["age"] > 18]\nprint(df["age"].mean())\n' + COLUMNS + SPLIT + TRAIN)
    assert [node["kinds"] for node in graph().nodes.values()] == [
        ["source"],
        ["split"],
        ["train"],
        ["score"],
    ]


def test_steps_are_grouped_by_task_in_the_order_of_the_flow(tmp_path, graph, cli):
    project = str(shutil.copytree(CORPUS / "projects/airflow_taskflow.clean", tmp_path / "dags"))
    tasks = [task for _, task in graph(project).nodes(data="task")]
    assert list(dict.fromkeys(tasks)) == ["extract", "split", "scale", "train_and_score"]
    assert len(re.findall("subgraph", cli("graph", project).stdout)) == 4


LEAKY_CASES = [
    *sorted(CORPUS.glob("projects/*.leaky")),
    *(
        min(folder.glob("*.leaky.*"))
        for folder in sorted(CORPUS.glob("LK*"))
        if any(folder.glob("*.leaky.*"))
    ),
]


@pytest.mark.parametrize("case", LEAKY_CASES, ids=lambda case: case.name)
def test_the_graph_shows_what_check_finds(case, tmp_path, graph):
    copy = (shutil.copytree if case.is_dir() else shutil.copy)(case, tmp_path / case.name)
    found = graph(str(copy), "--min-confidence", "low")
    marked = {
        (id, f["code"], f["line"]) for id, node in found.nodes.items() for f in node["findings"]
    }
    expected = leaklint.check(copy, min_confidence="low")
    assert {mark[1:] for mark in marked} == {(f.code, f.line) for f in expected}
    for id, code, _ in marked:
        around = [*found.pred[id].values(), *found.succ[id].values()]
        inside_one_call = len(found.nodes[id]["kinds"]) > 1
        assert inside_one_call or not around or any(code in edge["leaks"] for edge in around)


def test_users_text_stays_text(script, cli):
    name = 'a"]; <img src=x> %%{init}%% \\N `b` \x1b.csv'
    path = script(LEAKY)
    path.write_text(path.read_text().replace('"loans.csv"', repr(name.replace("\\", "")), 1))
    line = next(line for line in cli("graph").stdout.splitlines() if "img" in line)
    assert line.count('"') == 2
    assert not re.search("<img|%%|`|\x1b", line)
    label = re.search("label=<(.*img.*)>, fill", cli("graph", "--format", "dot").stdout)[1]
    assert 'a"]; <img src=x>' in "".join(ElementTree.fromstring(label).itertext())


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_reads_the_dot(cli):
    text = cli("graph", str(CORPUS / "projects/prefect_submit.leaky"), "--format", "dot").stdout
    drawn = subprocess.run(["dot", "-Tsvg"], input=text, capture_output=True, text=True, check=True)
    assert not drawn.stderr
    assert "leak LK" in drawn.stdout


def test_output_and_fingerprints_are_the_same_in_every_process(tmp_path):
    project = shutil.copytree(CORPUS / "projects/airflow_operators_xcom.leaky", tmp_path / "p")
    outputs = set()
    for seed in "12":
        answers = tmp_path / f"{seed}.yaml"
        command = [sys.executable, "-m", "leaklint", "sheet", project, "--answers", answers]
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        result = subprocess.run(command, env=environment, capture_output=True, check=True)
        outputs.add((result.stdout, answers.read_bytes()))
    assert len(outputs) == 1


def test_nothing_to_draw_and_bad_paths(write, cli):
    assert "no script or notebook" in cli("graph").stderr
    assert cli("graph", "missing.py").exit_code == 2
    write("a.py", "def train(:\n")
    result = cli("graph")
    assert result.exit_code == 0
    assert "syntax errors" in result.stderr
    assert "graph is empty" in result.stderr
