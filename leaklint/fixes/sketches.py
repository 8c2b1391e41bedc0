"""The user's own statement, corrected as far as is known, for a leak that is not rewritten."""

from __future__ import annotations

from typing import NamedTuple

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.alignment import Alignment
from leaklint.fixes.lessons import Replacements, fitted_on, group_fill, narrowed, reduces, scaled_by
from leaklint.fixes.operations import grouping_of
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    RefusedError,
    argument,
    called,
    code,
    need,
    operand,
    plain_call,
    positional,
    receiver,
    root,
    same,
    variables,
    walk,
)

SKETCHED = ("LK101", "LK102", "LK103", "LK104", "LK105", "LK201")
_LONGEST = 600


class _Placeholder(NamedTuple):
    """A function that stands for however the user would get the rows to learn from."""

    name: str
    note: str

    def part(self, data: cst.BaseExpression, text: str | None = None) -> str:
        return f"{self.name}({text or code(data)})"

    def twice(self, data: cst.BaseExpression) -> str:
        need(not any(called(node) in knowledge.FITS for node in walk(data)), "it would fit twice")
        return code(data)

    def library(self, module: str, name: str) -> str:
        return name


_OF_SPLIT = _Placeholder("training_part", "With `training_part` picking the training rows")
_OF_FOLD = _Placeholder(
    "training_part", "In each fold, with `training_part` picking its training rows"
)
_OF_OTHER_TABLE = _Placeholder(
    "training_side", "With `training_side` giving the same for the training rows, at this stage"
)


def sketch(case: Case) -> str:
    exposures = need(case.exposures, "nothing is held out")
    in_folds = any(exposure.in_folds for exposure in exposures)
    if called(case.node) in knowledge.RESAMPLES:
        return f"# {'In each fold' if in_folds else 'After the split'}:\n{_resampled(case)}"
    writer = _OF_OTHER_TABLE if case.leak.code == "LK105" else _OF_FOLD if in_folds else _OF_SPLIT
    calls = need([mark.place.node for mark in case.marks], "nothing is learned")
    changed: Replacements = {}
    for node in walk(case.step.node):
        # One that is taken twice, as in `counts[counts < 5]`, must stay equal.
        if isinstance(node, cst.Call) and any(same(node, call) for call in calls):
            changed |= _corrected(case.alignment, plain_call(node), writer)
    need(changed, "it is not in view")
    steps = sorted({case.step, *map(case.outline.step, changed)}, key=lambda step: step.order)
    need(not any(isinstance(step.node, cst.BaseCompoundStatement) for step in steps), "a header")
    text = "\n".join(code(step.node, changed).rstrip("; ") for step in steps)
    need(len(text) <= _LONGEST, "too long to show")
    return f"# {writer.note}:\n" + "\n".join(filter(str.strip, text.splitlines()))


def _resampled(case: Case) -> str:
    """In the names that the model is fitted with, where that is in view."""
    fits = (exposure.places[0].node for exposure in case.exposures)
    given = next((positional(plain_call(fit)) for fit in fits if called(fit) == "fit"), [])
    is_named = len(given) == 2 and all(isinstance(value, cst.Name) for value in given)
    both = ", ".join(map(code, given)) if is_named else "X_train, y_train"
    return f"{both} = {code(plain_call(case.node).func)}({both})"


def _corrected(alignment: Alignment, call: cst.Call, writer: _Placeholder) -> Replacements:
    """As a rewrite would have it, or else in a form that a rewrite could not vouch for."""
    name, subject = called(call), _subject(alignment, call)
    if name in knowledge.FITS:
        fitted_on(call)
    elif not group_fill(alignment, call):
        _require_whole_rows(alignment, subject)
    try:
        return narrowed(alignment, call, writer)
    except RefusedError:
        if name in ("scale", "zscore") and len(call.args) == 1:
            data, part = operand(code(scaled_by(call))), writer.part(scaled_by(call))
            return {call: f"(({data} - np.mean({part}, axis=0)) / np.std({part}, axis=0))"}
        is_summary = name in knowledge.SUMMARIES or reduces(call)
        need(is_summary, "it gives a value for each row")
    table = subject
    if alignment.is_view(subject):
        view = next(each for each in alignment.lineage(subject) if called(each) in knowledge.VIEWS)
        need(called(view) == "groupby", "it gives a value for each row")
        table = need(receiver(view), "no table")
        keys = variables(need(argument(plain_call(view), 0, "by"), "no keys"))
        is_own = code(root(table) or table) in {key.value for key in keys}
        need(not is_own or "index" not in code(view), "its groups are made by position")
    return {table: writer.part(table)}


def _subject(alignment: Alignment, call: cst.Call) -> cst.BaseExpression:
    is_function = alignment.is_library_function(call) or called(call) in knowledge.FITS
    is_method = not is_function or grouping_of(call)
    first = call.args[0].value if call.args else None
    return need(receiver(call) if is_method else first, "no subject")


def _require_whole_rows(alignment: Alignment, subject: cst.BaseExpression) -> None:
    """The training rows cannot be picked out of one group, or out of words and the like."""
    name = root(subject)
    function = alignment.outline.inner_scope(name) if name else None
    is_column = (
        function is not None and name is not None and alignment.origin(name).node is not name
    )
    need(function is None or is_column, "it is one item of several")
