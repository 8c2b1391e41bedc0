"""A file's statements in order, and which of them set, change and read each variable."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import libcst as cst

from leaklint.fixes.effects import Change, binding, changes, columns_of, narrowed
from leaklint.fixes.knowledge import FAMILIAR_PACKAGES, STARRED
from leaklint.fixes.syntax import (
    RefusedError,
    bound_to,
    children,
    code,
    items,
    need,
    root,
    target_of,
    value_of,
    variables,
    variables_among,
    walk,
)
from leaklint.sources.document import Cell, Document

_CLAUSES = cst.Else | cst.If | cst.ExceptHandler | cst.ExceptStarHandler | cst.Finally
_NESTED = cst.BaseSuite | _CLAUSES | cst.MatchCase


@dataclass(eq=False)
class Step:
    """A simple statement, or the header of a compound one."""

    node: cst.CSTNode
    cell: Cell
    order: int
    # The function or class that it is in.
    scope: Step | None
    # The compound statements around it in that scope, outermost first.
    parents: tuple[Step, ...]
    # The blocks around it that may not run.
    branches: tuple[cst.CSTNode, ...]
    # Whether it has its lines to itself.
    alone: bool
    # The order of the first statement past its blocks.
    end: int = 0
    reads: list[cst.Name] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    @property
    def loops(self) -> set[Step]:
        return {step for step in self.parents if isinstance(step.node, cst.For | cst.While)}

    @property
    def outermost(self) -> Step:
        return self.parents[0] if self.parents else self

    @property
    def top(self) -> Step:
        """The statement at the file's top level that holds it."""
        return self.scope.top if self.scope else self.outermost

    def precedes(self, other: Step) -> bool:
        """Whether it has surely run by the time that `other` does."""
        if other.scope is not self.scope:
            return other.scope is not None and (self is other.scope or self.precedes(other.scope))
        return self.order < other.order and other.branches[: len(self.branches)] == self.branches

    def binds(self, name: str) -> bool:
        return any(change.binds and change.name == name for change in self.changes)

    def fits(self, name: str) -> bool:
        return any(change.fits and change.name == name for change in self.changes)


Write = tuple[Step, Change]


def changed_by(steps: Iterable[Step]) -> set[str]:
    """The names that these statements bind, or whose objects they change."""
    return {change.name for step in steps for change in step.changes}


class Outline:
    def __init__(self, document: Document) -> None:
        self.steps: list[Step] = []
        self.parent: dict[cst.CSTNode, cst.CSTNode] = {}
        self._step_of: dict[cst.CSTNode, Step] = {}
        self._writes: dict[tuple[Step | None, str], list[Write]] = defaultdict(list)
        self._aliases: dict[tuple[Step | None, str], set[str]] = defaultdict(set)
        self._functions: dict[str, Step] = {}
        self._unread: set[str] = set()
        # Names that a function may bind from afar.
        self._shared: set[str] = set()
        for cell in document.cells:
            for statement in cell.module.body:
                self._add(statement, cell, None, (), ())
        self.names = {node.value for node in self._step_of if isinstance(node, cst.Name)}
        self._stars = [s for n, s in self._step_of.items() if isinstance(n, cst.ImportStar)]
        self._link()

    def _add(
        self,
        node: cst.CSTNode,
        cell: Cell,
        scope: Step | None,
        parents: tuple[Step, ...],
        branches: tuple[cst.CSTNode, ...],
        alone: bool = True,
    ) -> None:
        if isinstance(node, cst.BaseSuite | cst.SimpleStatementLine):
            inline = isinstance(node, cst.SimpleStatementSuite)
            alone = isinstance(node, cst.IndentedBlock) or (len(node.body) == 1 and not inline)
            for statement in node.body:
                self._add(statement, cell, scope, parents, branches, alone)
            return
        step = Step(node, cell, len(self.steps), scope, parents, branches, alone)
        self.steps.append(step)
        self._step_of[node] = step
        blocks = [child for child in children(node) if isinstance(child, _NESTED)]
        inner = self._take_in(step, [child for child in children(node) if child not in blocks])
        step.reads += (name for name in variables_among(inner) if not self._is_stored(name))
        step.changes += changes(node, inner)
        for block in blocks:
            if isinstance(node, cst.FunctionDef | cst.ClassDef):
                self._add(block, cell, step, (), ())
            else:
                sure = isinstance(node, cst.With)
                self._add(
                    block, cell, scope, (*parents, step), branches if sure else (*branches, block)
                )
        step.end = len(self.steps)

    def _take_in(self, step: Step, parts: list[cst.CSTNode]) -> list[cst.CSTNode]:
        """Notes where a statement's own nodes are, and lists them as `walk` would."""
        self.parent.update(dict.fromkeys(parts, step.node))
        found, pending = [], parts[::-1]
        while pending:
            found.append(node := pending.pop())
            for child in children(node):
                self.parent[child] = node
                pending.append(child)
        self._step_of.update(dict.fromkeys(found, step))
        return found

    def _is_stored(self, node: cst.CSTNode) -> bool:
        while isinstance(above := self.parent.get(node), cst.Element | cst.Tuple | cst.List):
            node = above
        stores = isinstance(above, cst.AssignTarget | cst.For | cst.AnnAssign)
        return stores and getattr(above, "target", None) is node

    def _link(self) -> None:
        self._unread = {
            s.node.name.value for s in self.steps if isinstance(s.node, cst.FunctionDef)
        }
        for step in self.steps:
            node = step.node
            if isinstance(node, cst.Global | cst.Nonlocal):
                self._shared.update(item.name.value for item in node.names)
            elif isinstance(node, cst.FunctionDef):
                self._functions[node.name.value] = step
                for parameter in walk(node.params):
                    if isinstance(parameter, cst.Param):
                        name = parameter.name.value
                        self._writes[step, name].append((step, binding(name)))
            self._note_aliases(step)
            step.changes += [*self._through_calls(step), *self._through_imports(step)]
            step.changes += [
                change._replace(name=alias)
                for change in step.changes
                if not change.binds
                for alias in sorted(self._aliases[step.scope, change.name] - {change.name})
            ]
            # A name is bound once the calls that give its value have run.
            step.changes.sort(key=lambda change: change.binds)
            for change in step.changes:
                self._writes[step.scope, change.name].append((step, change))

    def _note_aliases(self, step: Step) -> None:
        node = step.node
        target = node.target if isinstance(node, cst.For) else target_of(node)
        value = node.iter if isinstance(node, cst.For) else value_of(node)
        if not isinstance(target, cst.Name):
            return
        others = {v.value for v in (*items(value), value) if isinstance(v, cst.Name)}
        if target.value not in {name.value for name in step.reads}:
            self._aliases[step.scope, target.value].clear()
        for other in others:
            self._aliases[step.scope, target.value] |= {other} | self._aliases[step.scope, other]
            if isinstance(value, cst.Name) and not isinstance(node, cst.For):
                self._aliases[step.scope, other].add(target.value)

    def _through_calls(self, step: Step) -> Iterator[Change]:
        """What the file's own functions change in their arguments and in outer variables."""
        for name in step.reads:
            call, function = self.parent[name], self._functions.get(name.value)
            if not isinstance(call, cst.Call) or (function and function is step.scope):
                continue
            given = [arg.value.value for arg in call.args if isinstance(arg.value, cst.Name)]
            if function:
                yield from self._changed_by(function, call, given)
            elif step.scope and name.value in self._unread:
                # It is defined further down, and may do anything to them.
                yield from (Change(outer, moves_rows=True) for outer in given)

    def _changed_by(self, function: Step, call: cst.Call, given: list[str]) -> Iterator[Change]:
        bound = bound_to(cst.ensure_type(function.node, cst.FunctionDef), call)
        for (scope, inner), writes in list(self._writes.items()):
            if scope is not function or not writes:
                continue
            reached = [] if any(change.binds for _, change in writes) else [inner]
            if writes[0][0] is function:
                value = (bound or {}).get(inner)
                named = [v.value for v in (value, *items(value)) if isinstance(v, cst.Name)]
                reached = given if bound is None else named
            for _, change in writes:
                if not change.binds:
                    yield from (change._replace(name=outer) for outer in reached)

    def _through_imports(self, step: Step) -> Iterator[Change]:
        """An unfamiliar function whose result is not used is there to change something."""
        call = step.node.value if isinstance(step.node, cst.Expr) else None
        if isinstance(call, cst.Call) and (name := root(call)) and name.value not in self._shared:
            package = (self.imported(name, step) or "builtins").partition(".")[0]
            if package not in FAMILIAR_PACKAGES and package not in sys.stdlib_module_names:
                given = (arg.value for arg in call.args if isinstance(arg.value, cst.Name))
                yield from (Change(value.value, moves_rows=True) for value in given)

    def step(self, node: cst.CSTNode) -> Step:
        return need(self._step_of.get(node), "it is in another file")

    def within(self, step: Step) -> list[Step]:
        """A statement, and those in its blocks."""
        return self.steps[step.order : step.end]

    def last_in(self, step: Step) -> Step:
        return self.steps[step.end - 1]

    def nodes(self) -> Iterator[cst.CSTNode]:
        return iter(self._step_of)

    def ancestors(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        """The expressions around a node, and last its statement."""
        while node in self.parent:
            yield (node := self.parent[node])

    def home(self, name: str, at: Step) -> Step | None:
        """The scope that a name belongs to, as seen from a statement."""
        scope = at.scope
        while scope and not any(change.binds for _, change in self._writes[scope, name]):
            scope = scope.scope
        return scope

    def writes(self, name: str, at: Step) -> list[Write]:
        """The writes that may have run before `at`, the latest last."""
        if name in self._shared:
            raise RefusedError(f"`{name}` is global")
        home = self.home(name, at)
        found = self._writes[home, name]
        if home is not at.scope:
            # The function may be called at any later time.
            return found + self._writes[at.scope, name]
        earlier = [write for write in found if write[0].order < at.order]
        last = next((step for step, change in reversed(earlier) if change.binds), None)
        loops = at.loops - ({last, *last.loops} if last and last.precedes(at) else set())
        return earlier + [w for w in found if w[0].order >= at.order and w[0].loops & loops]

    def binder(self, name: str, at: Step) -> Step | None:
        """The one statement that gave a name the object that it has at `at`."""
        last = next((s for s, change in reversed(self.writes(name, at)) if change.binds), None)
        return last if last and last.precedes(at) else None

    def binders(self, name: cst.Name) -> list[Step]:
        """Every statement that may have given this use of a variable its object."""
        at, found = self.step(name), list[Step]()
        writes = [] if name.value in self._shared else self.writes(name.value, at)
        for step, change in writes:
            if change.binds:
                is_sure = step.scope is at.scope and step.precedes(at)
                found = [step] if is_sure else [*found, step]
        return found

    def inner_scope(self, name: cst.Name) -> cst.CSTNode | None:
        """The lambda or comprehension that a name belongs to, if any."""
        for above in self.ancestors(name):
            if isinstance(above, cst.Lambda):
                own = [parameter.name for parameter in above.params.params]
            elif isinstance(above, cst.BaseComp):
                loops = (n for n in walk(above.for_in) if isinstance(n, cst.CompFor))
                own = [target for loop in loops for target in variables(loop.target)]
            else:
                continue
            if any(other.value == name.value for other in own):
                return above
        return None

    def definition(self, node: cst.CSTNode | None) -> cst.BaseExpression | None:
        """The expression that was assigned to this use of a variable."""
        if not isinstance(node, cst.Name) or self.inner_scope(node):
            return None
        step = self.binder(node.value, self.step(node))
        plain = step and isinstance(target_of(step.node), cst.Name)
        return value_of(step.node) if step and plain else None

    def changed_since_binding(self, name: cst.Name) -> list[Write]:
        writes = self.writes(name.value, self.step(name))
        last = max((i for i, (_, change) in enumerate(writes) if change.binds), default=-1)
        return writes[last + 1 :]

    def resolved(self, node: cst.BaseExpression) -> cst.BaseExpression:
        """The expression behind a variable whose object has not changed since it was assigned."""
        while isinstance(node, cst.Name) and not self.changed_since_binding(node):
            if (value := self.definition(node)) is None:
                break
            node = value
        return node

    def columns_used(self, name: cst.Name) -> frozenset[str] | None:
        """The only columns that this use of a variable reads, if that is plain."""
        outer: cst.CSTNode = name
        while root(self.parent.get(outer)) is name:
            outer = self.parent[outer]
        return columns_of(outer)

    def differences(self, name: cst.Name, at: Step) -> list[Write]:
        """The writes through which this use of a variable may give something else at `at`."""
        here = self.step(name)
        if self.home(name.value, here) is not self.home(name.value, at):
            raise RefusedError(f"`{name.value}` is another variable there")
        used = self.columns_used(name)
        one, other = self.writes(name.value, here), self.writes(name.value, at)
        # Within a loop that only one of the two is in, each pass may see another value.
        apart = here.loops ^ at.loops
        between = range(min(here.order, at.order), max(here.order, at.order))
        return [
            (step, change)
            for step, change in dict.fromkeys(one + other)
            if ((step, change) in one) != ((step, change) in other)
            or apart & {step, *step.loops}
            or (step.order in between and step.scope is here.scope is at.scope)
            if _touches(
                narrowed(step.node, change), used, at.order < step.order < here.order and not apart
            )
        ]

    def is_stable(self, node: cst.CSTNode, at: Step) -> bool:
        """Whether an expression has the same value at another statement."""
        return not any(self.differences(name, at) for name in variables(node))

    def readers(self, name: str, step: Step) -> list[cst.Name]:
        """The uses that may see what a statement assigns to a name."""
        found = []
        for other in self.steps:
            uses = [use for use in other.reads if use.value == name]
            if uses and self.home(name, other) is step.scope:
                binders = list(dict.fromkeys(s for s, c in self.writes(name, other) if c.binds))
                later = binders[binders.index(step) + 1 :] if step in binders else None
                if later is not None and not any(s.precedes(other) for s in later):
                    found += uses
        return found

    def imported(self, node: cst.CSTNode, at: Step) -> str | None:
        """The full dotted name that an expression stands for at a statement."""
        name = root(node)
        step = name and self.binder(name.value, at)
        if name and self._stars and not self.is_bound(name.value):
            return self._starred(node, at)
        if not name or not step or not isinstance(step.node, cst.Import | cst.ImportFrom):
            return None
        module = getattr(step.node, "module", None)
        for alias in walk(step.node):
            if isinstance(alias, cst.ImportAlias):
                full = alias.evaluated_name
                full = full if alias.asname else full.partition(".")[0]
                if (alias.evaluated_alias or full) == name.value:
                    prefix = f"{code(module)}." if module else ""
                    return prefix + full + code(node).strip().removeprefix(name.value)
        return None

    def _starred(self, node: cst.CSTNode, at: Step) -> str | None:
        """What `from package import *` makes of a name, if the package is known to give it."""
        text = code(node).strip()
        for step in self._stars:
            full = f"{code(getattr(step.node, 'module', None) or step.node)}.{text}"
            if full in STARRED and step.precedes(at):
                return full
        return None

    def is_bound(self, name: str) -> bool:
        return any(writes for (_, bound), writes in self._writes.items() if bound == name)


def _touches(change: Change, used: frozenset[str] | None, is_undone: bool) -> bool:
    """Whether a change bears on some columns, or on the whole table if none are named."""
    if change.moves_rows or not used:
        return True
    # A column that is there now was there before others were dropped.
    return not (change.drops and is_undone) and (not change.columns or bool(used & change.columns))
