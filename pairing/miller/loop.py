"""The Miller loop of the optimal ate pairing, for one pair of points or for several at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from pairing.curves import Affine, Homogeneous, Jacobian, SexticTwist
from pairing.curves.projective import Projective
from pairing.fields import Element
from pairing.fields.powers import cheapest_digits
from pairing.formula import phase
from pairing.miller import steps
from pairing.miller.sparse import Line
from pairing.miller.steps import Argument


class Coordinates(NamedTuple):
    """A coordinate system, with its two steps."""

    point: type[Projective]
    double: Callable[[SexticTwist, Any, Argument], tuple[Projective, Line]]
    add: Callable[[SexticTwist, Any, Affine, Argument], tuple[Projective, Line]]


HOMOGENEOUS = Coordinates(Homogeneous, steps.double_homogeneous, steps.add_homogeneous)
JACOBIAN = Coordinates(Jacobian, steps.double_jacobian, steps.add_jacobian)


class Walk:
    """The point T on its way from Q to [n]Q. Each move gives its line's value at P."""

    def __init__(self, twist: SexticTwist, P: Affine, Q: Affine, coordinates: Coordinates) -> None:
        self.twist, self.coordinates = twist, coordinates
        self.P, self.Q = Argument.of(P), Q
        self.T = coordinates.point.of(Q)

    def double(self) -> Line:
        self.T, line = self.coordinates.double(self.twist, self.T, self.P)
        return line

    def add(self, R: Affine) -> Line:
        self.T, line = self.coordinates.add(self.twist, self.T, R, self.P)
        return line

    def add_image(self, sign: int, n: int = 0) -> Line:
        """Add ±ψ^n(Q)."""
        R = self.twist.frobenius(self.Q, n) if n else self.Q
        return self.add(R if sign > 0 else -R)

    def negate(self) -> None:
        self.T = -self.T


class Moves(Protocol):
    """What a Miller loop asks of a walk. Stored lines can answer too."""

    def double(self) -> Line: ...

    def add_image(self, sign: int, n: int = 0) -> Line: ...

    def negate(self) -> None: ...


def miller_loop(n: int, walks: Sequence[Moves], signed: bool = True) -> Element:
    """The product of the f_{n,Q}(P), for |n| > 1, up to factors that the final power removes.

    All the pairs share the squarings of f. For n < 0 a conjugate stands for the inverse
    (Aranha et al., Lemma 1). The digits of n are `signed` if that is cheaper, or else its bits.
    """
    f: Element | None = None
    for digit in reversed(cheapest_digits(abs(n), widths=[2] if signed else [])[:-1]):
        lines = [walk.double() for walk in walks]
        if digit:
            lines += [walk.add_image(digit) for walk in walks]
        if f is not None:
            f = f**2
        elif len(lines) > 1:  # f is still 1, so the first lines need no dense product
            f = lines.pop() * lines.pop()
        else:
            f = lines.pop().dense()
        while len(walks) > 1 and len(lines) > 1:  # 24 products in Fq for two lines, against 26
            f = f * (lines.pop() * lines.pop())
        for line in lines:
            f = f * line
    if f is None:
        raise ValueError(f"a Miller loop needs a length other than 0 and ±1, not {n}")
    if n > 0:
        return f
    for walk in walks:
        walk.negate()
    return f.conjugate()


@phase("Miller loop")
def bls_loop(u: int, walks: Sequence[Moves]) -> Element:
    """f_{u,Q}(P), for a BLS curve of seed u."""
    return miller_loop(u, walks)


@phase("Miller loop")
def bn_loop(u: int, walks: Sequence[Moves], signed: bool = True) -> Element:
    """f_{6u+2,Q}(P) · l_{T,ψQ}(P) · l_{T+ψQ,−ψ²Q}(P) with T = [6u + 2]Q, for a BN curve of seed u.

    Aranha et al., Algorithm 6, lines 1 to 10.
    """
    f = miller_loop(6 * u + 2, walks, signed)
    for walk in walks:
        f = f * (walk.add_image(1, 1) * walk.add_image(-1, 2))
    return f
