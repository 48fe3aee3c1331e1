"""The curves of Miyaji, Nakabayashi and Takano, of embedding degree 3, 4 or 6.

q and the trace t are polynomials in l. Complex multiplication can build the curve only if
4q − t² = D·V² for a small D, which is a Pell equation x² − 3D·V² = N with x linear in l.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import gmpy2

from pairing.curves import EllipticCurve, Jacobian
from pairing.fields import PrimeField, is_square, sqrt
from pairing.fields.element import MAX_LISTED
from pairing.fields.prime import MAX_FIELD_BITS
from pairing.formula import uncounted

MAX_DISCRIMINANT = 10**8
"""Beyond this a class polynomial takes minutes."""
_POINTS_TRIED = 24


class Solution(NamedTuple):
    """A prime q, and n = q + 1 − t points, with 4q − t² = D·V²."""

    l: int  # noqa: E741
    q: int
    t: int
    V: int

    @property
    def n(self) -> int:
        return self.q + 1 - self.t


def pell_solutions(d: int, N: int, bits: int) -> list[tuple[int, int]]:
    """All x, y > 0 with x² − d·y² = N and x < 2^bits: base solutions times powers of a unit."""
    from sympy.solvers.diophantine.diophantine import diop_DN

    (u, v), found = map(int, diop_DN(d, 1)[0]), set()
    for x0, y0 in diop_DN(d, N):
        for x, y in ((int(x0), int(y0)), (int(x0), -int(y0))):
            found.add((abs(x), abs(y)))
            while v and (x.bit_length() <= bits or x * y < 0):  # until x only grows
                x, y = u * x + d * v * y, v * x + u * y
                found.add((abs(x), abs(y)))
    return sorted((x, y) for x, y in found if x and y and x.bit_length() <= bits)


def solutions(k: int, D: int) -> Iterator[Solution]:
    """Those with a prime q above 3, by increasing size."""
    if k not in (3, 4, 6):
        raise ValueError(f"an MNT curve has the embedding degree 3, 4 or 6, not {k}")
    if not 0 < D <= MAX_DISCRIMINANT:
        raise ValueError(f"the discriminant D must be from 1 to the limit of {MAX_DISCRIMINANT}")
    for size, V in pell_solutions(3 * D, 24 if k == 3 else -8, MAX_FIELD_BITS // 2):
        for x in (size, -size):
            l = x // 3 if k == 4 else (x + 1) // 6  # noqa: E741
            if k == 3 and x % 6 == 3 and x > 0:  # x = 6l + 3, and its mirror 6l − 3
                candidates = [(j, 12 * j * j - 1, s * 6 * j - 1) for j, s in ((l, 1), (l + 1, -1))]
            elif k == 4 and x > 0:  # x = 3l + 2 or 3l + 1
                candidates = [(l, l * l + l + 1, -l if x % 3 == 2 else l + 1)]
            elif k == 6 and x % 6 == 5:  # x = 6l − 1, for l of either sign
                candidates = [(abs(l), 4 * l * l + 1, 1 + 2 * l)]
            else:
                continue
            for l, q, t in candidates:  # noqa: E741
                if q > 3 and 4 * q - t * t == D * V * V and gmpy2.is_prime(q):
                    yield Solution(l, q, t, V)


@uncounted()
def complex_multiplication(D: int, q: int, n: int) -> tuple[int, int]:
    """a and b such that y² = x³ + a·x + b has n points over Fq, with a = −3 where that can be.

    Its j-invariant is the least root modulo q of the class polynomial of −D, or of −4D.
    """
    from flint import fmpz_mod_poly_ctx, fmpz_poly

    F = PrimeField(q)
    class_polynomial = fmpz_poly.hilbert_class_poly(-D if D % 4 in (0, 3) else -4 * D)
    roots = fmpz_mod_poly_ctx(q)([*class_polynomial.coeffs()]).roots()
    for j in map(F, sorted(int(root) for root, _ in roots)):
        twists = (F(c) for c in range(1, q))
        if j == 0 or j == 1728:
            candidates = ((c, F.zero) if j else (F.zero, c) for c in twists)
        else:
            κ = j / (1728 - j)
            first = [root := sqrt(-1 / κ), -root] if is_square(-κ) else []
            candidates = ((3 * κ * c**2, 2 * κ * c**3) for c in (*first, *islice(twists, 200)))
        for a, b in islice(candidates, 200):
            if _has_order(EllipticCurve(F, a=a, b=b), n):
                return -3 if a == -3 else a.to_ints()[0], b.to_ints()[0]
    raise ValueError(f"complex multiplication by −{D} gives no curve with {n} points")


def _has_order(E: EllipticCurve, n: int) -> bool:
    """Of a few possible orders, n is the one that kills every point that is tried."""
    if E.field.p < 200:
        return 1 + sum(1 for _ in E.points()) == n
    return not any(
        (n * Jacobian.of(P)).Z for P in islice(E.points(MAX_LISTED), 0, _POINTS_TRIED, 2)
    )
