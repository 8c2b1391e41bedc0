"""Other calls that learn just what a leak does. They must go on giving the same as it."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from leaklint.checks.trials import Trial
from leaklint.fixes import knowledge
from leaklint.fixes.effects import columns_of
from leaklint.fixes.lessons import group_fill, is_tally, summarised_by
from leaklint.fixes.statistics import is_only_shown
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import RefusedError, called, need, plain_call, same, walk
from leaklint.fixes.tallies import is_mode
from leaklint.flow.lineage import Learned, marks_of_kind

_BY_ROW = (*knowledge.FITS, *knowledge.SCALERS, *knowledge.BINNINGS, "transform")
_RESCALES = cst.Multiply | cst.Divide | cst.Subtract


def in_other_tables(case: Case, marks: list[Learned]) -> Iterator[cst.Call]:
    """Those that shape the test file, or any other table that the same models are given."""
    for trial in _trials_of(case):
        own = {mark.place.node for mark in marks_of_kind(trial.training.features.marks, Learned)}
        for other in marks_of_kind(trial.prediction.features.marks, Learned):
            if other.place.node not in own and any(_is_alike(other, mark) for mark in marks):
                need(other.place.cell.document is case.document, "it is taken in another file too")
                yield plain_call(other.place.node)


def require_chosen_for_all(case: Case) -> None:
    """Columns that are written out for the test file would no longer be the chosen ones."""
    chosen = [mark for mark in case.marks if mark.kind == "selection"]
    for trial in _trials_of(case) if chosen else ():
        if not trial.training.features.marks.isdisjoint(chosen):
            marks = marks_of_kind(trial.prediction.features.marks, Learned)
            need(any(mark.kind == "selection" for mark in marks), "the choice is written out")


def _trials_of(case: Case) -> Iterator[Trial]:
    """Every use of the models that the leak reaches."""
    trainings = {exposure.trial.training for exposure in case.exposures if exposure.trial}
    return (trial for trial in case.study.evidence.trials if trial.training in trainings)


def _is_alike(first: Learned, second: Learned) -> bool:
    names = [{read.name for read in mark.inputs or mark.reads} for mark in (first, second)]
    shares_a_column = bool(names[0] & names[1]) or None in names[0] | names[1]
    return (first.what, first.rows.pieces) == (second.what, second.rows.pieces) and shares_a_column


def written_again(case: Case, call: cst.Call) -> Iterator[cst.Call]:
    """The same statistic of the same column, for other rows or to undo a scaling."""
    alignment, outline = case.alignment, case.outline
    if called(call) in _BY_ROW or group_fill(alignment, call):
        return
    subject = summarised_by(alignment, call)
    for other in outline.nodes():
        if isinstance(other, cst.Call) and called(other) == called(call) and other is not call:
            if is_mode(outline, other) == is_mode(outline, call) and _is_like(case, other, call):
                if alignment.origin(summarised_by(alignment, other)) == alignment.origin(subject):
                    yield other


def _is_like(case: Case, other: cst.Call, call: cst.Call) -> bool:
    """`df.age.mean()` is like `df["age"].mean()`."""
    # One that is shown as part of a product may put a result back into its units.
    sums = (
        above for above in case.outline.ancestors(other) if isinstance(above, cst.BinaryOperation)
    )
    operators = (getattr(node, "operator", None) for above in sums for node in walk(above))
    if is_only_shown(case.alignment, other) and not any(
        isinstance(o, _RESCALES) for o in operators
    ):
        return False
    if same(other, call):
        return True
    try:
        first, second = (summarised_by(case.alignment, each) for each in (other, call))
    except RefusedError:
        return False
    is_plain = not (other.args or call.args or is_tally(other) or is_tally(call))
    columns = [columns_of(each) for each in (first, second) if _is_selection(each)]
    return is_plain and len(columns) == 2 and columns[0] is not None and columns[0] == columns[1]


def _is_selection(node: cst.BaseExpression) -> bool:
    return isinstance(node, cst.Subscript | cst.Attribute) and isinstance(node.value, cst.Name)
