"""Leaves a step where it is, and lets it learn from the training rows only."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import echoes, knowledge
from leaklint.fixes.draft import Draft
from leaklint.fixes.learners import (
    is_plain_reference,
    kinds_in,
    require_no_row_state,
    require_refittable,
    require_unbounded,
)
from leaklint.fixes.lessons import (
    Replacements,
    Writer,
    group_fill,
    is_tally,
    narrowed,
    scaler_for,
)
from leaklint.fixes.rewrites.training_rows import TrainingRows
from leaklint.fixes.rewrites.vocabularies import keep_embedding_size
from leaklint.fixes.statistics import require_harmless
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    assignable,
    called,
    code,
    keywords,
    need,
    plain_call,
    receiver,
)
from leaklint.fixes.tallies import completion, is_mode
from leaklint.flow.lineage import Learned, marks_of_kind

# A longer expression is given a name, rather than written twice.
_LONGEST_REPEAT = 60


class _InPlace:
    def __init__(self, case: Case, draft: Draft) -> None:
        self._case, self._draft = case, draft
        self.part = TrainingRows(case, draft).of

    def twice(self, data: cst.BaseExpression) -> str:
        outline, step = self._case.outline, self._case.outline.step(data)
        is_nested = any(
            isinstance(n, cst.Lambda | cst.BaseComp | cst.IfExp) for n in outline.ancestors(data)
        )
        can_lift = isinstance(step.node, cst.Assign) and step.alone and not is_nested
        if is_plain_reference(data) and (len(code(data)) <= _LONGEST_REPEAT or not can_lift):
            return code(data)
        need(can_lift, "its input is computed in place")
        name = self._draft.fresh("all_rows")
        self._draft.before(step, f"{name} = {assignable(data)}")
        return name

    def library(self, module: str, name: str) -> str:
        return self._draft.imported(module, name, self._case.step)


def learn_from_training_rows(case: Case, draft: Draft) -> None:
    writer = _InPlace(case, draft)
    for split in sorted(knowledge.UNFOLLOWED_SPLITS & case.outline.names):
        draft.safety = "unsafe"
        draft.notes[f"though it may still see the rows that `{split}` holds out"] = None
    own = [plain_call(mark.place.node) for mark in need(case.marks, "nothing is learned")]
    again = [other for call in dict.fromkeys(own) for other in echoes.written_again(case, call)]
    for call in dict.fromkeys([*own, *again, *echoes.in_other_tables(case, case.marks)]):
        for part, text in relearned(case, draft, call, writer).items():
            draft.replace(part, text)


def relearned(case: Case, draft: Draft, call: cst.Call, writer: Writer) -> Replacements:
    """A fit or a statistic, taken from the writer's rows. Refused if later code may then fail."""
    filled = group_fill(case.alignment, call)
    if not (filled or (is_tally(call) and not is_mode(case.outline, call))):
        _require_narrowable(case, draft, call)
        return narrowed(case.alignment, call, writer)
    draft.safety, whole = "unsafe", filled or call
    text = code(whole, narrowed(case.alignment, call, writer))
    return {whole: text + completion(case, call)}


def _require_narrowable(case: Case, draft: Draft, call: cst.Call) -> None:
    outline = case.outline
    if called(call) in knowledge.FITS:
        learner = need(receiver(call), "not a method")
        kind = require_refittable(outline, learner)
        require_no_row_state(outline, learner)
        need(called(call) != "fit_predict" or kind in knowledge.CLUSTERERS, "it cannot predict")
        if kinds_in(outline, learner) & knowledge.VARIABLE_WIDTH:
            in_features = (e.kept.marks | e.held.marks for e in case.exposures)
            marks = (mark for marks in in_features for mark in marks_of_kind(marks, Learned))
            need(any(mark.place.node is call for mark in marks), "some labels would be lost")
        if kind == knowledge.TOKENIZER:
            keep_embedding_size(case, draft)
    elif scaler := scaler_for(case.alignment, call):
        require_unbounded(outline, scaler, outline.step(call))
    elif called(call) in knowledge.BINNINGS:
        # Without labels, later code may look a bin up by its edges, or name a column after them.
        need("labels" in keywords(call), "the bins are named by their edges")
        draft.safety = "unsafe"
    else:
        require_harmless(case.alignment, call)
