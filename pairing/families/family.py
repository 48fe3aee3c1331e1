"""The BN and BLS families: their polynomials in the seed u, their pairings and their shortcuts."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from pairing.curves.multiples import Polynomial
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
    miller_loop: Callable[[int, Sequence[loop.Moves]], Element]
    hard_parts: Mapping[str, Callable[[Cyclotomic, int], Cyclotomic]]
    fast_power: Callable[[int], int]
    """The "fast" hard part gives this power of the "exact" one."""
    libraries: Mapping[str, tuple[str, int]]
    """The hard part that each library takes, and −1 if it gives the inverse."""
    membership: Mapping[str, Polynomial]
    """For each group, a polynomial in u and its endomorphism that is 0 on that group alone."""
    clearing: Mapping[str, Polynomial]
    """For G1 and G2, a polynomial that maps the whole curve onto the group."""


_FAST = dict.fromkeys(("mcl", "arkworks", "gnark", "noble"), ("fast", 1))

_SCOTT = dict.fromkeys(("G2", "GT"), ((0, -1), (1,)))  # u − ψ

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
    libraries={**_FAST, "py_ecc": ("exact", 1)},
    membership=dict.fromkeys(("G2", "GT"), ((1,), (1, 1, 1, -2))),  # 1 + u(1 + ψ + ψ² − 2ψ³)
    clearing={"G2": ((0, 0, 0, 1), (1, 3, 1))},  # ψ³ + u(1 + 3ψ + ψ²), Fuentes-Castañeda et al.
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
    hard_parts={"exact": final.bls_exact, "fast": final.bls_hayashida},
    fast_power=lambda u: 3,
    libraries={**_FAST, "blst": ("fast", 1), "py_ecc": ("exact", -1)},
    membership={"G1": ((0, 1), (), (1,)), **_SCOTT},  # φ + u²
    clearing={
        "G1": ((1,), (-1,)),  # 1 − u
        "G2": ((-1, -1, 2), (-1, 1), (1,)),  # (u² − u − 1) + (u − 1)ψ + 2ψ², Budroni and Pintore
    },
)

BLS24 = Family(
    name="BLS24",
    embedding_degree=24,
    p=lambda u: (u - 1) ** 2 * (u**8 - u**4 + 1) // 3 + u,
    r=lambda u: u**8 - u**4 + 1,
    t=lambda u: u + 1,
    seed_modulus=3,
    ate_coefficients=lambda u: [u, -1],
    miller_loop=loop.bls_loop,
    hard_parts={
        "exact": partial(final.bls_exact, k=24),
        "fast": partial(final.bls_hayashida, k=24),
    },
    fast_power=lambda u: 3,
    libraries={"gnark": ("fast", 1)},
    membership={"G1": ((0, 1), (), (), (), (1,)), **_SCOTT},  # φ + u⁴
    clearing={
        "G1": ((1,), (-1,)),
        # (u⁴ − u³ − 1) + (u − 1)(u²ψ + uψ² + ψ³) + 2ψ⁴
        "G2": ((-1, 0, 0, -1, 2), (0, 0, -1, 1), (0, -1, 1), (-1, 1), (1,)),
    },
)

FAMILIES = {family.name: family for family in (BN, BLS12, BLS24)}
