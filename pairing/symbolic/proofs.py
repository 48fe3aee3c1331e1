"""Proving that a formula equals its definition, by running both on unknowns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from pairing.curves import Affine, EllipticCurve, Point
from pairing.curves.projective import Projective
from pairing.fields import Cyclotomic, Element, Field, SexticTower
from pairing.formula import uncounted
from pairing.formula.structure import assemble, take_apart
from pairing.miller.final import easy_part
from pairing.symbolic.symbols import Symbolic, TooLargeError, Unknowns

_TRIALS = 30


@dataclass(frozen=True)
class Proof:
    """The outcome of `prove`. It is true only if the formula is proved.

    `generic` says that the proof leaves out the inputs at which a divisor, or a value that a
    branch tests, happens to be 0.
    """

    status: str
    counterexample: tuple[Any, ...] | None = None
    generic: bool = False

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        if self.status == "refuted":
            return f"refuted: the two differ at {self.counterexample}"
        if self.status == "undecided":
            return "undecided: the two agree on every trial, but not visibly as polynomials"
        return "proved" + " wherever no divisor or tested value is 0" * self.generic


class _Domain(NamedTuple):
    field: Field
    sample: Callable[[Random, bool], Any]
    relations: Callable[[Any], list[Element]]


@uncounted()
def prove(
    formula: Callable[..., Any],
    definition: Callable[..., Any],
    *domains: Field | EllipticCurve | SexticTower,
) -> Proof:
    """Whether `formula(*x)` equals `definition(*x)` for all arguments x from these domains.

    A field gives any element. A curve gives any affine point, so its equation is assumed. A tower
    gives any `Cyclotomic`. Points are compared whatever their coordinates. The proof is for the
    domains' prime and constants.

    >>> from pairing.fields import PrimeField
    >>> F = PrimeField(103)
    >>> prove(lambda a, b: (a + b) * (a - b), lambda a, b: a**2 - b**2, F, F)
    proved
    >>> prove(lambda a: (a + 1) ** 2, lambda a: a**2 + 1, F).status
    'refuted'
    """
    sources = [_domain(domain) for domain in domains]
    if len({source.field.p for source in sources}) != 1:
        raise ValueError("give a domain for each argument, all of one characteristic")

    rng = Random(0)
    for trial in range(_TRIALS):
        arguments = tuple(source.sample(rng, trial % 2 == 0) for source in sources)
        try:
            results = formula(*arguments), definition(*arguments)
            # A plain 0 that makes a projective point degenerate is a division by zero too.
            if any(_differences(*results)) and (trial % 2 or not _has_zero_z(results)):
                return Proof("refuted", arguments)
        except ZeroDivisionError:
            continue

    shape, leaves = take_apart(arguments)
    unknowns = Unknowns(sources[0].field.bottom, len(leaves))
    symbols = assemble(shape, unknowns.symbols())
    for source, argument in zip(sources, symbols, strict=True):
        unknowns.assume(take_apart(source.relations(argument))[1])
    try:
        differences = take_apart(_differences(formula(*symbols), definition(*symbols)))[1]
    except TooLargeError:
        return Proof("undecided")
    if all(x.is_zero() if isinstance(x, Symbolic) else not x for x in differences):
        return Proof("proved", generic=unknowns.exceptions)
    return Proof("undecided")


def _has_zero_z(x: Any) -> bool:
    if isinstance(x, tuple | list):
        return any(map(_has_zero_z, x))
    return isinstance(x, Projective) and not x.Z


def _differences(a: Any, b: Any) -> list[Any]:
    """Values that are all 0 exactly if a equals b."""
    if isinstance(a, Point) and isinstance(b, Point):
        a, b = a.to_affine(), b.to_affine()
        if type(a) is not type(b):
            return [a.curve.field.one]
    a, b = (x.value if isinstance(x, Cyclotomic) else x for x in (a, b))
    if isinstance(a, Element | int) and isinstance(b, Element | int):
        a, b = (x.reduce() if isinstance(x, Element) else x for x in (a, b))
        return [a - b]
    if isinstance(a, Sequence) and isinstance(b, Sequence) and not isinstance(a, str):
        if len(a) != len(b):
            raise TypeError(f"the results have different lengths: {len(a)} and {len(b)}")
        return [x for pair in zip(a, b, strict=True) for x in _differences(*pair)]
    if (left := take_apart(a))[0] == (right := take_apart(b))[0] and left[1]:
        return _differences(left[1], right[1])
    raise TypeError(f"the results cannot be compared: {type(a).__name__} and {type(b).__name__}")


def _domain(domain: object) -> _Domain:
    if isinstance(domain, Field):
        return _Domain(domain, lambda rng, plain: _element(domain, rng, plain), lambda x: [])
    if isinstance(domain, EllipticCurve):
        return _Domain(
            domain.field,
            lambda rng, plain: _point(domain, rng),
            lambda P: [domain.miss(P.x, P.y)],
        )
    if isinstance(domain, SexticTower):
        n = domain.Fq.degree
        return _Domain(
            domain.Fq,
            lambda rng, plain: easy_part(domain, domain.Fq6.random(rng) or domain.Fq6.one),
            lambda g: [(g.frobenius(2 * n) * g).value - g.frobenius(n).value, (g / g).value - 1],
        )
    raise TypeError(f"a domain is a field, a curve or a tower, not {type(domain).__name__}")


def _element(field: Field, rng: Random, plain: bool) -> Element:
    """Plain elements make a counterexample easy to read, and find the cases that need a 0."""
    return field([rng.randrange(3) for _ in range(field.degree)]) if plain else field.random(rng)


def _point(curve: EllipticCurve, rng: Random) -> Affine:
    for _ in range(1000):
        if points := curve.points_at(curve.field.random(rng)):
            return rng.choice(points)
    raise ValueError(f"{curve} has no affine point")
