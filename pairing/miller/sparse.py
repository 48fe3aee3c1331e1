"""Sparse elements, most of whose coefficients are 0, and products that skip those coefficients.

The elements lie in the top field Fp^k = Fq[w], where Fq is the field of the twist, d is the twist's
degree, and w^d = ξ is in Fq. The tower of fields is *sextic* if d = 6, and *quartic* if d = 4. Fq2
is the quadratic extension of Fq inside it.

Aranha et al. give the costs of these products for d = 6 in section 4, but not the formulas. Costs
are in Fq. As in `steps.py`, `a @ b` is a product that has not been reduced yet.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import Literal, cast

from pairing.fields import Element, Field, QuadraticField, SexticTower, Tower
from pairing.formula import formula, operation
from pairing.formula.structure import Composite

_POWERS_OF_LINES = {6: ([0, 1, 3], [0, 2, 3], [0, 3, 4]), 4: ([0, 1, 3],)}
"""For each d, the powers of w that a line can have. Below d = 4, a line has no 0 to skip."""


@dataclass(frozen=True)
class SparseElement(Composite):
    """Σ terms[j]·w^powers[j], with terms in Fq. It multiplies field elements and sparse ones."""

    tower: Tower
    terms: tuple[Element, ...]
    powers: tuple[int, ...]

    @property
    def field(self) -> Field:
        return self.tower.top

    def by_power(self) -> dict[int, Element]:
        """The terms, by their powers of w.

        Those of 1 and w³ come first, because in a sextic tower they form one element of Fq2.
        """
        terms = zip(self.powers, self.terms, strict=True)
        return dict(sorted(terms, key=lambda term: (term[0] % 3, term[0])))

    def dense(self) -> Element:
        """The same value as an ordinary element of the top field, with all d coefficients."""
        tower, sums = self.tower, dict[int, Element]()
        for term, power in zip(self.terms, self.powers, strict=True):
            wraps, j = divmod(power, tower.degree)
            value = tower.xi * term if wraps else term
            sums[j] = sums[j] + value if j in sums else value
        return tower.from_powers([sums.get(j, tower.Fq.zero) for j in range(tower.degree)])

    def has_own_products(self) -> bool:
        """Whether the products in this file fit its powers of w. Others are multiplied in full."""
        return sorted(self.powers) in _POWERS_OF_LINES.get(self.tower.degree, ())

    def __rmul__(self, f: Element | int) -> Element:
        if self.has_own_products() and isinstance(f, Element) and f.field.order == self.field.order:
            return SPARSE_PRODUCTS[self.tower.degree](f, self)
        return f * self.dense()

    def __mul__(self, other: object) -> Element:
        if isinstance(other, Element | int):
            return other * self
        if not isinstance(other, SparseElement):
            return NotImplemented
        if self.has_own_products() and self.powers == other.powers:
            return sparser_product(self, other)
        return self.dense() * other

    def __pow__(self, n: Literal[2]) -> Element:
        return self * self if self.has_own_products() else self.dense() ** n


@formula
@operation("sparse_mul")
def sextic_sparse_product(f: Element, line: SparseElement) -> Element:
    """f·l for a line l = l0 + l3·w³ + c·w^j in a sextic tower, where j is 1, 2 or 4.

    View the top field as a cubic extension of Fq2 = Fq[s], with s = w³. Then f is
    F0 + F1·w + F2·w², and the line is b + d·w or b + d·w². Here b = l0 + l3·s, and d is c, or c·s
    if j = 4. Karatsuba's product then saves twice: one of the line's three coefficients is 0, and a
    product by d needs only products by c, which is in Fq.

    Cost: 13 mul + 6 reduce.
    """
    tower, terms = cast(SexticTower, line.tower), line.by_power()
    l0, l3 = terms.pop(0), terms.pop(3)
    ((j, c),) = terms.items()
    Fq2, s = tower.Fq2, tower.Fq6_cubic.nonresidue
    F0, F1, F2 = tower.to_cubic(f).coefficients
    b = Fq2.element(l0, l3)
    if j == 4:
        b_plus_d = Fq2.element(l0, l3 + c)
        F1d, F2d = s * (F1 @ c), s * (F2 @ c)
    else:
        b_plus_d = b + c
        F1d, F2d = F1 @ c, F2 @ c
    F0b = F0 @ b
    if j == 2:
        R = F0b + s * F1d, F1 @ b + s * F2d, (F0 + F2) @ b_plus_d - F0b - F2d
    else:
        R = F0b + s * F2d, (F0 + F1) @ b_plus_d - F0b - F1d, F2 @ b + F1d
    return tower.from_powers([x.reduce() for x in tower.by_powers(tower.Fq6_cubic.element(*R))])


@formula
@operation("sparse_mul")
def quartic_sparse_product(f: Element, line: SparseElement) -> Element:
    """f·l for a line l = l0 + (l1 + l3·v)·w in a quartic tower, where v = w².

    This is Karatsuba's product over Fq2 = Fq[v]. One of its three products is cheaper, because l0
    is in Fq.

    Cost: 8 mul + 4 reduce.
    """
    top = line.field
    assert isinstance(top, QuadraticField)
    l0, l3, l1 = line.by_power().values()
    (F0, F1), L1 = f.coefficients, top.base.element(l1, l3)
    T0 = F0 @ l0
    T1 = F1 @ L1
    T2 = (F0 + F1) @ (L1 + l0)
    return top.element(top.nonresidue.add_to(T0, T1), T2 - (T0 + T1)).reduce()


SPARSE_PRODUCTS = {6: sextic_sparse_product, 4: quartic_sparse_product}
"""The product by a line, for each degree d of twist."""


@formula
@operation("sparser_mul")
def sparser_product(first: SparseElement, second: SparseElement) -> Element:
    """The product of two lines with the same three powers of w, by Karatsuba's method.

    Cost: 6 mul + 5 reduce.
    """
    tower, a, b = first.tower, first.by_power(), second.by_power()
    ξ, d = tower.xi, tower.degree
    T = {n: a[n] @ b[n] for n in a}
    product = {2 * n: T[n] for n in a}
    for m, n in combinations(a, 2):
        product[m + n] = (a[m] + a[n]) @ (b[m] + b[n]) - (T[m] + T[n])
    c = []
    for j in range(d):  # w^(j + d) = ξ·w^j
        if j in product and j + d in product:
            c.append((product[j] + ξ * product[j + d]).reduce())
        elif j + d in product:
            c.append(ξ * product[j + d].reduce())
        else:
            c.append(product[j].reduce() if j in product else tower.Fq.zero)
    return tower.from_powers(c)
