"""The formulas of a curve that a user can replace, and fitting a replacement into its place."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import partial
from inspect import signature
from typing import Any, NamedTuple, TypeAlias

from pairing.families.scheme import Scheme
from pairing.fields import Cyclotomic, Element, Field
from pairing.fields.compressed import Compressed
from pairing.fields.cyclotomic import plain_square, squaring_in
from pairing.fields.extension import ExtensionField
from pairing.fields.quadratic import Quadratic
from pairing.formula import formula, operation, phase
from pairing.formula.arguments import require_parameters
from pairing.formula.counting import note
from pairing.formula.policy import reducing_degree
from pairing.formula.structure import take_apart
from pairing.formula.swaps import Swap, Swaps
from pairing.miller.lines import Line
from pairing.miller.sparse import SPARSE_PRODUCTS

Function: TypeAlias = Callable[..., Any]

PHASES = ("Miller loop", "easy part", "hard part")


class Replaceable(NamedTuple):
    """One name of `Curve.formulas`."""

    shown: Function
    """The function that the curve runs."""
    sites: Mapping[Function, Callable[[Function], Function]]
    """Each formula that the name stands for, with what fits a user's function into its place."""
    field: Field | None = None
    phase: str | None = None
    """The phase of a pairing in which it runs, if there is only one."""


def replaceables(scheme: Scheme) -> dict[str, Replaceable]:
    """The curve's formulas, from the bottom of the tower up."""
    tower = scheme.tower
    found: dict[str, Replaceable] = {}
    helper = [tower.sextic.Fq2] if tower.sextic else []
    for F in sorted([*tower.top.subfields, tower.top, *helper], key=lambda F: F.degree):
        if isinstance(F, ExtensionField):
            found |= _of_field(F, is_helper=F in helper)

    def add(name: str, function: Function, phase: str, fit: Callable[[Function], Function]) -> None:
        found[name] = Replaceable(function, {function: fit}, phase=phase)

    for name, function in scheme.loop_formulas.items():
        fit = partial(_whole_loop, tower.top) if name == "miller_loop" else _step
        add(name, function, "Miller loop", fit)
    if tower.degree in SPARSE_PRODUCTS:
        add("sparse_mul", SPARSE_PRODUCTS[tower.degree], "Miller loop", _sparse_product)
    square = squaring_in(tower)
    # Without a shortcut, what is counted is the field's own square.
    add("cyclotomic_sqr", square, "hard part", _in_subgroup if square is plain_square else _square)
    if tower.sextic:
        add("compressed_sqr", Compressed.square, "hard part", _compressed_square)
    for convention, part in scheme.hard_parts.items():
        name = "hard_part" if convention == "exact" else "fast_hard_part"
        add(name, part.power, "hard part", _in_subgroup)
    return found


def _of_field(F: ExtensionField, is_helper: bool) -> dict[str, Replaceable]:
    kind: Any = F.element_class

    def fit(*counted: str, wide: bool) -> Callable[[Function], Function]:
        def fitted(function: Function) -> Function:
            @operation(*counted)
            def as_given(*factors: Element) -> Element:
                result = _element_of(F, function(*factors))
                return result if wide else result.reduce()

            def product(*factors: Element) -> Element:
                result, policy = as_given(*factors), reducing_degree.get()
                if result.wide or not wide:
                    return result
                if policy in (0, F.degree):  # otherwise the policy has reduced it, in a subfield
                    note(F.name, "reduce")
                return result if policy else result.widened()

            return product

        return fitted

    square, squares = kind.square_wide, {kind.square_wide: fit("sqr", wide=True)}
    if kind is Quadratic and F.degree > 2:  # a square that is reduced at once has its own formula
        squares[kind.complex_square] = fit("sqr", "reduce", wide=False)
        square = square if is_helper else kind.complex_square
    elif F.p == 2:
        square = kind.square
        squares[square] = fit("sqr", wide=False)
    return {
        f"{F.name}.mul": Replaceable(kind.mul_wide, {kind.mul_wide: fit("mul", wide=True)}, F),
        f"{F.name}.sqr": Replaceable(square, squares, F),
    }


def _whole_loop(top: Field, function: Function) -> Function:
    @phase("Miller loop")
    def loop(*arguments: Any) -> Element:
        return _element_of(top, function(*arguments)).reduce()

    return loop


def _step(function: Function) -> Function:
    @phase("Miller loop")
    def step(*arguments: Any) -> tuple[Any, ...]:
        result = function(*arguments)
        if not isinstance(result, tuple):
            raise TypeError(
                "the formula for a step must give a tuple with the new point and its line, as the "
                f"curve's own does, not {type(result).__name__}"
            )
        return result

    return step


def _compressed_square(function: Function) -> Function:
    @operation("compressed_sqr")
    def square(g: Compressed) -> Compressed:
        result = function(g)
        if not isinstance(result, Compressed):
            raise TypeError(f"the formula must give a Compressed, not {type(result).__name__}")
        return result

    return square


def _sparse_product(function: Function) -> Function:
    @operation("sparse_mul")
    def product(f: Element, line: Line) -> Element:
        return _element_of(f.field, function(f, line)).reduce()

    return product


def _square(function: Function) -> Function:
    return operation("cyclotomic_sqr")(_in_subgroup(function))


def _in_subgroup(function: Function) -> Function:
    """Let a function of a `Cyclotomic` give another, or a plain element of the field."""

    def power(g: Cyclotomic, *more: int) -> Cyclotomic:
        result = function(g, *more)
        value = result.value if isinstance(result, Cyclotomic) else result
        return g.with_value(_element_of(g.field, value).reduce())

    return power


def _element_of(F: Field, result: object) -> Element:
    """The result of a user's function. If only some coefficients are wide, all are made wide."""
    if not isinstance(result, Element) or result.field != F:
        found = (
            f"one of {result.field.name}" if isinstance(result, Element) else type(result).__name__
        )
        raise TypeError(f"the formula must give an element of {F.name}, not {found}")
    leaves = take_apart(result)[1]
    if len({leaf.wide for leaf in leaves}) > 1:
        return F.from_coefficients([leaf.widened() for leaf in leaves])
    return result


def swaps_for(scheme: Scheme, formulas: Mapping[str, Function], only_in: str | None) -> Swaps:
    """The swaps that put these functions in place of the curve's own."""
    if not isinstance(formulas, Mapping):
        raise TypeError("formulas is a dictionary, as in {'Fp2.mul': my_product}")
    if only_in is not None and only_in not in PHASES:
        raise ValueError(
            f"a pairing has the phases {', '.join(map(repr, PHASES))}, not {only_in!r}"
        )
    known, swaps = replaceables(scheme), []
    for name, function in formulas.items():
        if name not in known:
            near = get_close_matches(str(name), known, 1)
            advice = f"did you mean {near[0]!r}? " if near else ""
            raise ValueError(
                f"this curve has no formula {name!r}; {advice}it has {', '.join(known)}"
            )
        if not callable(function):
            raise TypeError(
                f"the formula for {name!r} must be a function, not {type(function).__name__}"
            )
        shown, sites, field, own_phase = known[name]
        own = signature(shown).parameters
        like = f"the curve's own takes {', '.join(own)}"
        require_parameters(f"the formula for {name!r}", function, len(own), like)
        if only_in and own_phase not in (None, only_in):
            raise ValueError(
                f"{name!r} does not run in the phase {only_in!r}, but in {own_phase!r}"
            )
        waits_for = None if name == "miller_loop" else only_in  # the loop begins its own phase
        for site, fit in sites.items():
            original = site.marked  # type: ignore[attr-defined]
            swaps.append(Swap(name, original, formula(fit(function)), field, waits_for))
    return tuple(swaps)
