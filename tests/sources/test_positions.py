from pathlib import Path

import libcst as cst
import libcst.matchers as m
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider

import leaklint.sources.statements
from leaklint.sources.parsing import parse_document
from leaklint.sources.positions import locate
from leaklint.sources.reading import read_source


def parse(text, defer=False):
    path = Path("example.py")
    return parse_document(path, read_source(path, text), defer=defer).cells[0]


AWKWARD = """\
# A comment (
import a

@first

# Between decorators.
@second(1,

    # Inside brackets.
    2)
class A:
\t'''A docstring

# with a blank line'''

\tasync def f(self): return "#("
\tdef g(
self):
\t\tif a:  # A comment that ends in \\
\t\t                b = [
1]

\t\telse: c; d
\t# A footer.
try: x = 1 + \\
2

except E:
        def h():
            return f"{x['(']}"
"""
SAMPLES = {
    "a module": Path(leaklint.sources.statements.__file__).read_text(),
    "awkward": AWKWARD,
    "a bracket in a string in a string": 'a(f"{b["("]}")\n\nc = 1\n\nd(f"{b[")"]}")\n',
    "a hash in a string in a string": 'def f():\n  a(f"{b["#"]}")\n\nc = 1\n',
    "a form feed": "a = 1\n\f\ndef f():\n  c\n\f\n  d\n",
}


def code_nodes(module):
    kinds = cst.BaseExpression | cst.BaseSmallStatement | cst.SimpleStatementLine | cst.Arg
    return m.findall(module, m.MatchIfTrue(lambda node: isinstance(node, kinds)))


@pytest.mark.parametrize("defer", [False, True])
@pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)
def test_positions_equal_libcst_s_own(text, defer):
    whole = cst.parse_module(text)
    spans = MetadataWrapper(whole, unsafe_skip_copy=True).resolve(PositionProvider)
    expected = [(spans[node].start, spans[node].end) for node in code_nodes(whole)]
    cell = parse(text, defer)
    nodes = code_nodes(cell.module)
    located = locate(cell, nodes)
    assert [located[node][:4] for node in nodes] == [
        (start.line, start.column + 1, end.line, end.column + 1) for start, end in expected
    ]


def test_a_node_is_found_without_its_statement():
    cell = parse("a\n\nif b:\n  f(c)\n")
    [call] = m.findall(cell.module, m.Call())
    assert locate(cell, [call])[call][:4] == (4, 3, 4, 7)


def test_locating_parses_no_other_definition():
    cell = parse("def f():\n  a\n\ndef g():\n  b\n\ndef h():\n  c\n", defer=True)
    [line] = cell.module.body[1].body.body
    assert locate(cell, [line])[line][:4] == (5, 3, 5, 4)
    assert [f.body.body.is_parsed for f in cell.module.body] == [False, True, False]


@pytest.mark.parametrize(
    ("text", "extent"),
    [
        ("# note\nfor a in (\n  b):\n  c\n", (2, 1, 3, 6)),
        ("@d\ndef f(a): return a", (2, 1, 2, 10)),
        ("match a:\n  case 1: b", (1, 1, 1, 9)),
    ],
)
def test_a_compound_statement_is_its_header(text, extent):
    cell = parse(text)
    [statement] = cell.module.body
    assert locate(cell, [statement])[statement][:4] == extent


@pytest.mark.parametrize(
    "text",
    [
        "%time x = fit(é)",
        "!ls \\\n -l\nx = %time fit(é)",
        "print 'a', fit(é)",
        "if a:\n\tb\n        fit(é)",
        "get_ipython().run_cell_magic('time', '', 'a\\nb = fit(é)')",
        "get_ipython().run_cell_magic('time', '', 'a\\nb')\nfit(é)",
        "# MAGIC %python\n# MAGIC x = fit(é)",
    ],
)
def test_positions_are_in_the_text_as_written(text):
    cell = parse(text)
    [call] = m.findall(cell.module, m.Call(func=m.Name("fit")))
    line, column, _, end_column, _ = locate(cell, [call])[call]
    assert text.split("\n")[line - 1][column - 1 : end_column - 1] == "fit(é)"
