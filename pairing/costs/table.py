"""One table type, in every format. Whatever a cell holds stays text."""

from __future__ import annotations

import csv
import io
import json
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any, NamedTuple, TypeAlias

from pairing.formula.display import AS_TEXT, abbreviate

Cell: TypeAlias = str | int | float | None

FORMATS = ("text", "markdown", "latex", "csv", "json", "html")
_TEXT_WIDTH = 48


class Row(NamedTuple):
    """A figure as a paper prints it and as running the code gives it, and why they differ.

    A figure that is only quoted has no measured value.
    """

    item: str
    printed: Cell
    measured: Cell
    reason: str = ""

    @property
    def differs(self) -> bool:
        return None not in (self.printed, self.measured) and self.printed != self.measured


class Table:
    """Rows under a title. `table[item]` is the row whose first cell is `item`."""

    def __init__(
        self,
        title: str,
        rows: Iterable[Sequence[Cell]],
        columns: Sequence[str] = Row._fields,
        note: str = "",
    ) -> None:
        self.title, self.columns, self.note = title, tuple(columns), note
        self.rows: list[Any] = list(rows)
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"each row needs {len(self.columns)} cells, one for each column")

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, item: str) -> Any:
        for row in self.rows:
            if row[0] == item:
                return row
        raise KeyError(f"no row is called {item!r}; there are {[row[0] for row in self.rows]}")

    def format(self, format: str = "text") -> str:
        """The table as "text", "markdown", "latex", "csv", "json" or "html"."""
        return render([self], format)

    def __repr__(self) -> str:
        return self.format()

    def _repr_html_(self) -> str:
        rows = ([abbreviate(x) if type(x) is int and abs(x) >> 64 else x for x in r] for r in self)
        return Table(self.title, rows, self.columns, self.note).format("html")


def render(tables: Iterable[Table], format: str = "text") -> str:
    """Several tables as one document."""
    if format not in FORMATS:
        raise ValueError(f"no format is called {format!r}; there are {', '.join(FORMATS)}")
    if format == "json":
        return json.dumps([_as_json(table) for table in tables], ensure_ascii=False, indent=2)
    if format == "csv":
        return _csv(tables)
    writer = {"text": _text, "markdown": _markdown, "latex": _latex, "html": _html}[format]
    return "\n\n".join(writer(table).rstrip() for table in tables)


def _grid(table: Table, style: str, protect: Any) -> str:
    from tabulate import tabulate

    def shown(cell: Cell) -> str:
        text = "" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else str(cell)
        return str(protect(" ".join(text.split())))

    sides = [
        "left" if any(isinstance(row[j], str) for row in table) else "right"
        for j in range(len(table.columns))
    ]
    return tabulate(
        [[shown(cell) for cell in row] for row in table],
        [shown(column) for column in table.columns],
        style,
        disable_numparse=True,
        colalign=sides if table.rows else None,
    )


def _text(table: Table) -> str:
    grid = _grid(table, "simple", lambda text: textwrap.fill(text, _TEXT_WIDTH))
    return f"{table.title}\n\n{grid}\n\n{textwrap.fill(table.note, 100)}"


def _markdown(table: Table) -> str:
    def protect(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|$&~]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))

    return f"### {protect(table.title)}\n\n{_grid(table, 'pipe', protect)}\n\n{protect(table.note)}"


def _html(table: Table) -> str:
    caption = f"<table {AS_TEXT}><caption>{escape(table.title)}</caption>"
    grid = _grid(table, "unsafehtml", escape).replace("<table>", caption, 1)
    return grid + (f"<p {AS_TEXT}>{escape(table.note)}</p>" if table.note else "")


_TEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"[": "{[}", "*": "{*}", "<": "$<$", ">": "$>$", "|": "$|$", "–": "--", "…": r"\dots{}"},
    **{"m̃u": r"$\tilde m_u$", "s̃u": r"$\tilde s_u$", "m̃": r"$\tilde m$", "s̃": r"$\tilde s$"},
    **{"r̃": r"$\tilde r$", "ã": r"$\tilde a$", "ĩ": r"$\tilde\imath$", "█": r"\rule{1ex}{1ex}"},
    **{"−": "$-$", "×": r"$\times$", "·": r"$\cdot$", "′": "$'$", "›": "$>$", "≤": r"$\le$"},
    **{c: f"$\\{unicodedata.name(c).split()[-1].lower()}$" for c in "αβγδεζηθικμνξπρστυφχψω"},
    **{"λ": r"$\lambda$", "µ": r"$\mu$", "Φ": r"$\Phi$"},
    **{digit: f"$^{n}$" for n, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}
_TEX_PATTERN = re.compile("|".join(map(re.escape, sorted(_TEX, key=len, reverse=True))))


def _latex(table: Table) -> str:
    def protect(text: str) -> str:
        return _TEX_PATTERN.sub(lambda match: _TEX[match[0]], " ".join(text.split()))

    grid = _grid(table, "latex_raw", protect)
    if table.columns[-1] == "reason":  # a sentence has to wrap
        grid = grid.replace("l}\n", "p{6cm}}\n", 1)
    note = rf"\par {protect(table.note)}" if table.note else ""
    lines = r"\begin{table}", rf"\caption{{{protect(table.title)}}}", grid, note, r"\end{table}"
    return "\n".join(filter(None, lines))


def _csv(tables: Iterable[Table]) -> str:
    def protect(cell: Cell) -> Cell:  # a spreadsheet would run these as formulas
        risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if risky else cell

    out, columns = io.StringIO(), None
    writer = csv.writer(out, lineterminator="\n")
    for table in tables:
        if table.columns != columns:
            columns = table.columns
            writer.writerow(map(protect, ("table", *columns)))
        writer.writerows(map(protect, (table.title, *row)) for row in table)
    return out.getvalue().rstrip("\n")


def _as_json(table: Table) -> dict[str, Any]:
    rows = [dict(zip(table.columns, row, strict=True)) for row in table]
    return {"title": table.title, "note": table.note, "rows": rows}
