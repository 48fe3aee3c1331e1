"""GT, and the Miller values on the way to it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NoReturn, SupportsIndex

from pairing.families.entries import TargetEntries
from pairing.fields import Cyclotomic, Element
from pairing.fields.element import hash_of_coefficients
from pairing.fields.logarithms import logarithm, units
from pairing.fields.quick import quick_copy
from pairing.formula import uncounted
from pairing.formula.arguments import as_bytes, integer
from pairing.formula.caching import cached_property
from pairing.formula.comparing import is_integer
from pairing.formula.counting import note_in_group
from pairing.formula.powers import binary_digits, power
from pairing.groups import bases, encodings, formats
from pairing.groups.batches import each, listed
from pairing.groups.checks import InvalidElementError, check_coefficients
from pairing.groups.coefficients import coefficients
from pairing.groups.group import FixedBase, Group, GroupElement
from pairing.groups.hashing import HashChoice, checked_tag
from pairing.groups.scalars import ScalarLike, scalar
from pairing.groups.values import Space, Value


class _InTopField(Value):
    """A value that is an element of the top field, and that compares as one."""

    __slots__ = ()

    def to_field(self) -> Element:
        """The same value as an `Element` of the field Fq^k, for the arithmetic of `pairing.fields`.

        >>> import pairing
        >>> pairing.curve("toy_ss").GT.generator.to_field()
        7 + 9·i
        """
        return self._space._scheme.top(self._key())

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _InTopField) and type(other) is not type(self):
            raise TypeError(
                "a Miller value is not in GT yet: apply c.final_exponentiation, and then compare"
            )
        return super().__eq__(other) if isinstance(other, Value) else self.to_field() == other

    def __hash__(self) -> int:
        return hash_of_coefficients(self._space._scheme.top, self._key())


class TargetElement(_InTopField, GroupElement):
    """An element of GT: `e * f`, `e / f`, `e ** k`. The identity equals 1.

    >>> import pairing
    >>> e = pairing.curve("toy_bn").GT.generator
    >>> e**3 / e == e * e, e**97 == 1
    (True, True)
    """

    __slots__ = ()
    _space: TargetGroup

    def to_ints(self, basis: str = "tower") -> list[int]:
        """The coefficients over Fp, in one of the group's `bases`. Another raises `ValueError`.

        >>> import pairing
        >>> pairing.curve("toy_ss").GT.generator.to_ints()
        [7, 9]
        """
        return bases.from_tower(self._space._scheme.tower, basis, self._key())

    def to_bytes(self, format: str | None = None) -> bytes:
        """The encoding in one of the group's `formats`. Raises `ValueError` for another format.

        >>> import pairing
        >>> pairing.curve("toy_ss").GT.generator.to_bytes().hex()
        '0709'
        """
        return self._space._to_bytes(self, format)

    def frobenius(self, n: int = 1) -> TargetElement:
        """This element to the power q^n, for any integer n. It is much cheaper than `**`.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> c.GT.generator.frobenius(2) == c.GT.generator ** (c.q**2)
        True
        """
        e = self
        for _ in range(integer("n", n) % self.curve.embedding_degree):
            e = self._space._call(self._space._entries.frobenius, e)
        return e

    def inverse(self) -> TargetElement:
        """The inverse in GT, which every element has.

        >>> import pairing
        >>> e = pairing.curve("toy_bn").GT.generator
        >>> e * e.inverse() == 1
        True
        """
        return self._space._call(self._space._entries.inverse, self)

    def __mul__(self, other: TargetElement) -> TargetElement:
        if isinstance(other, SupportsIndex):
            raise TypeError("GT is written multiplicatively: use e ** k, and c.GT.identity for 1")
        other = self._space._require(other, "each factor")
        note_in_group("GT", "mul")
        return self._space._call(self._space._entries.multiply, self, other)

    def __rmul__(self, other: int) -> TargetElement:
        return self if is_integer(other, 1) else self * other  # type: ignore[operator]

    def __truediv__(self, other: TargetElement) -> TargetElement:
        return self * self._space._require(other, "the divisor").inverse()

    def __pow__(self, exponent: ScalarLike) -> TargetElement:
        return self._space._times(self, exponent, "an exponent")

    def _not_additive(self, other: object = None) -> NoReturn:
        raise TypeError("GT is written multiplicatively: use e * f, e / f and e ** -1")

    __add__ = __radd__ = __sub__ = __rsub__ = __neg__ = _not_additive


class MillerValue(_InTopField):
    """What `c.miller_loop` gives. `c.final_exponentiation` takes it to GT.

    It has `f * g`, `f / g` and `f ** k`, which are those of the top field. None of GT's shortcuts
    apply there, so a power costs several times as much as one in GT. A Miller value is fixed only
    up to factors that the final exponentiation removes. Comparing it with an element of GT raises
    `TypeError`.

    >>> import pairing
    >>> c = pairing.curve("toy_bn")
    >>> f = c.miller_loop(c.G1.generator, c.G2.generator)
    >>> c.final_exponentiation(f * f) == c.GT.generator ** 2
    True
    """

    __slots__ = ()

    def __mul__(self, other: MillerValue) -> MillerValue:
        other = self._space._require(other, "each factor")
        note_in_group("GT", "mul")
        return self._times(other)

    def _times(self, other: MillerValue) -> MillerValue:
        F = self._space
        product: MillerValue = F._call(F._runner.entries.multiply, self, other)
        return product

    def __rmul__(self, other: int) -> MillerValue:
        return self if is_integer(other, 1) else NotImplemented  # for math.prod()

    def inverse(self) -> MillerValue:
        """The inverse in the top field.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> f = c.miller_loop(c.G1.generator, c.G2.generator)
        >>> f * f.inverse() == 1
        True
        """
        F = self._space
        inverse: MillerValue = F._call(F._runner.entries.invert, self)
        return inverse

    def __truediv__(self, other: MillerValue) -> MillerValue:
        divisor: MillerValue = self._space._require(other, "the divisor")
        return self * divisor.inverse()

    def __rtruediv__(self, other: int) -> MillerValue:
        return self.inverse() if is_integer(other, 1) else NotImplemented

    def __pow__(self, exponent: ScalarLike) -> MillerValue:
        F, times = self._space, MillerValue._times
        k = scalar("an exponent", exponent, self.curve.r)
        note_in_group("GT", "power")
        n = abs(k) % (F._scheme.top.order - 1)  # not modulo r, since this value is not in GT
        if n == 0:
            one: MillerValue = F._load(F._scheme.top.one.to_ints())
            return one
        f = self if k > 0 else self.inverse()
        return power(f, binary_digits(n), lambda x: times(x, x), times, MillerValue.inverse)


class TargetGroup(Group[TargetElement]):
    """GT, where a pairing takes its values: the r-th roots of unity in the field Fq^k.

    >>> import pairing
    >>> c = pairing.curve("toy_bn")
    >>> c.GT.generator == c.pair(c.G1.generator, c.G2.generator)
    True
    """

    def __init__(self, curve: Any) -> None:
        self._entries: TargetEntries = curve._runner.entries.GT
        super().__init__(curve, "GT", "GT element", TargetElement)
        self._loops, self._residual = self._entries.loops, self._entries.residual

    @cached_property
    def identity(self) -> TargetElement:
        return self._load(self._scheme.top.one.to_ints())

    @cached_property
    def generator(self) -> TargetElement:
        """The pairing of the two generators."""
        with uncounted():
            e: TargetElement = self.curve.pair(self.curve.G1.generator, self.curve.G2.generator)
        return e

    @property
    def formats(self) -> list[str]:
        """The names of the encodings. The first is the default."""
        return list(self._formats)

    @property
    def bases(self) -> list[str]:
        """The bases that `from_ints` and `to_ints` take. The first is the default."""
        return bases.names(self._scheme.tower)

    @property
    def modulus(self) -> list[int]:
        """The monic polynomial of w over the base field, with the lowest coefficient first.

        The "flat" basis is 1, w, …, w^(k−1) modulo this polynomial.

        >>> import pairing
        >>> pairing.curve("toy_bn").GT.modulus
        [5, 0, 0, 0, 0, 0, 99, 0, 0, 0, 0, 0, 1]
        """
        return bases.flat_modulus(self._scheme.tower)

    def from_ints(self, ints: Iterable[Any], basis: str = "tower") -> TargetElement:
        """The element with these coefficients, in one of the group's `bases`.

        Length, range and subgroup are checked, and `InvalidElementError` names the check that
        fails. The numbers may be nested, or in decimal or hexadecimal text.

        >>> import pairing
        >>> pairing.curve("toy_ss").GT.from_ints([1, 0]).is_identity
        True
        """
        given, top, worker = coefficients(ints), self._scheme.top, self._runner.worker()
        note_in_group("GT", "decode")
        check_coefficients("a GT element", given, top.degree, top.q)
        numbers = bases.to_tower(self._scheme.tower, basis, given)
        # The test of the order takes shortcuts that are right in the cyclotomic subgroup only.
        if not any(numbers) or not worker.is_zero(
            worker.call(
                self._entries.equation, worker.load(self._runner.entries.miller_value, numbers)
            )
        ):
            message = f"not in the subgroup GT of {self.curve.name}, nor in the cyclotomic subgroup"
            raise InvalidElementError("subgroup", message)
        return self._in_subgroup(self._load(numbers))

    def from_bytes(self, data: Any, format: str | None = None) -> TargetElement:
        """The element whose `to_bytes(format)` is `data`. Other bytes raise `InvalidElementError`.

        >>> import pairing
        >>> GT = pairing.curve("toy_bn").GT
        >>> GT.from_bytes(GT.generator.to_bytes()) == GT.generator
        True
        """
        chosen, given = self._format(format), as_bytes("data", data)
        return formats.decoded(lambda x: self.from_ints(x.decode(given)), chosen, self._formats)

    def msm(
        self,
        elements: Iterable[TargetElement | FixedBase[TargetElement]],
        exponents: Iterable[ScalarLike],
    ) -> TargetElement:
        """The product of powers Π elements[j]^exponents[j].

        A table from `precompute` may stand for any element. Raises `ValueError` if the lengths
        differ, and `TypeError` for an element of another group.

        >>> import pairing
        >>> GT = pairing.curve("toy_bn").GT
        >>> GT.msm([GT.generator, GT.generator**2], [3, 4]) == GT.generator**11
        True
        """
        return self._msm(elements, exponents)

    def hash(
        self, message: Any, dst: Any, *, hash: str | None = None, k: int | None = None
    ) -> TargetElement:
        """Hash bytes to an element of GT whose logarithm nobody knows.

        It is `hash_to_field` into the top field, in tower order, and then the power by
        (q^k − 1)/r; 0 is taken as 1. No standard defines such a hash. The arguments and errors
        are those of `G1.hash`.

        >>> import pairing
        >>> pairing.curve("toy_ss").GT.hash(b"hello", b"my application").order()
        11
        """
        return self.hash_many([as_bytes("message", message)], dst, hash=hash, k=k)[0]

    def hash_many(
        self, messages: Iterable[Any], dst: Any, *, hash: str | None = None, k: int | None = None
    ) -> list[TargetElement]:
        """`hash` of each message. An error names the index.

        >>> import pairing
        >>> GT = pairing.curve("toy_bn").GT
        >>> GT.hash_many([b"a", b"b"], b"tag") == [GT.hash(b"a", b"tag"), GT.hash(b"b", b"tag")]
        True
        """
        texts = each(partial(as_bytes, "a message"), listed("the messages", messages))
        choice, tag = HashChoice.on(self._scheme.plan, hash, k), checked_tag(dst)
        top, entries, worker = self._scheme.top, self._runner.entries, self._runner.worker()
        note_in_group("GT", "hash", len(texts))
        rows = [choice.to_field(text, tag, top.q, top.degree, 1)[0] for text in texts]
        units = [ints if any(ints) else top.one.to_ints() for ints in rows]
        values = worker.load_many(entries.miller_value, units)
        powers = self._all_received(
            worker, worker.call_many(entries.final["exact"], [*zip(values)])
        )
        plan = self._scheme.plan
        if plan.m > 1:  # there the final exponent is (q^k − 1)/n, for a curve of n points
            return [self._combine([e], [plan.order // plan.r]) for e in powers]
        return powers

    def _all_decoded(self, items: Sequence[Any], format: str | None) -> list[TargetElement] | None:
        codec, worker = self._format(format), self._runner.worker()
        rows = [codec.decode(as_bytes("data", data)) for data in items]
        if not all(any(ints) and max(ints) < self.curve.q for ints in rows):
            return None
        values = worker.load_many(self._runner.entries.miller_value, rows)
        if not all(map(worker.is_zero, worker.call_many(self._entries.equation, [*zip(values)]))):
            return None
        elements = self._all_received(self._engine, self._engine.load_many(self._kind, rows))
        return elements if self._all_in_subgroup(elements) else None

    def _logarithm(self, x: TargetElement, base: TargetElement) -> int:
        field, copy = quick_copy(self._scheme.top)
        return logarithm(units(field)[0], copy(x.to_field()), copy(base.to_field()), [self.order])

    def _from_readable(self, value: Any) -> TargetElement:
        element = value.value if isinstance(value, Cyclotomic) else value
        if not isinstance(element, Element | SupportsIndex):
            raise TypeError
        return self.from_ints(self._scheme.top(element).to_ints())

    @cached_property
    def _formats(self) -> dict[str, encodings.TargetFormat]:
        return formats.target_formats(self._scheme)

    def _format(self, name: str | None) -> encodings.TargetFormat:
        return formats.chosen(self._formats, name, f"a GT element of {self.curve.name}")

    def _to_bytes(self, x: TargetElement, format: str | None) -> bytes:
        return self._format(format).encode(x._key())


class MillerValues(Space[MillerValue]):
    """The top field without 0."""

    def __init__(self, curve: Any) -> None:
        super().__init__(
            curve, "F", curve._runner.entries.miller_value, "Miller value", MillerValue
        )

    def from_ints(self, ints: Iterable[SupportsIndex]) -> MillerValue:
        numbers, top = coefficients(ints), self._scheme.top
        check_coefficients("a Miller value", numbers, top.degree, top.q)
        if not any(numbers):
            raise InvalidElementError("range", "a Miller value is not 0")
        return self._load(numbers)
