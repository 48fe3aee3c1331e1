"""The first half of a pairing: checking the points, and sharing loops among the pairs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce
from itertools import islice
from operator import mul
from typing import Any

from pairing.fields import Element
from pairing.formula.counting import note_pairings
from pairing.formula.program import Entry
from pairing.groups import bases
from pairing.groups.checks import check_coefficients
from pairing.groups.coefficients import coefficients
from pairing.groups.parameters import CurveParameters
from pairing.groups.points import GroupPoint, PreparedPoint
from pairing.groups.target import MillerValue
from pairing.groups.values import Value

Pairable = GroupPoint | PreparedPoint
Pair = tuple[Pairable, Pairable]
_Term = tuple[tuple[Any, Any], GroupPoint, GroupPoint]  # what an entry takes, then P and Q


class MillerLoops(CurveParameters):
    """The part of `Curve` that takes points to Miller values."""

    def prepare(self, Q: GroupPoint) -> PreparedPoint:
        """Store the Miller loop's lines for a point that will be paired many times.

        `pair` takes the result in place of the point. Give a point of G2; or of G1 if the curve's
        pairing is Tate's, since that loop draws its lines from P. Any point of G2 is accepted, even
        where nothing can be stored for it. Any other argument raises `TypeError`.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> c.pair(c.G1.generator, c.prepare(c.G2.generator)) == c.GT.generator
        True
        """
        walks = getattr(self, self._scheme.walks_in)._holds(Q)
        if not walks:
            self.G2._require(Q, "the point to prepare")
        if not walks or Q.is_identity or not self._stores_lines():
            return PreparedPoint(Q, None)
        return PreparedPoint(Q, self._lines._call(self._runner.entries.prepare, Q))

    def miller_loop(self, P: Pairable, Q: Pairable) -> MillerValue:
        """The first half of `pair`, for the same points. It gives a `MillerValue`, not yet in GT.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> c.final_exponentiation(c.miller_loop(c.G1.generator, c.G2.generator)) == c.GT.generator
        True
        """
        f = self._miller_product([(P, Q)])
        return self._miller_values._load(self.GT.identity.to_ints()) if f is None else f

    def miller_value(self, f: Element | Iterable[int], basis: str = "tower") -> MillerValue:
        """An element of the top field, or its coefficients in a basis of GT, as a Miller value.

        With it you can test a final exponentiation by itself. Raises `ValueError` for 0.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> f = c.miller_value([2, 3] + [0] * 10, "flat")  # 2 + 3w
        >>> c.final_exponentiation(f) == f.to_field() ** ((c.p**12 - 1) // c.r)
        True
        """
        top = self._scheme.top
        if isinstance(f, Element):
            return self._miller_values.from_ints(top(f).to_ints())
        given = coefficients(f)
        check_coefficients("a Miller value", given, top.degree, top.q)
        return self._miller_values.from_ints(bases.to_tower(self._scheme.tower, basis, given))

    def _points_of(self, pair: Pair) -> tuple[GroupPoint, GroupPoint]:
        P, Q = (self._unwrapped(argument)[0] for argument in _two_of(pair))
        self._check_points(P, Q)
        return P, Q

    def _check_points(self, P: GroupPoint, Q: GroupPoint) -> None:
        if not (self.G1._holds(P) and self.G2._holds(Q)):
            if self.G2._holds(P) and self.G1._holds(Q):
                raise TypeError("the arguments are swapped: the G1 point comes first, then G2")
            self.G1._require(P, "the first argument of a pairing")
            self.G2._require(Q, "the second argument of a pairing")

    def _are_finite(self, P: GroupPoint, Q: GroupPoint) -> bool:
        """Check a pairing's arguments, and say whether they can pair to something other than 1."""
        self._check_points(P, Q)
        return not (P.is_identity or Q.is_identity)

    def _miller_product(self, pairs: Iterable[Pair]) -> MillerValue | None:
        plain: list[_Term] = []
        stored: list[_Term] = []
        for pair in pairs:
            first, second = _two_of(pair)
            (P, P_lines), (Q, Q_lines) = self._unwrapped(first), self._unwrapped(second)
            are_finite = self._are_finite(P, Q)
            note_pairings(1, 0)
            if not are_finite:
                continue
            if P_lines or Q_lines:  # only on a symmetric curve can it be either
                stored.append(((Q, P_lines) if P_lines else (P, Q_lines), P, Q))
            else:
                plain.append(((P, Q), P, Q))
        entries = self._runner.entries
        factors = self._shared_loops(entries.miller, plain) if plain else []
        factors += self._shared_loops(entries.stored, stored) if stored else []
        return reduce(MillerValue._times, factors) if factors else None

    def _shared_loops(self, loops: Mapping[int, Entry], terms: list[_Term]) -> list[MillerValue]:
        """Miller values whose product is that of the terms. `loops` has a loop for each size."""
        lanes = self._runner.worker().rows_at_once(loops[1]) if len(terms) > 1 else 1
        factors, remaining = list[MillerValue](), iter(terms)
        for size, number in _loops_for(len(terms), tuple(loops), lanes).items():
            shares = [list(islice(remaining, size)) for _ in range(number)]
            rows = [[x for arguments, _, _ in share for x in arguments] for share in shares]
            values = self._miller_values._call_many(loops[size], rows)
            factors += values if self._scheme.has_prime_order else map(self._mended, values, shares)
        return factors

    def _mended(self, f: MillerValue, terms: list[_Term]) -> MillerValue:
        F = self._miller_values
        if not self._runner.engine.is_zero(f._handle):
            return f
        # A point of small order met an exceptional case of the fast steps.
        values = [self._scheme.miller_value(P.to_affine(), Q.to_affine()) for _, P, Q in terms]
        return F._load(reduce(mul, values).to_ints())

    def _stores_lines(self) -> bool:
        """A loop or a step of the user's may give lines of another shape."""
        return bool(self._scheme.stored_sizes) and self._given.keys().isdisjoint(
            self._scheme.loop_formulas
        )

    def _unwrapped(self, argument: Pairable) -> tuple[GroupPoint, Value | None]:
        """A point, and its stored lines if they are those of this curve's loop."""
        if not isinstance(argument, PreparedPoint):
            return argument, None
        lines = argument._lines
        if lines is not None and lines._space is not self._lines:
            owner = lines.curve
            is_same_loop = owner.loop == self.loop and not owner._given and self._stores_lines()
            lines = lines if is_same_loop else None
        return argument.point, lines


@lru_cache(maxsize=256)
def _loops_for(pairs: int, sizes: tuple[int, ...], lanes: int) -> Counter[int]:
    """How many Miller loops of each size to run, if `lanes` loops of one size go side by side.

    A larger loop shares more squarings, but full lanes gain more than that.

    >>> sizes = 8, 4, 2, 1
    >>> _loops_for(19, sizes, lanes=1), _loops_for(19, sizes, lanes=8)
    (Counter({8: 2, 2: 1, 1: 1}), Counter({2: 9, 1: 1}))
    """
    loops: Counter[int] = Counter()
    for size in sizes:
        batches, pairs = divmod(pairs, size * lanes)
        loops[size] += batches * lanes
    if pairs > lanes / 2:  # enough for one more batch, with some lanes idle
        loops[1], pairs = loops[1] + pairs, 0
    for size in sizes:
        number, pairs = divmod(pairs, size)
        loops[size] += number
    return +loops


def _two_of(pair: Pair) -> Pair:
    try:
        first, second = pair
    except (TypeError, ValueError):
        raise TypeError("give pairs of points, as in [(P1, Q1), (P2, Q2)]") from None
    return first, second
