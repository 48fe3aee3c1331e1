"""State that `with` blocks set for one thread or task, such as the counts that are open.

Blocks usually end in the reverse of the order in which they began. A block inside a generator need
not, so restoring "the value from before" would be wrong. Instead the open blocks are kept in a
list. When one ends, the state is computed again from those that are still open.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ContextDecorator
from contextvars import ContextVar
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction
from typing import Any, Generic, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
S = TypeVar("S")


class BlockState(Generic[S]):
    """A value that starts as `initial`, and that each open block changes. `get()` reads it."""

    def __init__(self, name: str, initial: S) -> None:
        self._initial = initial
        self._value: ContextVar[S] = ContextVar(name, default=initial)
        self._changes: ContextVar[tuple[Change[S], ...]] = ContextVar(f"{name} blocks", default=())
        self.get: Callable[[], S] = self._value.get

    def enter(self, change: Change[S]) -> None:
        """Begin a block: apply its change to the current value."""
        self._changes.set((*self._changes.get(), change))
        self._value.set(change.function(self._value.get()))

    def leave(self, change: Change[S]) -> None:
        """End a block: apply the changes of all the other open blocks to the initial value."""
        newest_first = list(reversed(self._changes.get()))
        if change not in newest_first:
            raise RuntimeError("a `with` block must end in the thread or task in which it began")
        newest_first.remove(change)
        self._changes.set(())
        self._value.set(self._initial)
        for remaining in reversed(newest_first):
            self.enter(remaining)


class Change(Generic[S]):
    """What a block does to one state: `function` maps the value outside it to the value inside."""

    def __init__(self, state: BlockState[S], function: Callable[[S], S]) -> None:
        self.state, self.function = state, function


class WithBlock(ContextDecorator):
    """Changes that last for a `with` statement, or for each call of a decorated function."""

    def __init__(self, *changes: Change[Any]) -> None:
        self._changes = changes

    def __enter__(self) -> None:
        for change in self._changes:
            change.state.enter(change)

    def __exit__(self, *exception: object) -> None:
        for change in self._changes:
            change.state.leave(change)

    def __call__(self, function: F) -> F:
        require_plain_function(function)
        return super().__call__(function)


def require_plain_function(function: Callable[..., object]) -> None:
    """Refuse to decorate a function whose body runs only after its call has returned."""
    kinds = isgeneratorfunction, iscoroutinefunction, isasyncgenfunction
    if any(is_of_kind(function) for is_of_kind in kinds):
        raise TypeError(
            "a generator or a coroutine does its work after its call returns, where a decorator "
            "cannot see it; put a `with` block around that work instead"
        )
