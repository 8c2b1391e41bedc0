"""What a single operation does to rows, and what kind of object it gives."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from leaklint.fixes import knowledge
from leaklint.fixes.effects import drops_columns
from leaklint.fixes.functions import Functions
from leaklint.fixes.labels import Labels
from leaklint.fixes.outline import Outline
from leaklint.fixes.syntax import (
    argument,
    called,
    code,
    indices,
    is_everything,
    items,
    keywords,
    literal,
    positional,
    receiver,
    root,
    same,
    strings,
    target_of,
    value_of,
    walk,
)

_NOT_COLUMNS = ("T", "columns", "shape", "dtypes", "size", "loc", "iloc", "data", "target")
_RELABELS = ("reset_index", "rename", "to_frame", "astype", "fillna", "reindex")


class Operations:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.functions = outline, Functions(outline)
        self._labels = Labels(outline, self.functions)

    def kept(self, node: cst.BaseExpression) -> cst.BaseExpression | None:
        """The operand whose rows an operation keeps in place."""
        if isinstance(node, cst.Attribute):
            if node.attr.value == "labels_" and isinstance(node.value, cst.Call):
                return argument(node.value, 0, "X")
            is_column = node.attr.value == "target" and self.is_pandas(node.value)
            return node.value if is_column or node.attr.value not in _NOT_COLUMNS else None
        if isinstance(node, cst.Subscript):
            first, *others = indices(node)
            if is_everything(first):
                return without_indexer(node.value)
            is_plain = not others and without_indexer(node.value) is node.value
            return node.value if is_plain and self._labels.are(first) else None
        if isinstance(node, cst.BinaryOperation):
            return self._arithmetic(node)
        if isinstance(node, cst.Comparison):
            return node.left if literal(node.comparisons[0].comparator) is not ... else None
        if isinstance(node, cst.ListComp) and not (node.for_in.ifs or node.for_in.inner_for_in):
            return node.for_in.iter
        return self._through_call(node) if isinstance(node, cst.Call) else None

    def lineage(self, node: cst.BaseExpression) -> Iterator[cst.BaseExpression]:
        """An expression, and in turn those that it has its rows from."""
        current: cst.BaseExpression | None = node
        while current:
            yield current
            current = self.outline.definition(current) or self.kept(current)

    def is_mask(self, index: cst.CSTNode) -> bool:
        made = self.outline.definition(index) or index
        if isinstance(made, cst.BinaryOperation):
            return not isinstance(made.operator, cst.Add | cst.Modulo)
        tests = isinstance(made, cst.Comparison | cst.UnaryOperation)
        return tests or called(made) in knowledge.MASKS

    def _is_summary(self, node: cst.BaseExpression) -> bool:
        """Whether it is a number, or a number for each column."""
        node = self.outline.definition(node) or node
        if isinstance(node, cst.BinaryOperation):
            return self._is_summary(node.left) and self._is_summary(node.right)
        if isinstance(node, cst.Call) and called(node) in knowledge.STATISTICS:
            return literal(keywords(node).get("axis")) in (..., 0)
        return isinstance(literal(node), int | float)

    def _arithmetic(self, node: cst.BinaryOperation) -> cst.BaseExpression | None:
        if isinstance(node.operator, cst.Subtract | cst.Divide | cst.Power):
            return node.right if self._is_summary(node.left) else node.left
        if isinstance(node.operator, cst.Add) and not self.blocks(node):
            is_scalar = isinstance(literal(node.right), str | int | float)
            return node.left if is_scalar or self.is_pandas(node.left) else None
        # A list would be repeated.
        repeats = not isinstance(node.operator, cst.Multiply) or not self.is_pandas(node.left)
        return None if repeats else node.left

    def _through_call(self, call: cst.Call) -> cst.BaseExpression | None:
        name, owner, first = called(call), receiver(call), argument(call, 0, "X", "data")
        is_function = self.is_library_function(call)
        if name == "merge":
            tables = positional(call) if is_function or not owner else [owner, *positional(call)]
            return tables[0] if len(tables) == 2 and self._looks_up(call, tables[1]) else None
        if is_function:
            if name == "list" and isinstance(first, cst.Call) and called(first) == "map":
                return positional(first)[1] if len(first.args) == 2 else None
            if name == "expand_dims" and literal(argument(call, 1, "axis")) not in (1, 2, -1):
                return None
            rebuilt = name == "DataFrame" and isinstance(first, cst.Dict)
            first = first or keywords(call).get("sequences")
            return first if name in knowledge.KEEPING_FUNCTIONS and not rebuilt else None
        if owner is None:
            return None
        is_grouped = any(called(inner) == "groupby" for inner in walk(owner))
        if name in knowledge.APPLYING_METHODS:
            return None if is_grouped else first
        if name == "reshape":
            shape = items(first) or positional(call)
            if rows := counted(shape[0]) if shape else None:
                lineage = self.lineage(owner)
                return owner if any(self._is_still(rows, each) for each in lineage) else None
            as_column = [literal(size) for size in shape] == [-1, 1]
            return owner if as_column and self.is_one_column(owner) else None
        if name == "apply" and not is_grouped:
            by_row = literal(keywords(call).get("axis")) == 1
            fills = isinstance(first, cst.Lambda) and called(first.body) == "fillna"
            return owner if by_row or fills or self.is_one_column(owner) else None
        return owner if name in knowledge.KEEPING_METHODS or drops_columns(call) else None

    def _is_still(self, node: cst.BaseExpression, earlier: cst.BaseExpression) -> bool:
        return same(node, earlier) and self.outline.is_stable(node, self.outline.step(earlier))

    def _looks_up(self, merge: cst.Call, right: cst.BaseExpression) -> bool:
        """Whether it is a left join to a table that has one row for each key."""
        named = keywords(merge)
        if "on" not in named or literal(named.get("how")) != "left" or "sort" in named:
            return False
        if isinstance(right, cst.Name):
            if any(change.moves_rows for _, change in self.outline.changed_since_binding(right)):
                return False
            right = self.outline.definition(right) or right
        while called(right) in _RELABELS and (owner := receiver(right)):
            right = owner
        grouping = grouping_of(right) if called(right) in knowledge.AGGREGATES else None
        by, keys = argument(grouping, 0, "by") if grouping else None, strings(named["on"])
        return by is not None and (strings(by) == keys if keys else self._is_still(named["on"], by))

    def is_library_function(self, call: cst.Call) -> bool:
        name = root(call.func)
        if not name or any(isinstance(n, cst.Call | cst.Subscript) for n in walk(call.func)):
            return False
        if isinstance(call.func, cst.Name) and not self.outline.is_bound(name.value):
            return True
        return self.outline.imported(call.func, self.outline.step(call)) is not None

    def is_one_column(self, node: cst.BaseExpression) -> bool:
        for current in self.lineage(node):
            if isinstance(current, cst.Subscript):
                index = indices(current)[-1]
                if isinstance(index, cst.Name) and not self.outline.definition(index):
                    step = self.outline.binder(index.value, self.outline.step(index))
                    return step is not None and isinstance(step.node, cst.For)
                return isinstance(literal(self.outline.definition(index) or index), str)
            if isinstance(current, cst.Attribute) and current.attr.value != "values":
                return True
        return False

    def may_be_sparse(self, data: cst.BaseExpression) -> bool:
        for node in self.lineage(data):
            if called(node) in ("list", "tolist", "to_list") or isinstance(node, cst.ListComp):
                return False
            if called(node) in knowledge.MAYBE_SPARSE:
                return True
        return False

    def is_view(self, node: cst.BaseExpression) -> bool:
        """Whether it is a table's groups or windows, rather than rows."""
        return any(called(each) in knowledge.VIEWS for each in self.lineage(node))

    def is_matrix(self, node: cst.BaseExpression) -> bool:
        """Whether it surely has two axes."""
        for current in self.lineage(node):
            if isinstance(current, cst.Subscript):
                index = indices(current)[-1]
                made = self.outline.definition(index) or index
                if self.is_mask(index) or isinstance(made, cst.Slice):
                    return self.is_matrix(without_indexer(current.value))
                return isinstance(made, cst.List | cst.ListComp)
            if isinstance(current, cst.Attribute) and current.attr.value != "values":
                return False
            if isinstance(current, cst.Call):
                if called(current) in knowledge.MATRICES or drops_columns(current):
                    return True
                if called(current) in ("apply", "reshape", "expand_dims", "list"):
                    return False
        whole = self.divided(current)
        return whole is not None and self.is_matrix(whole)

    def is_pandas(self, node: cst.BaseExpression) -> bool | None:
        """True for a frame or a series, False for an array, and None if it is not plain."""
        for current in self.lineage(node):
            name = current.attr.value if isinstance(current, cst.Attribute) else called(current)
            if name == "values" or name in knowledge.TO_ARRAY:
                return None if "list" in name or "sequences" in name else False
            if (
                name in knowledge.TO_PANDAS
                or name.startswith("read_")
                or self._acts_as_frame(current)
            ):
                return True
            if name in knowledge.FRAME_MEMBERS:
                return True
            if name in knowledge.BOOSTER_TABLES or isinstance(current, cst.ListComp):
                return None
        whole = self.sliced(current) or self.masked(current) or self.divided(current)
        return self.is_pandas(whole) if whole else None

    def _acts_as_frame(self, node: cst.BaseExpression) -> bool:
        """Whether a variable is used, with this value, in a way that only pandas allows."""
        outline = self.outline
        made = (
            outline.binder(node.value, outline.step(node)) if isinstance(node, cst.Name) else None
        )
        uses = outline.readers(code(node), made) if made else []
        members = (outline.parent[use] for use in uses if outline.binders(use) == [made])
        return any(
            isinstance(m, cst.Attribute) and m.attr.value in knowledge.FRAME_MEMBERS
            for m in members
        )

    def side_by_side(self, node: cst.BaseExpression) -> list[cst.BaseExpression]:
        if not isinstance(node, cst.Call):
            return []
        if (owner := receiver(node)) and len(positional(node)) == 1 and _joins_by_index(node):
            return [owner, positional(node)[0]] if self.is_pandas(owner) else []
        across = called(node) in knowledge.END_TO_END and literal(argument(node, 1, "axis")) == 1
        parts = items(argument(node, 0)) if across or called(node) in knowledge.SIDE_BY_SIDE else []
        name = self.outline.imported(node.func, self.outline.step(node)) if parts else None
        if called(node) == "hstack" and not (name or "").startswith("scipy."):
            # NumPy puts vectors end to end.
            return parts if any(map(self.is_matrix, parts)) else []
        return parts

    def blocks(self, node: cst.BaseExpression | None) -> list[cst.BaseExpression]:
        """The operands of a concatenation of rows."""
        if isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Add):
            left = self.blocks(node.left)
            sides = [self.outline.definition(side) or side for side in (node.left, node.right)]
            lists = any(
                called(side) in ("list", "tolist", "to_list")
                or isinstance(side, cst.List | cst.ListComp)
                for side in sides
            )
            return [*(left or [node.left]), node.right] if left or lists else []
        if not isinstance(node, cst.Call) or self.side_by_side(node):
            return []
        if called(node) in knowledge.END_TO_END:
            return items(argument(node, 0))
        if called(node) == "append" and (owner := receiver(node)):
            is_function = self.is_library_function(node)
            return positional(node)[:2] if is_function else [owner, *positional(node)[:1]]
        return []

    def sliced(self, node: cst.CSTNode) -> cst.BaseExpression | None:
        """The operand of `rows[:n]`, `rows.iloc[:n, ...]` or `rows.head(n)`."""
        if isinstance(node, cst.Call) and called(node) == "head" and positional(node):
            return receiver(node)
        if not isinstance(node, cst.Subscript):
            return None
        first = indices(node)[0]
        by_label = isinstance(node.value, cst.Attribute) and node.value.attr.value == "loc"
        if isinstance(first, cst.Slice) and not first.step and not by_label:
            return without_indexer(node.value)
        return None

    def arranged(self, node: cst.CSTNode) -> cst.BaseExpression | None:
        """The frame that is sorted, sampled, or cleared of the gaps in named columns."""
        if not isinstance(node, cst.Call) or self.is_library_function(node):
            return None
        drops = called(node) == "dropna" and "subset" in keywords(node)
        return receiver(node) if drops or called(node) in ("sort_values", "sample") else None

    def divided(self, part: cst.CSTNode, *, training: bool = False) -> cst.BaseExpression | None:
        """What a split was given, if this variable is one of its parts, or its training part."""
        outline = self.outline
        step = (
            outline.binder(part.value, outline.step(part)) if isinstance(part, cst.Name) else None
        )
        split = value_of(step.node) if step else None
        if not step or not isinstance(split, cst.Call) or called(split) != knowledge.SPLIT:
            return None
        names = [code(name) for name in items(target_of(step.node))]
        if code(part) not in (names[::2] if training else names):
            return None
        return argument(split, names.index(code(part)) // 2)

    def masked(self, node: cst.CSTNode | None) -> cst.BaseExpression | None:
        """The operand of `rows[test]` or `rows.loc[test, ...]`."""
        if isinstance(node, cst.Subscript) and self.is_mask(indices(node)[0]):
            is_number = literal(indices(node)[0]) is not ...
            return None if is_number else without_indexer(node.value)
        return None


def _joins_by_index(call: cst.Call) -> bool:
    named = {key: literal(value) for key, value in keywords(call).items()}
    is_merge = called(call) == "merge" and named == {"left_index": True, "right_index": True}
    return is_merge or (called(call) == "join" and not named)


def counted(node: cst.CSTNode) -> cst.BaseExpression | None:
    """The operand of `len(rows)` or `rows.shape[0]`."""
    if isinstance(node, cst.Call) and called(node) == "len":
        return argument(node, 0)
    if isinstance(node, cst.Subscript) and isinstance(node.value, cst.Attribute):
        if node.value.attr.value == "shape" and literal(indices(node)[0]) == 0:
            return node.value.value
    return None


def grouping_of(call: cst.CSTNode) -> cst.Call | None:
    """The `groupby` that a method is called on, past a choice of columns."""
    node = receiver(call)
    while isinstance(node, cst.Subscript | cst.Attribute):
        node = node.value
    return node if isinstance(node, cst.Call) and called(node) == "groupby" else None


def without_indexer(node: cst.BaseExpression) -> cst.BaseExpression:
    indexes = isinstance(node, cst.Attribute) and node.attr.value in ("loc", "iloc")
    return node.value if indexes else node  # type: ignore[attr-defined]
