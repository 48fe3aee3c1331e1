"""From a program to C: one function for each formula, made of calls to the kernels."""

from __future__ import annotations

from collections.abc import Iterator

from pairing.backends.forms.form import Form
from pairing.backends.ir import Branch, Call, Op, Trace
from pairing.backends.targets.exports import exports, header, preamble
from pairing.backends.targets.memory import Layout, Place
from pairing.backends.targets.sums import FusedSum, Statement, fuse
from pairing.backends.targets.unit import Unit


def source(unit: Unit) -> list[str]:
    """The lines of C for a set of kernels that are written in C."""
    names, chains = unit.names(), _Chains()
    functions = [_Function(x, names, unit.form, chains) for x in names if not x.is_kernel]
    formulas = [line for function in functions for line in function.lines()]
    frames = {f.trace: f.layout.frame_size * unit.form.size for f in functions}
    return [*preamble(unit), *chains.lines(), *formulas, *exports(unit, names, frames)]


class _Chains:
    """One function for each sequence of links that the chains of sums have.

    A program has thousands of chains, but few sequences. Written out in place, they would take
    minutes to compile and overflow the instruction cache. Only a formula of one or two statements,
    which would be mostly calls, has its chains inlined.
    """

    def __init__(self) -> None:
        self._names: dict[tuple[str, str], str] = {}

    def name(self, width: str, parameters: list[str], kernels: list[str], inline: bool) -> str:
        body = f"{width} t; {' '.join(kernels)} {width}_store(out, t);"
        text = f"({', '.join(['limb *out', *parameters])}) {{ {body} }}"
        kind = "INLINE void" if inline else "FORMULA"
        return self._names.setdefault((kind, text), f"chain_{len(self._names)}")

    def lines(self) -> list[str]:
        return [*(f"{kind} {name}{text}" for (kind, text), name in self._names.items()), ""]


class _Function:
    """The C function of one trace."""

    def __init__(self, trace: Trace, names: dict[Trace, str], form: Form, chains: _Chains) -> None:
        self.trace, self.names, self.form, self.chains = trace, names, form, chains
        self.body = fuse(trace)
        self.layout = Layout(trace, self.body)

    def lines(self) -> list[str]:
        opening = f"FORMULA {header(self.trace, self.names)} {{"
        return [opening, *(f"    {line}" for line in self._body()), "}", ""]

    def _body(self) -> Iterator[str]:
        if self.layout.constants:
            yield self.form.table("constants", map(self.form.held, self.layout.constants))
        if self.layout.frame_size:
            yield f"limb frame[{self.layout.frame_size} * N];"
        for statement, copies in zip([*self.body, None], self.layout.copies, strict=True):
            for target, value in copies:
                yield f"{self._width(value)}_copy({_address(target)}, {self._at(value)});"
            if statement is not None:
                yield from self._statement(statement)

    def _statement(self, statement: Statement) -> Iterator[str]:
        if isinstance(statement, FusedSum):
            yield self._chain(statement)
        elif isinstance(statement, Call):
            yield self._call(statement)
        elif isinstance(statement, Branch):
            yield f"if ({' && '.join(f'fp_is_zero({self._at(v)})' for v in statement.tested)})"
            yield f"    {self._call(statement.zero)}"
            yield "else"
            yield f"    {self._call(statement.nonzero)}"
        elif statement.op is not Op.CONST:
            arguments = [*map(self._at, (statement.result, *statement.operands))]
            arguments += [str(statement.constant)] * (statement.op is Op.POWER)
            yield f"fp_{statement.op.value}({', '.join(arguments)});"

    def _chain(self, chain: FusedSum) -> str:
        width, kernels = self._width(chain.result), []
        parameters: list[str] = []
        arguments = [self._at(chain.result)]
        for kernel, operand, constant, _ in chain.links:
            name = f"x{len(parameters)}"
            if operand is not None:
                parameters.append(f"const limb *{name}")
                arguments.append(self._at(operand))
            elif constant is not None:
                parameters.append(f"int64_t {name}")
                arguments.append(str(constant >> (self.form.fold_shift if kernel == "fold" else 0)))
            has_parameter = operand is not None or constant is not None
            kernels.append(
                f"{width}_{kernel}(t, {name});" if has_parameter else f"{width}_{kernel}(t);"
            )
        function = self.chains.name(width, parameters, kernels, inline=len(self.body) <= 2)
        return f"{function}({', '.join(arguments)});"

    def _call(self, call: Call) -> str:
        results = [self._at(block[0]) for block in call.results]
        arguments = [_address(self.layout.arguments[block]) for block in call.arguments]
        return f"{self.names[call.callee]}({', '.join(results + arguments)});"

    def _width(self, value: int) -> str:
        return "wide" if value in self.trace.wide else "fp"

    def _at(self, value: int) -> str:
        return _address(self.layout.places[value])


def _address(place: Place) -> str:
    base, slot = place.region.name or "frame", place.region.start + place.offset
    return f"{base} + {slot} * N" if slot else base
