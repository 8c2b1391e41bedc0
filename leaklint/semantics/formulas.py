"""Column expressions, which are written first and given their frame later."""

from __future__ import annotations

import re
from collections.abc import Callable

from leaklint.flow.amounts import ZERO
from leaklint.flow.lineage import Column, Learned, marks_of_kind
from leaklint.flow.rows import Part
from leaklint.flow.table import Grouping, Table, Window
from leaklint.interpreter import containers
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.values import (
    NONE,
    Arguments,
    Const,
    Data,
    Scalar,
    Sequence,
    Value,
    amount_of,
    leaves,
    marks_in,
)
from leaklint.semantics import applying, columns, masks
from leaklint.semantics.frames import deliver
from leaklint.semantics.objects import Component, Formula, component_of
from leaklint.semantics.reshaping import flattened
from leaklint.semantics.slices import shifted
from leaklint.semantics.tables import table_in
from leaklint.semantics.world import Call, role

_AND = re.compile(r"&|\band\b", re.IGNORECASE)
_TEST = re.compile(r"""(\w+) *([<>]=?|[=!]=) *(?:(-?\d{1,15}(?:\.\d+)?)|["']([^"']*)["'])""")


def has_formula(values: list[Value]) -> bool:
    return Formula in map(type, values)


def on(value: Value, frame: Data) -> Value:
    return value.on(frame) if isinstance(value, Formula) else value


def later(m: Machine, values: list[Value], run: Callable[[list[Value]], Value]) -> Formula:
    """A step on formulas, to be taken where it is written once their frame is known."""
    place = m.place

    def resolve(frame: Data) -> Value:
        given = [on(value, frame) for value in values]
        saved = m.cell, m.node, m.statement
        m.cell, m.node, m.statement = place
        try:
            return run(given)
        finally:
            m.cell, m.node, m.statement = saved

    return Formula(resolve, next((v.name for v in values if isinstance(v, Formula)), ""))


def later_call(m: Machine, arguments: Arguments, run: Callable[[Arguments], Value]) -> Formula:
    def with_values(values: list[Value]) -> Value:
        count = len(arguments.positional)
        keywords = dict(zip(arguments.keywords, values[count:], strict=True))
        nodes = {
            id(new): arguments.nodes[id(old)]
            for old, new in zip(arguments.values(), values, strict=True)
            if id(old) in arguments.nodes
        }
        return run(Arguments(values[:count], keywords, nodes=nodes))

    return later(m, arguments.values(), with_values)


def column_formula(m: Machine, key: Value) -> Formula:
    if isinstance(key, Formula):
        return key
    every = isinstance(key, Const) and key.value == "*"
    return Formula(
        lambda frame: frame if every else containers.get_item(m, frame, key),
        "" if isinstance(key, Sequence) else columns.name_of(key) or "",
    )


@role("column", traits="names-columns excludes")
def column(call: Call) -> Value:
    given = call.arguments.positional
    if call.has("excludes"):
        names = columns.names_of(flattened(given))
        return Formula(lambda frame: Data(columns.without_columns(call.m, frame.table, names)), "")
    return column_formula(
        call.m, given[0] if len(given) == 1 else flattened(given) if given else Const("*")
    )


@role("alias")
def alias(call: Call) -> Value | None:
    formula, name = call.get(), call.get("name")
    if isinstance(formula, Formula) and name:
        return Formula(formula.on, columns.name_of(name) or "")
    return formula


@role("over")
def over(call: Call) -> Value | None:
    """A formula taken within each group."""
    formula = call.get()
    if not isinstance(formula, Formula):
        return formula
    frame_of_rows = component_of(call.arguments.positional[-1])
    given = (
        frame_of_rows.members
        if frame_of_rows
        else {"groups": flattened(call.arguments.positional[1:])}
    )
    keys = columns.names_of(given.get("groups", Sequence.of(()))).known
    last = amount_of(given.get("last", Const(0))) or ZERO

    def resolve(frame: Data) -> Value:
        view = (
            Window(None, last.positive, call.place)
            if "order" in given
            else Grouping(keys, Column(), call.place)
        )
        table = (
            frame.table.mapped(lambda c: shifted(c, last, last)) if last.negative else frame.table
        )
        result = formula.on(Data(table._replace(view=view)))
        if isinstance(result, Data) and result.table.rows.sources != frame.table.rows.sources:
            return Data(
                frame.table.series(
                    Column(marks=frozenset(marks_of_kind(marks_in(result), Learned)))
                )
            )
        return result

    return Formula(resolve, formula.name)


@role("window-frame", traits="groups ordered")
def window_frame(call: Call) -> Value:
    """The rows that a formula is taken over: a group, perhaps in order and within bounds."""
    earlier = component_of(call.get())
    given = call.arguments.positional[earlier is not None :]
    result = Component(call)
    result.members = dict(earlier.members) if earlier else {}
    if call.has("groups") or call.has("ordered"):
        result.members["groups" if call.has("groups") else "order"] = flattened(given)
    elif given and isinstance(given[-1], Const):
        result.members["last"] = given[-1]
    return result


def _named_results(call: Call, frame: Data) -> dict[str, Value]:
    results: dict[str, Value] = {}
    for value in (leaf for given in call.arguments.positional[1:] for leaf in leaves(given)):
        formula = value if isinstance(value, (Formula, Data)) else column_formula(call.m, value)
        name = formula.name if isinstance(formula, Formula) else formula.table.name
        results[name or f"#{len(results)}"] = on(formula, frame)
    return results | {name: on(value, frame) for name, value in call.arguments.keywords.items()}


@role("with-columns", traits="only name-first")
def with_columns(call: Call) -> Value | None:
    frame = call.get()
    if not isinstance(frame, Data):
        return None
    m, table = call.m, frame.table
    frame = Data(table._replace(labelled=True))
    if call.has("name-first"):
        name = columns.name_of(call.get("name") or NONE) or ""
        results = {name: on(call.get("value") or NONE, frame)}
    else:
        results = _named_results(call, frame)
    m.node = call.place.node
    if isinstance(table.view, Grouping):
        return applying.collected(call, results)
    if call.has("only"):
        if not any(isinstance(value, Data) for value in results.values()):
            return Scalar(marks_in(Sequence.of(results.values())))
        table = table.holding({})._replace(chosen=call.place)
    for name, value in results.items():
        if isinstance(value, Data) and not value.table.lone:
            table = table.holding(
                {**table.columns, **value.table.columns}, value.table.rest or table.rest
            )
        else:
            table = columns.with_column(m, table, name, columns.column_of(value))
    return Data(table._replace(labelled=True))


@role("filter")
def filter_rows(call: Call) -> Value | None:
    table, condition = table_in(call), call.get("condition")
    if table is None or condition is None:
        return None
    mask = on(condition, Data(table))
    if isinstance(mask, Const) and (parts := _spelled_tests(call.m, table, str(mask.value))):
        return deliver(call, table.on(table.rows.narrowed(*parts)))
    if isinstance(mask, Data) and mask.table.mask:
        return Data(table.on(table.rows.narrowed(*mask.table.mask)))
    return Data(table.on(table.rows.narrowed(masks.unknown_part(call.m, table.rows, call.place))))


def _spelled_tests(m: Machine, table: Table, text: str) -> list[Part]:
    """The parts that `"age >= 18 and kind == 'a'"` picks. Empty for any other form."""
    parts: list[Part] = []
    for test in _AND.split(text):
        match = _TEST.fullmatch(test.strip(" ()"))
        if match is None:
            return []
        name, operator, number, word = match.groups()
        subject = table.series(columns.one_column(table, name), name)
        bound = Const(float(number) if number else word)
        parts += masks.compared(m, operator, subject, bound, mirrored=False)
    return parts
