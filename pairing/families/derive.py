"""From a seed to a curve. What is not given is the first value that works."""

from __future__ import annotations

from itertools import count
from math import gcd

import gmpy2

from pairing.curves import EllipticCurve, SexticTwist
from pairing.families import orders
from pairing.families.family import Family
from pairing.families.parameters import Parameters, twist_field
from pairing.fields import Element, Field, SexticTower, is_square
from pairing.fields.extension import signed_repr
from pairing.fields.prime import MAX_FIELD_BITS
from pairing.fields.roots import is_power
from pairing.formula import uncounted
from pairing.formula.display import abbreviate


@uncounted()
def derive(
    family: Family,
    seed: int,
    b: int | None = None,
    beta: int | None = None,
    xi: tuple[int, ...] | None = None,
    allow_composite: bool = False,
) -> Parameters:
    """The curve of this seed. A `ValueError` names the first condition that fails."""
    p, r, t = _sizes(family, seed, allow_composite)
    if beta is None:
        beta = next(n for n in count(-1, -1) if gmpy2.legendre(n, p) == -1)
    elif gmpy2.legendre(beta, p) != -1:
        raise ValueError(f"beta = {abbreviate(beta)} is a square modulo p, so no non-residue")
    Fq = twist_field(p, beta, family.embedding_degree)
    tower = SexticTower(Fq, _first_xi(Fq) if xi is None else _checked_xi(Fq, xi))

    if b is None:
        b = next(n for n in count(1) if _order(Fq.bottom, n, t) == p + 1 - t)
    elif b % p == 0:
        raise ValueError("b = 0 modulo p makes the curve singular")
    elif _order(Fq.bottom, b, t) != p + 1 - t:
        raise ValueError(f"with b = {abbreviate(b)} the curve does not have p + 1 − t points")
    twist, twist_order = _twist(tower, b, t, r)

    factors = orders.prime_factors(r)
    g1 = orders.first_generator(EllipticCurve(Fq.bottom, b=b), p + 1 - t, r, factors)
    g2 = orders.first_generator(twist, twist_order, r, factors)
    return Parameters(
        name=f"{family.name.lower()}({seed:#x})",
        family=family.name,
        seed=seed,
        b=b,
        beta=beta,
        xi=tuple(Fq(tower.xi.value).to_ints()),
        twist=twist.kind,
        g1=tuple(g1.to_ints()),
        g2=tuple(g2.to_ints()),
    )


def _sizes(family: Family, u: int, allow_composite: bool) -> tuple[int, int, int]:
    """p, r and t."""
    seed = f"the {family.name} seed {abbreviate(u)}"
    if u.bit_length() > MAX_FIELD_BITS or (p := family.p(u)).bit_length() > MAX_FIELD_BITS:
        raise ValueError(f"{seed} gives a p of more than {MAX_FIELD_BITS} bits")
    if (u - 1) % family.seed_modulus:
        raise ValueError(f"{seed} is not 1 modulo {family.seed_modulus}, so p is no integer")
    if not gmpy2.is_prime(p):
        raise ValueError(f"{seed} gives p = {abbreviate(p)}, which is not prime")
    r, t = family.r(u), family.t(u)
    if not gmpy2.is_prime(r) and not allow_composite:
        raise ValueError(
            f"{seed} gives r = {abbreviate(r)}, which is not prime; "
            "allow_composite=True accepts that"
        )
    return p, r, t


def _first_xi(Fq: Field) -> Element:
    generator = Fq([int(2 * j == Fq.degree) for j in range(Fq.degree)])
    for n in range(Fq.p):
        xi = generator + n
        if not is_square(xi) and not is_power(xi, 3):
            return xi
    raise ValueError("no n + i is both a non-square and a non-cube; give xi")


def _checked_xi(Fq: Field, ints: tuple[int, ...]) -> Element:
    if len(ints) != Fq.degree:
        raise ValueError(f"xi takes {Fq.degree} integers, not {len(ints)}")
    xi = Fq(ints)
    for d, what in ((2, "square"), (3, "cube")):
        if is_power(xi, d):
            raise ValueError(f"xi = {signed_repr(xi)} is a {what} in {Fq.name}, so no non-residue")
    return xi


def _order(Fp: Field, b: int, t: int) -> int:
    return orders.group_order(EllipticCurve(Fp, b=b), orders.twist_orders(Fp.p, t))


def _twist(tower: SexticTower, b: int, t: int, r: int) -> tuple[SexticTwist, int]:
    """Of the two sextic twists, the one that holds G2, and its order."""
    Fq = tower.Fq
    candidates = orders.twist_orders(Fq.order, orders.trace_over_extension(t, Fq.p, Fq.degree))
    for twist in (SexticTwist(tower, b, "D"), SexticTwist(tower, b, "M")):
        order = orders.group_order(twist, candidates)
        if order % r == 0:
            if gcd(order // r, r) != 1 or gcd((Fq.p + 1 - t) // r, r) != 1:
                raise ValueError("r shares a factor with a cofactor, so the pairing degenerates")
            return twist, order
    raise ValueError("r divides the order of neither sextic twist")
