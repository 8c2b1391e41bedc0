"""`if` and `match`: a known condition takes its branch, and an unknown one joins both."""

from __future__ import annotations

from collections.abc import Callable

import libcst as cst

from leaklint.interpreter.heap import ABSENT, Change, Changes
from leaklint.interpreter.machine import Machine
from leaklint.interpreter.operators import compare
from leaklint.interpreter.values import TRUE, Scalar, Value, marks_in, truth


def run_if(m: Machine, node: cst.If) -> None:
    def otherwise() -> None:
        if isinstance(node.orelse, cst.If):
            m.statement = node.orelse
            run_if(m, node.orelse)
        elif node.orelse:
            m.run(node.orelse.body)

    branch(m, m.evaluate(node.test), lambda: m.run(node.body), otherwise, node.test)


def run_match(m: Machine, node: cst.Match) -> None:
    subject = m.evaluate(node.subject)

    def from_case(index: int) -> None:
        if index < len(node.cases):
            case = node.cases[index]
            matches = _matches(m, case.pattern, subject)
            condition = Scalar() if case.guard and truth(matches) else matches
            branch(
                m, condition, lambda: m.run(case.body), lambda: from_case(index + 1), node.subject
            )

    from_case(0)


def _matches(m: Machine, pattern: cst.MatchPattern, subject: Value) -> Value:
    if isinstance(pattern, (cst.MatchValue, cst.MatchSingleton)):
        return compare(m, "==", subject, m.evaluate(pattern.value))
    if isinstance(pattern, cst.MatchAs) and pattern.pattern is None:
        if pattern.name:
            m.bind(pattern.name.value, subject)
        return TRUE
    return Scalar()


def branch(
    m: Machine,
    condition: Value,
    then: Callable[[], None],
    otherwise: Callable[[], None],
    test: cst.CSTNode,
) -> None:
    known = truth(condition)
    if known is not None:
        (then if known else otherwise)()
        return
    statement, outer = m.statement, (m.conditional, m.control)
    control = marks_in(condition)
    m.frames[-1].conditions.append(condition)
    outcomes: list[tuple[Changes, str | None]] = []
    for run in (then, otherwise):
        m.conditional, m.control = True, outer[1] | control
        outcomes.append((m.heap.attempt(run), m.exit))
        m.exit = None
    (first, first_exit), (second, second_exit) = outcomes
    m.statement, m.node = statement, test
    m.domain.decided(condition, {**second, **first})
    if "break" in (first_exit, second_exit):
        m.domain.stopped(condition)
    if "raise" in (first_exit, second_exit):
        changes, m.exit = outcomes[first_exit == "raise"]
        m.heap.apply(changes)
    elif (first_exit == "return") != (second_exit == "return"):
        # What a branch did before it left the function does not reach the code below.
        changes, m.exit = outcomes[first_exit == "return"]
        left = outcomes[second_exit == "return"][0]
        m.heap.apply({k: c for k, c in left.items() if k not in changes and _only_adds(m, c)})
        m.heap.apply(changes)
    else:
        m.heap.merge(first, second, control)
        if first_exit and second_exit:
            m.exit = first_exit if first_exit == second_exit else "continue"
    skips_rest = {first_exit, second_exit} & {"continue", "break"}
    m.conditional, m.control = (True, outer[1] | control) if skips_rest else outer


def _only_adds(m: Machine, change: Change) -> bool:
    return change.before is ABSENT and change.owner is not m.scope
