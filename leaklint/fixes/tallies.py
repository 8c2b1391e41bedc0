"""Counts and group statistics, and what they give for a group that has no training rows."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.lessons import Writer, group_fill
from leaklint.fixes.operations import grouping_of
from leaklint.fixes.outline import Outline
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    argument,
    called,
    code,
    indices,
    keywords,
    literal,
    need,
    operand,
    receiver,
    root,
    target_of,
    variables,
    walk,
)

_PICKS = ("most_common", "index", "idxmax")
_SHOWS = frozenset({"print", "len", "display", "plot"})
_TOP, _LOOK_UP = "the commonest", "a look-up"


def is_mode(outline: Outline, call: cst.Call) -> bool:
    """Whether it is `value_counts().index[0]` or `value_counts().idxmax()`."""
    first, second, *_ = [*outline.ancestors(call), None, None]
    if called(call) != "value_counts" or call.args or not isinstance(first, cst.Attribute):
        return False
    is_first = isinstance(second, cst.Subscript) and literal(indices(second)[0]) == 0
    return first.attr.value == "idxmax" or (first.attr.value == "index" and is_first)


def completion(case: Case, call: cst.Call, writer: Writer) -> str:
    """Code to follow a narrowed tally, so that later code finds every group that it used to."""
    if filled := group_fill(case.alignment, call):
        return _without_gaps(case, filled, called(call), writer)
    is_named = called(call) in ("transform", "agg", "aggregate")
    statistic = str(literal(argument(call, 0))) if is_named else called(call)
    counts = statistic in knowledge.COUNTS
    if called(call) == "transform":
        return "" if counts else _without_gaps(case, call, statistic, writer)
    _require_no_named_column(case.outline)
    if grouping := grouping_of(call):
        need(literal(keywords(grouping).get("as_index")) in (..., True), "the groups are columns")
        writer.twice(need(receiver(grouping), "no table"), in_place=True)
        groups = f"{code(grouping)}.size().index"
        if counts:
            return f".reindex({groups}, fill_value=0)"
        return f".reindex({groups}){_without_gaps(case, call, statistic, writer)}"
    uses = set(_uses(case.outline, call, 3)) - _SHOWS
    if called(call) == "Counter":
        need(uses <= {_TOP, _LOOK_UP}, "every value is taken")
    if called(call) == "Counter" or uses <= {_TOP}:
        return ""
    need(set(keywords(call)) <= {"dropna", "normalize"}, "it has settings")
    column = operand(writer.twice(need(receiver(call), "no column"), in_place=True))
    present = "" if literal(keywords(call).get("dropna")) is False else ".dropna()"
    order = "" if uses <= {_LOOK_UP} else ".sort_values(ascending=False)"
    return f".reindex({column}{present}.unique(), fill_value=0){order}"


def _uses(outline: Outline, node: cst.CSTNode, depth: int) -> Iterator[str]:
    """What is done with a value next, under whatever name."""
    above = outline.parent[node]
    outer = outline.parent.get(above)
    if isinstance(name := target_of(above), cst.Name) and depth:
        for reader in outline.readers(name.value, outline.step(above)):
            yield from _uses(outline, reader, depth - 1)
    elif isinstance(above, cst.Attribute):
        is_limited = isinstance(outer, cst.Subscript) or bool(getattr(outer, "args", ()))
        member = _LOOK_UP if above.attr.value == "to_dict" else above.attr.value
        yield _TOP if member in _PICKS and is_limited else member
    elif isinstance(above, cst.Subscript):
        yield _LOOK_UP if isinstance(indices(above)[0], cst.Name) else "a part"
    elif isinstance(above, cst.Expr):
        yield "display"
    else:
        yield _LOOK_UP if called(outer) == "map" else called(outer)


def _without_gaps(case: Case, call: cst.Call, statistic: str, writer: Writer) -> str:
    """Unless the models take missing values, a group with none gets that of all training rows."""
    if _bears_gaps(case):
        return ""
    need(statistic in knowledge.STATISTICS and statistic != "quantile", "a group may have no value")
    column, grouping = need(receiver(call), "no column"), need(grouping_of(call), "no groups")
    table = need(receiver(grouping), "no table")
    rows = operand(writer.part(table, writer.twice(table, in_place=True)))
    is_one = column is not grouping and case.alignment.is_one_column(column)
    options = "" if is_one else "numeric_only=True"
    return f".fillna({code(column, {grouping: rows})}.{statistic}({options}))"


def _bears_gaps(case: Case) -> bool:
    outline = case.outline
    for exposure in case.exposures:
        maker: cst.CSTNode | None = exposure.trial.training.place.node if exposure.trial else None
        packages = set()
        while name := root(maker):
            packages.add((outline.imported(name, outline.step(name)) or "").partition(".")[0])
            maker = outline.definition(name)
        if not packages & knowledge.GAP_TOLERANT_PACKAGES:
            return False
    for cast in (n for n in outline.nodes() if isinstance(n, cst.Call) and called(n) == "astype"):
        is_later = outline.step(cast).order >= case.step.order or outline.step(cast).scope
        if is_later and cast.args and "int" in code(cast.args[0]).lower():
            if not any(_holds_predictions(case, name) for name in variables(cast.func)):
                return False
    return True


def _holds_predictions(case: Case, name: cst.Name) -> bool:
    """It is a model's output, or is given to a callback, such as a booster's own metric."""
    outline = case.outline
    binder = None if outline.inner_scope(name) else outline.binder(name.value, outline.step(name))
    if binder and binder is outline.step(name).scope:
        return "pred" in name.value and not case.alignment.functions.sites(binder)
    value = outline.definition(name)
    if isinstance(value, cst.BinaryOperation):
        return all(_holds_predictions(case, inner) for inner in variables(value))
    return called(value).startswith("predict")


def _require_no_named_column(outline: Outline) -> None:
    """Columns that are named after the commonest values may no longer be the same ones."""
    additions = [node for node in outline.nodes() if isinstance(node, cst.BinaryOperation)]
    starts = tuple(
        str(literal(node.left))
        for node in additions
        if isinstance(node.left, cst.SimpleString) and isinstance(node.right, cst.Name)
        if _goes_over_picks(outline, node.right)
    )
    stems = {node.left for node in additions}
    for node in outline.nodes() if starts else ():
        if isinstance(node, cst.SimpleString) and node not in stems:
            need(not str(literal(node)).startswith(starts), "later code names such a column")


def _goes_over_picks(outline: Outline, name: cst.Name) -> bool:
    loops = (step.node for step in outline.binders(name) if isinstance(step.node, cst.For))
    sources = (outline.definition(loop.iter) or loop.iter for loop in loops)
    members = (n for source in sources for n in walk(source) if isinstance(n, cst.Attribute))
    return any(member.attr.value in _PICKS for member in members)
