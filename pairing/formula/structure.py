"""Taking a value apart into base-field elements, and building it again from others.

Swapping these leaves is how a formula comes to run on something other than numbers.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple


class Leaf:
    """An element of a base field: the unit that backends store and compute with."""

    __slots__ = ()


class Composite:
    """A value made of others. `__match_args__` names its constructor's arguments."""

    __slots__ = ()


class Shape(NamedTuple):
    """All of a value but its leaves. Anything that is no leaf and has no parts is a constant."""

    kind: type | None
    parts: tuple[Shape, ...] = ()
    constant: Hashable = None


_LEAF = Shape(Leaf)


def take_apart(value: object) -> tuple[Shape, list[Any]]:
    """The shape of a value, and its leaves in tower order."""
    leaves: list[Any] = []

    def visit(item: Any) -> Shape:
        if isinstance(item, Leaf):
            leaves.append(item)
            return _LEAF
        if isinstance(item, Composite):
            names = getattr(item, "__match_args__", ())
            return Shape(type(item), tuple([visit(getattr(item, name)) for name in names]))
        if isinstance(item, tuple | list):
            return Shape(type(item), tuple([visit(part) for part in item]))
        return Shape(None, constant=item)

    return visit(value), leaves


def assemble(shape: Shape, leaves: Iterable[Leaf]) -> Any:
    """The value of this shape that has these leaves."""

    def build(node: Shape, supply: Iterator[Leaf]) -> Any:
        if node.kind is Leaf:
            return next(supply)
        if node.kind is None:
            return node.constant
        parts = [build(part, supply) for part in node.parts]
        return node.kind(parts) if node.kind in (tuple, list) else node.kind(*parts)

    return build(shape, iter(leaves))
