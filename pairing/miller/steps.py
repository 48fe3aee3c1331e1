"""The steps of a Miller loop on a sextic twist: a new point T, and the line's value at P.

Algorithms and equations are those of Aranha et al. A line is right up to a factor in a proper
subfield of Fq6, which the final exponentiation removes; it removes vertical lines too.
No step handles T = ∞ or T = Q: there, this line or the next is 0. Costs are in Fq.
"""

from __future__ import annotations

from typing import NamedTuple

from pairing.curves import Affine, Homogeneous, Jacobian, SexticTwist
from pairing.fields import Element
from pairing.formula import formula
from pairing.miller.sparse import Line


class Argument(NamedTuple):
    """The point P at which lines are evaluated, with its coordinates negated once for all."""

    x: Element
    y: Element
    minus_x: Element
    minus_y: Element

    @classmethod
    def of(cls, P: Affine) -> Argument:
        return cls(P.x, P.y, -P.x, -P.y)


def place_of_x(E: SexticTwist) -> int:
    """The power of w at which xP stands in a line of the homogeneous steps."""
    return 2 if E.kind == "M" else 4


def _line(E: SexticTwist, y: Element, x: Element, c: Element, *, times_w3: bool) -> Line:
    """Place a line's three terms, which are multiples of yP, of xP and of 1.

    Untwisted, it is y + x·w + c·w³ on a D-type twist, and y + x/w + c/w³ on an M-type. w³ lies in
    Fq2, so a line may be multiplied by it: on the M-type always, and on the D-type if `times_w3`.
    """
    if E.kind == "M":
        return Line(E.tower, c, y, x, place_of_x(E))  # w³·(y + x/w + c/w³)
    if times_w3:
        return Line(E.tower, E.tower.xi * c, y, x, place_of_x(E))  # w³·(y + x·w + c·w³)
    return Line(E.tower, y, c, x, 1)


@formula
def double_homogeneous(E: SexticTwist, T: Homogeneous, P: Argument) -> tuple[Homogeneous, Line]:
    """2T and the tangent at T (equation 4, Algorithm 11).

    Cost: 3 mul + 6 sqr + 8 reduce + 2 scale, where the twist's b is small.
    """
    X, Y, Z = T.X, T.Y, T.Z
    A = X * Y / 2
    B = Y**2
    C = Z**2
    bC3 = E.b * (3 * C)  # the paper's E
    F = 3 * bC3
    G = (B + F) / 2
    H = (Y + Z) ** 2 - (B + C)
    X3 = A * (B - F)
    Y3 = (G.square_wide() - 3 * bC3.square_wide()).reduce()
    Z3 = B * H
    line = _line(E, H * P.minus_y, 3 * X**2 * P.x, bC3 - B, times_w3=True)
    return Homogeneous(E, X3, Y3, Z3), line


@formula
def add_homogeneous(
    E: SexticTwist, T: Homogeneous, Q: Affine, P: Argument
) -> tuple[Homogeneous, Line]:
    """T + Q and the chord through them (equation 9, and Algorithm 12 with yP for its −yP).

    Cost: 11 mul + 2 sqr + 11 reduce + 2 scale.
    """
    X1, Y1, Z1, X2, Y2 = T.X, T.Y, T.Z, Q.x, Q.y
    θ = Y1 - Y2 * Z1
    λ = X1 - X2 * Z1
    λ2 = λ**2
    λ3 = λ * λ2
    U = X1 * λ2
    V = λ3 + θ**2 * Z1 - 2 * U
    Y3 = (θ @ (U - V) - λ3 @ Y1).reduce()
    line = _line(E, λ * P.y, -(θ * P.x), (θ @ X2 - λ @ Y2).reduce(), times_w3=True)
    return Homogeneous(E, λ * V, Y3, λ3 * Z1), line


@formula
def double_jacobian(E: SexticTwist, T: Jacobian, P: Argument) -> tuple[Jacobian, Line]:
    """2T and the tangent at T (equation 2, Algorithm 9).

    Cost: 6 mul + 5 sqr + 10 reduce + 2 scale.
    """
    M, ZZ = 3 * T.X**2 / 2, T.Z**2
    R, YY = T.along_tangent(M)
    return R, _line(E, R.Z * ZZ * P.y, M * ZZ * P.minus_x, M * T.X - YY, times_w3=False)


@formula
def add_jacobian(E: SexticTwist, T: Jacobian, Q: Affine, P: Argument) -> tuple[Jacobian, Line]:
    """T + Q and the chord through them (equation 8, Algorithm 10).

    Cost: 10 mul + 3 sqr + 11 reduce + 2 scale.
    """
    ZZ = T.Z**2
    θ = Q.y * (ZZ * T.Z) - T.Y
    λ = Q.x * ZZ - T.X
    R = T.along_chord(θ, λ)
    return R, _line(E, R.Z * P.y, θ * P.minus_x, (θ @ Q.x - R.Z @ Q.y).reduce(), times_w3=False)
