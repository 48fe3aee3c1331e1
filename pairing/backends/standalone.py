"""One formula of a user's on a backend, outside any curve."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from hashlib import sha256
from timeit import timeit
from typing import Any

from pairing.backends.engine import Handle
from pairing.backends.ir import Branch, Call, Instruction, Trace, callees_first, calls_in
from pairing.backends.native import NativeEngine
from pairing.backends.selection import engine_for
from pairing.backends.tracer import Traced, Tracer
from pairing.formula.counting import is_counting
from pairing.formula.program import Entry, Program
from pairing.formula.structure import Shape, assemble, take_apart


class compiled:
    """A formula on a backend, for arguments shaped like the examples. There, 1/0 is 0.

    >>> from pairing.fields import PrimeField
    >>> F = PrimeField(103)
    >>> compiled(lambda a, b: a * b + 1, F(0), F(0), backend="python")(F(10), F(20))
    98
    """

    def __init__(
        self, function: Callable[..., Any], *examples: Any, backend: str = "native"
    ) -> None:
        self.function, (self._shape, leaves) = function, take_apart(examples)
        if len(fields := {leaf.field for leaf in leaves}) != 1 or any(x.wide for x in leaves):
            raise TypeError("the examples must hold reduced field elements, all of one tower")
        self._field = fields.pop()
        trace, self._result = Tracer(self._field).trace_with_shape(function, examples)
        if not trace.wide.isdisjoint(trace.outputs[0]):
            raise TypeError("a compiled formula cannot give a wide value: call .reduce() on it")
        _check_result(self._result)
        entry = Entry(lambda arguments: function(*arguments), ("arguments",), "result")
        key = f"{self._field._identity} {_digest(trace)}"
        program = Program("a formula", key, self._field, {"arguments": examples}, {"f": entry})
        self._engine = engine_for(program, backend)

    def __call__(self, *arguments: Any) -> Any:
        handle = self._loaded(arguments)
        if is_counting() or self._engine.name == "reference":
            return self.function(*arguments)
        ints = self._engine.store(self._engine.call("f", handle))
        return assemble(self._result, (self._field([n]) for n in ints))

    def seconds(self, *arguments: Any) -> float:
        """The least time of one run. On the native backend that leaves out the call from Python."""
        engine, handle = self._engine, self._loaded(arguments)

        def mean(times: int) -> float:
            if isinstance(engine, NativeEngine):
                return timeit(partial(engine.repeat_entry, "f", [handle], times), number=1) / times
            return timeit(partial(engine.call, "f", handle), number=times) / times

        times = 1
        while times * mean(times) < 0.002:
            times *= 4
        return min(mean(times) for _ in range(15))

    def _loaded(self, arguments: tuple[Any, ...]) -> Handle:
        shape, leaves = take_apart(arguments)
        if shape != self._shape or any(x.wide or x.field != self._field for x in leaves):
            raise TypeError("the arguments must have the fields and shapes of the examples")
        return self._engine.load("arguments", [int(leaf) for leaf in leaves])


def _check_result(shape: Shape) -> None:
    """Any other container would be taken for a constant, with the placeholders still in it."""
    for part in shape.parts:
        _check_result(part)
    x = shape.constant
    inside = x.values() if isinstance(x, Mapping) else getattr(x, "__dict__", {}).values()
    if not isinstance(x, Hashable) or any(type(v) is Traced for v in take_apart([*inside])[1]):
        raise TypeError(
            f"a formula gives elements, points, or tuples of them, not {type(x).__name__}"
        )


def _digest(root: Trace) -> str:
    """The cache must tell formulas apart by what they do, since their names may be equal."""
    numbers = {trace: n for n, trace in enumerate(callees_first([root]))}

    def plain(step: Instruction) -> object:
        calls = [(numbers[c.callee], c.arguments, c.results) for c in calls_in(step)]
        return (
            (step.tested, calls)
            if isinstance(step, Branch)
            else calls
            if isinstance(step, Call)
            else step
        )

    parts = [(t.parameters, [*map(plain, t.body)], t.outputs) for t in numbers]
    return sha256(repr(parts).encode()).hexdigest()
