"""Copies the statements that prepare some variables, as a function of the rows to learn from."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from leaklint.fixes import echoes, knowledge
from leaklint.fixes.alignment import Origin
from leaklint.fixes.draft import Draft
from leaklint.fixes.learners import constructor, is_plain_reference
from leaklint.fixes.lessons import Replacements, group_fill, is_tally
from leaklint.fixes.outline import Step, changed_by
from leaklint.fixes.rewrites.cuts import FoldRows
from leaklint.fixes.rewrites.narrowing import relearned
from leaklint.fixes.rewrites.repeatable import Repeatable
from leaklint.fixes.rewrites.snapshots import snapshot
from leaklint.fixes.rewrites.training_rows import TrainingRows
from leaklint.fixes.slicing import Influence, statements_between
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    called,
    code,
    need,
    plain_call,
    same,
    variables,
    walk,
)
from leaklint.flow.lineage import Learned, marks_of_kind
from leaklint.flow.relations import overlap

# More than this is no longer a change that anyone would review.
_MOST_STATEMENTS = 60


class Replay:
    """What lies between a leak's statement and a later one, `at`. It may be repeated `until`."""

    def __init__(self, case: Case, draft: Draft, at: Step, until: Step | None = None) -> None:
        self._case, self._outline, self._draft, self.at = case, case.outline, draft, at
        self._during = case.outline.steps[at.order : (until or case.outline.last_in(at)).order + 1]
        self._is_deferred = until is not None
        need(case.step.scope is at.scope and at not in case.step.parents, "another function")
        first, *later = need(statements_between(case.outline, case.step, at), "it comes later")
        need(case.step in case.outline.within(first), "the step may not have run")
        self.influence = Influence(case.outline)
        self.influence.take_in(case.outline.within(first))
        self._dependent, repeats = [first], self._repeats()
        self._repeatable = Repeatable(case, first, self._during[-1])
        strays = (s for s in repeats if not first.order <= s.order < at.order)
        need(
            not self._repeatable.shows_models or not any(strays),
            "the statistic is also taken elsewhere",
        )
        for statement in later:
            is_dependent = self.influence.pass_over(statement)
            if not (case.companions | repeats).isdisjoint(case.outline.within(statement)):
                self.influence.take_in(case.outline.within(statement))
                is_dependent = True
            self._dependent += [statement] * is_dependent
        self._rows = TrainingRows(case, draft, [])

    def _repeats(self) -> frozenset[Step]:
        """The statements that take one of the leaks' statistics again, as for the test file."""
        case, outline = self._case, self._outline
        steps = {case.step, *case.companions}
        statements = {step.node for step in steps}
        marks = (m for e in case.exposures for m in marks_of_kind(e.marks, Learned))
        taken = [mark for mark in marks if mark.place.statement in statements]
        return frozenset(map(outline.step, echoes.in_other_tables(case, taken))) - steps

    def part(self, data: cst.BaseExpression, text: str | None = None) -> str:
        return self._rows.of(data, text)

    def twice(self, data: cst.BaseExpression) -> str:
        need(is_plain_reference(data, joins=True), "its input is computed in place")
        return code(data)

    def library(self, module: str, name: str) -> str:
        return self._draft.imported(module, name, self._case.step)

    def body(self, results: list[str], rows: str, divided: list[Origin]) -> list[str]:
        """The function's lines. Its parameter `rows` holds positions among the `divided` rows."""
        need(not (self._is_deferred and any(map(self._is_written, results))), "the features change")
        statements = self._needed(results)
        steps = [step for statement in statements for step in self._outline.within(statement)]
        need(len(steps) <= _MOST_STATEMENTS, "too much would be repeated")
        for step in steps:
            self._repeatable.require_copyable(step)
        self._require_steady({*results, *changed_by(steps)}, steps)
        ends = [Origin(FoldRows(rows), self.at.node, whole) for whole in divided]
        self._rows = TrainingRows(self._case, self._draft, ends)
        replacing: Replacements = {}
        for call in self._lessons(steps):
            replacing |= relearned(self._case, self._draft, call, self)
        for call in self._summaries(steps):
            # The analysis may not have followed it as far as the folds.
            with self._draft.if_possible():
                replacing = relearned(self._case, self._draft, call, self) | replacing
        self._require_nothing_new(replacing, steps)
        lines = [line for each in statements for line in self._copy(each, steps, replacing)]
        return self._with_positions(lines)

    def _with_positions(self, lines: list[str]) -> list[str]:
        """Sets where the fold's rows were before a sort, ahead of the first statement to ask."""
        for positions, name in self._rows.cuts.positions.items():
            first = next(i for i, line in enumerate(lines) if f"[{name}]" in line)
            while lines[first][0].isspace():
                first -= 1
            table = positions.partition("[")[0]
            need(any(line.startswith(f"{table} = ") for line in lines[:first]), "it has no copy")
            lines.insert(first, f"{name} = {positions}")
        return lines

    def _require_nothing_new(self, replacing: Replacements, copied: list[Step]) -> None:
        """A variable that only the new code reads, such as a bound, has no copy of its own."""
        for node, text in replacing.items():
            step = self._outline.step(node)
            new = {name.value for name in variables(cst.parse_expression(f"({text})"))}
            later = self._outline.steps[self._dependent[0].order : self._during[-1].order + 1]
            for name in new - {name.value for name in step.reads}:
                writers = [s for s in later if s.scope is step.scope and name in changed_by([s])]
                earlier = [s for s in writers if s.order < step.order]
                is_replayed = earlier and set(earlier) <= set(copied)
                need(is_replayed or not writers, "a bound of the rows changes")

    def _needed(self, results: list[str]) -> list[Step]:
        wanted, found = set(results), list[Step]()
        for statement in reversed(self._dependent):
            steps = self._outline.within(statement)
            changes = [change for step in steps for change in step.changes]
            if any(change.name in wanted for change in changes):
                found.insert(0, statement)
                if len(steps) == 1:
                    wanted -= {change.name for change in changes if change.binds}
                wanted |= {name.value for step in steps for name in step.reads}
        need(found[:1] == self._dependent[:1], "the step does not lead to the folds")
        return found

    def _require_steady(self, names: set[str], steps: list[Step]) -> None:
        """A loop around the folds alone must not hand any of these on to its next pass."""
        outline, inner = self._outline, self.at.loops - self._dependent[0].loops
        for step in (step for step in (*steps, self.at) if step.loops & inner):
            for name in {read.value for read in step.reads} & names:
                later = [s for s, _ in outline.writes(name, step) if s.order >= step.order]
                is_carried = any(s.loops & inner and self.at not in s.parents for s in later)
                need(not is_carried or step.fits(name), "a loop changes it")

    def _lessons(self, steps: list[Step]) -> list[cst.Call]:
        """The fits and statistics among these statements that saw the folds' held-out rows."""
        statements = {step.node for step in steps}
        marks = [
            mark
            for exposure in self._case.exposures
            for mark in marks_of_kind(exposure.marks, Learned)
            if mark.place.statement in statements and overlap(mark.rows, exposure.rows)
        ]
        if any(mark.kind == "selection" for mark in marks):
            self._repeatable.require_free_width()
        others = echoes.in_other_tables(self._case, marks)
        copied = [call for call in others if self._outline.step(call) in steps]
        found = dict.fromkeys([*(mark.place.node for mark in marks), *copied])
        # One that is taken again for another table, such as the test file, must stay equal.
        calls = (n for step in steps for n in walk(step.node) if isinstance(n, cst.Call))
        again = (
            c for c in calls if called(c) not in knowledge.FITS and any(same(c, n) for n in found)
        )
        return [plain_call(node) for node in found | dict.fromkeys(again)]

    def _summaries(self, steps: list[Step]) -> Iterator[cst.Call]:
        """Every plain statistic among these statements."""
        simple = (step for step in steps if len(self._outline.within(step)) == 1)
        for node in (node for step in simple for node in walk(step.node)):
            if isinstance(node, cst.Call) and called(node) in knowledge.STATISTICS:
                if not is_tally(node) and not group_fill(self._case.alignment, node):
                    yield node

    def _inputs(self, statement: Step, copied: list[Step]) -> Iterator[cst.Name]:
        """One use of each variable whose value does not come from the copied statements."""
        outline, steps, seen = self._outline, self._outline.within(statement), set[str]()
        for name in (name for step in steps for name in reversed(step.reads)):
            earlier = [
                s for s, _ in outline.writes(name.value, statement) if s.order < statement.order
            ]
            is_own = outline.binder(name.value, outline.step(name)) in steps and len(steps) > 1
            if not (is_own or outline.inner_scope(name) or name.value in seen):
                seen.add(name.value)
                if not earlier or earlier[-1] not in copied:
                    yield name

    def _copy(self, statement: Step, copied: list[Step], replacing: Replacements) -> list[str]:
        """A statement's lines, led by those that give it the values that it had in its place."""
        outline, steps = self._outline, self._outline.within(statement)
        read = {name.value for step in steps for name in step.reads}
        changed = {change.name for step in steps for change in step.changes if not change.binds}
        need(changed <= read, "it changes an object that has another name")
        lines, renamed = list[str](), {}
        for name in self._inputs(statement, copied):
            ahead = [c for s in copied if s.order >= statement.order for c in s.changes]
            first = next((change for change in ahead if change.name == name.value), None)
            if first is None and (self._is_at_hand(name) or self._is_only_cloned(name)):
                continue
            if first and first.fits:
                lines += filter(str.strip, f"{name.value} = {self._made_anew(name)}".splitlines())
                continue
            saved = snapshot(outline, self._draft, name, self.at, statement)
            if first and not first.binds:
                lines.append(f"{name.value} = {saved}.copy()")
            elif len(steps) > 1:
                lines.append(f"{name.value} = {saved}")
            else:
                renamed[name.value] = saved
        node = statement.node
        text = code(node.with_changes(leading_lines=()) if len(steps) > 1 else node, replacing)
        text = text if len(steps) > 1 else text.rstrip("; ")
        need('"""' not in text and "'''" not in text, "a string spans several lines")
        if renamed:
            parsed = cst.ensure_type(cst.parse_statement(text), cst.SimpleStatementLine).body[0]
            uses = variables(need(getattr(parsed, "value", None), "nothing is read"))
            text = code(parsed, {use: renamed[use.value] for use in uses if use.value in renamed})
        return [*lines, *filter(str.strip, text.splitlines())]

    def _is_at_hand(self, name: cst.Name) -> bool:
        """Whether the function can read a variable as it is when the folds are run."""
        outline = self._outline
        full = outline.imported(name, outline.step(name))
        if self._is_written(name.value):
            return False
        if full:
            return full == outline.imported(name, self.at)
        return not outline.differences(name, self.at)

    def _is_written(self, name: str) -> bool:
        return name in changed_by(step for step in self._during if step.scope is self.at.scope)

    def _is_only_cloned(self, name: cst.Name) -> bool:
        """A selector copies the model that it is given, so it makes no odds if that is fitted."""
        call = self._outline.parent.get(self._outline.parent[name])
        is_refitted = all(change.fits for _, change in self._outline.differences(name, self.at))
        return (
            called(call) in knowledge.TRANSFORMERS
            and is_refitted
            and "prefit" not in code(call or name)
        )

    def _made_anew(self, learner: cst.Name) -> str:
        made = constructor(self._outline, learner)
        changes = self._outline.changed_since_binding(learner)
        need(all(change.fits for _, change in changes), "the learner's settings are changed")
        for name in variables(made):
            kind = called(self._outline.definition(name))
            # A step inside it would be shared with the learner that later code uses.
            need(kind not in knowledge.TRANSFORMERS | knowledge.PIPELINES, "a step is shared")
            changes = self._outline.differences(name, self.at)
            need(all(change.fits for _, change in changes), "its settings are not at hand")
        return code(made)
