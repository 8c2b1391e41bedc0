import pytest

SOURCE = """
    from dataclasses import dataclass
    from ._compiled import fast, typed

    def cut(rows, size=0.2, shuffle=False, *, seed=None): ...
    def anything(*args, **kwargs): ...
    chop = cut

    class Base:
        def __init__(self, folds=5):
            self.best_ = None
        def learn(self, features, label): ...
        @classmethod
        def load(cls, path): ...

    class TreeModel(Base): ...
    class Other:
        def only_here(self): ...

    @dataclass
    class Record:
        size: int
"""


@pytest.fixture
def verify(package, library, write):
    package(__init__="from .core import *", core=SOURCE)
    write("site/acme/_compiled.pyi", "def typed(rows, axis=...): ...")

    def run(entry, section="calls"):
        text = f"format: 1\nlibrary: acme\n{section}: [{{role: split, {entry}}}]"
        return library("--verify", str(write("acme.yaml", text)))

    return run


@pytest.mark.parametrize("name", ["pandas", "numpy", "scipy", "sklearn", "imblearn"])
def test_a_built_in_file_matches_the_installed_library(library, name):
    result = library("--verify", name)
    assert (result.stdout, result.exit_code) == ("", 0)


@pytest.mark.parametrize(
    "entry",
    [
        "names: [cut, chop, core.cut, moved.cut, '*Model', Base.load], former: [gone]",
        "names: cut, arguments: {size: {position: 1}, shuffle: {position: 2, default: false}}",
        "names: cut, arguments: {seed: {keyword: [random_state, seed]}}",
        "names: cut, arguments: {suffix: {default: .csv}}",
        "names: anything, arguments: {size: {position: 3}}",
        "names: TreeModel, arguments: {folds: {position: 0, default: 5}}",
        "names: TreeModel.load, arguments: {path: {position: 0}}",
        "names: typed, arguments: {axis: {position: 1, default: 0}}",
        "names: TreeModel, methods: [{role: fit, names: learn, arguments: {label: {position: 2}}}]",
    ],
)
def test_what_matches_passes(verify, entry):
    result = verify(entry)
    assert (result.stdout, result.exit_code) == ("", 0)


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("names: gone", "`gone` is not in the source"),
        ("names: learn", "`learn` is not in the source"),
        ("names: '*Forest'", "`*Forest` is not in the source"),
        ("names: Other.load", "`Other.load` is not in the source"),
        ("names: chop, arguments: {size: {position: 2}}", "at position 1, not at position 2"),
        ("names: cut, arguments: {seed: {position: 2}}", "`seed` by keyword only"),
        ("names: cut, arguments: {data: {position: 0}}", "has `rows` at position 0, not `data`"),
        ("names: cut, arguments: {shuffle: {default: true}}", "has `shuffle=False`, but"),
        ("names: cut, arguments: {seed: {keyword: state}}", "nothing fills `seed` in `cut`"),
        ("names: cut, arguments: {patience: {keyword: wait}}", "nothing fills `patience`"),
        ("names: TreeModel, arguments: {folds: {position: 1}}", "at position 0, not"),
        ("names: typed, arguments: {axis: {position: 2}}", "at position 1, not"),
        ("names: TreeModel, methods: [{role: fit, names: only_here}]", "`only_here` is not in"),
    ],
)
def test_what_differs_is_reported(verify, entry, problem):
    result = verify(entry)
    assert problem in result.stdout
    assert (result.stdout.count("\n"), result.exit_code) == (1, 1)


def test_members_are_looked_for_on_the_packages_classes(verify):
    assert verify("names: learn, arguments: {label: {position: 2}}", "methods").exit_code == 0
    assert verify("names: learn, arguments: {label: {position: 1}}", "methods").exit_code == 1
    assert verify("names: cut", "methods").exit_code == 1
    assert verify("names: [best_, size]", "object-attributes").exit_code == 0
    assert verify("names: worst_", "object-attributes").exit_code == 1


def test_what_cannot_be_checked_is_said(verify):
    result = verify("names: [fast, Record], former: old, arguments: {size: {position: 9}}")
    assert result.stderr == (
        "No signature to check the arguments of: fast, Record\n"
        "Names found: 2. Former or not installed: 1. Problems: 0.\n"
    )


def test_a_files_text_cannot_drive_the_terminal(verify):
    assert "\x1b" not in verify('names: "\\e]0;title"').stdout


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ("sklean", "the nearest is `sklearn`"),
        ("absent.yaml", "cannot be read"),
        ("elsewhere.yaml", "the source of `no_such_package` was not found"),
    ],
)
def test_nothing_to_verify_is_an_error(library, write, wanted, message):
    write("elsewhere.yaml", "{format: 1, library: no_such_package}")
    result = library("--verify", wanted)
    assert result.exit_code == 2
    assert message in result.stderr
