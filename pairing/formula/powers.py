"""Powers and inverses in any group, whose operations are passed in as functions.

An exponent n is given by its *digits*, lowest first, with n = Σ digits[i]·2^i. Each digit is 0 or
odd, and may be negative. Every digit costs a square, and every one that is not 0 a product too.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import accumulate
from operator import methodcaller, mul
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Unary: TypeAlias = Callable[[T], T]
Binary: TypeAlias = Callable[[T, T], T]
_INVERSE = methodcaller("inverse")


def binary_digits(n: int) -> list[int]:
    """The bits of n ≥ 0, lowest first."""
    return [n >> i & 1 for i in range(n.bit_length())]


def signed_digits(n: int, width: int = 2) -> list[int]:
    """The non-adjacent form (NAF) of n ≥ 0, of width w, lowest digit first.

    Each digit is 0, or odd and below 2^(w−1) in size. Of any w digits in a row, at most one is not
    0.

    >>> signed_digits(7)  # 8 − 1
    [-1, 0, 0, 1]
    """
    digits = []
    while n:
        digit = 0
        if n & 1:
            digit = n % (1 << width)
            if digit >> (width - 1):
                digit -= 1 << width
        digits.append(digit)
        n = (n - digit) >> 1
    return digits


def window_digits(n: int, width: int) -> list[int]:
    """The sliding windows of n ≥ 0: digits that are 0, or odd and below 2^width, lowest first.

    None is negative, so a power by them takes no inverse.
    """
    digits = []
    while n:
        digits.append(n % (1 << width) if n & 1 else 0)
        n = (n - digits[-1]) >> 1
    return digits


def weight(digits: Sequence[int]) -> int:
    """The number of digits that are not 0."""
    return sum(digit != 0 for digit in digits)


@cache
def naf_weight(n: int) -> int:
    """The number of digits that are not 0 in the non-adjacent form of n."""
    return ((3 * abs(n) ^ abs(n)) >> 1).bit_count()


def cheapest_digits(n: int, widths: Sequence[int] = (2, 3, 4, 5)) -> list[int]:
    """The digits of n > 0 on which `power` is cheapest: its bits, or a NAF of one of these widths.

    A square is taken to cost half a product, and an inverse nothing.
    """
    return min([binary_digits(n), *(signed_digits(n, width) for width in widths)], key=_cost)


def cheapest_positive_digits(n: int) -> list[int]:
    """The cheapest digits of n > 0 with none negative, for a group whose inverses are costly."""
    return min((window_digits(n, width) for width in (1, 2, 3, 4)), key=_cost)


def _cost(digits: list[int]) -> int:
    """The cost of `power`, in squares. A product counts as two, and the table is included."""
    table = max(map(abs, digits)) // 2
    return len(digits) + 2 * weight(digits) + 2 * table + (table > 0)


def power(
    x: T, digits: Sequence[int], square: Unary[T], multiply: Binary[T], invert: Unary[T]
) -> T:
    """x^n for n = Σ digits[i]·2^i, from the top digit down, with a table of odd powers."""
    table = odd_powers(x, max(map(abs, digits)), square, multiply)
    return product_of_powers([table], [digits], square, multiply, invert)


def odd_powers(x: T, largest: int, square: Unary[T], multiply: Binary[T]) -> list[T]:
    """x, x³, x⁵, …, x^largest."""
    if largest < 3:
        return [x]
    return list(accumulate([square(x)] * (largest // 2), multiply, initial=x))


def product_of_powers(
    tables: Sequence[Sequence[T]],
    exponents: Sequence[Sequence[int]],
    square: Unary[T],
    multiply: Binary[T],
    invert: Unary[T],
) -> T:
    """Π x_j^(n_j), with one run of squares for all the factors.

    `tables[j]` holds the `odd_powers` of x_j, and `exponents[j]` the digits of n_j.
    """
    factors: list[list[T]] = [[] for _ in max(exponents, key=len)]
    for table, digits in zip(tables, exponents, strict=True):
        known = {  # x^d, for each digit d that occurs
            d: table[d // 2] if d > 0 else invert(table[-d // 2]) for d in sorted({*digits} - {0})
        }
        for place, digit in enumerate(digits):
            if digit:
                factors[place].append(known[digit])

    result = reduce(multiply, factors.pop())
    while factors:
        result = reduce(multiply, factors.pop(), square(result))
    return result


def invert_all(xs: Sequence[T], multiply: Binary[T] = mul, invert: Unary[T] = _INVERSE) -> list[T]:
    """The inverses of n elements, for 3(n − 1) products and one inversion (Montgomery's trick)."""
    prefixes = list(accumulate(xs, multiply))
    remaining = invert(prefixes.pop())  # 1/(x_0 ⋯ x_j), as j falls
    inverses = []
    for x, prefix in zip(reversed(xs[1:]), reversed(prefixes), strict=True):
        inverses.append(multiply(remaining, prefix))
        remaining = multiply(remaining, x)
    return [remaining, *reversed(inverses)]
