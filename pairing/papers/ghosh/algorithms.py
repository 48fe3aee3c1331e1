"""Algorithms 1 and 3 to 6, corrected, on the tower Fp2 → Fp4 → Fp12.

f = Σ f_k·τ^k = (f0 + f3·s) + (f1 + f4·s)·t + (f2 + f5·s)·t², and a line is g0 + g1·τ + g3·τ³. The
paper counts products in Fp alone, and reduces each at once.
"""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from pairing.curves import Affine, Homogeneous, SexticTwist
from pairing.families.entries import code_key, entries_of, on_pairs
from pairing.families.plan import Plan
from pairing.fields import Constant, Cyclotomic, Element, SexticTower
from pairing.formula import formula, phase, reduction, uncounted
from pairing.formula.counting import as_one_pairing
from pairing.formula.powers import binary_digits
from pairing.formula.program import Program, Recipe
from pairing.groups import CurveInternals, GroupPoint, TargetElement
from pairing.miller.final import bn_scott
from pairing.miller.pairing import Pairs
from pairing.papers import common
from pairing.papers.common import BitByBit, curve_of_arguments


class LineCoefficients(NamedTuple):
    g0: Element
    g1: Element
    g3: Element


@as_one_pairing
def pair(P: GroupPoint, Q: GroupPoint) -> TargetElement:
    """The pairing of P in G1 and Q in G2 by Algorithm 1, on the backend of P. It equals `c.pair`.

    Raises `ValueError` unless the curve is a BN curve with a D-type twist, and `TypeError` for a
    point of another group.

    >>> import pairing
    >>> c = pairing.curve("toy_bn")
    >>> pair(c.G1.generator, c.G2.generator) == c.GT.generator
    True
    """
    c = curve_of_arguments(P, Q, "Ghosh et al.", "BN")
    inside = CurveInternals(c)
    if inside.scheme.plan.twist.kind != "D":
        raise ValueError(f"the paper's lines are for a D-type twist, and {c.name} has an M-type")
    if not inside.are_finite(P, Q):
        return c.GT.identity
    compiled = program(inside.scheme.plan)
    try:
        e = inside.run_to_target(compiled.entries[0], P, Q, program=compiled)
    except ZeroDivisionError:
        return c.pair(P, Q)
    return e if any(e.to_ints()) else c.pair(P, Q)  # 0 means that Q has a tiny order


def algorithm_1(twist: SexticTwist, z: int, P: Affine, Q: Affine) -> Element:
    """The optimal ate pairing, in the 2-6-12 tower of GT. The paper has only z < 0."""
    return after_the_loop(twist, z, *miller_loop(twist, z, P, Q), P, Q)


@phase("Miller loop")
def miller_loop(twist: SexticTwist, z: int, P: Affine, Q: Affine) -> tuple[Element, Homogeneous]:
    """Lines 1 to 7."""
    tower = twist.tower
    T, f = Homogeneous.of(Q), tower.Fq6_cubic.one
    for bit in reversed(binary_digits(abs(6 * z + 2))[:-1]):
        T, g, f = algorithm_5(tower, T, P, f)
        f = algorithm_3(tower, f, g)
        if bit:
            T, g = algorithm_6(T, Q, P)
            f = algorithm_3(tower, f, g)
    return f, T


def after_the_loop(
    twist: SexticTwist, z: int, f: Element, T: Homogeneous, P: Affine, Q: Affine
) -> Element:
    """Lines 8 to 13. The hard part is that of Scott et al."""
    tower = twist.tower
    with phase("Miller loop"):
        if z < 0:
            T, f = -T, f.frobenius(6)
        for R in (twist.frobenius(Q), -twist.frobenius(Q, 2)):
            T, g = algorithm_6(T, R, P)
            f = algorithm_3(tower, f, g)
    with phase("easy part"):
        f = f.frobenius(6) * f.inverse()
        f = f.frobenius(2) * f
    return bn_scott(OnCubicTower(tower, tower.from_cubic(f)), z).value


@formula
def algorithm_3(tower: SexticTower, f: Element, g: LineCoefficients) -> Element:
    """f·g, in 39 products."""
    (a0, a1, a2), s = f.coefficients, tower.Fq6_cubic.nonresidue
    b = tower.Fq2.element(g.g0, g.g3)
    v0 = b * a0
    v1 = g.g1 * a1
    u0 = g.g1 * (a1 + a2)
    u1 = (b + g.g1) * (a0 + a1)
    u2 = b * (a0 + a2)
    return f.field.element(v0 + s * (u0 - v1), u1 - v0 - v1, u2 - v0 + v1)


@formula
def algorithm_4(tower: SexticTower, f: Element) -> Element:
    """f² in the cyclotomic subgroup, in 18 products."""
    ξ, c = tower.xi, tower.by_powers(f)
    v = [c[k] * c[k + 3] for k in range(3)]
    d = [(c[k] + c[k + 3]) * (c[k] + ξ * c[k + 3]) - (v[k] + ξ * v[k]) for k in range(3)]
    c0, c2, c4 = (3 * d[k] - 2 * c[2 * k] for k in range(3))
    c1 = 6 * (ξ * v[2]) + 2 * c[1]
    c3 = 6 * v[0] + 2 * c[3]
    c5 = 6 * v[1] + 2 * c[5]
    return tower.to_cubic(tower.from_powers([c0, c1, c2, c3, c4, c5]))


@formula
def algorithm_5(
    tower: SexticTower, T: Homogeneous, P: Affine, f: Element
) -> tuple[Homogeneous, LineCoefficients, Element]:
    """2T, the tangent at P, and f², in 27 + 36 products."""
    return *doubling(T, P), karatsuba_square(tower, f)


@formula
def doubling(T: Homogeneous, P: Affine) -> tuple[Homogeneous, LineCoefficients]:
    """The first half of Algorithm 5, on y² = x³ + b. In the paper's curve b = 1 − i."""
    X, Y, Z, b = T.X, T.Y, T.Z, T.curve.b
    A = X**2
    B = Y**2
    C = 3 * Z**2
    D = 2 * (X * Y)
    E = 2 * (Y * Z)
    H = 3 * C
    bH = b * H
    F = B - bH
    G = B + bH
    J = _minus_4_squared(b) * (H * C)
    line = LineCoefficients(E * P.y, -(3 * A * P.x), B - b * C)
    return Homogeneous(T.curve, D * F, G**2 + J, 4 * (B * E)), line


@lru_cache(maxsize=16)
@uncounted()
def _minus_4_squared(b: Constant) -> Constant:
    return Constant(-4 * b.value**2)


@formula
def karatsuba_square(tower: SexticTower, f: Element) -> Element:
    """The second half: A.1's cubic square, over complex squares in Fp4."""
    (a0, a1, a2), s = f.coefficients, tower.Fq6_cubic.nonresidue
    V0, V1, V2 = a0**2, a1**2, a2**2
    c0 = V0 + s * ((a1 + a2) ** 2 - V1 - V2)
    c1 = (a0 + a1) ** 2 - V0 - V1 + s * V2
    c2 = (a0 + a2) ** 2 - V0 + V1 - V2
    return f.field.element(c0, c1, c2)


@formula
def algorithm_6(T: Homogeneous, Q: Affine, P: Affine) -> tuple[Homogeneous, LineCoefficients]:
    """T + Q and the chord at P, in 41 products."""
    X, Y, Z = T.X, T.Y, T.Z
    E = Q.x * Z - X
    F = Q.y * Z - Y
    E2 = E**2
    E3 = E * E2
    B = X * E2
    A = Z * F**2 - 2 * B - E3
    total = Homogeneous(T.curve, A * E, F * (B - A) - Y * E3, Z * E3)
    return total, LineCoefficients(E * P.y, -(F * P.x), Q.x * F - Q.y * E)


class OnCubicTower(BitByBit):
    """The cyclotomic subgroup with the paper's product, square and power (section 6.5)."""

    tower: SexticTower

    def __mul__(self, other: Self) -> Self:
        a, b = map(self.tower.to_cubic, (self.value, other.value))
        return self.with_value(self.tower.from_cubic(a * b))

    def square(self) -> Self:
        return self.with_value(self.tower.from_cubic(algorithm_4(self.tower, self.value)))


@lru_cache(maxsize=16)
def program(plan: Plan) -> Program:
    """Algorithm 1, for the backends."""
    own = entries_of(plan)
    twist = own.scheme.curves["G2"]
    assert isinstance(twist, SexticTwist)

    @reduction("eager")
    def pairing(pairs: Pairs) -> Cyclotomic:
        return Cyclotomic(twist.tower, algorithm_1(twist, own.scheme.seed, *pairs[0]))

    entries = (on_pairs("pair", pairing, own.pair_kinds),)
    recipe = Recipe(program, (plan,), f"ghosh {code_key(plan)}")
    sources = Path(__file__), Path(common.__file__)
    return Program(f"ghosh_{plan.name}", twist.field.bottom, entries, (), recipe, sources)
