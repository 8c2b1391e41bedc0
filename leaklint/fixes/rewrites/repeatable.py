"""Which statements can be run again in each fold, to the same effect."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.learners import kinds_in
from leaklint.fixes.outline import Step
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    called,
    keywords,
    literal,
    need,
    receiver,
    walk,
)

_COPYABLE = (
    cst.Assign
    | cst.AugAssign
    | cst.Expr
    | cst.Del
    | cst.For
    | cst.If
    | cst.Else
    | cst.Pass
    | cst.Continue
)
_DEFINITIONS = cst.FunctionDef | cst.Import | cst.ImportFrom
_READS_COLUMNS = ("feature_importance", "get_feature_names", "coef_")
_SETS_WIDTH = ("input_dim", "input_shape")


class Repeatable:
    """For the statements from `first` on, which may be run again until `last` has run."""

    def __init__(self, case: Case, first: Step, last: Step) -> None:
        self._outline, self._functions = case.outline, case.alignment.functions
        self._first, self._last = first, last
        # A model that a library keeps to itself meets no table but the one that it is given.
        runners = {called(exposure.places[0].node) for exposure in case.exposures}
        self.shows_models = not runners <= knowledge.CROSS_VALIDATIONS

    def require_copyable(self, step: Step) -> None:
        need(isinstance(step.node, _COPYABLE), "a statement cannot be repeated")
        self._require_repeatable(step, set())

    def _require_repeatable(self, step: Step, entered: set[Step]) -> None:
        for call in (node for node in walk(step.node) if isinstance(node, cst.Call)):
            name, function = called(call), self._functions.callee(call)
            if function:
                self._require_self_contained(function, entered)
                continue
            is_known = name in knowledge.REPLAYABLE | knowledge.TRANSFORMERS | knowledge.PIPELINES
            need(is_known or _is_seeded_split(call), f"`{name}` may not be repeatable")
            kinds = kinds_in(self._outline, receiver(call)) if name in knowledge.FITS else set()
            need(knowledge.TOKENIZER not in kinds, "each fold would need its own embedding")
            if kinds & knowledge.VARIABLE_WIDTH:
                self.require_free_width()

    def require_free_width(self) -> None:
        words = _SETS_WIDTH + _READS_COLUMNS * self.shows_models
        reads = any(name.startswith(words) for name in self._outline.names)
        need(not reads, "code counts on the same columns in every fold")

    def _require_self_contained(self, function: Step, entered: set[Step]) -> None:
        """One of the file's functions must work on its arguments alone, and on what stays."""
        if function in entered:
            return
        entered.add(function)
        outline = self._outline
        for step in outline.within(function)[1:]:
            outer = [name for name in step.reads if outline.home(name.value, step) is not function]
            changed = {change.name for change in step.changes}
            for name in (name.value for name in outer if not outline.inner_scope(name)):
                writers = (writer for writer, _ in outline.writes(name, self._last))
                later = (writer for writer in writers if writer.order >= self._first.order)
                is_steady = all(isinstance(writer.node, _DEFINITIONS) for writer in later)
                need(is_steady and name not in changed, "it calls code that uses other variables")
        self._require_repeatable(function, entered)


def _is_seeded_split(call: cst.Call) -> bool:
    return called(call) == knowledge.SPLIT and isinstance(
        literal(keywords(call).get("random_state")), int
    )
