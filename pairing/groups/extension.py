"""The interface on which a paper's pairing, or any other, is built.

It reaches what lies under a `Curve`: its readable fields and curves, and the backend that runs its
entries. Nothing here is checked, so a wrong use gives a wrong value.
"""

from __future__ import annotations

from typing import Any, TypeVar

from pairing.fields import Element
from pairing.formula.program import Entry, Program
from pairing.groups.group import Group, GroupElement
from pairing.groups.pairings import Curve
from pairing.groups.points import GroupPoint
from pairing.groups.target import MillerValue, TargetElement
from pairing.groups.values import Value

E = TypeVar("E", bound=GroupElement)


class CurveInternals:
    """A curve's `scheme`, which has its `plan`, `tower` and `curves`; and its `entries`.

    >>> import pairing
    >>> c = pairing.curve("toy_bn")
    >>> inside = CurveInternals(c)
    >>> P, Q = c.G1.generator, c.G2.generator
    >>> f = inside.scheme.miller_loop([(P.to_affine(), Q.to_affine())])
    >>> c.final_exponentiation(inside.as_miller_value(f)) == c.pair(P, Q)
    True
    """

    def __init__(self, curve: Curve) -> None:
        self.curve, self.runner = curve, curve._runner
        self.scheme, self.entries = self.runner.scheme, self.runner.entries

    def check_points(self, P: GroupPoint, Q: GroupPoint) -> None:
        """Raise `TypeError` unless P is in G1 and Q is in G2.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> CurveInternals(c).check_points(c.G2.generator, c.G1.generator)
        Traceback (most recent call last):
        TypeError: the arguments are swapped: the G1 point comes first, then G2
        """
        self.curve._check_points(P, Q)

    def are_finite(self, P: GroupPoint, Q: GroupPoint) -> bool:
        """Whether neither point is infinity. Raises `TypeError` unless they are in G1 and G2.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> CurveInternals(c).are_finite(c.G1.generator, c.G2.identity)
        False
        """
        return self.curve._are_finite(P, Q)

    def run_to_target(
        self, entry: Entry, *arguments: Value, program: Program | None = None
    ) -> TargetElement:
        """Run an entry that gives an element of GT, on the curve's backend.

        An *entry* is a function that a backend can run (`families/entries.py`). It is one of the
        curve's own `entries`, or one of `program`. The arguments are values of the curve.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> inside, e = CurveInternals(c), c.GT.generator
        >>> inside.run_to_target(inside.entries.GT.square, e) == e * e
        True
        """
        return self.curve.GT._call(entry, *arguments, program=program)

    def run_to_miller_value(
        self, entry: Entry, *arguments: Value, program: Program | None = None
    ) -> MillerValue | None:
        """Like `run_to_target`, for an entry that gives a Miller value.

        It gives None if the value is 0, which means that a step met a case it does not handle.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> inside = CurveInternals(c)
        >>> f = inside.run_to_miller_value(inside.entries.miller[1], c.G1.generator, c.G2.generator)
        >>> c.final_exponentiation(f) == c.GT.generator
        True
        """
        f = self.curve._miller_values._call(entry, *arguments, program=program)
        return None if self.runner.engine.is_zero(f._handle) else f

    def as_target(self, x: Element | list[int]) -> TargetElement:
        """An element x of Fq^k, or its `to_ints()`, as an element of GT. x must lie in GT.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> CurveInternals(c).as_target(c.field("Fp12").one).is_identity
        True
        """
        return self.curve.GT._load(x if isinstance(x, list) else x.to_ints())

    def as_miller_value(self, x: Element) -> MillerValue:
        """An element x of Fq^k as a value for `final_exponentiation`.

        Raises `InvalidElementError` if x is 0.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> c.final_exponentiation(CurveInternals(c).as_miller_value(c.field("Fp12")(5))) == 1
        True
        """
        return self.curve._miller_values.from_ints(x.to_ints())

    def handle(self, value: Value) -> Any:
        """A value of the curve in the backend's own form, for calls to `runner.engine`.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> inside = CurveInternals(c)
        >>> inside.runner.engine.store(inside.handle(c.GT.generator)) == c.GT.generator.to_ints()
        True
        """
        return value._on(self.runner.engine)


def require(group: Group[E], value: object, role: str) -> E:
    """The value, if it is the group's. Otherwise a `TypeError` says what `role` had to be.

    >>> import pairing
    >>> require(pairing.curve("toy_bn").G1, 5, "the key")
    Traceback (most recent call last):
    TypeError: the key must be a G1 point of toy_bn, not int
    """
    return group._require(value, role)
