"""The slides' pairing: the package's towers, lines and loops, over a field of doubles."""

from __future__ import annotations

from functools import lru_cache
from operator import mul
from pathlib import Path

from pairing.backends.selection import lazy_engine
from pairing.curves import Affine, EllipticCurve, SexticTwist
from pairing.families.entries import code_key
from pairing.families.plan import Plan
from pairing.fields import Element, Field, SexticTower
from pairing.fields.cyclotomic import WithoutCompression
from pairing.formula import formula, phase, uncounted
from pairing.formula.counting import as_one_pairing
from pairing.formula.program import Entry, Kind, Program, Recipe
from pairing.groups import CurveInternals, GroupPoint, TargetElement
from pairing.miller.ate_loop import JACOBIAN
from pairing.miller.final import bn_scott, easy_part
from pairing.miller.loop import Walk, bn_loop
from pairing.papers.common import curve_of_arguments
from pairing.papers.naehrig.doubles import DoublesField, DoublesFp2, check_rounding_mode
from pairing.papers.naehrig.simd import DoublesForm

_SOURCES = ("algorithms.py", "doubles.h", "doubles.py", "limits.py", "polynomials.py", "simd.py")


@as_one_pairing
def pair(P: GroupPoint, Q: GroupPoint) -> TargetElement:
    """The optimal ate pairing of P in G1 and Q in G2, computed on doubles. It equals `c.pair`.

    If P is on the native backend it runs on the SIMD kernels, and otherwise on Python's floats,
    which takes seconds. Raises `ValueError` unless the curve is a BN curve whose seed is a cube of
    a size that fits, and `TypeError` for a point of another group.

    >>> import pairing
    >>> c = pairing.bn(-(2675**3), backend="reference")
    >>> pair(c.G1.generator, c.G2.generator) == c.GT.generator
    True
    """
    c = curve_of_arguments(P, Q, "Naehrig et al.", "BN")
    inside = CurveInternals(c)
    compiled = program(inside.scheme.plan)
    if not inside.are_finite(P, Q):
        return c.GT.identity
    entry = next(entry for entry in compiled.entries if entry.name == "pair")
    check_rounding_mode()
    is_native = inside.runner.worker().name == "native"
    engine = lazy_engine(compiled, "native" if is_native else "reference")
    if engine.settled().backend != "native":  # emitted Python would not work on doubles
        engine = lazy_engine(compiled, "reference")
    try:
        ints = engine.store(
            engine.call(entry, engine.load(entry.arguments[0], P.to_ints() + Q.to_ints()))
        )
    except ZeroDivisionError:
        ints = []
    # The value is 0 if Q has so small an order that a step meets T = Q or T = ∞.
    return inside.as_target(ints) if any(ints) else c.pair(P, Q)


class SlidesPairing:
    """Jacobian lines, sparse products, and the hard part of Scott et al., over any Fp2."""

    @uncounted()
    def __init__(self, plan: Plan, Fp2: Field) -> None:
        self.u = plan.seed or 0
        self.tower = SexticTower(Fp2, Fp2(plan.twist.xi))
        self.curve = EllipticCurve(Fp2.bottom, b=plan.b)
        self.twist = SexticTwist(self.tower, plan.b, plan.twist.kind)

    @formula
    def miller_loop(self, points: tuple[Affine, Affine]) -> Element:
        with phase("Miller loop"):
            return bn_loop(self.u, Walk(*points, JACOBIAN))

    def pair(self, points: tuple[Affine, Affine]) -> Element:
        g = easy_part(self.tower, self.miller_loop(points))
        return bn_scott(WithoutCompression(self.tower, g.value), self.u).value

    def entries(self) -> tuple[Entry, ...]:
        """The pairing, and the other rows of the slides' timing table."""
        x, a = self.curve.field.one, self.twist.field.one
        points = Kind("points", lambda: (Affine(self.curve, x, x), Affine(self.twist, a, a)))
        Fp, Fp2 = Kind("Fp", lambda: x), Kind("Fp2", lambda: a)
        return (
            Entry("nothing", lambda a: (), (Fp2,)),
            Entry("product", mul, (Fp2, Fp2)),
            Entry("square", lambda a: a**2, (Fp2,)),
            Entry("scale", mul, (Fp2, Fp)),
            Entry("short", lambda a: a + a, (Fp2,)),
            Entry("inverse", lambda a: a.inverse(), (Fp2,)),
            Entry("miller", self.miller_loop, (points,)),
            Entry("pair", self.pair, (points,)),
        )


@lru_cache(maxsize=16)
@uncounted()
def program(plan: Plan) -> Program:
    """The slides' pairing on doubles, for the backends."""
    assert plan.seed is not None
    ((β,),) = plan.tower[0].tail
    β = β % plan.p - plan.p * (2 * (β % plan.p) > plan.p)
    Fp = DoublesField(plan.seed, headroom=1 + abs(β))
    entries = SlidesPairing(plan, DoublesFp2(Fp, β)).entries()
    sources = tuple(Path(__file__).with_name(name) for name in _SOURCES)
    recipe = Recipe(program, (plan,), f"naehrig {code_key(plan)}")
    return Program(f"naehrig_{plan.name}", Fp, entries, (), recipe, sources, DoublesForm(Fp, β))
