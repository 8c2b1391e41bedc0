"""Orchestrators: tasks, the values that pass between them, and the order that they run in."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

from leaklint.flow.clock import Loop, tick
from leaklint.interpreter import calls, containers
from leaklint.interpreter.values import (
    NONE,
    Arguments,
    Const,
    Content,
    Function,
    Mapping,
    Object,
    Partial,
    Sequence,
    Value,
    leaves,
    text_of,
)
from leaklint.semantics.storage import snapshot
from leaklint.semantics.world import Call, World, role

RETURNED = "return_value"


class Task(Object):
    """A function that an orchestrator's decorator has wrapped."""

    def __init__(
        self, made_by: Call, function: Value, fixed: dict[str, Value] | None = None
    ) -> None:
        super().__init__()
        self.made_by = made_by
        self.function = function
        self.fixed = fixed or {}
        name = made_by.const("name")
        self.name = name if isinstance(name, str) else name_of(function)

    def called(self, arguments: Arguments) -> Value:
        world = self.made_by.world
        arguments = replace(arguments, keywords=self.fixed | arguments.keywords)
        # A task that is called from inside another is a plain function.
        if self.made_by.has("deferred") and world.m.task is None:
            return Run(world, self.name, lambda: self._run(arguments), arguments.values())
        first = len(world.waiting)
        result = self._run(arguments)
        if self.made_by.has("groups") and not isinstance(result, (Future, Sequence, Mapping)):
            return Sequence.of(world.waiting[first:])
        return result

    def _run(self, arguments: Arguments) -> Value:
        m = self.made_by.m
        given = Arguments(
            [resolved(value) for value in arguments.positional],
            {key: resolved(value) for key, value in arguments.keywords.items()},
            arguments.open or self.made_by.has("deferred"),
            arguments.nodes,
        )
        if self.made_by.has("groups"):
            return calls.call(m, self.function, arguments)
        if parameters_of(self.function)[:1] == [self.made_by.fact("context")]:
            given = given.after(m.unknown("context", "parameter"))
        outer, m.task = m.task, self.name
        try:
            result = calls.call(m, self.function, given)
        finally:
            m.task = outer
        m.domain.report(result)
        return result


class Future(Object):
    """A value that a task has made, or will make."""

    def __init__(self, world: World, get: Callable[[], Value], after: list[Value]) -> None:
        super().__init__()
        self.world = world
        self.get = get
        self.after = [leaf for value in after for leaf in leaves(value) if isinstance(leaf, Future)]

    def item(self, key: Value) -> Future:
        return Future(
            self.world, lambda: containers.get_item(self.world.m, self.get(), key), [self]
        )


class Run(Future):
    """A task that waits until its whole pipeline is known."""

    def __init__(
        self, world: World, name: str, work: Callable[[], Value], after: list[Value]
    ) -> None:
        super().__init__(world, lambda: self.result, after)
        self.name = name
        self.work = work
        self.place = world.m.place
        self.result: Value = NONE
        # The named data sets that it reads and writes.
        self.reads: list[str] = []
        self.writes: list[str] = []
        world.waiting.append(self)


@dataclass(eq=False, repr=False)
class Group(Value):
    """A `with` block of tasks. It ends where it is first linked, or where the next begins."""

    world: World
    began: int = field(default_factory=tick)
    ended: int | None = None


def name_of(function: Value) -> str:
    if isinstance(function, Partial):
        return name_of(function.callee)
    return function.name if isinstance(function, (Function, Task)) else "task"


def parameters_of(function: Value) -> list[str]:
    return calls.parameters(function) if isinstance(function, Function) else []


def resolved(value: Value, depth: int = 3) -> Value:
    if isinstance(value, Future):
        return snapshot(value.get()) if isinstance(value, Run) else value.get()
    if not depth or not any(isinstance(leaf, Future) for leaf in leaves(value)):
        return value
    if isinstance(value, Sequence):
        items = tuple(resolved(item, depth - 1) for item in value.content.items)
        return Sequence(value.content._replace(items=items), value.kind)
    entries = value.entries.items() if isinstance(value, Mapping) else ()
    return Mapping({key: resolved(item, depth - 1) for key, item in entries})


@role("task", "asset", traits="deferred groups")
def task_function(call: Call) -> Value | None:
    function = call.arguments.positional[:1]
    return Task(call, function[0]) if function and isinstance(function[0], Function) else None


@role("operator-task")
def operator_task(call: Call) -> Value:
    function, m = call.get("function"), call.m
    positional, keywords = call.get("positional"), call.get("keywords")

    def work() -> Value:
        named = resolved(keywords) if keywords else None
        entries = named.entries.items() if isinstance(named, Mapping) else ()
        listed = containers.items_of(resolved(positional)) if positional else None
        given = Arguments(listed or [], {str(key): value for key, value in entries}, open=True)
        if function is None:
            return NONE
        return calls.call(m, function.function if isinstance(function, Task) else function, given)

    name = call.get("name")
    after = [value for value in (positional, keywords) if value]
    return Run(call.world, text_of(name) if name else "task", work, after)


@role("task-group")
def task_group(call: Call) -> Value:
    for value in call.world.groups:
        value.ended = value.ended or tick()
    group = Group(call.world)
    call.world.groups.append(group)
    return group


def _members(world: World, value: Value) -> list[Value]:
    if isinstance(value, Group):
        ended = value.ended = value.ended or tick()
        return [run for run in world.waiting if value.began < run.born < ended]
    found = leaves(value)
    return [
        inner
        for leaf in found
        for inner in (_members(world, leaf) if isinstance(leaf, Group) else [leaf])
    ]


def link(world: World, first: Value, second: Value) -> None:
    world.links += [(a, b) for a in _members(world, first) for b in _members(world, second)]


@role("chain", traits="reversed")
def chain(call: Call) -> Value:
    steps = call.arguments.positional[:: -1 if call.has("reversed") else 1]
    for first, second in pairwise(steps):
        link(call.world, first, second)
    return NONE


def run_waiting(world: World) -> None:
    """Run the tasks in the order of their dependencies, and otherwise as they were written."""
    while world.waiting:
        import networkx as nx

        runs: list[Run] = world.waiting
        world.waiting = []
        graph: nx.DiGraph[Hashable] = nx.DiGraph()
        graph.add_nodes_from(runs)
        graph.add_edges_from(world.links)
        pending: list[Future] = [node for node in graph if isinstance(node, Future)]
        for future in pending:
            pending += [earlier for earlier in future.after if earlier not in graph]
            graph.add_edges_from((earlier, future) for earlier in future.after)
        writers = {name: run for run in runs for name in run.writes}
        graph.add_edges_from(
            (writers[n], run) for run in runs for n in run.reads if writers.get(n, run) is not run
        )
        order = runs
        if nx.is_directed_acyclic_graph(graph):
            ordered = nx.lexicographical_topological_sort(
                graph, key=lambda node: getattr(node, "born", 0)
            )
            order = [node for node in ordered if isinstance(node, Run) and node in runs]
        for run in order:
            _execute(world, run)
    world.links, world.groups = [], []


def _execute(world: World, run: Run) -> None:
    m = world.m
    m.cell, m.node, m.statement = run.place
    m.task = run.name
    try:
        run.result = run.work()
    finally:
        m.task = None
    m.domain.report(run.result)
    world.messages[run.name, RETURNED] = run.result


@role("push")
def push(call: Call) -> Value:
    key, value = call.get("key"), call.get("value")
    if key and value:
        call.world.messages[call.m.task or "", text_of(key)] = snapshot(value)
        call.m.domain.report(value)
    return NONE


@role("pull")
def pull(call: Call) -> Value | None:
    key, senders = text_of(call.get("key") or Const(RETURNED)), call.get("tasks")

    def sent_by(sender: Value | None) -> Value:
        # A task's id starts with those of the groups that it is in.
        name = text_of(sender).rpartition(".")[2] if isinstance(sender, Const) else None
        found = [
            v for (task, k), v in call.world.messages.items() if k == key and name in (None, task)
        ]
        return snapshot(found[-1]) if found and (name or key != RETURNED) else call.m.unknown(key)

    listed = containers.items_of(senders) if isinstance(senders, Sequence) else None
    return Sequence.of(map(sent_by, listed)) if listed else sent_by(senders)


@role("start-task", traits="maps binds future")
def start_task(call: Call) -> Value | None:
    """A task's own ways of being called: at once, later, in part, or once for each input."""
    task, *positional = call.arguments.positional
    if not isinstance(task, Task):
        return None
    world, keywords = call.world, call.arguments.keywords
    if call.has("binds"):
        return Task(task.made_by, task.function, keywords)
    if not call.has("maps"):
        result = task.called(Arguments(positional, keywords, nodes=call.arguments.nodes))
        return Future(world, lambda: result, []) if call.has("future") else result
    loop = Loop(call.place)

    def one(value: Value) -> Value:
        return Future(world, lambda: _one_input(world, resolved(value), loop), [value])

    result = task.called(
        Arguments([one(v) for v in positional], {k: one(v) for k, v in keywords.items()})
    )

    def results() -> Value:
        return Sequence(Content((resolved(result),), exact=False))

    return Future(world, results, [result])


def _one_input(world: World, value: Value, loop: Loop) -> Value:
    """Only a list is spread over mapped tasks; a frame is handed to each of them whole."""
    return containers.any_item(world.m, value, loop) if isinstance(value, Sequence) else value


@role("outcome")
def outcome(call: Call) -> Value | None:
    value = call.get()
    return value and resolved(value)


@role("next-steps")
def next_steps(call: Call) -> Value | None:
    """A step names the methods that follow it. A join waits for the branches before it."""
    world, (flow, *steps) = call.world, call.arguments.positional
    for step in steps:
        function = step.callee if isinstance(step, Partial) else None
        if isinstance(function, Function) and function.node not in call.m.called:
            call.m.called.add(function.node)
            inputs = [Sequence.of([flow])] * (len(calls.parameters(function)) - 1)
            Run(world, function.name, partial(calls.apply, world.m, step, *inputs), [])
    return NONE
