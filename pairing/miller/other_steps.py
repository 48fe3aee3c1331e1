"""The steps of a Miller loop for y² = x³ + a·x, for twists of degree 3, and for no twist at all.

The first two kinds are those of Costello, Lange and Naehrig, "Faster pairing computations on curves
with high-degree twists". Read `steps.py` first, for the notation. Each step gives the new T and its
line's value at P = (xP, yP). None handles T = ∞ or T = ±Q. Costs are in Fq, the field of the twist,
and assume that the twist's a or b is a small constant.
"""

from __future__ import annotations

from dataclasses import dataclass

from pairing.curves import Affine, EllipticCurve, Homogeneous, Jacobian
from pairing.fields import Element
from pairing.formula import formula
from pairing.formula.structure import Composite
from pairing.miller.lines import ONE, Line, Quotient
from pairing.miller.steps import Argument, add_jacobian, double_jacobian, line, twist_of


@dataclass(frozen=True)
class Weighted(Composite):
    """(X : Y : Z) stands for (X/Z, Y/Z²). On y² = x³ + a·x, doubling is cheapest in this form."""

    curve: EllipticCurve
    X: Element
    Y: Element
    Z: Element

    @classmethod
    def from_affine(cls, P: Affine) -> Weighted:
        return cls(P.curve, P.x, P.y, P.curve.field.one)

    def to_affine(self) -> Affine:
        return Affine(self.curve, self.X / self.Z, self.Y / self.Z**2)


@formula
def double_weighted(T: Weighted, P: Argument) -> tuple[Weighted, Line]:
    """2T and the tangent at T, on y² = x³ + a·x.

    2T = ((X² − aZ²)² : 2Y(X² − aZ²)((X² + aZ²)² + 4aX²Z²) : 4Y²), and the tangent is
    2YZ·yP − Z(3X² + aZ²)·xP + X(X² − aZ²). Three products are computed by a square each, as in
    2YZ = (Y + Z)² − Y² − Z².

    Cost: 2 mul + 8 sqr + 10 reduce + 2 scale.
    """
    E, X, Y, Z = twist_of(T), T.X, T.Y, T.Z
    A = X**2
    B = Y**2
    C = Z**2
    D = E.a * C
    N = A - D
    X3 = N**2
    Y3 = (2 * (A + D) ** 2 - X3) * ((N + Y) ** 2 - B - X3)
    YZ2 = (Y + Z) ** 2 - B - C
    XN = ((X + N) ** 2 - A - X3) / 2
    return Weighted(E, X3, Y3, 4 * B), line(E, YZ2 * P.y, Z * (3 * A + D) * P.minus_x, XN)


@formula
def add_weighted(T: Weighted, Q: Affine, P: Argument) -> tuple[Weighted, Line]:
    """T + Q and the chord through them, whose slope is rise/G.

    Cost: 10 mul + 3 sqr + 10 reduce + 2 scale.
    """
    E, X, Y, Z = twist_of(T), T.X, T.Y, T.Z
    xZ = Q.x * Z
    run = xZ - X
    rise = Q.y * Z**2 - Y
    G = Z * run
    constant = (rise @ Q.x - G @ Q.y).reduce()
    Z3 = G**2
    X3 = (rise.square_wide() - (X + xZ) @ (G * run)).reduce()
    Y3 = G * (constant @ Z3 - rise @ X3).reduce()
    return Weighted(E, X3, Y3, Z3), line(E, G * P.y, rise * P.minus_x, constant)


# On a twist of degree 3, the final exponentiation does not remove the vertical line through the sum
# (x3, y3). The step's line of slope λ, over that vertical, is (yP + y3)/(xP − x3) − λ. We may
# multiply this by yP − y3, which lies in Fq. Since yP² − y3² = (xP − x3)(xP² + xP·x3 + x3²), the
# result is xP² + x3·xP − λ·yP + (x3² + λ·y3), which takes no division.


def _cubic_line(E: EllipticCurve, y: Element, x: Element, c: Element, xx: Element) -> Line:
    """Like `steps.line`, for four terms: multiples of yP, of xP, of 1 and of xP²."""
    twist = twist_of(E.infinity)
    powers = (1, 2, 4, 0) if twist.kind == "D" else (3, 2, 0, 4)
    return Line(twist.tower, (y, x, c, xx), powers, ("y", "x", "1", "x²"))


@formula
def double_cubic(T: Homogeneous, P: Argument) -> tuple[Homogeneous, Line]:
    """2T, and the tangent at T over the vertical through 2T, on a cubic twist y² = x³ + b.

    The coordinates of 2T are 4 times those of `double_homogeneous`. The line's value is multiplied
    by 4XY²Z, to clear its denominators.

    Cost: 6 mul + 7 sqr + 12 reduce + 3 scale.
    """
    E, X, Y, Z = T.curve, T.X, T.Y, T.Z
    A = X**2
    B = Y**2
    C = Z**2
    bC = E.b * C
    bC3 = 3 * bC
    F = 3 * bC3
    XY2 = (X + Y) ** 2 - (A + B)
    YZ2 = (Y + Z) ** 2 - (B + C)
    Y3 = ((B + F).square_wide() - 12 * bC3.square_wide()).reduce()
    R = Homogeneous(E, XY2 * (B - F), Y3, 4 * (B * YZ2))
    y_term, x_term = 3 * (A * XY2) * P.minus_y, A * (B - F) * P.x
    return R, _cubic_line(E, y_term, x_term, (B - bC) * (B + F), XY2 * YZ2 * P.x**2)


@formula
def add_cubic(T: Homogeneous, Q: Affine, P: Argument) -> tuple[Homogeneous, Line]:
    """T + Q, and the chord over the vertical through T + Q, on a cubic twist.

    The slope is θ/λ and x3 is V/W. The line's value is multiplied by W², to clear its denominators.

    Cost: 14 mul + 3 sqr + 15 reduce + 3 scale.
    """
    E, X, Y, Z = T.curve, T.X, T.Y, T.Z
    θ = Y - Q.y * Z
    λ = X - Q.x * Z
    λ2 = λ**2
    λ3 = λ * λ2
    U = X * λ2
    W = Z * λ2
    θZ = θ * Z
    V = λ3 + θ * θZ - 2 * U
    Y3 = (θ @ (U - V) - λ3 @ Y).reduce()
    Z3 = λ * W
    constant = (V.square_wide() + θZ @ Y3).reduce()
    function = _cubic_line(E, θZ * Z3 * P.minus_y, V * W * P.x, constant, W**2 * P.x**2)
    return Homogeneous(E, λ * V, Y3, Z3), function


# With no twist, Fq is all of Fp^k, and the final exponentiation does not remove factors in it. So
# neither the verticals nor the powers of Z can be left out. Each step gives its exact value, as a
# numerator and a denominator.


def _over_vertical(chord: Line, R: Jacobian, P: Argument, *factor: Element) -> Quotient:
    """The exact value of a step's line l over the vertical v through the new point R.

    `chord` is l multiplied by R.Z and by each `factor`. v is (R.Z²·xP − R.X)/R.Z².
    """
    x_term, constant = R.Z**2, -R.X
    for z in factor:
        x_term, constant = z * x_term, z * constant
    numerator = Line(chord.tower, tuple(term * R.Z for term in chord.terms), chord.powers)
    return Quotient(numerator, Line(chord.tower, (x_term * P.x, constant), (0, 0), ("x", "1")))


@formula
def double_untwisted(T: Jacobian, P: Argument) -> tuple[Jacobian, Quotient]:
    """2T, and the tangent at T over the vertical through 2T."""
    R, tangent = double_jacobian(T, P)
    return R, _over_vertical(tangent, R, P, T.Z**2)


@formula
def add_untwisted(T: Jacobian, Q: Affine, P: Argument) -> tuple[Jacobian, Quotient]:
    """T + Q, and the chord over the vertical through T + Q."""
    R, chord = add_jacobian(T, Q, P)
    return R, _over_vertical(chord, R, P)


@formula
def vertical(R: Affine, P: Argument, exponent: int) -> Line | Quotient:
    """The vertical line xP − xR through R to the power ±1, where the twist's degree is 1 or 3."""
    E = twist_of(R)
    Fq, tower = E.field, E.tower
    if tower.degree == 1:
        value = Line(tower, (Fq(P.x), -R.x), (0, 0), ("x", "1"))
        return Quotient(value, ONE) if exponent > 0 else Quotient(ONE, value)
    if exponent > 0:
        return Line(tower, (Fq(P.x), -R.x), (0, 2) if E.kind == "D" else (2, 0), ("x", "1"))
    return _cubic_line(E, Fq.zero, R.x * P.x, R.x**2, Fq(P.x**2))
