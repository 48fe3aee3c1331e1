"""The shared Miller loop of Dai, Zhang and Zhao, for Brezing–Weng (BW) curves of odd degree k.

The curve's seed z is negative, and x = −z is the length of the loop. The Miller function f_{m,Q} is
the product of the lines that double-and-add draws on its way from Q to T = [m]Q. l_{A,B} is the
line through A and B, and v_A is the vertical line through A.

The pairing needs f_{x,Q} at two points: P, and φ̂(P) = (ω²·xP, yP) for a cube root of unity ω. One
loop serves both. They share T and, since they have the same y, most of each line.

As k is odd, the final exponentiation does not remove the vertical lines. The loop needs fewer of
them if it computes g_m = f_{m,Q}·v_{[m]Q} in place of f_{m,Q}. To avoid divisions, it keeps g_m at
each of the two points as a fraction N/D.

The numbers of equations, and names such as SADD, are the paper's. Costs are in Fp^k, and leave out
the update of N and D.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import mul
from typing import NamedTuple

from pairing.curves import Affine, Jacobian
from pairing.fields import Constant, Element
from pairing.formula import formula, phase
from pairing.formula.caching import cached_property
from pairing.formula.powers import binary_digits

Fraction = tuple[Element, Element]


class Walker(NamedTuple):
    """The state of one pair (P, Q): the point T on its way from Q to [x]Q.

    `us` holds the x-coordinates of P and φ̂(P), and `y` is the y-coordinate that they share.
    """

    T: Jacobian
    Q: Affine
    us: tuple[Element, ...]
    y: Element

    @classmethod
    def of(cls, P: Affine, Q: Affine, ω2: Constant) -> Walker:
        return cls(Jacobian.from_affine(Q), Q, (P.x, ω2 * P.x), P.y)


Move = tuple[Jacobian, list[Fraction]]
"""What a step gives: the new T and, for P and for φ̂(P), the factors that N and D take."""


@formula
def double(T: Jacobian) -> tuple[Jacobian, Element, Element]:
    """2T, the numerator c = 3X²/2 of the tangent's slope, and Y². The lines use the last two."""
    XX = T.X**2
    c = XX + XX / 2
    doubled, YY = T.along_tangent(c)
    return doubled, c, YY


class Chord(NamedTuple):
    """The sum T + Q, and the parts of the chord through T and Q, whose slope is α/(Z·β).

    Up to a factor, the chord's value at (u, y) is β·rise − α·d, where rise = y·Z³ − Y and
    d = u·Z² − X. `ds` holds d for P and for φ̂(P).
    """

    total: Jacobian
    α: Element
    β: Element
    rise: Element
    ds: tuple[Element, ...]


@formula
def add(T: Jacobian, w: Walker) -> Chord:
    """T + Q and the chord through them, for the Q of this walker."""
    X, Y, Z = T.X, T.Y, T.Z
    ZZ = Z**2
    ZZZ = ZZ * Z
    α = w.Q.y * ZZZ - Y
    β = w.Q.x * ZZ - X
    return Chord(T.along_chord(α, β), α, β, ZZZ * w.y - Y, tuple(ZZ * u - X for u in w.us))


@formula
def addition(w: Walker) -> Move:
    """The shared addition SADD: g_{m+1} = g_m · l_{T,Q} / v_T (equations 6 and 21).

    Cost: 13 mul + 3 sqr + 14 reduce + 3 scale.
    """
    total, α, β, rise, ds = add(w.T, w)
    B = β @ rise
    return total, [((B - α @ d).reduce(), total.Z * d) for d in ds]


@formula
def doubling_and_addition(w: Walker) -> Move:
    """The shared doubling and addition SDBLADD (equations 7 and 22).

    g_{2m+1} = g_m² · l_{2T,Q} / l_{−T,−T}.

    Cost: 17 mul + 7 sqr + 21 reduce + 3 scale.
    """
    doubled, c, _ = double(w.T)
    total, α, β, rise, ds = add(doubled, w)
    B, cβ = β @ rise, c * β
    return total, [((B - α @ d).reduce(), (B + cβ @ d).reduce()) for d in ds]


@formula
def quadrupling(w: Walker) -> Move:
    """The shared quadrupling SQPL: g_{4m} = g_m⁴ · l_{2T,2T} / l_{−T,−T}² (equations 8 and 23).

    Cost: 14 mul + 9 sqr + 21 reduce + 3 scale.
    """
    T2, c, _ = double(w.T)
    T4, c2, YY = double(T2)
    ZZ = T2.Z**2
    B = T4.Z * ZZ
    yB, cY = B @ w.y, c * T2.Y
    ds = [ZZ * u - T2.X for u in w.us]
    return T4, [(B * ((yB - c2 @ d).reduce() - YY), (yB + cY @ d).reduce() - YY) for d in ds]


SharedStep = Callable[[Walker], Move]


def advance(
    step: SharedStep, walkers: Sequence[Walker], fractions: Sequence[Fraction], first: bool = False
) -> tuple[list[Walker], list[Fraction]]:
    """Take one step for every pair, and give the new walkers and fractions.

    All the pairs share the two fractions, and so share their squarings. `first` says that this is
    the loop's first step, where D is still 1 and needs no square.
    """
    moves, updated = [step(w) for w in walkers], []
    for point, (N, D) in enumerate(fractions):
        if step is not addition:
            N = N**2
            if not first:
                D = D**2
        if step is quadrupling:
            N = N**2
        for _, factors in moves:
            La, Lb = factors[point]
            N, D = N * La, D * Lb
        if step is quadrupling:  # this square comes last, since the step divides by Lb²
            D = D**2
        updated.append((N, D))
    return [w._replace(T=T) for w, (T, _) in zip(walkers, moves, strict=True)], updated


def steps_to(x: int) -> list[SharedStep]:
    """The steps that take m from 1 to x (equation 19), reading the bits of x from the top.

    No step only doubles, so a bit 0 is taken together with the next bit, by a quadrupling. Raises
    `ValueError` if a last 0 is left over.

    >>> [step.__name__ for step in steps_to(0b1101)]
    ['doubling_and_addition', 'quadrupling', 'addition']
    """
    bits, steps = "".join(map(str, reversed(binary_digits(x))))[1:], list[SharedStep]()
    while bits:
        if bits[0] == "1":
            steps.append(doubling_and_addition)
            bits = bits[1:]
        elif len(bits) < 2:
            raise ValueError(f"a loop of length {x} ends in a lone doubling, and no step does that")
        else:
            steps.append(quadrupling)
            if bits[1] == "1":
                steps.append(addition)
            bits = bits[2:]
    return steps


def start(walkers: Sequence[Walker]) -> list[Fraction]:
    """The two fractions before the first step: g_1 is the vertical line through Q (equation 20)."""
    F = walkers[0].Q.x.field
    return [(reduce(mul, [F(w.us[point]) - w.Q.x for w in walkers]), F.one) for point in (0, 1)]


def finish(
    walkers: Sequence[Walker], fractions: Sequence[Fraction], x: int, ω: Constant
) -> Fraction:
    """From the two fractions for g_x to the Miller value L1/L2 (equations 24, 25, 29 and 30).

    This takes the vertical line through [x]Q, and the pairing's last line. Neither needs T, because
    [x]Q = (ω·xQ^p, yQ^p).
    """
    (N, D), (N̂, D̂), F = *fractions, walkers[0].Q.x.field
    ωxQ = [w.Q.x * ω.value for w in walkers]
    v, v̂ = (
        reduce(mul, [F(w.us[point]) - s for w, s in zip(walkers, ωxQ, strict=True)]).frobenius()
        for point in (0, 1)
    )
    line = reduce(mul, [F(w.y) - w.Q.y for w in walkers]).frobenius(2)
    f = N * (D * v).inverse()
    return f**x * (f * N̂).frobenius() * line, (D̂ * v̂).frobenius()


@dataclass(frozen=True)
class SharedLoop:
    """The fixed data of a curve's loop: its length x, and the cube roots of unity ω and ω²."""

    x: int
    ω: Constant
    ω2: Constant

    @cached_property
    def steps(self) -> list[SharedStep]:
        return steps_to(self.x)


@formula
@phase("Miller loop")
def shared_loop(loop: SharedLoop, pairs: Sequence[tuple[Affine, Affine]]) -> Fraction:
    """The product of the Miller values, as a fraction L1/L2."""
    walkers = [Walker.of(P, Q, loop.ω2) for P, Q in pairs]
    fractions = start(walkers)
    for n, step in enumerate(loop.steps):
        walkers, fractions = advance(step, walkers, fractions, first=n == 0)
    return finish(walkers, fractions, loop.x, loop.ω)


@formula
@phase("Miller loop")
def miller_loop(loop: SharedLoop, pairs: Sequence[tuple[Affine, Affine]]) -> Element:
    """The product of the Miller values as one element, without a division.

    L2 times its other conjugates is its norm, which is in Fp. So this is L1/L2 times a factor that
    the final exponentiation removes.
    """
    L1, L2 = shared_loop(loop, pairs)
    return L1 * L2.other_conjugates()
