"""What a curve asks a backend to run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Entry:
    """A formula that is called from outside, with the kinds of value that it takes and gives."""

    function: Callable[..., Any]
    arguments: tuple[str, ...]
    result: str


@dataclass(frozen=True, eq=False)
class Program:
    """The entry points of one curve.

    `kinds` has an example of each kind of value. A kind K that is a group has the entries
    "K.add", "K.double" and "K.negate", whichever way the group is usually written.
    """

    name: str
    field: Any
    kinds: Mapping[str, Any]
    entries: Mapping[str, Entry]
