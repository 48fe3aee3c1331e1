"""The paper's pairings. Here x = −z, f = f_{x,Q}, π is Frobenius, φ(P) = (ω·xP, yP) and φ̂ = φ²."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import wraps
from typing import cast

from pairing.curves import Affine, Point
from pairing.families.entries import on_pairs
from pairing.fields import Element
from pairing.formula.counting import as_one_pairing, as_pairings
from pairing.formula.powers import signed_digits
from pairing.groups import Curve, CurveInternals, GroupPoint, TargetElement
from pairing.miller.shared import SharedLoop
from pairing.miller.textbook import line_and_vertical
from pairing.papers.common import as_pairs, ate_scheme, curve_of_arguments


@as_one_pairing
def pair(P: GroupPoint, Q: GroupPoint) -> TargetElement:
    """The paper's pairing of P in G1 and Q in G2 (section 3), on the backend of P.

    On bw13_310 this is the cube of `c.pair`. On bw19_286, for which the paper has no hard part, it
    is `c.pair` itself. Raises `ValueError` on any other curve, and `TypeError` for a point of
    another group.

    >>> import pairing
    >>> c = pairing.curve("bw13_310", "reference")
    >>> P, Q = c.G1.generator, c.G2.generator
    >>> pair(P, Q) == c.GT.generator ** 3
    True
    """
    c = _bw_curve(P, Q)
    inside = CurveInternals(c)
    assert inside.entries.published
    return (
        inside.run_to_target(inside.entries.published, P, Q)
        if inside.are_finite(P, Q)
        else c.GT.identity
    )


def pair_product(pairs: Iterable[tuple[GroupPoint, GroupPoint]]) -> TargetElement:
    """The product of `pair` over one or more pairs (P, Q), with a shared loop (section 4).

    The reference backend, and so a count, runs one loop for them all. Compiled backends run loops
    of up to four pairs. The errors are those of `pair`, and `ValueError` if there is no pair.

    >>> import pairing
    >>> c = pairing.curve("bw13_310", "reference")
    >>> P, Q = c.G1.generator, c.G2.generator
    >>> pair_product([(P, Q), (-P, Q)]) == 1
    True
    """
    if not (given := as_pairs(pairs)):
        raise ValueError("give at least one pair, or use c.pair_product")
    c = _bw_curve(*given[0])
    inside = CurveInternals(c)
    finite = [x for P, Q in given if inside.are_finite(P, Q) for x in (P, Q)]
    if inside.runner.worker().name != "reference" or not finite:
        return c.pair_product(given, "fast")
    assert inside.scheme.published_pairing
    kinds = inside.entries.pair_kinds * (len(finite) // 2)
    with as_pairings(len(given)):
        entry = on_pairs("product", inside.scheme.published_pairing, kinds)
        return inside.run_to_target(entry, *finite)


def algorithm_1(m: int, Q: Affine, P: Affine) -> Element:
    """The Miller function f_{m,Q} at P, for affine points, by the signed digits of m.

    k is odd, so every vertical line stays. At a digit −1 that includes v_Q, since f_{−1,Q} = 1/v_Q.
    Raises `ValueError` unless m > 0.

    >>> from pairing.curves import EllipticCurve
    >>> from pairing.fields import PrimeField
    >>> E = EllipticCurve(PrimeField(43), a=1)
    >>> algorithm_1(5, E.point(23, 8), E.point(0, 0))
    27
    """
    if m < 1:
        raise ValueError(f"Algorithm 1 takes a positive length, not {m}")
    f = Q.x.field.one
    T: Point = Q
    for digit in reversed(signed_digits(m)[:-1]):
        line, vertical, T = line_and_vertical(T, T, P)
        f = f**2 * line / vertical
        if digit:
            line, vertical, T = line_and_vertical(T, digit * Q, P)
            f = f * line / (vertical if digit > 0 else vertical * (P.x - Q.x))
    return f


def modified_miller_function(m: int, Q: Affine, P: Affine) -> Element:
    """g_m(P) = f_{m,Q}(P) · v_{[m]Q}(P) (equation 5), for the arguments of `algorithm_1`.

    v_{[m]Q} is the vertical line through [m]Q, which must be finite.

    >>> from pairing.curves import EllipticCurve
    >>> from pairing.fields import PrimeField
    >>> E = EllipticCurve(PrimeField(43), a=1)
    >>> modified_miller_function(5, E.point(23, 8), E.point(0, 0))
    36
    """
    T = m * Q
    if not isinstance(T, Affine):
        raise ValueError("[m]Q is infinity, so it has no vertical line")
    return algorithm_1(m, Q, P) * (P.x - T.x)


def _pairing(
    miller_value: Callable[[SharedLoop, int, Affine, Affine], Element],
) -> Callable[[GroupPoint, GroupPoint], TargetElement]:
    """A formula's value on the readable classes, raised to the exact final exponent."""

    @wraps(miller_value, assigned=("__name__", "__qualname__", "__doc__"))
    def pairing(P: GroupPoint, Q: GroupPoint) -> TargetElement:
        c, A, B = _bw_curve(P, Q), P.to_affine(), Q.to_affine()
        if not isinstance(A, Affine) or not isinstance(B, Affine):
            return c.GT.identity
        f = miller_value(bw(c), -c.seed, A, B)
        return c.final_exponentiation(CurveInternals(c).as_miller_value(f))

    del pairing.__wrapped__  # so that help() shows the arguments P and Q
    return pairing


def _last_line(P: Affine, Q: Affine) -> Element:
    """Through π²(Q) and π([x]Q), which have the same y (equation 25)."""
    return P.y - Q.y.frobenius(2)


@_pairing
def equation_9(loop: SharedLoop, x: int, P: Affine, Q: Affine) -> Element:
    """`c.pair(P, Q)` as the optimal pairing of the vector (x², x, 1), with a loop of length x².

    The points and the errors are those of `pair`.

    >>> import pairing
    >>> c = pairing.curve("bw13_310", "reference")
    >>> equation_9(c.G1.generator, c.G2.generator) == c.GT.generator
    True
    """
    return algorithm_1(x * x, Q, P) * algorithm_1(x, Q, P).frobenius() * _last_line(P, Q)


@_pairing
def equation_10(loop: SharedLoop, x: int, P: Affine, Q: Affine) -> Element:
    """`c.pair(P, Q)` by two loops of length x, from f_{x²,Q} = f^x · f_{x,[x]Q}, where f = f_{x,Q}.

    The points and the errors are those of `pair`.

    >>> import pairing
    >>> c = pairing.curve("bw13_310", "reference")
    >>> equation_10(c.G1.generator, c.G2.generator) == c.GT.generator
    True
    """
    f = algorithm_1(x, Q, P)
    return f**x * f.frobenius() * algorithm_1(x, cast(Affine, x * Q), P) * _last_line(P, Q)


@_pairing
def equation_12(loop: SharedLoop, x: int, P: Affine, Q: Affine) -> Element:
    """`c.pair(P, Q)` by one function at two points: f_{x,[x]Q}(P) = f_{x,Q}(φ̂(P))^p (Theorem 1).

    The points and the errors are those of `pair`.

    >>> import pairing
    >>> c = pairing.curve("bw13_310", "reference")
    >>> equation_12(c.G1.generator, c.G2.generator) == c.GT.generator
    True
    """
    f, f̂ = (algorithm_1(x, Q, Affine(P.curve, u, P.y)) for u in (P.x, loop.ω2 * P.x))
    return f**x * (f * f̂).frobenius() * _last_line(P, Q)


@_pairing
def superoptimal(loop: SharedLoop, x: int, P: Affine, Q: Affine) -> Element:
    """The pairing of equation 18, which is `c.pair(P, Q)` to the power x^k + 2, for x = −seed.

    The points and the errors are those of `pair`.

    >>> import pairing
    >>> c = pairing.curve("bw13_310", "reference")
    >>> superoptimal(c.G1.generator, c.G2.generator) == c.GT.generator ** ((-c.seed) ** 13 + 2)
    True
    """
    us = P.x, loop.ω * P.x, loop.ω2 * P.x
    f, at_φ, f̂ = (algorithm_1(x, Q, Affine(P.curve, u, P.y)) for u in us)
    return (f / at_φ) ** x * (f̂ / at_φ).frobenius()


def bw(curve: Curve) -> SharedLoop:
    """The constants of a BW curve's loop."""
    loop = ate_scheme(curve).shared_loop
    if loop is None:
        raise ValueError(f"{curve.name} is not one of the BW curves of Dai et al.")
    return loop


def _bw_curve(P: GroupPoint, Q: GroupPoint) -> Curve:
    return curve_of_arguments(P, Q, "Dai et al.", "BW13", "BW19")
