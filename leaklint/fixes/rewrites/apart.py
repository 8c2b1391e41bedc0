"""Keeps a step from learning from held-out rows, in whichever ways they are held out."""

from __future__ import annotations

from leaklint.fixes.draft import Draft
from leaklint.fixes.rewrites import fold_calls, fold_loops, pipelines
from leaklint.fixes.rewrites.narrowing import learn_from_training_rows
from leaklint.fixes.rewrites.preparations import Preparations
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import need, plain_call

_REPLAYED = "Refit it on each fold's training rows"


def learn_apart(case: Case) -> Draft:
    """Folds get a fit of their own each, and any other held-out rows are left out of the step."""
    draft, titles = Draft(case.outline, ""), dict[str, None]()
    preparations = Preparations(case, draft)
    by_library = [e for e in case.exposures if pipelines.runs_folds(case, e)]
    for call in dict.fromkeys(plain_call(exposure.places[0].node) for exposure in by_library):
        own = case.limited_to([e for e in by_library if e.places[0].node is call])
        with draft.if_possible():
            pipelines.transform_in_folds(own, draft)
        if call in draft.pipelined:
            titles["Refit it in each fold, as a step of a pipeline"] = None
        else:
            fold_calls.replay_in_call(own, preparations, call)
            titles[_REPLAYED] = None
    if by_hand := [e for e in case.exposures if e.in_folds and e not in by_library]:
        fold_loops.replay_in_folds(case.limited_to(by_hand), preparations)
        titles[_REPLAYED] = None
    if others := [e for e in case.exposures if not e.in_folds]:
        learn_from_training_rows(case.limited_to(others), draft)
        titles["Learn from the training rows only"] = None
    first, *later = need(titles, "nothing is held out")
    draft.title = ", and ".join([first, *(title[0].lower() + title[1:] for title in later)])
    return draft


def learn_apart_together(case: Case) -> Draft:
    """Folds are given one function, so later leaks into the same folds go into it at once."""
    folds = [exposure for exposure in case.exposures if exposure.in_folds]
    others = (leak for leak in case.study.leaks if leak.place.cell.document is case.document)
    steps = {case.outline.step(o.place.node) for o in others if any(e.leaked(o) for e in folds)}
    joint = case.limited_to(case.exposures)
    joint.companions = frozenset(step for step in steps if step.order > case.step.order)
    need(joint.companions, "no other leak reaches the folds")
    return learn_apart(joint)


def learn_apart_where_reported(case: Case) -> Draft:
    """Leaves out the rows that only steer, so that what is left of the leak is a hint."""
    reported = [exposure for exposure in case.exposures if not case.study.only_steers(exposure)]
    need(reported and len(reported) < len(case.exposures), "no rows only steer")
    return learn_apart(case.limited_to(reported))
