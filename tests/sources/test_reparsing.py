from pathlib import Path

import libcst.matchers as m
import pytest

from leaklint.sources.parsing import parse_document
from leaklint.sources.positions import locate
from leaklint.sources.reading import read_source
from leaklint.sources.reparsing import Reparser, Reparsers

SCRIPT = """\
import a

def f(x):
  if x:
     return g(x,
        1)

show()
for i in a:
        h(i)
else:
        k()
show()
"""
EDITS = {
    "a line is added": "first()\n\n" + SCRIPT,
    "the first block goes": SCRIPT[SCRIPT.index("show") :],
    "a line is repeated": SCRIPT + "show()\n",
    "a block grows": SCRIPT.replace("h(i)", "h(i)\n        h(2)"),
    "a clause is left alone": "else:\n    b()\n" + SCRIPT,
    "the first line is indented": "    b()\n" + SCRIPT,
    "a line is half typed": SCRIPT.replace("h(i)", "h(i) +"),
    "a bracket is open": SCRIPT.replace("import a", "b(\nimport a"),
    "all is deleted": "",
}


def parse(text, reparsers=None):
    path = Path("example.py")
    return parse_document(path, read_source(path, text), reparsers=reparsers).cells[0]


def described(cell):
    calls = m.findall(cell.module, m.Call())
    extents = locate(cell, calls)
    return cell.module.code, cell.flaws, [extents[call] for call in calls]


@pytest.mark.parametrize("edited", EDITS.values(), ids=EDITS)
def test_a_revision_is_parsed_as_if_it_were_new(edited):
    reparsers = Reparsers(Reparser)
    for text in (SCRIPT, edited, SCRIPT):
        assert described(parse(text, reparsers)) == described(parse(text))


def test_only_changed_statements_are_parsed():
    reparsers = Reparsers(Reparser)
    before = parse(SCRIPT, reparsers).module.body
    after = parse(SCRIPT.replace("h(i)", "h(2)") + "show()\n", reparsers).module.body
    assert [statement in before for statement in after] == [True, True, True, False, True, False]
    assert len(set(after)) == len(after)
