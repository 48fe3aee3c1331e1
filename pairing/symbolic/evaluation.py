"""Chains that raise to a polynomial E(u, p) with integer coefficients.

A power by u is dear, so each way starts with one ladder f, f^u, f^(u²), … They differ in how they
combine its rungs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, reduce
from math import gcd
from typing import TypeAlias

from pairing.fields.powers import binary_digits, power, signed_digits
from pairing.formula.chain import Step, needed_steps
from pairing.symbolic.polynomials import Vector

Terms: TypeAlias = dict[tuple[int, int], int]
"""The coefficient of p^i·u^j, at (i, j)."""


class Builder:
    """Steps by the exponent that they reach, so that none is made twice. Values are numbers."""

    def __init__(self, cheap_inverses: bool) -> None:
        self.cheap_inverses = cheap_inverses
        self._steps: list[Step] = []
        self._exponents: list[Terms] = [{(0, 0): 1}]
        self._known = {frozenset(self._exponents[0].items()): 0}

    def _reach(self, terms: Terms, step: Step) -> int:
        key = frozenset(term for term in terms.items() if term[1])
        if key not in self._known:
            self._steps.append(step)
            self._exponents.append(dict(key))
            self._known[key] = len(self._steps)
        return self._known[key]

    def _scaled(self, a: int, step: Step, c: int = 1, i: int = 0, j: int = 0) -> int:
        terms = {(m + i, n + j): c * x for (m, n), x in self._exponents[a].items()}
        return self._reach(terms, step)

    def mul(self, a: int, b: int) -> int:
        terms = defaultdict(int, self._exponents[a])
        for monomial, c in self._exponents[b].items():
            terms[monomial] += c
        return self._reach(terms, Step("mul", a, b) if a != b else Step("sqr", a))

    def sqr(self, a: int) -> int:
        return self.mul(a, a)

    def inv(self, a: int) -> int:
        return self._scaled(a, Step("inv", a), c=-1)

    def frobenius(self, a: int, n: int) -> int:
        return self._scaled(a, Step("frobenius", a, n), i=n)

    def seed_power(self, a: int) -> int:
        return self._scaled(a, Step("seed_power", a), j=1)

    def product(self, values: Iterable[int]) -> int:
        return reduce(self.mul, values)

    def power(self, a: int, n: int) -> int:
        """The power by a constant other than 0."""
        signed = self.cheap_inverses and naf_weight(n) < abs(n).bit_count()
        digits = (signed_digits if signed else binary_digits)(abs(n))
        result = power(a, digits, self.sqr, self.mul, self.inv)
        return result if n > 0 else self.inv(result)

    def steps_to(self, value: int) -> tuple[Step, ...]:
        return needed_steps(self._steps, value)


Combiner: TypeAlias = Callable[[Builder, list[int], Terms], int]


def evaluate(builder: Builder, f: int, terms: Terms, combine: Combiner, scale: bool) -> int:
    """f^E. With `scale`, a factor that all the higher coefficients share goes into the ladder."""
    contents = _contents(terms) if scale else [1] * (1 + max(j for _, j in terms))
    ladder = [builder.power(f, contents[0])]
    for j in range(1, len(contents)):
        ladder.append(builder.seed_power(builder.power(ladder[-1], contents[j] // contents[j - 1])))
    rest = {(i, j): c // contents[j] for (i, j), c in terms.items()}
    if builder.cheap_inverses:
        return combine(builder, ladder, rest)
    # One inversion serves all the negative terms.
    positive, negative = ({m: s * c for m, c in rest.items() if s * c > 0} for s in (1, -1))
    parts = [combine(builder, ladder, positive)] if positive else []
    if negative:
        parts.append(builder.inv(combine(builder, ladder, negative)))
    return builder.product(parts)


def _contents(terms: Terms) -> list[int]:
    degree = max(j for _, j in terms)
    return [gcd(*(c for (_, n), c in terms.items() if n >= j)) for j in range(degree + 1)]


def rough_cost(terms: Terms) -> int:
    """The signed bits of the coefficients, once the ladder is scaled. It ranks candidates."""
    contents = _contents(terms)
    return sum(naf_weight(c // contents[j]) for (_, j), c in terms.items())


@cache
def naf_weight(n: int) -> int:
    return ((3 * abs(n) ^ abs(n)) >> 1).bit_count()


def by_coefficient(builder: Builder, ladder: list[int], terms: Terms) -> int:
    """Scott et al.: gather the terms that share a coefficient c into one y_c, then find Π y_c^c
    with a vectorial addition chain.

    The chain is Bos and Coster's: X^a·Y^b = X^(a − b)·(XY)^b for the two largest exponents.
    """
    gathered: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for (i, j), c in sorted(terms.items()):
        gathered[abs(c)][i].append(ladder[j] if c > 0 else builder.inv(ladder[j]))
    y = {
        c: builder.product(
            builder.frobenius(builder.product(rungs), i) for i, rungs in rows.items()
        )
        for c, rows in gathered.items()
    }

    def give(c: int, value: int) -> None:
        y[c] = builder.mul(y[c], value) if c in y else value

    while (a := max(y)) > 1:
        X = y.pop(a)
        b = max(y, default=0)
        if a >= 2 * b or (a % 2 == 0 and a // 2 in y):
            give(a // 2, builder.sqr(X))
            if a % 2:
                give(1, X)
        else:
            give(b, X)
            give(a - b, X)
    return y[1]


def by_digit(builder: Builder, ladder: list[int], terms: Terms) -> int:
    """Fuentes-Castañeda et al.: make each digit λ_i(u) from the nearest values that are already
    made, then multiply the f^(λ_i·p^i).
    """
    n = len(ladder)
    digits = {i: tuple(terms.get((i, j), 0) for j in range(n)) for i, _ in sorted(terms)}
    known = {tuple(int(j == m) for j in range(n)): rung for m, rung in enumerate(ladder)}
    for digit in sorted(digits.values(), key=lambda v: (sum(map(naf_weight, v)), sum(map(abs, v)))):
        _make(builder, known, digit)
    return builder.product(builder.frobenius(known[digit], i) for i, digit in digits.items())


def _make(builder: Builder, known: dict[Vector, int], target: Vector) -> None:
    """Reach a vector greedily, by adding ±2^s times known ones. Partial sums become known."""
    weight = naf_weight if builder.cheap_inverses else int.bit_count
    signs = (1, -1) if builder.cheap_inverses else (1,)

    def distance(v: Vector) -> float:
        return sum(map(weight, v)) if builder.cheap_inverses or min(v) >= 0 else float("inf")

    total, value = (0,) * len(target), None
    while target not in known:
        rest = tuple(t - x for t, x in zip(target, total, strict=True))
        lowest_bits = {c & -c for c in rest if c} | {1}
        moves = [(sign * c, v) for c in sorted(lowest_bits) for v in known for sign in signs]
        c, v = min(moves, key=lambda m: distance(_plus(rest, -m[0], m[1])))
        term = builder.power(known[v], c)
        total, value = _plus(total, c, v), term if value is None else builder.mul(value, term)
        known[total] = value


def _plus(a: Vector, c: int, b: Vector) -> Vector:
    return tuple([x + c * y for x, y in zip(a, b, strict=True)])
