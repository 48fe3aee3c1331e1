"""The C around the formulas of a set of kernels: what comes before them, and what calls them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from pairing.backends.ir import Trace, callees_first, calls_in, flat
from pairing.backends.targets.unit import Unit
from pairing.curves.multiples import WIDEST


def preamble(unit: Unit) -> list[str]:
    """The sizes, the field's constants, and its kernels."""
    sizes = [f"#define N {unit.form.limbs}", f"#define WIDEST {WIDEST}"]
    return [*sizes, '#include "common.h"', *unit.form.definitions(), ""]


def header(trace: Trace, names: dict[Trace, str]) -> str:
    """A formula's parameters are its outputs, then its inputs."""
    outputs = [f"limb *out{n}" for n in range(len(trace.outputs))]
    inputs = [f"const limb *in{n}" for n in range(len(trace.parameters))]
    return f"{names[trace]}({', '.join(outputs + inputs)})"


def _stack_needs(unit: Unit, frames: dict[Trace, int]) -> dict[Trace, int]:
    """The bytes of stack that each formula takes, with all that it calls."""
    overhead = 256 + 4 * unit.form.size  # saved registers, addresses and accumulators
    needs: dict[Trace, int] = {}
    for trace in callees_first([*unit.entries.values(), *unit.timed]):
        callees = (call.callee for step in trace.body for call in calls_in(step))
        needs[trace] = (
            frames.get(trace, 0) + overhead + max(map(needs.__getitem__, callees), default=0)
        )
    return needs


def exports(unit: Unit, names: dict[Trace, str], frames: dict[Trace, int]) -> Iterator[str]:
    """The dispatcher of formulas by number, their needs of stack, and the table of groups."""
    needs = _stack_needs(unit, frames)
    in_order = ", ".join(str(needs[trace]) for trace in unit.exported + unit.timed)
    yield f"static const size_t stack_needs[] = {{{in_order}}};"
    # The macro INLINE will not do: `doubles.h` makes it ask for AVX2, which the caller may lack.
    yield "static inline __attribute__((always_inline))"
    yield "size_t run_formula(int number, limb *out, const limb *in) {"
    yield "    switch (number) {"
    for number, trace in enumerate(unit.exported + unit.timed):
        starts = list(accumulate(map(len, trace.parameters), initial=0))[:-1]
        arguments = ", ".join(["out", *(f"in + {start} * N" for start in starts)])
        size = len(flat(trace.outputs)) if trace.origin else 0
        yield f"    case {number}: {names[trace]}({arguments}); return {size};"
    yield from ("    }", "    return 0;", "}", "", "static const struct group groups[] = {")
    for group in unit.program.groups:
        laws = [unit.entries[entry] for entry in group.law + group.batch]
        signed = int(group.has_cheap_inverses)
        functions = ", ".join(names[law] for law in laws)
        stack = max(needs[law] for law in laws)
        yield f"    {{{len(flat(laws[0].outputs))}, {stack}, {signed}, {functions}}},"
    yield from ("    {0},", "};", "", '#include "exports.h"')
