"""Checking what a user asks for, before any time is spent on it. Each refusal names its cause."""

from __future__ import annotations

from math import gcd

import gmpy2

from pairing.curves import EllipticCurve
from pairing.families.catalogue import catalogue
from pairing.families.family import Family
from pairing.families.named import family as named_family
from pairing.families.plan import Ints, Level, Plan
from pairing.fields import PrimeField
from pairing.fields.cyclotomic import cyclotomic_order, cyclotomic_polynomial
from pairing.fields.prime import MAX_FIELD_BITS
from pairing.formula import uncounted
from pairing.formula.display import abbreviate
from pairing.planning.cache import cached_plan
from pairing.planning.classical import BY_HAND, sextic_plan
from pairing.planning.equations import complex_multiplication, discriminant
from pairing.planning.general import CheckedCurve
from pairing.planning.generators import partial_factors

MAX_PAIRING_DEGREE = 54
MAX_LOOP_ENTRIES = 24
MAX_TOP_FIELD_BITS = 40_000
_SMOOTH_BITS = 40
_FACTORED_WHOLE = 180


@uncounted()
def plan_of_family(family: Family, u: int, a: int | None, b: int | None) -> Plan:
    """The plan of a family's curve at the seed u. Without a and b, the equation is derived."""
    return _at_seed(family, u, *_values_at(family, u), a, b)


def primes_at_seed(family: Family, u: int) -> tuple[int, int]:
    """The p and r of a family's curve at the seed u, without deriving the curve."""
    p, r_of_u, order = _values_at(family, u)
    seed = f"the {family.name} seed {abbreviate(u)}"
    _check_characteristic(p, seed)
    return p, _subgroup_order(p, r_of_u, order, family.k, seed)


def _values_at(family: Family, u: int) -> tuple[int, int, int]:
    """p(u), r(u) and the number of points."""
    seed = f"the {family.name} seed {abbreviate(u)}"
    if (u.bit_length() - 1) * family.polynomials.p.degree() > 2 * MAX_FIELD_BITS:
        raise ValueError(f"{seed} gives a p of more than {MAX_FIELD_BITS} bits")
    p, r_of_u, t = (x(u) for x in family.polynomials[:3])
    if p.q != 1 or t.q != 1:
        raise ValueError(
            f"{seed} is not in one of the family's residue classes modulo {family.seeds.modulus}, "
            f"so {'p' if p.q != 1 else 't'} is not an integer"
        )
    return int(p.p), abs(int(r_of_u.p)), int((p + 1 - t).p)


def _at_seed(
    family: Family, u: int, p: int, r_of_u: int, order: int, a: int | None, b: int | None
) -> Plan:
    if a is None and b is None:
        for known in catalogue().values():
            if (known.seed, known.p, known.order) == (u, p, order):
                return known
    seed = f"the {family.name} seed {abbreviate(u)}"
    _check_characteristic(p, seed)
    for name in BY_HAND:
        is_same = family.polynomials == named_family(name).polynomials
        if is_same and gmpy2.is_prime(r_of_u) and (a or 0) % p == 0:
            return sextic_plan(name, u, b)
    _check_size(p, family.k)

    r = _subgroup_order(p, r_of_u, order, family.k, seed)
    a, b = _equation(p, order, a, b)
    return cached_plan(CheckedCurve(p, r, a, b, order, family.k, family, u))


def _check_characteristic(p: int, seed: str) -> None:
    if p.bit_length() > MAX_FIELD_BITS:
        raise ValueError(f"{seed} gives a p of more than {MAX_FIELD_BITS} bits")
    if p < 5 or not gmpy2.is_prime(p):
        raise ValueError(f"{seed} gives p = {abbreviate(p)}, which is not a prime above 3")


def _subgroup_order(p: int, r_of_u: int, order: int, k: int, seed: str) -> int:
    r = _largest_prime_factor(r_of_u, seed)
    if r == 2 or order % r or _embedding_degree(p, r, k) != k:
        raise ValueError(
            f"{seed} is too small: r has no odd prime factor with the embedding degree {k}"
        )
    return r


@uncounted()
def plan_of_parameters(
    p: int, r: int, a: int, b: int, order: int | None, modulus: Ints | None, allow_composite: bool
) -> Plan:
    """The plan of y² = x³ + a·x + b over Fp, with a subgroup of order r."""
    if p.bit_length() <= MAX_FIELD_BITS and (p < 5 or not gmpy2.is_prime(p)):
        raise ValueError(f"p = {abbreviate(p)} is not a prime above 3")
    E = EllipticCurve(PrimeField(p), a=a, b=b)
    if not 3 <= r <= 2 * p or r % 2 == 0:
        raise ValueError(
            f"r must be odd, at least 3, and no larger than the curve; {abbreviate(r)} is not"
        )
    if not allow_composite and not gmpy2.is_prime(r):
        raise ValueError(f"r = {abbreviate(r)} is not prime; allow_composite=True accepts that")
    k = _embedding_degree(p, r)
    if k == 1:
        raise ValueError("r divides p − 1, so the embedding degree k is 1; it must be 2 or more")
    if k is None:
        raise ValueError(
            f"the embedding degree k, the least with r | p^k − 1, "
            f"is past the limit of {MAX_PAIRING_DEGREE}"
        )
    _check_size(p, k)
    if cyclotomic_order(k, p) % r or gcd(r, k) != 1:
        raise ValueError("the prime factors of r must all have the same embedding degree")

    tower = None if modulus is None else (_imposed_level(p, k, modulus),)
    order = _checked_order(E, r, order)
    if not gmpy2.is_prime(r) and gcd(order // r, r) != 1:
        raise ValueError("a composite r must be prime to the cofactor, the order over r")
    return cached_plan(CheckedCurve(p, r, _short(a, p), _short(b, p), order, k, tower=tower))


def check_degree(k: int) -> None:
    if k > MAX_PAIRING_DEGREE:
        raise ValueError(f"the embedding degree k = {k} is past the limit of {MAX_PAIRING_DEGREE}")
    if (entries := len(cyclotomic_polynomial(k)) - 1) > MAX_LOOP_ENTRIES:
        raise ValueError(
            f"the embedding degree k = {k} has φ(k) = {entries}; the limit is {MAX_LOOP_ENTRIES}"
        )


def _check_size(p: int, k: int) -> None:
    check_degree(k)
    if (bits := k * p.bit_length()) > MAX_TOP_FIELD_BITS:
        raise ValueError(f"Fp{k} would have {bits} bits, and the limit is {MAX_TOP_FIELD_BITS}")


def _embedding_degree(p: int, r: int, most: int = MAX_PAIRING_DEGREE) -> int | None:
    return next((k for k in range(1, most + 1) if pow(p, k, r) == 1), None)


def _largest_prime_factor(n: int, seed: str) -> int:
    from flint import fmpz

    rest = 1 if n < 2 else n if gmpy2.is_prime(n) else partial_factors(n, _SMOOTH_BITS)[-1]
    if not gmpy2.is_prime(rest) and rest.bit_length() > _FACTORED_WHOLE:
        raise ValueError(
            f"{seed} gives an r that is not prime, and that has several large factors, "
            "so its largest cannot be found quickly"
        )
    if gmpy2.is_prime(rest):
        return rest
    return max((int(factor) for factor, _ in fmpz(n).factor()), default=2)


def _equation(p: int, order: int, a: int | None, b: int | None) -> tuple[int, int]:
    """a and b: derived if neither is given. One alone means that the other is 0, or is derived."""
    if not a and not b:
        derived = complex_multiplication(discriminant(p, order), p, order)
        if all(given in (None, found) for given, found in zip((a, b), derived, strict=True)):
            return derived
    a, b = _short(a or 0, p), _short(b or 0, p)
    if not EllipticCurve(PrimeField(p), a=a, b=b).has_order(order):
        raise ValueError(
            f"with a = {abbreviate(a)} and b = {abbreviate(b)} the curve has the wrong order: "
            "it does not have p + 1 − t points. Give both a and b, or neither"
        )
    return a, b


def _checked_order(E: EllipticCurve, r: int, order: int | None) -> int:
    if order is None:
        order = E.order_with_factor(r)
        if order is None:
            raise ValueError(
                "no order of the curve that r divides was found. Check r, a and b; "
                "if they are right, give the number of points as order="
            )
    elif not E.has_order(order):
        raise ValueError(f"the order is wrong: the curve does not have {abbreviate(order)} points")
    if order % r:
        raise ValueError(f"r does not divide the order of the curve, {abbreviate(order)}")
    return order


def _imposed_level(p: int, k: int, modulus: Ints) -> Level:
    if len(modulus) != k + 1 or modulus[-1] % p != 1:
        raise ValueError(
            f"the modulus must be monic and have the embedding degree {k}: "
            f"give its {k + 1} coefficients, with the lowest first"
        )
    tail = [_short(-c, p) for c in modulus[:-1]]
    while len(tail) > 1 and not tail[-1]:
        tail.pop()
    level = Level(k, tuple((c,) for c in tail), "w")
    try:
        level.over(PrimeField(p))
    except ValueError:
        raise ValueError("the modulus is reducible over Fp, so it gives no field") from None
    return level


def _short(n: int, p: int) -> int:
    """A coefficient as it was given, unless it is p or more in size."""
    return n if abs(n) < p else n % p
