"""Fitted objects: what they are, and whether fitting them on fewer rows can break later code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.outline import Outline, Step
from leaklint.fixes.slicing import Influence, statements_after
from leaklint.fixes.syntax import (
    RefusedError,
    argument,
    called,
    code,
    items,
    keywords,
    literal,
    need,
    plain_call,
    positional,
    receiver,
    same,
    target_of,
    value_of,
    walk,
)

_ROOTS_AND_LOGS = ("sqrt", "log", "log2", "log10")
_PAST_THE_FEATURES = ("predict", "score", "cross_val", "evaluate")


def constructor(outline: Outline, learner: cst.BaseExpression | None) -> cst.Call:
    """The call that made an object."""
    while learner and not (isinstance(learner, cst.Call) and called(learner) != "fit"):
        learner = receiver(learner) or outline.definition(learner)
    if not isinstance(learner, cst.Call):
        raise RefusedError("the learner's class is not in view")
    return learner


def name_for(kind: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind).lower()


def _kind(outline: Outline, made: cst.Call) -> str:
    """The library's name for a learner's class. One of the file's own must learn nothing."""
    for step in outline.steps:
        if isinstance(step.node, cst.ClassDef | cst.FunctionDef) and step.binds(called(made)):
            fits = [s for s in outline.within(step) if s.scope is step and s.binds("fit")]
            body = [inner.node for fit in fits for inner in outline.within(fit)[1:]]
            is_idle = [code(node).strip() for node in body] == ["return self"]
            need(is_idle and "fit_transform" not in code(step.node), "it is the file's own")
            return knowledge.STATELESS
    return (outline.imported(made.func, outline.step(made)) or called(made)).rpartition(".")[2]


def _makers(outline: Outline, learner: cst.BaseExpression | None) -> Iterator[tuple[str, cst.Call]]:
    """A learner's class and constructor, then those of the steps inside it."""
    made = plain_call(constructor(outline, learner))
    yield (kind := _kind(outline, made)), made
    if kind in knowledge.PIPELINES:
        inner = positional(made)
        if kind in knowledge.NAMED_PIPELINES:
            listed = outline.resolved(need(argument(made, 0, "steps", "transformer_list"), "steps"))
            inner = [need(items(step)[1:], "a step")[0] for step in need(items(listed), "steps")]
        for step in inner:
            yield from _makers(outline, step)


def kinds_in(outline: Outline, learner: cst.BaseExpression | None) -> set[str]:
    return {kind for kind, _ in _makers(outline, learner)}


def require_refittable(outline: Outline, learner: cst.BaseExpression | None) -> str:
    """The learner's class, if it can be fitted on some rows and applied to others."""
    makers = list(_makers(outline, learner))
    alone = knowledge.CLUSTERERS | {knowledge.TOKENIZER} if len(makers) == 1 else frozenset()
    for kind, made in makers:
        known = knowledge.TRANSFORMERS | knowledge.PIPELINES | alone
        need(kind in known, "the learner may not take rows that it has not seen")
        need(literal(keywords(made).get("copy")) is not False, "it changes its input in place")
        need("prefit" not in keywords(made), "it only applies a model that is fitted already")
        # Without smoothing, a column whose word is in none of the rows gets an infinite weight.
        is_unsmoothed = literal(keywords(made).get("smooth_idf")) == 0
        need(not is_unsmoothed or kind in knowledge.VECTORISERS, "it needs every word to occur")
        require_unbounded(outline, kind, outline.step(made))
        if kind in knowledge.VARIABLE_WIDTH and not {"max_features", "vocabulary"} & set(
            keywords(made)
        ):
            require_free_width(outline)
    return makers[0][0]


def require_unbounded(outline: Outline, kind: str, made_at: Step) -> None:
    """Min-max scaling can make other rows than those it has seen negative."""
    if kind == "MinMaxScaler":
        require_negatives_borne(outline, made_at)


def require_negatives_borne(outline: Outline, source: Step) -> None:
    used = {name.value for step in outline.steps for name in step.reads}
    used |= {node.attr.value for node in outline.parent if isinstance(node, cst.Attribute)}
    need(not used & knowledge.NON_NEGATIVE, "later code may not take negative numbers")
    influence = Influence(outline)
    influence.take_in([source])
    for statement in statements_after(outline, source):
        steps = outline.within(statement)
        calls = {called(node) for node in walk(statement.node)}
        if not any(name.startswith(_PAST_THE_FEATURES) for name in calls):
            around = (above for use in influence.read_by(steps) for above in outline.ancestors(use))
            need(not any(called(a) in _ROOTS_AND_LOGS for a in around), "a root of it is taken")
            influence.pass_over(statement)


def require_free_width(outline: Outline) -> None:
    need(not any(map(_fixes_width, outline.nodes())), "a network's width is written out")


def _fixes_width(node: cst.CSTNode) -> bool:
    if not (isinstance(node, cst.Arg) and node.keyword):
        return False
    is_width = node.keyword.value in ("input_dim", "input_shape", "shape", "in_features")
    return is_width and literal(node.value) is not ...


def require_no_row_state(outline: Outline, learner: cst.BaseExpression) -> None:
    """Refuse if code reads what the learner noted of each row or word that it was fitted on."""
    for node in outline.nodes():
        if isinstance(node, cst.Attribute) and node.attr.value == "labels_":
            need(isinstance(node.value, cst.Call), "`labels_` is read")
        elif isinstance(node, cst.Subscript):
            table = outline.definition(node.value) or node.value
            if isinstance(table, cst.Attribute) and same(table.value, learner):
                need(table.attr.value not in ("word_index", "vocabulary_"), "a word is looked up")


class Stage(NamedTuple):
    """`result = learner.fit_transform(data)`, in one statement or in two."""

    fit: cst.Call
    fitted_at: Step
    apply: cst.Call
    applied_at: Step
    learner: cst.BaseExpression
    data: cst.BaseExpression
    label: cst.BaseExpression | None


def stage_of(outline: Outline, apply: cst.CSTNode | None) -> Stage:
    """The stage whose `transform` or `fit_transform` this call is."""
    call, learner = plain_call(apply), need(receiver(apply), "not a method")
    need(called(call) in ("transform", "fit_transform"), "not a transformer")
    fit, at = call, outline.step(call)
    if called(call) == "transform" and called(learner) == "fit":
        fit, learner = plain_call(learner), need(receiver(learner), "not a method")
    elif called(call) == "transform":
        name = learner.value if isinstance(learner, cst.Name) else ""
        last = need(outline.writes(name, at), "it is fitted elsewhere")[-1][0]
        fit = plain_call(value_of(last.node))
        need(called(fit) in ("fit", "fit_transform") and last.precedes(at), "fitted elsewhere")
        need(called(fit) == "fit" or not last.binds(name), "not a learner")
    need(not keywords(fit) and not keywords(call) and positional(call), "keyword arguments")
    kind = require_refittable(outline, learner)
    need(kind in knowledge.TRANSFORMERS | knowledge.PIPELINES, "not a scikit-learn transformer")
    label = positional(fit)[1] if len(positional(fit)) > 1 else None
    return Stage(fit, outline.step(fit), call, at, learner, positional(call)[0], label)


def assigned_name(step: Step) -> str:
    target = target_of(step.node)
    return need(target.value if isinstance(target, cst.Name) else None, "not a plain assignment")


def is_plain_reference(node: cst.CSTNode, *, joins: bool = False) -> bool:
    """Whether an expression only picks data out, so that it can be written twice."""
    calls = (inner for inner in walk(node) if isinstance(inner, cst.Call))
    cheap = knowledge.PURE | knowledge.KEEPING_METHODS | knowledge.KEEPING_FUNCTIONS
    cheap |= knowledge.END_TO_END if joins else set()
    return all(called(call) in cheap and "inplace" not in keywords(call) for call in calls)
