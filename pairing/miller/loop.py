"""The Miller loop of a BN or BLS curve as Aranha et al. write it (Algorithm 6), step for step.

`Curve.pair` runs the loop of `pairing.py`, which saves a few more products. This one reproduces the
counts of the papers.

The Miller function f_{n,Q} is the product of the lines that double-and-add draws on its way from Q
to [n]Q. l_{A,B} is the line through A and B, and ψ is the Frobenius map on the twist.
"""

from __future__ import annotations

from typing import cast

from pairing.curves import Affine, Homogeneous, Jacobian
from pairing.curves.projective import Projective
from pairing.fields import Element
from pairing.formula import phase
from pairing.formula.powers import cheapest_digits
from pairing.miller.ate_loop import Steps
from pairing.miller.lines import Line
from pairing.miller.steps import Argument, twist_of


class Walk:
    """A *walk*: a point T that starts at Q, and moves by doublings and additions.

    `double` and `add` move T, and give the value at P of the tangent or chord that they used.
    """

    def __init__(self, P: Affine, Q: Affine, steps: Steps[Homogeneous] | Steps[Jacobian]) -> None:
        # T comes from these same steps, so it is always in the coordinates that they take.
        self.twist, self.steps = twist_of(Q), cast("Steps[Projective]", steps)
        self.P, self.Q = Argument.of(P), Q
        self.T = cast("type[Projective]", steps.coordinates).of(Q)

    def double(self) -> Line:
        self.T, line = self.steps.double(self.T, self.P)
        return _sparse(line)

    def add(self, R: Affine) -> Line:
        self.T, line = self.steps.add(self.T, R, self.P)
        return _sparse(line)


def _sparse(line: object) -> Line:
    if not isinstance(line, Line):
        raise TypeError(f"the papers' loop takes steps that give a Line, not {type(line).__name__}")
    return line


def seed_loop(n: int, walk: Walk, signed: bool = False) -> Element:
    """f_{n,Q}(P) for |n| > 1, up to factors that the final exponentiation removes.

    The walk ends at T = [n]Q. The loop reads the bits of n. With `signed`, it uses the digits −1, 0
    and 1 if that takes fewer steps. A negative n calls for the inverse of the value. The conjugate
    is cheaper, and gives the same pairing (Lemma 1).
    """
    f: Element | None = None
    for digit in reversed(cheapest_digits(abs(n), widths=[2] if signed else [])[:-1]):
        lines = [walk.double()]
        if digit:
            lines.append(walk.add(walk.Q if digit > 0 else -walk.Q))
        if f is None:  # f is still 1, so there is nothing to square or to multiply into
            f = lines[1] * lines[0] if digit else lines[0].dense()
            continue
        f = f**2
        for line in lines:
            f = f * line
    if f is None:
        raise ValueError(f"a Miller loop needs a length other than 0 and ±1, not {n}")
    if n > 0:
        return f
    walk.T = -walk.T
    return f.conjugate()


@phase("Miller loop")
def bn_loop(u: int, walk: Walk, signed: bool = False) -> Element:
    """f_{6u+2,Q}(P) · l_{T,ψQ}(P) · l_{T+ψQ,−ψ²Q}(P) with T = [6u + 2]Q, for a BN curve of seed u.

    These are lines 1 to 10 of Algorithm 6.
    """
    f = seed_loop(6 * u + 2, walk, signed)
    Q1, Q2 = walk.twist.frobenius(walk.Q), walk.twist.frobenius(walk.Q, 2)
    return f * (walk.add(Q1) * walk.add(-Q2))
