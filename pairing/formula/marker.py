"""The `@formula` marker, and the one way in which a formula may branch on a value.

To compile a formula, a backend *traces* it: it runs the function on placeholders, and records each
operation. A placeholder has no value, so a plain `if` could not test it. `if_zero` can, since it
lets the backend record both branches.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from pairing.formula.swaps import swap_for, swaps_in_force

P = ParamSpec("P")
T = TypeVar("T")


class Recorder(Protocol):
    """What a tracer supplies. While one is set, formulas and `if_zero` hand their work to it."""

    def call(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T: ...

    def branch(self, tested: list[Any], zero: Callable[[], T], nonzero: Callable[[], T]) -> T: ...


recorder: ContextVar[Recorder | None] = ContextVar("recorder", default=None)


def formula(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function as a formula. The marked function takes and gives what the plain one does.

    A backend traces a formula once for each *shape* of its arguments, which is all about them but
    the values of their field elements, and reuses that trace at every call. So a formula must have
    no side effects, must get its field elements from its arguments or from constants, and may test
    their values only with `if_zero`. Its other arguments must be hashable. Passing a keyword-only
    argument raises `TypeError` while the formula is traced or any formula is swapped.

    >>> from pairing.fields import PrimeField
    >>> @formula
    ... def sum_of_squares(a, b):
    ...     return (a @ a + b @ b).reduce()
    >>> F = PrimeField(103)
    >>> sum_of_squares(F(3), F(4))
    25
    """

    plain: Callable[..., T] = function

    @wraps(function)
    def marked(*arguments: Any, **keywords: Any) -> T:
        active, swaps = recorder.get(), swaps_in_force.get()
        if active is None and not swaps:
            return plain(*arguments, **keywords) if keywords else plain(*arguments)
        arguments = _by_position(function, arguments, keywords) if keywords else arguments
        if swaps and (swap := swap_for(marked, arguments)):
            return cast(T, swap.run(arguments))
        return active.call(function, arguments) if active else plain(*arguments)

    marked.marked = marked  # type: ignore[attr-defined]  # outer decorators copy this attribute
    return cast("Callable[P, T]", marked)


def _by_position(
    function: Callable[..., object], arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[Any, ...]:
    """All the arguments of a call in one tuple, which is how tracers and swaps take them."""
    bound = signature(function).bind(*arguments, **keywords)
    bound.apply_defaults()
    if bound.kwargs:
        raise TypeError(f"the formula {function.__name__} has keyword-only parameters")
    return bound.args


def if_zero(tested: object, zero: Callable[[], T], nonzero: Callable[[], T]) -> T:
    """`zero()` if the field element `tested` is 0, else `nonzero()`.

    `tested` may also be a tuple of elements, which counts as 0 if every one of them is. Only the
    branch that is taken runs and is counted. Both must give values of the same shape, such as two
    elements of one field. Raises `TypeError` if `tested` is anything else, such as a point, or if a
    branch is not a function.

    >>> from pairing.fields import PrimeField
    >>> def inverse_or_0(x):
    ...     return if_zero(x, lambda: x, lambda: 1 / x)
    >>> F = PrimeField(103)
    >>> inverse_or_0(F(2)), inverse_or_0(F(0))
    (52, 0)
    """
    if not (callable(zero) and callable(nonzero)):
        raise TypeError("the branches are functions, as in if_zero(x, lambda: a, lambda: b)")
    elements, active = _elements(tested), recorder.get()
    if active is not None:
        return active.branch(elements, zero, nonzero)
    return nonzero() if any(elements) else zero()


def _elements(tested: object) -> list[Any]:
    if isinstance(tested, tuple | list):
        return [element for part in tested for element in _elements(part)]
    if not hasattr(tested, "coefficients") and not isinstance(tested, int):
        raise TypeError(
            f"if_zero tests a field element or a tuple of them, not {type(tested).__name__}; "
            "for a projective point, test its Z"
        )
    return [tested]
