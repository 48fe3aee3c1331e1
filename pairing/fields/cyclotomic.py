"""The cyclotomic subgroup of Fp^k, of order Φk(p), where inverses and squares are cheap.

Φk is the k-th cyclotomic polynomial: for k = 12, the order is p⁴ − p² + 1. The easy part of a final
exponentiation lands in this subgroup, and it contains GT. The norm of any of its elements to any
proper subfield is 1, and every shortcut here follows from that.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from operator import index, mul
from typing import Self, TypeVar

import gmpy2

from pairing.fields.compressed import Compressed, decompress, square_in_Fq2
from pairing.fields.element import Element, Field
from pairing.fields.quadratic import QuadraticField
from pairing.fields.tower import SexticTower, Tower
from pairing.formula import formula, operation
from pairing.formula.comparing import Exact
from pairing.formula.powers import cheapest_digits, cheapest_positive_digits, power, weight
from pairing.formula.structure import Composite

G = TypeVar("G", bound="Cyclotomic")

# In units of one square in Fq: a compressed square saves 3, each decompression costs about 12,
# and the inversion that the decompressions share costs about 30.
_SAVING, _DECOMPRESSION, _INVERSION = 3, 12, 30


@dataclass(frozen=True, eq=False)
class Cyclotomic(Composite, Exact):
    """An element `value` of `tower.top` that is known to lie in the cyclotomic subgroup.

    That is not checked: on any other `value`, squares and inverses are wrong. It has `*`, `/` and
    `**`, and uses the cheapest square and inverse that its tower allows. Multiplying it by anything
    but another `Cyclotomic` raises `TypeError`.

    In these examples the field has 7⁶ elements, and the subgroup has Φ6(7) = 43. So the power
    2736 = (7⁶ − 1)/43 maps the field onto the subgroup.

    >>> from pairing.fields import PrimeField
    >>> tower = SexticTower(PrimeField(7), 3)
    >>> g = Cyclotomic(tower, (1 + tower.w) ** 2736)
    >>> (g**5).value == g.value**5, (g**43).value
    (True, 1)
    """

    tower: Tower
    value: Element

    @property
    def field(self) -> Field:
        """The field that `value` lies in.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> Cyclotomic(tower, tower.top.one).field.name
        'Fp6'
        """
        return self.tower.top

    def with_value(self, value: Element) -> Self:
        """Another element of the same subgroup, of this class. It is not checked either.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> g = Cyclotomic(tower, (1 + tower.w) ** 2736)
        >>> g.with_value(g.value**2) == g * g
        True
        """
        return type(self)(self.tower, value)

    def __eq__(self, other: object) -> bool:
        return self.value == (other.value if isinstance(other, Cyclotomic) else other)

    def __hash__(self) -> int:
        return hash(self.value)

    def __mul__(self, other: Self) -> Self:
        if not isinstance(other, Cyclotomic):
            raise TypeError("a Cyclotomic is multiplied by another; for anything else, use .value")
        return self.with_value(self.value * other.value)

    def __truediv__(self, other: Self) -> Self:
        return self * other.inverse()

    def inverse(self) -> Self:
        """1/g. The norm of g to a subfield is 1, so 1/g is the product of its other conjugates.

        In a field of even degree that is one conjugate, which is almost free. Where 3 divides the
        degree it costs about one product, and otherwise several.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> g = Cyclotomic(tower, (1 + tower.w) ** 2736)
        >>> g.inverse().value == g.value.conjugate() == 1 / g.value
        True
        """
        if self.field.degree % 2 == 0:
            return self.with_value(self.value.conjugate())
        return self.with_value(self.value.other_conjugates())

    def frobenius(self, n: int = 1) -> Self:
        """g^(q^n), where q is the size of the field at the bottom of the tower.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> g = Cyclotomic(tower, (1 + tower.w) ** 2736)
        >>> g.frobenius(2) == g**49
        True
        """
        return self.with_value(self.value.frobenius(n))

    def pth_power(self, n: int = 1) -> Self:
        """g^(p^n). It differs from `frobenius` only in characteristics 2 and 3.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> g = Cyclotomic(tower, (1 + tower.w) ** 2736)
        >>> g.pth_power() == g**7
        True
        """
        return self.with_value(self.value.pth_power(n))

    def square(self) -> Self:
        """g², by the formula that `squaring_in` chooses: `granger_scott_square`, in Fp12.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> g = Cyclotomic(tower, (1 + tower.w) ** 2736)
        >>> g.square() == g * g
        True
        """
        return squaring_in(self.tower)(self)

    def __pow__(self, n: int) -> Self:
        """g^n, by the method that `_cheapest_power` chooses for n.

        A long n with few bits set, such as the seed of BLS12-381, takes Karabina's squares, which
        work on four of the six coefficients (`compressed.py`). Any other n takes
        square-and-multiply with a table of small odd powers.
        """
        n = index(n)
        if n < 0:
            return (self**-n).inverse()
        if n == 0:
            return self.with_value(self.field.one)
        if n == 1:
            return self
        if n == 2:
            return self.square()
        digits, compresses = _cheapest_power(n, self.field.degree, bool(self.tower.sextic))
        return self.compressed_power(digits) if compresses else self.windowed_power(digits)

    @formula
    def windowed_power(self, digits: Sequence[int]) -> Self:
        """g^n for n = Σ digits[i]·2^i. Each digit is 0 or odd, and the last is not 0.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> g = Cyclotomic(tower, (1 + tower.w) ** 2736)
        >>> g.windowed_power([-3, 0, 0, 1]).value == g.value**5
        True
        """
        return power(self, digits, type(self).square, mul, type(self).inverse)

    @formula
    def compressed_power(self, digits: Sequence[int]) -> Self:
        """g^n for n = Σ digits[i]·2^i, with two or more digits in {−1, 0, 1}, the last not 0.

        Every g^(2^i) is computed in the form of `compressed.py`. Those whose digit is not 0 are
        then decompressed together (Aranha et al., section 5.2). Raises `TypeError` unless the tower
        is sextic.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> g = Cyclotomic(tower, (1 + tower.w) ** 2736)
        >>> g.compressed_power([-1, 0, 0, 1]).value == g.value**7
        True
        """
        square = Compressed.of(_sextic(self), self.value)
        needed = []
        for digit in digits[1:]:
            square = square.square()
            if digit:
                needed.append(square)
        factors = [self] * abs(digits[0])  # the lowest digit needs no square
        factors += [self.with_value(g) for g in decompress(needed)]
        signed = zip(factors, [digit for digit in digits if digit], strict=True)
        return reduce(mul, [g if sign > 0 else g.inverse() for g, sign in signed])


class WithoutCompression(Cyclotomic):
    """A `Cyclotomic` whose powers never compress, and so take no inversion and no branch.

    >>> from pairing.fields import PrimeField
    >>> tower = SexticTower(PrimeField(7), 3)
    >>> g = WithoutCompression(tower, (1 + tower.w) ** 2736)
    >>> (g**1024).value == g.value**1024
    True
    """

    def __pow__(self, n: int) -> Self:
        return self.windowed_power(cheapest_digits(index(n))) if n > 2 else super().__pow__(n)


@lru_cache(maxsize=64)  # a hard part raises to the same seed many times
def _cheapest_power(n: int, k: int, is_sextic: bool) -> tuple[tuple[int, ...], bool]:
    """How to raise to n > 2 in this subgroup of Fp^k: by which digits, and whether to compress."""
    if not has_cheap_inverses(k):
        return tuple(cheapest_positive_digits(n)), False
    digits = cheapest_digits(n, widths=[2])  # every digit is −1, 0 or 1
    if is_sextic and _SAVING * len(digits) > _DECOMPRESSION * weight(digits) + _INVERSION:
        return tuple(digits), True
    return tuple(cheapest_digits(n)), False


def has_cheap_inverses(k: int) -> bool:
    """Whether an inverse in this subgroup of Fp^k costs about a product or less.

    If so, negative digits in an exponent are worth having.
    """
    return k % 2 == 0 or k % 3 == 0


def squaring_in(tower: Tower) -> Callable[[G], G]:
    """The cheapest formula for a square in the cyclotomic subgroup that this tower allows.

    Where no shortcut applies it is the field's own square, as in Barreto et al. and Dai et al.
    """
    if tower.sextic:
        return granger_scott_square
    if tower.degree in (2, 4):
        return norm_one_square
    return plain_square


@formula
@operation("cyclotomic_sqr")
def granger_scott_square(g: G) -> G:
    """g² in a sextic tower, by Granger and Scott, "Faster squaring in the cyclotomic subgroup of
    sixth degree extensions".

    Write g = A + B·t + C·t² over Fq2, where t³ = s and a bar is the conjugate over Fq. Then

        g² = (3A² − 2Ā) + (3s·C² + 2B̄)·t + (3B² − 2C̄)·t².

    The last two terms are the compressed square. The cost is in Fq.

    Cost: 9 sqr + 6 reduce.
    """
    tower = _sextic(g)
    g0, _, _, g1, _, _ = tower.by_powers(g.value)
    A0, A1 = square_in_Fq2(tower, g0, g1)
    h0 = 2 * (A0 - g0) + A0
    h1 = 2 * (A1 + g1) + A1
    h = Compressed.of(tower, g.value).square()
    return g.with_value(tower.from_powers([h0, h.g2, h.g4, h1, h.g3, h.g5]))


@formula
@operation("cyclotomic_sqr")
def norm_one_square(g: G) -> G:
    """(a + b·w)² where w² = β, by Stam and Lenstra, "Efficient subgroup exponentiation in quadratic
    and sixth degree extensions".

    The norm a² − β·b² is 1, so a² is known from b². The cost is in the field of a and b.

    Cost: 2 sqr + 2 reduce.
    """
    assert isinstance(g.field, QuadraticField)
    (a, b), β = g.value.coefficients, g.field.nonresidue
    bb = b**2
    βbb = β * bb
    aa = βbb + 1
    return g.with_value(g.field.element(aa + βbb, (a + b) ** 2 - aa - bb))


@formula
def plain_square(g: G) -> G:
    """g² by the field's own square, where the tower has no shortcut."""
    return g.with_value(g.value.square())


def _sextic(g: Cyclotomic) -> SexticTower:
    if g.tower.sextic is None:
        raise TypeError(f"compressed squares need a sextic tower, and {g.field.name} is not one")
    return g.tower.sextic


@cache
def cyclotomic_polynomial(k: int) -> tuple[int, ...]:
    """The coefficients of Φk, lowest first: x^k − 1, divided by Φd for each proper divisor d."""
    quotient = [-1, *[0] * (k - 1), 1]
    for d in range(1, k):
        if k % d == 0:
            quotient = divided_exactly(quotient, cyclotomic_polynomial(d))
    return tuple(quotient)


def divided_exactly(dividend: Sequence[int], monic: Sequence[int]) -> list[int]:
    """The quotient of two polynomials, lowest coefficient first. The division must be exact."""
    rest, degree = list(dividend), len(monic) - 1
    for top in reversed(range(degree, len(rest))):
        for j in range(degree):
            rest[top - degree + j] -= rest[top] * monic[j]
    return rest[degree:]


def cyclotomic_order(k: int, q: int) -> int:
    """Φk(q), the order of the cyclotomic subgroup of the field of q^k elements."""
    return sum(c * q**j for j, c in enumerate(cyclotomic_polynomial(k)))


def cyclotomic_residual(f: Element) -> Element:
    """A value that is 0 if f is in the cyclotomic subgroup, and for no other f except perhaps 0.

    f^Φk(q) = 1 takes only Frobenius maps and products, once the negative terms of Φk are moved to
    the right-hand side: for k = 12 it reads f^(q⁴)·f = f^(q²).
    """
    k = f.field.degree
    if k % 2 and len(f.field.subfields) == 1 and gmpy2.is_prime(k):
        return f.field(f.norm() - 1)  # Φk(q) = 1 + q + … + q^(k−1), and the norm has a short chain
    sides = []
    for sign in (1, -1):
        powers = [j for j, c in enumerate(cyclotomic_polynomial(k)) for _ in range(sign * c)]
        sides.append(reduce(mul, map(f.frobenius, powers)) if powers else f.field.one)
    return sides[0] - sides[1]
