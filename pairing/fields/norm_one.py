"""Elements of norm 1 in a field without a sextic tower. GT lies among them."""

from __future__ import annotations

from dataclasses import dataclass
from operator import mul
from typing import Self

from pairing.fields.element import Element
from pairing.fields.karatsuba import Polynomial
from pairing.fields.powers import binary_digits, power
from pairing.formula import formula
from pairing.formula.structure import Composite


@dataclass(frozen=True)
class NormOne(Composite):
    """An element whose norm to the field of half the degree is 1; for an odd degree, to the bottom
    field. That is not checked.
    """

    value: Element

    def __mul__(self, other: Self) -> Self:
        return type(self)(self.value * other.value)

    @formula
    def square(self) -> Self:
        return type(self)(self.value.square())

    def inverse(self) -> Self:
        """For an even degree a conjugation, and otherwise several products."""
        if self.value.field.degree % 2 == 0:
            return type(self)(self.value.conjugate())
        assert isinstance(self.value, Polynomial)
        return type(self)(self.value.other_conjugates())

    def frobenius(self, n: int = 1) -> Self:
        return type(self)(self.value.frobenius(n))

    def pth_power(self, n: int = 1) -> Self:
        return type(self)(self.value.pth_power(n))

    @formula
    def __pow__(self, n: int) -> Self:
        """By the binary method."""
        if n == 0:
            return type(self)(self.value.field.one)
        x = self if n > 0 else self.inverse()
        return power(x, binary_digits(abs(n)), type(self).square, mul, type(self).inverse)
