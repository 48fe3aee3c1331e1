"""Why another library's pairing value looks different from ours."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

from pairing.formula import uncounted
from pairing.groups.checks import InvalidElementError, as_bytes, integers
from pairing.groups.elements import GroupPoint, TargetElement
from pairing.groups.encodings import Words
from pairing.groups.pairings import Curve

_SMALL_POWERS = 100
_ARRANGEMENTS = ("", "reversed", "with the halves of each Fp2 element swapped")
_BASES = {
    "tower": "tower order",
    "2-4-12": "the order of the 2-4-12 tower",
    "powers": "the order of the powers of w",
    "flat": "the basis 1, w, w², … over Fp",
}


@dataclass(frozen=True)
class Explanation:
    """How a foreign value reads as `element` of GT, and which `power` of which `pairing` that is.

    It is true if the value is explained in full. `conventions` are those that give this power.
    """

    element: TargetElement | None = None
    pairing: str | None = None
    power: int | None = None
    conventions: tuple[str, ...] = ()
    basis: str | None = None
    arrangement: str = ""
    byte_order: str | None = None
    montgomery_bits: int | None = None

    def __bool__(self) -> bool:
        return self.power is not None

    def __repr__(self) -> str:
        if self.basis is None:
            return "No known order, byte order or Montgomery form makes this an element of GT."
        reading = [f"Read in {_BASES[self.basis]}", self.arrangement]
        reading.append(f"{self.byte_order}-endian" if self.byte_order else "")
        reading.append(
            f"in Montgomery form with R = 2^{self.montgomery_bits}" * bool(self.montgomery_bits)
        )
        how = ", ".join(filter(None, reading))
        if self.element is not None and self.element.is_identity:
            return f"{how}, it is 1. The other library may have read a point as infinity."
        if not self:
            return f"{how}, it is in GT but is no known power of e(P, Q). Check the two points."
        power = "" if self.power == 1 else f" to the power {self.power}"
        same = f" That is the convention {', '.join(self.conventions)}." * bool(self.conventions)
        return f"{how}, it is the {self.pairing} pairing{power}.{same}"


@uncounted()
def explain(value: Any, P: GroupPoint, Q: GroupPoint) -> Explanation:
    """Find the power, order, byte order and Montgomery form in which `value` is a pairing of P, Q.

    `value` is bytes, hexadecimal text, or a list of integers, which may be text too.
    """
    if not isinstance(P, GroupPoint):
        raise TypeError(f"explain takes the value, then P and Q as points, not {type(P).__name__}")
    c = P.curve
    if c.pair(P, Q).is_identity:
        raise ValueError("these points pair to 1 under every convention; choose others")
    readings = list(_readings(c, value))
    if readings and readings[0].element == c.GT.identity:
        return readings[0]
    for pairing, known in _known_values(c, P, Q) if readings else ():
        for reading in readings:
            if (power := known.get(reading.element)) is not None:
                names = c._setting.conventions if pairing == c._setting.pairing_name else ()
                same = tuple(name for name in names if c.pair(P, Q, name) == reading.element)
                return replace(reading, pairing=pairing, power=power, conventions=same)
    return readings[0] if readings else Explanation()


def _known_values(c: Curve, P: GroupPoint, Q: GroupPoint) -> Iterator[tuple[str, dict[Any, int]]]:
    fast = c._setting.fast_power
    own: dict[str, Any] = {c._setting.pairing_name: c.pair}
    for name, pairing in (own | {"Tate": c.tate, "Weil": c.weil}).items():
        e = pairing(P, Q)
        powers = [sign * n for n in (*range(_SMALL_POWERS, 1, -1), fast, 1) for sign in (-1, 1)]
        yield name, {e**n: n for n in powers}


def _readings(c: Curve, value: Any) -> Iterator[Explanation]:
    bits = c.p.bit_length()
    radices = dict.fromkeys([None, *(-(-bits // limb) * limb for limb in (64, 32) if c.p == c.q)])
    bases = [basis for basis in c.GT.bases if basis in _BASES]
    for byte_order, numbers in _as_integers(c, value):
        for radix, basis, arrangement in product(radices, bases, _ARRANGEMENTS):
            factor = pow(2, -(radix or 0), c.p)
            ints = [n * factor % c.q for n in _arranged(numbers, arrangement)]
            with suppress(InvalidElementError):
                element = c.GT.from_ints(ints, basis)
                yield Explanation(element, None, None, (), basis, arrangement, byte_order, radix)


def _as_integers(c: Curve, value: Any) -> list[tuple[str | None, Sequence[int]]]:
    k = c.embedding_degree
    if isinstance(value, str):
        try:
            value = bytes.fromhex(value.strip().lower().removeprefix("0x"))
        except ValueError:
            raise ValueError("text must be hexadecimal, with two digits for each byte") from None
    if not isinstance(value, bytes | bytearray | memoryview):
        if isinstance(value, list | tuple):
            value = [_from_text(n) if isinstance(n, str) else n for n in value]
        numbers = integers("value", value)
        if len(numbers) != k:
            raise ValueError(f"a GT value of {c.name} has {k} coefficients, not {len(numbers)}")
        return [(None, numbers)]
    data = as_bytes("value", value)
    if len(data) % k or 8 * len(data) < k * (c.q - 1).bit_length():
        raise ValueError(
            f"{len(data)} bytes do not hold the {k} coefficients of a value of {c.name}"
        )
    orders: tuple[Literal["big", "little"], ...] = ("big", "little")
    return [(order, Words(c.q, k, len(data) // k, order).unpack(data)) for order in orders]


def _from_text(text: str) -> int:
    try:
        return int(text, 0)
    except ValueError:
        raise ValueError(f"{text[:20]!r} is neither decimal nor hexadecimal with 0x") from None


def _arranged(numbers: Sequence[int], arrangement: str) -> Sequence[int]:
    if arrangement == "reversed":
        return numbers[::-1]
    if arrangement and len(numbers) % 2 == 0:
        return [numbers[j ^ 1] for j in range(len(numbers))]
    return numbers
