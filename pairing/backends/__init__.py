"""Running the same formulas in three ways: as they are, as emitted Python, and as emitted C."""

from functools import lru_cache

from pairing.backends.engine import BackendUnavailableError, Engine, PythonEngine, ReferenceEngine
from pairing.backends.native import NativeEngine
from pairing.formula.program import Program

__all__ = ["BACKENDS", "BackendUnavailableError"]

_ENGINES: dict[str, type[Engine]] = {
    "reference": ReferenceEngine,
    "python": PythonEngine,
    "native": NativeEngine,
}
BACKENDS = ("auto", *_ENGINES)


def engine_for(program: Program, backend: str) -> Engine:
    """The engine of this name. "auto" is the fastest that is already built."""
    if not isinstance(backend, str) or backend not in BACKENDS:
        raise ValueError(f"no backend is called {backend!r}; choose from {', '.join(BACKENDS)}")
    if backend != "auto":
        return _engine(program, backend)
    try:
        return _engine(program, "native")
    except BackendUnavailableError:
        return _engine(program, "python")


@lru_cache(maxsize=192)
def _engine(program: Program, backend: str) -> Engine:
    return _ENGINES[backend](program)
