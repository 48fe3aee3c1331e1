"""What a curve asks a backend to run: a program, made of entries.

An *entry* is a formula that is called from outside the backend, such as a Miller loop or the sum of
two points. A *kind* is a type of value that entries take and give, such as a point of G2. A
*program* is a set of entries that are compiled together.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from pairing.formula.blocks import WithBlock
from pairing.formula.caching import cached_property
from pairing.formula.policy import reducing_in
from pairing.formula.swaps import Swaps, swapping


@dataclass(frozen=True, eq=False)
class Kind:
    """A type of value. A backend learns its shape (see `structure.py`) from an example."""

    name: str
    make_example: Callable[[], object] = field(repr=False)

    @cached_property
    def example(self) -> Any:
        return self.make_example()


@dataclass(frozen=True, eq=False)
class Entry:
    """A function with the kinds of its arguments. The name is its label in compiled code."""

    name: str
    function: Callable[..., Any]
    arguments: tuple[Kind, ...]
    trace: Any = field(default=None, repr=False)
    """The function's recorded operations, if it has been traced already."""

    @property
    def examples(self) -> list[Any]:
        """One example of each argument, on which the function can be traced."""
        return [kind.example for kind in self.arguments]


@dataclass(frozen=True, eq=False)
class GroupLoops:
    """The entries with which a backend multiplies by scalars that are known only at run time.

    Such a multiple cannot be traced, since its steps depend on the scalar. So each backend has its
    own loops, which call these entries.
    """

    law: tuple[Entry, ...]
    """The entries that add, double, negate and apply the endomorphism, as in a `Law`."""
    batch: tuple[Entry, ...] = ()
    """For points, the formulas that share an inversion among many sums; see `BatchLaw`."""
    has_cheap_inverses: bool = True
    """If False, the scalars must be positive, and the loops use no negative digit."""


class Recipe(NamedTuple):
    """How another process can rebuild one of the package's own programs: `make(*arguments)`."""

    make: Callable[..., Program]
    arguments: tuple[object, ...]
    key: str
    """Text that tells this program from all others that the same source files can make."""


@dataclass(frozen=True, eq=False)
class Program:
    """Entries that are compiled together. `field` is the field at the bottom of their tower."""

    name: str
    field: Any
    entries: tuple[Entry, ...]
    groups: tuple[GroupLoops, ...] = ()
    recipe: Recipe | None = None
    """None if the program may hold a user's code, which another process could not rebuild."""
    sources: tuple[Path, ...] = ()
    """More files that hold its formulas, such as a paper's. Editing one outdates compiled code."""
    form: Any = None
    """How the native backend is to hold the field's elements, if not in the usual way."""
    swaps: Swaps = ()
    policy: str | None = None
    """The reduction policy, if the program has one of its own; see `policy.py`."""
    compiles_on_first_use: bool = False
    """Whether the backend "auto" is worth the wait for a compiler."""

    @cached_property
    def by_name(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in self.entries}

    def conditions(self) -> WithBlock:
        """A `with` block that puts the program's swaps and policy in force, to run or trace it."""
        if self.policy is None:
            return WithBlock(swapping(self.swaps))
        return WithBlock(swapping(self.swaps), reducing_in(self.policy))

    def piece_with(self, entry: Entry) -> Program:
        """The smallest program that has this entry: the entry alone, or its whole `GroupLoops`."""
        for group in self.groups:
            if entry in group.law + group.batch:
                return replace(self, entries=group.law + group.batch, groups=(group,), recipe=None)
        return replace(self, entries=(entry,), groups=(), recipe=None)
