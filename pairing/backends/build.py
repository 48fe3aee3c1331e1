"""From a program to an extension module: its C sources, and compiling them."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from cffi import FFI
from cffi.recompiler import make_c_source

from pairing.backends.emit_c import Unit, emit
from pairing.backends.engine import BackendUnavailableError
from pairing.backends.ir import flat
from pairing.backends.native import fingerprint, load_module
from pairing.formula.program import Program

KERNELS = Path(__file__).with_name("kernels")

FLAGS = (
    # These come after the user's CFLAGS.
    "-O2",
    "-fno-lto",  # it would part the assembly from the C that calls it
    "-fomit-frame-pointer",
    "-fno-stack-protector",
    # Gathering limbs into vectors on their way to memory is slower than storing them.
    "-fno-tree-vectorize",
    "-fno-tree-slp-vectorize",
    # Kernels on doubles rely on IEEE arithmetic.
    "-fno-fast-math",
    "-fno-unsafe-math-optimizations",
    "-g0",
)

_DECLARATIONS = """
    extern const char *const manifest;
    int can_run(int);
    void call(int, int, void *, const char *);
    int combine(int, int, void *, const char *, const char *, size_t, size_t, size_t, int, int);
    void convert(int, int, void *, const char *, size_t);
    void repeat_call(int, int, void *, const char *, size_t);
"""


def write_sources(program: Program, module: str, folder: Path) -> list[Path]:
    """The files to compile, with `KERNELS` on the include path, into the module of this name."""
    unit = Unit.of(program)
    folder.mkdir(parents=True, exist_ok=True)
    for name in unit.form.kernel_sets:
        (folder / f"{name}.c").write_text(emit(unit, name), encoding="utf-8")

    manifest = {
        "fingerprint": fingerprint(program.sources),
        "entries": {name: unit.exported.index(trace) for name, trace in unit.entries.items()},
        "sizes": [len(flat(trace.outputs)) for trace in unit.exported],
    }
    literal = json.dumps(json.dumps(manifest))
    ffi = FFI()
    ffi.cdef(_DECLARATIONS)
    sets = " ".join(f"F({name})" for name in unit.form.kernel_sets)
    source = f'#define KERNEL_SETS(F) {sets}\n#include "module.h"\n'
    source += f"static const char *const manifest = {literal};"
    make_c_source(ffi, module, source, str(folder / "module.c"))
    return [folder / f"{name}.c" for name in ("module", *unit.form.kernel_sets)]


def compile_module(program: Program, target: Path) -> ModuleType:
    """Build a program's extension as the file `target`, with the compiler that `CC` names.

    The file appears whole or not at all, so processes may race to build it, or be killed.
    """
    _run_compiler("--version")  # fail before the formulas are traced
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="building-", dir=target.parent) as folder:
            _link(write_sources(program, "core", Path(folder)), Path(folder, "core.so"))
            Path(folder, "core.so").replace(target)
        return load_module(target)
    except (OSError, ImportError) as error:
        raise BackendUnavailableError(
            f"no native core can be built in {target.parent} ({error}); "
            "set PAIRING_CACHE to another folder, or use backend='python'"
        ) from None


def _link(sources: list[Path], target: Path) -> None:
    includes = f"-I{KERNELS}", f"-I{sysconfig.get_path('include')}"

    def to_object(source: Path) -> Path:
        _run_compiler("-c", "-fPIC", *FLAGS, *includes, source, "-o", source.with_suffix(".o"))
        return source.with_suffix(".o")

    with ThreadPoolExecutor() as pool:
        objects = list(pool.map(to_object, sources))
    unresolved = ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else []
    _run_compiler("-shared", *unresolved, *objects, "-o", target)


def _run_compiler(*arguments: str | Path) -> None:
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    try:
        subprocess.run([*compiler, *arguments], capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        detail = error.strerror if isinstance(error, OSError) else error.stderr[:2000]
        raise BackendUnavailableError(
            f"no native core is built for this, and the compiler {compiler[0]} failed "
            f"({detail or 'no message'}); install gcc or clang, or use backend='python'"
        ) from None
