"""Gives held-out rows what was learned from the training rows, in place of their own."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.draft import Draft
from leaklint.fixes.rewrites.reused_fits import reuse_fit, reuse_norms, reuse_scaling
from leaklint.fixes.rewrites.reused_statistics import reuse_statistic
from leaklint.fixes.statistics import is_fill
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import called, need, plain_call
from leaklint.flow.lineage import Learned, marks_of_kind
from leaklint.flow.relations import overlap
from leaklint.flow.table import Table


def reuse_training_state(case: Case) -> Draft:
    draft = Draft(case.outline, "Use what was learned from the training rows")
    for node in need(dict.fromkeys(mark.place.node for mark in case.marks), "nothing is learned"):
        reuse = reuse_statistic
        if called(node) in knowledge.FITS:
            reuse = reuse_fit
        elif called(node) == knowledge.NORMALISE:
            reuse = reuse_norms
        elif called(node) in knowledge.SCALERS:
            reuse = reuse_scaling
        reuse(case, draft, plain_call(node), twins_of(case, node))
    return draft


def _shaped(table: Table, node: cst.CSTNode) -> set[str | None]:
    return {
        name
        for name, column in table.named_columns()
        if any(mark.place.node is node for mark in marks_of_kind(column.marks, Learned))
    }


def twins_of(case: Case, call: cst.CSTNode) -> list[cst.Call]:
    """The calls that do for the training features what this one does for the held-out ones."""
    found: dict[cst.Call, None] = {}
    for exposure in case.exposures:
        kinds = {mark.what for mark in exposure.leaked(case.leak) if mark.place.node is call}
        kinds |= {knowledge.SCALERS.get(kind, kind) for kind in kinds}
        label = exposure.trial.training.label if exposure.trial else None
        marks = marks_of_kind(exposure.kept.marks, Learned)
        # A vectoriser takes texts, whatever their column is called.
        is_only = kinds <= knowledge.VECTORISERS and sum(m.what in kinds for m in marks) == 1
        for mark in marks:
            node = mark.place.node
            if mark.what in kinds and mark.place.cell.document is case.document:
                kept, held = _shaped(exposure.kept, node), _shaped(exposure.held, call)
                # A step that took in the label has a column more than the held-out rows, which
                # only a fill by column names can bear.
                is_wider = label and mark in label.marks and not is_fill(case.outline, call)
                if not overlap(mark.rows, exposure.rows) and not is_wider:
                    if isinstance(node, cst.Call) and (
                        kept & held or None in kept | held or is_only
                    ):
                        found[node] = None
    return list(found)
