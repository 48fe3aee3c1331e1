"""What the protocols ask of a curve, and their secrets."""

from __future__ import annotations

import secrets

import gmpy2

import pairing
from pairing.groups import Curve


def prime_order_curve(curve: Curve | str) -> Curve:
    c = curve if isinstance(curve, Curve) else pairing.curve(curve)
    if not gmpy2.is_prime(c.r):
        raise ValueError(f"the order r of {c.name} is not prime, so no protocol is safe on it")
    return c


def secret_scalar(c: Curve) -> int:
    """Uniform in [1, r), from the operating system."""
    return 1 + secrets.randbelow(c.r - 1)
