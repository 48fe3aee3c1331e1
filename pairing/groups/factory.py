"""Curves by name, by seed, and from other parameters."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import gmpy2

from pairing.backends import engine_for
from pairing.families import derive_tate
from pairing.families.catalogue import by_name, by_seed, catalogue, setting_of
from pairing.families.derive import derive
from pairing.families.family import BLS12, BLS24, BN, Family
from pairing.families.mnt import complex_multiplication, solutions
from pairing.families.parameters import AnyParameters
from pairing.fields.prime import MAX_FIELD_BITS
from pairing.groups.checks import integer, integers
from pairing.groups.pairings import Curve

_MAX_COFACTOR = 2**16


def curve_names() -> list[str]:
    """The names in the catalogue."""
    return list(catalogue())


def curve(name: str, backend: str = "auto") -> Curve:
    """A curve of the catalogue. The name ignores case, and `-` equals `_`.

    `backend` is "reference", "python", "native", or "auto" for the fastest that is built.
    """
    return curve_of(by_name(name), backend)


def bn(
    seed: int,
    *,
    b: int | None = None,
    beta: int | None = None,
    xi: Sequence[int] | None = None,
    allow_composite: bool = False,
    backend: str = "auto",
) -> Curve:
    """The Barreto–Naehrig curve y² = x³ + b of this seed, with i² = beta and w⁶ = xi[0] + xi[1]·i.

    A catalogue seed with nothing else gives the catalogue's curve. Otherwise what is left out is
    the first that works of b = 1, 2, …; beta = −1, −2, …; xi = i, 1 + i, 2 + i, …
    A composite r is refused unless `allow_composite` is set.
    """
    return _from_seed(BN, seed, b, beta, xi, allow_composite, backend)


def bls12(
    seed: int,
    *,
    b: int | None = None,
    beta: int | None = None,
    xi: Sequence[int] | None = None,
    allow_composite: bool = False,
    backend: str = "auto",
) -> Curve:
    """The Barreto–Lynn–Scott curve of embedding degree 12 with this seed. See `bn`."""
    return _from_seed(BLS12, seed, b, beta, xi, allow_composite, backend)


def bls24(
    seed: int,
    *,
    b: int | None = None,
    beta: int | None = None,
    xi: Sequence[int] | None = None,
    allow_composite: bool = False,
    backend: str = "auto",
) -> Curve:
    """The same with embedding degree 24.

    `xi` is four integers, in Fp4 = Fp2[v]. v² is the first non-square of i, 1 + i, 2 + i, …
    """
    return _from_seed(BLS24, seed, b, beta, xi, allow_composite, backend)


def supersingular(
    p: int, r: int | None = None, *, a: int | None = None, b: int = 0, backend: str = "auto"
) -> Curve:
    """y² = x³ + a·x with p ≡ 3 (mod 4), or y² = x³ + b with p ≡ 2 (mod 3). The default is a = 1.

    The pairing is symmetric. r is a prime factor of p + 1; by default, its one large factor.
    """
    b = integer("b", b)
    a = int(not b) if a is None else integer("a", a)
    return curve_of(derive_tate.supersingular(integer("p", p), _optional("r", r), a, b), backend)


def supersingular_binary(
    m: int, b: int = 0, *, modulus: int | None = None, r: int | None = None, backend: str = "auto"
) -> Curve:
    """y² + y = x³ + x + b over GF(2^m), for an odd m and b = 0 or 1. The embedding degree is 4.

    `modulus` is the field's polynomial at w = 2, such as 2**271 + 2**58 + 1.
    """
    return _small_characteristic(2, m, b, modulus, r, backend)


def supersingular_ternary(
    m: int, b: int = 1, *, modulus: int | None = None, r: int | None = None, backend: str = "auto"
) -> Curve:
    """y² = x³ − x + b over GF(3^m), for an m prime to 6 and b = ±1. The embedding degree is 6.

    `modulus` is the field's polynomial at w = 3, such as 3**97 + 3**12 + 2.
    """
    return _small_characteristic(3, m, b, modulus, r, backend)


def _small_characteristic(
    p: int, m: int, b: int, modulus: int | None, r: int | None, backend: str
) -> Curve:
    numbers = integer("m", m), integer("b", b), _optional("modulus", modulus), _optional("r", r)
    return curve_of(derive_tate.small_characteristic(p, *numbers), backend)


def mnt(
    k: int, D: int, *, min_bits: int = 0, max_cofactor: int = 1, backend: str = "auto"
) -> Curve:
    """The smallest MNT curve of embedding degree k = 3, 4 or 6 and discriminant −D.

    Its field has at least `min_bits` bits, and its order is a prime times at most `max_cofactor`.
    Most D have no such curve.
    """
    k, D, bits = integer("k", k), integer("D", D), integer("min_bits", min_bits)
    if not 1 <= (most := integer("max_cofactor", max_cofactor)) <= _MAX_COFACTOR:
        raise ValueError(f"max_cofactor must be from 1 to the limit of {_MAX_COFACTOR}")
    if bits > MAX_FIELD_BITS:
        raise ValueError(f"min_bits has the limit of {MAX_FIELD_BITS}")
    for s in solutions(k, D):
        orders = (s.n // h for h in range(1, most + 1) if s.n % h == 0)
        r = next((r for r in orders if r > 7 and s.n % r**2 and gmpy2.is_prime(r)), None)
        if r and s.q.bit_length() >= bits:
            a, b = complex_multiplication(D, s.q, s.n)
            return curve_of(derive_tate.ordinary(k, s.q, a, b, s.n, r), backend)
    raise ValueError(
        f"D = {D} gives no MNT curve of embedding degree {k} with {max(bits, 1)} to "
        f"{MAX_FIELD_BITS} bits and a cofactor of at most {most}"
    )


def _optional(name: str, value: int | None) -> int | None:
    return None if value is None else integer(name, value)


def _from_seed(
    family: Family,
    seed: int,
    b: int | None,
    beta: int | None,
    xi: Sequence[int] | None,
    allow_composite: bool,
    backend: str,
) -> Curve:
    seed = integer("seed", seed)
    if b is None and beta is None and xi is None and (known := by_seed(family.name, seed)):
        return curve_of(known, backend)
    parameters = derived(
        family,
        seed,
        _optional("b", b),
        _optional("beta", beta),
        None if xi is None else integers("xi", xi),
        bool(allow_composite),
    )
    return curve_of(parameters, backend)


derived = lru_cache(maxsize=64)(derive)


def curve_of(parameters: AnyParameters, backend: str) -> Curve:
    return _curve(parameters, engine_for(setting_of(parameters).program, backend).name)


@lru_cache(maxsize=192)
def _curve(parameters: AnyParameters, backend: str) -> Curve:
    return Curve(setting_of(parameters), backend)
