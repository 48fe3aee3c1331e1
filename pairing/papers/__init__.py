"""One subpackage for each paper: its `pair`, what is that paper's alone, and its tables."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pairing.papers import aranha, bkls, dai, ghosh, naehrig

__all__ = ["aranha", "bkls", "dai", "ghosh", "naehrig"]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"no paper is called {name!r}; there are {', '.join(__all__)}")
    return import_module(f"{__name__}.{name}")
