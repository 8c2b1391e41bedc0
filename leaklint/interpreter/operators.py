"""Operators on constants, symbolic numbers, strings and lists. The rest is the domain's."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Any

from leaklint.flow.amounts import Amount, Symbol
from leaklint.interpreter.containers import concatenated, difference, holds_rows, is_name, items_of
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.values import (
    Const,
    Content,
    Data,
    Mapping,
    Object,
    OneOf,
    OtherColumns,
    Scalar,
    Sequence,
    Test,
    Value,
    all_marks,
    amount_of,
    from_text,
    is_none,
    key_of,
    text_of,
    truth,
)

_FOLDED: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "&": operator.and_,
    "|": operator.or_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda item, container: item in container,
}
_PERCENT_FIELD = re.compile(r"%[-#0 +\d.]*[a-zA-Z]")
MOST_TEXT = 2000


def has_rows(value: Value) -> bool:
    if isinstance(value, Data):
        table = value.table
        used_as_a_table = table.labelled or bool(table.columns) or table.chosen is not None
        return not table.rows.vague or table.element is not None or used_as_a_table
    return isinstance(value, Object)


def joined_text(m: Machine, pieces: list[Value]) -> Value:
    """A string put together from values, any of which may be unknown."""
    if any(isinstance(piece, Data) and piece.table.element for piece in pieces):
        return m.domain.operate("text", tuple(pieces))
    marks = all_marks(piece for piece in pieces if not isinstance(piece, Data) or has_rows(piece))
    varying = next((piece for piece in pieces if isinstance(piece, OneOf)), None)
    if varying is None:
        text = "".join(map(text_of, pieces))
        return from_text(text, marks) if len(text) <= MOST_TEXT else Scalar(marks)
    texts = (
        "".join(text_of(option if piece is varying else piece) for piece in pieces)
        for option in varying.options
    )
    return OneOf(tuple(map(from_text, texts)), marks)


def fill_fields(m: Machine, literals: list[str], values: list[Value]) -> Value:
    pieces: list[Value] = [Const(literals[0])]
    for index, literal in enumerate(literals[1:]):
        pieces += [values[index] if index < len(values) else Scalar(), Const(literal)]
    return joined_text(m, pieces)


def _is_text(value: Value) -> bool:
    return isinstance(value, OneOf) or (is_name(value) and not isinstance(value, OtherColumns))


def binary(m: Machine, symbol: str, left: Value, right: Value) -> Value:
    if symbol == "%" and isinstance(left, Const) and isinstance(left.value, str):
        values = items_of(right) if isinstance(right, Sequence) else None
        return fill_fields(m, _PERCENT_FIELD.split(left.value), values or [right])
    if symbol in ("+", "/") and (_is_text(left) or _is_text(right)):
        whole = [v for v in (left, right) if isinstance(v, Data) and v.table.lone]
        if all(v.table.rows.vague for v in whole):
            return joined_text(m, [left, right] if symbol == "+" else [left, Const("/"), right])
    if isinstance(left, Const) and isinstance(right, Const):
        return _folded(symbol, left.value, right.value)
    if isinstance(left, Sequence) or isinstance(right, Sequence):
        if found := _on_lists(m, symbol, left, right):
            return found
    elif isinstance(left, Mapping) and isinstance(right, Mapping):
        return Mapping(left.entries | right.entries, exact=left.exact and right.exact)
    if isinstance(left, (Const, Scalar)) and isinstance(right, (Const, Scalar)):
        if isinstance(left, Test) or isinstance(right, Test):
            return Test(all_marks((left, right)), symbol, (left, right))
        return Scalar(all_marks((left, right)), arithmetic(m, symbol, left, right))
    result = m.domain.operate(symbol, (left, right))
    if isinstance(result, Data) and result.table.rows.vague:
        # Unknown operands may be plain numbers.
        result.amount = arithmetic(m, symbol, left, right)
    return result


def _folded(symbol: str, left: object, right: object) -> Value:
    numbers = all(isinstance(v, (int, float)) and abs(v) < 1e15 for v in (left, right))
    if symbol not in _FOLDED or not numbers:
        return Scalar()
    try:
        return Const(_FOLDED[symbol](left, right))
    except (TypeError, ZeroDivisionError):
        return Scalar()


def _on_lists(m: Machine, symbol: str, left: Value, right: Value) -> Value | None:
    if any(has_rows(side) for side in (left, right)):
        return None
    if symbol in ("+", "|"):
        return concatenated(m, left, right)
    if symbol == "-" and isinstance(left, Sequence) and not holds_rows(left):
        return difference(left, right)
    if symbol == "*" and isinstance(left, Sequence) and any(map(has_rows, left.content.items)):
        return concatenated(m, left, left)
    if symbol in ("*", "&"):
        listed = left if isinstance(left, Sequence) else right
        if isinstance(listed, Sequence) and not holds_rows(listed):
            marks = listed.content.marks | all_marks((left, right))
            return Sequence(Content(listed.content.items, exact=False, sure=False, marks=marks))
    return None


def arithmetic(m: Machine, symbol: str, left: Value, right: Value) -> Amount | None:
    a, b = amount_of(left), amount_of(right)
    if a is None or b is None:
        return None
    if symbol in ("+", "-", "*"):
        result: Amount = _FOLDED[symbol](a, b)
        return result
    if symbol in ("/", "//") and not b.terms and b.constant:
        return a * Amount(1 / b.constant)
    return m.flow.once((symbol, a, b), lambda: Amount.of(Symbol()))


def unary(m: Machine, symbol: str, operand: Value) -> Value:
    if symbol == "not":
        known = truth(operand)
        if known is not None:
            if is_none(operand) and m.symbolic_loop:
                m.symbolic_loop.primes = True
            return Const(not known)
        return Test(all_marks([operand]), "not", (operand,))
    if symbol == "+":
        return operand
    if symbol == "-":
        return binary(m, "-", Const(0), operand)
    return m.domain.operate(symbol, (operand,))


def compare(m: Machine, symbol: str, left: Value, right: Value) -> Value:
    if symbol in ("is not", "not in"):
        positive = compare(m, "is" if symbol == "is not" else "in", left, right)
        return (
            m.domain.operate("~", (positive,)) if has_rows(positive) else unary(m, "not", positive)
        )
    known = _known(symbol, left, right)
    if known is not None:
        if known and is_none(right) and m.symbolic_loop:
            m.symbolic_loop.primes = True
        return Const(known)
    element = isinstance(left, Data) and left.table.element is not None
    if symbol != "is" and (element if symbol == "in" else has_rows(left) or has_rows(right)):
        return m.domain.operate(symbol, (left, right))
    return Test(m.domain.tested(symbol, left, right), symbol, (left, right))


def _known(symbol: str, left: Value, right: Value) -> bool | None:
    if isinstance(left, Const) and isinstance(right, Const):
        try:
            return bool(_FOLDED["==" if symbol == "is" else symbol](left.value, right.value))
        except TypeError:
            return None
    if symbol == "is" and is_none(right):
        return None if isinstance(left, Data) and left.table.rows.vague else False
    if symbol == "in" and isinstance(left, Const) and isinstance(right, (Sequence, Mapping)):
        if isinstance(right, Mapping):
            return left.value in right.entries or (False if right.exact else None)
        content = right.content
        if any(
            isinstance(item, OtherColumns) and left.value in item.without for item in content.items
        ):
            return any(key_of(item) == left.value for item in content.items)
        if any(key_of(item) == left.value for item in content.items):
            return content.sure or None
        return False if all(isinstance(item, Const) for item in content.items) else None
    return None
