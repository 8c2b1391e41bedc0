"""Judges a rewrite by analysing the code that it gives."""

from __future__ import annotations

from collections.abc import Sequence

from leaklint.checks.leak import Leak
from leaklint.checks.trials import RANKS
from leaklint.findings import Edit
from leaklint.fixes.draft import Draft
from leaklint.fixes.knowledge import NORM, NORMALISE, SCALERS
from leaklint.fixes.study import Case, Exposure, Lines, Study
from leaklint.fixes.syntax import need
from leaklint.flow.lineage import ASSUMED, Learned, marks_of_kind
from leaklint.flow.relations import Relation, overlap, relate


def moved(lines: Lines, edits: Sequence[Edit]) -> Lines:
    """Where some lines are after the edits. Lines that an edit touches take in all of it."""
    first, last = lines.first, lines.last
    for edit in edits:
        if (edit.path, edit.cell) == lines[:2]:
            growth = edit.text.count("\n") - (edit.end_line - edit.line)
            is_whole_lines = edit.end_column == 1 and edit.text[-1:] in ("", "\n")
            if edit.end_line < lines.first + is_whole_lines:
                first, last = first + growth, last + growth
            elif edit.line <= lines.last:
                last += growth
    return lines._replace(first=first, last=last)


def _written(edits: Sequence[Edit]) -> list[Lines]:
    spans = (Lines(edit.path, edit.cell, edit.line, edit.line) for edit in edits)
    starts = [moved(span, edits[:index]) for index, span in enumerate(spans)]
    return [
        start._replace(last=start.first + edit.text.removesuffix("\n").count("\n"))
        for start, edit in zip(starts, edits, strict=True)
        if edit.text or edit.column > 1
    ]


def verify(case: Case, draft: Draft, edits: Sequence[Edit], after: Study) -> None:
    """Raises unless the leak is gone for the right reason, and nothing else got worse."""
    before = case.study
    document = need(after.project.load(case.document.path), "the new code cannot be read")
    need(not any(cell.flaws for cell in document.cells), "the new code does not parse")
    for study in (before, after):
        marks = marks_of_kind(frozenset().union(*(e.marks for e in study.exposures)), Learned)
        places = [place for exposure in study.exposures for place in exposure.places]
        study.locate([*places, *(m.place for m in marks), *(leak.place for leak in study.leaks)])

    others = [leak for leak in before.leaks if leak is not case.leak]
    written = _written(edits)
    # A hint may be left where a leak was: of rows that only steer, or of another table that still
    # summarises its own groups.
    learning = [moved(before.lines(old.place), edits) for old in before.leaks if _is_learning(old)]
    hints = [
        leak
        for leak in after.leaks
        if leak.code.startswith("LK10") and leak.confidence == "low" and _is_learning(case.leak)
        if any(map(after.lines(leak.place).meets, [*written, *learning]))
    ]
    for leak in (leak for leak in after.leaks if not any(leak is hint for hint in hints)):
        need(
            any(_is_same(old, moved(before.lines(old.place), edits), leak, after) for old in others)
            # Reuse of a test set is only ever a hint, and comes to light as a leak goes.
            or leak.code == "LK503",
            f"{leak.code} would be reported",
        )

    left = [after.lines(leak.place) for leak in after.leaks if leak.confidence != "low"]
    # Another finding may go with this one, and must go for the right reason too.
    gone = [case.leak] + [
        leak
        for leak in others
        if _is_learning(leak)
        if not any(map(moved(before.lines(leak.place), edits).meets, left))
    ]
    new = [(exposure, [after.lines(p) for p in exposure.places]) for exposure in after.exposures]
    for old in before.exposures:
        where = [moved(before.lines(place), edits) for place in old.places]
        heirs = [
            exposure
            for exposure, lines in new
            if len(lines) == len(where) and all(map(Lines.meets, lines, where))
        ]
        need(
            any(ASSUMED in old.marks or ASSUMED not in heir.marks for heir in heirs),
            "the analysis loses track of some held-out rows",
        )
        is_pipelined = old.in_folds and old.places[0].node in draft.pipelined
        for leak in () if is_pipelined or (hints and before.only_steers(old)) else gone:
            need(
                not old.leaked(leak)
                or any(_learns_apart(old, leak, heir, after, written) for heir in heirs),
                "the rows are not shown to be disjoint",
            )


def _is_learning(leak: Leak) -> bool:
    return leak.code.startswith("LK10") and leak.confidence != "low"


def _is_same(old: Leak, lines: Lines, new: Leak, after: Study) -> bool:
    no_surer = RANKS[new.confidence] <= RANKS[old.confidence] or old.confidence != "low"
    return old.code == new.code and no_surer and lines.meets(after.lines(new.place))


def _learns_apart(
    old: Exposure, leak: Leak, heir: Exposure, after: Study, written: list[Lines]
) -> bool:
    """Whether the learning is still seen, on training rows that share none with those held out."""
    kinds = {mark.what for mark in old.leaked(leak)}
    kinds |= {(SCALERS | {NORMALISE: NORM}).get(kind, kind) for kind in kinds}
    marks = [mark for mark in marks_of_kind(heir.marks, Learned) if mark.what in kinds]
    rewritten = [m for m in marks if any(map(after.lines(m.place).meets, written))]
    # A fix that only reuses an earlier fit writes no learning of its own.
    marks = rewritten or [mark for mark in marks if mark in heir.held.marks]
    is_apart = all(relate(mark.rows, heir.rows) is Relation.DISJOINT for mark in marks)
    return is_apart and any(overlap(mark.rows, heir.kept.rows) for mark in marks)
