"""Points with a denominator Z, so that adding and doubling need no inversion. Z = 0 is infinity.

The formulas are those of Cohen, Miyaji and Ono, "Efficient elliptic curve exponentiation using
mixed coordinates". Where two products are added they share one reduction: `a @ b` is a product that
is not yet reduced (see `fields/element.py`). Costs are for a = 0. A *finite* point is any point but
infinity.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

from pairing.curves.affine import Affine, EllipticCurve, Infinity, Point
from pairing.fields import Element
from pairing.formula import formula, if_zero, uncounted
from pairing.formula.powers import invert_all


@dataclass(frozen=True, eq=False, repr=False)
class Projective(Point):
    """What all projective coordinates share: conversions, and the special cases of a sum.

    The constructor takes the curve and three field elements, and checks nothing.
    """

    curve: EllipticCurve
    X: Element
    Y: Element
    Z: Element
    a3: ClassVar[int] = 0
    """The `EllipticCurve.a3` of the curves that these coordinates have formulas for."""

    @classmethod
    def _has_formulas_for(cls, E: EllipticCurve) -> bool:
        return E.is_short

    @classmethod
    def of(cls, point: Point) -> Self:
        """Any point, converted to these coordinates. A finite point gets Z = 1.

        Raises `TypeError` if the curve is not in the short form y² = x³ + a·x + b.

        >>> from pairing.fields import PrimeField
        >>> E = EllipticCurve(PrimeField(103), b=5)
        >>> Jacobian.of(E.point(2, 42)), Jacobian.of(E.infinity)
        ((2 : 42 : 1), (0 : 1 : 0))
        """
        P, field = point.to_affine(), point.curve.field
        if not cls._has_formulas_for(P.curve):
            raise TypeError(
                f"{cls.__name__} coordinates have no formulas for {P.curve}. A BinaryCurve takes "
                "BinaryProjective ones, and any other curve in the long form takes affine points"
            )
        if isinstance(P, Affine):
            return cls.from_affine(P)
        return cls(P.curve, field.zero, field.one, field.zero)

    @classmethod
    def from_affine(cls, P: Affine) -> Self:
        """(x : y : 1), for a finite point (x, y). Unlike `of`, this checks nothing.

        >>> from pairing.fields import PrimeField
        >>> Jacobian.from_affine(EllipticCurve(PrimeField(103), b=5).point(2, 42))
        (2 : 42 : 1)
        """
        return cls(P.curve, P.x, P.y, P.curve.field.one)

    @abstractmethod
    def normalized(self, inverse_of_Z: Element) -> Affine:
        """The affine form of a finite point, given 1/Z. So many points can share an inversion.

        >>> from pairing.fields import PrimeField
        >>> P = EllipticCurve(PrimeField(103), b=5).point(2, 42)
        >>> T = Jacobian.of(P).double()
        >>> T.normalized(1 / T.Z)
        (78, 6)
        """

    @abstractmethod
    def double(self) -> Projective: ...

    @abstractmethod
    def add_distinct(self, other: Self) -> Self:
        """P + Q for finite P ≠ ±Q. It tests for no special case, as `P + Q` does.

        On any other input the result has Z = 0. If P = Q and they are finite, it has Y = 0 too.

        >>> from pairing.fields import PrimeField
        >>> P = EllipticCurve(PrimeField(103), b=5).point(2, 42)
        >>> Jacobian.of(P).add_distinct(Jacobian.of(2 * P)) == 3 * P
        True
        """

    def to_affine(self) -> Affine | Infinity:
        return self.normalized(self.Z.inverse()) if self.Z else self.curve.infinity

    def __bool__(self) -> bool:
        return bool(self.Z)

    def _identity(self) -> Self:
        return self.of(self.curve.infinity)

    def __neg__(self) -> Self:
        return type(self)(self.curve, self.X, -self.Y, self.Z)

    def _over(self, curve: EllipticCurve) -> Self:
        F = curve.field
        return type(self)(curve, F(self.X), F(self.Y), F(self.Z))

    def _generic_sum(self, other: Self) -> Self:
        """The fastest formula that applies to P and Q, of those that behave like `add_distinct`."""
        return self.add_distinct(other)

    @formula
    def _add(self, other: Self) -> Projective:
        """P + Q for any points. A special case shows itself by Z = 0 in the usual formula."""
        P: Projective = self
        Q: Projective = other
        R: Projective = self._generic_sum(other)

        def same_x() -> Projective:
            return if_zero(R.Y, P.double, P._identity)

        def finite_P() -> Projective:
            return if_zero(Q.Z, lambda: P, same_x)

        def exceptional() -> Projective:
            return if_zero(P.Z, lambda: Q, finite_P)

        return if_zero(R.Z, exceptional, lambda: R)

    if TYPE_CHECKING:  # the inherited operators, with their more exact types

        def __add__(self, other: Point) -> Self: ...
        def __sub__(self, other: Point) -> Self: ...
        def __mul__(self, scalar: int) -> Self: ...
        def __rmul__(self, scalar: int) -> Self: ...

    def __repr__(self) -> str:
        return f"({self.X} : {self.Y} : {self.Z})"


class Jacobian(Projective):
    """A point in Jacobian coordinates: (X : Y : Z) stands for (X/Z², Y/Z³). Make one with `of`.

    >>> from pairing.fields import PrimeField
    >>> P = EllipticCurve(PrimeField(103), b=5).point(2, 42)
    >>> T = 2 * Jacobian.of(P)
    >>> T, (T.X / T.Z**2, T.Y / T.Z**3)
    ((87 : 83 : 42), (78, 6))
    """

    def normalized(self, inverse_of_Z: Element) -> Affine:
        """The affine point, given 1/Z."""
        zz = inverse_of_Z**2
        return Affine(self.curve, self.X * zz, self.Y * (zz * inverse_of_Z))

    @formula
    def double(self) -> Jacobian:
        """2P. Its Z is Y·Z, which is half the usual one, as in equation 2 of Aranha et al.

        Cost: 3 mul + 4 sqr + 6 reduce.
        """
        rise = 3 * self.X**2
        M = (rise + self.curve.a * self.Z**4 if self.curve.has_a else rise) / 2
        return self.along_tangent(M)[0]

    @formula
    def add_distinct(self, other: Jacobian) -> Jacobian:
        """P + Q for finite P ≠ ±Q.

        Cost: 12 mul + 4 sqr + 15 reduce.
        """
        X1, Y1, Z1, X2, Y2, Z2 = self.X, self.Y, self.Z, other.X, other.Y, other.Z
        ZZ1, ZZ2 = Z1**2, Z2**2
        U1, S1 = X1 * ZZ2, Y1 * (Z2 * ZZ2)
        P = Jacobian(self.curve, U1, S1, Z1 * Z2)
        return P.along_chord(Y2 * (Z1 * ZZ1) - S1, X2 * ZZ1 - U1)

    @formula
    def add_mixed(self, other: Jacobian) -> Jacobian:
        """P + Q for finite P ≠ ±Q, where Q is `other` and has Z = 1. None of that is checked.

        >>> from pairing.fields import PrimeField
        >>> P = EllipticCurve(PrimeField(103), b=5).point(2, 42)
        >>> Jacobian.of(P).double().add_mixed(Jacobian.of(P)) == 3 * P
        True

        Cost: 8 mul + 3 sqr + 10 reduce.
        """
        ZZ = self.Z**2
        return self.along_chord(other.Y * (ZZ * self.Z) - self.Y, other.X * ZZ - self.X)

    def _generic_sum(self, other: Jacobian) -> Jacobian:
        return if_zero(other.Z - 1, lambda: self.add_mixed(other), lambda: self.add_distinct(other))

    # The Miller steps call the next two directly, since they need the slope for their lines too.

    def along_tangent(self, M: Element) -> tuple[Jacobian, Element]:
        """2P and Y², given M = (3X² + a·Z⁴)/2. The tangent's slope is M/(Y·Z).

        >>> from pairing.fields import PrimeField
        >>> P = EllipticCurve(PrimeField(103), b=5).point(2, 42)
        >>> Jacobian.of(P).along_tangent(3 * P.x**2 / 2) == (2 * P, P.y**2)
        True
        """
        X, Y, Z = self.X, self.Y, self.Z
        YY = Y**2
        S = X * YY
        X3 = M**2 - 2 * S
        Y3 = (M @ (S - X3) - YY.square_wide()).reduce()
        return Jacobian(self.curve, X3, Y3, Y * Z), YY

    def along_chord(self, rise: Element, run: Element) -> Jacobian:
        """P + (x, y), given rise = y·Z³ − Y and run = x·Z² − X. The slope is rise/(run·Z).

        >>> from pairing.fields import PrimeField
        >>> P = EllipticCurve(PrimeField(103), b=5).point(2, 42)
        >>> Q = 2 * P
        >>> Jacobian.of(P).along_chord(Q.y - P.y, Q.x - P.x) == P + Q
        True
        """
        X, Y, Z = self.X, self.Y, self.Z
        run2 = run**2
        run3 = run * run2
        U = X * run2
        X3 = rise**2 - 2 * U - run3
        Y3 = (rise @ (U - X3) - run3 @ Y).reduce()
        return Jacobian(self.curve, X3, Y3, Z * run)


class Homogeneous(Projective):
    """A point in homogeneous coordinates: (X : Y : Z) stands for (X/Z, Y/Z). Make one with `of`.

    >>> from pairing.fields import PrimeField
    >>> P = EllipticCurve(PrimeField(103), b=5).point(2, 42)
    >>> T = 2 * Homogeneous.of(P)
    >>> T, (T.X / T.Z, T.Y / T.Z)
    ((83 : 46 : 42), (78, 6))
    """

    def normalized(self, inverse_of_Z: Element) -> Affine:
        """The affine point, given 1/Z."""
        return Affine(self.curve, self.X * inverse_of_Z, self.Y * inverse_of_Z)

    @formula
    def double(self) -> Homogeneous:
        """2P.

        Cost: 6 mul + 4 sqr + 9 reduce.
        """
        X, Y, Z = self.X, self.Y, self.Z
        rise = 3 * X**2
        w = rise + self.curve.a * Z**2 if self.curve.has_a else rise
        s = 2 * (Y * Z)
        R = Y * s
        B = 2 * (X * R)
        h = w**2 - 2 * B
        Y3 = (w @ (B - h) - 2 * R.square_wide()).reduce()
        return Homogeneous(self.curve, h * s, Y3, s * s**2)

    @formula
    def add_distinct(self, other: Homogeneous) -> Homogeneous:
        """P + Q for finite P ≠ ±Q.

        Cost: 12 mul + 2 sqr + 13 reduce.
        """
        X1, Y1, Z1, X2, Y2, Z2 = self.X, self.Y, self.Z, other.X, other.Y, other.Z
        U1, S1, ZZ = X1 * Z2, Y1 * Z2, Z1 * Z2
        u = Y2 * Z1 - S1
        v = X2 * Z1 - U1
        vv = v**2
        vvv = v * vv
        R = vv * U1
        A = u**2 * ZZ - vvv - 2 * R
        Y3 = (u @ (R - A) - vvv @ S1).reduce()
        return Homogeneous(self.curve, v * A, Y3, vvv * ZZ)


@uncounted()
def make_affine(points: Sequence[Projective]) -> list[Affine]:
    """The affine forms of finite points, for one inversion in Fp in all.

    The points may lie over different fields of one tower, as those of G1 and G2 do.
    """
    lifts, norms = zip(*[_over_norm(P.Z) for P in points], strict=True)
    return [
        P.normalized(lift(inverse))
        for P, lift, inverse in zip(points, lifts, invert_all(norms), strict=True)
    ]


def _over_norm(z: Element) -> tuple[Callable[[Element], Element], Element]:
    """A function that computes 1/z from 1/N; and N itself, which is the norm of z down to Fp."""
    if not z.field.subfields:
        return lambda inverse: inverse, z
    adjugate, norm = z.adjugate_and_norm()
    below, lowest = _over_norm(norm)
    return lambda inverse: adjugate * below(inverse), lowest
