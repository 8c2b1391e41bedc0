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
        own = [mark for mark in exposure.leaked(case.leak) if mark.place.node is call]
        kinds = {mark.what for mark in own}
        kinds |= {knowledge.SCALERS.get(kind, kind) for kind in kinds}
        label = exposure.trial.training.label if exposure.trial else None
        marks = marks_of_kind(exposure.kept.marks, Learned)
        # A vectoriser takes texts, whatever their column is called.
        is_only = kinds <= knowledge.VECTORISERS and sum(m.what in kinds for m in marks) == 1
        for mark in marks:
            node = mark.place.node
            if mark.what in kinds and mark.place.cell.document is case.document:
                kept, held = _shaped(exposure.kept, node), _shaped(exposure.held, call)
                # Only a fill by name, or a vectoriser, bears columns that one table lacks.
                is_lenient = is_fill(case.outline, call) or kinds <= knowledge.VECTORISERS
                fits = is_lenient or all(_takes_same_columns(mark, m, label) for m in own)
                is_twin = kept & held or None in kept | held or is_only
                if fits and is_twin and not overlap(mark.rows, exposure.rows):
                    found[plain_call(node)] = None
    return list(found)


def _takes_same_columns(training: Learned, held: Learned, label: Table | None) -> bool:
    if label and training in label.marks:
        return False
    (named, dropped), (own_named, own_dropped) = map(_columns_read, (training, held))
    if dropped is None or own_dropped is None:
        return (named, dropped) == (own_named, own_dropped)
    labels = label.collapsed().names if label else frozenset()
    return dropped - labels == own_dropped - labels


def _columns_read(mark: Learned) -> tuple[set[str], frozenset[str] | None]:
    """The names of its source columns; and if it reads all the others too, those left out."""
    reads = mark.inputs or mark.reads
    named = {read.name for read in reads if read.name is not None}
    rests = [read.without - named for read in reads if read.name is None]
    return named, frozenset.intersection(*rests) if rests else None
