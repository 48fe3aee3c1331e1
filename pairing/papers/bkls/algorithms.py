"""The Tate pairing, with the improvements of section 5 added one at a time.

Each stage keeps all that came before it, and every stage gives the same value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, cast

from pairing.curves import Affine
from pairing.curves.small import ternary_digits, times_p
from pairing.families.scheme import Scheme
from pairing.families.tate import TateScheme
from pairing.fields import Constant, Element
from pairing.formula import phase, uncounted
from pairing.formula.counting import as_one_pairing
from pairing.formula.powers import binary_digits, cheapest_digits
from pairing.groups import Curve, CurveInternals, GroupPoint, TargetElement
from pairing.miller import textbook
from pairing.papers.common import curve_of_arguments

PAPER = "Barreto et al."


class MonicLine(NamedTuple):
    """y − slope·x − intercept. Before it multiplies f, f is raised to `power`."""

    power: int
    slope: Element
    intercept: Element


@as_one_pairing
def pair(P: GroupPoint, Q: GroupPoint) -> TargetElement:
    """The paper's Tate pairing of P in G1 and Q in G2. It equals `c.pair`.

    Raises `ValueError` unless the curve is supersingular or an MNT curve, and `TypeError` for a
    point of another group.

    >>> import pairing
    >>> c = pairing.curve("toy_ss")
    >>> pair(c.G1.generator, c.G2.generator) == c.GT.generator
    True
    """
    c = curve_of_arguments(P, Q, PAPER, "SS", "MNT")
    inside = CurveInternals(c)
    if (
        inside.entries.published is None
        or not inside.scheme.has_prime_order
        or not inside.are_finite(P, Q)
    ):
        return c.pair(P, Q)
    return inside.run_to_target(inside.entries.published, P, Q)


def stage_names(curve: Curve) -> list[str]:
    """The stages that apply to a curve, in order.

    "divisor"        f at (Q + R) − (R), by the bits of r, and a plain final power
    "point"          f at Q alone (Theorem 1)
    "denominators"   no vertical lines (Theorem 3), where they lie in a subfield
    "tripling"       base 3 (section 5.1), in characteristic 3
    "sparse order"   the loop runs over n = #E in characteristics 2 and 3, else over signed digits
    "final power"    Frobenius maps in the final power (section 5.3)
    "stored"         the lines of a fixed P (section 5.4)

    Raises `ValueError` unless the curve is supersingular or an MNT curve.

    >>> import pairing
    >>> stage_names(pairing.curve("toy_ss"))
    ['divisor', 'point', 'denominators', 'sparse order', 'final power', 'stored']
    """
    scheme = CurveInternals(curve).scheme
    if curve.family not in ("SS", "MNT") or curve.loop:
        raise ValueError(f"{curve.name} is neither a supersingular nor an MNT curve")
    if isinstance(scheme, TateScheme) and scheme.loop.denominators:
        return ["divisor", "point", "final power"]
    tripling = ["tripling"] * (curve.p == 3)
    return ["divisor", "point", "denominators", *tripling, "sparse order", "final power", "stored"]


def staged_pairing(P: GroupPoint, Q: GroupPoint, stage: str) -> TargetElement:
    """`pair`, with the paper's improvements up to one of the `stage_names`, so as to count them.

    It runs in affine coordinates, on the classes of `pairing.fields`. The errors are those of
    `pair`, and `ValueError` for a stage that the curve does not have.

    >>> import pairing
    >>> c = pairing.curve("toy_ss")
    >>> staged_pairing(c.G1.generator, c.G2.generator, "divisor") == c.GT.generator
    True
    """
    c = curve_of_arguments(P, Q, PAPER, "SS", "MNT")
    if stage not in (names := stage_names(c)):
        raise ValueError(f"{c.name} has the stages {', '.join(names)}, not {stage!r}")
    inside = CurveInternals(c)
    if not inside.are_finite(P, Q):
        return c.GT.identity
    scheme, reached = inside.scheme, names[: names.index(stage) + 1]
    with uncounted():
        A, X = P.to_affine(), scheme.lifted(Q.to_affine())
    assert isinstance(A, Affine)
    assert isinstance(X, Affine)

    n = c.r
    with phase("Miller loop"):
        if "denominators" not in reached:
            f = on_divisor(c.r, A, X) if stage == "divisor" else _at_point(c.r, A, X)
        elif "sparse order" in reached:
            n = _sparse_order(scheme)
            f = _evaluated(stored_lines(P) if stage == "stored" else _sparse_lines(scheme, A), X)
        elif stage == "tripling":
            f = _evaluated(_lines(A, 3, ternary_digits(n)), X)
        else:
            f = _evaluated(_lines(A, 2, binary_digits(n)), X)
    if "final power" in reached:
        return inside.as_target(scheme.final_exponentiation(scheme.hard_parts["exact"], f).value)
    with phase("hard part"):
        return inside.as_target(textbook.final_power(f, n))


@lru_cache(maxsize=16)
@uncounted()
def stored_lines(P: GroupPoint) -> tuple[MonicLine, ...]:
    """The lines of the Miller loop for a point P of G1, each by its slope and intercept.

    The results of the last few calls are kept. Raises `ValueError` if P is infinity, or if the
    curve has no stage "stored".

    >>> import pairing
    >>> stored_lines(pairing.curve("toy_ss").G1.generator)[0]
    MonicLine(power=2, slope=18, intercept=19)
    """
    A, scheme = P.to_affine(), CurveInternals(P.curve).scheme
    if "stored" not in stage_names(P.curve) or not isinstance(A, Affine):
        raise ValueError("lines are stored for a finite point, where the denominators drop")
    return tuple(_sparse_lines(scheme, A))


def _at_point(r: int, P: Affine, X: Affine) -> Element:
    return textbook.miller_function(r, P, X)[0]


def on_divisor(r: int, P: Affine, X: Affine) -> Element:
    """f_{r,P} at the divisor (2X) − (X). The two evaluations share one walk from P."""
    with uncounted():
        shifted = cast(Affine, X + X)
    f = [X.x.field.one] * 2
    T: Affine | None = P
    for bit in reversed(binary_digits(r)[:-1]):
        f = [part**2 for part in f]
        for is_addition in range(1 + bit):
            assert T is not None
            other = P if is_addition else T
            if (λ := T.slope(other)) is None:
                f, T = [f[0] * (shifted.x - P.x), f[1] * (X.x - P.x)], None
                break
            S = T.along(λ, other)
            at_shifted, at_X = (Z.y - T.y - λ * (Z.x - T.x) for Z in (shifted, X))
            f, T = [f[0] * at_shifted * (X.x - S.x), f[1] * at_X * (shifted.x - S.x)], S
    return f[0] / f[1]


def _sparse_order(scheme: Scheme) -> int:
    return scheme.plan.order if scheme.plan.m > 1 else scheme.r


def _sparse_lines(scheme: Scheme, P: Affine) -> Iterator[MonicLine]:
    n = _sparse_order(scheme)
    if scheme.p == 3:
        return _lines(P, 3, ternary_digits(n))
    return _lines(P, 2, cheapest_digits(n, widths=[2]))


def _lines(P: Affine, base: int, digits: list[int]) -> Iterator[MonicLine]:
    """Every line on the way to Σ digits[j]·base^j·P = ∞, but the verticals."""

    def through(V: Affine, λ: Element, power: int = 1) -> MonicLine:
        return MonicLine(power, λ, V.y - λ * V.x)

    V = P
    for digit in reversed(digits[:-1]):
        λ = V.slope(V)
        assert λ is not None
        yield through(V, λ, base)
        if base == 3:
            yield through(V, V.y**3 - λ)
        V = times_p(V) if base == P.x.field.p else V.along(λ, V)
        R = P if digit > 0 else -P
        if digit and (λ := V.slope(R)) is not None:
            yield through(V, λ)
            V = V.along(λ, R)


def _evaluated(lines: Iterable[MonicLine], X: Affine) -> Element:
    times_x, f = _sparse_product(X.x), X.x.field.one
    for power, slope, intercept in lines:
        f = f**power * (X.y - times_x(slope) - intercept)
    return f


def _sparse_product(x: Element) -> Callable[[Element], Element]:
    """λ ↦ λ·x. After a distortion map, only one coefficient of x takes a product."""
    coefficients = [Constant(c).signed_ints[0] for c in x.coefficients]

    def times(λ: Element, c: Element, n: int) -> Element:
        return c if n == 0 else λ if n == 1 else -λ if n == -1 else λ * c

    return lambda λ: x.field.element(
        *[times(λ, c, n) for c, n in zip(x.coefficients, coefficients, strict=True)]
    )
