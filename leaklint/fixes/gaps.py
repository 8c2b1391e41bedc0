"""Whether later code can bear what a group with no training rows gets: a gap, or a zero."""

from __future__ import annotations

from itertools import pairwise

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.outline import Step
from leaklint.fixes.slicing import Influence, statements_after
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import called, code, literal, need, root, variables, walk

_LOGARITHMS = ("log", "log2", "log10")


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
            is_whole_number = "int" in code(node.args[0]).lower()
            need(not (is_whole_number and _may_meet_gaps(case, node)), "a gap may be cast")


def require_zeros_borne(case: Case) -> None:
    outline, influence = case.outline, Influence(case.outline)
    counts: list[cst.CSTNode] = [mark.place.node for mark in case.marks]
    influence.take_in([case.step])
    for statement in statements_after(outline, case.step):
        if not isinstance(statement.node, cst.FunctionDef | cst.ClassDef):
            uses = influence.read_by(outline.within(statement))
            counts += (use for use in uses if _may_be_the_count(case, influence, use))
        influence.pass_over(statement)
    for count in counts:
        for inner, outer in pairwise([count, *outline.ancestors(count)]):
            divides = isinstance(outer, cst.BinaryOperation) and outer.right is inner
            is_divisor = divides and isinstance(getattr(outer, "operator", None), cst.Divide)
            need(not is_divisor and called(outer) not in _LOGARITHMS, "a zero would be infinite")


def _may_be_the_count(case: Case, influence: Influence, use: cst.Name) -> bool:
    """Of a table that the counts were merged into, only a column that was not there before."""
    columns = case.outline.columns_used(use)
    if influence.columns[use.value] or case.step.binds(use.value):
        return True
    return bool(columns) and _is_named_by(case.step, columns or frozenset())


def _is_named_by(step: Step, columns: frozenset[str]) -> bool:
    """`rename(columns={"id": "size"})` and the like give a tally its name."""
    labels = (node.value for node in walk(step.node) if isinstance(node, cst.Arg | cst.DictElement))
    return any(literal(label) in tuple(columns) for label in labels)


def _may_meet_gaps(case: Case, cast: cst.Call) -> bool:
    step = case.outline.step(cast)
    if step.order < case.step.order and step.scope is None:
        return False
    tests = (block.node.test for block in step.parents if isinstance(block.node, cst.If))
    if any(
        literal(node) == "int"
        for test in tests
        for node in walk(test)
        if isinstance(node, cst.SimpleString)
    ):
        # It only narrows a column that holds whole numbers already.
        return False
    names = (name for name in variables(cast.func) if case.outline.is_bound(name.value))
    used = [case.outline.columns_used(name) for name in names]
    if used and all(used):
        columns = frozenset[str]().union(*filter(None, used))
        later = case.outline.steps[case.step.order : step.order]
        written = (c.columns or () for each in later for c in each.changes if not c.drops)
        return _is_named_by(case.step, columns) or any(not columns.isdisjoint(w) for w in written)
    return not any(_holds_predictions(case, name) for name in variables(cast.func))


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
