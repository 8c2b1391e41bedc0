"""The statements that carry what one statement learned to a later place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import libcst as cst

from leaklint.fixes.operations import counted
from leaklint.fixes.outline import Outline, Step

_OUTLINES = ("shape", "columns", "index")


def takes_values(outline: Outline, name: cst.Name) -> bool:
    """False where only the size or the labels of a table are read, or its name is deleted."""
    above = outline.parent[name]
    if isinstance(above, cst.Attribute) and above.attr.value in _OUTLINES:
        return False
    if any(map(_picks_labels, outline.ancestors(name))):
        return False
    is_deleted = isinstance(outline.step(name).node, cst.Del)
    return not is_deleted and not any(counted(n) is name for n in outline.ancestors(name))


def _picks_labels(node: cst.CSTNode) -> bool:
    """`[name for name in table.columns if ...]`. Later code counts on the columns that it chose."""
    if not isinstance(node, cst.ListComp) or not isinstance(node.for_in.iter, cst.Attribute):
        return False
    return node.for_in.iter.attr.value == "columns" and node.elt.deep_equals(node.for_in.target)


class Influence:
    """The variables that depend on a statement, followed from one statement to the next."""

    def __init__(self, outline: Outline, names: Iterable[str] = ()) -> None:
        self._outline = outline
        # The columns that do so, or None for the whole object.
        self.columns: dict[str, frozenset[str] | None] = dict.fromkeys(names)

    def read_by(self, steps: Iterable[Step]) -> Iterator[cst.Name]:
        outline = self._outline
        for name in (name for step in steps for name in step.reads):
            if name.value in self.columns and takes_values(outline, name):
                used, own = outline.columns_used(name), self.columns[name.value]
                if not (used and own and used.isdisjoint(own)) and not outline.inner_scope(name):
                    yield name

    def take_in(self, steps: Iterable[Step]) -> None:
        for change in (change for step in steps for change in step.changes):
            own = self.columns.get(change.name, frozenset())
            is_known = own is not None and change.columns is not None and not change.binds
            self.columns[change.name] = (
                (own or frozenset()) | (change.columns or frozenset()) if is_known else None
            )

    def pass_over(self, statement: Step) -> bool:
        """Go past a statement and its blocks. Returns whether it depends on these variables."""
        steps = self._outline.within(statement)
        if isinstance(statement.node, cst.FunctionDef | cst.ClassDef):
            steps = [statement]
        elif any(self.read_by(steps)):
            self.take_in(steps)
            return True
        changes = [change for step in steps for change in step.changes]
        changes_own = any(not c.binds and c.name in self.columns for c in changes)
        if len(steps) > 1:
            return any(c.name in self.columns for c in changes)
        for change in changes:
            if change.binds:
                self.columns.pop(change.name, None)
        return changes_own


def influence_on_all(outline: Outline, step: Step) -> Influence:
    """The variables that depend on a statement once its scope has run to the end."""
    influence = Influence(outline)
    influence.take_in(outline.within(step))
    for statement in statements_after(outline, step):
        influence.pass_over(statement)
    return influence


def statements_between(outline: Outline, first: Step, last: Step) -> list[Step]:
    """From the one that holds `first` up to `last`: those in the blocks that `last` is in."""
    start = next((step for step in (*first.parents, first) if step not in last.parents), first)
    return [
        step
        for step in outline.steps[start.order : last.order]
        if step.scope is last.scope and step not in last.parents and step.precedes(last)
        if set(step.parents) <= set(last.parents)
    ]


def statements_after(outline: Outline, step: Step) -> list[Step]:
    """Those that may run next in its scope, the next pass of a loop around it among them."""
    around = min(step.loops, key=lambda loop: loop.order, default=None)
    end = outline.last_in(step).order + 1
    again = outline.steps[around.order : step.order] if around else []
    return [
        other
        for other in (*outline.steps[end:], *again)
        if other.scope is step.scope and other not in step.parents
        if set(other.parents) <= set(step.parents)
    ]
