"""Values that an object computes once and keeps. They are safe to use in a process that forks."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, TypeVar, cast

__all__ = ["cached_method", "cached_property"]

F = TypeVar("F", bound=Callable[..., Any])

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property(functools.cached_property):
        """`functools.cached_property` as Python 3.12 has it, which is without a lock.

        Python 3.11 holds a lock while the value is computed. A process that another thread forks
        in that time inherits the lock, and waits for it for ever.
        """

        def __init__(self, func):
            super().__init__(func)
            self.lock = nullcontext()


def cached_method(method: F) -> F:
    """Decorate a method, so that each object keeps its result for each tuple of arguments.

    `functools.cache` on the method itself would hash the object at every call, and keep it alive
    for ever. The kept results cannot be pickled, so the class must leave them out when it is.
    """
    return cast(F, cached_property(lambda self: functools.cache(functools.partial(method, self))))
