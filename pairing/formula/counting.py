"""Counting the field operations that a block of code performs."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from threading import get_ident
from typing import Any, ParamSpec, TypeVar, cast

from pairing.formula.tally import NO_PHASE, Counts

P = ParamSpec("P")
T = TypeVar("T")

_WIDE_KINDS = {"add": "wide_add", "small": "wide_small"}


def _current_task() -> object:
    asyncio = sys.modules.get("asyncio")
    try:
        return asyncio.current_task() if asyncio else None
    except RuntimeError:  # no event loop runs in this thread
        return None


class _Counter:
    """The state of one `count` block."""

    def __init__(self, outer: _Counter | None) -> None:
        self.events: defaultdict[tuple[str, str, str], int] = defaultdict(int)
        self.phase: str = outer.phase if outer else NO_PHASE
        self.open_levels: set[str] = set()
        self.thread: int | None = get_ident()
        self.task = _current_task()


_counter: ContextVar[_Counter | None] = ContextVar("counter", default=None)


def _active() -> _Counter | None:
    # New tasks, and some threads, inherit context variables; their work is not the block's.
    counter = _counter.get()
    if counter is None or counter.thread != get_ident():
        return None
    return counter if counter.task is None or counter.task is _current_task() else None


def is_counting() -> bool:
    """Whether this thread or task is inside a `count` block."""
    return _active() is not None


@contextmanager
def count() -> Iterator[Counts]:
    """Count the field operations of a block, at every level of the tower.

    Only this thread or task is counted. Blocks nest: the outer one includes the inner.
    """
    outer = _active()
    counter = _Counter(outer)
    token = _counter.set(counter)
    try:
        yield Counts(counter.events)
    finally:
        _counter.reset(token)
        counter.thread = None
        if outer is not None:
            for key, times in counter.events.items():
                outer.events[key] += times


@contextmanager
def uncounted() -> Iterator[None]:
    """Leave a block, or as a decorator a function, out of every count."""
    token = _counter.set(None)
    try:
        yield
    finally:
        _counter.reset(token)


@contextmanager
def phase(name: str) -> Iterator[None]:
    """File the operations of a block, or as a decorator of a function, under a name.

    Where phases nest, the innermost has the operations.
    """
    counter = _active()
    if counter is None:
        yield
        return
    previous, counter.phase = counter.phase, str(name)
    try:
        yield
    finally:
        counter.phase = previous


def note(level: str, kind: str, times: int = 1) -> None:
    """Count an operation of a bottom field."""
    if _counter.get() is not None and (counter := _active()):
        counter.events[counter.phase, level, kind] += times


def operation(*kinds: str) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Count each call of a function as these operations, in the field of its first argument.

    What the function does in that same field is not counted again. What it does below is.
    """

    def decorate(function: Callable[..., T]) -> Callable[P, T]:
        @wraps(function)
        def counted(subject: Any, *arguments: Any, **keywords: Any) -> T:
            counter = _counter.get() and _active()
            if counter is None or (level := subject.field.name) in counter.open_levels:
                return function(subject, *arguments, **keywords)
            for kind in kinds:
                wide = kind in _WIDE_KINDS and subject.wide
                counter.events[counter.phase, level, _WIDE_KINDS[kind] if wide else kind] += 1
            counter.open_levels.add(level)
            try:
                return function(subject, *arguments, **keywords)
            finally:
                counter.open_levels.remove(level)

        return cast("Callable[P, T]", counted)

    return decorate
