"""Writing out the C sources of a program's extension module."""

from __future__ import annotations

import json
from pathlib import Path

from cffi import FFI

from pairing.backends.emit_c import Unit, emit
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
        "fingerprint": fingerprint(),
        "entries": {name: unit.exported.index(trace) for name, trace in unit.entries.items()},
        "sizes": [len(flat(trace.outputs)) for trace in unit.exported],
    }
    literal = json.dumps(json.dumps(manifest))
    ffi = FFI()
    ffi.cdef(_DECLARATIONS)
    ffi.set_source(module, f'#include "module.h"\nstatic const char *const manifest = {literal};')
    ffi.emit_c_code(str(folder / "module.c"))
    return [folder / f"{name}.c" for name in ("module", *KERNEL_SETS)]
