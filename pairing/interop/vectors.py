"""Test vectors for other implementations. `docs/checking.md` defines the file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import gmpy2

from pairing.curves import Affine, Point
from pairing.fields import Element
from pairing.formula import uncounted
from pairing.formula.arguments import integer
from pairing.formula.powers import binary_digits
from pairing.groups import Curve, CurveInternals, GroupPoint, PointGroup
from pairing.groups.checks import InvalidElementError
from pairing.groups.description import describe
from pairing.miller.final import easy_factors, easy_part
from pairing.miller.textbook import line_and_vertical

VERSION = 1
_MOST_CASES = 100_000
_SMALL_PRIMES_BELOW = 20_000
_LONGEST_COFACTOR = 2500  # bits; beyond this, finding points of small order takes minutes


@uncounted()
def known_answers(
    curve: Curve, *, seed: str = "", cases: int = 6, convention: str = "exact", trace: bool = False
) -> dict[str, Any]:
    """Test vectors for a curve, as a dictionary that is ready for JSON (see `docs/checking.md`).

    It has `cases` pairs of points, with their encodings and their pairing in this `convention`, and
    a list of points that a decoder must refuse. The same text `seed` gives the same points. `trace`
    adds each step of the pairings. Raises `ValueError` for an unknown convention, or a number of
    cases that is not from 1 to 100,000.

    >>> import pairing
    >>> vectors = known_answers(pairing.curve("toy_ss"), cases=2)
    >>> vectors["cases"][1]["P"], vectors["cases"][1]["pairing"]
    (['0x1f', '0x12'], ['0x7', '0x9'])
    """
    c = curve
    if not 1 <= integer("cases", cases) <= _MOST_CASES:
        raise ValueError(f"the number of cases must be from 1 to {_MOST_CASES}")
    scalars = islice(_scalars(c, str(seed)), cases)
    return {
        "format": VERSION,
        "curve": c.name,
        "description": describe(CurveInternals(c).scheme),
        "seed": None if c.seed is None else hex(c.seed),
        "p": hex(c.p),
        "r": hex(c.r),
        "g1": _hex(c.G1.generator),
        "g2": _hex(c.G2.generator),
        "convention": convention,
        "random_seed": str(seed),
        "cases": [_case(c, a, b, convention, trace) for a, b in scalars],
        "invalid": [case for G in dict.fromkeys((c.G1, c.G2)) for case in _invalid(G)],
    }


def _hex(x: Any) -> list[str]:
    return [hex(n) for n in x.to_ints()]


def _scalars(c: Curve, seed: str) -> Iterator[tuple[int, int]]:
    def scalar(n: int) -> int:
        message = f"{seed} {n}".encode(errors="surrogateescape")
        return 1 + c.hash_to_scalar(message, b"pairing-lab vectors 1") % (c.r - 1)

    yield from [(scalar(0), scalar(1)), (1, 1), (c.r - 1, 2), (0, 1)]
    for n in range(2, 2 * _MOST_CASES, 2):
        yield scalar(n), scalar(n + 1)


def _case(c: Curve, a: int, b: int, convention: str, trace: bool) -> dict[str, Any]:
    P, Q = a * c.G1.generator, b * c.G2.generator
    case = {
        "a": hex(a),
        "b": hex(b),
        "P": _hex(P),
        "Q": _hex(Q),
        "pairing": _hex(c.pair(P, Q, convention)),
        "P_bytes": {name: P.to_bytes(name).hex() for name in c.G1.formats},
        "Q_bytes": {name: Q.to_bytes(name).hex() for name in c.G2.formats},
    }
    return case | {"trace": _trace(c, P, Q, convention) if a else None} if trace else case


def _trace(c: Curve, P: GroupPoint, Q: GroupPoint, convention: str) -> dict[str, Any]:
    """The pairing in affine coordinates, bit by bit: the one form that has no choices in it."""
    k, scheme = c.embedding_degree, CurveInternals(c).scheme
    is_ate = scheme.walks_in == "G2"
    walker, X = (Q, P.to_affine()) if is_ate else (P, scheme.lifted(Q.to_affine()))
    lifted = scheme.lifted if is_ate else lambda point: point
    has_verticals = k % 2 or not is_ate
    assert isinstance(X, Affine)
    steps: list[dict[str, Any]] = []

    def note(name: str, T: Point, line: Element, f: Element) -> Element:
        line = scheme.top(line)
        steps.append({"step": name, "T": _hex(T), "line": _hex(line), "f": _hex(f)})
        return f

    def chord(A: Point, B: Point) -> Element:
        line, vertical, _ = line_and_vertical(lifted(A), lifted(B), X)
        if has_verticals:
            return line / vertical
        return line if (A + B).to_ints() else scheme.top.one  # the final power removes verticals

    f, total = scheme.top.one, walker.group.identity.to_affine()
    for j, n in enumerate(c.loop or (c.r,)):
        if n == 0:
            continue
        A = T = (c.p**j * walker).to_affine()
        g = scheme.top.one
        for bit in reversed(binary_digits(abs(n))[:-1]):
            line, T = chord(T, T), T + T
            g = note("double", T, line, g**2 * line)
            if bit:
                line, T = chord(T, A), T + A
                g = note("add", T, line, g * line)
        if n < 0:
            line, T = chord(T, -T), -T
            if abs(n) > 1 or k % 2:
                g = note("invert", T, line, (g * line).inverse())
        line, total = chord(total, T), total + T
        f = note("join", total, line, f * g * line) if j else g

    n, terms = easy_factors(k)
    q = "p" if is_ate else "q"
    g = f.frobenius(n) / f
    final = {f"{_power(q, n)} - 1": _hex(g)}
    if terms:
        powers = [j for j, _ in reversed(terms)] + [0]
        is_plain_sum = len({*powers}) == len(powers) and all(sign > 0 for _, sign in terms)
        name = " + ".join(_power(q, j) for j in powers) if is_plain_sum else "easy part"
        final[name] = _hex(easy_part(scheme.tower, f).value)
    return {"miller": steps, "final": final | {"hard part": _hex(c.pair(P, Q, convention))}}


def _power(symbol: str, n: int) -> str:
    return f"{symbol}^{n}" if n > 1 else symbol if n else "1"


def _invalid(G: PointGroup) -> Iterator[dict[str, Any]]:
    for kind, ints in _candidates(G):
        try:
            G.from_ints(ints)
        except InvalidElementError as error:
            point = [hex(n) for n in ints]
            yield {"group": G.name.lower(), "kind": kind, "check": error.check, "point": point}


def _candidates(G: PointGroup) -> Iterable[tuple[str, list[int]]]:
    E, r, generator = G.elliptic_curve, G.order, G.generator.to_affine()
    assert isinstance(generator, Affine)
    x, y = generator.x, generator.y
    yield "out_of_range", [generator.to_ints()[0] + E.field.q, *generator.to_ints()[1:]]
    yield "off_curve", x.to_ints() + (y + (x if E.a3 else 1)).to_ints()
    if not E.has_a:
        yield "off_curve_order_r", (4 * x).to_ints() + (8 * y).to_ints()
    if E.field.degree == 2:
        yield "swapped_halves", [generator.to_ints()[j ^ 1] for j in range(4)]
    if G.cofactor == 1:
        return
    if E.field.degree == 1:
        xs: Iterable[Element] = filter(None, E.x_candidates())
    else:
        xs = (E.field([n] + [1] * (E.field.degree - 1)) for n in range(1, E.field.q))
    projective = CurveInternals(G.curve).scheme.coordinates.of
    outside = projective(next(P for x in xs for P in E.points_at(x)))
    yield "wrong_subgroup", outside.to_ints()
    if G.cofactor.bit_length() > _LONGEST_COFACTOR:
        return
    torsion = r * outside
    yield "cofactor_subgroup", torsion.to_ints()
    small = (q for q in range(2, _SMALL_PRIMES_BELOW) if G.cofactor % q == 0 and gmpy2.is_prime(q))
    for q in islice(small, 3):
        T = int(gmpy2.remove(G.cofactor, q)[0]) * torsion
        while (q * T).Z:
            T = q * T
        yield f"order_{q}", T.to_ints()
        yield f"generator_plus_order_{q}", (T + projective(generator)).to_ints()
