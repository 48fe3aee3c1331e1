"""Converting a caller's arguments to plain integers or bytes, and checking a caller's function.

Each function takes the argument's `name`, for the `TypeError` that it raises on a wrong type.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Set
from inspect import signature
from operator import index
from typing import Any


def integer(name: str, value: Any) -> int:
    """The value as an `int`. Any integer type will do, such as numpy's; a float will not."""
    try:
        return int(index(value))
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None


def integers(name: str, values: Any) -> tuple[int, ...]:
    """A sequence as a tuple of `int`. Text, bytes, sets and mappings are refused."""
    if isinstance(values, str | bytes | bytearray | Set | Mapping) or not isinstance(
        values, Iterable
    ):
        raise TypeError(f"{name} must be a sequence of integers, not {type(values).__name__}")
    label = f"each entry of {name}"
    return tuple([value if type(value) is int else integer(label, value) for value in values])


def as_bytes(name: str, value: Any) -> bytes:
    """Any bytes-like argument as `bytes`."""
    if type(value) is bytes:
        return value
    try:
        return memoryview(value).tobytes()
    except TypeError:
        remedy = ": use .encode() or bytes.fromhex()" if isinstance(value, str) else ""
        raise TypeError(f"{name} must be bytes, not {type(value).__name__}{remedy}") from None


def require_parameters(name: str, function: Callable[..., object], count: int, what: str) -> None:
    """Refuse a function that cannot be called with `count` arguments. `what` says what they are."""
    try:
        parameters = signature(function, follow_wrapped=False)
    except ValueError:  # some built-in functions do not tell their parameters
        return
    try:
        parameters.bind(*range(count))
    except TypeError:
        raise TypeError(
            f"{name} must take {count} argument{'s' * (count != 1)} ({what}), "
            f"but it takes ({', '.join(parameters.parameters)})"
        ) from None
