"""The native engine on a CPU with vector lanes. It sends each call wherever it is faster."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any

from pairing.backends.engine import CallArguments, Handle
from pairing.backends.library import Library
from pairing.backends.native import NativeEngine, packed, pieces, run
from pairing.backends.targets.kernel_sets import in_use
from pairing.backends.targets.lanes.scheduling import LANES
from pairing.backends.targets.unit import form_of
from pairing.formula.program import Entry, GroupLoops, Program

_WINDOW = 4
"""The width of the windows of a multiple. A wider one's tables would not stay in the cache."""
_LEAST_MULTIPLES = 4


def engine_of_core(program: Program, library: Library, sets: Sequence[str] = ()) -> NativeEngine:
    """The engine for these sets of kernels, by default the fastest that the CPU allows."""
    sets = sets or in_use(form_of(program), library.features)
    has_lanes = len(sets) > 1 and library.manifest["lanes"]
    return (LaneEngine if has_lanes else NativeEngine)(program, library, sets)


class LaneEngine(NativeEngine):
    """`sets` has the scalar kernels, and then the lanes. Values are in the scalar kernels' form."""

    def __init__(self, program: Program, library: Library, sets: Sequence[str]) -> None:
        super().__init__(program, library, sets)
        self._lanes = library.kernel_set(sets[1], "lanes")
        self._choices: dict[Entry, Any] = {
            entry: library.manifest["lanes"][entry.name] for entry in program.entries
        }
        for entry, (_, _, size) in self._short_calls.items():
            if self._choices[entry]["is_faster_across"]:
                self._short_calls[entry] = self._lanes.across, self._choices[entry]["across"], size

    def across(self, entry: Entry, *arguments: Handle) -> Handle:
        """`call`, across the lanes even where that is slower."""
        out = bytes(self._sizes[self._entries[entry]])
        if self._lanes.across(self._choices[entry]["across"], out, b"".join(arguments)):
            raise MemoryError
        return out

    def in_batches(self, entry: Entry, rows: Sequence[CallArguments]) -> list[Handle]:
        """`call_many`, with a row in each lane even where that is slower."""
        number, data = self._entries[entry], b"".join(chain.from_iterable(rows))
        out, work = bytes(len(rows) * self._sizes[number]), len(rows) * self._work[number]
        run(self._lanes.call_many, work, self._choices[entry]["batch"], out, data, len(rows))
        return pieces(out, self._sizes[number])

    def call_many(self, entry: Entry, rows: Sequence[CallArguments]) -> list[Handle]:
        choice = self._choices[entry]
        batched = _in_whole_batches(len(rows), choice["least"])
        results = self.in_batches(entry, rows[:batched]) if batched else []
        if choice["is_faster_across"]:
            return results + [self.call(entry, *row) for row in rows[batched:]]
        return results + super().call_many(entry, rows[batched:])

    def rows_at_once(self, entry: Entry) -> int:
        return LANES if self._choices[entry]["least"] <= LANES else 1

    def combine_many(
        self, group: GroupLoops, bases: Sequence[Handle], scalars: Sequence[Sequence[int]]
    ) -> list[Handle]:
        is_worth_it = group.has_cheap_inverses and self._choices[group.law[0]]["least"] <= LANES
        count = _in_whole_batches(len(bases), _LEAST_MULTIPLES) if is_worth_it else 0
        rest = super().combine_many(group, bases[count:], scalars[count:])
        if not count:
            return rest
        data, length = packed([*chain.from_iterable(scalars[:count])])
        out, (number, addition) = bytes(count * len(bases[0])), self._groups[group]
        work = 8 * len(data) * addition
        sizes = count, len(scalars[0]), length, _WINDOW
        run(self._lanes.multiples, work, number, out, b"".join(bases[:count]), data, *sizes)
        return pieces(out, len(bases[0])) + rest

    def buckets(self, group: GroupLoops, bases: Sequence[Handle], scalars: Sequence[int]) -> Handle:
        if not group.batch:
            return super().buckets(group, bases, scalars)
        (data, length), size = packed(scalars), len(bases[0])
        # A window takes one affine sum for each base, and the price of four for each bucket.
        width = min(range(2, 15), key=lambda w: (len(bases) + 4 * 2 ** (w - 1)) / w)
        windows = -(-8 * length // width)
        out, (number, addition) = bytes(windows * size), self._groups[group]
        work = windows * len(bases) * addition
        run(
            self._lanes.windows, work, number, out, b"".join(bases), data, len(bases), length, width
        )
        values = {1 << width * j: x for j, x in enumerate(pieces(out, size)) if any(x)}
        if not values:  # the points cancel each other; the scalar code writes that as infinity
            return super().buckets(group, bases, scalars)
        return self.combine(group, list(values.values()), list(values))


def _in_whole_batches(count: int, least: int) -> int:
    """How many of `count` rows go into batches, if a batch must have at least `least` rows."""
    if least > LANES:
        return 0
    return count if count % LANES >= least else count - count % LANES
