"""What all fields and their elements share: the operators, and the mixing of unlike operands.

A *tower* is a list of fields, each an extension of the one before, such as Fp, Fp2, Fp6, Fp12. Its
*bottom field* is the first: Fp, or GF(p^m) in characteristics 2 and 3. An element has coefficients
in the field just below, and so on down. Listing its lowest coefficient in full, then the next, is
*tower order*: (a + b·i) + (c + d·i)·v + … gives a, b, c, d, ….

An element is single-width, or *wide*: a product that has not been reduced yet. `a * b` is the usual
product. `a @ b` is the wide one, and wide values can be added before one `.reduce()` brings them
back. That is lazy reduction. A wide value cannot be multiplied by an element or inverted, nor added
to a single-width one; trying raises `TypeError`.
"""

from __future__ import annotations

import secrets
from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from operator import index, mul
from random import Random
from typing import Self, SupportsIndex, TypeAlias

from pairing.fields.logarithms import NoLogarithmError, logarithm, order_of, units
from pairing.fields.quick import quick_copy
from pairing.formula import if_zero
from pairing.formula.caching import cached_property
from pairing.formula.comparing import Exact, as_integer, is_integer
from pairing.formula.display import abbreviate
from pairing.formula.policy import reducing_degree
from pairing.formula.powers import binary_digits, power

Operand: TypeAlias = "Element | int"
ElementLike: TypeAlias = "Element | SupportsIndex | Iterable[SupportsIndex]"
"""What a field can make an element from: an element, an integer, or integer coefficients."""

SMALL = 32
"""Up to this size, an integer multiplies an element by doubling and adding."""
MAX_LISTED = 2**24
"""Up to this size, a field's elements or a curve's points can all be listed."""


class Field:
    """A finite field of q^degree elements, where q = p^m is the size of its bottom field.

    Construct one through a subclass, such as `PrimeField`. It passes in the field just below,
    `base`, and an `identity`, such as its modulus, that tells it from other extensions of that
    degree. `order` is the number of elements, and `subfields` lists the tower below, bottom first.

    Calling a field makes an element. `F(3)` is an integer's image, `F(x)` embeds an element of a
    subfield, and `F([c0, c1, ...])` takes all the coefficients over the bottom field, in tower
    order. A list of the wrong length raises `ValueError`, and any other argument `TypeError`.

    >>> from pairing.fields import PrimeField, QuadraticField
    >>> Fp2 = QuadraticField(PrimeField(103), -1)
    >>> Fp2.order, Fp2(-1), Fp2([3, 4])
    (10609, 102, 3 + 4·i)
    """

    def __init__(
        self, p: int, degree: int, base: Field | None, identity: Hashable, m: int = 1
    ) -> None:
        self.p = p
        self.m: int = base.m if base else m
        self.q: int = p**self.m
        self.degree = degree
        self.order: int = self.q**degree
        self.name = ("Fp" if self.m == 1 else "Fq") + ("" if degree == 1 else str(degree))
        self.subfields: tuple[Field, ...] = (*base.subfields, base) if base else ()
        self._identity = (p, degree, base, identity)
        self._hash = hash(self._identity)

    @abstractmethod
    def _from_ints(self, ints: Sequence[int]) -> Element: ...

    def element(self, *coefficients: Element) -> Element:
        """The element with these coefficients over the field just below, lowest first.

        They are elements, not integers. An `int`, or the wrong number of coefficients, raises
        `TypeError`.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2.element(Fp2.bottom(3), Fp2.bottom(4))
        3 + 4·i
        """
        if len(coefficients) != 1 or not isinstance(coefficients[0], Element):
            raise TypeError(f"{self.name}.element takes one element; from an integer n, write F(n)")
        return coefficients[0]

    def from_coefficients(self, coefficients: Sequence[Element]) -> Element:
        """The element with these coefficients, which are in the bottom field and in tower order.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2.from_coefficients([Fp2.bottom(3), Fp2.bottom(4)])
        3 + 4·i
        """
        if not self.subfields:
            return coefficients[0]
        base, n = self.subfields[-1], self.subfields[-1].degree
        starts = range(0, self.degree, n)
        return self.element(*[base.from_coefficients(coefficients[i : i + n]) for i in starts])

    def __call__(self, value: ElementLike) -> Element:
        if isinstance(value, Element):
            return self._embed(value)
        # A numpy array has __index__ too, but only one without dimensions is an integer.
        # `isinstance` with SupportsIndex would take longer than all the rest of this function.
        if hasattr(value, "__index__") and not getattr(value, "ndim", 0):
            return self._from_ints([int(value.__index__()) % self.p] + [0] * (self.degree - 1))
        if isinstance(value, str | bytes) or not isinstance(value, Iterable):
            raise TypeError(f"{self.name} is made from integers, not {type(value).__name__}")
        ints = [index(c) for c in value]
        if len(ints) != self.degree:
            raise ValueError(f"{self.name} takes {self.degree} coefficients, not {len(ints)}")
        return self._from_ints(ints)

    def _embed(self, x: Element) -> Element:
        if x.field == self:
            return x
        if x.field not in self.subfields:
            raise TypeError(f"{x.field} is not a subfield in the tower of {self}")
        base = self.subfields[-1]
        return self.element(base(x), *[base.zero] * (self.degree // base.degree - 1))

    @cached_property
    def zero(self) -> Element:
        """The element 0.

        >>> from pairing.fields import PrimeField
        >>> PrimeField(103).zero - 1
        102
        """
        return self(0)

    @cached_property
    def one(self) -> Element:
        """The element 1.

        >>> from pairing.fields import PrimeField
        >>> PrimeField(103).one / 2
        52
        """
        return self(1)

    @property
    def bottom(self) -> Field:
        """The field at the bottom of the tower.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2.bottom
        Fp (p = 103)
        """
        return self.subfields[0] if self.subfields else self

    def mixes_with(self, other: Field) -> bool:
        """Whether the two fields are equal, or one lies below the other in its tower.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2.mixes_with(PrimeField(103)), Fp2.mixes_with(PrimeField(7))
        (True, False)
        """
        return self == other or other in self.subfields or self in other.subfields

    def random(self, rng: Random | None = None) -> Element:
        """A uniformly random element, drawn from `rng` or else from the operating system.

        >>> from pairing.fields import PrimeField
        >>> PrimeField(103).random(Random(1))
        17
        """
        source = rng or secrets.SystemRandom()
        return self([source.randrange(self.q) for _ in range(self.degree)])

    def elements(self, first: int | None = None) -> Iterator[Element]:
        """Iterate over the elements, from 0, 1, …, p − 1 on. `first` limits how many are given.

        Without `first`, a field of more than 2^24 elements raises `ValueError`.

        >>> from pairing.fields import PrimeField
        >>> list(PrimeField(5).elements())
        [0, 1, 2, 3, 4]
        """
        if first is None and self.order > MAX_LISTED:
            raise ValueError(
                f"{self.name} has {abbreviate(self.order)} elements, and the limit for listing "
                "them all is 2^24; ask for some with first="
            )
        numbers = range(self.order if first is None else min(self.order, index(first)))
        return (self([n // self.q**i % self.q for i in range(self.degree)]) for n in numbers)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Field) and self._identity == other._identity)

    def __hash__(self) -> int:
        return self._hash


class Element(Exact):
    """An element of a finite field, made by calling its `field`. It has `+ - * / ** ==` and `@`.

    The other operand may be an integer, or an element of any field in the same tower. Arithmetic
    across two towers raises `TypeError`, and dividing by 0 raises `ZeroDivisionError`.

    >>> from pairing.fields import PrimeField, QuadraticField
    >>> Fp2 = QuadraticField(PrimeField(103), -1)
    >>> x = Fp2([3, 4])
    >>> x * x + 1, x / x, (x @ x + x @ x).reduce()
    (97 + 24·i, 1, 89 + 48·i)
    """

    __slots__ = ("field",)
    field: Field

    # What each subclass supplies. The operators below make sure that `other` is of the same field.

    @property
    @abstractmethod
    def wide(self) -> bool:
        """Whether this is an unreduced product, or a sum of those.

        >>> from pairing.fields import PrimeField
        >>> a = PrimeField(103)(50)
        >>> (a @ a).wide, (a * a).wide
        (True, False)
        """

    @property
    @abstractmethod
    def coefficients(self) -> tuple[Element, ...]:
        """The coefficients over the field just below, lowest first. In Fp, the element itself.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2([3, 4]).coefficients
        (3, 4)
        """

    @abstractmethod
    def _add(self, other: Self) -> Element: ...

    @abstractmethod
    def _sub(self, other: Self) -> Element: ...

    @abstractmethod
    def __neg__(self) -> Element: ...

    @abstractmethod
    def mul_wide(self, other: Self) -> Element:
        """The product with an element of the same field, unreduced: `self @ other`.

        >>> from pairing.fields import PrimeField
        >>> F = PrimeField(103)
        >>> F(50).mul_wide(F(60))
        wide(3000)
        """

    @abstractmethod
    def square_wide(self) -> Element:
        """The square, unreduced.

        >>> from pairing.fields import PrimeField
        >>> PrimeField(103)(50).square_wide()
        wide(2500)
        """

    @abstractmethod
    def reduce(self) -> Element:
        """The single-width value. If this is one already, nothing is done or counted.

        >>> from pairing.fields import PrimeField
        >>> PrimeField(103)(50).square_wide().reduce()
        28
        """

    def widened(self) -> Element:
        """The same value at double width, so that it can be added to unreduced products.

        It takes no arithmetic, and nothing is counted.

        >>> from pairing.fields import PrimeField
        >>> a = PrimeField(103)(50)
        >>> a @ a + a.widened()
        wide(2550)
        """
        return self.field.element(*[c.widened() for c in self.coefficients])

    @abstractmethod
    def half(self) -> Element:
        """x/2, which is counted as an addition. Raises `ZeroDivisionError` in characteristic 2.

        >>> from pairing.fields import PrimeField
        >>> PrimeField(103)(7).half()
        55
        """

    @abstractmethod
    def inverse(self) -> Element:
        """1/x. Raises `ZeroDivisionError` if x is 0.

        >>> from pairing.fields import PrimeField
        >>> PrimeField(103)(2).inverse()
        52
        """

    @abstractmethod
    def to_ints(self) -> list[int]:
        """The coefficients over the bottom field, as integers in tower order.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2([3, -4]).to_ints()
        [3, 99]
        """

    def _mul(self, other: Self) -> Element:
        return self.mul_wide(other).reduce()

    def square(self) -> Element:
        """x², reduced. `x**2` calls this, while `x * x` takes the general product.

        >>> from pairing.fields import PrimeField
        >>> PrimeField(103)(50).square()
        28
        """
        return self.square_wide().reduce()

    def frobenius(self, n: int = 1) -> Element:
        """The Frobenius map, n times over: x^(q^n), where q is the size of the bottom field.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2([3, 4]).frobenius(), Fp2([3, 4]) ** 103
        (3 + 99·i, 3 + 99·i)
        """
        return self

    def pth_power(self, n: int = 1) -> Element:
        """x^(p^n), which is a linear map. It is `frobenius`, unless the bottom field is GF(p^m).

        >>> from pairing.fields import SmallCharacteristicField
        >>> w = SmallCharacteristicField(3, 5).generator
        >>> w.pth_power(), w.frobenius()
        (w^3, w)
        """
        return self.frobenius(n)

    def conjugate(self) -> Element:
        """The image under the automorphism of order 2. In a `QuadraticField`, t goes to −t.

        Raises `TypeError` except in a `QuadraticField`, or a `PolynomialField` of even degree.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2([3, 4]).conjugate()
        3 + 99·i
        """
        raise TypeError(f"{self.field.name} is not built as a quadratic extension")

    def norm(self) -> Element:
        """The norm to the field just below: the product of x and its conjugates over that field.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2([3, 4]).norm()
        25
        """
        return self

    def parity(self) -> Element:
        """The sign that RFC 9380 calls sgn0, as 1 or 0 in Fp.

        It is 1 if the first coefficient that is not 0 is odd. Raises `TypeError` over GF(p^m).

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2([2, 3]).parity(), Fp2([0, 3]).parity()
        (0, 1)
        """
        *lower, sign = [c.parity() for c in self.coefficients]
        # From the top down, each coefficient that is not 0 overrides the sign with its own.
        for c, own in reversed(list(zip(self.coefficients, lower, strict=False))):
            sign = if_zero(c, lambda: sign, lambda: own)  # noqa: B023
        return sign

    def other_conjugates(self) -> Element:
        """The product of the conjugates of x over the field just below, leaving out x itself.

        Raises `TypeError` in the bottom field.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2([3, 4]).other_conjugates() * Fp2([3, 4])
        25
        """
        return self.conjugate()

    def adjugate_and_norm(self) -> tuple[Element, Element]:
        """`other_conjugates()`, which we call the *adjugate*, and `norm()`. 1/x is their quotient.

        Raises `TypeError` in the bottom field.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2([3, 4]).adjugate_and_norm()
        (3 + 99·i, 25)
        """
        return self.conjugate(), self.norm()

    def _scale(self, factor: Element, wide: bool) -> Element:
        """The product with an element of a proper subfield."""
        raise NotImplementedError

    def _adopt(self, other: Element) -> Element | None:
        """`other`, which is of this field but of another class, as one of this class; or None.

        This is how a constant joins the placeholders of a formula that is being traced.
        """
        return None

    # The operators.

    def __add__(self, other: Operand) -> Element:
        if type(other) is type(self) and other.field is self.field:
            return self._add(other)
        if is_integer(other, 0):  # sum() starts from 0
            return self
        if (pair := self._meet(other)) is None:
            return NotImplemented
        a, b = _larger_field_first(*pair)
        if a.field == b.field:
            return a._add(b)
        lowest, *rest = a.coefficients  # b is in a subfield, so only the constant term changes
        return a.field.element(lowest + b, *rest)

    def __sub__(self, other: Operand) -> Element:
        if type(other) is type(self) and other.field is self.field:
            return self._sub(other)
        if (pair := self._meet(other)) is None:
            return NotImplemented
        a, b = pair
        if a.field == b.field:
            return a._sub(b)
        if a.field.degree < b.field.degree:
            return -b + a
        lowest, *rest = a.coefficients
        return a.field.element(lowest - b, *rest)

    def __rsub__(self, other: int) -> Element:
        pair = self._meet(other)
        return NotImplemented if pair is None else pair[1] - pair[0]

    def __mul__(self, other: Operand) -> Element:
        """`a * b`, the reduced product. Within one field, that is `a.mul_wide(b).reduce()`.

        Each class of element writes its own `mul_wide`:

            Fp             `Fp.mul_wide` in `prime.py`
            Fp2 and Fp12   `Quadratic.mul_wide` in `quadratic.py`
            Fp6            `Cubic.mul_wide` in `cubic.py`
            Fp13 and such  `Polynomial.mul_wide` in `karatsuba.py`

        A factor from a subfield multiplies each coefficient (`Extension._scale` in `extension.py`),
        and a small integer is applied by additions (`_multiple`).
        """
        if type(other) is type(self) and other.field is self.field:
            return self._mul(other)
        if hasattr(other, "__index__"):
            return self._multiple(index(other))
        pair = self._meet(other)
        return NotImplemented if pair is None else _mixed_product(*pair, wide=False)

    def __matmul__(self, other: Operand) -> Element:
        """`a @ b`, the product before its reduction. Within one field, that is `a.mul_wide(b)`.

        For Fp2 and Fp12 it is written in `quadratic.py`, for Fp6 in `cubic.py`, and for Fp in
        `prime.py`.
        """
        if type(other) is type(self) and other.field is self.field:
            return self.mul_wide(other)
        pair = self._meet(other)
        return NotImplemented if pair is None else _mixed_product(*pair, wide=True)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Operand) -> Element:
        if hasattr(other, "__index__"):
            if index(other) == 2:
                return self.half()
            if index(other) % self.field.p:  # its inverse is a constant
                return self * pow(index(other), -1, self.field.p)
        pair = self._meet(other)
        return NotImplemented if pair is None else pair[0] * pair[1].inverse()

    def __rtruediv__(self, other: int) -> Element:
        return other * self.inverse() if isinstance(other, SupportsIndex) else NotImplemented

    def __pow__(self, exponent: int) -> Element:
        n = index(exponent)
        if n == 2:
            return self.square()
        if n == 3 == self.field.p:
            return self.pth_power()
        if n == 0:
            return self.field.one
        x = self if n > 0 else self.inverse()
        n = abs(n)
        if n > self.field.order**2:  # x^order = x; keeping n above 0 makes this right for x = 0 too
            n = (n - 1) % (self.field.order - 1) + 1
        return power(x, binary_digits(n), lambda y: y.square(), mul, lambda y: y.inverse())

    def _multiple(self, k: int) -> Element:
        """k·x for an integer k: by doubling and adding if k is small, else by a product."""
        if k == 1:
            return self
        if 1 < k <= SMALL:
            half = self._multiple(k // 2)
            return half + half + self if k % 2 else half + half
        if -SMALL <= k < 0:
            return -self._multiple(-k)
        factor = self.field.bottom(k)
        return self.reduce() @ factor if self.wide else self * factor

    def _meet(self, other: object) -> tuple[Element, Element] | None:
        """Prepare `self` and `other` for an operator, or give None if `other` is of a foreign type.

        An integer becomes an element of the bottom field. The two results lie in one tower, and if
        they lie in one field, they can be passed to each other's `_add` and `mul_wide`.
        """
        if not isinstance(other, Element):
            if not hasattr(other, "__index__"):
                return None
            other = self.field.bottom(other)
        if other.field != self.field:
            if self.field.mixes_with(other.field):
                return self, other
            raise TypeError(f"{self.field} and {other.field} are not in one tower")
        if self.wide != other.wide and reducing_degree.get():
            # A policy (`formula/policy.py`) has reduced one operand early, so reduce the other too.
            return self.reduce()._meet(other.reduce())
        if type(other) is type(self):
            return self, other
        if (adopted := self._adopt(other)) is not None:
            return self, adopted
        if (adopted := other._adopt(self)) is not None:
            return adopted, other
        raise TypeError("a wide value meets a single-width one: call .reduce() on it first")

    # Looking at the value.

    def __bool__(self) -> bool:
        return any(self.to_ints())

    def __eq__(self, other: object) -> bool:
        """An integer stands for its image in the field, so F(−1) == −1 == F(p − 1)."""
        if not isinstance(other, Element):
            number = as_integer(other, "a field element", remedy="make it one first, with F(…)")
            if number is None:
                return NotImplemented
            other = self.field(number)
        a, b = self.lowered(), other.lowered()
        if a.field == b.field:
            return a.to_ints() == b.to_ints()
        if a.field.bottom == b.field.bottom and not a.field.mixes_with(b.field):
            raise TypeError(f"{a.field} and {b.field} are not in one tower, so cannot be compared")
        return False

    def __hash__(self) -> int:
        return hash_of_coefficients(self.field, self.to_ints())

    def multiplicative_order(self) -> int:
        """The least n > 0 with x^n = 1.

        Raises `ValueError` for 0, or if the field's order minus 1 cannot be factored far enough.

        >>> from pairing.fields import PrimeField
        >>> PrimeField(103)(2).multiplicative_order()
        51
        """
        if not self:
            raise ValueError("0 has no multiplicative order")
        x = self.lowered()
        field, copy = quick_copy(x.field)
        group, factors = units(field)
        return order_of(group, copy(x), factors)

    def log(self, base: Operand) -> int:
        """The discrete logarithm: the least n ≥ 0 for which base^n is this element.

        Raises `ValueError` if there is none, or if the order of `base` has a prime factor above
        2^40.

        >>> from pairing.fields import PrimeField
        >>> PrimeField(103)(14).log(5)
        48
        """
        if (pair := self._meet(base)) is None:
            raise TypeError(f"the base must be a field element, not {type(base).__name__}")
        if not all(pair):
            raise ValueError("0 has no logarithm, and is the base of none")
        x, g = (z.lowered() for z in pair)
        if x.field.degree > g.field.degree:
            raise NoLogarithmError
        field, copy = quick_copy(g.field)
        group, factors = units(field)
        return logarithm(group, copy(g.field(x)), copy(g), factors)

    def lowered(self) -> Element:
        """The same value, in the lowest field of the tower that holds it.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2([3, 0]).lowered().field
        Fp (p = 103)
        """
        lowest, *rest = self.coefficients
        return lowest.lowered() if rest and not any(rest) else self


def _larger_field_first(a: Element, b: Element) -> tuple[Element, Element]:
    return (b, a) if a.field.degree < b.field.degree else (a, b)


def _mixed_product(a: Element, b: Element, wide: bool) -> Element:
    """The product of two operands that `_meet` has prepared. One may lie in a subfield."""
    a, b = _larger_field_first(a, b)
    if a.field != b.field:
        return a._scale(b, wide)
    return a.mul_wide(b) if wide else a._mul(b)


def hash_of_coefficients(field: Field, ints: Sequence[int]) -> int:
    """The hash of the element of `field` whose `to_ints()` are `ints`.

    Equal values must have equal hashes, so it is the same in every field of a tower, and in Fp it
    is the hash of the integer. In tower order, embedding an element in a larger field only adds
    zeros at the end, so those are dropped.
    """
    lowest = next(K for K in (*field.subfields, field) if not any(ints[K.degree :]))
    return hash((lowest, *ints[: lowest.degree])) if lowest.subfields else hash(ints[0])
