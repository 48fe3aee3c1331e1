"""Constants of a curve or a tower, which know the cheapest way to multiply by themselves."""

from __future__ import annotations

from math import gcd

from pairing.fields.element import SMALL, Element, Field
from pairing.formula import operation, uncounted
from pairing.formula.caching import cached_method, cached_property
from pairing.formula.comparing import Exact


class Constant(Exact):
    """A fixed field element c, for use as `c * x`. Unlike an element, it may multiply a wide x.

    If its coefficients are small, as those of ξ = 1 + i are, the product is made of additions.
    Otherwise it is a full product, in the lowest field that holds c. `value` is the element, and
    `signed_ints` are its coefficients between −p/2 and p/2. Raises `TypeError` if `value` is not a
    field element.

    >>> from pairing.fields import PrimeField, QuadraticField
    >>> Fp2 = QuadraticField(PrimeField(103), -1)
    >>> ξ = Constant(Fp2([1, 1]))
    >>> ξ.is_small, ξ * Fp2([4, 3])
    (True, 1 + 7·i)
    """

    def __init__(self, value: Element) -> None:
        if not isinstance(value, Element):
            raise TypeError(f"a Constant holds a field element, not {type(value).__name__}")
        self.value = value.lowered()
        p = value.field.p
        self.signed_ints = [c - p if p > c > p // 2 else c for c in self.value.to_ints()]
        # In a toy field every residue is below SMALL, so the size relative to p matters too.
        self.is_small = all(abs(c) <= SMALL and c * c < p for c in self.signed_ints)
        self.is_negative = self.is_small and max(self.signed_ints) <= 0

    def __mul__(self, x: Element) -> Element:
        if not isinstance(x, Element):
            return self.value * x
        field, own = x.field, self.value.field
        if field.p != own.p:
            raise TypeError(f"{own} and {field} are not in one tower")
        if self.signed_ints == [1]:
            return x
        if field.degree >= own.degree:
            if self.is_small:
                return _small_product(x, self) if field.subfields else self.signed_ints[0] * x
            if not x.wide and self._is_monomial:
                return _monomial_product(x, self)
        return x.reduce() @ self.value if x.wide else x * self.value

    __rmul__ = __mul__

    def add_to(self, total: Element, x: Element) -> Element:
        """total + c·x, for two elements of the same width. For c = −1 that is one subtraction.

        >>> from pairing.fields import PrimeField
        >>> F = PrimeField(103)
        >>> Constant(F(-1)).add_to(F(10), F(3))
        7
        """
        return total - self._opposite * x if self.is_negative else total + self * x

    def subtract_from(self, total: Element, x: Element) -> Element:
        """total − c·x, for two elements of the same width. For c = −1 that is one addition.

        >>> from pairing.fields import PrimeField
        >>> F = PrimeField(103)
        >>> Constant(F(-1)).subtract_from(F(10), F(3))
        13
        """
        return total + self._opposite * x if self.is_negative else total - self * x

    @cached_property
    @uncounted()
    def _opposite(self) -> Constant:
        return Constant(-self.value)

    @cached_property
    def _is_monomial(self) -> bool:
        """Whether c is in an extension and has only one coefficient that is not 0, as 50·i has."""
        return self.value.field.degree > 1 and sum(map(bool, self.value.coefficients)) == 1

    @cached_property
    def _content(self) -> tuple[int, Constant]:
        """c as an integer times a constant: 4 + 4i is cheaper as 4·(1 + i)."""
        k = (gcd(*self.signed_ints) or 1) if self.is_small else 1
        if k == 1:
            return 1, self
        return k, Constant(self.value.field([c // k for c in self.signed_ints]))

    @cached_method
    @uncounted()
    def _matrix(self, field: Field) -> list[list[tuple[Constant, int]]]:
        """The matrix of the linear map x ↦ c·x of `field`, over the field just below it.

        Each row lists its entries that are not 0, as (entry, column). Negative entries come last,
        so that they are subtracted and need no negation. A row of zeros keeps them all.
        """
        starts = range(0, field.degree, field.subfields[-1].degree)
        basis = [field([int(i == j) for i in range(field.degree)]) for j in starts]
        columns = [(self.value * t).coefficients for t in basis]
        rows = [
            [(Constant(entry), j) for j, entry in enumerate(row) if entry or not any(row)]
            for row in zip(*columns, strict=True)
        ]
        return [sorted(row, key=lambda e: e[0].is_negative) for row in rows]

    def _apply_matrix(self, x: Element) -> Element:
        """c·x, one coefficient at a time. The entries are constants too, so this recurses."""
        k, primitive = self._content
        xs, ys = x.coefficients, []
        for (first, column), *rest in primitive._matrix(x.field):
            y = first * xs[column]
            for entry, j in rest:
                y = entry.add_to(y, xs[j])
            ys.append(y if k == 1 else k * y)
        return x.field.element(*ys)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Constant):
            return self.value.field == other.value.field and self.signed_ints == other.signed_ints
        return self.value.__eq__(other)

    def __hash__(self) -> int:
        return hash(self.value)

    def __getstate__(self) -> dict[str, object]:
        """A pickle leaves out the private attributes, which are computed again when needed."""
        return {name: x for name, x in vars(self).items() if not name.startswith("_")}

    def __repr__(self) -> str:
        return repr(self.value)


@operation("small")
def _small_product(x: Element, c: Constant) -> Element:
    return c._apply_matrix(x)


@operation("scale")
def _monomial_product(x: Element, c: Constant) -> Element:
    return c._apply_matrix(x)
