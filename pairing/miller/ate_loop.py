"""What is fixed in a curve's Miller loop: the digits of its vector, and the formulas of its steps.

The vector (c_0, c_1, …), the map ψ and the moving point T are those of `pairing.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeAlias, TypeVar, cast

from pairing.curves import Affine, Homogeneous, Jacobian, Twist
from pairing.formula.powers import cheapest_digits
from pairing.miller import other_steps, steps
from pairing.miller.lines import Factor
from pairing.miller.other_steps import Weighted
from pairing.miller.steps import Argument

Digit: TypeAlias = tuple[int, int]
"""(j, ±1) stands for a digit ±1 in the binary form of c_j. There the loop adds ±ψ^j(Q) to T."""


class BinaryPlace(NamedTuple):
    """What the loop does at one binary place: it doubles T, and adds a point for each digit."""

    doubles: bool
    """False only at the highest place, where T has just started."""
    digits: tuple[Digit, ...]
    verticals: tuple[tuple[Digit, int], ...]
    """Pairs (digit, ±1): the Miller value takes the vertical line through that digit's point, to
    the power ±1."""


class AteLoop:
    """The Miller loop of a vector on a twist, as data. `pairing.py` runs it.

    Each integer of the vector is written in binary, with the digits −1, 0 and 1. All of them share
    one point T, and so share its doublings. T starts at the point of the first digit. The last
    digit would take T to infinity along a vertical line, so that addition is left out.

    By its definition, each step divides its line by the vertical line through the new T. If the
    twist's degree is even, the value of a vertical lies in a subfield and the final exponentiation
    removes it, so verticals are skipped. If the degree is 1 or 3, the steps do divide by theirs,
    and `places` lists the other verticals that count. The loop multiplies by the one that ends the
    sum. It divides by one for each digit −1, because the Miller function f_{−1,R} is 1 over the
    vertical through R.

    >>> import pairing
    >>> loop = AteLoop(pairing.curve("toy_bn").G2.elliptic_curve, (8, 1, -1, 1))
    >>> loop.first_digit, loop.places[-1].digits
    ((0, 1), ((1, 1), (2, -1)))
    """

    def __init__(self, twist: Twist, vector: Sequence[int]) -> None:
        self.twist, self.vector = twist, tuple(vector)
        # Whichever coordinates these are, T is only passed from one of the three to another.
        chosen = cast("Steps[object]", _steps_for(twist))
        self.coordinates, self.double_step, self.add_step = chosen
        rows = signed_digit_rows(vector)
        self.first_digit, last_digit = rows[0][0], rows[-1][-1]

        verticals: list[list[tuple[Digit, int]]] = [[] for _ in rows]
        if twist.tower.degree % 2:
            verticals = [[(digit, -1) for digit in row if digit[1] < 0] for row in rows]
            if last_digit[1] < 0:
                verticals[-1].pop()  # the last line cancels the vertical of its own digit
            else:
                verticals[-1].append((last_digit, 1))
        del rows[0][0], rows[-1][-1]
        self.places = [
            BinaryPlace(n > 0, tuple(row), tuple(verticals[n])) for n, row in enumerate(rows)
        ]
        used = {self.first_digit}
        for place in self.places:
            used |= {*place.digits, *(digit for digit, _ in place.verticals)}
        self._digits, self._powers = sorted(used), sorted({j for j, _ in used})

    def images(self, Q: Affine) -> dict[Digit, Affine]:
        """The point ±ψ^j(Q) of each digit (j, ±1) that the loop uses."""
        images = {j: self.twist.frobenius(Q, j) if j else Q for j in self._powers}
        return {(j, sign): images[j] if sign > 0 else -images[j] for j, sign in self._digits}


def signed_digit_rows(vector: Sequence[int]) -> list[list[Digit]]:
    """The vector's non-zero digits, in one list for each binary place, from the highest down.

    >>> signed_digit_rows((4, -1))
    [[(0, 1)], [], [(1, -1)]]
    """
    rows: list[list[Digit]] = []
    for j, c in enumerate(vector):
        for place, digit in enumerate(cheapest_digits(abs(c), widths=[2]) if c else []):
            if place == len(rows):
                rows.append([])
            if digit:
                rows[place].append((j, digit if c > 0 else -digit))
    return rows[::-1]


def is_exceptional(vector: Sequence[int], p: int, r: int) -> bool:
    """Whether the loop of this vector would add a point to itself, or reach infinity too soon.

    The steps do not handle those cases. Every point of the loop is a multiple of Q, so this follows
    the multipliers modulo r, and the answer holds for every Q of order r. For a large r the cases
    do not occur.
    """
    rows = signed_digit_rows(vector)
    j, sign = rows[0].pop(0)
    if not rows[-1]:
        return True
    del rows[-1][-1]
    T = sign * p**j % r
    for place, row in enumerate(rows):
        T = 2 * T % r if place else T
        for j, sign in row:
            R = sign * pow(p, j, r) % r
            if T in (R, r - R):
                return True
            T = (T + R) % r
    return False


Moving = TypeVar("Moving")
"""The class of the moving point T, such as `Jacobian`."""
Moving_co = TypeVar("Moving_co", covariant=True)


class CoordinateSystem(Protocol[Moving_co]):
    """A class of points, whose `from_affine` converts a point to its coordinates."""

    def from_affine(self, P: Affine) -> Moving_co: ...


class Steps(NamedTuple, Generic[Moving]):
    """A coordinate system for T, with the doubling and addition steps that work in it."""

    coordinates: CoordinateSystem[Moving]
    double: Callable[[Moving, Argument], tuple[Moving, Factor]]
    add: Callable[[Moving, Affine, Argument], tuple[Moving, Factor]]


HOMOGENEOUS = Steps(Homogeneous, steps.double_homogeneous, steps.add_homogeneous)
JACOBIAN = Steps(Jacobian, steps.double_jacobian, steps.add_jacobian)


def _steps_for(twist: Twist) -> Steps[Homogeneous] | Steps[Jacobian] | Steps[Weighted]:
    """The cheapest steps that the twist's degree and equation allow."""
    if twist.tower.degree == 1:
        return Steps(Jacobian, other_steps.double_untwisted, other_steps.add_untwisted)
    if twist.tower.degree == 3:
        return Steps(Homogeneous, other_steps.double_cubic, other_steps.add_cubic)
    if not twist.has_a:
        return HOMOGENEOUS
    if not twist.b.value:
        return Steps(Weighted, other_steps.double_weighted, other_steps.add_weighted)
    return JACOBIAN
