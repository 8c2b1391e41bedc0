"""Whether two sets of rows share any. The answer may be that it is unknown."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable
from enum import Enum
from typing import Any, NamedTuple

from leaklint.flow.amounts import ZERO, Amount
from leaklint.flow.clock import Loop
from leaklint.flow.rows import TEST, Comparison, Other, Part, Piece, Rows, Span, opposite


class Relation(Enum):
    DISJOINT = "disjoint"
    OVERLAP = "overlap"
    UNKNOWN = "unknown"


class Separation(NamedTuple):
    """Why scored rows count as held out from training rows."""

    # None when they come from different sources.
    held: Part | None
    kept: Part | None
    sure: bool


def relate(first: Rows, second: Rows) -> Relation:
    answers = [(a, b, _pieces(a, b)) for a in first.pieces for b in second.pieces]
    shared = [(a, b) for a, b, answer in answers if answer is Relation.OVERLAP]
    if any(not _picks_a_source(a, b) for a, b in shared):
        return Relation.OVERLAP
    # A mask on a concatenation may leave nothing of one block, unless every block is shared.
    if shared and (within(first, second) or within(second, first)):
        inner = first if within(first, second) else second
        if len(inner.sources) > 1:
            return Relation.OVERLAP
    if all(answer is Relation.DISJOINT for _, _, answer in answers):
        return Relation.DISJOINT
    return Relation.UNKNOWN


def overlap(first: Rows, second: Rows) -> bool:
    return relate(first, second) is Relation.OVERLAP


def within(inner: Rows, outer: Rows) -> bool:
    return all(
        any(
            a.source.root is b.source.root and all(_implied(q, a) for q in b.parts)
            for b in outer.pieces
        )
        for a in inner.pieces
    )


def same(first: Rows, second: Rows) -> bool:
    return within(first, second) and within(second, first)


def related(first: Rows, second: Rows) -> bool:
    return any(a.source.root is b.source.root for a in first.pieces for b in second.pieces)


def separation(trained: Rows, scored: Rows) -> Separation | None:
    """How the scored rows are held out, or None if they are not, or not visibly."""
    found = Separation(None, None, sure=True)
    for a in trained.pieces:
        for b in scored.pieces:
            if a.source.root is not b.source.root:
                continue
            divided = _divided(a, b)
            if divided is None:
                return None
            if found.held is None or not divided.sure:
                found = divided
    return found


def _divided(trained: Piece, scored: Piece) -> Separation | None:
    if kept := _leaves_out(trained, scored):
        return Separation(kept.cut.all_of[-1], kept, sure=True)
    if held := _leaves_out(scored, trained):
        return Separation(held, held.cut.all_of[-1], sure=True)
    assumed = None
    for held in sorted(scored.parts - trained.parts, key=lambda part: part.made):
        for kept in sorted(trained.parts - scored.parts, key=lambda part: part.made):
            if held.cut is kept.cut:
                answer = _sides(kept.side, held.side)
                if answer is Relation.DISJOINT:
                    return Separation(held, kept, sure=True)
                if answer is Relation.UNKNOWN and _loops(kept.side) == _loops(held.side):
                    assumed = assumed or Separation(held, kept, sure=False)
    return assumed


def _leaves_out(piece: Piece, other: Piece) -> Part | None:
    """A part that holds the rows which fail one of some tests, all of which the other passed."""
    found = (
        part
        for part in piece.parts
        if part.cut.all_of and part.side == TEST and other.parts.issuperset(part.cut.all_of)
    )
    return min(found, key=lambda part: part.made, default=None)


def _picks_a_source(a: Piece, b: Piece) -> bool:
    return any(not p.cut.shuffled and _mixed(p) for p in a.parts ^ b.parts)


def _mixed(part: Part) -> bool:
    return part.cut.kind in ("mask", "slice", "opaque") and len(part.cut.parent.sources) > 1


def _implied(part: Part, piece: Piece) -> bool:
    if part in piece.parts:
        return True
    outer = part.side
    return isinstance(outer, Span) and any(
        own.cut is part.cut
        and isinstance(own.side, Span)
        and outer.start.at_most(own.side.start)
        and own.side.stop.at_most(outer.stop)
        for own in piece.parts
    )


def _pieces(a: Piece, b: Piece) -> Relation:
    if a.source.root is not b.source.root:
        return Relation.DISJOINT
    if _leaves_out(a, b) or _leaves_out(b, a):
        return Relation.DISJOINT
    only_a, only_b = a.parts - b.parts, b.parts - a.parts
    answers = {(p, q): _sides(p.side, q.side) for p in only_a for q in only_b if p.cut is q.cut}
    if Relation.DISJOINT in answers.values():
        return Relation.DISJOINT
    if Relation.UNKNOWN in answers.values():
        return Relation.UNKNOWN
    settled = {part for parts in answers for part in parts}
    if all(_independent(p, q) for p in only_a - settled for q in only_b - settled):
        return Relation.OVERLAP
    return Relation.UNKNOWN


def _independent(p: Part, q: Part) -> bool:
    """A random part takes some rows from any other, unless both follow one seed."""
    first, second = p.cut, q.cut
    if "opaque" in (first.kind, second.kind):
        return False
    if first.seed is not None and (first.seed, first.stratified) == (
        second.seed,
        second.stratified,
    ):
        return first.parent.resampled != second.parent.resampled
    return any(cut.shuffled or cut.kind == "folds" for cut in (first, second))


def _sides(first: Hashable, second: Hashable) -> Relation:
    if opposite(first) == second:
        return Relation.DISJOINT
    if isinstance(first, Span) and isinstance(second, Span):
        return _spans(first, second)
    if isinstance(first, Comparison) and isinstance(second, Comparison):
        return _comparisons(first, second)
    if isinstance(first, Other) or isinstance(second, Other):
        return Relation.UNKNOWN
    # Named and numbered sides are the shares of one division; any others are unknown indices.
    shares = isinstance(first, (str, int)) and isinstance(second, (str, int))
    return Relation.DISJOINT if shares else Relation.UNKNOWN


def _spans(a: Span, b: Span) -> Relation:
    if a.stop.at_most(b.start) or b.stop.at_most(a.start):
        return Relation.DISJOINT
    if _loops(a) or _loops(b):
        return Relation.OVERLAP if a.start == b.start != ZERO else Relation.UNKNOWN
    if a.start == b.start or a.stop == b.stop:
        return Relation.OVERLAP
    if _reaches_into(a, b) and _reaches_into(b, a):
        return Relation.OVERLAP
    return Relation.UNKNOWN


def _reaches_into(a: Span, b: Span) -> bool:
    """Whether `a` surely ends past the start of `b`, by more than a window's history."""
    excess = a.stop - b.start
    if not a.stop.terms and not b.start.terms:
        return excess.constant > 1
    lengths = [s for s in excess.symbols() if isinstance(s.about, Rows)]
    return (
        bool(lengths) and Amount(0, excess.terms).positive and excess.constant >= -b.start.constant
    )


def _loops(side: Hashable) -> set[Loop]:
    if not isinstance(side, Span):
        return set()
    return {s.about for bound in side for s in bound.symbols() if isinstance(s.about, Loop)}


_HOLDS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "in": lambda value, options: value in options,
    "not in": lambda value, options: value not in options,
}


def _comparisons(a: Comparison, b: Comparison) -> Relation:
    if a.bound == b.bound:
        exclusive = {a.operator, b.operator} in ({"<", ">"}, {"<", "=="}, {">", "=="})
        if exclusive:
            return Relation.DISJOINT
    if not all(isinstance(side.bound, (str, int, float, frozenset)) for side in (a, b)):
        return Relation.UNKNOWN
    try:
        return _constant_comparisons(a, b) or _constant_comparisons(b, a) or Relation.UNKNOWN
    except TypeError:
        return Relation.UNKNOWN


def _constant_comparisons(a: Comparison, b: Comparison) -> Relation | None:
    if a.operator in ("==", "in"):
        values = a.bound if isinstance(a.bound, frozenset) else {a.bound}
        shared = any(_HOLDS[b.operator](value, b.bound) for value in values)
        return Relation.OVERLAP if shared else Relation.DISJOINT
    if a.operator[0] == "<" and b.operator[0] == ">":
        if _HOLDS[">"](a.bound, b.bound):
            return Relation.OVERLAP
        return Relation.DISJOINT if _HOLDS["<"](a.bound, b.bound) else None
    return None
