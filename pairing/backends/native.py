"""The engine that calls a compiled extension. Values are `bytes` of limbs."""

from __future__ import annotations

import json
import os
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

from pairing.backends.engine import BackendUnavailableError, Engine, Handle
from pairing.backends.form import Form
from pairing.backends.ir import Op
from pairing.backends.montgomery import Montgomery
from pairing.backends.planes import BitPlanes
from pairing.curves.multiples import bucket_width, naf_width
from pairing.fields import SmallCharacteristicField
from pairing.formula.program import Program

TIMED_KERNELS = {
    "mul": Op.MUL,
    "sqr": Op.SQR,
    "reduce": Op.REDUCE,
    "add": Op.ADD,
    "wide_add": Op.ADD,
    "inv": Op.INV,
}
REPEATS = 40
"""A timed formula runs its kernel this many times."""
_COMPILED_FROM = ("formula", "fields", "curves", "miller", "families", "backends")


def form_of(program: Program) -> Form:
    """The program's own form, or else the usual one for its field."""
    field = program.field
    if isinstance(program.form, Form):
        return program.form
    return BitPlanes(field) if isinstance(field, SmallCharacteristicField) else Montgomery(field.p)


@cache
def fingerprint(more: tuple[Path, ...]) -> str:
    """A hash of all the source that an extension is made from."""
    root, digest = Path(__file__).parents[1], sha256()
    for folder in _COMPILED_FROM:
        paths = [
            path for path in (root / folder).rglob("*") if path.suffix in (".py", ".h", ".json")
        ]
        for path in sorted(paths, key=Path.as_posix):
            digest.update(path.read_bytes())
    for path in more:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def built_module(program: Program) -> ModuleType | None:
    """The extension that installation built from this source, or else one in the cache."""
    if program.name.isidentifier():
        with suppress(ImportError):
            module = import_module(f"pairing.backends.built.{program.name}")
            if _manifest(module)["fingerprint"] == fingerprint(program.sources):
                return module
    with suppress(ImportError, OSError):  # a damaged file is built again
        if (path := cached_path(program)).exists():
            return load_module(path)
    return None


def cached_path(program: Program) -> Path:
    """Where an extension that is compiled on demand goes. `PAIRING_CACHE` names another folder."""
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("PAIRING_CACHE") or user_cache_path("pairing-lab"))
    identity = f"{fingerprint(program.sources)} {sysconfig.get_config_var('SOABI')} {program.key}"
    return folder.absolute() / f"{sha256(identity.encode()).hexdigest()[:32]}.so"


def load_module(path: Path) -> ModuleType:
    spec = spec_from_file_location("core", path)
    assert spec is not None
    return module_from_spec(spec)


def _manifest(module: ModuleType) -> Any:
    return json.loads(module.ffi.string(module.lib.manifest))


class NativeEngine(Engine):
    """Emitted C, through CFFI, which releases the GIL around each call."""

    name = "native"

    def __init__(self, program: Program, module: ModuleType, kernels: str | None = None) -> None:
        super().__init__(program)
        self._ffi, self._lib, manifest = module.ffi, module.lib, _manifest(module)
        self.form = form_of(program)
        self._size, self._buffer = self.form.size, self._ffi.from_buffer
        sets = self.form.kernel_sets
        self.usable_kernels = [name for n, name in enumerate(sets) if self._lib.can_run(n)]
        if os.environ.get("PAIRING_PORTABLE"):
            self.usable_kernels = ["portable"]
        self.kernels = kernels or self.usable_kernels[-1]
        if self.kernels not in self.usable_kernels:
            raise BackendUnavailableError(f"this CPU cannot run the {self.kernels} kernels")
        self._kernels = sets.index(self.kernels)
        self._entries: dict[str, int] = manifest["entries"]
        self._sizes = [n * self.form.size for n in manifest["sizes"]]

    def load(self, kind: str, ints: Sequence[int]) -> Handle:
        return self._converted(True, self.form.encode(ints))

    def store(self, handle: Handle, start: int = 0, stop: int | None = None) -> list[int]:
        part = handle[start * self._size : stop and stop * self._size]
        return self.form.decode(self._converted(False, part))

    def _converted(self, into: bool, data: bytes) -> bytes:
        out = bytearray(len(data))
        self._lib.convert(self._kernels, into, self._buffer(out), data, len(data) // self._size)
        return bytes(out)

    def is_zero(self, handle: Handle, start: int = 0) -> bool:
        return not handle[start * self._size :].lstrip(b"\0")

    def call(self, entry: str, *arguments: Handle) -> Handle:
        return self.call_formula(self._entries[entry], b"".join(arguments))

    def call_formula(self, number: int, arguments: bytes) -> bytes:
        """Run any compiled formula, by its place in `Unit.exported`."""
        out = bytearray(self._sizes[number])
        self._lib.call(self._kernels, number, self._buffer(out), arguments)
        return bytes(out)

    def combine(self, group: str, bases: Sequence[Handle], scalars: Sequence[int]) -> Handle:
        return self._sum(group, bases, scalars, naf_width(bases, scalars), False)

    def buckets(self, group: str, bases: Sequence[Handle], scalars: Sequence[int]) -> Handle:
        return self._sum(group, bases, scalars, bucket_width(len(bases)), True)

    def _sum(
        self, group: str, bases: Sequence[Handle], scalars: Sequence[int], width: int, buckets: bool
    ) -> bytes:
        length = max(map(int.bit_length, scalars)) // 8 + 1
        packed = b"".join([k.to_bytes(length, "little", signed=True) for k in scalars])
        out = bytearray(len(bases[0]))
        number, target = self.program.groups.index(group), self._buffer(out)
        sizes = len(bases), len(scalars), length, width, buckets
        if self._lib.combine(self._kernels, number, target, b"".join(bases), packed, *sizes):
            raise MemoryError
        return bytes(out)

    def repeat_kernel(self, kernel: str, times: int) -> None:
        """Run one of `TIMED_KERNELS` a multiple of `REPEATS` times, for the caller to time."""
        number = len(self._sizes) + list(TIMED_KERNELS).index(kernel)
        out = self._buffer(bytearray(len(self._operands)))
        self._lib.repeat_call(self._kernels, number, out, self._operands, times // REPEATS)

    @cached_property
    def _operands(self) -> Handle:
        rng = Random(1)
        return self.load("", [rng.randrange(self.program.field.q) for _ in range(2 * REPEATS + 2)])

    def repeat_entry(self, entry: str, arguments: Sequence[Handle], times: int) -> None:
        """The same for an entry, without coming back to Python in between."""
        number, packed = self._entries[entry], b"".join(arguments)
        out = self._buffer(bytearray(self._sizes[number]))
        self._lib.repeat_call(self._kernels, number, out, packed, times)
