"""The final exponentiation: raising the Miller value to the power (p^k − 1)/r.

That exponent is (p^k − 1)/Φk(p) times d = Φk(p)/r, where Φk is the k-th cyclotomic polynomial. For
k = 12 the first factor is (p⁶ − 1)(p² + 1). A power by p is a Frobenius map, which is nearly free,
so the power by that factor is called the *easy part*. Its result lies in the *cyclotomic subgroup*,
of order Φk(p). There, for an even k, an inverse is just a conjugate.

The power by d is the *hard part*. To compute it, d is written in base p, with digits that are
polynomials in the curve's *seed* u, the integer from which p and r are made. Most of the work is
then a few powers by u. A multiple of d may be cheaper, and gives a fixed power of the pairing.

This file has the hard parts of BN and BLS curves, written by hand. `Curve.pair` runs these:

                    by default    with convention="fast"
    BN              bn_scott      bn_fuentes_castaneda
    BLS12, BLS24    bls_exact     bls_hayashida

In them, the comment after a value gives the exponent of f in that value. A power such as `f**u` is
`Cyclotomic.__pow__` in `fields/cyclotomic.py`, which chooses its method from the exponent's bits.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Self

from pairing.fields import Cyclotomic, Element, Tower
from pairing.fields.cyclotomic import cyclotomic_polynomial, divided_exactly, has_cheap_inverses
from pairing.formula import formula, phase
from pairing.formula.chain import Chain
from pairing.formula.integer_chains import integer_chain


@formula
@phase("easy part")
def easy_part(tower: Tower, f: Element) -> Cyclotomic:
    """f^((p^k − 1)/Φk(p)), for an element f of `tower.top`. The result is a `Cyclotomic`.

    For k = 12 this is g^(p² + 1), where g = f^(p⁶ − 1) is the conjugate of f divided by f. Raises
    `ZeroDivisionError` if f is 0.

    >>> from pairing.fields import PrimeField
    >>> tower = Tower(PrimeField(13), 4, 2)
    >>> f = 5 + tower.w
    >>> easy_part(tower, f).value == f ** (13**2 - 1)
    True
    """
    n, terms = easy_factors(f.field.degree)
    f_to_the_pn = f.conjugate() if f.field.degree % 2 == 0 else f.frobenius(n)
    g = f_to_the_pn * f.inverse()  # f^(p^n − 1)
    result = g
    for j, sign in terms:
        g_or_inverse = g if sign > 0 else g.conjugate()
        result = g_or_inverse.frobenius(j) * result
    return Cyclotomic(tower, result)


@cache
def easy_factors(k: int) -> tuple[int, list[tuple[int, int]]]:
    """n, and the terms (j, ±1) for which (p^k − 1)/Φk(p) = (p^n − 1)·(1 + Σ ±p^j).

    >>> easy_factors(12)
    (6, [(2, 1)])
    """
    n = k // next(prime for prime in range(2, k + 1) if k % prime == 0)
    conjugates = [int(j % n == 0) for j in range(k - n + 1)]  # (p^k − 1)/(p^n − 1)
    _, *higher = divided_exactly(conjugates, cyclotomic_polynomial(k))
    return n, [(j, c // abs(c)) for j, c in enumerate(higher, 1) for _ in range(abs(c))]


@dataclass(frozen=True)
class SeededHardPart:
    """A hard part `power(f, u)` with the curve's seed u filled in, so that it is called on f."""

    power: Callable[[Cyclotomic, int], Cyclotomic]
    seed: int

    @phase("hard part")
    def __call__(self, g: Cyclotomic) -> Cyclotomic:
        result = self.power(WithSearchedChains(g.tower, g.value), self.seed)
        return Cyclotomic(g.tower, result.value)


class WithSearchedChains(Cyclotomic):
    """A `Cyclotomic` that searches for a short addition chain where it would have used windows.

    That is for an exponent with many bits set, such as (u − 1)/3. One with few, such as the seed of
    BLS12-381, takes compressed squares and never comes here. The search is slow, so its result is
    kept.
    """

    @formula
    def windowed_power(self, digits: Sequence[int]) -> Self:
        chain = _searched_chain(tuple(digits), self.field.degree)
        return chain.run(self) if chain else super().windowed_power(digits)


@lru_cache(maxsize=64)
def _searched_chain(digits: tuple[int, ...], k: int) -> Chain | None:
    """A chain for the same exponent; or None if the digits were chosen to avoid costly inverses."""
    if not has_cheap_inverses(k):
        return None
    n = sum(digit << i for i, digit in enumerate(digits))
    products_per_inverse = k % 2  # for an even k, an inverse is a conjugate
    return integer_chain(n, inv=products_per_inverse)


@formula
@phase("hard part")
def bn_scott(f: Cyclotomic, u: int) -> Cyclotomic:
    """f^d on a BN curve, by the chain of Scott, Benger, Charlemagne, Dominguez Perez and Kachisa,
    "On the final exponentiation for calculating pairings on ordinary elliptic curves".

    d = p³ + (6u² + 1)p² + (−36u³ − 18u² − 12u + 1)p + (−36u³ − 30u² − 18u − 2), so that
    f^d = y0 · y1² · y2⁶ · y3¹² · y4¹⁸ · y5³⁰ · y6³⁶.

    It takes 3 powers by u, 13 products, 4 squares and 7 Frobenius maps.
    """
    f1 = f ** abs(u)
    f2 = f1 ** abs(u)  # u²
    f3 = f2 ** abs(u)
    a, c = (f1, f3) if u < 0 else (f1.inverse(), f3.inverse())  # −u, −u³

    y0 = f.frobenius(1) * f.frobenius(2) * f.frobenius(3)  # p + p² + p³
    y1 = f.inverse()  # −1
    y2 = f2.frobenius(2)  # u²p²
    y3 = a.frobenius(1)  # −up
    y5 = f2.inverse()  # −u²
    y4 = a * y5.frobenius(1)  # −u − u²p
    y6 = c * c.frobenius(1)  # −u³ − u³p

    A = y6**2 * y4 * y5
    B = y3 * y5 * A
    C = (B**2 * (A * y2)) ** 2  # y2² y3⁴ y4⁶ y5¹⁰ y6¹²
    return (C * y1) ** 2 * (C * y0)


@formula
@phase("hard part")
def bn_fuentes_castaneda(f: Cyclotomic, u: int) -> Cyclotomic:
    """f^(2u(6u² + 3u + 1)·d) on a BN curve, by Fuentes-Castañeda, Knapp and Rodríguez-Henríquez,
    "Faster hashing to G2".

    The exponent is λ0 + λ1·p + λ2·p² + λ3·p³, with λ2 = 12u³ + 6u² + 6u, λ1 = λ2 − 2u,
    λ0 = λ2 + 6u² + 1 and λ3 = λ1 − 1.

    It takes 3 powers by u, 10 products, 3 squares and 3 Frobenius maps.
    """
    f2u = (f**u) ** 2  # 2u
    f6u = f2u**2 * f2u  # 6u
    f6uu = f6u**u  # 6u²
    a = (f6uu**2) ** u * f6uu * f6u  # 12u³ + 6u² + 6u
    b = a / f2u  # 12u³ + 6u² + 4u
    return (a * f6uu * f) * b.frobenius(1) * a.frobenius(2) * (b / f).frobenius(3)


def _bls_tail(g: Cyclotomic, u: int) -> Cyclotomic:
    """g^e, for the exponent e that both hard parts of a BLS curve share.

    For k = 12, e = (u − 1)(u + p)(u² + p² − 1).
    For k = 24, e = (u − 1)(u + p)(u² + p²)(u⁴ + p⁴ − 1).
    """
    k = g.field.degree
    a = g**u / g  # u − 1
    b = a**u * a.frobenius(1)  # (u − 1)(u + p)
    if k == 24:
        b = _even_power(b, u, 2) * b.frobenius(2)
    return _even_power(b, u, k // 6) * b.frobenius(k // 6) / b


def _even_power(g: Cyclotomic, u: int, n: int) -> Cyclotomic:
    """g^(u^n), for an even n."""
    for _ in range(n):
        g = g ** abs(u)
    return g


@formula
@phase("hard part")
def bls_exact(f: Cyclotomic, u: int) -> Cyclotomic:
    """f^d on a BLS12 or BLS24 curve, from d = e·(u − 1)/3 + 1, with the e of `_bls_tail`.

    u is chosen to have few non-zero bits, but (u − 1)/3 has many. So this costs more than
    `bls_hayashida`, which gives the cube of this value.
    """
    return _bls_tail(f ** ((u - 1) // 3), u) * f


@formula
@phase("hard part")
def bls_hayashida(f: Cyclotomic, u: int) -> Cyclotomic:
    """f^(3d) on a BLS12 or BLS24 curve, by Hayashida, Hayasaka and Teruya, "Efficient final
    exponentiation via cyclotomic structure for pairings over families of elliptic curves".

    For k = 12 it takes 5 powers by u, 7 products, 1 square and 2 Frobenius maps.
    """
    return _bls_tail(f**u / f, u) * (f**2 * f)
