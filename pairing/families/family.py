"""The BN and BLS12 families: their polynomials in the seed u, and their pairings."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pairing.fields import Cyclotomic, Element
from pairing.miller import final, loop


@dataclass(frozen=True, eq=False)
class Family:
    """Curves y² = x³ + b over Fp with p + 1 − t points, of which r form the group G1."""

    name: str
    embedding_degree: int
    p: Callable[[int], int]
    r: Callable[[int], int]
    t: Callable[[int], int]
    seed_modulus: int
    """p is an integer where u ≡ 1 modulo this."""
    ate_coefficients: Callable[[int], list[int]]
    """The short c_j with r | Σ c_j·p^j that define the optimal ate pairing."""
    miller_loop: Callable[[int, Sequence[loop.Walk]], Element]
    hard_parts: Mapping[str, Callable[[Cyclotomic, int], Cyclotomic]]
    fast_power: Callable[[int], int]
    """The "fast" hard part gives this power of the "exact" one."""


BN = Family(
    name="BN",
    embedding_degree=12,
    p=lambda u: 36 * u**4 + 36 * u**3 + 24 * u**2 + 6 * u + 1,
    r=lambda u: 36 * u**4 + 36 * u**3 + 18 * u**2 + 6 * u + 1,
    t=lambda u: 6 * u**2 + 1,
    seed_modulus=1,
    ate_coefficients=lambda u: [6 * u + 2, 1, -1, 1],
    miller_loop=loop.bn_loop,
    hard_parts={"exact": final.bn_scott, "fast": final.bn_fuentes_castaneda},
    fast_power=lambda u: 2 * u * (6 * u**2 + 3 * u + 1),
)

BLS12 = Family(
    name="BLS12",
    embedding_degree=12,
    p=lambda u: (u - 1) ** 2 * (u**4 - u**2 + 1) // 3 + u,
    r=lambda u: u**4 - u**2 + 1,
    t=lambda u: u + 1,
    seed_modulus=3,
    ate_coefficients=lambda u: [u, -1],
    miller_loop=loop.bls_loop,
    hard_parts={"exact": final.bls12_exact, "fast": final.bls12_hayashida},
    fast_power=lambda u: 3,
)

FAMILIES = {family.name: family for family in (BN, BLS12)}
