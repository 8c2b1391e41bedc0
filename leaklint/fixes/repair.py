"""Tries each rewrite that may mend a leak, and keeps the first that passes verification."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import libcst as cst

from leaklint.checks.leak import Leak
from leaklint.findings import Fix
from leaklint.fixes import echoes
from leaklint.fixes.contents import edited
from leaklint.fixes.draft import Draft
from leaklint.fixes.rewrites import apart, looking_back, pipelines, split_first, splitters, stopping
from leaklint.fixes.rewrites.reusing import reuse_training_state
from leaklint.fixes.rewrites.target import drop_label
from leaklint.fixes.sketches import SKETCHED, sketch
from leaklint.fixes.study import Case, Study, content_of
from leaklint.fixes.syntax import RefusedError, need
from leaklint.fixes.verification import verify

Rewrite = Callable[[Case], Draft]
_APART = (apart.learn_apart_together, apart.learn_apart, apart.learn_apart_where_reported)
_LEARNING = (split_first.transform_after_split, *_APART)
SAFE: dict[str, tuple[Rewrite, ...]] = {
    "LK101": _LEARNING,
    "LK102": _APART,
    "LK103": _LEARNING,
    "LK104": _APART,
    "LK105": (reuse_training_state,),
    "LK201": (split_first.resample_after_split, pipelines.resample_in_folds),
    "LK301": (drop_label,),
}
UNSAFE: dict[str, tuple[Rewrite, ...]] = {
    "LK205": (splitters.split_by_group,),
    "LK401": (looking_back.lag,),
    "LK402": (looking_back.trail,),
    "LK404": (splitters.split_by_time,),
    "LK501": (stopping.stop_on_validation, stopping.stop_on_latest_rows),
}


class Repair(NamedTuple):
    fix: Fix
    # The job as it is with the fix made.
    after: Study


def repair(study: Study, leak: Leak, *, unsafe: bool) -> Repair | None:
    for rewrite in SAFE.get(leak.code) or (UNSAFE.get(leak.code, ()) if unsafe else ()):
        try:
            return attempt(rewrite, Case(study, leak), unsafe=unsafe)
        except (RefusedError, cst.ParserSyntaxError):
            continue
    return None


def attempt(rewrite: Rewrite, case: Case, *, unsafe: bool) -> Repair:
    study, path = case.study, case.document.path
    # Code that was skipped may use anything.
    need(not any(cell.flaws for cell in case.document.cells), "the file has syntax errors")
    echoes.require_chosen_for_all(case)
    draft = rewrite(case)
    need(unsafe or draft.safety == "safe", "it guesses at intent")
    edits = need(draft.edits(), "nothing would change")
    content = edited(path, content_of(study.project, path), edits)
    after = study.revised(case.document, content)
    verify(case, draft, edits, after)
    title = ", ".join([draft.title, *draft.notes])
    return Repair(Fix(title=title, safety=draft.safety, edits=edits), after)


def suggested_code(study: Study, leak: Leak) -> str | None:
    try:
        return sketch(Case(study, leak)) if leak.code in SKETCHED else None
    except (RefusedError, cst.ParserSyntaxError):
        return None
