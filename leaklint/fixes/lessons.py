"""Writes a fit or a statistic anew, so that it learns from a part of its rows."""

from __future__ import annotations

from typing import Protocol

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.alignment import Alignment
from leaklint.fixes.operations import grouping_of
from leaklint.fixes.statistics import subject_of
from leaklint.fixes.syntax import (
    argument,
    called,
    code,
    items,
    keywords,
    literal,
    need,
    normal,
    operand,
    plain_call,
    positional,
    receiver,
    variables,
    walk,
)

Replacements = dict[cst.CSTNode, str]
_APPLY = {"fit_transform": "transform", "fit_predict": "predict"}
_DATA = ("X", "y", "texts", "raw_documents", "sample_weight")


class Writer(Protocol):
    def part(self, data: cst.BaseExpression, text: str | None = None) -> str:
        """Code for the rows to learn from. `text` stands in for the expression's own code."""

    def twice(self, data: cst.BaseExpression) -> str:
        """Code for a value that will be written more than once."""

    def library(self, module: str, name: str) -> str:
        """The name by which a library's class can be called."""


def narrowed(alignment: Alignment, call: cst.Call, writer: Writer) -> Replacements:
    """The result keeps a value for every row that had one. Whether it is wise is not asked."""
    if called(call) in knowledge.FITS:
        return _fit(alignment, call, writer)
    if kind := scaler_for(alignment, call):
        data = scaled_by(call)
        text, scaler = writer.twice(data), writer.library(knowledge.PREPROCESSING, kind)
        return {call: f"{scaler}().fit({writer.part(data, text)}).transform({text})"}
    if called(call) == "transform" and grouping_of(call):
        return {call: _by_group(alignment, call, writer)}
    if filled := group_fill(alignment, call):
        return {filled: _filled_by_group(alignment, filled, called(call), writer)}
    if called(call) in knowledge.BINNINGS:
        return {call: _binned(alignment, call, writer)}
    table = summarised_by(alignment, call)
    return {table: writer.part(table)}


def fitted_on(call: cst.Call) -> list[cst.BaseExpression]:
    """The arguments of a fit, if each has a value for every row."""
    named = keywords(call)
    need(set(named) <= set(_DATA) and call.args, "it takes settings")
    return [*positional(call), *(named[key] for key in _DATA if key in named)]


def _fit(alignment: Alignment, call: cst.Call, writer: Writer) -> Replacements:
    learner, given = need(receiver(call), "not a method"), fitted_on(call)
    above = alignment.outline.parent[call]
    labels = isinstance(above, cst.Attribute) and above.attr.value == "labels_"
    if called(call) not in _APPLY and not labels:
        return {data: writer.part(data) for data in given}
    text = writer.twice(given[0])
    parts = [writer.part(given[0], text), *map(writer.part, given[1:])]
    need("sample_weight" not in keywords(call), "it takes weights")
    method = _APPLY.get(called(call), "predict")
    return {above if labels else call: f"{code(learner)}.fit({', '.join(parts)}).{method}({text})"}


def scaler_for(alignment: Alignment, call: cst.Call) -> str | None:
    """The class that does what this function does to a matrix."""
    is_function = called(call) in knowledge.SCALERS and alignment.is_library_function(call)
    if not is_function or len(call.args) != 1:
        return None
    # `zscore` gives a frame back for a frame, and one gap spoils its whole column.
    need(called(call) != "zscore" or alignment.is_pandas(scaled_by(call)) is False, "a frame")
    need(alignment.is_matrix(scaled_by(call)), "it may be a single column")
    return knowledge.SCALERS[called(call)]


def scaled_by(call: cst.Call) -> cst.BaseExpression:
    return need(argument(call, 0, "X", "a"), "no subject")


def is_tally(call: cst.Call) -> bool:
    """Whether it gives a value for each group or distinct value that it sees."""
    return called(call) in ("value_counts", "Counter") or grouping_of(call) is not None


def summarised_by(alignment: Alignment, call: cst.Call) -> cst.BaseExpression:
    """The rows that a statistic or a tally is taken over."""
    if grouping := grouping_of(call):
        need(called(call) in knowledge.AGGREGATES or reduces(call), "not an aggregate")
        _keys(alignment, grouping)
        return need(receiver(grouping), "no table")
    if called(call) == "Counter":
        counted = need(argument(call, 0), "nothing is counted")
        is_nested = isinstance(counted, cst.ListComp | cst.GeneratorExp)
        return counted.for_in.iter if is_nested else counted  # type: ignore[attr-defined]
    if called(call) == "value_counts" and not alignment.is_library_function(call):
        return need(receiver(call), "no subject")
    subject = subject_of(alignment, call)
    need(not alignment.is_view(subject), "the groups are made elsewhere")
    return subject


def reduces(call: cst.Call) -> bool:
    """Whether it applies a plain statistic to each group, whatever the order of its rows."""
    function = argument(call, 0) if called(call) == "apply" and grouping_of(call) else None
    if not isinstance(function, cst.Lambda):
        return False
    inner = {called(node) for node in walk(function.body) if node is not function.body} - {""}
    return called(function.body) in knowledge.SUMMARIES and inner <= knowledge.KEEPING_FUNCTIONS


def _keys(alignment: Alignment, grouping: cst.Call) -> list[cst.BaseExpression]:
    """The names of the columns that make the groups."""
    by = need(argument(grouping, 0, "by"), "no keys")
    keys = items(by) or [by]
    for key in keys:
        is_label = isinstance(key, cst.Name) or isinstance(literal(key), str)
        made = alignment.outline.definition(key) or key
        need(is_label and not (made is not key and variables(made)), "a key is not a column's name")
    return keys


def _looked_up(alignment: Alignment, transform: cst.Call, statistic: str, writer: Writer) -> str:
    """For each row, what the training rows of its group give."""
    grouping = need(grouping_of(transform), "no groups")
    column, table = need(receiver(transform), "no column"), need(receiver(grouping), "no table")
    need(column is not grouping and alignment.is_one_column(column), "not one column")
    need(len(grouping.args) == 1, "the grouping has settings")
    keys, frame = _keys(alignment, grouping), operand(writer.twice(table))
    by = need(argument(grouping, 0, "by"), "no keys")
    need(items(by) or isinstance(literal(alignment.outline.resolved(by)), str), "unknown keys")
    learned = f"{code(column, {table: operand(writer.part(table, frame))})}.{statistic}()"
    if len(keys) == 1:
        # Mapping a column of categories would give categories.
        return f"{frame}[{code(keys[0])}].map({learned}).astype(float)"
    return f'{frame}[{code(by)}].join({learned}.rename("value"), on={code(by)})["value"]'


def _by_group(alignment: Alignment, call: cst.Call, writer: Writer) -> str:
    statistic = str(literal(argument(call, 0)))
    is_known = statistic in knowledge.STATISTICS | knowledge.COUNTS
    need(is_known and len(call.args) == 1, "not a plain aggregate")
    found = _looked_up(alignment, call, statistic, writer)
    if statistic in knowledge.COUNTS:
        return f"{found}.fillna(0)" + ".astype(int)" * (statistic != "sum")
    # The least or the greatest may be a date or a text.
    return found.removesuffix(".astype(float)") if statistic in knowledge.EXTREMES else found


def group_fill(alignment: Alignment, call: cst.Call) -> cst.Call | None:
    """The `groupby(...).transform(lambda x: x.fillna(x.mean()))` that a statistic is inside."""
    owner = receiver(call)
    function = alignment.outline.inner_scope(owner) if isinstance(owner, cst.Name) else None
    if not isinstance(function, cst.Lambda) or not owner or call.args:
        return None
    outer = alignment.outline.parent.get(alignment.outline.parent[function])
    is_fill = normal(code(function.body)) == normal(f"{code(owner)}.fillna({code(call)})")
    is_grouped = outer and called(outer) in ("transform", "apply") and grouping_of(outer)
    return plain_call(outer) if is_fill and is_grouped else None


def _filled_by_group(alignment: Alignment, call: cst.Call, statistic: str, writer: Writer) -> str:
    found, grouping = (
        _looked_up(alignment, call, statistic, writer),
        need(grouping_of(call), "none"),
    )
    table = operand(writer.twice(need(receiver(grouping), "no table")))
    return f"{code(need(receiver(call), 'no column'), {grouping: table})}.fillna({found})"


def _binned(alignment: Alignment, call: cst.Call, writer: Writer) -> str:
    """The outer bins are left open, for values beyond those of the training rows."""
    data = need(argument(call, 0, "x"), "no data")
    count, named = need(argument(call, 1, "bins", "q"), "no bins"), keywords(call)
    need(set(named) <= {"x", "bins", "q", "labels"} and len(positional(call)) <= 2, "settings")
    module, text = need(receiver(call), "it is imported by name"), writer.twice(data)
    learned = f"{code(call.func)}({writer.part(data, text)}, {code(count)}, retbins=True)"
    edges = f'[float("-inf"), *{learned}[1][1:-1], float("inf")]'
    labels = f", labels={code(named['labels'])}" if "labels" in named else ""
    return f"{code(module)}.cut({text}, {edges}{labels})"
