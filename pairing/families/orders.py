"""Group orders and generators on curves y² = x³ + b."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from math import isqrt

import gmpy2

from pairing.curves import Affine, EllipticCurve, Jacobian
from pairing.fields import is_square
from pairing.fields.element import MAX_LISTED

_COUNTABLE = 500
_POINTS_TRIED = 200
_TRIAL_DIVISION = 2**20


def trace_over_extension(t: int, p: int, degree: int) -> int:
    """The trace of Frobenius over Fp^degree, from the trace t over Fp."""
    previous, current = 2, t
    for _ in range(degree - 1):
        previous, current = current, t * current - p * previous
    return current


def extension_orders(p: int, n: int, k: int) -> list[int]:
    """#E(Fp^j) for j from 0 to k, given #E(Fp) = n."""
    return [0] + [p**j + 1 - trace_over_extension(p + 1 - n, p, j) for j in range(1, k + 1)]


def twist_orders(q: int, t: int) -> set[int]:
    """The orders of the six curves y² = x³ + b over Fq, given the trace t of any of them."""
    f = isqrt((4 * q - t * t) // 3)
    traces = t, (t + 3 * f) // 2, (t - 3 * f) // 2
    return {q + 1 + sign * trace for trace in traces for sign in (1, -1)}


def group_order(curve: EllipticCurve, candidates: set[int]) -> int:
    """The number of points, known to be among the candidates. Each point rules some out."""
    if curve.field.order < _COUNTABLE:
        squares = [curve.y_squared(x) for x in curve.field.elements()]
        return 1 + sum(1 + bool(y2) for y2 in squares if is_square(y2))
    for P in islice(curve.points(MAX_LISTED), 0, 2 * _POINTS_TRIED, 2):
        candidates = {n for n in candidates if not (n * Jacobian.of(P)).Z}
        if len(candidates) == 1:
            return candidates.pop()
    raise ValueError(f"the order of {curve} could not be told from that of its twists")


def prime_factors(n: int) -> list[int]:
    """The primes that divide n. All but the largest must be small."""
    factors, divisor = [], 1
    while n > 1 and not gmpy2.is_prime(n):
        while n % (divisor := int(gmpy2.next_prime(divisor))):
            if divisor > _TRIAL_DIVISION:
                raise ValueError("r has two prime factors above 2^20, so it cannot be factored")
        factors.append(divisor)
        n = int(gmpy2.remove(n, divisor)[0])
    return [*factors, n] if n > 1 else factors


def first_generator(curve: EllipticCurve, order: int, r: int, factors: Sequence[int]) -> Affine:
    """[order/r](x, y) for the least x = 1, 2, … that gives order r; y is the smaller root."""
    for x in islice(curve.field.elements(MAX_LISTED), 1, None):
        for P in curve.points_at(x)[:1]:
            G = order // r * Jacobian.of(P)
            if all((r // factor * G).Z for factor in factors):
                generator: Affine = G.to_affine()
                return generator
    raise ValueError(f"{curve} has no point of order r")
