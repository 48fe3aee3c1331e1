"""Running a power on its exponent: a product adds, and a Frobenius map multiplies by p."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flint import fmpq_poly

from pairing.symbolic.families import Family, as_family
from pairing.symbolic.polynomials import Expression, X, to_sympy


@dataclass(frozen=True)
class SeedPolynomial:
    """An integer that depends on the seed. The seed is large, and its sign is known."""

    value: fmpq_poly
    sign: int

    def _with(self, value: fmpq_poly) -> SeedPolynomial:
        return SeedPolynomial(value, self.sign)

    def __add__(self, other: SeedPolynomial | int) -> SeedPolynomial:
        return self._with(self.value + _value(other))

    def __mul__(self, other: SeedPolynomial | int) -> SeedPolynomial:
        return self._with(self.value * _value(other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> SeedPolynomial:
        return self * -1

    def __sub__(self, other: SeedPolynomial | int) -> SeedPolynomial:
        return self + -other

    def __rsub__(self, other: int) -> SeedPolynomial:
        return -self + other

    def __pow__(self, n: int) -> SeedPolynomial:
        return self._with(self.value**n)

    def __floordiv__(self, n: int) -> SeedPolynomial:
        return self._with(self.value / n)  # `exponent_of` checks that the division is exact

    def __lt__(self, other: SeedPolynomial | int) -> bool:
        difference = self.value - _value(other)
        degree = difference.degree()
        return degree >= 0 and bool(difference[degree] * self.sign**degree < 0)

    def __gt__(self, other: SeedPolynomial | int) -> bool:
        return -self < -other

    def __abs__(self) -> SeedPolynomial:
        return -self if self < 0 else self


def _value(x: SeedPolynomial | int) -> fmpq_poly | int:
    return x.value if isinstance(x, SeedPolynomial) else x


@dataclass(frozen=True)
class Power:
    """f^exponent, for an f in the cyclotomic subgroup of a family."""

    family: Family
    exponent: fmpq_poly

    def __mul__(self, other: Power) -> Power:
        return Power(self.family, self.exponent + other.exponent)

    def __truediv__(self, other: Power) -> Power:
        return self * other.inverse()

    def __pow__(self, n: SeedPolynomial | int) -> Power:
        e = fmpq_poly(_value(n))
        if e.denom() != 1 and any(e(u).q != 1 for u in self.family._sample_seeds):
            raise ValueError(f"the exponent {to_sympy(e, self.family.symbol)} is not an integer")
        return Power(self.family, self.exponent * e)

    def square(self) -> Power:
        return self**2

    def inverse(self) -> Power:
        return self**-1

    def frobenius(self, n: int = 1) -> Power:
        return Power(self.family, self.exponent * self.family._p ** (n % self.family.k))


def traced_exponent(function: Callable[..., Any], family: Family, sign: int) -> fmpq_poly:
    result: Power = function(Power(family, fmpq_poly([1])), SeedPolynomial(X, sign))
    return result.exponent


def exponent_of(
    function: Callable[..., Any], family: Family | str, *, seed_sign: int = 1
) -> Expression:
    """The power of f that `function(f, u)` computes, as a polynomial in a seed of this sign.

    The function may use `*`, `/`, `**`, `.square()`, `.inverse()` and `.frobenius(n)`.
    """
    family = as_family(family)
    if seed_sign not in (1, -1):
        raise ValueError(f"seed_sign is 1 or -1, not {seed_sign!r}")
    return to_sympy(traced_exponent(function, family, seed_sign), family.symbol)
