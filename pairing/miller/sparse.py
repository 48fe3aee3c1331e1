"""The value of a line, which has three coefficients out of six, and products that know it.

Aranha et al. price these products in section 4 without listing them. Costs are in Fq.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

from pairing.fields import Element, Field, SexticTower
from pairing.formula import formula, operation
from pairing.formula.structure import Composite


@dataclass(frozen=True)
class Line(Composite):
    """l0 + l3·w³ + lj·w^j in Fq6, where j is 1, 2 or 4."""

    tower: SexticTower
    l0: Element
    l3: Element
    lj: Element
    j: int

    @property
    def field(self) -> Field:
        return self.tower.Fq6

    def _terms(self) -> dict[int, Element]:
        return {0: self.l0, 3: self.l3, self.j: self.lj}

    def dense(self) -> Element:
        """The same value, as an ordinary element of Fq6."""
        terms = self._terms()
        return self.tower.from_powers([terms.get(n, self.tower.Fq.zero) for n in range(6)])

    @formula
    @operation("sparse_mul")
    def __rmul__(self, f: Element) -> Element:
        """f·l, the sparse product.

        Over Fq2, with s = w³ and t = w, the line is b + d·t or b + d·t², and d is in Fq or s·Fq.

        Cost: 13 mul + 6 reduce.
        """
        tower, c, Fq2 = self.tower, self.lj, self.tower.Fq2
        s = tower.Fq6_cubic.nonresidue
        F0, F1, F2 = tower.to_cubic(f).coefficients
        b = Fq2.element(self.l0, self.l3)
        if self.j == 4:
            b_plus_d = Fq2.element(self.l0, self.l3 + c)
            F1d, F2d = s * (F1 @ c), s * (F2 @ c)
        else:
            b_plus_d = b + c
            F1d, F2d = F1 @ c, F2 @ c
        F0b = F0 @ b
        if self.j == 2:
            R = F0b + s * F1d, F1 @ b + s * F2d, (F0 + F2) @ b_plus_d - F0b - F2d
        else:
            R = F0b + s * F2d, (F0 + F1) @ b_plus_d - F0b - F1d, F2 @ b + F1d
        return tower.from_powers([x.reduce() for x in tower.by_powers(tower.Fq6_cubic.element(*R))])

    @formula
    @operation("sparser_mul")
    def __mul__(self, other: Line) -> Element:
        """The product of two lines of one pattern, by Karatsuba: the sparser product.

        Cost: 6 mul + 5 reduce.
        """
        ξ, a, b = self.tower.xi, self._terms(), other._terms()
        T = {n: a[n] @ b[n] for n in a}
        terms = {2 * n: T[n] for n in a} | {
            m + n: (a[m] + a[n]) @ (b[m] + b[n]) - (T[m] + T[n]) for m, n in combinations(a, 2)
        }
        terms[0] = terms[0] + ξ * terms.pop(6)  # w⁶ = ξ, and no other two terms meet
        c = {n % 6: x.reduce() if n < 6 else ξ * x.reduce() for n, x in terms.items()}
        return self.tower.from_powers([c.get(n, self.tower.Fq.zero) for n in range(6)])
