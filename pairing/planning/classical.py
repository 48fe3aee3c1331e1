"""The plans of BN, BLS12, BLS24 and BW curves, which have formulas that were found by hand."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import count, islice
from math import gcd

import gmpy2

from pairing.curves import EllipticCurve, Jacobian
from pairing.curves.multiples import MapPolynomial
from pairing.families.endomorphisms import frobenius_in_ring
from pairing.families.named import family
from pairing.families.plan import GroupPlan, HardPartPlan, Ints, Level, Plan, TwistPlan
from pairing.families.scheme import twist_of_plan
from pairing.fields import Element, Field, PrimeField, QuadraticField, SexticTower, is_square
from pairing.fields.element import MAX_LISTED
from pairing.fields.extension import signed_repr
from pairing.fields.prime import MAX_FIELD_BITS
from pairing.fields.roots import is_power
from pairing.formula import uncounted
from pairing.formula.display import abbreviate
from pairing.planning import hard_parts
from pairing.planning.general import with_hash_method
from pairing.planning.generators import partial_factors
from pairing.planning.shortcuts import Shortcuts
from pairing.planning.towers import twist_kind


@dataclass(frozen=True)
class ByHand:
    """What the literature gives for a family with a sextic twist."""

    loop: Callable[[int], Ints]
    exact: str
    fast: str
    fast_power: Callable[[int], int]
    libraries: tuple[tuple[str, str, int], ...]
    tests: Mapping[str, MapPolynomial]
    """For a group, a polynomial in the seed u and its endomorphism that is 0 on it alone."""
    clearing: Mapping[str, MapPolynomial]
    """For G1 or G2, a polynomial that maps the whole curve onto the group."""


_FAST = tuple((library, "fast", 1) for library in ("mcl", "arkworks", "gnark", "noble", "snarkjs"))
_SCOTT = dict.fromkeys(("G2", "GT"), ((0, -1), (1,)))  # u − ψ

BY_HAND = {
    "BN": ByHand(
        loop=lambda u: (6 * u + 2, 1, -1, 1),
        exact="bn_scott",
        fast="bn_fuentes_castaneda",
        fast_power=lambda u: 2 * u * (6 * u**2 + 3 * u + 1),
        libraries=(*_FAST, ("py_ecc", "exact", 1)),
        tests=dict.fromkeys(("G2", "GT"), ((1,), (1, 1, 1, -2))),  # 1 + u(1 + ψ + ψ² − 2ψ³)
        clearing={"G2": ((0, 0, 0, 1), (1, 3, 1))},  # ψ³ + u(1 + 3ψ + ψ²), Fuentes-Castañeda et al.
    ),
    "BLS12": ByHand(
        loop=lambda u: (u, -1),
        exact="bls_exact",
        fast="bls_hayashida",
        fast_power=lambda u: 3,
        libraries=(*_FAST, ("blst", "fast", 1), ("py_ecc", "exact", -1)),
        tests={"G1": ((0, 1), (), (1,)), **_SCOTT},  # φ + u²
        clearing={
            "G1": ((1,), (-1,)),  # 1 − u
            # (u² − u − 1) + (u − 1)ψ + 2ψ², Budroni and Pintore
            "G2": ((-1, -1, 2), (-1, 1), (1,)),
        },
    ),
    "BLS24": ByHand(
        loop=lambda u: (u, -1),
        exact="bls_exact",
        fast="bls_hayashida",
        fast_power=lambda u: 3,
        libraries=(("gnark", "fast", 1),),
        tests={"G1": ((0, 1), (), (), (), (1,)), **_SCOTT},  # φ + u⁴
        clearing={
            "G1": ((1,), (-1,)),
            # (u⁴ − u³ − 1) + (u − 1)(u²ψ + uψ² + ψ³) + 2ψ⁴
            "G2": ((-1, 0, 0, -1, 2), (0, 0, -1, 1), (0, -1, 1), (-1, 1), (1,)),
        },
    ),
}


@uncounted()
def sextic_plan(
    name: str,
    u: int,
    b: int | None = None,
    beta: int | None = None,
    xi: Ints | None = None,
    allow_composite: bool = False,
) -> Plan:
    """The curve of this family and seed. A `ValueError` names the first condition that fails.

    What is not given is the first value that works.
    """
    by_hand, k = BY_HAND[name], family(name).k
    p, r, order = _sizes(name, u, allow_composite)
    levels, Fq = _twist_field(p, beta, k)
    ξ = _first_xi(Fq) if xi is None else _checked_xi(Fq, xi)
    b = _checked_b(Fq.bottom, b, order)

    choices = (Shortcuts(frobenius_in_ring(p, p + 1 - order, 3, sign), r, k, u) for sign in (1, -1))
    if gcd(order // r, r) != 1 or gcd(4 * p - (p + 1 - order) ** 2, r) != 1:
        raise ValueError("r shares a factor with a cofactor, so the pairing degenerates")
    # Of the two maps φ, take the one that is [−u^(k/6)] on G1 of a BLS curve.
    shortcuts = min(choices, key=lambda x: (x.eigenvalue_of_θ(1) + u ** (k // 6)) % r != 0)
    tests, clearing = by_hand.tests.get, by_hand.clearing.get
    G1, G2 = shortcuts.G1(tests("G1"), clearing("G1")), shortcuts.G2(6, tests("G2"), clearing("G2"))
    if gcd(G2.cofactor, r) != 1:
        raise ValueError("r shares a factor with a cofactor, so the pairing degenerates")

    plan = Plan(
        name=f"{name.lower()}({u:#x})",
        family=name,
        seed=u,
        p=p,
        b=b,
        order=order,
        r=r,
        k=k,
        tower=levels,
        twist=TwistPlan(6, twist_kind(SexticTower(Fq, ξ), shortcuts), tuple(ξ.to_ints())),
        root_of_unity=shortcuts.root_of_unity,
        loop=by_hand.loop(u),
        exact=HardPartPlan(by_hand.exact),
        fast=HardPartPlan(by_hand.fast),
        fast_power=by_hand.fast_power(u),
        libraries=by_hand.libraries,
        G1=G1,
        G2=G2,
        GT=shortcuts.GT(tests("GT")),
    )
    if (
        (name, u) == ("BLS12", -0xD201000000010000)
        and (b % p, beta or -1) == (4, -1)
        and ξ.to_ints() == [1, 1]
    ):
        plan = replace(plan, hash_method="SSWU")  # RFC 9380 has a suite for this very curve
    G1 = replace(G1, generator=_first_generator(EllipticCurve(Fq.bottom, b=b), G1, r))
    G2 = replace(G2, generator=_first_generator(twist_of_plan(plan), G2, r))
    return with_hash_method(replace(plan, G1=G1, G2=G2))


def _sizes(name: str, u: int, allow_composite: bool) -> tuple[int, int, int]:
    """p, r and the number of points."""
    seed, polynomials = f"the {name} seed {abbreviate(u)}", family(name).polynomials
    if u.bit_length() > MAX_FIELD_BITS or polynomials.p(u).floor().bit_length() > MAX_FIELD_BITS:
        raise ValueError(f"{seed} gives a p of more than {MAX_FIELD_BITS} bits")
    if polynomials.p(u).q != 1:
        raise ValueError(f"{seed} is not 1 modulo 3, so p is no integer")
    p, r, t = (int(x(u).p) for x in polynomials[:3])
    if not gmpy2.is_prime(p):
        raise ValueError(f"{seed} gives p = {abbreviate(p)}, which is not prime")
    if not gmpy2.is_prime(r) and not allow_composite:
        raise ValueError(
            f"{seed} gives r = {abbreviate(r)}, which is not prime; "
            "allow_composite=True accepts that"
        )
    return p, r, p + 1 - t


def _twist_field(p: int, beta: int | None, k: int) -> tuple[tuple[Level, ...], Field]:
    """Fq for q = p^(k/6): Fp2 = Fp[i] with i² = beta, then v² = the first non-square n + i."""
    if beta is None:
        beta = next(n for n in count(-1, -1) if gmpy2.legendre(n, p) == -1)
    elif gmpy2.legendre(beta, p) != -1:
        raise ValueError(f"beta = {abbreviate(beta)} is a square modulo p, so no non-residue")
    levels, Fq = [Level(2, ((beta,),))], QuadraticField(PrimeField(p), beta)
    if k == 24:
        nonresidue = next(x for n in range(p) if not is_square(x := Fq.generator + n))
        levels.append(Level(2, (tuple(nonresidue.to_ints()),)))
        Fq = QuadraticField(Fq, nonresidue)
    return tuple(levels), Fq


def _first_xi(Fq: Field) -> Element:
    generator = Fq([int(2 * j == Fq.degree) for j in range(Fq.degree)])
    for n in range(Fq.p):
        xi = generator + n
        if not is_square(xi) and not is_power(xi, 3):
            return xi
    raise ValueError("no n + i is both a non-square and a non-cube; give xi")


def _checked_xi(Fq: Field, ints: Ints) -> Element:
    if len(ints) != Fq.degree:
        raise ValueError(f"xi takes {Fq.degree} integers, not {len(ints)}")
    xi = Fq(ints)
    for d, what in ((2, "square"), (3, "cube")):
        if is_power(xi, d):
            raise ValueError(f"xi = {signed_repr(xi)} is a {what} in {Fq.name}, so no non-residue")
    return xi


def _checked_b(Fp: Field, b: int | None, order: int) -> int:
    if b is None:
        return next(n for n in count(1) if EllipticCurve(Fp, b=n).has_order(order))
    if b % Fp.p == 0:
        raise ValueError("b = 0 modulo p makes the curve singular")
    if not EllipticCurve(Fp, b=b).has_order(order):
        raise ValueError(f"with b = {abbreviate(b)} the curve does not have p + 1 − t points")
    return b


def _first_generator(E: EllipticCurve, group: GroupPlan, r: int) -> Ints:
    """[cofactor](x, y) for the least x = 1, 2, … that gives order r; y is the smaller root."""
    factors = [r] if gmpy2.is_prime(r) else partial_factors(r)
    if not gmpy2.is_prime(factors[-1]):
        raise ValueError("r has two prime factors above 2^20, so it cannot be factored")
    for x in islice(E.field.elements(MAX_LISTED), 1, None):
        for P in E.points_at(x)[:1]:
            G = group.cofactor * Jacobian.of(P)
            if all(r // factor * G for factor in factors):
                return tuple(G.to_ints())
    raise ValueError(f"{E} has no point of order r")


_A0 = {  # the factors of −a0, each by rising powers of z
    13: ((0, 1, 0, 0, 0, 0, 0, 1), (-1, -1, 0, 1, 1)),
    19: ((0, -1, 0, 0, 0, 0, 0, 0, 0, 0, 1), (1, 0, 0, -1, 0, 0, 1), (1, 1)),
}


def bw_g1_test(k: int) -> MapPolynomial:
    """a0 + (a0·z − 1)·φ̂, an endomorphism of degree r (Dai et al., section 6)."""
    a0 = [-1]
    for factor in _A0[k]:
        terms = [(i + j, a * b) for i, a in enumerate(a0) for j, b in enumerate(factor)]
        a0 = [sum(c for j, c in terms if j == n) for n in range(len(a0) + len(factor) - 1)]
    return tuple(zip([*a0, 0], [-1, *a0], strict=True))


def bw_plan(k: int, z: int, b: int, field: Level) -> Plan:
    """One of the two curves of Dai et al., without its generators. The paper fixes b and Fp^k."""
    bw = family(f"bw{k}")
    p, r, t = (int(x(z).p) for x in bw.polynomials[:3])
    choices = (Shortcuts(frobenius_in_ring(p, t, 3, sign), r, k, z) for sign in (1, -1))
    shortcuts = next(x for x in choices if (x.eigenvalue_of_θ(1) + z**k) % r == 0)
    if k == 13:
        fast: HardPartPlan | None = HardPartPlan("bw13_dai")
        exact = HardPartPlan("bw13_dai", root=pow(3, -1, r))
    else:  # the paper has no hard part for this curve
        from pairing.symbolic import hard_part

        exact, fast = hard_parts.fitted(hard_part(bw, seed=z), z, p, r, k)[0], None
    return Plan(
        name=f"bw{k}({z:#x})",
        family=bw.name,
        seed=z,
        p=p,
        b=b,
        order=p + 1 - t,
        r=r,
        k=k,
        tower=(field,),
        root_of_unity=shortcuts.root_of_unity,
        loop=(z * z, -z, 1),
        shared_loop=True,
        exact=exact,
        fast=fast,
        fast_power=3 if fast else 1,
        G1=shortcuts.G1(bw_g1_test(k), ((1,), (-1,), (1,))),  # z² − z + 1 clears the cofactor
        G2=GroupPlan(shortcuts.twist_annihilator(1).norm // r, -z, 2 * (k - 1)),
        GT=replace(shortcuts.GT(), tests=()),
    )
