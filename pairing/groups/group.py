"""What G1, G2 and GT share: their multiples, and tables for a fixed base."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import partial, reduce
from itertools import compress
from random import Random
from typing import Any, Generic, Self, TypeVar

from pairing.curves.multiples import signed_windows
from pairing.fields.logarithms import AbstractGroup, order_of
from pairing.formula import uncounted
from pairing.formula.arguments import integer
from pairing.formula.caching import cached_property
from pairing.formula.counting import note_in_group, open_counts
from pairing.formula.program import Entry, GroupLoops
from pairing.groups.batches import each, listed, merged
from pairing.groups.checks import InvalidElementError
from pairing.groups.scalars import ScalarLike, scalar
from pairing.groups.values import Space, Value

_FEW_TERMS = 40  # up to here, interleaving beats buckets
_FEW_NATIVE_TABLES = {"G1": 2, "G2": 6, "GT": 8}
"""On a native core, looking up entries soon costs more than the doublings that it saves."""


class GroupElement(Value):
    """An element of G1, G2 or GT. Its order divides r. Its group makes it; it cannot be changed.

    >>> import pairing
    >>> c = pairing.curve("toy_bn")
    >>> c.G1.generator.group is c.G1, (c.r * c.G1.generator).is_identity
    (True, True)
    """

    __slots__ = ()
    __array_ufunc__ = None  # so that a numpy integer on the left defers to __rmul__
    _space: Group[Self]

    @property
    def group(self) -> Group[Self]:
        return self._space

    @property
    def is_identity(self) -> bool:
        return self == self._space.identity

    @uncounted()
    def order(self) -> int:
        """The element's order, which divides r. If r is prime, it is r for all but the identity.

        >>> import pairing
        >>> pairing.curve("toy_bn").G1.generator.order()
        97
        """
        group: AbstractGroup[Any] = self._space._abstract
        return order_of(group, self, [self._space.order])

    @uncounted()
    def log(self, base: Self) -> int:
        """The least n ≥ 0 for which this is n·base, or in GT base^n.

        Raises `ValueError` if there is none, or if the base's order has a prime factor above 2^40.

        >>> import pairing
        >>> e = pairing.curve("toy_bn").GT.generator
        >>> (e**61).log(e)
        61
        """
        G = self._space
        return G._logarithm(self, G._require(base, "the base"))


E = TypeVar("E", bound=GroupElement)


class Group(Space[E]):
    """What G1, G2 and GT share. Each is a cyclic group of `order` r, and belongs to a `Curve`.

    >>> import pairing
    >>> G = pairing.curve("toy_bls12").G1
    >>> G.order, G.cofactor, G.generator in G
    (241, 3, True)
    """

    _loops: GroupLoops
    _residual: Entry

    def __init__(self, curve: Any, name: str, noun: str, value_class: type[E]) -> None:
        entries = curve._runner.entries
        kind = entries.GT.element if name == "GT" else entries.points[name].point
        super().__init__(curve, name, kind, noun, value_class)
        self.order: int = curve.r
        self._subgroup = self._scheme.subgroups[name]
        self._signed = self._subgroup.has_cheap_inverses
        self._part_bits = self.order.bit_length() // self._subgroup.plan.dimension
        """The size of the parts into which a scalar splits. A shorter scalar is left whole."""

    @property
    def cofactor(self) -> int:
        """The index of the group in the curve's points, or in the cyclotomic subgroup."""
        return self._subgroup.plan.cofactor

    @property
    def eigenvalue(self) -> int:
        """The integer by which the group's cheap endomorphism multiplies."""
        return self._subgroup.plan.eigenvalue

    @cached_property
    def identity(self) -> E:
        raise NotImplementedError

    @cached_property
    def generator(self) -> E:
        raise NotImplementedError

    def random(self, rng: Random | None = None) -> E:
        """A uniformly random element, drawn from `rng` or else from the operating system.

        Raises `TypeError` if `rng` is not a `random.Random`.

        >>> import pairing
        >>> G = pairing.curve("toy_bn").G1
        >>> G.random(Random(1)) == G.random(Random(1))
        True
        """
        if rng is not None and not hasattr(rng, "randrange"):
            raise TypeError(f"rng must be a random.Random, not {type(rng).__name__}")
        self._note_multiple()
        return self._multiple(self.generator, (rng or secrets.SystemRandom()).randrange(self.order))

    def precompute(self, base: E, width: int = 7) -> FixedBase[E]:
        """A table that speeds up multiples of `base`: `k * table`, in GT `table ** k`, or `msm`.

        `width` is the number of bits of k that one look-up handles. Raises `ValueError` unless it
        is from 2 to 12, and `TypeError` if `base` is not in this group.

        >>> import pairing
        >>> G = pairing.curve("toy_bn").G1
        >>> 50 * G.precompute(G.generator, width=3) == 50 * G.generator
        True
        """
        return FixedBase(self, self._require(base, "the base"), integer("width", width))

    def mul_many(
        self, points: Iterable[E | FixedBase[E]], scalars: Iterable[ScalarLike]
    ) -> list[E]:
        """[k·P for each point and its scalar], or in GT the powers; and faster than that loop.

        Raises `ValueError` if the lengths differ. Any other error names the index.

        >>> import pairing
        >>> G = pairing.curve("toy_bn").G1
        >>> G.mul_many([G.generator] * 2, [3, 0]) == [3 * G.generator, G.identity]
        True
        """
        terms, residues = self._terms(points, scalars)
        bases = [*map(_base_of, terms)]
        self._note_multiple(len(bases))
        worker = self._runner.worker()
        handles = [x._on(worker) for x in compress(bases, residues)]
        parts = [self._subgroup.split(k) for k in residues if k]
        results = self._all_received(worker, worker.combine_many(self._loops, handles, parts))
        return merged(residues, results, self.identity)

    def _scalar(self, value: object, name: str = "a scalar") -> int:
        return scalar(name, value, self.order) % self.order

    def _terms(
        self, elements: Iterable[E | FixedBase[E]], scalars: Iterable[ScalarLike]
    ) -> tuple[list[E | FixedBase[E]], list[int]]:
        """Two lists of one length: elements or their tables, and scalars modulo r."""
        nouns = ("element", "exponent") if self.name == "GT" else ("point", "scalar")
        terms, numbers = listed(f"the {nouns[0]}s", elements), listed(f"the {nouns[1]}s", scalars)
        if isinstance(scalars, Set | Mapping):
            raise TypeError(f"the {nouns[1]}s must be a list, not {type(scalars).__name__}")
        # The usual types are tested in place, because a call for each would slow a long sum.
        if not all(type(x) is self._value_class and x._space is self for x in terms):
            each(lambda x: self._require(_base_of(x), f"each {nouns[0]}"), terms)
        if {*map(type, numbers)} != {int}:
            numbers = each(partial(self._scalar, name=f"each {nouns[1]}"), numbers)
        if len(terms) != len(numbers):
            raise ValueError(f"there are {len(terms)} {nouns[0]}s and {len(numbers)} {nouns[1]}s")
        return terms, [k % self.order for k in numbers]  # type: ignore[operator]

    def _msm(self, elements: Iterable[E | FixedBase[E]], scalars: Iterable[ScalarLike]) -> E:
        terms, residues = self._terms(elements, scalars)
        note_in_group(self.name, "msm")
        note_in_group(self.name, "msm_term", len(terms))
        bases: list[E] = []
        factors: list[int] = []
        entries: list[tuple[E, int]] = []
        is_native = self._runner.worker().name == "native"
        uses_tables = len(terms) <= (_FEW_NATIVE_TABLES[self.name] if is_native else _FEW_TERMS)
        for x, k in compress(zip(terms, residues, strict=True), residues):
            if uses_tables and isinstance(x, FixedBase):
                entries += x._entries_for(k)
            else:
                bases.append(x.base if isinstance(x, FixedBase) else x)
                factors.append(k)
        parts = self._partial_sums(bases, factors) if bases else []
        if entries:
            parts.append(self._combine(*zip(*entries, strict=True)))
        return reduce(partial(self._call, self._loops.law[0]), parts) if parts else self.identity

    def _partial_sums(self, bases: Sequence[E], factors: Sequence[int]) -> list[E]:
        """Elements that add up to Σ factors[j]·bases[j], for factors from 1 to r − 1."""
        # The terms of a sum share one run of doublings. A multiple by itself splits its scalar, and
        # has a run that is shorter by the dimension. With very few terms that is less in all, if it
        # leaves a margin for the endomorphisms.
        apart = len(bases) * self.order.bit_length() // self._subgroup.plan.dimension
        if len(bases) == 1 or 3 * apart < 2 * max(factors).bit_length():
            return [*map(self._multiple, bases, factors)]
        worker = self._runner.worker()
        method = worker.combine if len(bases) <= _FEW_TERMS else worker.buckets
        total = method(self._loops, [x._on(worker) for x in bases], factors)
        return [self._received(worker, total)]

    def from_bytes(self, data: Any, format: str | None = None) -> E:
        raise NotImplementedError

    def from_bytes_many(self, items: Iterable[Any], format: str | None = None) -> list[E]:
        """`from_bytes` of each item, and faster than that loop. An error names the first bad index.

        >>> import pairing
        >>> G = pairing.curve("toy_bn").G1
        >>> G.from_bytes_many([G.generator.to_bytes(), bytes(2)]) == [G.generator, G.identity]
        True
        """
        given = listed("the items", items)
        self._format(format)
        try:
            elements = self._all_decoded(given, format)
        except (TypeError, ValueError):
            elements = None
        if elements is None:  # one by one, to find the first that fails, and why
            with uncounted():
                elements = each(lambda data: self.from_bytes(data, format), given)
        note_in_group(self.name, "decode", len(given))
        return elements

    def _format(self, name: str | None) -> object:
        raise NotImplementedError

    def _all_decoded(self, items: Sequence[Any], format: str | None) -> list[E] | None:
        """The elements, if all are valid. It need not say what is wrong with one that is not."""
        raise NotImplementedError

    def _all_in_subgroup(self, elements: Sequence[E]) -> bool:
        rows = [[x] for x in elements if self.cofactor > 1]
        return all(x.is_identity for x in self._call_many(self._residual, rows))

    def split(self, scalar: ScalarLike) -> list[int]:
        """The short integers k_j with Σ k_j·eigenvalue^j ≡ scalar (mod r).

        A multiple is computed from these. Raises `TypeError` if `scalar` is not an integer.

        >>> import pairing
        >>> G = pairing.curve("toy_bn").G1
        >>> G.split(20), G.eigenvalue
        ([-5, 2], 61)
        """
        return self._subgroup.split(self._scalar(scalar))

    def __contains__(self, value: object) -> bool:
        """Whether this is an element: one of the group's own, or a readable one that equals it."""
        if isinstance(value, Value):
            return value._space == self
        try:
            return self._from_readable(value) == value
        except (InvalidElementError, TypeError):
            return False

    def _from_readable(self, value: object) -> E:
        """The element for a point or a field element of the readable classes, or for 0 or 1."""
        raise NotImplementedError

    def _holds(self, value: object) -> bool:
        """Whether this is one of the group's own elements."""
        return isinstance(value, Value) and (value._space is self or value._space == self)

    def _note_multiple(self, times: int = 1) -> None:
        note_in_group(self.name, "power" if self.name == "GT" else "multiple", times)

    @property
    def _abstract(self) -> AbstractGroup[E]:
        combine = partial(self._call, self._loops.law[0])
        return AbstractGroup(self.identity, combine, self._multiple, Value._key)

    def _logarithm(self, x: E, base: E) -> int:
        """The search takes many small steps, which FLINT does faster than a backend's calls."""
        raise NotImplementedError

    def _times(self, x: E, value: object, name: str) -> E:
        """value·x, for a user's `k * P` or `e ** k`. `name` is what an error calls the scalar.

        A native multiple takes only tens of microseconds, so an `int` skips the general conversion.
        """
        k = value if type(value) is int else self._scalar(value, name)
        if open_counts():
            self._note_multiple()
        return self._multiple(x, k)

    def _multiple(self, x: E, scalar: int) -> E:
        k = scalar % self.order
        if k == 0:
            return self.identity
        short = k - self.order if self._signed and 2 * k > self.order else k
        parts = [short] if short.bit_length() <= self._part_bits else self._subgroup.split(k)
        if open_counts() or x._space is not self:
            return self._combine([x], parts)
        # This is `_combine`, written out for the case that needs no conversion.
        return self._value_class(self, self._engine.combine(self._loops, [x._handle], parts))

    def _combine(self, bases: Sequence[E], scalars: Sequence[int]) -> E:
        worker = self._runner.worker()
        handles = [x._on(worker) for x in bases]
        return self._received(worker, worker.combine(self._loops, handles, scalars))

    def _in_subgroup(self, x: E) -> E:
        """x, which is on the curve or in the cyclotomic subgroup, if its order divides r."""
        if self.cofactor > 1 and not self._call(self._residual, x).is_identity:
            message = f"not in the subgroup {self.name} of {self.curve.name}: its order is wrong"
            raise InvalidElementError("subgroup", message)
        return x


class FixedBase(Generic[E]):
    """A table of multiples of one element, `base`. `Group.precompute` makes it.

    It holds [d·2^(w·j)]base for each digit d and each place j in base 2^w. So `k * table`, or in GT
    `table ** k`, takes no doubling. The wrong one of those two raises `TypeError`.

    >>> import pairing
    >>> GT = pairing.curve("toy_bn").GT
    >>> GT.precompute(GT.generator, width=3) ** 50 == GT.generator ** 50
    True
    """

    __array_ufunc__ = None

    def __init__(self, group: Group[E], base: E, width: int) -> None:
        if not 2 <= width <= 12:
            raise ValueError(f"width must be from 2 to 12, not {width}")
        self.base, self.width, self._group = base, width, group
        combine, twice = group._loops.law[:2]
        self._rows: list[list[E]] = []
        self._step = width if group._signed else width - 1
        for _ in range(group.order.bit_length() // self._step + 1):
            row = [base]
            while len(row) < 2 ** (width - 1):
                row.append(group._call(combine, row[-1], base))
            self._rows.append(row)
            base = group._call(twice, row[2 ** (self._step - 1) - 1])

    def _entries_for(self, k: int) -> list[tuple[E, int]]:
        """The entries, each with a sign, that add up to k·base. k is from 0 to r − 1."""
        w, count = self._step, len(self._rows)
        if self._group._signed:
            digits = signed_windows(k, w, count)
        else:
            digits = [k >> w * j & 2**w - 1 for j in range(count)]
        rows = zip(self._rows, digits, strict=True)
        return [(row[d - 1], 1) if d > 0 else (row[-d - 1], -1) for row, d in rows if d]

    def _multiple(self, scalar: ScalarLike) -> E:
        G = self._group
        entries = self._entries_for(G._scalar(scalar))
        G._note_multiple()
        return G._combine(*zip(*entries, strict=True)) if entries else G.identity

    def __mul__(self, scalar: ScalarLike) -> E:
        if self._group.name == "GT":
            raise TypeError("GT is written multiplicatively: use table ** k")
        return self._multiple(scalar)

    __rmul__ = __mul__

    def __pow__(self, exponent: ScalarLike) -> E:
        if self._group.name != "GT":
            raise TypeError("G1 and G2 are written additively: use k * table")
        return self._multiple(exponent)

    def __eq__(self, other: object) -> bool:
        return self.base == other

    def __hash__(self) -> int:
        return hash(self.base)

    def __reduce__(self) -> tuple[object, ...]:
        return self._group.precompute, (self.base, self.width)

    def __repr__(self) -> str:
        return f"<table of {self.base!r}>"


def _base_of(x: E | FixedBase[E]) -> E:
    return x.base if isinstance(x, FixedBase) else x
