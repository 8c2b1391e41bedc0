"""Writes the function that divides other values just as a later split does."""

from __future__ import annotations

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.draft import Draft
from leaklint.fixes.moving import moved
from leaklint.fixes.outline import Step
from leaklint.fixes.study import Case
from leaklint.fixes.syntax import called, code, keywords, literal, need, normal, walk

HELPER = "training_part"
_SETTINGS = ("test_size", "train_size", "random_state", "shuffle")


def share_of(fit: cst.Call) -> cst.BaseExpression | None:
    """The share of its last rows that a Keras fit validates on."""
    named = keywords(fit)
    return None if "validation_data" in named else named.get("validation_split")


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
        if settings.get("random_state", "None") == "None" and settings.get("shuffle") != "False":
            # A split that is made again and again is meant to differ each time.
            need(self._case.alignment.functions.runs_once(step), "the split has no seed")
            settings["random_state"] = "0"
            self._draft.set_arguments(split, random_state="0")
            self._draft.notes["and seed the split"] = None
        function = code(split.func)
        if outline.imported(split.func, self._top) != full:
            function = self._draft.imported(full.rpartition(".")[0], knowledge.SPLIT, self._top)
        parameters, arguments = ["rows"], [text]
        if "stratify" in given and literal(given["stratify"]) is not None:
            settings["stratify"] = "labels"
            parameters.append("labels")
            arguments.append(moved(self._case.alignment, given["stratify"], at))
        listed = ", ".join(f"{key}={value}" for key, value in settings.items())
        purpose = "The rows that the split keeps for training. Keep the two calls alike."
        helper = self._helper(parameters, purpose, f"{function}(rows, {listed})[0]", at)
        return f"{helper}({', '.join(arguments)})"

    def leading_share(
        self, text: str, data: cst.BaseExpression | None, fit: cst.Call, at: Step
    ) -> str:
        share = self._constant(need(share_of(fit), "no share"))
        length = "rows.shape[0]" if data and self.may_be_sparse(data) else "len(rows)"
        purpose = "The rows that `validation_split` leaves for training. Keep the shares alike."
        helper = self._helper(["rows"], purpose, f"rows[: int({length} * (1 - {share}))]", at)
        return f"{helper}({text})"

    def may_be_sparse(self, data: cst.BaseExpression) -> bool:
        for node in self._case.alignment.lineage(data):
            if called(node) in ("list", "tolist", "to_list") or isinstance(node, cst.ListComp):
                return False
            if called(node) in knowledge.MAYBE_SPARSE:
                return True
        return False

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
