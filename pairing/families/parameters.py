"""The numbers that fix a curve, and the field of a sextic twist."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from pairing.curves.twist import TwistKind
from pairing.fields import Field, PrimeField, QuadraticField, is_square


@dataclass(frozen=True)
class Parameters:
    """E: y² = x³ + b in a family, with i² = beta and w⁶ = xi. Points are flat lists over Fp.

    A family without a twist says what its own `xi` means.
    """

    name: str
    family: str
    seed: int
    b: int
    beta: int
    xi: tuple[int, ...]
    twist: TwistKind | None
    g1: tuple[int, ...]
    g2: tuple[int, ...]
    security: str = "not assessed"

    @property
    def definition(self) -> tuple[object, ...]:
        """What fixes the groups, though not their generators."""
        return self.family, self.seed, self.b, self.beta, self.xi


@dataclass(frozen=True)
class TateParameters:
    """A curve that has no seed: y² = x³ + a·x + b over GF(p^m), with `order` points.

    The family is "SS" for a supersingular curve, or "MNT". In characteristic 2 the left-hand side
    is y² + y. `modulus` defines GF(p^m), as an integer in base p; on an MNT curve, it is the c of
    Fp[t]/(t^k + t² + c). A supersingular curve has no `g2`.
    """

    name: str
    family: str
    p: int
    m: int
    k: int
    modulus: int
    a: int
    b: int
    order: int
    r: int
    g1: tuple[int, ...] = ()
    g2: tuple[int, ...] = ()
    security: str = "not assessed"
    seed = None

    @property
    def definition(self) -> tuple[object, ...]:
        return self.family, self.p, self.m, self.k, self.modulus, self.a, self.b, self.order, self.r


AnyParameters: TypeAlias = Parameters | TateParameters


def twist_field(p: int, beta: int, embedding_degree: int) -> Field:
    """Fq for q = p^(k/6): Fp2 = Fp[i] with i² = beta, then v² = the first non-square n + i."""
    field = QuadraticField(PrimeField(p), beta)
    while 6 * field.degree < embedding_degree:
        candidates = (field.generator + n for n in range(p))
        field = QuadraticField(field, next(x for x in candidates if not is_square(x)))
    return field
