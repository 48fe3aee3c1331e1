"""The optimal ate pairing, for any curve. This same code is run, counted, and compiled to C.

P is a point of G1. Q is a point of G2, which lies on a twist (`curves/twist.py`). On BLS12-381 the
Miller loop is plain double-and-add: it takes a point T from Q to [u]Q, for the curve's seed u, and
multiplies together the values at P of its tangents and chords. The pairing is that product, the
*Miller value*, raised to the power (p^k − 1)/r.

In general a curve has a *vector* of small integers c_j such that r divides Σ c_j·p^j. On BLS12-381
it is (u, −1). The Frobenius map ψ sends Q to [p]Q, so the points c_j·ψ^j(Q) add up to infinity, and
the loop computes that sum (Vercauteren, "Optimal pairings").

The doubling and addition steps are in `steps.py`, and the product in Fp2 in `fields/quadratic.py`.
Decorators such as `@formula` and `@phase` serve the compiler and the counter, and change no value.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from pairing.curves import Affine
from pairing.fields import Cyclotomic, Element
from pairing.formula import formula, phase
from pairing.miller.ate_loop import AteLoop
from pairing.miller.final import SeededHardPart, easy_part
from pairing.miller.lines import ONE, Factor, as_element, times_lines
from pairing.miller.other_steps import vertical
from pairing.miller.steps import Argument

Pairs = Sequence[tuple[Affine, Affine]]


def pair_product(loop: AteLoop, hard_part: SeededHardPart, pairs: Pairs) -> Cyclotomic:
    """The product of the e(P, Q): a Miller loop, then the final exponentiation (`final.py`)."""
    return hard_part(easy_part(loop.twist.tower, miller_loop(loop, pairs)))


@formula
@phase("Miller loop")
def miller_loop(loop: AteLoop, pairs: Pairs) -> Element:
    """The product of the Miller values, up to factors that the final exponentiation removes."""
    return accumulate(loop, [lines(loop, P, Q) for P, Q in pairs])


def accumulate(loop: AteLoop, lines_of_each_pair: Sequence[Iterable[list[Factor]]]) -> Element:
    """For each binary place, square f and multiply it by that place's lines, of all the pairs."""
    f: Factor = ONE  # a symbol for 1, so that the first square and product cost nothing
    for rows in zip(*lines_of_each_pair, strict=True):
        f = times_lines(f**2, [line for row in rows for line in row])
    return as_element(f, loop.twist.tower)


def lines(loop: AteLoop, P: Affine, Q: Affine) -> Iterator[list[Factor]]:
    """Take a point T to Σ c_j·ψ^j(Q) by double-and-add, and give the lines of each binary place.

    If c_j has the binary digit ±1 at a place, that place lists (j, ±1), and ±ψ^j(Q) is added to T.
    On BN and BLS curves the two steps are `double_homogeneous` and `add_homogeneous` in `steps.py`.
    """
    at_P, R = Argument.of(P), loop.images(Q)  # R[j, ±1] = ±ψ^j(Q)
    T = loop.coordinates.from_affine(R[loop.first_digit])
    for place in loop.places:  # from the highest down
        row = []
        if place.doubles:
            T, tangent = loop.double_step(T, at_P)
            row.append(tangent)
        for digit in place.digits:
            T, chord = loop.add_step(T, R[digit], at_P)
            row.append(chord)
        for digit, exponent in place.verticals:  # there are none on BN and BLS curves
            row.append(vertical(R[digit], at_P, exponent))
        yield row
