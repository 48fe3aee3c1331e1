"""The paper's two pairing algorithms, and its first compressed squaring."""

from __future__ import annotations

from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Self

from pairing.curves import Affine
from pairing.families.entries import code_key, entries_of, on_pairs
from pairing.families.plan import Plan
from pairing.fields import Cyclotomic, Element, Tower
from pairing.fields.compressed import Compressed
from pairing.formula import formula, operation, phase, policy
from pairing.formula.counting import as_one_pairing
from pairing.formula.powers import binary_digits
from pairing.formula.program import Entry, Program, Recipe
from pairing.groups import Curve, CurveInternals, GroupPoint, TargetElement
from pairing.miller.ate_loop import HOMOGENEOUS, JACOBIAN, Steps
from pairing.miller.final import bn_scott, easy_part
from pairing.miller.loop import Walk, bn_loop
from pairing.miller.pairing import Pairs
from pairing.miller.textbook import final_power
from pairing.papers import common
from pairing.papers.common import TINY_ORDER, BitByBit, curve_of_arguments


class WithCompressedSquares(Cyclotomic):
    """Powers by the seed as in section 5.2: bit by bit, with Karabina's squares."""

    def __pow__(self, n: int) -> Self:
        return self.compressed_power(binary_digits(n)) if n > 2 else super().__pow__(n)


SQUARINGS = {"compressed": WithCompressedSquares, "granger_scott": BitByBit}  # Exp, Exp′
COORDINATES: dict[str, Steps[Any]] = {"homogeneous": HOMOGENEOUS, "jacobian": JACOBIAN}


@as_one_pairing
def pair(
    P: GroupPoint, Q: GroupPoint, reduction: str = "lazy", *, squaring: str = "compressed"
) -> TargetElement:
    """The pairing of P in G1 and Q in G2 by Algorithm 6, on the backend of P. It equals `c.pair`.

    `reduction` is "lazy", "fp2" or "eager". `squaring` is "compressed" or "granger_scott". Raises
    `ValueError` for another choice or a curve that is not BN, and `TypeError` for a point of
    another group.

    >>> import pairing
    >>> c = pairing.curve("toy_bn")
    >>> pair(c.G1.generator, c.G2.generator, "eager") == c.GT.generator
    True
    """
    c = _bn_curve(P, Q)
    policy.check_policy(reduction)
    _check_choice("squaring", squaring, list(SQUARINGS))
    if P.is_identity or Q.is_identity:
        return c.GT.identity
    inside = CurveInternals(c)
    compiled = program(inside.scheme.plan)
    entries = compiled.by_name
    f = inside.run_to_miller_value(entries[f"{reduction} loop"], P, Q, program=compiled)
    if f is None:
        f = c.miller_loop(P, Q)  # the paper's steps assume that Q does not have a tiny order
    return inside.run_to_target(entries[f"{reduction} {squaring}"], f, program=compiled)


def algorithm_1(P: GroupPoint, Q: GroupPoint, coordinates: str = "jacobian") -> TargetElement:
    """The optimal ate pairing before the paper's improvements. It equals `c.pair`.

    Products ignore the zeros of the lines, a negative seed costs an inversion, and the final power
    is a plain one. The arguments and errors are those of `algorithm_6`.

    >>> import pairing
    >>> c = pairing.curve("toy_bn")
    >>> algorithm_1(c.G1.generator, c.G2.generator) == c.GT.generator
    True
    """
    c, walk = _start(P, Q, coordinates)
    if walk is None:
        return c.GT.identity
    twist, r = walk.twist, 6 * c.seed + 2
    with phase("Miller loop"):
        f = twist.tower.top.one
        for bit in reversed(binary_digits(abs(r))[:-1]):
            f = f**2 * walk.double().dense()
            if bit:
                f = f * walk.add(walk.Q).dense()
        Q1, Q2 = twist.frobenius(walk.Q), twist.frobenius(walk.Q, 2)
        if c.seed < 0:
            walk.T, f = -walk.T, _nonzero(f).inverse()
        f = f * walk.add(Q1).dense()
        f = f * walk.add(-Q2).dense()
    with phase("final power"):
        return CurveInternals(c).as_target(final_power(_nonzero(f), c.r))


def algorithm_6(P: GroupPoint, Q: GroupPoint, coordinates: str = "homogeneous") -> TargetElement:
    """`pair`, in "homogeneous" or "jacobian" coordinates, on the classes of `pairing.fields`.

    The errors are those of `pair`, and `ValueError` if Q has too small an order for the steps.

    >>> import pairing
    >>> c = pairing.curve("toy_bn")
    >>> algorithm_6(c.G1.generator, c.G2.generator, "jacobian") == c.GT.generator
    True
    """
    c, walk = _start(P, Q, coordinates)
    if walk is None:
        return c.GT.identity
    f = _nonzero(bn_loop(c.seed, walk))
    return CurveInternals(c).as_target(_final(walk.twist.tower, c.seed, "compressed", f).value)


@formula
@operation("compressed_sqr")
def square_by_products(g: Compressed) -> Compressed:
    """The compressed form of g², from that of g, by Karabina's own formula (equation 6).

    >>> import pairing
    >>> c = pairing.curve("toy_bn")
    >>> g = Compressed.of(CurveInternals(c).scheme.tower, c.GT.generator.to_field())
    >>> square_by_products(g) == g.square()
    True

    Cost: 4 mul + 4 reduce.
    """
    ξ, g2, g3, g4, g5 = g.tower.xi, g.g2, g.g3, g.g4, g.g5
    A23, B23 = (g2 + g3) * (g2 + ξ * g3), g2 * g3
    A45, B45 = (g4 + g5) * (g4 + ξ * g5), g4 * g5
    ξB45 = ξ * B45
    h2 = 2 * (g2 + 3 * ξB45)
    h3 = 3 * (A45 - (ξB45 + B45)) - 2 * g3
    h4 = 3 * (A23 - (ξ * B23 + B23)) - 2 * g4
    h5 = 2 * (g5 + 3 * B23)
    return Compressed(g.tower, h2, h3, h4, h5)


def _final(tower: Tower, u: int, squaring: str, f: Element) -> Cyclotomic:
    """Algorithm 6, line 11."""
    g = SQUARINGS[squaring](tower, easy_part(tower, f).value)
    return Cyclotomic(tower, bn_scott(g, u).value)


@lru_cache(maxsize=16)
def program(plan: Plan) -> Program:
    """The two halves of Algorithm 6 under each policy, for the backends."""
    own = entries_of(plan)
    tower, u = own.scheme.tower, own.scheme.seed

    @phase("Miller loop")
    def miller_loop(pairs: Pairs) -> Element:
        return bn_loop(u, Walk(*pairs[0], HOMOGENEOUS))

    entries = []
    for name in policy.POLICIES:
        under_policy = policy.reduction(name)
        entries.append(on_pairs(f"{name} loop", under_policy(miller_loop), own.pair_kinds))
        for squaring in SQUARINGS:
            final = partial(under_policy(_final), tower, u, squaring)
            entries.append(Entry(f"{name} {squaring}", final, (own.miller_value,)))
    recipe = Recipe(program, (plan,), f"aranha {code_key(plan)}")
    sources = Path(__file__), Path(common.__file__)
    return Program(f"aranha_{plan.name}", tower.top.bottom, tuple(entries), (), recipe, sources)


def _bn_curve(P: GroupPoint, Q: GroupPoint) -> Curve:
    return curve_of_arguments(P, Q, "Aranha et al.", "BN")


def _start(P: GroupPoint, Q: GroupPoint, coordinates: str) -> tuple[Curve, Walk | None]:
    c, A, B = _bn_curve(P, Q), P.to_affine(), Q.to_affine()
    _check_choice("coordinates", coordinates, list(COORDINATES))
    if not isinstance(A, Affine) or not isinstance(B, Affine):
        return c, None
    with phase("Miller loop"):
        return c, Walk(A, B, COORDINATES[coordinates])


def _check_choice(name: str, value: str, choices: list[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} is {' or '.join(map(repr, choices))}, not {value!r}")


def _nonzero(f: Element) -> Element:
    if not f:
        raise ValueError(TINY_ORDER)
    return f
