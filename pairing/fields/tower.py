"""The top of a tower: the field Fq[w]/(w^d − ξ) in which a pairing takes its values.

On a curve with a twist of degree d (see `curves/twist.py`), the points of G2 have coordinates in a
field Fq, where q^d = p^k. The lines of the Miller loop are then short sums of powers of w, so
formulas need the coefficient of each power. A `Tower` gives those coefficients, however the
extensions between Fq and the top are arranged.
"""

from __future__ import annotations

from collections.abc import Sequence

from pairing.fields.constant import Constant
from pairing.fields.cubic import CubicField
from pairing.fields.element import Element, Field
from pairing.fields.quadratic import QuadraticField
from pairing.formula import uncounted
from pairing.formula.caching import cached_property


class Tower:
    """`top` = Fq[w]/(w^degree − ξ), for a degree of 1, 2, 3 or 4. `SexticTower` has degree 6.

    `xi` is ξ, an element of the field `Fq`. With degree 1 there is no twist, and the top field is
    Fq itself. Raises `ValueError` for any other degree, or if w^degree − ξ is reducible.

    >>> from pairing.fields import PrimeField
    >>> tower = Tower(PrimeField(13), 4, 2)
    >>> tower.top.name, tower.w**4
    ('Fp4', 2)
    """

    def __init__(self, Fq: Field, degree: int = 1, xi: Element | int = 1) -> None:
        self.Fq, self.degree, self.xi = Fq, degree, Constant(Fq(xi))
        self.top: Field
        if degree == 1:
            self.top = Fq
        elif degree == 2:
            self.top = QuadraticField(Fq, xi)
        elif degree == 3:
            self.top = CubicField(Fq, xi)
        elif degree == 4:
            half = QuadraticField(Fq, xi)
            self.top = QuadraticField(half, half.generator)
        else:
            raise ValueError(f"a Tower has the degree 1, 2, 3 or 4, not {degree}; see SexticTower")

    @cached_property
    @uncounted()
    def w(self) -> Element:
        """The element w of the top field, for which w^degree = ξ. With degree 1 it is 1.

        >>> from pairing.fields import PrimeField
        >>> Tower(PrimeField(13), 3, 2).w ** 3
        2
        """
        if self.degree == 1:
            return self.top.one
        return self.from_powers([self.Fq(int(j == 1)) for j in range(self.degree)])

    def by_powers(self, f: Element) -> tuple[Element, ...]:
        """The coefficients over Fq of 1, w, w², … in an element of the top field.

        >>> from pairing.fields import PrimeField
        >>> tower = Tower(PrimeField(13), 4, 2)
        >>> tower.by_powers(5 + tower.w**3)
        (5, 0, 0, 1)
        """
        if self.degree == 1:
            return (f,)
        return f.coefficients if self.degree <= 3 else _of_two_steps(f)

    def from_powers(self, c: Sequence[Element]) -> Element:
        """Σ c[j]·w^j in the top field, for `degree` elements c[j] of Fq. It undoes `by_powers`.

        >>> from pairing.fields import PrimeField
        >>> tower = Tower(PrimeField(13), 4, 2)
        >>> tower.from_powers([tower.Fq(c) for c in (5, 0, 0, 1)]) == 5 + tower.w**3
        True
        """
        if self.degree == 1:
            return c[0]
        return self.top.element(*c) if self.degree <= 3 else _in_two_steps(self.top, c)

    @cached_property
    @uncounted()
    def sextic(self) -> SexticTower | None:
        """The top field as a `SexticTower`, or None if it cannot be seen as one.

        It can if its last two steps are a cubic extension and then a quadratic one by the cubic's
        generator, whatever the degree of the twist. Granger and Scott's square needs those steps.

        >>> from pairing.fields import PrimeField
        >>> Fp3 = CubicField(PrimeField(7), 3)
        >>> Tower(Fp3, 2, Fp3.generator).sextic.degree, Tower(Fp3).sextic
        (6, None)
        """
        top = self.top
        if isinstance(top, QuadraticField) and isinstance(top.base, CubicField):
            view = SexticTower(top.base.base, top.base.nonresidue.value)
            if view.top == top:
                view.top = view.Fq6 = top  # one object, so that operations need not compare them
                view.Fq3 = top.base
                return view
        return None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tower) and (self.top, self.w) == (other.top, other.w)

    def __hash__(self) -> int:
        return hash(self.top)

    def __repr__(self) -> str:
        return "; ".join(map(repr, (*self.top.subfields[1:], self.top)))


class SexticTower(Tower):
    """Fq6 = Fq[w]/(w⁶ − ξ), built in two ways (Aranha et al., section 3). `xi` is ξ.

    On BN and BLS12 curves Fq is Fp2, and the two ways are named after their degrees over Fp:

        Fq3 = Fq[v],  v³ = ξ;   Fq6       = Fq3[w], w² = v     the 2-6-12 tower
        Fq2 = Fq[s],  s² = ξ;   Fq6_cubic = Fq2[t], t³ = s     the 2-4-12 tower

    With v = w², s = w³ and t = w, the two differ by a permutation of coefficients. A pairing's
    values are in `Fq6`, which is `top`. Sparse products and cyclotomic squares use the other way.

    A standard may build Fq6 on a generator other than w. If w is that generator times a constant of
    Fq, give the constant as `scale`. Raises `ValueError` if ξ is a square or a cube in Fq.

    >>> from pairing.fields import PrimeField
    >>> Fp2 = QuadraticField(PrimeField(103), -1)
    >>> SexticTower(Fp2, Fp2([2, 1]))
    Fp2 = Fp[i], i² = -1; Fp6 = Fp2[v], v³ = 2 + i; Fp12 = Fp6[w], w² = v
    """

    @uncounted()
    def __init__(self, Fq: Field, xi: Element | int, scale: Element | int = 1) -> None:
        self.Fq, self.degree = Fq, 6
        self.Fq2 = QuadraticField(Fq, xi, "s")
        self.Fq3 = CubicField(Fq, xi)
        self.top = self.Fq6 = QuadraticField(self.Fq3, self.Fq3.generator / Fq(scale) ** 2)
        self.Fq6_cubic = CubicField(self.Fq2, self.Fq2.generator, "t")
        self.xi = self.Fq3.nonresidue
        self._scales = None if scale == 1 else (Constant(Fq(scale)), Constant(1 / Fq(scale)))

    @cached_property
    def sextic(self) -> SexticTower:
        return self

    def by_powers(self, f: Element) -> tuple[Element, ...]:
        """The coefficients of 1, w, …, w⁵ in an element of `Fq6` or of `Fq6_cubic`."""
        c = _of_two_steps(f)
        if self._scales and f.field == self.Fq6:
            return _odd_ones_times(self._scales[1], c)
        return c

    def from_powers(self, c: Sequence[Element]) -> Element:
        """Σ c[j]·w^j, in `Fq6`."""
        return _in_two_steps(self.Fq6, _odd_ones_times(self._scales[0], c) if self._scales else c)

    def to_cubic(self, f: Element) -> Element:
        """An element of `Fq6` as one of `Fq6_cubic`.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> tower.to_cubic(tower.w), tower.to_cubic(tower.w**3)
        (t, s)
        """
        c = self.by_powers(f)
        return self.Fq6_cubic.element(*[self.Fq2.element(*c[j::3]) for j in range(3)])

    def from_cubic(self, f: Element) -> Element:
        """An element of `Fq6_cubic` as one of `Fq6`.

        >>> from pairing.fields import PrimeField
        >>> tower = SexticTower(PrimeField(7), 3)
        >>> tower.from_cubic(tower.Fq6_cubic.generator) == tower.w
        True
        """
        return self.from_powers(self.by_powers(f))

    def __setstate__(self, state: dict[str, object]) -> None:
        """Load a pickle. Attributes that it lacks are inferred from its fields."""
        vars(self).update({"degree": 6, "top": state["Fq6"], "_scales": None} | state)


def _of_two_steps(f: Element) -> tuple[Element, ...]:
    """The coefficients of 1, w, w², … in an element of a field two steps above Fq.

    If the upper step is quadratic, f = (c0 + c2·w² + …) + (c1 + c3·w² + …)·w. So the coefficients
    are taken from its parts in turn, and likewise from three parts if that step is cubic.
    """
    columns = [part.coefficients for part in f.coefficients]
    return tuple(c for row in zip(*columns, strict=True) for c in row)


def _in_two_steps(top: Field, c: Sequence[Element]) -> Element:
    """The inverse of `_of_two_steps`, where the upper step is quadratic."""
    half = top.subfields[-1]
    return top.element(half.element(*c[0::2]), half.element(*c[1::2]))


def _odd_ones_times(factor: Constant, c: Sequence[Element]) -> tuple[Element, ...]:
    return tuple(factor * x if j % 2 else x for j, x in enumerate(c))
