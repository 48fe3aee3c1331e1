"""Counting the field operations that a block of code performs.

The field classes report each operation through `note` or `operation`. A report has a *level*, which
is the name of the field, such as "Fp2", and a *kind*, such as "mul"; `tally.py` lists the kinds.
Every open `count` block records it under the current *phases*, which are named parts of the work,
such as "Miller loop". The groups report through `note_in_group`.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from threading import get_ident
from typing import Any, ParamSpec, TypeAlias, TypeVar, cast

from pairing.formula.blocks import BlockState, Change, WithBlock, require_plain_function
from pairing.formula.swaps import entering_phase, swapping
from pairing.formula.tally import Counts, Event, Phases, check_kinds

P = ParamSpec("P")
T = TypeVar("T")

_WIDE_KINDS = {"add": "wide_add", "small": "wide_small"}


def _current_task() -> object:
    asyncio = sys.modules.get("asyncio")
    try:
        return asyncio.current_task() if asyncio else None
    except RuntimeError:  # no event loop runs in this thread
        return None


class _Counter(Mapping[Event, int]):
    """The state of one `count` block. As a mapping, it has the number of each event so far."""

    def __init__(self, has_fields: bool) -> None:
        self.numbers: dict[Phases, dict[str, dict[str, int]]] = defaultdict(
            lambda: defaultdict(lambda: defaultdict(int))
        )
        """By phases, level and kind. Nested lookups are quicker than hashing all three at once."""
        self.has_fields = has_fields
        self.busy_levels: set[str] = set()
        """The fields in which an operation is under way. Its own steps there are not counted."""
        self.thread: int | None = get_ident()
        self.task = _current_task()

    def __getitem__(self, event: Event) -> int:
        phases, level, kind = event
        return self.numbers[phases][level][kind]

    def __iter__(self) -> Iterator[Event]:
        for phases, levels in self.numbers.items():
            yield from ((phases, level, kind) for level in levels for kind in levels[level])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def is_own(self) -> bool:
        """Whether the running code is the block's own. Other tasks and threads may inherit it."""
        return self.thread == get_ident() and (self.task is None or self.task is _current_task())


OpenCounts: TypeAlias = tuple[tuple[_Counter, Phases], ...]
"""Each open `count` block, with the phases that are open inside it."""

_open_counts: BlockState[OpenCounts] = BlockState("counts", ())
_within_pairing = BlockState("within a pairing", False)


def is_counting() -> bool:
    """Whether this thread or task is inside a `count` block that counts field operations."""
    counts = _open_counts.get()
    return bool(counts) and any(c.has_fields and c.is_own() for c, _ in counts)


@contextmanager
def count(fields: bool = True) -> Iterator[Counts]:
    """Count the operations of a `with` block, in every field of the tower and in G1, G2 and GT.

    It gives a `Counts`, which fills as the block runs. Only this thread or task is counted; a block
    around `asyncio.run` counts all the tasks. Blocks nest, and the outer one includes the inner.

    To count field operations, every curve runs on the slow, readable classes. With `fields=False`
    only the groups' operations are counted, and each curve stays on its own backend.

    >>> from pairing.fields import PrimeField
    >>> a = PrimeField(103)(50)
    >>> with count() as ops:
    ...     b = a * a + a
    >>> ops.over("Fp")
    Tally(mul=1, reduce=1, add=1)
    """
    counter = _Counter(bool(fields))
    try:
        with WithBlock(Change(_open_counts, lambda counts: (*counts, (counter, ())))):
            yield Counts.view_of(counter, counter.has_fields)
    finally:
        counter.thread = None


def uncounted() -> WithBlock:
    """Leave a `with` block, or a function that this decorates, out of every count around it.

    The package derives its constants in such blocks. Constants are cached and shared between
    curves, so the block also ignores any formulas that `Curve.using` has swapped in. As a
    decorator, it raises `TypeError` for a generator or a coroutine.

    >>> from pairing.fields import PrimeField
    >>> a = PrimeField(103)(50)
    >>> with count() as ops, uncounted():
    ...     b = a * a
    >>> ops
    no operations
    """
    return WithBlock(Change(_open_counts, lambda counts: ()), swapping(()))


def phase(name: str) -> WithBlock:
    """Count the operations of a `with` block, or of a function that this decorates, under a name.

    Phases nest: `ops.phase(name)` has all that ran inside that phase, at any depth. As a decorator,
    it raises `TypeError` for a generator or a coroutine.

    >>> from pairing.fields import PrimeField
    >>> a = PrimeField(103)(50)
    >>> with count() as ops, phase("sign"):
    ...     with phase("hash"):
    ...         b = a * a
    ...     c = a * b
    >>> ops.phases, ops.phase("sign").over("Fp").mul, ops.phase("hash").over("Fp").mul
    (['sign'], 2, 1)
    """
    label = str(name)

    def begin(counts: OpenCounts) -> OpenCounts:
        return tuple(
            (counter, phases if phases[-1:] == (label,) else (*phases, label))
            for counter, phases in counts
        )

    return WithBlock(Change(_open_counts, begin), entering_phase(label))


def note(level: str, kind: str, times: int = 1) -> None:
    """Count an operation of the field at the bottom of a tower, whose `level` is "Fp" or "Fq"."""
    for counter, phases in _open_counts.get():
        if counter.has_fields and level not in counter.busy_levels:
            # This is `is_own`, written out because a pairing comes here 100,000 times.
            task = counter.task
            if counter.thread == get_ident() and (task is None or task is _current_task()):
                counter.numbers[phases][level][kind] += times


def note_in_group(group: str, kind: str, times: int = 1, inner_phase: str = "") -> None:
    """Count an operation that the user asked of "G1", "G2" or "GT".

    `inner_phase` is the phase in which its field operations begin. Filing it there keeps a bare
    pairing's phases at three.
    """
    for counter, phases in _open_counts.get():
        if times and counter.is_own() and not _within_pairing.get():
            if inner_phase and counter.has_fields and phases[-1:] != (inner_phase,):
                phases = (*phases, inner_phase)
            counter.numbers[phases][group][kind] += times


def note_pairings(pairs: int, final_exponentiations: int = 1) -> None:
    """Count the two halves of a product of pairings."""
    if _open_counts.get():
        note_in_group("GT", "miller_loop", pairs, "Miller loop")
        note_in_group("GT", "final_exponentiation", final_exponentiations, "easy part")


@contextmanager
def as_pairings(pairs: int) -> Iterator[None]:
    """Count a block as one product of pairings, whichever of a curve's methods it calls."""
    with WithBlock(Change(_within_pairing, lambda _: True)):
        yield
    note_pairings(pairs)


def as_one_pairing(function: Callable[P, T]) -> Callable[P, T]:
    """A decorator that counts each call of a function as one pairing, by `as_pairings`.

    Entering that block takes microseconds, so outside a count the function is called directly.
    """

    @wraps(function)
    def counted(*arguments: P.args, **keywords: P.kwargs) -> T:
        if not _open_counts.get():
            return function(*arguments, **keywords)
        with as_pairings(1):
            return function(*arguments, **keywords)

    return counted


open_counts: Callable[[], OpenCounts] = _open_counts.get
"""The `count` blocks that may want a report. This is the quickest test that there are none."""


def operation(*kinds: str) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """A decorator that counts each call of a function as one operation of each of these kinds.

    They are counted in the field of the function's first argument. The function's own steps in that
    field are not counted again, but those in the fields below are. `kinds` are names from `Tally`;
    any other raises a `ValueError`. Decorating a generator or a coroutine raises a `TypeError`.

    >>> from pairing.fields import PrimeField, QuadraticField
    >>> @operation("sqr")
    ... def square(a):
    ...     return a * a
    >>> with count() as ops:
    ...     b = square(QuadraticField(PrimeField(103), -1)([3, 4]))
    >>> ops.over("Fp2"), ops.over("Fp").mul
    (Tally(sqr=1), 3)
    """
    check_kinds(kinds)
    depends_on_width = not _WIDE_KINDS.keys().isdisjoint(kinds)
    wide_kinds = tuple(_WIDE_KINDS.get(kind, kind) for kind in kinds) if depends_on_width else ()

    def decorate(function: Callable[..., T]) -> Callable[P, T]:
        require_plain_function(function)

        @wraps(function)
        def counted(subject: Any, *arguments: Any, **keywords: Any) -> T:
            counts = _open_counts.get()
            if not counts:
                return function(subject, *arguments, **keywords)
            level, told = subject.field.name, []
            for counter, phases in counts:
                if level not in counter.busy_levels and counter.has_fields and counter.is_own():
                    for kind in wide_kinds if wide_kinds and subject.wide else kinds:
                        counter.numbers[phases][level][kind] += 1
                    counter.busy_levels.add(level)
                    told.append(counter)
            try:
                return function(subject, *arguments, **keywords)
            finally:
                for counter in told:
                    counter.busy_levels.remove(level)

        return cast("Callable[P, T]", counted)

    return decorate
