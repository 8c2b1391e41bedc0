"""What one statement does to variables: which it binds, and which objects it changes in place."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.syntax import (
    argument,
    called,
    indices,
    keywords,
    literal,
    positional,
    receiver,
    root,
    strings,
    value_of,
)

_INDEXERS = ("loc", "iloc", "at", "iat")


_CHANGERS = (
    cst.Call,
    cst.AssignTarget,
    cst.NamedExpr,
    cst.ImportAlias,
    cst.AsName,
    cst.MatchAs,
    cst.MatchStar,
)


class Change(NamedTuple):
    name: str
    # Whether the name is bound anew or deleted; otherwise its object is changed in place.
    binds: bool = False
    # Whether rows may be added, removed or reordered.
    moves_rows: bool = False
    # The only columns that change, if they are known.
    columns: frozenset[str] | None = None
    # Whether it does no more than take columns away.
    drops: bool = False
    # Whether it fits a learner anew.
    fits: bool = False


def binding(name: str) -> Change:
    return Change(name, binds=True, moves_rows=True)


def drops_columns(call: cst.Call) -> bool:
    by_axis = literal(argument(call, 1, "axis")) in (1, "columns")
    named = keywords(call)
    return called(call) == "drop" and "index" not in named and (by_axis or "columns" in named)


def columns_of(node: cst.CSTNode | None) -> frozenset[str] | None:
    """The columns of its root variable that an expression is confined to, if that is plain."""
    inner = None
    while isinstance(node, cst.Attribute | cst.Subscript | cst.Call):
        if isinstance(node, cst.Attribute) and node.attr.value in _INDEXERS:
            return strings(indices(inner)[-1]) if isinstance(inner, cst.Subscript) else None
        if not isinstance(node, cst.Call) and isinstance(node.value, cst.Name):
            if isinstance(node, cst.Subscript):
                return strings(indices(node)[0])
            whole = isinstance(inner, cst.Call) or node.attr.value in ("columns", "index", "values")
            return None if whole or node.attr.value == "shape" else frozenset({node.attr.value})
        inner, node = node, node.func if isinstance(node, cst.Call) else node.value
    return None


def _stored(target: cst.CSTNode) -> Iterator[Change]:
    if isinstance(target, cst.Name):
        yield binding(target.value)
    elif isinstance(target, cst.Tuple | cst.List):
        for element in target.elements:
            yield from _stored(element.value)
    elif name := root(target):
        # `frame.loc[label] = ...` can add a row.
        adds = (
            isinstance(target, cst.Subscript)
            and isinstance(target.value, cst.Attribute)
            and target.value.attr.value == "loc"
            and len(target.slice) == 1
        )
        yield Change(name.value, moves_rows=adds, columns=columns_of(target))


def narrowed(statement: cst.CSTNode, change: Change) -> Change:
    """`frame = frame.assign(...)` or `.drop(columns=...)`, as if it were done in place."""
    value, owner = value_of(statement), receiver(value_of(statement))
    is_own = change.binds and isinstance(owner, cst.Name) and owner.value == change.name
    if not is_own or not isinstance(value, cst.Call) or any(arg.star for arg in value.args):
        return change
    if called(value) == "assign":
        return Change(change.name, columns=frozenset(keywords(value)))
    return _dropping(change.name, value) if drops_columns(value) else change


def _dropping(name: str, drop: cst.Call) -> Change:
    return Change(name, columns=strings(argument(drop, 0, "columns", "labels")), drops=True)


def _in_place(call: cst.Call, *, is_statement: bool) -> Iterator[Change]:
    method, first = called(call), next(iter(positional(call)), None)
    if method == "shuffle" and is_statement and (shuffled := root(first)):
        yield Change(shuffled.value, moves_rows=True)
    if not (owner := root(receiver(call))):
        return
    if "inplace" in keywords(call) and literal(keywords(call)["inplace"]) is not False:
        if drops_columns(call):
            yield _dropping(owner.value, call)
        else:
            moves = method not in knowledge.KEEPING_METHODS
            yield Change(owner.value, moves_rows=moves, columns=columns_of(receiver(call)))
    elif method == "pop" and strings(first):
        yield Change(owner.value, columns=strings(first), drops=True)
    elif method == "pop" or (method in knowledge.LIST_CHANGES and is_statement):
        yield Change(owner.value, moves_rows=True)
    elif method in knowledge.FITS or method in ("partial_fit", "set_params", "set_output"):
        # `Scaler().fit(rows)` changes an object that has no name.
        made = receiver(call)
        if not isinstance(made, cst.Call) or made.func is not owner:
            yield Change(owner.value, fits=method in knowledge.FITS)


def changes(statement: cst.CSTNode, nodes: list[cst.CSTNode]) -> Iterator[Change]:
    """`nodes` are those of the statement itself, without the blocks under it."""
    if isinstance(statement, cst.AugAssign) and isinstance(statement.target, cst.Name):
        grows = isinstance(statement.operator, cst.AddAssign | cst.MultiplyAssign)
        yield Change(statement.target.value, moves_rows=grows)
    elif isinstance(statement, cst.Del):
        yield from (c._replace(drops=not c.binds) for c in _stored(statement.target))
    elif isinstance(statement, cst.AnnAssign | cst.AugAssign | cst.For):
        yield from _stored(statement.target)
    elif isinstance(statement, cst.FunctionDef | cst.ClassDef):
        yield binding(statement.name.value)
    for node in (node for node in nodes if isinstance(node, _CHANGERS)):
        if isinstance(node, cst.AssignTarget | cst.NamedExpr):
            yield from _stored(node.target)
        elif isinstance(node, cst.ImportAlias) and not node.asname:
            yield binding(node.evaluated_name.partition(".")[0])
        elif isinstance(node, cst.AsName | cst.MatchAs | cst.MatchStar) and node.name:
            yield from _stored(node.name)
        elif isinstance(node, cst.Call):
            is_statement = isinstance(statement, cst.Expr) and statement.value is node
            yield from _in_place(node, is_statement=is_statement)
