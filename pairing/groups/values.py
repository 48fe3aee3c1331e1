"""Values that an engine holds, and running an entry of the curve's program on them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, Self, TypeVar

from pairing.backends.engine import Engine, Handle
from pairing.families.scheme import Scheme
from pairing.formula.comparing import Exact
from pairing.formula.counting import open_counts
from pairing.formula.display import abbreviate
from pairing.formula.program import Entry, Kind, Program
from pairing.groups.running import Runner


class Value(Exact):
    """An immutable value of one curve. Equal values are equal whatever their backends."""

    __slots__ = ("_handle", "_ints", "_space")

    def __init__(self, space: Space[Any], handle: Handle) -> None:
        self._space, self._handle = space, handle
        self._ints: tuple[int, ...] | None = None

    @property
    def curve(self) -> Any:
        """The `Curve` that this value belongs to."""
        return self._space.curve

    def to_ints(self) -> list[int]:
        """The coefficients over Fp in tower order. A point gives x and then y, and infinity none.

        >>> import pairing
        >>> pairing.curve("toy_bn").G1.generator.to_ints()
        [2, 42]
        """
        return list(self._key())

    def _key(self) -> tuple[int, ...]:
        if self._ints is None:
            self._ints = tuple(self._space._ints_of(self._handle))
        return self._ints

    def _on(self, engine: Engine) -> Handle:
        own = self._space._engine
        if engine is own or engine.name == own.name:
            return self._handle
        return engine.load(self._space._kind, own.store(self._handle))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Value):
            return NotImplemented
        return self._space == other._space and self._key() == other._key()

    def __hash__(self) -> int:
        return hash((self._space.name, self._key()))

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return self._space.from_ints, (self.to_ints(),)

    def __repr__(self) -> str:
        shown = [abbreviate(n) for n in self._key()]
        if len(", ".join(shown)) > 60:
            shown[2:] = ["…"]
        return f"<{self._space._noun} of {self.curve.name}: {', '.join(shown) or 'infinity'}>"


V = TypeVar("V", bound=Value)


class Space(Generic[V]):
    """All the values of one kind, on one curve and backend."""

    def __init__(self, curve: Any, name: str, kind: Kind, noun: str, value_class: type[V]) -> None:
        self.curve, self.name = curve, name
        self._kind, self._noun, self._value_class = kind, noun, value_class
        self._runner: Runner = curve._runner
        self._scheme: Scheme = self._runner.scheme
        self._engine: Engine = self._runner.engine

    def from_ints(self, ints: Sequence[int]) -> V:
        """The value whose `to_ints()` is `ints`. Raises `InvalidElementError` if there is none.

        >>> import pairing
        >>> G = pairing.curve("toy_bn").G2
        >>> G.from_ints(G.generator.to_ints()) == G.generator
        True
        """
        raise NotImplementedError

    def _load(self, leaves: Sequence[int]) -> V:
        return self._value_class(self, self._engine.load(self._kind, leaves))

    def _ints_of(self, handle: Handle) -> list[int]:
        return self._engine.store(handle)

    def _received(self, worker: Engine, handle: Handle) -> V:
        if worker is self._engine or worker.name == self._engine.name:
            return self._value_class(self, handle)
        return self._load(worker.store(handle))

    def _call(self, entry: Entry, *arguments: Value, program: Program | None = None) -> V:
        """The result, which lies in this space, of an entry of the curve's program or another."""
        if program is None and not open_counts():  # the usual case, in as few calls as can be
            engine = self._engine
            handles = [
                x._handle if x._space._engine is engine else x._on(engine) for x in arguments
            ]
            return self._value_class(self, engine.call(entry, *handles))
        worker = self._runner.worker(program)
        return self._received(worker, worker.call(entry, *[x._on(worker) for x in arguments]))

    def _call_many(self, entry: Entry, rows: Sequence[Sequence[Value]]) -> list[V]:
        """`_call` on each row of arguments."""
        if len(rows) == 1:  # a batch takes microseconds to set up
            return [self._call(entry, *rows[0])]
        worker = self._runner.worker()
        results = worker.call_many(entry, [[x._on(worker) for x in row] for row in rows])
        return self._all_received(worker, results)

    def _all_received(self, worker: Engine, handles: Sequence[Handle]) -> list[V]:
        if worker.name == self._engine.name:
            return [self._value_class(self, handle) for handle in handles]
        return [self._received(worker, handle) for handle in handles]

    def _require(self, value: object, role: str) -> V:
        """The value, if it belongs here."""
        if isinstance(value, self._value_class) and (value._space is self or value._space == self):
            return value
        expected = f"{role} must be a {self._noun} of {self.curve.name}"
        if isinstance(value, bytes | bytearray | memoryview):
            raise TypeError(f"{expected}, not bytes: decode it with c.{self.name}.from_bytes")
        if not isinstance(value, Value):
            raise TypeError(f"{expected}, not {type(value).__name__}")
        remedy = ""
        if not value._space._mixes_with(self):
            twin = " with other parameters" * (value.curve.name == self.curve.name)
            remedy = f"{twin}; use one curve throughout"
        raise TypeError(f"{expected}, not a {value._space._noun} of {value.curve.name}{remedy}")

    def _mixes_with(self, other: Space[Any]) -> bool:
        return (
            self._scheme is other._scheme or self._scheme.plan.groups == other._scheme.plan.groups
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Space):
            return NotImplemented
        return self is other or (self.name == other.name and self._mixes_with(other))

    def __hash__(self) -> int:
        return hash((self.name, self._scheme.plan.groups))

    def __repr__(self) -> str:
        return f"<{self.name} of {self.curve.name}>"
