"""The points of G1 and G2, and how a group holds their coordinates."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

from pairing.backends.engine import Handle
from pairing.curves import Affine, Infinity, Point
from pairing.curves.affine import hash_of_point, is_zero_point, logarithm_of_point
from pairing.families.entries import PointEntries
from pairing.fields import Element
from pairing.formula import uncounted
from pairing.formula.caching import cached_property
from pairing.formula.comparing import is_integer
from pairing.formula.counting import note_in_group, open_counts
from pairing.formula.program import Entry
from pairing.groups import bases, encodings, formats
from pairing.groups.checks import InvalidElementError, check_coefficients
from pairing.groups.group import Group, GroupElement
from pairing.groups.scalars import ScalarLike
from pairing.groups.values import Value


class GroupPoint(GroupElement):
    """A point of G1 or G2: `P + Q`, `P - Q`, `-P`, `k * P`, `sum(points)`.

    The identity, infinity, equals 0 and is false. A point equals its `to_affine()`.

    >>> import pairing
    >>> P = pairing.curve("toy_bn").G1.generator
    >>> 3 * P - P == P + P, P - P == 0
    (True, True)
    """

    __slots__ = ()
    _space: PointSpace

    @property
    def is_identity(self) -> bool:
        return self._space._engine.is_zero(self._handle, self._space._Z)

    @property
    def x(self) -> Element:
        """The affine x, as a readable element. Raises `ValueError` at infinity."""
        return self._finite_affine().x

    @property
    def y(self) -> Element:
        """The affine y, as a readable element. Raises `ValueError` at infinity."""
        return self._finite_affine().y

    def _finite_affine(self) -> Affine:
        P = self.to_affine()
        if not isinstance(P, Affine):
            raise ValueError("the point at infinity has no x and no y")
        return P

    def to_ints(self, basis: str = "tower") -> list[int]:
        """The coefficients of x and then of y; for infinity, none.

        In the "tower" basis they are those of the point as the group holds it, which for G2 is on
        the twist. In the "flat" basis they are those of its image on the curve over Fp^k, each as a
        polynomial in w modulo `c.GT.modulus`. On a symmetric curve that is the distortion map's.

        >>> import pairing
        >>> Q = pairing.curve("toy_bn").G2.generator
        >>> Q.to_ints(), len(Q.to_ints("flat"))
        ([42, 98, 88, 47], 24)
        """
        return self._space._to_flat(self) if is_flat(basis) else list(self._key())

    def to_bytes(self, format: str | None = None) -> bytes:
        """The encoding in one of the group's `formats`. Raises `ValueError` for another format.

        >>> import pairing
        >>> pairing.curve("toy_bn").G1.generator.to_bytes("compressed").hex()
        '0202'
        """
        return self._space._to_bytes(self, format)

    def to_affine(self) -> Affine | Infinity:
        """The same point as an `Affine` or the `Infinity` of `pairing.curves`.

        >>> import pairing
        >>> pairing.curve("toy_bn").G1.generator.to_affine()
        (2, 42)
        """
        return self._space._affine(self._key())

    def __bool__(self) -> bool:
        return not self.is_identity

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Value):
            return super().__eq__(other)
        if isinstance(other, Point):
            return self.to_affine() == other
        return self.is_identity if is_zero_point(other) else NotImplemented

    def __hash__(self) -> int:
        return hash_of_point(self._space.elliptic_curve, self._key())

    def __add__(self, other: GroupPoint) -> GroupPoint:
        G = self._space
        if type(other) is GroupPoint and other._space is G and not open_counts():
            # The general way below takes three times as long as the sum itself.
            return GroupPoint(G, G._engine.call(G._entries.add, self._handle, other._handle))
        other = G._require(other, "each term of the sum")
        note_in_group(G.name, "add")
        return G._call(G._entries.add, self, other)

    def __radd__(self, other: int) -> GroupPoint:
        return self if is_integer(other, 0) else NotImplemented  # for sum()

    def __sub__(self, other: GroupPoint) -> GroupPoint:
        return self + -self._space._require(other, "each term of the difference")

    def __neg__(self) -> GroupPoint:
        return self._space._call(self._space._entries.negate, self)

    def __mul__(self, scalar: ScalarLike) -> GroupPoint:
        if isinstance(scalar, Value):
            raise TypeError("a point is multiplied by an integer: add with +, or pair with c.pair")
        return self._space._times(self, scalar, "a scalar")

    __rmul__ = __mul__

    def __pow__(self, exponent: object) -> NoReturn:
        raise TypeError("G1 and G2 are written additively: use k * P")

    def __truediv__(self, other: object) -> NoReturn:
        raise TypeError("a point cannot be divided: use P - Q, or pow(k, -1, c.r) * P")


class PreparedPoint:
    """A `point` with its Miller loop's lines, from `c.prepare`. `c.pair` takes it as the point.

    >>> import pairing
    >>> c = pairing.curve("toy_bn")
    >>> c.prepare(c.G2.generator).point == c.G2.generator
    True
    """

    __slots__ = ("_lines", "point")

    def __init__(self, point: GroupPoint, lines: Value | None) -> None:
        self.point, self._lines = point, lines

    def __bool__(self) -> bool:
        return bool(self.point)

    def __eq__(self, other: object) -> bool:
        return self.point == other

    def __hash__(self) -> int:
        return hash(self.point)

    def __reduce__(self) -> tuple[object, ...]:
        return self.point.curve._original.prepare, (self.point,)

    def __repr__(self) -> str:
        return f"<lines of {self.point!r}>"


class PointSpace(Group[GroupPoint]):
    """The part of `PointGroup` that goes between coordinates and a backend's values.

    Until `_in_subgroup` or the entry "clear" has seen it, a point made here is only on the curve.
    """

    def __init__(self, curve: Any, name: str, generator: Sequence[int]) -> None:
        self._entries: PointEntries = curve._runner.entries.points[name]
        super().__init__(curve, name, f"{name} point", GroupPoint)
        self._generator = generator
        self._loops, self._residual = self._entries.loops, self._entries.residual
        self.elliptic_curve = self._scheme.curves[name]
        self._degree = self.elliptic_curve.field.degree
        self._Z = 2 * self._degree  # where that coordinate starts
        self._subject = f"a {self._noun} of {curve.name}"
        self._one = [1] + [0] * (self._degree - 1)

    @cached_property
    def identity(self) -> GroupPoint:
        return self._load([0] * self._degree + self._one + [0] * self._degree)

    @cached_property
    def generator(self) -> GroupPoint:
        return self._finite(self._generator)

    @property
    def formats(self) -> list[str]:
        """The names of the encodings. The first is the default."""
        return list(self._formats)

    def _finite(self, ints: Sequence[int]) -> GroupPoint:
        point = self._load([*ints, *self._one])
        point._ints = tuple(ints)
        return point

    def _on_curve(self, ints: Sequence[int]) -> GroupPoint:
        if not ints:
            return self.identity
        check_coefficients(f"a {self._noun}", ints, 2 * self._degree, self.curve.q)
        point, worker = self._finite(ints), self._runner.worker()
        if not worker.is_zero(worker.call(self._entries.equation, point._on(worker))):
            message = f"{self._affine(ints)} is not on the curve {self.elliptic_curve}"
            if not any(ints):
                message += "; if the zeros stand for infinity, as in Ethereum, give no integers: []"
            raise InvalidElementError("curve", message)
        return point

    def _from_field(self, entry: Entry, ints: Sequence[int]) -> GroupPoint:
        worker = self._runner.worker()
        return self._received(worker, worker.call(entry, worker.load(entry.arguments[0], ints)))

    def _all_from_field(self, entry: Entry, rows: Sequence[Sequence[int]]) -> list[GroupPoint]:
        worker = self._runner.worker()
        arguments = [[x] for x in worker.load_many(entry.arguments[0], rows)]
        return self._all_received(worker, worker.call_many(entry, arguments))

    @uncounted()
    def _to_flat(self, P: GroupPoint) -> list[int]:
        """The point on the curve over the top field, in the basis 1, w, w², …"""
        scheme = self._scheme
        X = scheme.lifted(P.to_affine()) if self is self.curve.G2 else P.to_affine()
        if not isinstance(X, Affine):
            return []
        x, y = (bases.from_tower(scheme.tower, "flat", scheme.top(c).to_ints()) for c in (X.x, X.y))
        return x + y

    def _negated(self, x: Sequence[int], y: Sequence[int]) -> list[int]:
        if self.curve.q == self.curve.p:
            return [-c % self.curve.p for c in y]
        with uncounted():
            return (-self._affine([*x, *y])).to_ints()[1:]

    def _logarithm(self, x: GroupPoint, base: GroupPoint) -> int:
        return logarithm_of_point(x.to_affine(), base.to_affine(), [self.order])

    def _plain(self, point: Point) -> list[int]:
        if not isinstance(point, Point) or point.curve != self.elliptic_curve:
            raise TypeError(f"give a plain point of {self.elliptic_curve}, such as P.to_affine()")
        return point.to_ints()

    @cached_property
    def _formats(self) -> dict[str, encodings.PointFormat]:
        return formats.point_formats(self._scheme, self._degree)

    def _format(self, name: str | None) -> encodings.PointFormat:
        return formats.chosen(self._formats, name, self._subject)

    def _to_bytes(self, x: GroupPoint, format: str | None) -> bytes:
        return self._format(format).encode(x._key())

    def _affine(self, ints: Sequence[int]) -> Affine | Infinity:
        curve, n = self.elliptic_curve, self._degree
        if not ints:
            return curve.infinity
        return Affine(curve, curve.field(ints[:n]), curve.field(ints[n:]))

    def _ints_of(self, handle: Handle) -> list[int]:
        if self._engine.is_zero(handle, self._Z):
            return []
        with uncounted():
            normalized = self._runner.original.call_cheap(self._entries.normalize, handle)
        return self._engine.store(normalized, 0, self._Z)


def is_flat(basis: str) -> bool:
    if basis not in ("tower", "flat"):
        raise ValueError(f"a point has the bases tower and flat, not {basis!r}")
    return basis == "flat"
