"""From a program to an extension module: its C sources, and compiling them."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from cffi import FFI
from cffi.recompiler import make_c_source

from pairing.backends.emit_c import Unit, emit
from pairing.backends.engine import BackendUnavailableError
from pairing.backends.ir import flat
from pairing.backends.native import KERNEL_SETS, fingerprint
from pairing.formula.program import Program

KERNELS = Path(__file__).with_name("kernels")

FLAGS = (
    # These come after the user's CFLAGS: the kernels need the registers that they free.
    "-O2",
    "-fomit-frame-pointer",
    "-fno-stack-protector",
    # Gathering limbs into vectors on their way to memory is slower than storing them.
    "-fno-tree-vectorize",
    "-fno-tree-slp-vectorize",
    "-g0",
)

_DECLARATIONS = """
    extern const char *const manifest;
    int has_adx(void);
    void call(int, int, void *, const char *);
    int combine(int, int, void *, const char *, const char *, size_t, size_t);
    void repeat(int, int, size_t);
"""


def write_sources(program: Program, module: str, folder: Path) -> list[Path]:
    """The files to compile, with `KERNELS` on the include path, into the module of this name."""
    unit = Unit.of(program)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "formulas.h").write_text(emit(unit), encoding="utf-8")
    for name in KERNEL_SETS:
        lines = f"#define PAIRING_{name.upper()}", f"#define PAIRING_CORE {name}_core"
        (folder / f"{name}.c").write_text("\n".join((*lines, '#include "formulas.h"\n')))

    manifest = {
        "fingerprint": fingerprint(program.sources),
        "entries": {name: unit.exported.index(trace) for name, trace in unit.entries.items()},
        "sizes": [len(flat(trace.outputs)) for trace in unit.exported],
    }
    literal = json.dumps(json.dumps(manifest))
    ffi = FFI()
    ffi.cdef(_DECLARATIONS)
    source = f'#include "module.h"\nstatic const char *const manifest = {literal};'
    make_c_source(ffi, module, source, str(folder / "module.c"))
    return [folder / f"{name}.c" for name in ("module", *KERNEL_SETS)]


def compile_module(program: Program, folder: Path) -> ModuleType:
    """Build a program's extension in an empty folder, with the compiler that `CC` names."""
    sources = write_sources(program, "core", folder)
    includes = f"-I{KERNELS}", f"-I{sysconfig.get_path('include')}"

    def to_object(source: Path) -> Path:
        _run_compiler("-c", "-fPIC", *FLAGS, *includes, source, "-o", source.with_suffix(".o"))
        return source.with_suffix(".o")

    with ThreadPoolExecutor() as pool:
        objects = list(pool.map(to_object, sources))
    unresolved = ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else []
    _run_compiler("-shared", *unresolved, *objects, "-o", folder / "core.so")
    return load_module(folder / "core.so")


def load_module(path: Path) -> ModuleType:
    spec = spec_from_file_location("core", path)
    assert spec is not None
    return module_from_spec(spec)


def _run_compiler(*arguments: str | Path) -> None:
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    try:
        subprocess.run([*compiler, *arguments], capture_output=True, text=True, check=True)
    except OSError as error:
        raise BackendUnavailableError(f"the compiler {compiler[0]} does not run: {error}") from None
    except subprocess.CalledProcessError as error:
        message = f"the compiler {compiler[0]} failed: {error.stderr[:2000] or 'no message'}"
        raise BackendUnavailableError(message) from None
