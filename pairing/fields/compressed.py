"""Karabina's compressed squaring in the cyclotomic subgroup (Aranha et al., section 5.2).

`cyclotomic.py` describes the subgroup. In a `SexticTower` over Fq, with s² = ξ and t³ = s, write
g = (g0 + g1·s) + (g2 + g3·s)·t + (g4 + g5·s)·t². The last four coefficients of g² depend only on
the last four of g, and the first two can be recovered from them. Costs are in Fq.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul

from pairing.fields.element import Element, Field
from pairing.fields.tower import SexticTower
from pairing.formula import formula, if_zero, operation
from pairing.formula.powers import invert_all
from pairing.formula.structure import Composite


@dataclass(frozen=True)
class Compressed(Composite):
    """Four of the six coefficients of an element g of the cyclotomic subgroup of `tower.top`.

    That g lies in the subgroup is not checked. In these examples the field has 7⁶ elements, and the
    power 2736 = (7⁶ − 1)/43 maps it onto the subgroup, which has 43.

    >>> from pairing.fields import PrimeField
    >>> tower = SexticTower(PrimeField(7), 3)
    >>> g = (1 + tower.w) ** 2736
    >>> decompress([Compressed.of(tower, g).square().square()]) == [g**4]
    True
    """

    tower: SexticTower
    g2: Element
    g3: Element
    g4: Element
    g5: Element

    @classmethod
    def of(cls, tower: SexticTower, g: Element) -> Compressed:
        """Compress an element g of the subgroup, by dropping g0 and g1.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> g = (1 + tower.w) ** 2736
        >>> Compressed.of(tower, g).g2 == tower.by_powers(g)[1]
        True
        """
        _, g2, g4, _, g3, g5 = tower.by_powers(g)
        return cls(tower, g2, g3, g4, g5)

    @property
    def field(self) -> Field:
        """The field of the whole element, in which its squares are counted.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> Compressed.of(tower, tower.top.one).field.name
        'Fp6'
        """
        return self.tower.Fq6

    @formula
    @operation("compressed_sqr")
    def square(self) -> Compressed:
        """The compressed form of g² (equation 7 and Algorithm 8).

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> g = (1 + tower.w) ** 2736
        >>> Compressed.of(tower, g).square() == Compressed.of(tower, g**2)
        True

        Cost: 6 sqr + 4 reduce.
        """
        tower, g2, g3, g4, g5 = self.tower, self.g2, self.g3, self.g4, self.g5
        B0, B1 = square_in_Fq2(tower, g2, g3)
        C0, C1 = square_in_Fq2(tower, g4, g5)
        ξC1 = tower.xi * C1
        h2 = 2 * (ξC1 + g2) + ξC1
        h3 = 2 * (C0 - g3) + C0
        h4 = 2 * (B0 - g4) + B0
        h5 = 2 * (B1 + g5) + B1
        return Compressed(tower, h2, h3, h4, h5)

    @formula
    def g1_as_fraction(self) -> tuple[Element, Element]:
        """The numerator and the denominator of g1, so that many elements can share one inversion.

        g1 = (ξ·g5² + 3·g4² − 2·g3)/(4·g2), or 2·g4·g5/g3 where g2 = 0. Both g2 and g3 are 0 only
        for g = 1, whose g1 is given as 0/1.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> g = (1 + tower.w) ** 2736
        >>> numerator, denominator = Compressed.of(tower, g).g1_as_fraction()
        >>> numerator / denominator == tower.by_powers(g)[3]
        True
        """
        ξ, g2, g3, g4, g5 = self.tower.xi, self.g2, self.g3, self.g4, self.g5

        def usual() -> tuple[Element, Element]:
            S4 = g4**2
            return ξ * g5**2 + 2 * (S4 - g3) + S4, 4 * g2

        def rare() -> tuple[Element, Element]:
            return 2 * (g4 * g5), if_zero(g3, lambda: g3.field.one, lambda: g3)

        return if_zero(g2, rare, usual)

    @formula
    def completed(self, g1: Element) -> Element:
        """The whole of g, given g1: g0 = ξ·(2·g1² + g2·g5 − 3·g3·g4) + 1.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> g = (1 + tower.w) ** 2736
        >>> Compressed.of(tower, g).completed(tower.by_powers(g)[3]) == g
        True

        Cost: 2 mul + 1 sqr + 3 reduce.
        """
        ξ, g2, g3, g4, g5 = self.tower.xi, self.g2, self.g3, self.g4, self.g5
        B34 = g3 * g4
        g0 = ξ * (2 * (g1**2 - B34) - B34 + g2 * g5) + 1
        return self.tower.from_powers([g0, g2, g4, g1, g3, g5])


def square_in_Fq2(tower: SexticTower, a: Element, b: Element) -> tuple[Element, ...]:
    """The coefficients of (a + b·s)².

    Cost: 3 sqr + 2 reduce.
    """
    return tower.Fq2.element(a, b).square_wide().reduce().coefficients


def decompress(elements: Sequence[Compressed]) -> list[Element]:
    """The field elements that one or more compressed ones stand for. They share one inversion.

    >>> from pairing.fields import PrimeField
    >>> tower = SexticTower(PrimeField(7), 3)
    >>> g = (1 + tower.w) ** 2736
    >>> decompress([Compressed.of(tower, g), Compressed.of(tower, g**2)]) == [g, g**2]
    True
    """
    numerators, denominators = zip(*[g.g1_as_fraction() for g in elements], strict=True)
    g1s = map(mul, numerators, invert_all(denominators))
    return [g.completed(g1) for g, g1 in zip(elements, g1s, strict=True)]
