"""The extension Fq6 = Fq[w]/(w⁶ − ξ) in which a pairing with a sextic twist takes its values."""

from __future__ import annotations

from collections.abc import Sequence

from pairing.fields.cubic import CubicField
from pairing.fields.element import Element, Field
from pairing.fields.quadratic import QuadraticField


class SexticTower:
    """Fq6 over Fq, built in both ways (Aranha et al., section 3). For BN and BLS12, q = p².

    Wherever a sextic twist is at hand, q is the size of its field, `Fq.order`.

        Fq3 = Fq[v],  v³ = ξ;   Fq6       = Fq3[w], w² = v     the 2-6-12 tower
        Fq2 = Fq[s],  s² = ξ;   Fq6_cubic = Fq2[t], t³ = s     the 2-4-12 tower

    With v = w², s = w³ and t = w, the two differ by a permutation of coefficients.
    Values live in `Fq6`; the other view serves sparse products and cyclotomic squares.
    """

    def __init__(self, Fq: Field, xi: Element) -> None:
        self.Fq = Fq
        self.Fq2 = QuadraticField(Fq, xi, "s")
        self.Fq3 = CubicField(Fq, xi)
        self.Fq6 = QuadraticField(self.Fq3, self.Fq3.generator)
        self.Fq6_cubic = CubicField(self.Fq2, self.Fq2.generator, "t")
        self.xi = self.Fq3.nonresidue

    def by_powers(self, f: Element) -> tuple[Element, ...]:
        """The coefficients of 1, w, …, w⁵ in an element of either tower."""
        columns = [part.coefficients for part in f.coefficients]
        return tuple(c for row in zip(*columns, strict=True) for c in row)

    def from_powers(self, c: Sequence[Element]) -> Element:
        """Σ c[j]·w^j, in `Fq6`."""
        return self.Fq6.element(self.Fq3.element(*c[0::2]), self.Fq3.element(*c[1::2]))

    def to_cubic(self, f: Element) -> Element:
        """An element of `Fq6` as one of `Fq6_cubic`."""
        c = self.by_powers(f)
        return self.Fq6_cubic.element(*[self.Fq2.element(*c[j::3]) for j in range(3)])

    def from_cubic(self, f: Element) -> Element:
        """An element of `Fq6_cubic` as one of `Fq6`."""
        return self.from_powers(self.by_powers(f))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SexticTower) and self.Fq6 == other.Fq6

    def __hash__(self) -> int:
        return hash(self.Fq6)

    def __repr__(self) -> str:
        return "; ".join(map(repr, (*self.Fq6.subfields[1:], self.Fq6)))
