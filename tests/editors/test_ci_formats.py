import json
import os
import re
from pathlib import Path

import jsonschema
import pytest
from click.testing import CliRunner

import leaklint
from leaklint.cli import main
from tests import corpus_cases as corpus
from tests.editors import samples
from tests.editors.samples import CALLER, HELPER, IMPORTS, LEAKY, SCALING, TRAINING

pytestmark = pytest.mark.usefixtures("write")


def check(*arguments, **options):
    return CliRunner().invoke(main, ["check", *arguments], catch_exceptions=False, **options).stdout


def sarif(*arguments, **options):
    [run] = json.loads(check("--format=sarif", *arguments, **options))["runs"]
    return run


def offsets(text, region):
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    return [starts[region[f"{e}Line"] - 1] + region[f"{e}Column"] - 1 for e in ("start", "end")]


def marked(location):
    physical = location["physicalLocation"]
    text = Path(physical["artifactLocation"]["uri"]).read_bytes().decode()
    return text[slice(*offsets(text, physical["region"]))]


def test_a_result_has_its_rule_and_places(write):
    write("helper.py", HELPER)
    write("train.py", CALLER)
    run = sarif()
    [result] = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "LK101"
    assert result["level"] == "warning"
    assert marked(result["locations"][0]) == "StandardScaler().fit_transform(rows)"
    assert marked(result["relatedLocations"][0]) == "train_test_split(X, y)"


def test_a_clean_run_is_a_log_with_no_results():
    assert sarif()["results"] == []
    assert check("--format=github") == ""


@pytest.mark.parametrize("layout", [{"indent": 1}, {"ensure_ascii": False}])
@pytest.mark.parametrize("as_lines", [True, False])
def test_a_place_in_a_notebook_is_a_place_in_its_json(write, layout, as_lines):
    code = '# \\ "\na = "😀é\\t"; ' + SCALING
    sources = [text.splitlines(True) if as_lines else text for text in (IMPORTS, code, TRAINING)]
    cells = [{"cell_type": "code", "outputs": [{"source": code}], "source": s} for s in sources]
    write("a.ipynb", json.dumps({"cells": cells}, **layout))
    [location] = sarif()["results"][0]["locations"]
    assert marked(location) == "StandardScaler().fit_transform(X)"
    assert location["properties"] == {"cell": 2, "line": 2, "column": 17}
    assert f",line={location['physicalLocation']['region']['startLine']}," in check(
        "--format=github"
    )


@pytest.mark.parametrize("name", ["saved.ipynb", "absent.ipynb"])
def test_a_notebook_on_standard_input_is_not_located_in_another_file(write, notebook, name):
    write("saved.ipynb", notebook("x = 1\n" * 20))
    [result] = sarif(f"--stdin-filename={name}", input=notebook(LEAKY))["results"]
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 1}
    assert result["message"]["text"].startswith("Cell 1, line 7: ") and "fixes" not in result


def test_fingerprints_are_distinct_and_survive_moved_lines(write):
    def fingerprints(text):
        write("a.py", text)
        return [result["partialFingerprints"]["leaklint/v1"] for result in sarif()["results"]]

    assert len(set(fingerprints(LEAKY * 2))) == 2
    assert fingerprints(LEAKY * 2) == fingerprints("\n\n" + LEAKY * 2)


@pytest.mark.parametrize("name", ["a.py", "a.ipynb"])
def test_applying_a_fix_as_a_viewer_would_repairs_the_file(write, notebook, name):
    text = LEAKY if name == "a.py" else notebook(IMPORTS, SCALING, TRAINING)
    text = fixed = text.replace("\n", "\r\n")
    path = write(name, text)
    [change] = sarif()["results"][0]["fixes"][0]["artifactChanges"]
    for replacement in reversed(change["replacements"]):
        start, end = offsets(text, replacement["deletedRegion"])
        fixed = fixed[:start] + replacement["insertedContent"]["text"] + fixed[end:]
    assert samples.code_in(name, fixed) == samples.code_after_the_fix_option(path)
    assert leaklint.check_source(fixed, name) == []


def test_code_and_names_stay_text(write):
    write("a b,100%.py", LEAKY.replace("transform(X)", "transform(X[['{0}](1)%0A\x1b']])"))
    [result] = sarif()["results"]
    assert "{{0}}] (1)%0A\\x1b" in result["message"]["text"]
    artifact = result["locations"][0]["physicalLocation"]["artifactLocation"]
    assert artifact == {"uri": "a%20b%2C100%25.py", "uriBaseId": "%SRCROOT%"}
    [command] = check("--format=github").splitlines()
    assert ",file=a b%2C100%25.py," in command and "(1)%250A\\x1b" in command


def test_github_annotations(write):
    write("a.py", LEAKY + "def (\n")
    write("b.ipynb", "")
    leak, note, error = check("--format=github").splitlines()
    assert leak.startswith(
        "::warning title=leaklint LK101 (fit-before-split),file=a.py,line=7,endLine=7,col=5,"
        "endColumn=38::a.py:7:5: LK101 `StandardScaler()` is fitted on"
    )
    assert "%0Aa.py:8:36: " in leak
    assert note.startswith("::notice ") and error.startswith("::error ")


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason=".ci/run fetches the schema")
def test_the_log_of_the_corpus_is_valid_against_the_schema(write):
    write("unreadable.ipynb", "")
    log = json.loads(check("--format=sarif", "--min-confidence=low", ".", str(corpus.CORPUS)))
    assert any("fixes" in result for result in log["runs"][0]["results"])
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
