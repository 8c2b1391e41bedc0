import re
import runpy
from pathlib import Path

import pytest

from leaklint import ConfigurationError
from leaklint.analysis import vocabulary
from leaklint.libraries.entries import read_library

CHECKOUT = Path(__file__).parents[1]
LIBRARIES = (CHECKOUT / "docs/libraries.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("heading", "known"), [("Role", vocabulary().roles), ("Trait", vocabulary().traits)]
)
def test_the_tables_hold_exactly_the_roles_and_traits(heading, known):
    tables = [block for block in LIBRARIES.split("\n\n") if block.startswith(f"| {heading} |")]
    first_cells = [row.split("|")[1] for table in tables for row in table.splitlines()]
    assert set(re.findall(r"`(.+?)`", " ".join(first_cells))) == set(known)


def test_every_slot_in_the_tables_is_accepted():
    tables = [block for block in LIBRARIES.split("\n\n") if block.startswith("| Role |")]
    last_cells = [row.split("|")[-2] for table in tables for row in table.splitlines()]
    named = set(re.findall(r"(?<!As )(?<!With )`([\w-]+)`", " ".join(last_cells)))
    assert named - set(vocabulary().slots) == set()


def test_a_misspelt_slot_names_the_nearest(write):
    example = re.search(r"```yaml\n(.*?)```", LIBRARIES, re.DOTALL)[1]
    path = write("acme.yaml", example.replace("shuffle:", "shufle:"))
    problem = r"acme.yaml: calls\[2\].arguments has unknown `shufle`; .* is `shuffle`"
    with pytest.raises(ConfigurationError, match=problem):
        read_library(path, vocabulary())


def test_the_example_library_file_loads(write):
    example = re.search(r"```yaml\n(.*?)```", LIBRARIES, re.DOTALL)[1]
    assert read_library(write("acme.yaml", example), vocabulary()).library == "acme"


def test_the_rule_pages_are_current():
    expected = runpy.run_path(str(CHECKOUT / "scripts/rule_pages.py"))["pages"]()
    pages = (CHECKOUT / "docs/rules").glob("*.md")
    found = {page.name: page.read_text(encoding="utf-8") for page in pages}
    assert found == expected, "run `python scripts/rule_pages.py`"
