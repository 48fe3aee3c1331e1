"""The groups G1, G2 and GT: their generators, their membership tests and their multiples."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Sequence
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, SupportsIndex, TypeVar

from pairing.backends.engine import Handle
from pairing.curves import Affine, EllipticCurve, Infinity, Jacobian
from pairing.fields.cyclotomic import is_cyclotomic
from pairing.formula import uncounted
from pairing.groups.checks import InvalidElementError, integers
from pairing.groups.elements import GroupElement, GroupPoint, MillerValue, TargetElement
from pairing.groups.values import Space, Value

if TYPE_CHECKING:
    from pairing.groups.pairings import Curve

E = TypeVar("E", bound=GroupElement)


class Group(Space[E]):
    """A cyclic group of order r."""

    @property
    def order(self) -> int:
        return self.curve.r

    @cached_property
    def identity(self) -> E:
        raise NotImplementedError

    @cached_property
    def generator(self) -> E:
        raise NotImplementedError

    def random(self, rng: Random | None = None) -> E:
        """A uniform element, from `rng` or else from the operating system."""
        if rng is not None and not hasattr(rng, "randrange"):
            raise TypeError(f"rng must be a random.Random, not {type(rng).__name__}")
        return self._multiple(self.generator, (rng or secrets.SystemRandom()).randrange(self.order))

    def __contains__(self, value: object) -> bool:
        return isinstance(value, Value) and value._space == self

    def _multiple(self, x: E, scalar: int) -> E:
        k = scalar % self.order
        if 2 * k > self.order:
            x, k = self._call(f"{self.name}.negate", x), self.order - k
        return self._combine([x], [k]) if k else self.identity

    def _combine(self, bases: Sequence[E], scalars: Sequence[int]) -> E:
        """Σ scalars[j]·bases[j], for positive scalars. The bases may have any order."""
        worker = self._worker()
        handles = [x._on(worker) for x in bases]
        return self._received(worker, worker.combine(self.name, handles, scalars))

    def _in_subgroup(self, x: E) -> E:
        if self._combine([x], [self.order]) != self.identity:
            message = f"not in the subgroup {self.name} of {self.curve.name}: its order is wrong"
            raise InvalidElementError("subgroup", message)
        return x


class PointGroup(Group[GroupPoint]):
    """G1 or G2. `elliptic_curve` is the readable curve on which its points lie."""

    def __init__(
        self, curve: Curve, name: str, elliptic_curve: EllipticCurve, generator: Sequence[int]
    ) -> None:
        super().__init__(curve, name, f"{name} point", GroupPoint)
        self.elliptic_curve = elliptic_curve
        self._generator = generator
        self._degree = elliptic_curve.field.degree

    @cached_property
    def identity(self) -> GroupPoint:
        return self._from_affine(self.elliptic_curve.infinity)

    @cached_property
    def generator(self) -> GroupPoint:
        return self._from_affine(self._affine(self._generator))

    def from_ints(self, ints: Iterable[SupportsIndex]) -> GroupPoint:
        """The point with these coefficients of x and then y; with none, infinity.

        Length, range, curve equation and subgroup are checked.
        """
        numbers = integers("ints", ints)
        if not numbers:
            return self.identity
        _check_coefficients(self, numbers, 2 * self._degree)
        P = self._affine(numbers)
        assert isinstance(P, Affine)
        if P.y**2 != self.elliptic_curve.y_squared(P.x):
            raise InvalidElementError("curve", f"{P} is not on the curve {self.elliptic_curve}")
        return self._in_subgroup(self._from_affine(P))

    def _affine(self, ints: Sequence[int]) -> Affine | Infinity:
        curve, n = self.elliptic_curve, self._degree
        if not ints:
            return curve.infinity
        return Affine(curve, curve.field(ints[:n]), curve.field(ints[n:]))

    def _from_affine(self, point: Affine | Infinity) -> GroupPoint:
        return self._load(self._reference.store(Jacobian.of(point)))

    def _is_infinity(self, handle: Handle) -> bool:
        return self._engine.is_zero(handle, 2 * self._degree)

    def _ints_of(self, handle: Handle) -> list[int]:
        if self._is_infinity(handle):
            return []
        with uncounted():
            normalized = self._engine.call(f"{self.name}.normalize", handle)
        return self._engine.store(normalized)[: 2 * self._degree]


class TargetGroup(Group[TargetElement]):
    """GT: the roots of unity of order r in the top field."""

    def __init__(self, curve: Curve) -> None:
        super().__init__(curve, "GT", "GT element", TargetElement)

    @cached_property
    def identity(self) -> TargetElement:
        return self._load(self._setting.tower.Fq6.one.to_ints())

    @cached_property
    def generator(self) -> TargetElement:
        """The pairing of the two generators."""
        with uncounted():
            return self.curve.pair(self.curve.G1.generator, self.curve.G2.generator)

    def from_ints(self, ints: Iterable[SupportsIndex]) -> TargetElement:
        """The element with these coefficients. Length, range and subgroup are checked."""
        numbers, tower = integers("ints", ints), self._setting.tower
        _check_coefficients(self, numbers, tower.Fq6.degree)
        # The power by r takes cyclotomic squares, which are right in that subgroup only.
        if not is_cyclotomic(tower, tower.Fq6(numbers)):
            message = f"not in the subgroup GT of {self.curve.name}, nor in the cyclotomic subgroup"
            raise InvalidElementError("subgroup", message)
        return self._in_subgroup(self._load(numbers))


class MillerValues(Space[MillerValue]):
    """The top field without 0."""

    def __init__(self, curve: Curve) -> None:
        super().__init__(curve, "F", "Miller value", MillerValue)

    def from_ints(self, ints: Iterable[SupportsIndex]) -> MillerValue:
        numbers = integers("ints", ints)
        _check_coefficients(self, numbers, self._setting.tower.Fq6.degree)
        if not any(numbers):
            raise InvalidElementError("range", "a Miller value is not 0")
        return self._load(numbers)


def _check_coefficients(
    space: Group[E] | MillerValues, numbers: Sequence[int], length: int
) -> None:
    if len(numbers) != length:
        message = f"a {space._noun} of {space.curve.name} has length {length}, not {len(numbers)}"
        raise InvalidElementError("length", message)
    for j, n in enumerate(numbers):
        if not 0 <= n < space.curve.p:
            raise InvalidElementError("range", f"coefficient {j} is out of the range [0, p)")
