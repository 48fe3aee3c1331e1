"""What the papers share: checking their arguments, their notation for costs, and their tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from pairing.costs import Table
from pairing.families.ate import AteScheme
from pairing.families.scheme import HAND_WRITTEN
from pairing.fields import Cyclotomic, SexticTower
from pairing.formula import Counts, count, reduction, uncounted
from pairing.formula.powers import binary_digits
from pairing.groups import Curve, CurveInternals, GroupPoint

TINY_ORDER = "Q has so small an order that a step meets T = Q or T = ∞; use c.pair"


def curve_of_arguments(P: GroupPoint, Q: GroupPoint, paper: str, *families: str) -> Curve:
    """The curve of a pairing's arguments, if the paper's algorithm fits it."""
    if not isinstance(P, GroupPoint):
        raise TypeError(f"the first argument of a pairing is a G1 point, not {type(P).__name__}")
    c: Curve = P.curve
    inside = CurveInternals(c)
    inside.check_points(P, Q)
    plan = inside.scheme.plan
    # A curve that was derived in the general way has none of the structure that a paper relies on.
    has_own_formulas = plan.shared_loop or plan.exact.method in HAND_WRITTEN or not plan.loop
    if c.family in families and not has_own_formulas:
        raise ValueError(f"{c.name} was derived without the formulas of {paper}; use c.pair")
    if c.family not in families:
        raise ValueError(
            f"the algorithm of {paper} is for {' and '.join(families)} curves, "
            f"and {c.name} is a {c.family} curve; use c.pair"
        )
    return c


def as_pairs(pairs: Iterable[Any]) -> list[tuple[GroupPoint, GroupPoint]]:
    try:
        return [(P, Q) for P, Q in pairs]
    except (TypeError, ValueError):
        raise TypeError("give pairs of points, as in [(P1, Q1), (P2, Q2)]") from None


class BitByBit(Cyclotomic):
    """Powers by the bits of the seed, with Granger–Scott squares."""

    def __pow__(self, n: int) -> Self:
        return self.windowed_power(binary_digits(n)) if n > 2 else super().__pow__(n)


def ate_scheme(curve: Curve) -> AteScheme:
    scheme = CurveInternals(curve).scheme
    assert isinstance(scheme, AteScheme)
    return scheme


def sextic_tower(scheme: AteScheme) -> SexticTower:
    assert isinstance(scheme.tower, SexticTower)
    return scheme.tower


def counted(function: Callable[..., object], *arguments: Any) -> Counts:
    """What one call costs."""
    with count() as ops:
        function(*arguments)
    return ops


class Terms:
    """A cost in a paper's own symbols, such as 3m + 2s."""

    def __init__(self, numbers: Mapping[str, int]) -> None:
        self.numbers = dict(numbers)

    def __getitem__(self, symbol: str) -> int:
        return self.numbers.get(symbol, 0)

    def __add__(self, other: Terms) -> Terms:
        return Terms(
            {symbol: self[symbol] + other[symbol] for symbol in self.numbers | other.numbers}
        )

    def __rmul__(self, factor: int) -> Terms:
        return Terms({symbol: factor * n for symbol, n in self.numbers.items()})

    def __sub__(self, other: Terms) -> Terms:
        return self + -1 * other

    def __bool__(self) -> bool:
        return any(self.numbers.values())

    def __repr__(self) -> str:
        terms = [
            f"{n:+}{s}" if abs(n) > 1 else f"{n:+}"[0] + s for s, n in self.numbers.items() if n
        ]
        text = "".join(terms).replace("+", " + ").replace("-", " − ")
        return ("−" + text[3:] if text.startswith(" −") else text[3:]) or "0"


def build_table(makers: Mapping[str, Callable[[], Table]], name: str) -> Table:
    """One of a paper's tables, measured apart from any count or policy that is in force."""
    if name not in makers:
        raise ValueError(f"no table is called {name!r}; there are {', '.join(makers)}")
    with uncounted(), reduction("lazy"):
        return makers[name]()
