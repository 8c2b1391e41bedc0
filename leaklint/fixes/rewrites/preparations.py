"""Defines the function that prepares one fold's features, where the folds can call it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import libcst as cst

from leaklint.fixes.alignment import Origin
from leaklint.fixes.draft import Draft
from leaklint.fixes.outline import Outline, Step, changed_by
from leaklint.fixes.rewrites.replaying import Replay
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import need

_FUNCTION = "prepare_fold"
_PURPOSE = '"""Repeats the preparation above, learning from these rows only."""'
_MOST_FUNCTIONS = 3


class Preparations:
    def __init__(self, case: Case, draft: Draft) -> None:
        self.draft, self._case = draft, case
        outline, self.rows = case.outline, "train_rows"
        if outline.home(self.rows, case.step) or any(s.binds(self.rows) for s in outline.steps):
            self.rows = draft.fresh(self.rows)
        self._made: dict[tuple[str, ...], tuple[Step, str]] = {}

    def define(
        self, replay: Replay, names: list[str], results: list[str], among: list[Origin]
    ) -> str:
        """A function of positions `among` some rows. It makes `names`, and returns `results`."""
        body = [*replay.body(names, self.rows, among), f"return {', '.join(results)}"]
        earlier, name = self._made.get(tuple(body), (None, ""))
        # A part of the rewrite that was given up has taken its function with it.
        is_written = name in self.draft.written.values()
        if not (earlier and is_written) or not (
            earlier is replay.at or earlier.precedes(replay.at)
        ):
            need(len(self._made) < _MOST_FUNCTIONS, "too much would be repeated")
            name = self.draft.written[f"{body} at {replay.at.order}"] = self.draft.fresh(_FUNCTION)
            self._made[tuple(body)] = replay.at, name
            lines = (f"\t{line}" for line in (_PURPOSE, *body))
            self.draft.before(replay.at, f"def {name}({self.rows}):", *lines, "")
        return name

    def replay_for(self, folds: Step) -> Replay:
        """Folds inside a function are reached through the first statement that uses it."""
        case = self._case
        if folds.scope is case.step.scope:
            return Replay(case, self.draft, folds)
        need(case.step.scope is None, "the step is in another function")
        users = need(_users(case.outline, folds.top), "nothing uses the function")
        is_called = folds.scope is folds.top and case.alignment.functions.sites(folds.top)
        is_direct = is_called and all(case.outline.step(c).scope is None for c in is_called)
        # A function that is handed on may be called at any later time.
        until = case.outline.last_in(users[-1]) if is_direct else case.outline.steps[-1]
        return Replay(case, self.draft, users[0], until)


def _users(outline: Outline, definition: Step) -> list[Step]:
    """The statements at the top level that may run what a definition holds."""
    reached, found = {definition}, dict[Step, None]()
    size = 0
    while size < len(reached):
        size, names = len(reached), changed_by(reached)
        for step in outline.steps:
            if step.top not in reached and any(read.value in names for read in step.reads):
                if isinstance(step.top.node, cst.FunctionDef | cst.ClassDef):
                    reached.add(step.top)
                else:
                    found[step.top] = None
    return sorted(found, key=lambda step: step.order)


def hidden_reads(case: Case, replay: Replay, steps: Iterable[Step]) -> Iterator[cst.Name]:
    """Where functions that these statements call read the prepared variables."""
    outline, pending, seen = case.outline, list(steps), set[Step]()
    own = set(pending)
    while pending:
        step = pending.pop()
        if step not in own:
            outer = replay.influence.read_by([step])
            yield from (name for name in outer if outline.home(name.value, step) is case.step.scope)
        for binder in {binder for name in step.reads for binder in outline.binders(name)} - seen:
            if isinstance(binder.node, cst.FunctionDef | cst.ClassDef) and binder is not step.scope:
                seen.add(binder)
                pending += outline.within(binder)[1:]
