"""The ring Z[φ] with φ² + φ + 1 = 0: the endomorphisms of an ordinary curve y² = x³ + b.

The points over a field are a copy of this ring modulo π − 1, where π is that field's Frobenius map.
So whether a shortcut is right on every point is a question of divisibility.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Eisenstein:
    """a + b·φ."""

    a: int
    b: int = 0

    def __add__(self, other: Eisenstein) -> Eisenstein:
        return Eisenstein(self.a + other.a, self.b + other.b)

    def __neg__(self) -> Eisenstein:
        return Eisenstein(-self.a, -self.b)

    def __sub__(self, other: Eisenstein) -> Eisenstein:
        return self + -other

    def __mul__(self, other: Eisenstein) -> Eisenstein:
        a, b, c, d = self.a, self.b, other.a, other.b
        return Eisenstein(a * c - b * d, a * d + b * c - b * d)

    def __pow__(self, n: int) -> Eisenstein:
        result = Eisenstein(1)
        for _ in range(n):
            result *= self
        return result

    @property
    def norm(self) -> int:
        """The degree of the endomorphism, which is the size of its kernel if it is separable."""
        return self.a**2 - self.a * self.b + self.b**2

    def __floordiv__(self, other: Eisenstein) -> Eisenstein:
        """The quotient, rounded."""
        n, scaled = other.norm, self * Eisenstein(other.a - other.b, -other.b)
        return Eisenstein((2 * scaled.a + n) // (2 * n), (2 * scaled.b + n) // (2 * n))

    def __mod__(self, other: Eisenstein) -> Eisenstein:
        return self - self // other * other

    def gcd(self, other: Eisenstein) -> Eisenstein:
        x, y = self, other
        while y.norm:
            x, y = y, x % y
        return x
