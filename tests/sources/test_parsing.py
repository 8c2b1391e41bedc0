import ast
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leaklint.sources.limits import MAX_DEPTH, MAX_TOKENS, TooComplexError, with_room
from leaklint.sources.mending import parse_mended
from leaklint.sources.parsing import parse_document
from leaklint.sources.positions import code_of, locate
from leaklint.sources.reading import read_source


def parse(text, defer=False):
    path = Path("example.py")
    return parse_document(path, read_source(path, text), defer=defer).cells[0]


def meaning(code):
    return ast.unparse(ast.parse(code))


UNDERSTOOD = [
    ("%matplotlib inline\nx = 1", "pass\nx = 1"),
    ("!pip install \\\n  pandas\nx = 1", "pass\nx = 1"),
    ("!echo it's (odd\nx = 1", "pass\nx = 1"),
    ("if a:\n    !ls\nelse:\n    %cd ..", "if a: pass\nelse: pass"),
    ("files = !ls", "files = __skipped__()"),
    ("frame.head?\n??frame", "pass\npass"),
    ("pip install pandas\nhistory = model.fit(x)", "pass\nhistory = model.fit(x)"),
    ("%%time\nx = f(y)", "pass\nx = f(y)"),
    ("%%capture out\nx = f(y)", "pass\nx = f(y)"),
    ("%time x = f(a,\n  b)\ny = 1", "x = f(a, b)\ny = 1"),
    ("a, b = %time f(y)", "a, b = f(y)"),
    ("%timeit -n 3 -r1 f(y)", "f(y)"),
    ("%run -i 'my steps.ipynb'\n%run ./b.py 3", "__run__('my steps.ipynb')\n__run__('./b.py')"),
    ("%ls\nx = (a\n  % b\n  != c)", "pass\nx = a % b != c"),
    ("%ls\ns = '''\n%time x\n!y'''", "pass\ns = '\\n%time x\\n!y'"),
    ("  x = 1\n  y = 2", "x = 1\ny = 2"),
    ("print 'a', f(x),\nprint", "print('a', f(x))\nprint"),
    ("print'%d' % (\n  n)  # note", "print('%d' % n)"),
    (
        "if a: print x; y = 1\nelse: print >>log, `z`",
        "if a: print(x); y = 1\nelse: print(log, repr(z))",
    ),
    ("x = 0777 + 10L <> `y` + ur'a'", "x = 0o777 + 10 != repr(y) + r'a'"),
    ("exec 'x'\nraise E, 'why'", "exec('x')\nraise (E, 'why')"),
    ("if a:\n\tx = 1\n        y = 2", "if a:\n x = 1\n y = 2"),
    ("x = 1 if a else(2 if b else 3)", "x = 1 if a else 2 if b else 3"),
    ("get_ipython().run_cell_magic('time', '', 'a = 1\\nprint a')\nb", "a = 1\nprint(a)\nb"),
    ("if c:\n    get_ipython().run_line_magic('time', 'a = f(\"x\")')", "if c: a = f('x')"),
    ("a = get_ipython().magic(u'time f()')", "a = f()"),
    ("get_ipython().run_line_magic('run', 'prep.ipynb')", "__run__('prep.ipynb')"),
    ("get_ipython().run_cell_magic('bash', '', 'ls')", None),
    ("# %%\n# %time a = f()\n# %matplotlib inline", "a = f()"),
    ("# %time a = f()", ""),
    ("# Commented out IPython magic to ensure...\n# %%time\n# a = f()\n\n# b", "pass\na = f()"),
    ("# MAGIC %run ./prep\n\n# MAGIC %md\n# MAGIC a = 1", "__run__('./prep')"),
    ("# MAGIC %python\n# MAGIC a = 1", "pass\na = 1"),
    ("x = await f()", None),
]


@pytest.mark.parametrize(("text", "expected"), UNDERSTOOD)
def test_dialects_are_understood_without_complaint(text, expected):
    cell = parse(text)
    assert meaning(cell.module.code) == meaning(text if expected is None else expected)
    assert not cell.flaws


@pytest.mark.parametrize(
    "code",
    ["type A[T] = list[T]", "f'{a['b']}'", "t'{a}'", "try: a\nexcept A, B: b", "def f[T=int](): 1"],
)
@pytest.mark.parametrize("prefix", ["", "%ls\n"])
def test_syntax_newer_than_the_host(prefix, code):
    cell = parse(prefix + code)
    assert code in cell.module.code
    assert not cell.flaws


BROKEN = [
    ("a = 1\nb, c = f(x y)\nd = 2", "a = 1\n__skipped__('b', 'c')\nd = 2", 2),
    ("a[i], b.c, d = $\ne = 2", "__skipped__('d')\ne = 2", 1),
    ("a = f(1,\n      2\nb = 2\nc = g(3)", "__skipped__('a')\nb = 2\nc = g(3)", 1),
    ("a = 'open\nb = 2", "__skipped__('a')\nb = 2", 1),
    ("a = f(1))\nb = 2", "__skipped__('a')\nb = 2", 1),
    ("from m import a, b as\nc", "__skipped__('a', 'b')\nc", 1),
    ("if a = 1:\n  b\nelse:\n  c", "if __skipped__('a'): b\nelse: c", 1),
    ("if f(a:\n  b\nc", "if __skipped__(): b\nc", 1),
    ("for i, j in $:\n  b", "for _ in __skipped__('i', 'j'): b", 1),
    ("with $ as f:\n  b", "with __skipped__('f'): b", 1),
    ("def f(a b):\n  c", "def f(a=__skipped__(), *__rest__, **__named__): c", 1),
    ("class A(b c):\n  d", "class A(__skipped__()): d", 1),
    ("for a in b\n  c", "for a in b: c", 1),
    ("a\n  b\n  c\nd", "a\nb\nc\nd", 2),
    ("if a:\n    b\n  c\nd", "if a:\n b\n c\nd", 3),
    ("def f():\nb", "def f(): pass\nb", 1),
    ("a\nelse:\n  b", "a\nif __skipped__(): b", 2),
    ("try:\n  a\nb", "if 1: a\nb", 1),
    ("@a\nb", "__skipped__()\nb", 1),
    ("get_ipython().run_cell_magic('time', '', 'a\\nb')\n$", "a\nb\n__skipped__()", 2),
]


@pytest.mark.parametrize(("text", "expected", "line"), BROKEN)
def test_a_broken_statement_loses_only_itself(text, expected, line):
    cell = parse(text)
    assert meaning(cell.module.code) == meaning(expected)
    assert [flaw.line for flaw in cell.flaws] == [line]


PIECES = [
    *["if a:", "else:", "elif b:", "try:", "except E:", "finally:", "def f(a):", "@d", "match x:"],
    *["case 1:", "x = 1", "print 'a'", "%time x = f(", "!ls", "f(", ")", "'", "a?", "# c", ":"],
]
LINES = st.tuples(st.sampled_from(["", "", "  ", "    ", "\t"]), st.sampled_from(PIECES))


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(LINES.map("".join), max_size=7))
def test_a_sound_statement_after_any_wreck_keeps_its_line(lines):
    cell = parse("\n".join(["first = 1", *lines, "import last"]))
    last = cell.module.body[-1]
    assert code_of(cell, last) == "import last"
    assert locate(cell, [last])[last].line == len(lines) + 2


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(LINES.map("".join), max_size=7))
def test_mending_in_parts_equals_mending_the_whole(lines):
    text = "\n".join(["first = 1", *lines, "import last"])
    cell, (module, flaws) = parse(text), parse_mended(text)
    assert (meaning(cell.module.code), cell.flaws) == (meaning(module.code), flaws)


LONG_CHAIN = 10_000 if sys.version_info < (3, 12) else 300  # See the limits in docs/inputs.md.


@pytest.mark.parametrize(
    "code",
    [
        "x = " + " and ".join(["a"] * LONG_CHAIN),
        "if a: pass\n" + "elif a: pass\n" * LONG_CHAIN,
        "x = " + "(" * (MAX_DEPTH - 1) + "a" + ")" * (MAX_DEPTH - 1),
        "x = '" + "a" * 5_000_000 + "'",
    ],
    ids=["and", "elif", "brackets", "literal"],
)
def test_deep_and_large_code_is_parsed_and_located(code):
    cell = parse(code)
    [statement] = cell.module.body
    assert with_room(lambda: locate(cell, [statement]))[statement].line == 1
    assert not cell.flaws


def test_a_deep_body_is_parsed_late():
    cell = parse("def f():\n  return " + " + ".join(["a"] * LONG_CHAIN), defer=True)
    [line] = cell.module.body[0].body.body
    assert with_room(lambda: locate(cell, [line]))[line].line == 2


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("x = " + "-" * 1_000_000 + "a", "nests or chains"),
        ("x = " + "lambda a, b: " * MAX_DEPTH + "a", "nests or chains"),
        ("x = f'{" + "(" * 1_000_000 + "}'", "nests or chains"),
        ("x = (" + "a +\n" * MAX_DEPTH + "a)", "nests or chains"),
        ("if a: pass\n" + "elif a: pass\n" * (MAX_DEPTH + 1), "nests or chains"),
        ("x = [" + "1," * MAX_TOKENS + "]", "tokens"),
    ],
    ids=["unary", "lambda", "f-string", "over many lines", "elif", "list"],
)
def test_code_past_the_limits_never_reaches_the_parser(code, cause):
    with pytest.raises(TooComplexError, match=cause):
        parse(code)
