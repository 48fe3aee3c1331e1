"""Checking a user's formula against the curve's own, before `Curve.using` swaps it in."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from math import gcd
from random import Random
from typing import Any, cast

from pairing.curves import Affine
from pairing.families.entries import affine_point
from pairing.families.scheme import Scheme
from pairing.fields import Cyclotomic, Element, Field
from pairing.fields.compressed import Compressed
from pairing.formula import reduction, uncounted
from pairing.formula.blocks import WithBlock
from pairing.formula.swaps import Swap, Swaps, swapping
from pairing.groups.swapping import Function
from pairing.miller.final import SeededHardPart, easy_part
from pairing.miller.lines import Line, Quotient, as_element


@uncounted()
@reduction("lazy")
def check_swaps(scheme: Scheme, new: Swaps, conditions: WithBlock, only_in: str | None) -> None:
    """Raise `ValueError` unless each new swap agrees with its original, and so does a pairing.

    `conditions` has all the swaps of the new curve, and its reduction policy.
    """
    rng = Random(0)
    trials = 1 + 24 // scheme.r.bit_length()  # on a toy curve, wrong values often agree by chance
    pairs = [_random_pair(scheme, rng) for _ in range(trials + 1)]
    calls: dict[Function, list[tuple[Any, ...]]] = {swap.original: [] for swap in new}
    recorders = tuple(_recorder(swap, calls[swap.original]) for swap in new if not swap.field)
    convention = "fast" if any(swap.name == "fast_hard_part" for swap in new) else "exact"
    hard_parts = dict.fromkeys(scheme.hard_parts[name] for name in ("exact", convention))
    with WithBlock(swapping(recorders)):
        expected = _pairings(scheme, pairs, hard_parts)

    for swap in new:
        # In the Miller loop, a value matters only up to factors that the final power removes.
        is_loose = only_in == "Miller loop" or swap.name in ("miller_loop", "sparse_mul")
        for arguments in _inputs(scheme, swap, calls[swap.original], rng, 4 * trials):
            right = swap.original(*arguments)
            try:
                agree = _agree(scheme, right, swap.replacement(*arguments), is_loose)
            except ZeroDivisionError:  # compiled, it would take 1/0 for 0 and go on
                agree = False
            if not agree:
                raise ValueError(
                    f"the formula for {swap.name!r} differs from the curve's own at "
                    f"{arguments if swap.field else 'one of its calls in a pairing'}; "
                    "with check=False it runs anyway"
                )
    try:
        with conditions:
            is_right = _pairings(scheme, pairs, hard_parts) == expected
    except ZeroDivisionError:
        is_right = False
    if not is_right:
        raise ValueError(
            "with these formulas the whole pairing differs from the curve's own; "
            "with check=False they run anyway"
        )


def _pairings(
    scheme: Scheme, pairs: list[tuple[Affine, Affine]], parts: Collection[SeededHardPart]
) -> list[Cyclotomic]:
    """The pairing of each pair but the last, and the product of the last two in one loop."""
    values = [scheme.miller_loop([pair]) for pair in pairs[:-1]] + [scheme.miller_loop(pairs[-2:])]
    return [scheme.final_exponentiation(part, f) for f in values for part in parts]


def _random_pair(scheme: Scheme, rng: Random) -> tuple[Affine, Affine]:
    """Points of the full order r, on which no step meets an exceptional case."""
    points = []
    for G in ("G1", "G1" if scheme.is_symmetric else "G2"):
        scalar = next(n for n in iter(lambda: rng.getrandbits(32), None) if gcd(n, scheme.r) == 1)
        generator = affine_point(scheme.curves[G], getattr(scheme.plan, G).generator)
        points.append(cast(Affine, (scalar * scheme.coordinates.of(generator)).to_affine()))
    return points[0], points[1]


def _recorder(swap: Swap, calls: list[tuple[Any, ...]]) -> Swap:
    """A swap that runs the original, and notes its arguments."""

    def noted(*arguments: Any) -> Any:
        calls.append(arguments)
        return swap.original(*arguments)

    return Swap(swap.name, swap.original, noted)


def _inputs(
    scheme: Scheme, swap: Swap, calls: list[tuple[Any, ...]], rng: Random, count: int
) -> Iterator[tuple[Any, ...]]:
    """Random arguments where any will do, and otherwise some that a pairing passed."""
    F, tower = swap.field, scheme.tower
    if isinstance(F, Field):
        size = 2 if swap.name.endswith(".mul") else 1
        yield from (tuple(F.random(rng) for _ in range(size)) for _ in range(count))
        for special in (F.zero, F.one, -F.one):
            yield (special, F.random(rng))[:size]
            yield (F.random(rng), special)[-size:]
    elif swap.name.endswith("_sqr"):
        for _ in range(count):
            g = easy_part(tower, tower.top.random(rng) or tower.top.one)
            is_compressed = swap.name == "compressed_sqr" and tower.sextic
            yield (Compressed.of(is_compressed, g.value) if is_compressed else g,)
    else:
        yield from calls[:: 1 + len(calls) // count]


def _agree(scheme: Scheme, right: Any, given: Any, is_loose: bool) -> bool:
    if isinstance(right, tuple):  # a step's point and line; anything else is left to the pairing
        if not isinstance(given, tuple) or len(given) != len(right):
            return False
        parts = zip(right, given, strict=True)
        return all(
            _agree(scheme, x, y, True) for x, y in parts if not isinstance(x, Element | tuple)
        )
    if hasattr(right, "to_affine"):
        return hasattr(given, "to_affine") and bool(right.to_affine() == given.to_affine())
    if not isinstance(right, Element | Line | Quotient):
        return right is None or bool(right == given)
    if not isinstance(given, Element | Line | Quotient):
        return False
    x, y = (as_element(value, scheme.tower).reduce() for value in (right, given))
    if x == y or not (is_loose and x and y):
        return x == y
    if max(x.field.degree, y.field.degree) < scheme.top.degree:
        return True  # the final exponentiation removes every proper subfield
    g = easy_part(scheme.tower, x / y)
    return g == 1 or scheme.hard_parts["exact"](g) == 1
