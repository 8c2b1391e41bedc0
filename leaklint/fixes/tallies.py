"""Counts and group statistics, and whether later code can bear a group that they have not seen."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.outline import Outline
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    RefusedError,
    argument,
    called,
    code,
    indices,
    keywords,
    literal,
    need,
    root,
    target_of,
    walk,
)

_RESHAPES = ("to_dict", "reset_index", "rename", "sort_values", "loc", "iloc", "to_frame", "head")
_PICKS = ("most_common", "index", "idxmax")


def is_mode(outline: Outline, call: cst.Call) -> bool:
    """Whether it is `value_counts().index[0]` or `value_counts().idxmax()`."""
    first, second, *_ = [*outline.ancestors(call), None, None]
    if called(call) != "value_counts" or call.args or not isinstance(first, cst.Attribute):
        return False
    is_first = isinstance(second, cst.Subscript) and literal(indices(second)[0]) == 0
    return first.attr.value == "idxmax" or (first.attr.value == "index" and is_first)


def unfilled_look_ups(case: Case, call: cst.Call) -> list[cst.Call]:
    """The look-ups that must give a count of 0 to a group with no training rows.

    Any other statistic is then missing, which is refused unless the models can bear it.
    """
    statistic = literal(argument(call, 0)) if called(call) in ("transform", "agg") else called(call)
    counts = statistic in (*knowledge.COUNTS, "value_counts", "Counter")
    if called(call) == "transform":
        if not counts:
            require_gaps_borne(case)
        return []
    found = []
    for use in _uses(case.outline, call, 3):
        above = case.outline.parent[use]
        if isinstance(above, cst.Attribute) and above.attr.value == "fillna":
            continue
        if called(use) == "map" and counts:
            found.append(use)
        else:
            require_gaps_borne(case)
    return found


def _uses(outline: Outline, node: cst.CSTNode, depth: int) -> Iterator[cst.Call]:
    """The look-ups that a tally ends in. It may also be shown, or have its top values picked."""
    for above in outline.ancestors(node):
        if isinstance(above, cst.Attribute):
            if above.attr.value in _PICKS:
                _require_some_only(outline, above)
                return _require_no_named_column(outline)
            if above.attr.value in ("columns", "shape", "plot"):
                return None
            need(above.attr.value in _RESHAPES, "a tally is used in an unknown way")
        elif isinstance(above, cst.Subscript):
            key = indices(above)[0]
            is_named = isinstance(literal(key), str) or not isinstance(
                key, cst.Name | cst.Subscript
            )
            need(above.value is not node or is_named, "a group is looked up")
        elif isinstance(above, cst.Call) and above.func is not node:
            if called(above) in ("print", "len", "display"):
                return None
            is_left = literal(keywords(above).get("how")) == "left"
            need(called(above) == "map" or (called(above) == "merge" and is_left), "another use")
            yield above
            return None
        elif isinstance(above, cst.Assign):
            name = target_of(above)
            need(isinstance(name, cst.Name) and depth, "a tally is stored")
            for reader in outline.readers(code(name or above), outline.step(above)):
                yield from _uses(outline, reader, depth - 1)
        elif isinstance(above, cst.Return | cst.For | cst.CompFor | cst.Tuple | cst.List):
            raise RefusedError("a tally is passed on")
        node = above
    return None


def require_gaps_borne(case: Case) -> None:
    outline = case.outline
    for exposure in case.exposures:
        training = need(exposure.trial, "no model is in view").training
        maker: cst.CSTNode | None = training.place.node
        packages = set()
        while name := root(maker):
            packages.add((outline.imported(name, outline.step(name)) or "").partition(".")[0])
            maker = outline.definition(name)
        need(packages & knowledge.GAP_TOLERANT_PACKAGES, "the model may not take missing values")
    for node in outline.nodes():
        if isinstance(node, cst.Call) and called(node) == "astype" and node.args:
            step = outline.step(node)
            is_later = step.order >= case.step.order or step.scope is not None
            need(not is_later or "int" not in code(node.args[0]).lower(), "a gap may be cast")


def _require_some_only(outline: Outline, pick: cst.Attribute) -> None:
    """Code that takes every value may go on to look each row's own up."""
    around = [pick.value, *outline.ancestors(pick)]
    is_cut = any(isinstance(node, cst.Subscript) for node in around)
    has_limit = isinstance(around[1], cst.Call) and around[1].func is pick and around[1].args
    need(is_cut or has_limit, "every value is taken")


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
