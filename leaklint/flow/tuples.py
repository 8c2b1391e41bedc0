"""Quicker ways to make named tuples, which is most of what an interpretation does."""

from __future__ import annotations

from typing import Any, TypeVar

T = TypeVar("T", bound=tuple[Any, ...])

# `build(Column, (reads, marks, computed))` calls no Python code, but must be given every field.
build = tuple.__new__


def often_replaced(kind: type[T]) -> type[T]:
    """Give a named tuple a `_replace` that looks only at the fields which change."""
    positions = {name: position for position, name in enumerate(vars(kind)["_fields"])}

    def replace(self: T, /, **changes: object) -> T:
        values = list(self)
        for name in changes:
            values[positions[name]] = changes[name]
        return build(kind, values)

    kind._replace = replace  # type: ignore[attr-defined]
    return kind
