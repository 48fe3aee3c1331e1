"""The steps of a Miller loop. Each moves the point T, and evaluates the line that it used at P.

These are the steps for a twist of even degree, which BN and BLS curves have. The numbers of
algorithms and equations are those of Aranha et al., "Faster explicit formulas for computing
pairings over ordinary curves". T and Q lie on the twist, so the arithmetic is in the twist's field,
which we call Fq, and so are the costs. There, "scale" is a product by a coordinate of P, in Fp.

On BN and BLS12 curves Fq is Fp2. Its product `a * b` is `Quadratic.mul_wide` in
`fields/quadratic.py`, followed by a reduction modulo p. `a @ b` and `a.square_wide()` leave the
reduction out, so that a sum of products needs only one `.reduce()`.

The final exponentiation sends every non-zero element of a proper subfield of Fp^k to 1. So a step
may scale its line by any element of Fq, which clears the denominators. It also leaves out the
vertical line of Miller's algorithm, whose value lies in a subfield.

No step handles T = ∞, or adding Q to T = Q. In those cases the step's line or the next one is 0.
"""

from __future__ import annotations

from typing import NamedTuple, Protocol

from pairing.curves import Affine, EllipticCurve, Homogeneous, Jacobian, Twist
from pairing.fields import Element
from pairing.formula import formula
from pairing.miller.lines import Line


class Argument(NamedTuple):
    """The point P at which lines are evaluated. −x and −y are computed once for the whole loop."""

    x: Element
    y: Element
    minus_x: Element
    minus_y: Element

    @classmethod
    def of(cls, P: Affine) -> Argument:
        return cls(P.x, P.y, -P.x, -P.y)


@formula
def double_homogeneous(T: Homogeneous, P: Argument) -> tuple[Homogeneous, Line]:
    """2T and the tangent at T, on y² = x³ + b (equation 4, Algorithm 11).

    Cost: 3 mul + 6 sqr + 8 reduce + 2 scale, where the twist's b is small.
    """
    E, X, Y, Z = twist_of(T), T.X, T.Y, T.Z
    A = X * Y / 2
    B = Y**2
    C = Z**2
    bC3 = E.b * (3 * C)  # the paper calls this E
    F = 3 * bC3
    G = (B + F) / 2
    H = (Y + Z) ** 2 - (B + C)
    X3 = A * (B - F)
    Y3 = (G.square_wide() - 3 * bC3.square_wide()).reduce()
    Z3 = B * H
    tangent = line(E, H * P.minus_y, 3 * X**2 * P.x, bC3 - B, times_w3=True)
    return Homogeneous(E, X3, Y3, Z3), tangent


@formula
def add_homogeneous(T: Homogeneous, Q: Affine, P: Argument) -> tuple[Homogeneous, Line]:
    """T + Q and the chord through them (equation 9, and Algorithm 12 with yP for its −yP).

    Cost: 11 mul + 2 sqr + 11 reduce + 2 scale.
    """
    E, X1, Y1, Z1, X2, Y2 = twist_of(T), T.X, T.Y, T.Z, Q.x, Q.y
    θ = Y1 - Y2 * Z1
    λ = X1 - X2 * Z1
    λ2 = λ**2
    λ3 = λ * λ2
    U = X1 * λ2
    V = λ3 + θ**2 * Z1 - 2 * U
    Y3 = (θ @ (U - V) - λ3 @ Y1).reduce()
    chord = line(E, λ * P.y, -(θ * P.x), (θ @ X2 - λ @ Y2).reduce(), times_w3=True)
    return Homogeneous(E, λ * V, Y3, λ3 * Z1), chord


@formula
def double_jacobian(T: Jacobian, P: Argument) -> tuple[Jacobian, Line]:
    """2T and the tangent at T (equation 2, Algorithm 9).

    Cost: 6 mul + 5 sqr + 10 reduce + 2 scale, where a = 0. Any other a takes one more square.
    """
    E, ZZ = twist_of(T), T.Z**2
    rise = 3 * T.X**2
    M = (E.a.add_to(rise, ZZ**2) if E.has_a else rise) / 2
    R, YY = T.along_tangent(M)
    return R, line(E, R.Z * ZZ * P.y, M * ZZ * P.minus_x, M * T.X - YY)


@formula
def add_jacobian(T: Jacobian, Q: Affine, P: Argument) -> tuple[Jacobian, Line]:
    """T + Q and the chord through them (equation 8, Algorithm 10).

    Cost: 10 mul + 3 sqr + 11 reduce + 2 scale.
    """
    E, ZZ = twist_of(T), T.Z**2
    θ = Q.y * (ZZ * T.Z) - T.Y
    λ = Q.x * ZZ - T.X
    R = T.along_chord(θ, λ)
    return R, line(E, R.Z * P.y, θ * P.minus_x, (θ @ Q.x - R.Z @ Q.y).reduce())


def line(E: Twist, y: Element, x: Element, c: Element, *, times_w3: bool = False) -> Line:
    """A line's value from its three terms: y is a multiple of yP, x of xP, and c of 1.

    The terms are in Fq, and the value is in Fp^k = Fq[w]. Moving the line from the twist to the
    curve of P makes it y + x·w + c·w³ for a D-type twist, and y + x/w + c/w³ for an M-type
    (`curves/twist.py` defines the types). The twist of BLS12-381 is of type M.

    The final exponentiation removes any power of w, so the line may be multiplied by one. On an
    M-type twist that clears the denominators. On a D-type twist of degree 6, `times_w3` asks for
    the factor w³, which gives the form that Aranha et al. use.
    """
    tower = E.tower
    if tower.degree == 1:
        return Line(tower, (y, x, c), (0, 0, 0))
    if E.kind == "M" and tower.degree == 4:
        return Line(tower, (tower.xi * y, x, c), (0, 3, 1))  # w⁴·(y + x/w + c/w³)
    if E.kind == "M":
        return Line(tower, (y, x, c), (3, 2, 0))  # w³·(y + x/w + c/w³)
    if times_w3 and tower.degree == 6:
        return Line(tower, (y, x, tower.xi * c), (3, 4, 0))  # w³·(y + x·w + c·w³)
    return Line(tower, (y, x, c), (0, 1, 3))


class _OnCurve(Protocol):
    @property
    def curve(self) -> EllipticCurve: ...


def twist_of(point: _OnCurve) -> Twist:
    """The twist on which a point lies. Raises `TypeError` if its curve is not a `Twist`."""
    if not isinstance(point.curve, Twist):
        raise TypeError(f"a step of the ate loop takes points of a Twist, not of {point.curve}")
    return point.curve
