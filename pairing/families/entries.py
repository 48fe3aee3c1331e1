"""The entries of a curve: the functions of its scheme (`scheme.py`) that a backend runs.

An `Entry` is a function together with the `Kind` of each argument, such as "a point of G1". A kind
has an example value, from which a backend learns what to compile. The classes in `groups/` do their
arithmetic by calling entries.

A backend holds points in projective coordinates, and a Miller loop takes affine ones. So the
entries of the pairing convert their points first.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from operator import mul
from typing import Any

from pairing.curves import Affine, EllipticCurve, Jacobian
from pairing.curves.batches import BATCH_FORMULAS
from pairing.curves.maps import solve_for_y
from pairing.curves.projective import Projective, make_affine
from pairing.families.ate import AteScheme
from pairing.families.catalogue import catalogue
from pairing.families.plan import Plan
from pairing.families.scheme import Scheme
from pairing.families.small_characteristic import SmallCharacteristicScheme
from pairing.families.tate import TateScheme
from pairing.fields import Cyclotomic, Element
from pairing.fields.cyclotomic import cyclotomic_residual
from pairing.formula import if_zero, uncounted
from pairing.formula.program import Entry, GroupLoops, Kind, Program, Recipe
from pairing.miller.pairing import Pairs


class PointEntries:
    """The entries of G1 or G2.

    - `add`, `double`, `negate` and `endomorphism` are the group's *law*, from which a backend
      computes multiples.
    - `equation` gives 0 if a point is on the curve. `residual` gives infinity if a point of the
      curve is in the group.
    - `normalize` scales a point to Z = 1, and `solve` finds a point from its x.
    - `map` takes a field element to the curve, and `clear` takes a point of the curve into the
      group. `hash` maps two field elements, adds the points, and clears the sum.
    """

    def __init__(self, scheme: Scheme, name: str) -> None:
        E, subgroup, of = scheme.curves[name], scheme.subgroups[name], scheme.coordinates.of
        point = self.point = Kind(name, lambda: of(E.infinity))
        x = self.coordinate = Kind(f"{name} coordinate", lambda: E.field.zero)
        self.two_coordinates = Kind(f"{name} coordinates", lambda: (E.field.zero, E.field.zero))

        def entry(label: str, function: Callable[..., Any], *arguments: Kind) -> Entry:
            return Entry(f"{name}.{label}", function, arguments)

        def point_at(x: Element) -> Projective:
            """One of the points with this x, or infinity if there is none."""
            y, miss = solve_for_y(E, x)
            return if_zero(miss, lambda: of(Affine(E, x, y)), lambda: of(E.infinity))

        def map_to_curve(u: Element) -> Jacobian:
            return scheme.map_to(name)(u)

        def hash_to_group(us: tuple[Element, Element]) -> Any:
            return subgroup.cleared(map_to_curve(us[0]) + map_to_curve(us[1]))

        self.add = entry("add", subgroup.law.add, point, point)
        self.double = entry("double", subgroup.law.double, point)
        self.negate = entry("negate", subgroup.law.negate, point)
        self.endomorphism = entry("endomorphism", subgroup.law.endomorphism, point)
        self.residual = entry("residual", subgroup.residual, point)
        self.normalize = entry("normalize", _normalize, point)
        self.equation = entry("equation", _equation, point)
        self.solve = entry("solve", point_at, x)
        self.clear = entry("clear", subgroup.cleared, point)
        self.map = entry("map", map_to_curve, x)
        self.hash = entry("hash", hash_to_group, self.two_coordinates)

        signatures = (x, x), (x,), (point,), (point, x), (point, point), (point, point, x)
        functions: tuple[Callable[..., object], ...] = BATCH_FORMULAS
        formulas = zip(BATCH_FORMULAS._fields, functions, signatures, strict=True)
        batch = tuple(entry(label, function, *kinds) for label, function, kinds in formulas)
        law = self.add, self.double, self.negate, self.endomorphism
        self.loops = GroupLoops(law, batch if scheme.p > 3 else ())
        self.all = [*law, *self.loops.batch, self.residual, self.normalize, self.equation]
        self.all += [self.solve, self.clear]
        if scheme.plan.hash_method != "TAI":
            self.all += [self.map, self.hash]


class TargetEntries:
    """The entries of GT.

    `equation` gives 0 if a field element other than 0 is in the cyclotomic subgroup, of order
    Φk(q). `residual` gives 1 if an element of that subgroup is in GT.
    """

    def __init__(self, scheme: Scheme, field_element: Kind) -> None:
        subgroup = scheme.subgroups["GT"]
        e = self.element = Kind("GT", lambda: Cyclotomic(scheme.tower, scheme.top.one))
        self.multiply = Entry("GT.multiply", mul, (e, e))
        self.square = Entry("GT.square", Cyclotomic.square, (e,))
        self.inverse = Entry("GT.inverse", Cyclotomic.inverse, (e,))
        self.frobenius = Entry("GT.frobenius", Cyclotomic.frobenius, (e,))
        self.residual = Entry("GT.residual", subgroup.residual, (e,))
        self.equation = Entry("GT.equation", cyclotomic_residual, (field_element,))
        law = self.multiply, self.square, self.inverse, self.frobenius
        self.loops = GroupLoops(law, has_cheap_inverses=subgroup.has_cheap_inverses)
        self.all = [*law, self.residual, self.equation]


class Entries:
    """All the entries of a curve, and the `program` that collects them for a backend.

    `pair` and `final` map the name of a hard part to a whole pairing and to a final exponentiation.
    `miller` and `stored` map a number of pairs to a Miller loop, which takes its arguments in one
    row: P1, Q1, P2, Q2 and so on. In a loop of `stored`, the second of each pair is the lines that
    `prepare` gave for a point.
    """

    @uncounted()
    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        scheme.tell_curves_their_orders()
        self.points = {name: PointEntries(scheme, name) for name in scheme.curves}
        f = self.miller_value = Kind("Miller value", lambda: scheme.top.one)
        self.GT = TargetEntries(scheme, f)
        self.multiply = Entry("multiply Miller values", mul, (f, f))
        self.invert = Entry("invert a Miller value", lambda x: x.inverse(), (f,))

        G1, G2 = self.points["G1"].point, self.points.get("G2", self.points["G1"]).point
        self.pair_kinds = G1, G2
        self.pair: dict[str, Entry] = {}
        self.final: dict[str, Entry] = {}
        for name, hard_part in scheme.hard_parts.items():
            pair = partial(scheme.pair_product, hard_part)
            final = partial(scheme.final_exponentiation, hard_part)
            self.pair[name] = on_pairs(f"{name} pairing", pair, self.pair_kinds)
            self.final[name] = Entry(f"{name} final exponentiation", final, (f,))
        self.miller = {
            n: on_pairs(f"Miller loop of {n}", scheme.miller_loop, (G1, G2) * n)
            for n in scheme.loop_sizes
        }
        published = scheme.published_pairing
        self.published = published and on_pairs("published pairing", published, (G1, G2))

        walking, other = (G2, G1) if scheme.walks_in == "G2" else (G1, G2)
        self.lines = Kind("lines", self._example_lines)
        self.prepare = Entry("lines", lambda Q: scheme.stored_lines(*make_affine([Q])), (walking,))
        self.stored = {
            n: Entry(f"loop on the stored lines of {n}", self._stored_loop, (other, self.lines) * n)
            for n in scheme.stored_sizes
        }
        self.program = self._program()

    def _stored_loop(self, *arguments: Any) -> Element:
        pairs = zip(make_affine(arguments[0::2]), arguments[1::2], strict=True)
        return self.scheme.stored_loop(list(pairs))

    @uncounted()
    def _example_lines(self) -> object:
        scheme = self.scheme
        E, generator = (
            scheme.curves[scheme.walks_in],
            getattr(scheme.plan, scheme.walks_in).generator,
        )
        return scheme.stored_lines(affine_point(E, generator))

    def _program(self) -> Program:
        groups = [*self.points.values(), self.GT]
        entries = [entry for group in groups for entry in group.all]  # type: ignore[attr-defined]
        entries += [*self.miller.values(), *self.final.values(), *self.pair.values()]
        entries += [self.multiply, self.invert]
        if self.published:
            entries.append(self.published)
        if self.stored:
            entries += [self.prepare, *self.stored.values()]
        plan, loops = self.scheme.plan, tuple(group.loops for group in groups)  # type: ignore[attr-defined]
        recipe = Recipe(program_of, (plan,), code_key(plan))
        known = catalogue().get(plan.name)
        is_real = known is not None and code_key(known) == recipe.key and "toy" not in plan.name
        field = self.scheme.top.bottom
        return Program(
            plan.name, field, tuple(entries), loops, recipe, compiles_on_first_use=is_real
        )


def on_pairs(name: str, function: Callable[[Pairs], Any], kinds: tuple[Kind, ...]) -> Entry:
    """An entry that takes projective points in one row, and calls `function` on affine pairs."""

    def on_affine_pairs(*points: Projective) -> Any:
        affine = make_affine(points)
        return function(list(zip(affine[0::2], affine[1::2], strict=True)))

    return Entry(name, on_affine_pairs, kinds)


def affine_point(E: EllipticCurve, ints: tuple[int, ...]) -> Affine:
    """The point with these coefficients of x and then y, unchecked."""
    return Affine(E, E.field(ints[: E.field.degree]), E.field(ints[E.field.degree :]))


def code_key(plan: Plan) -> str:
    """Text that identifies a plan's compiled code: the plan without its names and generators."""
    groups: Mapping[str, Any] = {
        G: x and replace(x, generator=()) for G, x in (("G1", plan.G1), ("G2", plan.G2))
    }
    bare = replace(plan, name="", family="", security="", hash_bits=128, **groups)
    return json.dumps(bare.to_record())


@lru_cache(maxsize=64)
def entries_of(plan: Plan) -> Entries:
    """The entries of a plan. This is where its scheme is chosen."""
    if plan.m > 1:
        return Entries(SmallCharacteristicScheme(plan))
    return Entries(AteScheme(plan) if plan.loop else TateScheme(plan))


def program_of(plan: Plan) -> Program:
    return entries_of(plan).program


def _equation(P: Projective) -> Element:
    """0 if a point with Z = 1 is on its curve."""
    return P.curve.miss(P.X, P.Y)


def _normalize(P: Projective) -> Projective:
    """The same point with Z = 1, or infinity as (0 : 1 : 0)."""
    return if_zero(P.Z, lambda: P.of(P.curve.infinity), lambda: P.of(P.normalized(P.Z.inverse())))
