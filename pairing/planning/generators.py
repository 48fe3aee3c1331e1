"""Choosing the generators of G1 and G2."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import gmpy2

from pairing.backends import engine_for
from pairing.curves import Affine, EllipticCurve, Jacobian
from pairing.families.entries import affine_point, entries_of
from pairing.families.plan import Ints, Plan
from pairing.fields import Element
from pairing.fields.extension import ExtensionField
from pairing.formula import uncounted

_SMOOTH_BITS = 20


@uncounted()
def with_generators(plan: Plan) -> Plan:
    """The plan with a generator for each group: the first point that clearing takes to one.

    The points are tried by increasing x, and y is the smaller root. Over an extension Fp[t], x
    starts at t, so as to lie in no subfield.
    """
    G1 = replace(plan.G1, generator=_first_generator(plan, "G1"))
    G2 = plan.G2 and replace(plan.G2, generator=_first_generator(plan, "G2"))
    return replace(plan, G1=G1, G2=G2)


def has_full_order(P: Affine, r: int) -> bool:
    """Whether a finite point that r kills has the order r, as far as r can be factored quickly."""
    return gmpy2.is_prime(r) or all(r // factor * Jacobian.of(P) for factor in partial_factors(r))


def partial_factors(n: int, bits: int = _SMOOTH_BITS) -> list[int]:
    """The prime factors of n up to about this size, and what is left, in increasing order."""
    from flint import fmpz

    return sorted(int(factor) for factor, _ in fmpz(n).factor_smooth(bits, proved=0))


def _first_generator(plan: Plan, G: str) -> Ints:
    entries = entries_of(plan)
    E, group = entries.scheme.curves[G], entries.points[G]
    # Over a large field, emitting the formulas takes less time than running the classes once.
    engine = engine_for(entries.program, "python" if E.field.degree > 2 else "reference")

    def affine(handle: object) -> Affine | None:
        (*xy,) = engine.store(engine.call(group.normalize, handle))
        return (
            affine_point(E, tuple(xy[: 2 * E.field.degree]))
            if any(xy[2 * E.field.degree :])
            else None
        )

    for x in _abscissas(E):
        point = affine(engine.call(group.solve, engine.load(group.coordinate, x.to_ints())))
        if point is None:
            continue
        ints = min(point.to_ints(), (-point).to_ints()) + E.field.one.to_ints()
        cleared = affine(engine.call(group.clear, engine.load(group.point, ints)))
        if cleared is not None and has_full_order(cleared, plan.r):
            return tuple(cleared.to_ints())
    raise ValueError(f"{E} has no point of order r")


def _abscissas(E: EllipticCurve) -> Iterator[Element]:
    F = E.field
    if isinstance(F, ExtensionField):
        t = F.generator
        yield from (t + n % F.q + n // F.q * t**2 for n in range(F.q**2))
    yield from E.x_candidates()
