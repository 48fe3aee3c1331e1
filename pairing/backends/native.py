"""The engine that calls a compiled core. Values are `bytes` of limbs.

C writes each result straight into a new `bytes` object, which nothing else has seen yet. That
spares a copy, and a call from Python costs more than a sum of two points.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain
from random import Random
from threading import Thread
from typing import Any

from pairing.backends.engine import BackendUnavailableError, CallArguments, Engine, Handle
from pairing.backends.library import Library, interface
from pairing.backends.targets.kernel_sets import runnable
from pairing.backends.targets.unit import REPEATS, TIMED_KERNELS, form_of
from pairing.curves.multiples import bucket_width, naf_width
from pairing.formula.caching import cached_property
from pairing.formula.program import Entry, GroupLoops, Kind, Program

_LONG_CALL = 10**8
"""A call of more products of two limbs than this takes about a tenth of a second, or more."""


def run(function: Callable[..., int], work: int, *arguments: Any) -> None:
    """Call a function of `kernels/core.h` whose last argument is `stop`.

    Python cannot act on Ctrl-C while it is in C, so a long call is made in another thread. After an
    interrupt, that call ends as soon as it looks at `stop`.
    """
    if work <= _LONG_CALL:
        results = [function(*arguments, interface().NULL)]
    else:
        results, stop = [], interface().new("char *")
        thread = Thread(target=lambda: results.append(function(*arguments, stop)), daemon=True)
        try:
            thread.start()
            while thread.is_alive():
                thread.join(0.1)
        finally:
            stop[0] = b"\1"
    if results[0]:
        raise MemoryError


def pieces(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def packed(scalars: Sequence[int]) -> tuple[bytes, int]:
    """Signed integers, all in the same number of bytes; and that number."""
    length = max(map(int.bit_length, scalars)) // 8 + 1
    return b"".join([k.to_bytes(length, "little", signed=True) for k in scalars]), length


class NativeEngine(Engine):
    """Emitted C and assembly, through CFFI, which releases the GIL around each call.

    `sets` names the kernels to run.
    """

    name = "native"

    def __init__(self, program: Program, library: Library, sets: Sequence[str]) -> None:
        super().__init__(program)
        self.library, self.form, manifest = library, form_of(program), library.manifest
        can_run = [x.name for x in runnable(self.form, library.features)]
        self.usable_sets = [name for name in manifest["kernel_sets"] if name in can_run]
        self.sets = list(sets)
        if missing := {*self.sets} - {*self.usable_sets}:
            raise BackendUnavailableError(f"this CPU or core has no {min(missing)} kernels")
        self._kernels = library.kernel_set(self.sets[0])
        self._size, self._convert = self.form.size, self._kernels.convert
        self._entries = {entry: manifest["entries"][entry.name] for entry in program.entries}
        self._sizes = [n * self.form.size for n in manifest["sizes"]]
        self._work = [n * self.form.limbs**2 for n in manifest["products"]]
        self._groups = {
            group: (number, self._work[self._entries[group.law[0]]])
            for number, group in enumerate(program.groups)
        }
        """Each group's number in the core, and the work of one of its additions."""
        self._short_calls = {
            entry: (self._kernels.call, number, self._sizes[number])
            for entry, number in self._entries.items()
            if self._work[number] <= _LONG_CALL
        }

    @property
    def description(self) -> str:
        return f"native ({' and '.join(self.sets)} kernels)"

    def load(self, kind: Kind | None, ints: Sequence[int]) -> Handle:
        out = bytes(len(data := self.form.encode(ints)))
        self._convert(True, out, data, len(data) // self._size)
        return out

    def store(self, handle: Handle, start: int = 0, stop: int | None = None) -> list[int]:
        out = bytes(len(data := handle[start * self._size : stop and stop * self._size]))
        self._convert(False, out, data, len(data) // self._size)
        return self.form.decode(out)

    def load_many(self, kind: Kind, rows: Sequence[Sequence[int]]) -> list[Handle]:
        data = self.load(kind, [*chain.from_iterable(rows)])
        return pieces(data, len(data) // len(rows)) if rows else []

    def store_many(self, handles: Sequence[Handle], start: int, stop: int) -> list[list[int]]:
        part, n = slice(start * self._size, stop * self._size), stop - start
        ints = self.store(b"".join([handle[part] for handle in handles]))
        return [ints[i : i + n] for i in range(0, len(ints), n)]

    def is_zero(self, handle: Handle, start: int = 0) -> bool:
        return not handle[start * self._size :].lstrip(b"\0")

    def call(self, entry: Entry, *arguments: Handle) -> Handle:
        if (known := self._short_calls.get(entry)) is None:
            return self.call_formula(self._entries[entry], b"".join(arguments))
        function, number, size = known
        if function(number, out := bytes(size), b"".join(arguments)):
            raise MemoryError
        return out

    def call_formula(self, number: int, arguments: bytes, count: int = 1) -> bytes:
        """Run a formula, by its place in `Unit.exported`, on `count` rows of arguments."""
        size = self._sizes[number]
        out, work, steps = bytes(count * size), count * self._work[number], len(arguments) // count
        run(self._kernels.call_many, work, number, out, arguments, count, size, steps)
        return out

    def call_many(self, entry: Entry, rows: Sequence[CallArguments]) -> list[Handle]:
        if not rows:
            return []
        number = self._entries[entry]
        results = self.call_formula(number, b"".join(chain.from_iterable(rows)), len(rows))
        return pieces(results, self._sizes[number])

    def combine(self, group: GroupLoops, bases: Sequence[Handle], scalars: Sequence[int]) -> Handle:
        return self._sums(group, bases, scalars, 1, naf_width(bases, scalars), False)

    def combine_many(
        self, group: GroupLoops, bases: Sequence[Handle], scalars: Sequence[Sequence[int]]
    ) -> list[Handle]:
        if not bases:
            return []
        parts, width = [*chain.from_iterable(scalars)], naf_width([None], scalars[0])
        return pieces(self._sums(group, bases, parts, len(bases), width, False), len(bases[0]))

    def buckets(self, group: GroupLoops, bases: Sequence[Handle], scalars: Sequence[int]) -> Handle:
        return self._sums(group, bases, scalars, 1, bucket_width(len(bases)), True)

    def _sums(
        self,
        group: GroupLoops,
        bases: Sequence[Handle],
        scalars: Sequence[int],
        sums: int,
        width: int,
        buckets: bool,
    ) -> bytes:
        data, length = packed(scalars)
        out, (number, work) = bytes(sums * len(bases[0])), self._groups[group]
        additions = 8 * (len(data) // width + sums * length)
        sizes = sums, len(bases) // sums, len(scalars) // sums, length, width, buckets
        run(self._kernels.combine, additions * work, number, out, b"".join(bases), data, *sizes)
        return out

    def repeat_kernel(self, kernel: str, times: int) -> None:
        """Run one of `TIMED_KERNELS` a multiple of `REPEATS` times, for the caller to time."""
        number = len(self._sizes) + list(TIMED_KERNELS).index(kernel)
        out = bytes(len(self._operands))
        run(self._kernels.call_many, 0, number, out, self._operands, times // REPEATS, 0, 0)

    @cached_property
    def _operands(self) -> Handle:
        rng = Random(1)
        return self.load(
            None, [rng.randrange(self.program.field.q) for _ in range(2 * REPEATS + 2)]
        )

    def repeat_entry(self, entry: Entry, arguments: Sequence[Handle], times: int) -> None:
        """The same for an entry, without coming back to Python in between."""
        number = self._entries[entry]
        out = bytes(self._sizes[number])
        run(self._kernels.call_many, 0, number, out, b"".join(arguments), times, 0, 0)
