"""The lines of a Miller loop, stored for a fixed Q. Only their values at P are left to compute."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Self, TypeAlias

from pairing.curves import Affine, SexticTwist
from pairing.fields import Element
from pairing.formula import formula
from pairing.miller.loop import HOMOGENEOUS, Moves, Walk
from pairing.miller.sparse import Line
from pairing.miller.steps import place_of_x

Lines: TypeAlias = tuple[tuple[Element, Element, Element], ...]
"""Of each line: its constant term, and the factors of yP and of xP."""

Loop: TypeAlias = Callable[[Sequence[Moves]], Element]


def lines_of(loop: Loop, twist: SexticTwist, Q: Affine) -> Lines:
    """The lines that a loop takes from Q, which are their values at the "point" (1, 1)."""
    one = twist.field.bottom.one
    walk = Walk(twist, Affine(twist.untwisted, one, one), Q, HOMOGENEOUS)
    lines = [move(walk) for move in moves_of(loop)]
    return tuple((line.l0, line.l3, line.lj) for line in lines if line is not None)


def moves_of(loop: Loop) -> list[Callable[[Moves], Line | None]]:
    """What a loop asks of a walk, in order."""
    listener = _Listener()
    loop([listener])
    return listener.moves


def line_count(loop: Loop) -> int:
    return sum(move(_Listener()) is not None for move in moves_of(loop))


class _Listener:
    """A walk that notes its moves. It also stands for its lines and their products."""

    def __init__(self) -> None:
        self.moves: list[Callable[[Moves], Line | None]] = []

    def double(self) -> Any:
        self.moves.append(lambda walk: walk.double())
        return self

    def add_image(self, sign: int, n: int = 0) -> Any:
        self.moves.append(lambda walk: walk.add_image(sign, n))
        return self

    def negate(self) -> None:
        self.moves.append(lambda walk: walk.negate())

    def _itself(self, *_: object) -> Self:
        return self

    __mul__ = __pow__ = dense = conjugate = _itself


class Replay:
    """A walk that reads its lines, and evaluates them at P."""

    def __init__(self, twist: SexticTwist, P: Affine, lines: Lines) -> None:
        self.twist, self.P, self._lines = twist, P, iter(lines)

    def double(self) -> Line:
        """Cost: 2 scale."""
        constant, y, x = next(self._lines)
        return Line(
            self.twist.tower, constant, *_at(y, x, self.P.y, self.P.x), place_of_x(self.twist)
        )

    def add_image(self, sign: int, n: int = 0) -> Line:
        return self.double()

    def negate(self) -> None:
        pass


@formula
def _at(y: Element, x: Element, yP: Element, xP: Element) -> tuple[Element, Element]:
    return y * yP, x * xP
