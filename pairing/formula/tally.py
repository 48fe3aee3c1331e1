"""Operation counts as values: they add, subtract, compare and print."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Generic, Self, TypeVar

from pairing.formula.display import html_table

NO_PHASE = "other"

KINDS = {
    "mul": "product, reduced or not",
    "sqr": "square, reduced or not",
    "reduce": "reduction of a double-width value",
    "add": "sum, difference, negation, doubling or halving",
    "inv": "inversion",
    "wide_add": "the same as add, at double width",
    "small": "product by a small constant, such as ξ",
    "wide_small": "the same as small, at double width",
    "cube": "cube in characteristic 3, which is a linear map",
    "scale": "product by an element of a subfield",
    "frobenius": "Frobenius map",
    "conjugate": "conjugation over the subfield of index 2",
    "sparse_mul": "product by a line",
    "sparser_mul": "product of two lines",
    "cyclotomic_sqr": "Granger–Scott square",
    "compressed_sqr": "Karabina square",
    "cyclotomic_inv": "inverse of an element of norm 1, in a field of odd degree",
    "legendre": "quadratic character",
    "coefficient_mul": "product of two coefficients, in a representation of Naehrig et al.",
    "rounding": "carry out of one such coefficient",
    "short_reduce": "short coefficient reduction",
}
_ALWAYS_SHOWN = ("mul", "sqr", "reduce", "add", "inv")
_LEVEL = re.compile(r"F[pq]([1-9][0-9]*)?")

K = TypeVar("K", bound=Hashable)


class _Multiset(Generic[K]):
    """Integers by key. `a <= b` holds if it holds for every key, so the order is partial."""

    def __init__(self, numbers: Mapping[K, int] | None = None) -> None:
        self._numbers: Mapping[K, int] = {} if numbers is None else numbers

    def _plus(self, other: Self, factor: int) -> Self:
        total = Counter(self._numbers)
        total.update({key: factor * n for key, n in other._numbers.items()})
        return type(self)({key: n for key, n in total.items() if n})

    def __add__(self, other: Self) -> Self:
        return self._plus(other, 1) if type(other) is type(self) else NotImplemented

    def __radd__(self, other: int) -> Self:
        return self._plus(self, 0) if other == 0 else NotImplemented  # for sum()

    def __sub__(self, other: Self) -> Self:
        return self._plus(other, -1) if type(other) is type(self) else NotImplemented

    def __mul__(self, factor: int) -> Self:
        return type(self)()._plus(self, factor) if isinstance(factor, int) else NotImplemented

    __rmul__ = __mul__

    def __bool__(self) -> bool:
        return any(self._numbers.values())

    def __eq__(self, other: object) -> bool:
        return not self - other if isinstance(other, type(self)) else NotImplemented

    def __le__(self, other: Self) -> bool:
        return all(n >= 0 for n in (other - self)._numbers.values())

    def __lt__(self, other: Self) -> bool:
        return self <= other and self != other


class Tally(_Multiset[str]):
    """The operations in one field. Each kind in `KINDS` is an integer attribute."""

    def __init__(self, numbers: Mapping[str, int] | None = None, **more: int) -> None:
        merged = {**(numbers or {}), **more}
        if unknown := merged.keys() - KINDS.keys():
            raise ValueError(f"unknown operation {min(unknown)!r}; choose from {', '.join(KINDS)}")
        super().__init__({kind: merged[kind] for kind in KINDS if merged.get(kind)})

    def __getattr__(self, kind: str) -> int:
        if kind not in KINDS:
            raise AttributeError(f"no operation is called {kind!r}; choose from {', '.join(KINDS)}")
        return self._numbers.get(kind, 0)

    def __hash__(self) -> int:
        return hash(tuple(self._numbers.items()))

    def as_dict(self) -> dict[str, int]:
        """The kinds that occur, with their numbers."""
        return dict(self._numbers)

    def __repr__(self) -> str:
        return f"Tally({', '.join(f'{kind}={n}' for kind, n in self._numbers.items())})"

    def __str__(self) -> str:
        terms = " + ".join(f"{n} {kind}" for kind, n in self._numbers.items())
        return terms.replace("+ -", "- ") or "no operations"

    def _repr_html_(self) -> str:
        kinds = list(self._numbers or _ALWAYS_SHOWN)
        return html_table([[str(getattr(self, kind)) for kind in kinds]], kinds)


class Counts(_Multiset[tuple[str, str, str]]):
    """All that a `count` block did, by phase, level of the tower and kind of operation."""

    @property
    def levels(self) -> list[str]:
        """The fields in which something happened, smallest first."""
        return sorted({level for _, level, _ in self._numbers}, key=lambda s: (len(s), s))

    @property
    def phases(self) -> list[str]:
        """The phases in which something happened, in order."""
        return list(dict.fromkeys(phase for phase, _, _ in self._numbers))

    def over(self, level: str) -> Tally:
        """The tally in one field: "Fp", "Fp2", "Fp12" and so on."""
        if not isinstance(level, str) or not _LEVEL.fullmatch(level):
            raise ValueError(f"{level!r} names no field; write 'Fp', 'Fp2', 'Fp12' and so on")
        total: Counter[str] = Counter()
        for (_, field, kind), n in self._numbers.items():
            if field == level:
                total[kind] += n
        return Tally(total)

    def at_base(self) -> Tally:
        """The tally in the base field, where all the work ends up."""
        return self.over(self.levels[0]) if self.levels else Tally()

    def phase(self, *names: str) -> Counts:
        """The part that fell in these phases, such as "Miller loop", "easy part", "hard part"."""
        for name in names:
            if name not in self.phases:
                raise ValueError(f"no phase {name!r} was counted; there are {self.phases}")
        return Counts({key: n for key, n in self._numbers.items() if key[0] in names})

    def _rows(self) -> list[list[str]]:
        parts = [(name, self.phase(name)) for name in self.phases]
        if len(parts) > 1:
            parts.append(("total", self))
        rows = [["level", "phase", *_ALWAYS_SHOWN, "apart"]]
        for level in self.levels:
            for name, part in parts:
                if numbers := part.over(level).as_dict():
                    shown = [str(numbers.pop(kind, 0)) for kind in _ALWAYS_SHOWN]
                    apart = ", ".join(f"{n} {kind}" for kind, n in numbers.items())
                    rows.append([level, name, *shown, apart])
        return rows

    def __repr__(self) -> str:
        if not self:
            return "no operations"
        rows = self._rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        sides = "<<" + ">" * len(_ALWAYS_SHOWN) + "<"
        return "\n".join(
            "  ".join(map("{:{}{}}".format, row, sides, widths)).rstrip() for row in rows
        )

    def _repr_html_(self) -> str:
        header, *rows = self._rows()
        return html_table(rows, header)
