"""Writes the function that divides other values just as a later split does."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.columns import keeps_columns
from leaklint.fixes.draft import Draft
from leaklint.fixes.effects import columns_of
from leaklint.fixes.moving import moved
from leaklint.fixes.outline import Step
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import (
    called,
    code,
    keywords,
    literal,
    need,
    normal,
    operand,
    plain_call,
    positional,
    value_of,
    walk,
)

HELPER = "training_part"
_SETTINGS = ("test_size", "train_size", "random_state", "shuffle")


def share_of(fit: cst.Call) -> cst.BaseExpression | None:
    """The share of its last rows that a Keras fit validates on."""
    named = keywords(fit)
    return None if "validation_data" in named else named.get("validation_split")


def _listed(settings: dict[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in settings.items())


class RepeatedSplits:
    def __init__(self, case: Case, draft: Draft) -> None:
        self._case, self._draft, self._outline = case, draft, case.outline
        self._top = case.step.top

    def repeat(self, text: str, split: cst.Call, at: Step) -> str:
        """`train_test_split` deals by the seed, the number of rows and the labels alone."""
        outline, given = self._outline, keywords(split)
        step = outline.step(split)
        full = outline.imported(split.func, step) or ""
        need(full.startswith("sklearn."), "the split is not scikit-learn's")
        need(set(given) <= {*_SETTINGS, "stratify"}, "the split has unknown settings")
        settings = {key: self._constant(given[key]) for key in _SETTINGS if key in given}
        self._seed(split, settings)
        function = code(split.func)
        if outline.imported(split.func, self._top) != full:
            function = self._draft.imported(full.rpartition(".")[0], knowledge.SPLIT, self._top)
        parameters, arguments = ["rows"], [text]
        if "stratify" in given and literal(given["stratify"]) is not None:
            settings["stratify"] = "labels"
            parameters.append("labels")
            arguments.append(self._strata(given["stratify"], at))
        purpose = "The rows that the split keeps for training. Keep the two calls alike."
        helper = self._helper(parameters, purpose, f"{function}(rows, {_listed(settings)})[0]", at)
        return f"{helper}({', '.join(arguments)})"

    def leading_share(
        self, text: str, data: cst.BaseExpression | None, fit: cst.Call, at: Step
    ) -> str:
        share = self._constant(need(share_of(fit), "no share"))
        length = (
            "rows.shape[0]" if data and self._case.alignment.may_be_sparse(data) else "len(rows)"
        )
        purpose = "The rows that `validation_split` leaves for training. Keep the shares alike."
        helper = self._helper(["rows"], purpose, f"rows[: int({length} * (1 - {share}))]", at)
        return f"{helper}({text})"

    def sample(self, text: str, call: cst.Call) -> str:
        """`sample` deals by the seed and the number of rows alone."""
        given = keywords(call) | dict(zip(["n"], positional(call), strict=False))
        is_plain = set(given) <= {"n", "frac", "random_state"} and len(given) == len(call.args)
        need(is_plain, "the sample has unknown settings")
        settings = {key: self._constant(value) for key, value in given.items()}
        self._seed(call, settings)
        return f"{operand(text)}.sample({_listed(settings)})"

    def _seed(self, call: cst.Call, settings: dict[str, str]) -> None:
        if settings.get("random_state", "None") == "None" and settings.get("shuffle") != "False":
            # A split that is made again and again is meant to differ each time.
            runs_once = self._case.alignment.functions.runs_once(self._outline.step(call))
            need(runs_once, "the split has no seed")
            settings["random_state"] = "0"
            self._draft.set_arguments(call, random_state="0")
            self._draft.notes[
                f"and seed the {'sample' if called(call) == 'sample' else 'split'}"
            ] = None

    def _strata(self, labels: cst.BaseExpression, at: Step) -> str:
        """The labels of a second split are a column of what the first one kept."""
        alignment = self._case.alignment
        part = labels.value if isinstance(labels, cst.Subscript) else labels
        whole = alignment.divided(part, training=True)
        if whole is None or not isinstance(part, cst.Name):
            return moved(alignment, labels, at)
        need(not self._outline.changed_since_binding(part), "the strata are changed")
        if part is labels:
            text = moved(alignment, whole, at)
        else:
            columns = need(columns_of(labels), "the strata are not a column")
            is_kept = isinstance(whole, cst.Name) and keeps_columns(alignment, whole, at, columns)
            need(is_kept, "the strata have other values there")
            text = code(labels, {part: code(whole)})
        return self.repeat(text, plain_call(value_of(self._outline.step(whole).node)), at)

    def _constant(self, setting: cst.BaseExpression) -> str:
        value = need(self._case.alignment.functions.constant(setting), "a setting is no constant")
        if isinstance(setting, cst.Name) and setting.value not in ("rows", "labels"):
            binders = [step for step in self._outline.steps if step.binds(setting.value)]
            is_global = self._outline.home(setting.value, self._outline.step(setting)) is None
            if is_global and len(binders) == 1 and binders[0].precedes(self._top):
                return setting.value
        return code(value)

    def _helper(self, parameters: list[str], purpose: str, result: str, at: Step) -> str:
        for step in self._outline.steps:
            node = step.node
            if isinstance(node, cst.FunctionDef) and node.name.value.startswith(HELPER):
                returned = [n.value for n in walk(node) if isinstance(n, cst.Return) and n.value]
                if [normal(code(value)) for value in returned] == [normal(result)]:
                    if self._outline.binder(node.name.value, at) is step:
                        return node.name.value
        need(at.top.order >= self._top.order, "the statistic is also taken earlier")
        if result not in self._draft.written:
            name = self._draft.written[result] = self._draft.fresh(HELPER)
            header = f"def {name}({', '.join(parameters)}):"
            self._draft.before(self._top, header, f'\t"""{purpose}"""', f"\treturn {result}", "")
        return self._draft.written[result]
