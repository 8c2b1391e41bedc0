"""Keeps a step from learning from held-out rows, in whichever ways they are held out."""

from __future__ import annotations

from leaklint.fixes.draft import Draft
from leaklint.fixes.rewrites import fold_loops, pipelines
from leaklint.fixes.rewrites.narrowing import learn_from_training_rows
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import need

_NARROWED = "Learn from the training rows only"


def learn_apart(case: Case) -> Draft:
    """Folds get a fit of their own each, and any other held-out rows are left out of the step."""
    draft, titles = Draft(case.outline, ""), []
    by_library = [e for e in case.exposures if pipelines.runs_folds(case, e)]
    by_hand = [e for e in case.exposures if e.in_folds and e not in by_library]
    others = [e for e in case.exposures if not e.in_folds]
    for exposures, rewrite, title in (
        (
            by_library,
            pipelines.transform_in_folds,
            "Refit it in each fold, as a step of a pipeline",
        ),
        (by_hand, fold_loops.replay_in_folds, "Refit it on each fold's training rows"),
        (others, learn_from_training_rows, _NARROWED),
    ):
        if exposures:
            rewrite(case.limited_to(exposures), draft)
            titles.append(title)
    first, *later = need(titles, "nothing is held out")
    draft.title = ", and ".join([first, *(title[0].lower() + title[1:] for title in later)])
    return draft


def learn_apart_from_split(case: Case) -> Draft:
    """For when the folds only steer, so that what is left of the leak is a hint."""
    others = [exposure for exposure in case.exposures if not exposure.in_folds]
    need(others and len(others) < len(case.exposures), "no folds are within a split")
    draft = Draft(case.outline, _NARROWED)
    learn_from_training_rows(case.limited_to(others), draft)
    return draft
