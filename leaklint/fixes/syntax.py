"""Small questions about libcst nodes."""

from __future__ import annotations

import ast
import dataclasses
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import TypeVar

import libcst as cst

T = TypeVar("T")
_LAYOUT = re.compile(r"whitespace|lines|^[lr](par|bracket|brace)$|comma|^dot$|^equal$|footer")
_PRINTER = cst.Module([])


class RefusedError(Exception):
    """A rewrite cannot be shown right here. The message says what is missing."""


def need(value: T | None, reason: str) -> T:
    if not value:
        raise RefusedError(reason)
    return value


@cache
def _fields(kind: type[cst.CSTNode]) -> tuple[str, ...]:
    return tuple(f.name for f in dataclasses.fields(kind) if not _LAYOUT.search(f.name))


def children(node: cst.CSTNode) -> list[cst.CSTNode]:
    found: list[cst.CSTNode] = []
    for name in _fields(type(node)):
        value = getattr(node, name)
        if isinstance(value, (tuple, list)):
            found += value
        elif isinstance(value, cst.CSTNode):
            found.append(value)
    return found


def walk(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending += children(current)


def variables(node: cst.CSTNode) -> list[cst.Name]:
    """The names in an expression, but for attributes and keywords."""
    return variables_among(walk(node))


def variables_among(nodes: Iterable[cst.CSTNode]) -> list[cst.Name]:
    """Each node must come before those inside it."""
    found, labels = [], set[cst.CSTNode | None]()
    for inner in nodes:
        if isinstance(inner, cst.Attribute):
            labels.add(inner.attr)
        elif isinstance(inner, cst.Arg):
            labels.add(inner.keyword)
        elif isinstance(inner, cst.Name) and inner not in labels:
            found.append(inner)
    return found


def code(node: cst.CSTNode, replacing: Mapping[cst.CSTNode, str] | None = None) -> str:
    """The node's code, with other code in place of some of its expressions."""
    if replacing:
        changed = node.visit(_Replacer(replacing))
        assert isinstance(changed, cst.CSTNode)
        node = changed
    return _PRINTER.code_for_node(node)


class _Replacer(cst.CSTTransformer):
    def __init__(self, replacing: Mapping[cst.CSTNode, str]) -> None:
        self._replacing = replacing

    def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> cst.CSTNodeT:
        if original_node in self._replacing:
            return cst.parse_expression(self._replacing[original_node])  # type: ignore[return-value]
        return updated_node


def operand(text: str) -> str:
    """Code that a subscript or an attribute can follow."""
    tight = cst.Name | cst.Attribute | cst.Subscript | cst.Call | cst.List | cst.BaseNumber
    node = cst.parse_expression(f"({text})")
    is_tight = isinstance(node, tight | cst.SimpleString) or len(node.lpar) > 1
    return text if is_tight else f"({text})"


def assignable(node: cst.BaseExpression) -> str:
    """An argument's code, fit to stand outside the brackets that were around it."""
    text = code(node)
    try:
        cst.parse_statement(f"_ = {text}")
    except cst.ParserSyntaxError:
        return f"({text})"
    return text


def _parsed(text: str) -> ast.expr:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(f"({text})", mode="eval").body


def normal(text: str) -> str:
    """An expression without its layout and choice of quotes."""
    try:
        return ast.unparse(_parsed(text))
    except SyntaxError:
        return text


def same(first: cst.CSTNode, second: cst.CSTNode) -> bool:
    return type(first) is type(second) and normal(code(first)) == normal(code(second))


def mirrors(first: cst.CSTNode, second: cst.CSTNode) -> bool:
    """Whether two pieces of code differ only in the table that they work on."""
    pairs = zip(variables(first), variables(second), strict=False)
    renamed: dict[cst.CSTNode, str] = {a: b.value for a, b in pairs if a.value != b.value}
    is_one = len(set(renamed.values())) == 1
    return is_one and normal(code(first, renamed)) == normal(code(second))


def literal(node: cst.CSTNode | None) -> object:
    """The node's constant value, or `...` if it has none."""
    try:
        return ... if node is None else ast.literal_eval(_parsed(code(node)))
    except (SyntaxError, ValueError, TypeError):
        return ...


def strings(node: cst.CSTNode | None) -> frozenset[str] | None:
    """The column names in a string or a list of strings."""
    value = literal(node)
    listed = value if isinstance(value, list) else [value]
    return frozenset(map(str, listed)) if all(isinstance(item, str) for item in listed) else None


def called(node: cst.CSTNode | None) -> str:
    """The last part of the name of the function or method that a call calls."""
    function = node.func if isinstance(node, cst.Call) else None
    name = function.attr if isinstance(function, cst.Attribute) else function
    return name.value if isinstance(name, cst.Name) else ""


def receiver(node: cst.CSTNode | None) -> cst.BaseExpression | None:
    is_method = isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute)
    return node.func.value if is_method else None  # type: ignore[union-attr]


def root(node: cst.CSTNode | None) -> cst.Name | None:
    """The variable that a chain of attributes, subscripts and calls starts from."""
    while isinstance(node, cst.Attribute | cst.Subscript | cst.Call):
        node = node.func if isinstance(node, cst.Call) else node.value
    return node if isinstance(node, cst.Name) else None


def positional(call: cst.Call) -> list[cst.BaseExpression]:
    return [arg.value for arg in call.args if not arg.keyword and not arg.star]


def keywords(call: cst.Call) -> dict[str, cst.BaseExpression]:
    return {arg.keyword.value: arg.value for arg in call.args if arg.keyword}


def argument(call: cst.Call, position: int, *names: str) -> cst.BaseExpression | None:
    given, named = positional(call), keywords(call)
    by_name = next((named[name] for name in names if name in named), None)
    return given[position] if position < len(given) else by_name


def parameters(function: cst.FunctionDef) -> list[cst.Param]:
    listed = function.params
    return [*listed.posonly_params, *listed.params, *listed.kwonly_params]


def bound_to(function: cst.FunctionDef, call: cst.Call) -> dict[str, cst.BaseExpression] | None:
    """A call's arguments by the names of their parameters, or None if some are unpacked."""
    names = [parameter.name.value for parameter in parameters(function)]
    if any(arg.star for arg in call.args) or isinstance(function.params.star_arg, cst.Param):
        return None
    return dict(zip(names, positional(call), strict=False)) | keywords(call)


def plain_call(node: cst.CSTNode | None) -> cst.Call:
    """The node as a call whose arguments are all in view."""
    if not isinstance(node, cst.Call) or any(arg.star for arg in node.args):
        raise RefusedError("not a plain call")
    return node


def items(node: cst.CSTNode | None) -> list[cst.BaseExpression]:
    """The elements of a list or tuple that is written out."""
    if isinstance(node, cst.List | cst.Tuple):
        if all(isinstance(element, cst.Element) for element in node.elements):
            return [element.value for element in node.elements]
    return []


def indices(node: cst.Subscript) -> list[cst.CSTNode]:
    parts = (element.slice for element in node.slice)
    return [part.value if isinstance(part, cst.Index) else part for part in parts]


def is_everything(index: cst.CSTNode) -> bool:
    return isinstance(index, cst.Slice) and not (index.lower or index.upper or index.step)


def target_of(statement: cst.CSTNode) -> cst.BaseExpression | None:
    """The one target of an assignment."""
    if isinstance(statement, cst.Assign) and len(statement.targets) == 1:
        return statement.targets[0].target
    return statement.target if isinstance(statement, cst.AnnAssign) else None


def value_of(statement: cst.CSTNode) -> cst.BaseExpression | None:
    holds = isinstance(statement, cst.Assign | cst.AnnAssign | cst.Expr)
    return statement.value if holds else None  # type: ignore[attr-defined]
