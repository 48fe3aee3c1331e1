"""The coefficients of an element of the top field, in the bases that other programs use."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from typing import Any

from pairing.fields import Field
from pairing.formula import uncounted

# Which power of w each coefficient over Fq belongs to, where w⁶ = ξ.
_POWERS_OF_W = {
    "tower": (0, 2, 4, 1, 3, 5),
    "2-6-12": (0, 2, 4, 1, 3, 5),
    "2-4-12": (0, 3, 1, 4, 2, 5),
    "powers": (0, 1, 2, 3, 4, 5),
}


def names(top: Field) -> list[str]:
    if len(top.subfields) == 1:
        return ["tower", "flat"]
    return [name for name in (*_POWERS_OF_W, "flat") if top.degree == 12 or name[0] != "2"]


def to_tower(top: Field, basis: str, ints: Sequence[int]) -> list[int]:
    return _converted(top, basis, ints, 0)


def from_tower(top: Field, basis: str, ints: Sequence[int]) -> list[int]:
    return _converted(top, basis, ints, 1)


def _converted(top: Field, basis: str, ints: Sequence[int], direction: int) -> list[int]:
    if basis != "tower" and basis not in names(top):
        raise ValueError(f"{top.name} has the bases {', '.join(names(top))}, not {basis!r}")
    if basis == "tower" or len(top.subfields) == 1:
        return list(ints)
    return [sum(map(mul, row, ints)) % top.p for row in _matrices(top, basis)[direction]]


@lru_cache(maxsize=32)
@uncounted()
def _matrices(top: Any, basis: str) -> list[list[list[int]]]:
    """From this basis to the tower's, and back. "flat" is 1, w, …, w^(k−1) over Fp."""
    from flint import fmpz_mod_ctx, fmpz_mod_mat

    k, w = top.degree, top.generator
    if basis == "flat":
        elements = [w**j for j in range(k)]
    else:
        of_Fq = [top([int(i == j) for i in range(k)]) for j in range(k // 6)]
        elements = [x * w**j for j in _POWERS_OF_W[basis] for x in of_Fq]
    matrix = fmpz_mod_mat([x.to_ints() for x in elements], fmpz_mod_ctx(top.p)).transpose()
    return [[[int(c) for c in row] for row in m.tolist()] for m in (matrix, matrix.inv())]
