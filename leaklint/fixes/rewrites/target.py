"""Takes the label out of the features."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes.draft import Draft
from leaklint.fixes.effects import drops_columns
from leaklint.fixes.learners import require_free_width
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    argument,
    called,
    code,
    indices,
    items,
    literal,
    need,
    operand,
    root,
    strings,
    target_of,
    walk,
)
from leaklint.flow.events import Prediction, Training


def drop_label(case: Case) -> Draft:
    node, flow = case.node, case.study.flow
    need(case.leak.wording == "default", "the features hold more than the label itself")
    trainings = [t for t in flow.events(Training) if t.features.chosen == case.leak.place]
    labels = [t.label for t in need(trainings, "the features are not chosen in one place")]
    label = str(case.leak.names["label"])
    for table in labels:
        need(table and table.name == label and table.chosen != case.leak.place, "another label")
    for prediction in flow.events(Prediction):
        if set(prediction.trainings) & set(trainings):
            need(prediction.features.chosen == case.leak.place, "other rows would keep the column")
    _require_unused(case, label)

    draft = Draft(case.outline, f"Drop `{label}` from the features")
    listed = indices(node)[-1] if isinstance(node, cst.Subscript) else None
    if isinstance(node, cst.Call) and drops_columns(node) and not case.step.changes[1:]:
        dropped = need(argument(node, 0, "columns", "labels"), "no columns")
        need(strings(dropped) and "#" not in code(dropped), "the columns are not written out")
        quoted = _quoted(label, dropped)
        draft.replace(dropped, f"[{', '.join([*map(code, items(dropped) or [dropped]), quoted])}]")
    elif isinstance(listed, cst.List) and label in (strings(listed) or ()):
        need("#" not in code(listed), "a comment would be lost")
        kept = need([item for item in items(listed) if literal(item) != label], "no other feature")
        draft.replace(listed, f"[{', '.join(map(code, kept))}]")
    else:
        is_frame = isinstance(node, cst.BaseExpression) and case.alignment.is_pandas(node)
        need(is_frame and "inplace" not in code(node), "the features are not plainly a frame")
        if isinstance(listed, cst.Name):
            made = need(case.outline.binder(listed.value, case.step), "the names are not in view")
            users = case.outline.readers(listed.value, made)
            need(users == [listed], "other code takes them for the features' names")
        draft.replace(node, f"{operand(code(node))}.drop(columns={_quoted(label, node)})")
    return draft


def _quoted(text: str, neighbour: cst.CSTNode) -> str:
    return f'"{text}"' if '"' in code(neighbour) and text.isidentifier() else repr(text)


def _require_unused(case: Case, label: str) -> None:
    """Refuse if later code may look for the label in the features, or count on their width."""
    outline = case.outline
    target = root(target_of(case.step.node))
    derived = {target.value} if target else set[str]()
    for step in outline.steps[case.step.order + 1 :]:
        if derived.isdisjoint(name.value for name in step.reads):
            continue
        derived |= {change.name for change in step.changes if change.binds}
        for node in (
            n for read in step.reads for n in outline.ancestors(read) if read.value in derived
        ):
            if isinstance(node, cst.Subscript | cst.Attribute) or called(node) in ("drop", "pop"):
                words = {
                    code(inner).strip("'\"")
                    for inner in walk(node)
                    if isinstance(inner, cst.Name | cst.SimpleString)
                }
                need(words.isdisjoint({label, "iloc"}), "later code reads the label from them")
            if isinstance(node, cst.Subscript) and isinstance(indices(node)[-1], cst.Name):
                listed = strings(outline.definition(indices(node)[-1]))
                is_rows = not case.alignment.is_pandas(node.value) or code(node.value).endswith(
                    "loc"
                )
                need(is_rows or (listed and label not in listed), "later code may pick the label")
    require_free_width(outline)
