"""The plans of the supersingular curves of Barreto et al., whose pairing is symmetric."""

from __future__ import annotations

from dataclasses import replace
from math import gcd

import gmpy2

from pairing.curves import small
from pairing.families.catalogue import catalogue
from pairing.families.plan import GroupPlan, HardPartPlan, Plan
from pairing.fields import PrimeField, SmallCharacteristicField, sqrt
from pairing.fields.cyclotomic import cyclotomic_order
from pairing.formula import uncounted
from pairing.formula.display import abbreviate
from pairing.planning.general import completed
from pairing.planning.generators import partial_factors

_SMOOTH_BITS = 32


@uncounted()
def prime_field_plan(p: int, r: int | None, a: int, b: int, allow_composite: bool = False) -> Plan:
    """y² = x³ + a·x or y² = x³ + b over Fp, with p + 1 points."""
    if PrimeField(p).p == 3:
        raise ValueError("for characteristic 3, use supersingular_ternary")
    a, b = (n % p - p * (2 * (n % p) > p) for n in (a, b))
    if bool(a) == bool(b):
        raise ValueError("exactly one of a and b must be 0: the curve is y² = x³ + a·x or x³ + b")
    if p % 4 != 3 if a else p % 3 != 2:
        needs = "y² = x³ + a·x needs p ≡ 3 (mod 4)" if a else "y² = x³ + b needs p ≡ 2 (mod 3)"
        raise ValueError(f"to be supersingular, {needs}")
    r = subgroup_order(p + 1, r, allow_composite)
    if b and r % 3 == 0:
        raise ValueError(
            "the distortion map of y² = x³ + b fixes the points of order 3: choose another r"
        )
    G1, GT = plain_points(p + 1, r), plain_target(p, 2, r)
    name = f"ss_{p.bit_length()}bit"
    return known_or_completed(
        Plan(name=name, family="SS", p=p, a=a, b=b, order=p + 1, r=r, k=2, G1=G1, GT=GT)
    )


@uncounted()
def small_characteristic_plan(p: int, m: int, b: int, modulus: int | None, r: int | None) -> Plan:
    """y² + y = x³ + x + b over GF(2^m), or y² = x³ − x + b over GF(3^m)."""
    if b not in ((0, 1) if p == 2 else (1, -1)):
        raise ValueError(f"b must be {'0 or 1' if p == 2 else '1 or −1'}, not {abbreviate(b)}")
    default = next((c.field_modulus for c in catalogue().values() if (c.p, c.m) == (p, m)), None)
    field = SmallCharacteristicField(p, m, default if modulus is None else modulus)
    order, k = small.order(p, m, b), 2 * p
    r = subgroup_order(order, r)

    # The equation is over Fp, so τ(x, y) = (x^p, y^p) is an endomorphism. It is a root of
    # τ² − t·τ + p, for the trace t over Fp: the one with τ^m = 1 on G1.
    t = -p * small.trace_sign(p, 1, b)
    root = sqrt(PrimeField(r)(t * t - 4 * p))
    (λ,) = next(x for x in ((t + root) / 2, (t - root) / 2) if x**m == 1).to_ints()
    plan = Plan(
        name=f"ss{p}_{m}",
        family="SS",
        p=p,
        m=m,
        field_modulus=field.modulus,
        a=1 if p == 2 else -1,
        b=b,
        order=order,
        r=r,
        k=k,
        exact=HardPartPlan("small_characteristic"),
        G1=replace(plain_points(order, r), eigenvalue=λ, dimension=2),
        GT=plain_target(field.q, k, r),
        hash_method="TAI",
    )
    return known_or_completed(plan)


def subgroup_order(n: int, r: int | None, allow_composite: bool = False) -> int:
    """r, if it will do; by default, what is left of n without its small factors."""
    if r is None:
        r = partial_factors(n, _SMOOTH_BITS)[-1]
        if not gmpy2.is_prime(r):
            raise ValueError("the number of points has no obvious large prime factor: give r")
    if r < 3 or r % 2 == 0:
        raise ValueError(f"r must be odd and at least 3, not {abbreviate(r)}")
    if not allow_composite and not gmpy2.is_prime(r):
        raise ValueError(
            f"r = {abbreviate(r)} is not prime; allow_composite=True accepts that over Fp"
        )
    if n % r or gcd(n // r, r) != 1:
        raise ValueError(f"r must divide the number of points, {abbreviate(n)}, exactly once")
    return r


def plain_points(order: int, r: int) -> GroupPlan:
    """A group of points with no shortcut: the test is a multiple by r, and the clearing another."""
    return GroupPlan(order // r, tests=(((r,),),), clearing=(((order // r,),),))


def plain_target(q: int, k: int, r: int) -> GroupPlan:
    """GT for k = 2, 3, 4 or 6, whose test is a power by r."""
    return GroupPlan(cyclotomic_order(k, q) // r, q % r, 1 if k == 2 else 2, (((r,),),))


def known_or_completed(plan: Plan) -> Plan:
    """The catalogue's plan if it has these groups, and otherwise this one with its generators."""
    known = (other for other in catalogue().values() if other.groups == plan.groups)
    return next(known, None) or completed(plan)
