"""A pairing-friendly curve, and the pairings between its groups."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import compress
from types import MappingProxyType
from typing import Any

from pairing.backends import engine_for
from pairing.families.entries import entries_of
from pairing.families.plan import Plan
from pairing.fields import Element
from pairing.formula import uncounted
from pairing.formula.counting import note_pairings, open_counts
from pairing.formula.policy import check_policy
from pairing.groups.batches import each, listed, merged
from pairing.groups.miller_loops import MillerLoops, Pair, Pairable
from pairing.groups.points import GroupPoint
from pairing.groups.running import Runner
from pairing.groups.swap_checks import check_swaps
from pairing.groups.swapping import replaceables, swaps_for
from pairing.groups.target import MillerValue, TargetElement
from pairing.miller import textbook

_LIBRARIES = ("blst", "mcl", "arkworks", "gnark", "noble", "snarkjs", "py_ecc")


class Curve(MillerLoops):
    """A curve on one backend. `pairing.curve` makes one, as do `pairing.from_family` and its like.

    It has the groups `G1`, `G2` and `GT`, all of order `r`. The equation is y² = x³ + `a`·x + `b`
    over a field of `q` elements and characteristic `p`. `loop` is the vector of its optimal ate
    pairing, or None if its pairing is Tate's. `seed` is None on a curve that has no family.

    >>> import pairing
    >>> c = pairing.curve("toy_bn")
    >>> c.p, c.r, c.embedding_degree, c.b, c.loop
    (103, 97, 12, 5, (8, 1, -1, 1))
    """

    def __init__(self, setting: Plan, backend: str) -> None:
        """`setting` is the curve's plan."""
        entries = entries_of(setting)
        name = (
            backend
            if backend in ("native", "python")
            else engine_for(entries.program, backend).name
        )
        self._set_up(Runner(entries, name), self)

    @property
    def formulas(self) -> Mapping[str, Callable[..., Any]]:
        """The functions that this curve runs, by the names under which `using` replaces them.

        >>> import inspect, pairing
        >>> step = pairing.curve("bls12_381").formulas["double_step"]
        >>> step.__name__, "Y3 = " in inspect.getsource(step)
        ('double_homogeneous', True)
        """
        own = {name: x.shown for name, x in replaceables(self._scheme).items()}
        return MappingProxyType(own | self._given)

    def using(
        self,
        formulas: Mapping[str, Callable[..., Any]] | None = None,
        *,
        phase: str | None = None,
        reduction: str | None = None,
        check: bool = True,
    ) -> Curve:
        """The same curve and backend, running your functions in place of those of `self.formulas`.

        `phase` is "Miller loop", "easy part" or "hard part", to swap them only there. `reduction`
        is a policy of `pairing.reduction`, which then holds on every backend. This curve is not
        changed, and its values mix with the new one's. The new one cannot be pickled.

        With `check`, each function is compared with the original on random inputs, and then a whole
        pairing is; `ValueError` is raised if they differ. In the Miller loop, values are compared
        up to factors that the final exponentiation removes.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> def schoolbook(a, b):
        ...     (a0, a1), (b0, b1) = a.coefficients, b.coefficients
        ...     return a.field.element(a0 @ b0 - a1 @ b1, a0 @ b1 + a1 @ b0)
        >>> mine = c.using({"Fp2.mul": schoolbook})
        >>> mine.pair(c.G1.generator, c.G2.generator) == c.GT.generator
        True
        """
        if reduction is not None:
            check_policy(reduction)
        given, runner = {} if formulas is None else formulas, self._runner
        new = swaps_for(self._scheme, given, phase)
        varied = Runner(
            runner.entries, self.backend, runner.swaps + new, reduction or runner.policy
        )
        if check and new:
            conditions = varied.varied(runner.entries.program).conditions()
            check_swaps(self._scheme, new, conditions, phase)
        other = object.__new__(Curve)
        other._set_up(varied, self._original)
        other._given = self._given | dict(given)
        return other

    def pair(self, P: Pairable, Q: Pairable, convention: str = "exact") -> TargetElement:
        """The pairing of P in G1 and Q in G2. **To read the algorithm, open `miller/pairing.py`.**

        It is the optimal ate pairing, whose Miller loop follows the integers in `self.loop`. Where
        that is None, it is Tate's, which is in `miller/tate.py`. This method has no mathematics: it
        only checks the points, and has the backend run that code.

        "exact" raises the Miller value to (q^k − 1)/r. "fast" gives that pairing to the power
        `self.fast_power`, which is cheaper. "blst", "mcl", "arkworks", "gnark", "noble", "snarkjs"
        and "py_ecc" give that library's value. Raises `TypeError` for a point of another group, and
        `ValueError` for an unknown convention.

        >>> import pairing
        >>> c = pairing.curve("bls12_381")
        >>> c.pair(5 * c.G1.generator, 7 * c.G2.generator) == c.GT.generator ** 35
        True
        """
        # The usual case, two finite points of this curve's own groups, is one call to the engine:
        # the object that runs the backend. An *entry* is a function that it can run, and a *handle*
        # is a point as it holds it. The general way, in the last line, takes up to 5% longer.
        if type(P) is GroupPoint is type(Q) and (
            (P._space is self.G1 and Q._space is self.G2)
            or (P._space is self._original.G1 and Q._space is self._original.G2)
        ):
            engine, a, b = self._runner.engine, P._handle, Q._handle
            entry = self._whole.get(convention) if type(convention) is str else None
            if entry and not (engine.is_zero(a, self.G1._Z) or engine.is_zero(b, self.G2._Z)):
                if open_counts():
                    note_pairings(1)
                    return self.GT._call(entry, P, Q)
                return TargetElement(self.GT, engine.call(entry, a, b))
        return self.pair_product([(P, Q)], convention)

    def pair_many(self, pairs: Iterable[Pair], convention: str = "exact") -> list[TargetElement]:
        """`pair` of each (P, Q), and faster than that loop. An error names the index.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> P, Q, e = c.G1.generator, c.G2.generator, c.GT.generator
        >>> c.pair_many([(P, Q), (2 * P, 3 * Q)]) == [e, e**6]
        True
        """
        hard_part, power = self._convention(convention)
        points = each(self._points_of, listed("the pairs", pairs))
        if not self._scheme.has_prime_order:  # a step may meet an exceptional case
            return [self.pair(P, Q, convention) for P, Q in points]
        note_pairings(len(points), len(points))
        are_finite = [bool(P and Q) for P, Q in points]
        entry = self._runner.entries.pair[hard_part]
        values = self.GT._call_many(entry, [*compress(points, are_finite)])
        if power == -1:
            values = self.GT._call_many(self._runner.entries.GT.inverse, [*zip(values)])
        elif power != 1:
            values = [self.GT._multiple(e, power) for e in values]
        return merged(are_finite, values, self.GT.identity)

    def pair_product(self, pairs: Iterable[Pair], convention: str = "exact") -> TargetElement:
        """The product in GT of e(P, Q) over these pairs (P, Q), or 1 if there are none.

        The pairings share their squarings and one final exponentiation. The points, `convention`
        and the errors are as in `pair`.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> P, Q = c.G1.generator, c.G2.generator
        >>> c.pair_product([(P, Q), (2 * P, Q)]) == c.pair(P, Q) ** 3
        True
        """
        return self._finished(self._miller_product(pairs), convention)

    def pair_check(self, pairs: Iterable[Pair]) -> bool:
        """Whether `pair_product(pairs)` is 1. This takes the cheapest convention that can tell.

        >>> import pairing
        >>> c = pairing.curve("toy_bn")
        >>> P, Q = c.G1.generator, c.G2.generator
        >>> c.pair_check([(5 * P, Q), (-P, 5 * Q)])
        True
        """
        return self.pair_product(pairs, self._scheme.checking_convention).is_identity

    def final_exponentiation(
        self, f: MillerValue | Element, convention: str = "exact"
    ) -> TargetElement:
        """The second half of `pair`: it takes a `MillerValue`, or a field element, into GT.

        Raises `TypeError` if f is anything else, and `ValueError` for an unknown convention.

        >>> import pairing
        >>> c = pairing.curve("toy_bls12")
        >>> f = c.miller_loop(c.G1.generator, c.G2.generator)
        >>> c.final_exponentiation(f, "fast") == c.GT.generator ** c.fast_power
        True
        """
        if isinstance(f, Element):
            f = self.miller_value(f)
        f = self._miller_values._require(f, "the argument of final_exponentiation")
        e = self._finished(f, convention)
        if self.q != self.p:
            with uncounted():
                if not self.GT._all_in_subgroup([e]):
                    raise ValueError(
                        f"no Miller loop of {self.name} gives this value. The final exponent here "
                        "is (q^k − 1)/n, for a curve of n points, and that does not take it into GT"
                    )
        return e

    def tate(self, P: GroupPoint, Q: GroupPoint) -> TargetElement:
        """The reduced Tate pairing f_{r,P}(Q)^((q^k − 1)/r), with f from its definition.

        It is slow. Raises `TypeError` unless P is in G1 and Q is in G2.

        >>> import pairing
        >>> c = pairing.curve("toy_ss")
        >>> c.tate(2 * c.G1.generator, c.G2.generator) == c.GT.generator ** 2
        True
        """
        if not self._are_finite(P, Q):
            return self.GT.identity
        note_pairings(1, 0)
        f = self._scheme.tate_function(P.to_affine(), Q.to_affine())
        return self.final_exponentiation(self._miller_values._load(f.to_ints()))

    def weil(self, P: GroupPoint, Q: GroupPoint) -> TargetElement:
        """The Weil pairing (−1)^r · f_{r,P}(Q) / f_{r,Q}(P), from its definition.

        It is slow. Raises `TypeError` unless P is in G1 and Q is in G2.

        >>> import pairing
        >>> c = pairing.curve("toy_ss")
        >>> P, Q = c.G1.generator, c.G2.generator
        >>> c.weil(2 * P, 3 * Q) == c.weil(P, Q) ** 6 != 1
        True
        """
        if not self._are_finite(P, Q):
            return self.GT.identity
        note_pairings(2, 0)
        X = self._scheme.lifted(Q.to_affine())
        return self.GT._load(textbook.weil(P.to_affine(), X, self.r).to_ints())

    def _convention(self, convention: str) -> tuple[str, int]:
        known = self._scheme.conventions
        if convention in _LIBRARIES and convention not in known:
            raise ValueError(
                f"{convention} has no {self.family} curve, or none whose value is known here"
            )
        if not isinstance(convention, str) or convention not in known:
            raise ValueError(
                f"no convention is called {convention!r}; there are {', '.join(known)}"
            )
        return known[convention]

    def _finished(self, f: MillerValue | None, convention: str) -> TargetElement:
        hard_part, power = self._convention(convention)
        note_pairings(0, 1)
        if f is None:
            return self.GT.identity
        e = self.GT._call(self._runner.entries.final[hard_part], f)
        if power == 1:
            return e
        return e.inverse() if power == -1 else self.GT._multiple(e, power)
