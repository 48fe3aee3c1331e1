"""Residues and square roots, in any field of a tower."""

from __future__ import annotations

from functools import lru_cache

from pairing.fields.element import Element, Field
from pairing.fields.prime import Fp
from pairing.formula import uncounted


def is_power(x: Element, d: int) -> bool:
    """Whether x is a d-th power, for a prime d.

    Euler's criterion, applied to the norm in the lowest field that has the d-th roots of unity.
    """
    field = x.field
    if not x or (field.order - 1) % d:
        return True
    if field.subfields and (field.subfields[-1].order - 1) % d == 0:
        return is_power(x.norm(), d)
    if d == 2 and isinstance(x, Fp):
        return x.legendre() == 1
    return x ** ((field.order - 1) // d) == 1


def is_square(x: Element) -> bool:
    """Whether x has a square root in its own field."""
    return is_power(x, 2)


def sqrt(x: Element) -> Element:
    """Of the two square roots of x, the one whose list of coefficients is the smaller.

    >>> from pairing.fields import PrimeField
    >>> sqrt(PrimeField(103)(2))
    38
    """
    if not is_square(x):
        raise ValueError(f"{x} is not a square in {x.field.name}")
    if not x:
        return x
    root = _by_norm(x) if len(x.coefficients) == 2 else _tonelli_shanks(x)
    return min(root, -root, key=lambda y: y.to_ints())


def _by_norm(x: Element) -> Element:
    """A root y0 + y1·t in a quadratic extension, from roots in the field below.

    x0 = y0² + β·y1² and ±√N(x) = y0² − β·y1², so y0² is half their sum.
    """
    field, (x0, x1) = x.field, x.coefficients
    if not x1:
        if is_square(x0):
            return field(sqrt(x0))
        t = field.element(x0.field.zero, x0.field.one)
        return t * sqrt(x0 / (t**2).coefficients[0])
    n = sqrt(x.norm())
    candidate = (x0 + n) / 2
    y0 = sqrt(candidate if is_square(candidate) else candidate - n)
    return field.element(y0, x1 / (2 * y0))


def _tonelli_shanks(x: Element) -> Element:
    """A root of a non-zero square. Where the field's order is 3 mod 4, this is one power."""
    s, odd = _split_twos(x.field.order - 1)
    w = x ** (odd // 2)
    root = x * w
    error = root * w  # root² = x·error throughout, and the order of error falls to 1
    if error == 1:
        return root
    z = _two_power_root_of_unity(x.field)
    while error != 1:
        m, probe = 0, error
        while probe != 1:
            m, probe = m + 1, probe**2
        correction = z ** (1 << (s - m - 1))
        s, z = m, correction**2
        root, error = root * correction, error * z
    return root


def _split_twos(n: int) -> tuple[int, int]:
    s = (n & -n).bit_length() - 1
    return s, n >> s


@lru_cache(maxsize=64)
@uncounted()
def _two_power_root_of_unity(field: Field) -> Element:
    # In an extension of even degree all of Fp is square, so the search starts outside it.
    candidates = (field([n] + [1] * (field.degree - 1)) for n in range(field.p))
    non_square = next((z for z in candidates if not is_square(z)), None)
    if non_square is None:
        non_square = next(z for z in field.elements() if not is_square(z))
    return non_square ** _split_twos(field.order - 1)[1]
