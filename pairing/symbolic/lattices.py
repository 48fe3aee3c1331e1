"""Short vectors c of polynomials in the seed with Σ c_i·λ^i ≡ 0 (mod r).

For λ = p they give optimal pairings and GLS decompositions; for the eigenvalue of the curve's
automorphism, GLV decompositions.
"""

from __future__ import annotations

from itertools import count

from flint import fmpq_mat, fmpq_poly, fmpz_mat

from pairing.symbolic.families import Family, as_family
from pairing.symbolic.polynomials import (
    Expression,
    Vector,
    X,
    integer_vectors,
    padded,
    small_combinations,
    to_sympy,
)

_GENERIC_SEED = 2**61 - 1


def optimal_vector(family: Family | str) -> tuple[Expression, ...]:
    """The coefficients c_i of an optimal ate pairing (Vercauteren, "Optimal pairings").

    Each entry that depends on the seed costs a Miller loop. So among the short vectors that give
    a non-degenerate pairing, this takes one with the fewest such entries.

    >>> optimal_vector("bn")
    (6*u + 2, 1, -1, 1)
    """
    family = as_family(family)
    n = family._cyclotomic.degree()
    for degree in range(family._r.degree() + 1):
        basis = _relations(family, family._p, n, degree)
        vectors = [_entries(v, n) for v in small_combinations(basis)] if basis else []
        for c in sorted(vectors, key=_loop_cost):
            if _is_non_degenerate(family, c):
                return tuple(to_sympy(entry, family.symbol) for entry in _trimmed(c))
    raise ValueError(f"no short vector of {family.name} gives a non-degenerate pairing")


def gls_basis(family: Family | str) -> list[tuple[Expression, ...]]:
    """φ(k) short independent vectors for λ = p, the eigenvalue of Frobenius on G2 and GT."""
    family = as_family(family)
    return _basis(family, family._p, family._cyclotomic.degree())


def glv_basis(family: Family | str) -> tuple[Expression, list[tuple[Expression, ...]]]:
    """The eigenvalue λ on G1 of an automorphism of order 3 or 4, and two short vectors for it."""
    family = as_family(family)
    D, y, r = family.discriminant, family._cm[1], family._r
    if D not in (1, 3):
        raise ValueError(f"GLV needs the discriminant 1 or 3, not {D}")
    _, inverse_of_y, _ = y.xgcd(r)
    root = (family._t - 2) * inverse_of_y % r  # (t − 2)² ≡ −D·y², since r divides p + 1 − t
    λ = root if D == 1 else (root - 1) / 2
    return to_sympy(λ, family.symbol), _basis(family, λ, 2)


def _relations(family: Family, λ: fmpq_poly, n: int, degree: int) -> list[Vector]:
    """A reduced basis of the vectors of at most this degree, each as its integer coefficients."""
    family._check_size()
    r, powers = family._r, [fmpq_poly([1])]
    while len(powers) < n:
        powers.append(powers[-1] * λ % r)
    images = [padded(X**j * power % r, r.degree()) for power in powers for j in range(degree + 1)]
    kernel, dimension = fmpq_mat(images).numer_denom()[0].transpose().nullspace()
    return integer_vectors(kernel.transpose().tolist()[:dimension]) if dimension else []


def _entries(vector: Vector, n: int) -> list[fmpq_poly]:
    """The n polynomials, with the sign that makes the first of the highest degree positive."""
    step = len(vector) // n
    c = [fmpq_poly(list(vector[i : i + step])) for i in range(0, len(vector), step)]
    top = max(c, key=fmpq_poly.degree)
    return c if top[top.degree()] > 0 else [-entry for entry in c]


def _trimmed(c: list[fmpq_poly]) -> list[fmpq_poly]:
    return c[: 1 + max(i for i, entry in enumerate(c) if entry)]


def _loop_cost(c: list[fmpq_poly]) -> tuple[int, ...]:
    degrees = [entry.degree() for entry in c if entry.degree() > 0]
    size = sum(abs(int(x.p)) for entry in c for x in entry.coeffs())
    return len(degrees), sum(degrees), size, len(_trimmed(c)), -c[0].degree()


def _is_non_degenerate(family: Family, c: list[fmpq_poly]) -> bool:
    """Theorem 1's condition: m·k·p^(k−1) ≢ ((p^k − 1)/r)·Σ i·c_i·p^(i−1), for m·r = Σ c_i·p^i."""
    p, r, k = family._p, family._r, family.k
    m = sum((entry * p**i for i, entry in enumerate(c)), fmpq_poly()) // r
    slope = sum((i * entry * p ** (i - 1) for i, entry in enumerate(c) if i), fmpq_poly())
    return bool((m * k * p ** (k - 1) - (p**k - 1) // r * slope) % r)


def _basis(family: Family, λ: fmpq_poly, n: int) -> list[tuple[Expression, ...]]:
    chosen: list[list[fmpq_poly]] = []
    for degree in count():
        for vector in _relations(family, λ, n, degree):
            rows = [*chosen, _entries(vector, n)]
            if fmpz_mat([[x(_GENERIC_SEED).p for x in row] for row in rows]).rank() == len(rows):
                chosen = rows
        if len(chosen) == n:
            break
    return [tuple(to_sympy(entry, family.symbol) for entry in row) for row in chosen]
