"""From integers and bytes to points of G1 and G2, with every check."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from pairing.curves import Affine, Infinity, Point
from pairing.formula import uncounted
from pairing.formula.arguments import as_bytes
from pairing.formula.counting import note_in_group
from pairing.groups import bases, encodings, formats
from pairing.groups.batches import merged
from pairing.groups.checks import InvalidElementError, check_coefficients
from pairing.groups.coefficients import affine_coefficients, coefficients
from pairing.groups.points import GroupPoint, PointSpace, is_flat


class PointDecoder(PointSpace):
    """The part of `PointGroup` that reads points from outside."""

    def from_ints(self, ints: Iterable[Any], basis: str = "tower") -> GroupPoint:
        """The point with these coefficients of x and then y; with none, infinity.

        `basis` is as in `GroupPoint.to_ints`. Length, range, curve equation and subgroup are
        checked, and `InvalidElementError` names the check that fails. The numbers may be nested,
        in decimal or hexadecimal text, or py_ecc's; and a third coordinate Z may follow x and y.

        >>> import pairing
        >>> pairing.curve("toy_bn").G1.from_ints([82, 23])
        <G1 point of toy_bn: 82, 23>
        """
        numbers: Sequence[int] = coefficients(ints)
        if is_flat(basis) and numbers:
            numbers = self._from_flat(numbers)
        elif len(numbers) == 3 * self._degree:
            numbers = affine_coefficients(self.elliptic_curve, numbers, self.curve.q)
        return self._checked(self._on_curve, numbers)

    def from_bytes(self, data: Any, format: str | None = None) -> GroupPoint:
        """The point whose `to_bytes(format)` is `data`. Other bytes raise `InvalidElementError`.

        >>> import pairing
        >>> G = pairing.curve("toy_bn").G2
        >>> G.from_bytes(G.generator.to_bytes()) == G.generator
        True
        """
        chosen, given = self._format(format), as_bytes("data", data)

        def read(codec: encodings.PointFormat) -> GroupPoint:
            ints, sign = codec.decode(given)
            return self._checked(lambda numbers: self._decoded(codec, numbers, sign), ints)

        return formats.decoded(read, chosen, self._formats)

    def from_bytes_unchecked(self, data: Any, format: str | None = None) -> Affine | Infinity:
        """`from_bytes` without the subgroup check. It gives a plain point of `elliptic_curve`.

        >>> import pairing
        >>> G = pairing.curve("toy_ss").G1
        >>> G.from_bytes_unchecked(bytes([2, 0]), "compressed")  # a point of order 2
        (0, 0)
        """
        chosen, given = self._format(format), as_bytes("data", data)

        def read(codec: encodings.PointFormat) -> GroupPoint:
            return self._decoded(codec, *codec.decode(given))

        return formats.decoded(read, chosen, self._formats).to_affine()

    def to_bytes_unchecked(self, point: Point, format: str | None = None) -> bytes:
        """The encoding of any plain point of `elliptic_curve`. Anything else raises `TypeError`.

        >>> import pairing
        >>> G = pairing.curve("toy_ss").G1
        >>> G.to_bytes_unchecked(G.elliptic_curve.point(0, 0), "compressed").hex()
        '0200'
        """
        return self._format(format).encode(self._plain(point))

    def _checked(
        self, make: Callable[[Sequence[int]], GroupPoint], ints: Sequence[int]
    ) -> GroupPoint:
        note_in_group(self.name, "decode")
        try:
            return self._in_subgroup(make(ints)) if ints else self.identity
        except InvalidElementError as error:
            if self._degree == 2 and error.check in ("curve", "subgroup"):
                with suppress(InvalidElementError):
                    self._in_subgroup(make([ints[j ^ 1] for j in range(len(ints))]))
                    hint = "; it would be valid with the two halves of each Fp2 element swapped"
                    error = InvalidElementError(error.check, f"{error}{hint}")
            raise error from None

    def _decoded(self, codec: encodings.PointFormat, ints: Sequence[int], sign: int) -> GroupPoint:
        if len(ints) != self._degree:
            return self._on_curve(ints)
        check_coefficients("x", ints, self._degree, self.curve.q)
        point = self._from_field(self._entries.solve, ints)
        if point.is_identity:
            message = f"not on the curve: {self.elliptic_curve} has no point with this x"
            raise InvalidElementError("curve", message)
        return self._with_sign(codec, point, ints, sign)

    def _with_sign(
        self, codec: encodings.PointFormat, point: GroupPoint, x: Sequence[int], sign: int
    ) -> GroupPoint:
        """A point that was solved from x, or its negative: whichever has this sign of y."""
        y = self._engine.store(point._handle, self._degree, self._Z)
        if codec.sign(y) != sign:
            if codec.sign(y := self._negated(x, y)) != sign:
                raise InvalidElementError(
                    "flags", "the sign flag is set, but no y at this x has it"
                )
            point = self._call(self._entries.negate, point)
        point._ints = (*x, *y)
        return point

    def _all_decoded(self, items: Sequence[Any], format: str | None) -> list[GroupPoint] | None:
        codec, q = self._format(format), self.curve.q
        decoded = [codec.decode(as_bytes("data", data)) for data in items]
        finite = [pair for pair in decoded if pair[0]]
        if not all(0 <= n < q for ints, _ in finite for n in ints):
            return None
        if codec.compressed:
            points = self._all_solved(codec, finite)
        else:
            points = self._all_on_curve([ints for ints, _ in finite])
        if points is None or not self._all_in_subgroup(points):
            return None
        return merged([ints for ints, _ in decoded], points, self.identity)

    def _all_on_curve(self, rows: Sequence[Sequence[int]]) -> list[GroupPoint] | None:
        handles = self._engine.load_many(self._kind, [[*ints, *self._one] for ints in rows])
        points, worker = self._all_received(self._engine, handles), self._runner.worker()
        misses = worker.call_many(self._entries.equation, [[P._on(worker)] for P in points])
        return points if all(map(worker.is_zero, misses)) else None

    def _all_solved(
        self, codec: encodings.PointFormat, decoded: Sequence[tuple[list[int], int]]
    ) -> list[GroupPoint] | None:
        """The points with these x, and with these signs of y."""
        points = self._all_from_field(self._entries.solve, [x for x, _ in decoded])
        if any(P.is_identity for P in points):
            return None
        ys = self._engine.store_many([P._handle for P in points], self._degree, self._Z)
        wrong = [j for j, y in enumerate(ys) if codec.sign(y) != decoded[j][1]]
        negatives = self._call_many(self._entries.negate, [[points[j]] for j in wrong])
        for j, P in zip(wrong, negatives, strict=True):
            points[j], ys[j] = P, self._negated(decoded[j][0], ys[j])
            if codec.sign(ys[j]) != decoded[j][1]:
                return None
        for P, (x, _), y in zip(points, decoded, ys, strict=True):
            P._ints = (*x, *y)
        return points

    @uncounted()
    def _from_flat(self, ints: Sequence[int]) -> list[int]:
        scheme, k, E = self._scheme, self.curve.embedding_degree, self.elliptic_curve
        check_coefficients("a point in the flat basis", ints, 2 * k, self.curve.q)
        x, y = (scheme.top(bases.to_tower(scheme.tower, "flat", c)) for c in (ints[:k], ints[k:]))
        untwisted = scheme.lifted(E.infinity).curve
        if untwisted.miss(x, y):
            raise InvalidElementError("curve", f"the point is not on the curve {untwisted}")
        try:
            if self is self.curve.G2:
                return scheme.lowered(Affine(untwisted, x, y)).to_ints()
            return E.point(x.lowered(), y.lowered()).to_ints()
        except (ValueError, TypeError):
            message = f"not in the subgroup {self.name} of {self.curve.name}, though on the curve"
            raise InvalidElementError("subgroup", message) from None

    def _from_readable(self, value: object) -> GroupPoint:
        E = self.elliptic_curve
        P = value.to_affine() if isinstance(value, Point) else E.infinity
        if not isinstance(P, Affine):
            return self.identity
        return self.from_ints([n for c in (P.x, P.y) for n in E.field(c.lowered()).to_ints()])
