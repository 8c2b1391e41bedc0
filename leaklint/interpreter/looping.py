"""Loops and comprehensions: a short literal is unrolled, and any other runs once for all."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import libcst as cst

from leaklint.flow.clock import Loop
from leaklint.flow.events import Score
from leaklint.interpreter import containers
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.targets import assign, assign_pass
from leaklint.interpreter.values import (
    Const,
    Content,
    Data,
    Mapping,
    OtherColumns,
    Range,
    Scope,
    Sequence,
    Test,
    Value,
    Zipped,
    key_of,
    marks_in,
    truth,
)

# A loop is unrolled while its passes have cost fewer steps than this.
_UNROLL_STEPS = 2500
# Names are worth more than numbers, which tell columns apart only in short bodies.
_COUNTING_STEPS = 500
_MOST_NUMBERS = 40


@contextmanager
def looping(m: Machine, loop: Loop) -> Iterator[None]:
    saved = m.loops, m.conditional, m.control
    m.loops, m.conditional = (*m.loops, loop), False
    try:
        yield
    finally:
        m.loops, m.conditional, m.control = saved


def _counts(iterable: Value) -> bool:
    if isinstance(iterable, Zipped):
        return any(part is not None and _counts(part) for part in iterable.parts)
    return isinstance(iterable, Range)


def each_pass(m: Machine, iterable: Value, run: Callable[[Value], None], *, small: bool) -> None:
    """Call `run` with each item. Only a `small` body is unrolled over a range of numbers."""
    items = containers.items_of(iterable)
    if items is not None and _counts(iterable) and len(items) > (_MOST_NUMBERS if small else 1):
        items = None
    if isinstance(iterable, Sequence) and iterable.content.marks:
        items = None if all(map(containers.is_name, iterable.content.items)) else items
    if items is not None:
        loop = Loop(m.place, symbolic=False, runs_once=len(items) == 1)
        limit = m.steps_left - (_COUNTING_STEPS if _counts(iterable) else _UNROLL_STEPS)
        done = 0
        while done < len(items) and (m.steps_left > limit or (done < 3 and not m.loops)):
            with looping(m, loop):
                run(items[done])
            done += 1
            if _leaves_loop(m):
                return
        if done == len(items):
            return
        iterable = Sequence(Content(tuple(items[done:])))
    loop = Loop(m.place)
    doubtful = isinstance(iterable, Sequence) and not iterable.content.sure

    def one_pass() -> None:
        m.conditional = doubtful
        run(containers.any_item(m, iterable, loop))

    all_passes(m, loop, one_pass)


def all_passes(m: Machine, loop: Loop, one_pass: Callable[[], None]) -> None:
    """Run once for all, or twice if the first pass only set a best score that was None."""
    scores = len(m.flow.events(Score))
    for _ in range(2):
        with looping(m, loop):
            one_pass()
        loop.runs_once = m.exit in ("break", "return")
        if _leaves_loop(m) or not loop.primes or len(m.flow.events(Score)) == scores:
            return


def _leaves_loop(m: Machine) -> bool:
    leaves = m.exit not in (None, "continue")
    if m.exit in ("break", "continue"):
        m.exit = None
    return leaves


def comprehension(
    m: Machine, node: cst.ListComp | cst.SetComp | cst.GeneratorExp | cst.DictComp
) -> Value:
    result = Mapping({}) if isinstance(node, cst.DictComp) else Sequence.of(())

    def produce() -> None:
        if isinstance(node, cst.DictComp):
            containers.set_item(m, result, m.evaluate(node.key), m.evaluate(node.value))
        elif isinstance(result, Sequence):
            item = m.evaluate(node.elt)
            m.node = node
            containers.append(m, result, item)

    outer, conditional = m.scope, m.conditional
    m.scope, m.conditional = Scope(outer, outer.module), False
    try:
        _clause(m, node.for_in, produce, result)
    finally:
        m.scope, m.conditional = outer, conditional
    return result


def _clause(m: Machine, clause: cst.CompFor, produce: Callable[[], None], result: Value) -> None:
    def run(item: Value) -> None:
        assign_pass(m, clause.target, item)
        for condition in clause.ifs:
            outcome = m.evaluate(condition.test)
            if truth(outcome) is False:
                return
            if truth(outcome) is None:
                item = _narrowed(m, item, outcome)
                assign(m, clause.target, item)
        if clause.inner_for_in:
            _clause(m, clause.inner_for_in, produce, result)
        else:
            produce()

    iterable = m.evaluate(clause.iter)
    if isinstance(iterable, Data) and iterable.table.labelled and not iterable.table.lone:
        iterable = containers.as_sequence(m, iterable)
    names = iterable.content if isinstance(iterable, Sequence) else None
    if names and not names.exact and names.items and all(map(containers.is_name, names.items)):
        # Each known name is put to the conditions on its own.
        each_pass(m, Sequence.of(names.items), run, small=True)
        if isinstance(result, Sequence):
            made = result.content
            sure, marks = made.sure and names.sure, made.marks | names.marks
            result.content = Content(made.items, exact=False, sure=sure, marks=marks)
        elif isinstance(result, Mapping):
            result.exact = False
    else:
        each_pass(m, iterable, run, small=True)


def _narrowed(m: Machine, item: Value, condition: Value) -> Value:
    """The item, knowing that it passed a condition whose outcome is unknown."""
    m.control |= marks_in(condition)
    if isinstance(item, OtherColumns):
        names = _excluded(condition, item)
        return replace(
            item, without=item.without | (names or set()), sure=item.sure and names is not None
        )
    m.conditional = True
    return m.domain.operate("filter", (item, condition))


def _excluded(condition: Value, item: Value) -> set[str] | None:
    """The names that `c != "a" and c not in [...]` rules out, if that is all it does."""
    if not isinstance(condition, Test):
        return None
    if condition.operator in ("and", "&"):
        found = [_excluded(operand, item) for operand in condition.operands]
        return None if None in found else {name for names in found for name in names or ()}
    test = condition.operands[0] if condition.operator == "not" else condition
    if not isinstance(test, Test) or test.operands[0] is not item:
        return None
    if (test.operator, test is condition) not in (("!=", True), ("==", False), ("in", False)):
        return None
    other = test.operands[1]
    options = containers.items_of(other) if isinstance(other, Sequence) else [other]
    if options is None or not all(isinstance(option, Const) for option in options):
        return None
    return {str(key_of(option)) for option in options}
