"""Proving that a formula equals its definition, by running both on unknowns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, product
from math import prod
from random import Random
from typing import Any, TypeAlias

from pairing.curves import EllipticCurve, Infinity, Point
from pairing.curves.projective import Projective
from pairing.fields import Cyclotomic, Element, Field, SexticTower
from pairing.formula import uncounted
from pairing.formula.arguments import require_parameters
from pairing.formula.structure import assemble, take_apart
from pairing.symbolic.domains import Domain, as_domain
from pairing.symbolic.symbols import Symbolic, symbols
from pairing.symbolic.unknowns import UndecidedError, Unknowns

_TRIALS = 30
_WITNESS_TRIALS = 100
_MOST_INPUTS_TO_LIST = 4096

Arguments: TypeAlias = tuple[Any, ...]
Both: TypeAlias = Callable[[Arguments], tuple[Any, Any]]
"""From the arguments to the results of the formula and of its definition."""


@dataclass(frozen=True)
class Proof:
    """The outcome of `prove`. It is true only if the formula is proved.

    `status` is "proved", "refuted" or "undecided". A refutation has the arguments at which the two
    functions differ, as its `counterexample`. `generic` says that the proof leaves out the inputs
    at which a divisor, or a value that a branch tests, happens to be 0. It never leaves out all of
    them.

    >>> from pairing.fields import PrimeField
    >>> proof = prove(lambda a: a**2 / a, lambda a: a, PrimeField(103))
    >>> proof.status, proof.generic
    ('proved', True)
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


@uncounted()
def prove(
    formula: Callable[..., Any],
    definition: Callable[..., Any],
    *domains: Field | EllipticCurve | SexticTower,
) -> Proof:
    """Whether `formula(*x)` equals `definition(*x)` for all arguments x from these domains.

    A field gives any element. A curve gives any affine point, so its equation is assumed. A tower
    gives any `Cyclotomic`. Points are compared whatever their coordinates. The proof is for the
    domains' field and constants. If polynomials do not settle it, a toy domain is tried in full.

    It gives a `Proof`. Raises `ValueError` unless the domains have one characteristic, and
    `TypeError` unless there is a domain for each argument and the two results can be compared.

    >>> from pairing.fields import PrimeField
    >>> F = PrimeField(103)
    >>> prove(lambda a, b: (a + b) * (a - b), lambda a, b: a**2 - b**2, F, F)
    proved
    >>> prove(lambda a: (a + 1) ** 2, lambda a: a**2 + 1, F).status
    'refuted'
    """
    sources = [as_domain(domain) for domain in domains]
    if len({source.field.p for source in sources}) != 1:
        raise ValueError("give a domain for each argument, all of one characteristic")
    for name, function in (("the formula", formula), ("the definition", definition)):
        require_parameters(name, function, len(domains), "one for each domain that was given")

    def both(arguments: Arguments) -> tuple[Any, Any]:
        return formula(*arguments), definition(*arguments)

    for method in (_by_trials, _by_polynomials, _by_every_input):
        if (outcome := method(both, sources)) is not None:
            return outcome
    return Proof("undecided")


def _samples(sources: list[Domain]) -> Iterator[tuple[Arguments, bool]]:
    """Endless inputs, each with whether it is plain: made of small coefficients."""
    rng = Random(0)
    for plain in cycle((True, False)):
        yield tuple(source.sample(rng, plain) for source in sources), plain


def _by_trials(both: Both, sources: list[Domain]) -> Proof | None:
    for arguments, plain in islice(_samples(sources), _TRIALS):
        try:
            results = both(arguments)
        except ZeroDivisionError:
            continue
        # A plain 0 that makes a projective point degenerate is a division by zero too.
        if any(_differences(*results)) and not (plain and _has_zero_z(results)):
            return Proof("refuted", arguments)
    return None


def _by_polynomials(both: Both, sources: list[Domain]) -> Proof | None:
    shape, leaves = take_apart(next(_samples(sources))[0])
    # Fields such as GF(3^5) and GF(3^7) do not mix, so each has unknowns of its own.
    rings = {F: Unknowns(F, n) for F, n in Counter(x.field for x in leaves).items()}
    supplies = {F: iter(symbols(ring)) for F, ring in rings.items()}
    unknown = assemble(shape, [next(supplies[x.field]) for x in leaves])
    for source, argument in zip(sources, unknown, strict=True):
        zeros = take_apart(source.relations(argument))[1]
        rings[source.field.bottom].assume([x.numerator for x in zeros])

    try:
        differences = _differences(*both(unknown))
    except UndecidedError:
        return None
    except ZeroDivisionError:
        if _can_be_listed(sources):  # there, the branch that divides may be one that no input takes
            return None
        raise
    if any(ring.gave_up for ring in rings.values()) or not all(map(_is_zero, differences)):
        return None

    # The conditions could exclude every input, and then nothing would have been proved.
    for arguments, _ in islice(_samples(sources), _WITNESS_TRIALS):
        values = take_apart(arguments)[1]
        if all(
            ring.conditions_hold_at([x for x in values if x.field == F])
            for F, ring in rings.items()
        ):
            return Proof("proved", generic=any(ring.conditions for ring in rings.values()))
    return None


def _by_every_input(both: Both, sources: list[Domain]) -> Proof | None:
    if not _can_be_listed(sources):
        return None
    some_agree = some_divide_by_zero = False
    for arguments in product(*(source.members() for source in sources)):
        try:
            results = both(arguments)
        except ZeroDivisionError:
            some_divide_by_zero = True
            continue
        if any(_differences(*results)):
            return Proof("refuted", arguments)
        some_agree = True
    if not some_agree:
        raise ZeroDivisionError("the formula or its definition divides by 0 at every input")
    return Proof("proved", generic=some_divide_by_zero)


def _can_be_listed(sources: list[Domain]) -> bool:
    return prod(source.size for source in sources) <= _MOST_INPUTS_TO_LIST


def _is_zero(difference: Element | int) -> bool:
    if isinstance(difference, int):
        return difference == 0
    return all(x.is_zero() if isinstance(x, Symbolic) else not x for x in take_apart(difference)[1])


def _has_zero_z(x: Any) -> bool:
    if isinstance(x, tuple | list):
        return any(map(_has_zero_z, x))
    return isinstance(x, Projective) and not x.Z


def _differences(a: Any, b: Any) -> list[Any]:
    """Values that are all 0 exactly if a equals b."""
    if isinstance(a, Point) and isinstance(b, Point):
        a, b = a.to_affine(), b.to_affine()
        if a.curve != b.curve:
            raise TypeError(f"the results are on different curves: {a.curve}; {b.curve}")
        if isinstance(a, Infinity) or isinstance(b, Infinity):
            return [int(type(a) is not type(b))]
        return _differences((a.x, a.y), (b.x, b.y))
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
