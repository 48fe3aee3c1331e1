"""Choosing the engine of a backend, and building it if it is the native one."""

from functools import lru_cache
from types import ModuleType

from pairing.backends.engine import Engine, PythonEngine, ReferenceEngine
from pairing.backends.native import NativeEngine, built_module, cached_path
from pairing.formula.program import Program

BACKENDS = ("auto", "reference", "python", "native")


def engine_for(program: Program, backend: str) -> Engine:
    """The engine of this name. "auto" is the fastest that is built, and "native" builds it."""
    if not isinstance(backend, str) or backend not in BACKENDS:
        raise ValueError(f"no backend is called {backend!r}; choose from {', '.join(BACKENDS)}")
    if backend == "auto":
        backend = "native" if _built(program) else "python"
    return _engine(program, backend)


@lru_cache(maxsize=192)
def _built(program: Program) -> ModuleType | None:
    return built_module(program)


@lru_cache(maxsize=192)
def _engine(program: Program, backend: str) -> Engine:
    if backend != "native":
        return ReferenceEngine(program) if backend == "reference" else PythonEngine(program)
    if (module := _built(program)) is None:
        from pairing.backends.build import compile_module

        module = compile_module(program, cached_path(program))
        _built.cache_clear()
    return NativeEngine(program, module)
