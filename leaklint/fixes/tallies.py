"""Counts and group statistics, and what they give for a group that has no training rows."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.effects import columns_of
from leaklint.fixes.gaps import require_gaps_borne, require_zeros_borne
from leaklint.fixes.learners import is_plain_reference
from leaklint.fixes.lessons import group_fill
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
    mirrors,
    need,
    operand,
    positional,
    receiver,
    root,
    strings,
    target_of,
    walk,
)
from leaklint.libraries.words import any_suggests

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


def completion(case: Case, call: cst.Call) -> str:
    """Code to follow a narrowed tally, so that later code finds every group that it used to."""
    if group_fill(case.alignment, call):
        require_gaps_borne(case)
        return ""
    is_named = called(call) in ("transform", "agg", "aggregate")
    statistic = str(literal(argument(call, 0))) if is_named else called(call)
    if isinstance(function := argument(call, 0), cst.Lambda):
        statistic = called(function.body)
    statistic = "count" if statistic in ("value_counts", "Counter") else statistic
    counts = statistic in knowledge.COUNTS
    uses = set(_uses(case.outline, call, 3)) - _SHOWS
    if not uses <= {_TOP}:
        _require_alike_for_all_tables(case, call, statistic)
    _require_shared_periods(case)
    (require_zeros_borne if counts else require_gaps_borne)(case)
    if called(call) == "transform":
        return ""
    _require_no_named_column(case.outline)
    if grouping := grouping_of(call):
        need(literal(keywords(grouping).get("as_index")) in (..., True), "the groups are columns")
        _require_plain(need(receiver(grouping), "no table"))
        return f".reindex({code(grouping)}.size().index{', fill_value=0' * counts})"
    if called(call) == "Counter":
        need(uses <= {_TOP, _LOOK_UP}, "every value is taken")
    if called(call) == "Counter" or uses <= {_TOP}:
        return ""
    need(set(keywords(call)) <= {"dropna", "normalize"} and not positional(call), "it has settings")
    column = need(receiver(call), "no column")
    need(not case.alignment.is_matrix(column), "it counts whole rows")
    _require_no_dummies(case, columns_of(column))
    _require_plain(column)
    present = "" if literal(keywords(call).get("dropna")) is False else ".dropna()"
    order = "" if uses <= {_LOOK_UP} else ".sort_values(ascending=False)"
    return f".reindex({operand(code(column))}{present}.unique(), fill_value=0){order}"


def _require_plain(data: cst.BaseExpression) -> None:
    """It is written a second time, to list the groups."""
    need(is_plain_reference(data, joins=True), "its input is computed in place")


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


def _require_alike_for_all_tables(case: Case, call: cst.Call, statistic: str) -> None:
    """A count or an extreme of some rows is smaller than that of a table that keeps all its own."""
    if statistic not in knowledge.COUNTS | knowledge.EXTREMES:
        return
    outline, scope = case.outline, case.outline.step(call).scope
    sites = case.alignment.functions.sites(scope) if scope else []
    table = need(root(call.args[0].value if called(call) == "Counter" else call), "no table")
    tables = {case.alignment.origin_in_call(table, site) for site in sites}
    others = (node for node in outline.nodes() if called(node) == called(call))
    twins = (
        root(other) for other in others if mirrors(other, call) and outline.step(other).changes
    )
    origin = case.alignment.origin
    is_repeated = any(twin and origin(twin) != origin(table) for twin in twins)
    need(len(tables) < 2 and not is_repeated, "another table takes its own")


def _require_no_dummies(case: Case, counted: frozenset[str] | None) -> None:
    """If values are pooled by their counts, the indicator columns made of them would differ."""
    later = case.outline.steps[case.step.order :]
    written = (change.columns for step in later for change in step.changes if not change.drops)
    if counted and not any(columns and columns & counted for columns in written):
        return
    for node in case.outline.nodes():
        if isinstance(node, cst.Call) and called(node) == "get_dummies":
            encoded = strings(keywords(node).get("columns")) or columns_of(
                argument(node, 0, "data")
            )
            need(encoded and encoded.isdisjoint(counted or ()), "columns may be lost")


def _require_shared_periods(case: Case) -> None:
    """Rows of a later day would all get the value of a group that is not there."""
    if any(any_suggests(mark.keys, "time") for mark in case.marks):
        parts = (e.trial.held_part if e.trial else None for e in case.exposures)
        need(all(part and part.cut.shuffled for part in parts), "its groups are periods")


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
