"""Numbers that are not known, but can be compared: `n`, `0.8 * len(X)`, `i + window`."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import count
from typing import NamedTuple

_serial = count().__next__
_MOST_TERMS = 8
_MOST_FACTORS = 3


class Symbol:
    """An unknown positive number. `about` is the rows it counts or the loop it steps through."""

    __slots__ = ("about", "serial")

    def __init__(self, about: Hashable = None) -> None:
        self.about = about
        self.serial = _serial()


Product = tuple[Symbol, ...]


class Amount(NamedTuple):
    """A polynomial over symbols. Rounding is ignored, so `int(0.8 * n)` is `0.8 * n`."""

    constant: float = 0
    terms: frozenset[tuple[Product, float]] = frozenset()

    @staticmethod
    def of(symbol: Symbol) -> Amount:
        return Amount(0, frozenset({((symbol,), 1.0)}))

    def __add__(self, other: Amount) -> Amount:  # type: ignore[override]
        if not other.terms or not self.terms:
            return Amount(self.constant + other.constant, self.terms or other.terms)
        return _collect([((), self.constant + other.constant), *self.terms, *other.terms])

    def __neg__(self) -> Amount:
        return Amount(-self.constant, frozenset((p, -factor) for p, factor in self.terms))

    def __sub__(self, other: Amount) -> Amount:
        if not other.terms:
            return Amount(self.constant - other.constant, self.terms)
        return self + -other

    def __mul__(self, other: Amount) -> Amount:  # type: ignore[override]
        return _collect(
            [
                (tuple(sorted(p + q, key=lambda symbol: symbol.serial)), a * b)
                for p, a in [((), self.constant), *self.terms]
                for q, b in [((), other.constant), *other.terms]
            ]
        )

    def symbols(self) -> list[Symbol]:
        """Oldest first: the order of a set would differ from run to run."""
        found = (symbol for product, _ in self.terms for symbol in product)
        return sorted(found, key=lambda symbol: symbol.serial)

    def factor(self, symbol: Symbol) -> float:
        return next((factor for product, factor in self.terms if product == (symbol,)), 0)

    @property
    def positive(self) -> bool:
        return self._least > 0

    @property
    def negative(self) -> bool:
        return (-self)._least > 0

    def at_most(self, other: Amount) -> bool:
        return (other - self)._least >= 0

    @property
    def _least(self) -> float:
        """The smallest value it can have when every symbol is at least 1."""
        if any(factor < 0 for _, factor in self.terms):
            return float("-inf")
        return self.constant + sum(factor for _, factor in self.terms)


def _collect(terms: list[tuple[Product, float]]) -> Amount:
    factors: dict[Product, float] = {}
    for product, factor in terms:
        factors[product] = round(factors.get(product, 0) + factor, 9)
    constant = factors.pop((), 0)
    kept = frozenset((product, factor) for product, factor in factors.items() if factor)
    if len(kept) > _MOST_TERMS or any(len(product) > _MOST_FACTORS for product, _ in kept):
        return Amount.of(Symbol())
    return Amount(constant, kept)


ZERO = Amount(0)
ONE = Amount(1)
