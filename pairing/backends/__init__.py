"""Running the same formulas in three ways: as they are, as emitted Python, and as emitted C."""

from pairing.backends.engine import BackendUnavailableError
from pairing.backends.selection import BACKENDS
from pairing.backends.selection import engine_for as engine_for
from pairing.backends.standalone import compiled

__all__ = ["BACKENDS", "BackendUnavailableError", "compiled"]
