"""Changes how rows are divided: by time or by group. Each is a guess."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.draft import Draft
from leaklint.fixes.learners import is_plain_reference
from leaklint.fixes.rewrites.split_first import named_split
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    argument,
    called,
    code,
    keywords,
    literal,
    need,
    operand,
    plain_call,
    positional,
    receiver,
    target_of,
    variables,
)

_DEFAULT_FOLDS = "5"
_DEFAULT_TEST_SIZE = "0.25"


def _library(case: Case, draft: Draft, name: str, node: cst.CSTNode) -> str:
    return draft.imported(knowledge.MODEL_SELECTION, name, case.outline.step(node))


def _replace_folds(case: Case, draft: Draft, call: cst.Call, splitter: str) -> None:
    """Put another splitter, with as many folds, behind `folds.split(...)` or a `cv` argument."""
    outline = case.outline
    given = receiver(call) if called(call) == "split" else keywords(call).get("cv")
    need(called(call) == "split" or called(call) in knowledge.CROSS_VALIDATIONS, "not folds")
    made = given and outline.resolved(given)
    if not isinstance(made, cst.Call):
        need(given is None or isinstance(literal(made), int), "the splitter is not in view")
        count = code(given) if given else _DEFAULT_FOLDS
        return draft.set_arguments(call, cv=f"{_library(case, draft, splitter, call)}({count})")
    need(called(made) in knowledge.ROW_FOLDS, "an unknown splitter")
    if isinstance(given, cst.Name):
        users = outline.readers(given.value, outline.step(made))
        need(users == [given], "the splitter has other users")
    folds = argument(plain_call(made), 0, "n_splits")
    count = code(folds) if folds else _DEFAULT_FOLDS
    draft.replace(made, f"{_library(case, draft, splitter, made)}(n_splits={count})")
    return None


def _dividing_call(case: Case) -> cst.Call:
    """The call at the finding, or the one that `enumerate` or a loop takes its folds from."""
    node = case.node.iter if isinstance(case.node, cst.For) else case.node
    wraps = called(node) in ("enumerate", "list", "tqdm")
    return plain_call(argument(plain_call(node), 0) if wraps else node)


def _fills_in_every_row(case: Case) -> bool:
    """Whether a loop over the folds stores results by row number, as out-of-fold predictions."""
    loop = case.step.node
    names = {name.value for name in variables(loop.target)} if isinstance(loop, cst.For) else set()
    targets = (target_of(s.node) for s in case.outline.steps if case.step in s.parents)
    stores = [target for target in targets if isinstance(target, cst.Subscript)]
    return not names or any(name.value in names for store in stores for name in variables(store))


def split_by_time(case: Case) -> Draft:
    call = _dividing_call(case)
    if called(call) == knowledge.SPLIT:
        draft = Draft(case.outline, "Hold out the last rows, with `shuffle=False`", "unsafe")
        draft.set_arguments(call, shuffle="False", random_state=None, stratify=None)
        return draft
    # The first rows will be in no test fold.
    by_hand = called(call) == "split" and _fills_in_every_row(case)
    need(called(call) != "cross_val_predict" and not by_hand, "it predicts every row")
    draft = Draft(case.outline, "Use `TimeSeriesSplit`", "unsafe")
    _replace_folds(case, draft, call, "TimeSeriesSplit")
    return draft


def _groups(case: Case, data: cst.BaseExpression) -> str:
    """The entity column of the frame that the data was taken from, row for row."""
    alignment, column = case.alignment, str(case.leak.names["column"])
    frame: cst.Name | None = None
    for current in alignment.lineage(data):
        if isinstance(current, cst.Name) and not case.outline.differences(current, case.step):
            frame = current if alignment.is_pandas(current) else frame
    frame = need(frame, "the frame is not at hand")
    made = case.outline.definition(frame)
    is_whole = made is not None and alignment.kept(made) is None
    need(is_whole and alignment.origin(frame) == alignment.origin(data), "it may lack the column")
    changed = case.outline.changed_since_binding(frame)
    need(all(c.columns and column not in c.columns for _, c in changed), "the column may be gone")
    return f'{frame.value}["{column}"]' if column.isidentifier() else f"{frame.value}[{column!r}]"


def split_by_group(case: Case) -> Draft:
    call = _dividing_call(case)
    draft = Draft(case.outline, f"Keep each `{case.leak.names['column']}` on one side", "unsafe")
    if called(call) == knowledge.SPLIT:
        _hold_out_groups(case, draft, call)
        return draft
    need(
        "groups" not in keywords(call) and len(positional(call)) <= 2 + (called(call) != "split"),
        "groups",
    )
    groups = _groups(case, need(argument(call, called(call) != "split", "X"), "no features"))
    _replace_folds(case, draft, call, "GroupKFold")
    draft.set_arguments(call, groups=groups)
    return draft


def _hold_out_groups(case: Case, draft: Draft, call: cst.Call) -> None:
    _, at, parts = named_split(case, call)
    given, named = positional(call), keywords(call)
    settings = {
        k: code(named[k]) for k in ("test_size", "train_size", "random_state") if k in named
    }
    if settings.keys().isdisjoint({"test_size", "train_size"}):
        settings = {"test_size": _DEFAULT_TEST_SIZE, **settings}
    for size in (named.get("test_size"), named.get("train_size")):
        # A whole number would count groups where it counted rows.
        need(not size or isinstance(literal(case.outline.resolved(size)), float), "a row count")
    listed = ", ".join(f"{key}={value}" for key, value in settings.items())
    splitter, sides = draft.fresh("splitter"), (draft.fresh("train_rows"), draft.fresh("test_rows"))
    draft.before(
        at,
        f"{splitter} = {_library(case, draft, 'GroupShuffleSplit', call)}(n_splits=1, {listed})",
        f"{', '.join(sides)} = next({splitter}.split({code(given[0])}, "
        f"groups={_groups(case, given[0])}))",
    )
    picks = []
    for data in given:
        is_pandas = case.alignment.is_pandas(data)
        need(is_pandas is not None and is_plain_reference(data), "its type is not plain")
        picks += [f"{operand(code(data))}{'.iloc' * bool(is_pandas)}[{side}]" for side in sides]
    need(len(picks) == 2 * len(parts), "the parts are not named")
    draft.replace(call, ", ".join(picks))
