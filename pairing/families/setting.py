"""A curve's fields, groups and pairing, as the formulas that a backend is asked to run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from math import gcd
from operator import add, mul, neg

from pairing.curves import Affine, EllipticCurve, Jacobian, Point, SexticTwist
from pairing.families.family import FAMILIES
from pairing.families.parameters import Parameters, twist_field
from pairing.fields import Cyclotomic, Element, SexticTower
from pairing.fields.compressed import invert_all
from pairing.fields.element import abbreviate
from pairing.formula import if_zero, phase, uncounted
from pairing.formula.program import Entry, Program
from pairing.miller import textbook
from pairing.miller.final import easy_part
from pairing.miller.loop import HOMOGENEOUS, Walk

SHARED_LOOPS = (4, 2, 1)
"""The numbers of pairs for which there is a Miller loop with shared squarings."""


class Setting:
    """G1 on `curve`, G2 on `twist`, and GT in the top field of `tower`."""

    @uncounted()
    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.family = family = FAMILIES[parameters.family]
        self.seed = u = parameters.seed
        self.p, self.r = family.p(u), family.r(u)
        Fq = twist_field(self.p, parameters.beta, family.embedding_degree)
        self.tower = SexticTower(Fq, Fq(parameters.xi))
        self.curve = EllipticCurve(Fq.prime_field, b=parameters.b)
        self.twist = SexticTwist(self.tower, parameters.b, parameters.twist)
        self.identity = (self.curve, self.tower)
        """What two settings must share for their elements to mix."""
        self.checking_convention = "fast" if gcd(family.fast_power(u), self.r) == 1 else "exact"
        """The cheapest convention under which only 1 maps to 1."""

    @cached_property
    def program(self) -> Program:
        """The entry points. "F" is the whole top field, in which Miller values lie."""
        one = self.tower.Fq6.one
        kinds = {
            "G1": Jacobian.of(self.curve.infinity),
            "G2": Jacobian.of(self.twist.infinity),
            "GT": Cyclotomic(self.tower, one),
            "F": one,
        }
        entries = {
            "GT.add": Entry(mul, ("GT", "GT"), "GT"),
            "GT.double": Entry(Cyclotomic.square, ("GT",), "GT"),
            "GT.negate": Entry(Cyclotomic.inverse, ("GT",), "GT"),
            "F.multiply": Entry(mul, ("F", "F"), "F"),
        }
        for G in ("G1", "G2"):
            entries[f"{G}.add"] = Entry(add, (G, G), G)
            entries[f"{G}.double"] = Entry(Jacobian.double, (G,), G)
            entries[f"{G}.negate"] = Entry(neg, (G,), G)
            entries[f"{G}.normalize"] = Entry(_normalize, (G,), G)
        for n in SHARED_LOOPS:
            entries[f"miller.{n}"] = Entry(self.miller_loop, ("G1", "G2") * n, "F")
        for convention, hard_part in self.family.hard_parts.items():
            entries[f"final.{convention}"] = Entry(partial(self._final, hard_part), ("F",), "GT")
        key = " ".join(map(str, self.parameters.definition))
        return Program(self.parameters.name, key, self.curve.field, kinds, entries)

    def miller_loop(self, *points: Jacobian) -> Element:
        """The product of the Miller values of finite points P1, Q1, P2, Q2, …

        It is 0 if a step meets an exceptional case, which takes a Q of tiny order.
        """
        return self.family.miller_loop(self.seed, self.walks(points))

    @phase("Miller loop")
    def walks(self, points: Sequence[Jacobian]) -> list[Walk]:
        affine = _make_affine(points)
        pairs = zip(affine[0::2], affine[1::2], strict=True)
        return [Walk(self.twist, P, Q, HOMOGENEOUS) for P, Q in pairs]

    def _final(self, hard_part: Callable[[Cyclotomic, int], Cyclotomic], f: Element) -> Cyclotomic:
        return hard_part(easy_part(self.tower, f), self.seed)

    def ate_function(self, P: Point, Q: Point) -> Element:
        """The Miller value by its definition, which has no exceptional cases."""
        coefficients = self.family.ate_coefficients(self.seed)
        return textbook.ate_function(P, self.twist.untwist(Q), coefficients)

    def tate_function(self, P: Point, Q: Point) -> Element:
        """f_{r,P}(Q), for a finite Q."""
        X = self.twist.untwist(Q)
        assert isinstance(X, Affine)
        return textbook.miller_function(self.r, P, X)[0]

    def weil(self, P: Point, Q: Point) -> Element:
        return textbook.weil(P, self.twist.untwist(Q), self.r)

    def describe(self) -> dict[str, str]:
        """What defines the curve, by heading."""
        return {
            "family": f"{self.family.name}, embedding degree {self.family.embedding_degree}",
            "seed": f"{self.seed:#x}",
            "p": f"{abbreviate(self.p)} ({self.p.bit_length()} bits)",
            "r": f"{abbreviate(self.r)} ({self.r.bit_length()} bits)",
            "equation": repr(self.curve),
            "tower": repr(self.tower),
            "twist": f"{self.twist.kind}-type, {self.twist}",
            "security": self.parameters.security,
        }


@lru_cache(maxsize=64)
def setting_of(parameters: Parameters) -> Setting:
    return Setting(parameters)


def _normalize(P: Jacobian) -> Jacobian:
    """The same point with Z = 1, or infinity as (0 : 1 : 0)."""
    return if_zero(
        P.Z,
        lambda: Jacobian.of(P.curve.infinity),
        lambda: Jacobian.of(P.normalized(P.Z.inverse())),
    )


@uncounted()
def _make_affine(points: Sequence[Jacobian]) -> list[Affine]:
    """Finite points over any fields of one tower, for one inversion in Fp."""
    lifts, norms = zip(*[_over_norm(P.Z) for P in points], strict=True)
    return [
        P.normalized(lift(inverse))
        for P, lift, inverse in zip(points, lifts, invert_all(norms), strict=True)
    ]


def _over_norm(z: Element) -> tuple[Callable[[Element], Element], Element]:
    """The map that takes 1/N to 1/z, and N, which is the norm of z down to Fp."""
    if not z.field.subfields:
        return lambda inverse: inverse, z
    below, norm = _over_norm(z.norm())
    return lambda inverse: z.conjugate() * below(inverse), norm
