"""Whether code can start a finding, told from its text. When in doubt, it can."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from leaklint.libraries.entries import Entry
from leaklint.libraries.facts import Facts
from leaklint.libraries.words import suggests, words_for
from leaklint.sources.exports import restore
from leaklint.sources.reading import Source
from leaklint.sources.tokens import CLOSERS, OPENERS, STRING_OR_COMMENT, without_prose, words_of

# Every finding needs a step: a call with one of these roles, or a split or shift made by hand.
_STEP_ROLES = frozenset(
    {
        "fit",
        "train",
        "own-validation",
        "cross-validate",
        "backward",
        "update-step",
        "split",
        "splitter",
        "shift",
    }
)
_IMPORTED_AS = re.compile(r"import[ \t]+(\w+)([\w.]*)(?:[ \t]+as[ \t]+(\w+))?")
_IMPORT_BY_CALL = re.compile(r"""import\w*\(["']([\w.]+)""")
_ASSIGNED = re.compile(rf"(?<![\w.])(\w++) *= *(?:[\w.]*{_IMPORT_BY_CALL.pattern})?")
_RECEIVER = re.compile(r"(?<![\w.])(\w+)([\w.]*)\.\Z")
_LONGEST_RECEIVER = 100
_CALLED = re.compile(r"[\s\\]*\(|\s+as\b")
_PASSED = re.compile(r"[\s\\]*[(,)]")
_NEXT_ROW = re.compile(r"\[\s*\w+\s*\+")
_COLUMN_STORE = re.compile(r"""\[["'][^\]\n]{0,200}\](?:\[\w+\])?\s*=(?!=)""")
# Only a colon that follows a value.
_BRACKET_OR_COLON = re.compile(r"[][(){}]|(?<![\[,: \t])[ \t]*+:(?!=)")
_ITEM_FROM_NEXT = re.compile(r"\[(\w+)\]\s*=.{0,200}\[\1\s*\+")


class Signs(NamedTuple):
    step: bool = False
    # A split by hand needs rows that are named for training and a cut, perhaps in another file.
    names_training: bool = False

    def __bool__(self) -> bool:
        return self.step or self.names_training


def code_of(source: Source) -> str:
    return "\n".join(without_prose(restore(cell.text)[0]) for cell in source.cells)


def _is_a_step(entry: Entry) -> bool:
    if entry.role == "drive":
        return entry.traits.isdisjoint(("tests", "predicts"))
    return entry.role in _STEP_ROLES or (entry.role == "shares" and "random" in entry.traits)


def _either(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names)))


class Screen:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._functions = {name for name, entry in facts.functions if _is_a_step(entry)}
        self._methods = {name for name, entry in facts.members if _is_a_step(entry)}
        self._steps = {name.encode() for name in self._functions | self._methods}
        words = words_for("train")
        self._stems = [w for w in words if not any(o in w for o in words if o != w)]
        folds = rf"\.(?:{_either(facts.names_with_role('folds'))})\(\s*[^\W\d]\w*+(?![\"'])"
        self._folds = re.compile(folds)
        self._loop_over_folds = re.compile(rf"for\b[^\n,]{{1,80}},.{{1,80}}\bin\b.{{1,80}}{folds}")
        self._indexer = re.compile(rf"\.(?:{_either(facts.names_with_role('indexer'))})\[")

    def file(self, source: Source) -> Signs:
        """Most files are cleared by a quick look, which takes in their comments too."""
        text = "\n".join(cell.text for cell in source.cells)
        if "get_ipython" in text:  # In an export's strings, a name may touch an escaped line break.
            text = code_of(source)
        words = set(words_of(text))
        if not (
            words & self._steps or self._names_training(text, words) or self._steps_by_hand(text)
        ):
            return Signs()
        code = code_of(source)
        return self.code(code, code)

    def code(self, code: str, whole: str) -> Signs:
        """The signs in one part of a file's `whole` code."""
        words = set(words_of(code))
        names = (word.decode() for word in words & self._steps)
        step = any(self._uses(name, code, whole) for name in names) or self._steps_by_hand(code)
        return Signs(step, self._names_training(code, words))

    def cuts(self, source: Source) -> bool:
        code = code_of(source)
        return bool("slice(" in code or self._folds.search(code) or _slices_from(code))

    def _names_training(self, text: str, words: set[bytes]) -> bool:
        lowered = text.lower()
        return any(
            stem.encode() in word.lower() and suggests(word.decode(), "train")
            for stem in self._stems
            if stem in lowered
            for word in words
        )

    def _steps_by_hand(self, text: str) -> bool:
        """A loop over an unknown splitter's folds, or a column that is filled from later rows."""
        if self._folds.search(text) and self._loop_over_folds.search(text):
            return True
        return bool(
            _NEXT_ROW.search(text)
            and (
                self._indexer.search(text)
                or (_COLUMN_STORE.search(text) and _ITEM_FROM_NEXT.search(text))
            )
        )

    def _uses(self, name: str, code: str, whole: str) -> bool:
        if name in self._functions and not (name.isalpha() and name.islower()):
            return True  # No variable is called `KFold` or `cross_val_score` by chance.
        for match in re.finditer(rf"{name}\b(?<!\w{name})", code):
            start, end = match.span()
            before = code[max(start - _LONGEST_RECEIVER, 0) : start]
            if before.endswith(("'", '"')) and code[end : end + 1] == before[-1]:
                return True  # For `getattr`, `agg` and their kind.
            if before.rstrip().endswith(".") and _PASSED.match(code, end):
                if (path := self._library_path(before, whole)) is None:
                    return True
                if (entry := self._facts.call(f"{path}.{name}")) and _is_a_step(entry):
                    return True
            elif name in self._functions and _CALLED.match(code, end):
                return True
        return False

    def _library_path(self, before: str, whole: str) -> str | None:
        """`np.diff` is a function of numpy, and not the method of that name that frames have."""
        receiver = _RECEIVER.search(before)
        if receiver is None:
            return None
        root, rest = receiver.groups()
        if root not in _imported(whole) and not _IMPORT_BY_CALL.search(whole):
            return None
        modules, rebound = _bindings(whole)
        module = modules.get(root, "")
        is_known = module.partition(".")[0] in self._facts.packages and root not in rebound
        return module + rest if is_known else None


def _slices_from(code: str) -> bool:
    """Whether it has a slice with a start, as `rows[n:]` is. The later side of a cut is one."""
    brackets = [""]
    for mark in _BRACKET_OR_COLON.findall(STRING_OR_COMMENT.sub("s", code)):
        if mark in OPENERS:
            brackets.append(mark)
        elif mark in CLOSERS:
            del brackets[max(len(brackets) - 1, 1) :]
        elif brackets[-1] == "[":
            return True
    return False


@lru_cache(maxsize=1)
def _imported(code: str) -> dict[str, str]:
    """The module that each name in an import statement stands for."""
    return {
        alias or package: package + (module if alias else "")
        for package, module, alias in _IMPORTED_AS.findall(code)
    }


@lru_cache(maxsize=1)
def _bindings(code: str) -> tuple[dict[str, str], set[str]]:
    """The same with `np = import_module("numpy")`, and the names that are given other values."""
    modules = dict(_imported(code))
    rebound = set()
    for name, module in _ASSIGNED.findall(code):
        if module:
            modules[name] = module
        else:
            rebound.add(name)
    return modules, rebound
