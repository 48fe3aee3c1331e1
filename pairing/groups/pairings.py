"""A pairing-friendly curve: its three groups, and the pairings between them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from html import escape
from operator import mul
from typing import Any, Self

from pairing.backends import engine_for
from pairing.families.setting import SHARED_LOOPS, Setting
from pairing.fields import Field
from pairing.groups.elements import GroupPoint, MillerValue, TargetElement
from pairing.groups.group import MillerValues, PointGroup, TargetGroup

Pair = tuple[GroupPoint, GroupPoint]


class Curve:
    """A curve on one backend. `pairing.curve`, `pairing.bn` and `pairing.bls12` make one."""

    def __init__(self, setting: Setting, backend: str) -> None:
        self._setting, self._engine = setting, engine_for(setting.program, backend)
        parameters = setting.parameters
        self.name: str = parameters.name
        self.backend: str = self._engine.name
        self.family: str = parameters.family
        self.seed: int = parameters.seed
        self.security: str = parameters.security
        self.p: int = setting.p
        self.q: int = setting.curve.field.order
        self.r: int = setting.r
        self.embedding_degree: int = setting.family.embedding_degree
        self.G1 = PointGroup(self, "G1", setting.curve, parameters.g1)
        self.G2 = PointGroup(self, "G2", setting.twist, parameters.g2)
        self.GT = TargetGroup(self)
        self._miller_values = MillerValues(self)

    def field(self, name: str) -> Field:
        """A field of the tower in the readable classes: "Fp", "Fp2", "Fp6" or "Fp12"."""
        top = self._setting.tower.Fq6
        fields = {field.name: field for field in (*top.subfields, top)}
        if name not in fields:
            raise ValueError(f"the tower of {self.name} has {', '.join(fields)}, not {name!r}")
        return fields[name]

    def pair(self, P: GroupPoint, Q: GroupPoint, convention: str = "exact") -> TargetElement:
        """The optimal ate pairing of P in G1 and Q in G2.

        "exact" raises the Miller value to (p^k − 1)/r. "fast" gives a cheaper power of that:
        2u(6u² + 3u + 1) on a BN curve of seed u, and 3 on a BLS curve.
        """
        return self.pair_product([(P, Q)], convention)

    def pair_product(self, pairs: Iterable[Pair], convention: str = "exact") -> TargetElement:
        """The product of pairings, with shared squarings and one final exponentiation."""
        entry = self._final_entry(convention)
        f = self._miller_product(pairs)
        return self.GT.identity if f is None else self.GT._call(entry, f)

    def pair_check(self, pairs: Iterable[Pair]) -> bool:
        """Whether the product of the pairings is 1."""
        return self.pair_product(pairs, self._setting.checking_convention).is_identity

    def miller_loop(self, P: GroupPoint, Q: GroupPoint) -> MillerValue:
        """The first half of `pair`."""
        f = self._miller_product([(P, Q)])
        return self._miller_values._load(self.GT.identity.to_ints()) if f is None else f

    def final_exponentiation(self, f: MillerValue, convention: str = "exact") -> TargetElement:
        """The second half of `pair`."""
        f = self._miller_values._require(f, "the argument of final_exponentiation")
        return self.GT._call(self._final_entry(convention), f)

    def tate(self, P: GroupPoint, Q: GroupPoint) -> TargetElement:
        """The reduced Tate pairing f_{r,P}(Q)^((p^k − 1)/r), with f from its definition."""
        if not self._finite_pairs([(P, Q)]):
            return self.GT.identity
        f = self._setting.tate_function(P.to_affine(), Q.to_affine())
        return self.final_exponentiation(self._miller_values._load(f.to_ints()))

    def weil(self, P: GroupPoint, Q: GroupPoint) -> TargetElement:
        """The Weil pairing (−1)^r · f_{r,P}(Q) / f_{r,Q}(P), from its definition."""
        if not self._finite_pairs([(P, Q)]):
            return self.GT.identity
        return self.GT._load(self._setting.weil(P.to_affine(), Q.to_affine()).to_ints())

    def _final_entry(self, convention: str) -> str:
        known = self._setting.family.hard_parts
        if not isinstance(convention, str) or convention not in known:
            raise ValueError(
                f"no convention is called {convention!r}; there are {', '.join(known)}"
            )
        return f"final.{convention}"

    def _finite_pairs(self, pairs: Iterable[Pair]) -> list[Pair]:
        """The pairs that can pair to something other than 1."""
        finite = []
        for pair in pairs:
            try:
                P, Q = pair
            except (TypeError, ValueError):
                raise TypeError("give pairs of points, as in [(P1, Q1), (P2, Q2)]") from None
            if P not in self.G1 or Q not in self.G2:
                if P in self.G2 and Q in self.G1:
                    raise TypeError("the arguments are swapped: the G1 point comes first, then G2")
                self.G1._require(P, "the first argument of a pairing")
                self.G2._require(Q, "the second argument of a pairing")
            if not (P.is_identity or Q.is_identity):
                finite.append((P, Q))
        return finite

    def _miller_product(self, pairs: Iterable[Pair]) -> MillerValue | None:
        finite, factors, start = self._finite_pairs(pairs), [], 0
        for n in SHARED_LOOPS:
            while start + n <= len(finite):
                factors.append(self._shared_loop(finite[start : start + n]))
                start += n
        return reduce(mul, factors) if factors else None

    def _shared_loop(self, pairs: list[Pair]) -> MillerValue:
        F = self._miller_values
        f = F._call(f"miller.{len(pairs)}", *[point for pair in pairs for point in pair])
        if not self._engine.is_zero(f._handle):
            return f
        # A Q of tiny order met an exceptional case of the fast steps.
        values = [self._setting.ate_function(P.to_affine(), Q.to_affine()) for P, Q in pairs]
        return F._load(reduce(mul, values).to_ints())

    def _mixes_with(self, other: Curve) -> bool:
        return self._setting is other._setting or self._setting.identity == other._setting.identity

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Curve):
            return NotImplemented
        return self._setting.parameters == other._setting.parameters

    def __hash__(self) -> int:
        return hash(self._setting.parameters)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        from pairing.groups.stored import record_of, restore_curve

        return restore_curve, (record_of(self),)

    def _facts(self) -> dict[str, str]:
        return {**self._setting.describe(), "backend": self.backend}

    def __repr__(self) -> str:
        return "\n".join([self.name, *(f"  {k:<9} {text}" for k, text in self._facts().items())])

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><th>{heading}</th><td style="text-align: left">{escape(text)}</td></tr>'
            for heading, text in self._facts().items()
        )
        return f"<table><caption>{escape(self.name)}</caption>{rows}</table>"
