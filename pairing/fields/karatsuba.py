"""Extensions K[v]/(modulus) in one step, by any irreducible polynomial over any field K.

The moduli t² − β and t³ − ξ have faster classes, in `quadratic.py` and `cubic.py`. This file serves
all the rest: Fp13, GF(2^4m) and GF(3^6m) (Barreto et al., A.1; Dai et al., Table 1), the steps of
degree 5 and 7 in a tower, and any field as a paper or a textbook writes it. k is the degree of the
modulus. Costs are over Fp, with v¹³ = 2.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import accumulate
from math import gcd
from operator import add, index, matmul, mul
from typing import TYPE_CHECKING

import gmpy2

from pairing.fields.constant import Constant
from pairing.fields.element import Element, Field
from pairing.fields.extension import Extension, ExtensionField, signed_repr, unused_symbol
from pairing.fields.products import Coefficients, polynomial_product
from pairing.formula import formula, operation, uncounted
from pairing.formula.caching import cached_method, cached_property
from pairing.formula.powers import binary_digits, power

if TYPE_CHECKING:
    from flint import fmpz_mod_poly

MAX_EXTENSION_DEGREE = 100


class Polynomial(Extension):
    """Σ a_j·v^j, an element of a `PolynomialField`."""

    __slots__ = ()
    field: PolynomialField

    @formula
    @operation("mul")
    def mul_wide(self, other: Polynomial) -> Element:
        """The product of the polynomials, unreduced, with its high powers of v replaced.

        Cost: 66 mul, in Fp13.
        """
        return self._folded(polynomial_product(matmul, self.coefficients, other.coefficients))

    @formula
    @operation("sqr")
    def square_wide(self) -> Element:
        """The same formula, with a square for each product of coefficients.

        Cost: 66 sqr, in Fp13.
        """
        return self._folded(polynomial_product(lambda a: a.square_wide(), self.coefficients))

    @formula
    def square(self) -> Element:
        return self._linear_square() if self.field.p == 2 else self.square_wide().reduce()

    @operation("sqr")
    def _linear_square(self) -> Element:
        return self.pth_power()

    def _folded(self, c: list[Element]) -> Element:
        """The polynomial c modulo the modulus: from the top down, replace v^k by lower terms."""
        k = self.field.relative_degree
        for j in reversed(range(k, len(c))):
            for shift, m in self.field.tail:
                c[j - k + shift] = m.add_to(c[j - k + shift], c[j])
        return self.field.element(*c[:k])

    @formula
    @operation("frobenius")
    def _frobenius(self, n: int) -> Element:
        """The Frobenius map, which is linear. If v^k is in K, each coefficient takes one product.

        Cost: 12 mul + 12 reduce, in Fp13.
        """
        images = [a.frobenius(n) for a in self.coefficients]
        return self.field._pth_power_matrix(n * self.field.m).times(images)

    @formula
    def pth_power(self, n: int = 1) -> Element:
        """Σ a_j^(p^n)·(v^j)^(p^n)."""
        if self.field.m == 1:
            return self.frobenius(n)
        images = [a.pth_power(n) for a in self.coefficients]
        period = self.field.degree * self.field.m
        return self.field._pth_power_matrix(n % period).times(images)

    def conjugate(self) -> Element:
        k = self.field.degree
        return super().conjugate() if k % 2 else self.frobenius(k // 2)

    @formula
    @operation("cyclotomic_inv")
    def other_conjugates(self) -> Element:
        """The product of the k − 1 other conjugates over K, which is the inverse if the norm is 1.

        t is the product of `run` consecutive conjugates. Multiplying n shifted copies of t makes
        the run n times longer, for n − 1 products. That is done for each prime factor n of k − 1.

        Cost: 324 mul + 112 reduce, in Fp13.
        """
        step = self.field.base.degree
        t, run = self.frobenius(step), 1
        while (left := (self.field.relative_degree - 1) // run) > 1:
            n = max(q for q in range(2, left + 1) if left % q == 0 and gmpy2.is_prime(q))
            t = reduce(mul, [t.frobenius(j * run * step) for j in range(n)])
            run *= n
        return t

    def adjugate_and_norm(self) -> tuple[Element, Element]:
        """The norm is self·adjugate and lies in K, so only the lowest coefficient is needed."""
        t = self.other_conjugates()
        if self.field.tail[-1][0] > 1:  # v^k has terms above v, so take the whole product
            return t, (self @ t).coefficients[0].reduce()
        (a0, *a), (t0, *b) = self.coefficients, t.coefficients
        wrapped = reduce(add, map(matmul, a, reversed(b)))
        return t, self.field.tail[0][1].add_to(a0 @ t0, wrapped).reduce()

    def norm(self) -> Element:
        return self.adjugate_and_norm()[1]

    @formula
    @operation("inv")
    def inverse(self) -> Element:
        """The other conjugates over the norm (Itoh and Tsujii).

        Cost: 350 mul + 126 reduce + 1 inv, in Fp13.
        """
        adjugate, norm = self.adjugate_and_norm()
        return adjugate * norm.inverse()


class PolynomialField(ExtensionField):
    """`base`[v]/(modulus), for a monic irreducible modulus of degree 2 or more.

    The modulus is a list of coefficients, lowest first, each an integer or an element of `base`.
    `symbol` is how v is printed; by default it is a letter that the tower has not used. Raises
    `ValueError` if the modulus is reducible or not monic.

    >>> from pairing.fields import PrimeField, QuadraticField
    >>> z = PolynomialField(PrimeField(137), [1, 1, 1], "z").generator
    >>> z**2, z**3
    (136 + 136·z, 1)
    >>> Fp2 = QuadraticField(PrimeField(19), -1)
    >>> PolynomialField(Fp2, [-Fp2([1, 1]), 0, 0, 0, 0, 0, 1], "w")
    Fp12 = Fp2[w], w^6 = 1 + i
    """

    element_class = Polynomial
    is_binomial = False

    @uncounted()
    def __init__(
        self, base: Field, modulus: Iterable[Element | int], symbol: str | None = None
    ) -> None:
        coefficients = [base(c) for c in modulus]
        k = len(coefficients) - 1
        _check_degree(k)
        if k < 2 or coefficients[-1] != 1:
            raise ValueError(
                "the modulus must have a degree of 2 or more and the leading coefficient 1; "
                "give its coefficients with the lowest first"
            )
        self.modulus = tuple(map(_as_integer_if_in_Fp, coefficients))
        Field.__init__(self, base.p, k * base.degree, base, self.modulus)
        self.base, self.relative_degree = base, k
        self.symbol = symbol or unused_symbol(base, "v")
        self.tail = [(j, Constant(-c)) for j, c in enumerate(coefficients[:-1]) if c]
        """v^k in lower powers of v: a pair (j, c) for each of its terms c·v^j."""
        if not self._is_irreducible():
            raise ValueError(f"{self} is not a field: its polynomial is reducible")

    def generator_power(self, n: int) -> Element:
        return self.generator**n

    @uncounted()
    def powers_of_v(self, n: int) -> tuple[Element, ...]:
        """(v^j)^(p^n) for each j below k. They are the constants of the linear map x ↦ x^(p^n).

        >>> from pairing.fields import PrimeField
        >>> PolynomialField(PrimeField(5), [1, 1, 1]).powers_of_v(1)
        (1, 4 + 4·v)
        """
        period = self.relative_degree if self._is_over_Fp else self.degree * self.m
        return self._powers_of_v(n % period)

    @cached_method
    def _powers_of_v(self, n: int) -> tuple[Element, ...]:
        image = self._v_to_p_to_the(n)
        return tuple(accumulate([image] * (self.relative_degree - 1), mul, initial=self.one))

    @cached_method
    def _pth_power_matrix(self, n: int) -> _Matrix:
        return _Matrix(self, self.powers_of_v(n))

    def combination(self, scalars: Coefficients, constants: tuple[Element, ...]) -> Element:
        """Σ scalars[j]·constants[j], for scalars in `base` and fixed elements of this field.

        Where a coefficient of a constant is small, additions take the place of a product.

        >>> from pairing.fields import PrimeField
        >>> F = PolynomialField(PrimeField(5), [1, 1, 1])
        >>> F.combination([F.base(2), F.base(3)], (F.one, F.generator))
        2 + 3·v
        """
        return _recent_matrix(self, constants).times(scalars)

    @cached_property
    def _is_over_Fp(self) -> bool:
        return all(isinstance(c, int) for c in self.modulus)

    def _v_to_p_to_the(self, n: int) -> Element:
        if self._is_over_Fp:
            f = self._flint_modulus()
            residue = f.context().gen().pow_mod(self.p**n, f)
            return self.element(*[self.base(int(residue[j])) for j in range(self.relative_degree)])
        # This also runs before the ring is known to be a field, so it takes no shortcut.
        digits, image = binary_digits(self.p), self.generator
        if n == 1:
            return power(image, digits, lambda x: x * x, mul, lambda x: x)
        for _ in range(n):
            image = self._pth_power_of_constant(image)
        return image

    def _pth_power_of_constant(self, x: Element) -> Element:
        terms = zip(x.coefficients, self.powers_of_v(1), strict=True)
        return reduce(add, [image * a.pth_power() for a, image in terms])

    def _flint_modulus(self) -> fmpz_mod_poly:
        from flint import fmpz_mod_poly_ctx

        return fmpz_mod_poly_ctx(self.p)([c.to_ints()[0] for c in self._monic()])

    def _is_irreducible(self) -> bool:
        """Rabin's test, for a modulus of degree k over a field of Q elements.

        v^(Q^k) must be v. And for each prime ℓ that divides k, v^(Q^(k/ℓ)) − v must have no factor
        in common with the modulus.
        """
        k, steps = self.relative_degree, self.base.degree * self.m
        if self._is_over_Fp:
            return gcd(k, steps) == 1 and bool(self._flint_modulus().is_irreducible())
        v = image = self.generator
        for j in range(1, k + 1):
            for _ in range(steps):
                image = self._pth_power_of_constant(image)
            is_checkpoint = k % j == 0 and gmpy2.is_prime(k // j)
            if is_checkpoint and _share_a_factor(self._monic(), list((image - v).coefficients)):
                return False
        return image == v

    def _monic(self) -> list[Element]:
        """The coefficients of the modulus, as elements of `base`."""
        return [self.base(c) for c in self.modulus]

    def __reduce__(self) -> tuple[object, ...]:
        return PolynomialField, (self.base, self.modulus, self.symbol)

    def __repr__(self) -> str:
        v, tail = self.symbol, self.element(*[-c for c in self._monic()[:-1]])
        equation = f"{v}^{self.relative_degree} = {signed_repr(tail)}"
        return f"{self.name} = {self.base.name}[{v}], {equation}"


class KaratsubaField(PolynomialField):
    """Fp[v] with v^degree = m0 + m1·v, for a prime field `base` and an odd prime degree.

    Raises `ValueError` for any other base or degree, or if that polynomial is reducible.

    >>> from pairing.fields import PrimeField
    >>> v = KaratsubaField(PrimeField(53), 13, 2).generator
    >>> v**14, v**-1
    (2·v, 27·v^12)
    """

    def __init__(self, base: Field, degree: int, m0: int, m1: int = 0) -> None:
        _check_degree(index(degree))
        if base.order != base.p or index(degree) < 3 or not gmpy2.is_prime(degree):
            raise ValueError("the base must be a prime field, and the degree an odd prime")
        super().__init__(base, [-m0, -m1, *[0] * (degree - 2), 1])


def _check_degree(k: int) -> None:
    if k > MAX_EXTENSION_DEGREE:
        raise ValueError(f"the degree of an extension is above the limit of {MAX_EXTENSION_DEGREE}")


def _as_integer_if_in_Fp(c: Element) -> Element | int:
    lowest, *rest = c.to_ints()
    return c if any(rest) or lowest >= c.field.p else lowest


def _share_a_factor(a: list[Element], b: list[Element]) -> bool:
    """Whether two polynomials, lowest coefficient first, have a common factor, by Euclid."""
    while any(b):
        while not b[-1]:
            b.pop()
        inverse = b[-1].inverse()
        while len(a) >= len(b):
            quotient = a.pop() * inverse
            for j, c in enumerate(b[:-1], len(a) - len(b) + 1):
                a[j] -= quotient * c
        a, b = b, a
    return len(a) > 1


class _Matrix:
    """The linear map from scalars c_j to Σ c_j·columns[j], for fixed elements of a field.

    `rows` has one row for each power of v. A row lists its entries that are not 0 as (j, entry), in
    two lists: the small entries, which take only additions, and the others.
    """

    def __init__(self, field: PolynomialField, columns: tuple[Element, ...]) -> None:
        self.field, self.rows = field, []
        for row in zip(*(field(c).coefficients for c in columns), strict=True):
            terms = [(j, Constant(γ)) for j, γ in enumerate(row) if γ]
            small = [(j, γ) for j, γ in terms if γ.is_small]
            small.sort(key=lambda term: term[1].is_negative)  # so that they need no negation
            self.rows.append((small, [(j, γ) for j, γ in terms if not γ.is_small]))

    def times(self, scalars: Coefficients) -> Element:
        sums = []
        for small, large in self.rows:
            products = [scalars[j] @ γ.value for j, γ in large]
            total = reduce(add, products).reduce() if products else None
            for j, γ in small:
                total = γ * scalars[j] if total is None else γ.add_to(total, scalars[j])
            sums.append(self.field.base.zero if total is None else total)
        return self.field.element(*sums)


_recent_matrix = lru_cache(maxsize=256)(_Matrix)
