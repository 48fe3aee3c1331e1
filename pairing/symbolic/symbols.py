"""Elements of Fp that are rational functions of unknowns, which may satisfy relations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

import sympy
from flint import fmpz_mod_mpoly_ctx

from pairing.fields import Element, Field
from pairing.fields.prime import Scalar

_MOST_UNKNOWNS_FOR_GROEBNER = 8
_HIGHEST_DEGREE = 500
_MOST_TERM_PRODUCTS = 10**10


class TooLargeError(ArithmeticError):
    """The polynomials have outgrown what can be multiplied."""


class Unknowns:
    """Polynomials over Fp in n unknowns, modulo the relations that are assumed."""

    def __init__(self, field: Field, n: int) -> None:
        self.field = field
        self._ring: Any = fmpz_mod_mpoly_ctx.get(("x", n), modulus=field.p, ordering="degrevlex")
        self._relations: list[Any] = []
        self.exceptions = False
        """Whether a value was divided by, or was taken not to be 0."""

    def symbols(self) -> list[Symbolic]:
        return [Symbolic(self, x, self.constant(1)) for x in self._ring.gens()]

    def constant(self, n: int) -> Any:
        return self._ring.constant(n)

    def assume(self, zeros: Sequence[Symbolic]) -> None:
        """Take these polynomials to be 0.

        Few unknowns get a Gröbner basis, which decides every identity. With many that is too slow,
        so the relations only reduce one another: what then reduces to 0 is still 0.
        """
        polynomials = [x.numerator for x in zeros]
        used = {j for x in polynomials for j, degree in enumerate(x.degrees()) if degree > 0}
        if used and len(used) <= _MOST_UNKNOWNS_FOR_GROEBNER:
            polynomials = self._groebner(polynomials)
        for polynomial in polynomials:
            if remainder := self.reduced(polynomial):
                self._relations.append(remainder)

    def _groebner(self, polynomials: list[Any]) -> list[Any]:
        ring, *_ = sympy.ring(self._ring.names(), sympy.GF(self.field.p), sympy.grevlex)
        given = [ring({tuple(map(int, m)): int(c) for m, c in x.terms()}) for x in polynomials if x]
        basis = sympy.polys.groebnertools.groebner(given, ring)
        return [self._ring.from_dict({m: int(c) for m, c in x.terms()}) for x in basis]

    def reduced(self, polynomial: Any) -> Any:
        while True:
            before = polynomial
            for relation in self._relations:
                polynomial %= relation
            if polynomial == before:
                return polynomial


class Symbolic(Scalar):
    """numerator/denominator. It has no width: reductions do not change a value."""

    __slots__ = ("denominator", "numerator", "unknowns")
    wide = False

    def __init__(self, unknowns: Unknowns, numerator: Any, denominator: Any) -> None:
        if not denominator.is_one():
            common = numerator.gcd(denominator) * denominator.leading_coefficient()
            numerator, denominator = numerator / common, denominator / common
        self.field, self.unknowns = unknowns.field, unknowns
        self.numerator, self.denominator = numerator, denominator

    def _add(self, other: Symbolic) -> Symbolic:
        if self.denominator == other.denominator:
            return Symbolic(self.unknowns, self.numerator + other.numerator, self.denominator)
        numerator = self.numerator * other.denominator + other.numerator * self.denominator
        return Symbolic(self.unknowns, numerator, self.denominator * other.denominator)

    def _sub(self, other: Symbolic) -> Symbolic:
        return self._add(-other)

    def __neg__(self) -> Symbolic:
        return Symbolic(self.unknowns, -self.numerator, self.denominator)

    def mul_wide(self, other: Symbolic) -> Element:
        a, b = self.numerator, other.numerator
        if (
            a.total_degree() + b.total_degree() > _HIGHEST_DEGREE
            or len(a) * len(b) > _MOST_TERM_PRODUCTS
        ):
            raise TooLargeError
        denominator = self.denominator * other.denominator
        return Symbolic(self.unknowns, a * b, denominator)

    def square_wide(self) -> Element:
        return self.mul_wide(self)

    def reduce(self) -> Element:
        return self

    def half(self) -> Element:
        return Symbolic(self.unknowns, self.numerator, 2 * self.denominator)

    def inverse(self) -> Element:
        if not self:
            raise ZeroDivisionError("0 has no inverse")
        return Symbolic(self.unknowns, self.denominator, self.numerator)

    def parity(self) -> NoReturn:
        raise TypeError("a sign or a quadratic character is no polynomial, so it cannot be proved")

    legendre = parity

    def _adopt(self, other: Element) -> Symbolic:
        unknowns = self.unknowns
        return Symbolic(unknowns, unknowns.constant(other.to_ints()[0]), unknowns.constant(1))

    def is_zero(self) -> bool:
        return not self.unknowns.reduced(self.numerator)

    def to_ints(self) -> list[Any]:
        """What `==` and `bool` look at. A value that is not constant differs from every number."""
        return [_Generic(self)]


class _Generic:
    def __init__(self, x: Symbolic) -> None:
        self.x = x

    def __bool__(self) -> bool:
        x = self.x
        if x.is_zero():
            return False
        x.unknowns.exceptions |= not x.numerator.is_constant()
        return True

    def __eq__(self, other: Any) -> bool:
        return not self.x - (other.x if isinstance(other, _Generic) else other)

    def __hash__(self) -> int:
        raise TypeError("a symbolic value cannot be hashed, so it cannot become a Constant")
