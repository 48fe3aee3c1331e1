"""G1 and G2: hashing to points, and sums of many multiples."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import chain, count
from typing import Any, SupportsIndex

from pairing.curves import Affine, Infinity, Point
from pairing.formula.arguments import as_bytes, integers
from pairing.formula.counting import note_in_group
from pairing.groups.batches import each, listed
from pairing.groups.checks import InvalidElementError, check_coefficients
from pairing.groups.group import FixedBase
from pairing.groups.hashing import HashChoice, checked_tag
from pairing.groups.point_decoding import PointDecoder
from pairing.groups.points import GroupPoint
from pairing.groups.scalars import ScalarLike


class PointGroup(PointDecoder):
    """G1 or G2. Its points lie on `elliptic_curve`, an `EllipticCurve` of `pairing.curves`.

    >>> import pairing
    >>> pairing.curve("toy_bn").G1.elliptic_curve
    y² = x³ + 5 over Fp
    """

    def clear_cofactor(self, point: Point) -> GroupPoint:
        """Map a plain point of `elliptic_curve` into the group. Anything else raises `TypeError`.

        >>> import pairing
        >>> G = pairing.curve("toy_ss").G1
        >>> G.clear_cofactor(G.elliptic_curve.point(0, 0)).is_identity
        True
        """
        return self._call(self._entries.clear, self._on_curve(self._plain(point)))

    def map_to_curve(self, u: Iterable[SupportsIndex]) -> Affine | Infinity:
        """RFC 9380's map from a field element, given by its coefficients, to `elliptic_curve`.

        The result need not be in the group: `clear_cofactor` takes it there. Raises `ValueError` if
        u is no element of the field, or if the RFC has no map for this curve.

        >>> import pairing
        >>> pairing.curve("toy_bn").G1.map_to_curve([7])
        (78, 97)
        """
        if self._scheme.plan.hash_method == "TAI":
            raise ValueError(
                "RFC 9380 has no map in characteristics 2 and 3, or on so tiny a curve; use hash"
            )
        numbers = integers("u", u)
        check_coefficients(
            f"an element of {self.elliptic_curve.field.name}", numbers, self._degree, self.curve.q
        )
        return self._from_field(self._entries.map, numbers).to_affine()

    def hash(
        self,
        message: Any,
        dst: Any,
        uniform: bool = True,
        *,
        hash: str | None = None,
        k: int | None = None,
    ) -> GroupPoint:
        """Hash bytes to a point: RFC 9380's hash_to_curve or, if not `uniform`, encode_to_curve.

        `dst` is the domain separation tag, bytes that must differ between any two uses. `hash` is a
        name from hashlib or "keccak256", and k is the RFC's security parameter. They default to the
        curve's, which on most are SHA-256 and 128. Where the RFC has no map, as in characteristics
        2 and 3, this is try-and-increment.

        Raises `TypeError` for text, and `ValueError` for an empty `dst` or an unknown `hash`.

        >>> import pairing
        >>> pairing.curve("toy_bn").G1.hash(b"hello", b"my application")
        <G1 point of toy_bn: 41, 88>
        """
        choice = HashChoice.on(self._scheme.plan, hash, k)
        note_in_group(self.name, "hash")
        if self._scheme.plan.hash_method == "TAI":
            return self._try_and_increment(as_bytes("message", message), dst, choice)
        first, *more = choice.to_field(
            message, dst, self.curve.p, self._degree, 2 if uniform else 1
        )
        if uniform:
            return self._from_field(self._entries.hash, first + more[0])
        return self._call(self._entries.clear, self._from_field(self._entries.map, first))

    def hash_many(
        self,
        messages: Iterable[Any],
        dst: Any,
        uniform: bool = True,
        *,
        hash: str | None = None,
        k: int | None = None,
    ) -> list[GroupPoint]:
        """`hash` of each message, and faster than that loop. An error names the index.

        >>> import pairing
        >>> G = pairing.curve("toy_bn").G1
        >>> G.hash_many([b"a", b"b"], b"tag") == [G.hash(b"a", b"tag"), G.hash(b"b", b"tag")]
        True
        """
        texts = each(partial(as_bytes, "a message"), listed("the messages", messages))
        choice, tag = HashChoice.on(self._scheme.plan, hash, k), checked_tag(dst)
        note_in_group(self.name, "hash", len(texts))
        if self._scheme.plan.hash_method == "TAI":
            return [self._try_and_increment(text, tag, choice) for text in texts]
        sizes = self.curve.p, self._degree, 2 if uniform else 1
        rows = [[*chain.from_iterable(choice.to_field(text, tag, *sizes))] for text in texts]
        if uniform:
            return self._all_from_field(self._entries.hash, rows)
        points = self._all_from_field(self._entries.map, rows)
        return self._call_many(self._entries.clear, [[P] for P in points])

    def msm(
        self, points: Iterable[GroupPoint | FixedBase[GroupPoint]], scalars: Iterable[ScalarLike]
    ) -> GroupPoint:
        """The multi-scalar multiplication Σ scalars[j]·points[j].

        A table from `precompute` may stand for any point. Raises `ValueError` if the lengths
        differ, and `TypeError` for a point of another group.

        >>> import pairing
        >>> G = pairing.curve("toy_bn").G1
        >>> G.msm([G.generator, 2 * G.generator], [3, 4]) == 11 * G.generator
        True
        """
        return self._msm(points, scalars)

    def _try_and_increment(self, message: bytes, dst: Any, choice: HashChoice) -> GroupPoint:
        """For each counter, the hash modulo 2q is 2x plus the sign of y."""
        q, codec = self.curve.q, self._formats["compressed"]
        for counter in count():
            (numbers,) = choice.to_field(message + counter.to_bytes(4), dst, 2 * q, self._degree, 1)
            x = [n >> 1 for n in numbers]
            point = self._from_field(self._entries.solve, x)
            if point.is_identity:  # no point has this x
                continue
            with suppress(InvalidElementError):  # if the point is its own negative, it has one sign
                point = self._with_sign(codec, point, x, numbers[0] & 1)
                if not (cleared := self._call(self._entries.clear, point)).is_identity:
                    break
        return cleared
