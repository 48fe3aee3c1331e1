"""Extensions Fp[v]/(v^k − m1·v − m0) of odd prime degree k, such as Fp13 and Fp19.

They have no tower to lean on, so a product is one tree of Karatsuba steps (Dai, Zhang and Zhao,
Table 1). Costs are in Fp, for k = 13 and v¹³ = 2.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations
from operator import add, index, matmul, mul
from typing import Any, Self

import gmpy2

from pairing.fields.constant import Constant
from pairing.fields.element import Element, Field
from pairing.fields.extension import Extension, ExtensionField, signed_repr
from pairing.fields.powers import binary_digits, power
from pairing.formula import formula, operation, uncounted
from pairing.formula.structure import Composite

Coefficients = Sequence[Element]


def karatsuba(product: Callable[..., Element], *factors: Coefficients) -> list[Element]:
    """The 2n − 1 wide coefficients of a product of two polynomials, or of the square of one."""
    n = len(factors[0])
    if n <= 3:
        T = [product(*column) for column in zip(*factors, strict=True)]
        terms = [(2 * i, T[i]) for i in range(n)] + [
            (i + j, product(*(a[i] + a[j] for a in factors)) - T[i] - T[j])
            for i, j in combinations(range(n), 2)
        ]
    else:
        h = n // 2
        low = karatsuba(product, *(a[:h] for a in factors))
        high = karatsuba(product, *(a[h:] for a in factors))
        middle = karatsuba(product, *([*map(add, a[:h], a[h:]), *a[2 * h :]] for a in factors))
        for part in (low, high):
            middle[: len(part)] = [x - y for x, y in zip(middle, part, strict=False)]
        terms = [*enumerate(low), *enumerate(middle, h), *enumerate(high, 2 * h)]
    return [reduce(add, [x for j, x in terms if j == i]) for i in range(2 * n - 1)]


class Polynomial(Extension):
    """Σ a_j·v^j."""

    __slots__ = ()
    field: KaratsubaField

    @formula
    @operation("mul")
    def mul_wide(self, other: Polynomial) -> Element:
        """Cost: 66 mul."""
        return self._folded(karatsuba(matmul, self.coefficients, other.coefficients))

    @formula
    @operation("sqr")
    def square_wide(self) -> Element:
        """Cost: 66 sqr."""
        return self._folded(karatsuba(lambda a: a.square_wide(), self.coefficients))

    @formula
    def square(self) -> Element:
        return self.square_wide().reduce()

    def _folded(self, c: list[Element]) -> Element:
        """v^k = m0 + m1·v."""
        k = self.field.degree
        low = c[:k]
        for shift, m in self.field.tail:
            for j, x in enumerate(c[k:], shift):
                low[j] = m.add_to(low[j], x)
        return self.field.element(*low)

    @formula
    @operation("frobenius")
    def _frobenius(self, n: int) -> Element:
        """A linear map. For a binomial it is diagonal.

        Cost: 12 mul + 12 reduce.
        """
        a = self.coefficients
        first, *rows = [[a[j] @ γ for j, γ in row] for row in _frobenius_rows(self.field, n)]
        lowest = a[0] + reduce(add, first).reduce() if first else a[0]
        return self.field.element(lowest, *[reduce(add, row).reduce() for row in rows])

    @formula
    @operation("cyclotomic_inv")
    def other_conjugates(self) -> Element:
        """The product of the k − 1 other conjugates, which is the inverse if the norm is 1.

        A run of conjugates grows n times longer with n − 1 products, for each prime n in k − 1.

        Cost: 324 mul + 112 reduce.
        """
        t, run = self.frobenius(), 1
        while (left := (self.field.degree - 1) // run) > 1:
            n = max(q for q in range(2, left + 1) if left % q == 0 and gmpy2.is_prime(q))
            t, run = reduce(mul, [t.frobenius(j * run) for j in range(n)]), n * run
        return t

    def adjugate_and_norm(self) -> tuple[Element, Element]:
        """The norm is in Fp, so it is just the lowest coefficient of a product."""
        t = self.other_conjugates()
        (a0, *a), (t0, *b) = self.coefficients, t.coefficients
        wrapped = reduce(add, map(matmul, a, reversed(b)))
        return t, self.field.tail[0][1].add_to(a0 @ t0, wrapped).reduce()

    def norm(self) -> Element:
        return self.adjugate_and_norm()[1]

    @formula
    @operation("inv")
    def inverse(self) -> Element:
        """Cost: 350 mul + 126 reduce + 1 inv."""
        adjugate, norm = self.adjugate_and_norm()
        return adjugate * norm.inverse()


class KaratsubaField(ExtensionField):
    """Fp[v] with v^degree = m0 + m1·v, for an odd prime degree.

    >>> from pairing.fields import PrimeField
    >>> v = KaratsubaField(PrimeField(53), 13, 2).generator
    >>> v**14, v**-1
    (2·v, 27·v^12)
    """

    element_class = Polynomial

    @uncounted()
    def __init__(self, base: Field, degree: int, m0: int, m1: int = 0) -> None:
        from flint import fmpz_mod_poly_ctx

        k, m0, m1 = index(degree), index(m0) % base.p, index(m1) % base.p
        if base.degree != 1 or k < 3 or not gmpy2.is_prime(k):
            raise ValueError("the base must be a prime field, and the degree an odd prime")
        Field.__init__(self, base.p, k, base, (m0, m1))
        self.base, self.symbol, self.relative_degree = base, "v", k
        self.tail = [(j, Constant(base(m))) for j, m in enumerate((m0, m1)) if m]
        self._arguments = base, k, m0, m1
        self.modulus: Any = fmpz_mod_poly_ctx(base.p)([-m0, -m1, *[0] * (k - 2), 1])
        if not self.modulus.is_irreducible():
            raise ValueError(f"{self} is no field: its polynomial is reducible")

    def __reduce__(self) -> tuple[Any, ...]:
        return KaratsubaField, self._arguments

    def __repr__(self) -> str:
        tail = self([*self._arguments[2:], *[0] * (self.degree - 2)])
        return f"{self.name} = Fp[v], v^{self.degree} = {signed_repr(tail)}"


@cache
def _frobenius_rows(field: KaratsubaField, n: int) -> list[list[tuple[int, Element]]]:
    """For each i, the j > 0 and the γ ≠ 0 that is the coefficient of v^i in (v^j)^(p^n)."""
    image = field.modulus.context().gen().pow_mod(field.p**n, field.modulus)
    columns = {j: image.pow_mod(j, field.modulus) for j in range(1, field.degree)}
    return [
        [(j, field.base(int(column[i]))) for j, column in columns.items() if int(column[i])]
        for i in range(field.degree)
    ]


@dataclass(frozen=True)
class NormOne(Composite):
    """An element of norm 1, which for a prime degree is the cyclotomic subgroup. It is not checked.

    Squares have no shortcut here, and an inverse costs several products.
    """

    value: Element

    def __mul__(self, other: Self) -> Self:
        return type(self)(self.value * other.value)

    def square(self) -> Self:
        return type(self)(self.value.square())

    def inverse(self) -> Self:
        assert isinstance(self.value, Polynomial)
        return type(self)(self.value.other_conjugates())

    def frobenius(self, n: int = 1) -> Self:
        return type(self)(self.value.frobenius(n))

    @formula
    def __pow__(self, n: int) -> Self:
        """By the binary method."""
        if n == 0:
            return type(self)(self.value.field.one)
        x = self if n > 0 else self.inverse()
        return power(x, binary_digits(abs(n)), type(self).square, mul, type(self).inverse)
