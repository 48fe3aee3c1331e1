"""Curves by name and by seed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from pairing.backends import engine_for
from pairing.families.catalogue import by_name, by_seed, catalogue, setting_of
from pairing.families.derive import derive
from pairing.families.family import BLS12, BLS24, BN, Family
from pairing.families.parameters import Parameters
from pairing.groups.checks import integer, integers
from pairing.groups.pairings import Curve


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
        None if b is None else integer("b", b),
        None if beta is None else integer("beta", beta),
        None if xi is None else integers("xi", xi),
        bool(allow_composite),
    )
    return curve_of(parameters, backend)


derived = lru_cache(maxsize=64)(derive)


def curve_of(parameters: Parameters, backend: str) -> Curve:
    return _curve(parameters, engine_for(setting_of(parameters).program, backend).name)


@lru_cache(maxsize=192)
def _curve(parameters: Parameters, backend: str) -> Curve:
    return Curve(setting_of(parameters), backend)
