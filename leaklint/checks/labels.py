"""Whether a value was computed from the label."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from leaklint.flow.lineage import Column, Learned, Read
from leaklint.flow.table import Table


def label_columns(label: Table | None) -> list[Column]:
    """The label's columns that are made of named cells."""
    columns = label.columns.values() if label and not label.rest else ()
    return [c for c in columns if c.reads and all(read.name is not None for read in c.reads)]


def determines(reads: Iterable[Read], label: Column) -> bool:
    """Whether these cells include all that the label is computed from."""
    reads = list(reads)
    # A concatenation or a join leaves it open which source a named column came from.
    alike: dict[object, list[Read]] = defaultdict(list)
    for cell in label.reads:
        alike[cell.name, cell.first, cell.last].append(cell)
    return all(
        any(read.name is not None and read.covers(cell) for read in reads for cell in cells)
        or all(any(read.covers(cell) for read in reads) for cell in cells)
        for cells in alike.values()
    )


def sees_label(mark: Learned, label: Table | None) -> bool:
    named = [read for read in mark.reads if read.name is not None]
    names = {read.name for read in named}
    return any(c.names <= names and determines(named, c) for c in label_columns(label))


def encodes_label(mark: Learned, label: Table | None) -> bool:
    if "encodes-target" in mark.traits:
        return "supervised" in mark.traits
    by_group = "of-one-value" in mark.traits or (
        "grouped" in mark.traits and "by-own-value" not in mark.traits
    )
    return mark.kind == "statistic" and by_group and sees_label(mark, label)


def shown(name: str | None) -> str:
    """A column's name as the user would know it."""
    if not name:
        return "..."
    if name.startswith("#"):
        return f"[:, {name[1:]}]"
    return "{...}".join(name.partition("#")[0].split("\0")[::2])
