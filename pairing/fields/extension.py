"""Extensions K[t]/(t^d − β): all that does not depend on the degree d.

K is the field just below, and β is a *non-residue*: an element of K that is not a d-th power. The
products, squares and inverses are in `quadratic.py`, `cubic.py` and `karatsuba.py`. For the words
*wide* and *tower order*, see `element.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import add, index, neg, sub
from typing import ClassVar

from pairing.fields.constant import Constant
from pairing.fields.element import Element, Field
from pairing.fields.roots import is_power
from pairing.formula import formula, operation, uncounted
from pairing.formula.caching import cached_method, cached_property
from pairing.formula.display import abbreviate, html_table
from pairing.formula.policy import unreduced
from pairing.formula.structure import Composite


class ExtensionField(Field):
    """The field `base`[t]/(t^d − nonresidue), for a prime d. `symbol` is how t is printed.

    A subclass sets d, as `relative_degree`, and the `element_class` that has its formulas.
    `is_binomial` is False in a subclass that allows any modulus.
    """

    relative_degree: int
    is_binomial = True
    element_class: ClassVar[type[Extension]]

    @uncounted()
    def __init__(
        self, base: Field, nonresidue: Element | int | Iterable[int], symbol: str | None = None
    ) -> None:
        d, beta = self.relative_degree, base(nonresidue)
        if base.m > 1:
            raise ValueError(f"extend {base.name} with a PolynomialField")
        if is_power(beta, d):
            what = {2: "a square", 3: "a cube"}.get(d, f"a {d}th power")
            raise ValueError(
                f"{signed_repr(beta)} is {what} in {base.name}, so it cannot be the non-residue"
            )
        super().__init__(base.p, d * base.degree, base, tuple(beta.to_ints()))
        self.base = base
        self.nonresidue = Constant(beta)
        self.symbol = symbol or unused_symbol(base, "ivwzyx"[min(len(base.subfields), 5)])

    def element(self, *coefficients: Element) -> Element:
        if len(coefficients) != self.relative_degree or int in map(type, coefficients):
            raise TypeError(
                f"{self.name}.element takes {self.relative_degree} elements of {self.base.name}; "
                f"from integers, write {self.name}([…])"
            )
        return self.element_class(self, coefficients)

    def _from_ints(self, ints: Sequence[int]) -> Element:
        n = self.base.degree
        return self.element(*(self.base(ints[i : i + n]) for i in range(0, self.degree, n)))

    @cached_property
    def generator(self) -> Element:
        """The adjoined root t. It generates the field over `base`, but need not be primitive.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2.generator, Fp2.generator**2
        (i, 102)
        """
        return self([int(i == self.base.degree) for i in range(self.degree)])

    def generator_power(self, n: int) -> Element:
        """t^n for an integer n, as β^⌊n/d⌋ · t^(n mod d), so that the long power is in a subfield.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2.generator_power(103)
        102·i
        """
        quotient, remainder = divmod(n, self.relative_degree)
        return self.generator**remainder * _long_power(self.nonresidue.value, quotient)

    @uncounted()
    def frobenius_terms(self, n: int, factor: Constant) -> list[tuple[int, Constant]]:
        """The constants of the map x ↦ factor·x^(p^n), for a `factor` in the base field.

        That map takes each power t^j to some γ·t^k, with γ in the base field. Entry j of the list
        is (k, γ). This holds only if the modulus is a binomial t^d − β.

        >>> from pairing.fields import PrimeField, QuadraticField
        >>> Fp2 = QuadraticField(PrimeField(103), -1)
        >>> Fp2.frobenius_terms(1, Constant(Fp2.one))  # 1 ↦ 1, and i ↦ −i
        [(0, 1), (1, 102)]
        """
        image, terms = self._generator_image(n), []
        if sum(map(bool, image.coefficients)) > 1:
            raise TypeError(f"the modulus of {self} is not a binomial t^d − β")
        for j in range(self.relative_degree):
            k = j * self.p**n % self.relative_degree
            terms.append((k, Constant((image**j * factor.value).coefficients[k])))
        return terms

    @cached_method
    def _generator_image(self, n: int) -> Element:
        """t^(p^n). Only t^p takes a long power; each later one is the Frobenius map of the last."""
        if n > 1:
            return self._generator_image(n - 1).frobenius()
        return self.generator_power(self.p**n)

    @cached_method
    def _frobenius_map(self, n: int) -> Callable[[Element], Element]:
        """The map x ↦ x^(p^n), with its constants worked out."""
        return _frobenius_times(self, n, Constant(self.one))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.base, self.base(self.nonresidue.value).to_ints(), self.symbol)

    def __repr__(self) -> str:
        t, beta = self.symbol, signed_repr(self.nonresidue.value)
        exponent = {2: "²", 3: "³"}.get(self.relative_degree, f"^{self.relative_degree}")
        return f"{self.name} = {self.base.name}[{t}], {t}{exponent} = {beta}"


class Extension(Element, Composite):
    """An element Σ c_j·t^j of an extension. The c_j are all single-width or all wide."""

    __slots__ = ("_narrow", "coefficients")
    __match_args__ = ("field", "coefficients")
    field: ExtensionField
    coefficients: tuple[Element, ...]

    def __init__(self, field: ExtensionField, coefficients: tuple[Element, ...]) -> None:
        self.field = field
        self.coefficients = coefficients
        self._narrow: Element | None = None  # the reduced value, if this is only its wide copy

    @property
    def wide(self) -> bool:
        return self.coefficients[0].wide

    @operation("add")
    def _add(self, other: Extension) -> Element:
        return type(self)(self.field, tuple(map(add, self.coefficients, other.coefficients)))

    @operation("add")
    def _sub(self, other: Extension) -> Element:
        return type(self)(self.field, tuple(map(sub, self.coefficients, other.coefficients)))

    @operation("add")
    def __neg__(self) -> Element:
        return type(self)(self.field, tuple(map(neg, self.coefficients)))

    @operation("add")
    def half(self) -> Element:
        return self.field.element(*[c.half() for c in self.coefficients])

    def reduce(self) -> Element:
        if self._narrow is not None:
            return self._narrow
        return self._reduce() if self.coefficients[0].wide else self

    def widened(self) -> Element:
        if self.wide:
            return self
        copy = type(self)(self.field, tuple(c.widened() for c in self.coefficients))
        copy._narrow = self
        return copy

    @operation("reduce")
    def _reduce(self) -> Element:
        return type(self)(self.field, tuple([c.reduce() for c in self.coefficients]))

    @formula
    def _mul(self, other: Extension) -> Element:
        """The reduced product. Its formula is the `mul_wide` of `Quadratic`, `Cubic` or the like.

        It takes one reduction for each coefficient over Fp (Aranha et al., Theorem 1).
        """
        return self.mul_wide(other).reduce()

    @unreduced
    @operation("scale")
    def _scale(self, factor: Element, wide: bool) -> Element:
        return self.field.element(*[c @ factor if wide else c * factor for c in self.coefficients])

    def frobenius(self, n: int = 1) -> Element:
        """The q^n-th power, as Σ c_j^(q^n) · (t^j)^(q^n). It costs products by constants only."""
        n = index(n) % self.field.degree
        return self._frobenius(n) if n else self

    @formula
    @operation("frobenius")
    def _frobenius(self, n: int) -> Element:
        return self.field._frobenius_map(n)(self)

    def to_ints(self) -> list[int]:
        return [n for c in self.coefficients for n in c.to_ints()]

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.field, self.coefficients)

    def __repr__(self) -> str:
        return polynomial_text(self.field.symbol, [repr(c) for c in self.coefficients])

    def _repr_html_(self) -> str | None:
        """In a notebook, an element too long for one line is a table with a row per monomial."""
        return html_table(_rows(self), caption=self.field.name) if len(repr(self)) > 50 else None


def _long_power(x: Element, n: int) -> Element:
    """x^n. If x is one term c·t^j, the work is left to the fields below."""
    field = x.field
    terms = [(j, c) for j, c in enumerate(x.coefficients) if c]
    if isinstance(field, ExtensionField) and len(terms) == 1:
        ((j, c),) = terms
        return field.generator_power(j * n) * _long_power(c.lowered(), n)
    return x ** (n % (field.order - 1))


def _rows(x: Element, monomial: str = "") -> list[tuple[str, str]]:
    if not isinstance(x, Extension) or x.field.degree == 2:
        return [(monomial or "1", repr(x))]
    powers = (_monomial(x.field.symbol, j) for j in range(len(x.coefficients)))
    return [
        row
        for c, power in zip(x.coefficients, powers, strict=True)
        for row in _rows(c, "·".join(filter(None, (power, monomial))))
    ]


def _frobenius_times(field: Field, n: int, factor: Constant) -> Callable[[Element], Element]:
    """The map x ↦ factor·x^(p^n) on the elements of `field`.

    The factor is passed down the tower and merged with each field's constants, so that a
    coefficient is multiplied by one constant and not by one for each field.
    """
    if not (isinstance(field, ExtensionField) and field.is_binomial) or factor.value.field == field:
        return lambda x: factor * x.frobenius(n)
    terms = [(k, _frobenius_times(field.base, n, γ)) for k, γ in field.frobenius_terms(n, factor)]

    def image(x: Element) -> Element:
        images = {k: image_of(c) for c, (k, image_of) in zip(x.coefficients, terms, strict=True)}
        return field.element(*[images[k] for k in sorted(images)])

    return image


def unused_symbol(base: Field, preferred: str) -> str:
    """A letter for a new generator over `base`: the preferred one, unless the tower has used it."""
    used = {getattr(field, "symbol", None) for field in (*base.subfields, base)}
    return next((x for x in preferred + "vwzyxstuabcdefg" if x not in used), preferred)


def signed_repr(x: Element) -> str:
    """An element with coefficients in (−p/2, p/2), as one writes a curve's constants."""
    if isinstance(x, Extension):
        return polynomial_text(x.field.symbol, [signed_repr(c) for c in x.coefficients])
    (n,) = Constant(x).signed_ints
    return abbreviate(n) if n < x.field.p else repr(x)


def _monomial(symbol: str, j: int) -> str:
    return {0: "", 1: symbol, 2: f"{symbol}²"}.get(j, f"{symbol}^{j}")


def polynomial_text(symbol: str, coefficients: Sequence[str]) -> str:
    """A polynomial in `symbol` as text, from the text of its coefficients, lowest first."""
    terms = []
    for j, c in enumerate(coefficients):
        monomial = _monomial(symbol, j)
        if c == "0":
            continue
        if j == 0:
            terms.append(c)
        elif c in ("1", "-1"):
            terms.append(c.removesuffix("1") + monomial)
        elif " " in c:  # the coefficient is itself a sum
            terms.append(f"({c})·{monomial}")
        else:
            terms.append(f"{c}·{monomial}")
    return " + ".join(terms).replace("+ -", "- ") or "0"
