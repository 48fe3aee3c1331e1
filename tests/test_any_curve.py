"""Curves that are derived from a family or from their numbers, and the catalogue's newer ones."""

import json
import os
import pickle
import re
from functools import cache
from pathlib import Path
from random import Random

import any_curve
import pytest
from support import ints, needs_compiler, published
from sympy.abc import x

import pairing
from pairing import from_family, from_parameters, from_pbc, protocols
from pairing.curves import Homogeneous
from pairing.fields import PolynomialField, PrimeField
from pairing.groups import InvalidElementError, bases, known_answers
from pairing.groups.extension import CurveInternals
from pairing.miller import other_steps, steps
from pairing.planning import cache as plans

STORED = json.loads((any_curve.STORED / "any_curve.json").read_text())
ATE = [label for label in STORED if label != "Tate"]


@cache
def sample(label, backend="python"):
    return any_curve.SAMPLE[label](backend)


def test_the_sample_has_every_degree_of_twist():
    degrees = [CurveInternals(sample(label)).scheme.tower.degree for label in ATE]
    assert degrees == [6, 4, 3, 2, 1]
    assert sample("Tate").loop is None


@pytest.mark.parametrize("label", STORED)
def test_the_choices_are_fixed_and_the_values_are_those_of_pari(label):
    c, stored = sample(label), STORED[label]
    assert any_curve.record(c) == {key: stored[key] for key in ("question", "hashes")}
    any_curve.check(c, stored["answer"])


@pytest.mark.parametrize(
    ("label", "backend"),
    [(label, "reference") for label in STORED]
    + [pytest.param("twist 3", "native", marks=needs_compiler)],
)
def test_the_other_backends(label, backend):
    c = sample(label, backend)
    assert c.backend == backend
    assert c.pair(*any_curve.points(c)).to_ints("flat") == STORED[label]["answer"][1]


@pytest.mark.parametrize("label", STORED)
def test_a_derived_curve_is_a_whole_curve(label):
    c = sample(label)
    P, Q = any_curve.points(c)
    e = c.pair(P, Q)
    assert pickle.loads(pickle.dumps((c, P, Q, e))) == (c, P, Q, e)
    assert known_answers(c, cases=1)
    with pairing.count() as ops:
        assert c.pair(P, Q) == e
    assert ops.phases == ["Miller loop", "easy part", "hard part"]
    calls = []

    def double_step(*arguments):
        calls.append(1)
        return c.formulas["double_step"](*arguments)

    assert c.using({"double_step": double_step}).pair(P, Q) == e
    assert calls
    bls = protocols.BLS(c)
    key = bls.secret_key(bytes(32))
    signature = bls.sign(key, b"message")
    assert bls.verify(bls.public_key(key), b"message", signature)
    assert not bls.verify(bls.public_key(key), b"another", signature)


@pytest.mark.parametrize("label", ATE)
def test_g2_refuses_a_point_of_order_r_outside_the_eigenspace(label):
    c = sample(label)
    scheme = CurveInternals(c).scheme
    Q = scheme.lifted(c.G2.generator.to_affine())
    P = Q.curve.point(*(scheme.top(z) for z in (c.G1.generator.x, c.G1.generator.y)))
    for X in (P, P + Q):
        assert c.r * X == 0
        flat = [n for z in (X.x, X.y) for n in bases.from_tower(scheme.tower, "flat", z.to_ints())]
        with pytest.raises(InvalidElementError, match="not in the subgroup G2"):
            c.G2.from_ints(flat, "flat")
        if label == "no twist":
            with pytest.raises(InvalidElementError, match="not in the subgroup G2"):
                c.G2.from_ints(X.to_ints())


@pytest.mark.parametrize("label", ATE)
def test_g2_refuses_a_point_of_small_order(label):
    c = sample(label)
    E, order = c.G2.elliptic_curve, c.r * c.G2.cofactor
    if label == "no twist":  # G2's curve has the points over Fp, and their number is known
        E, order = c.G1.elliptic_curve, c.r * c.G1.cofactor
    small = next(n for n in range(2, 10**5) if order % n == 0)
    while order % small == 0:
        order //= small
    X = next(filter(None, (order * P for P in E.points(100))))
    while small * X:
        X = small * X
    X = c.G2.elliptic_curve.point(X.x, X.y)
    for Y in (X, X + c.G2.generator.to_affine()):
        with pytest.raises(InvalidElementError, match="not in the subgroup G2"):
            c.G2.from_ints(Y.to_ints())
        with pytest.raises(InvalidElementError, match="not in the subgroup G2"):
            c.G2.from_bytes(c.G2.to_bytes_unchecked(Y))


@pytest.mark.parametrize(
    ("label", "coordinates", "double", "add"),
    [
        ("twist 4", other_steps.Weighted, other_steps.double_weighted, other_steps.add_weighted),
        ("twist 3", Homogeneous, other_steps.double_cubic, other_steps.add_cubic),
    ],
)
def test_the_cost_in_a_steps_docstring_is_its_count(label, coordinates, double, add):
    c = sample(label)
    P, Q = steps.Argument.of(c.G1.generator.to_affine()), c.G2.generator.to_affine()
    T, _ = double(coordinates.from_affine(Q), P)
    with pairing.count() as by_a:  # the stated costs are for a small a, which is free
        Q.curve.a * Q.x
    for step, arguments, multiple in ((double, (T, P), 4), (add, (T, Q, P), 3)):
        with pairing.count() as ops:
            R, _ = step(*arguments)
        assert R.to_affine() == multiple * Q
        tally = ops.over(Q.x.field.name).as_dict()
        if step is other_steps.double_weighted:
            tally["scale"] -= by_a.over(Q.x.field.name).scale
        stated = re.findall(r"(\d+) (\w+)", step.__doc__.split("Cost:")[1])
        assert stated == [(str(tally[kind]), kind) for kind in ("mul", "sqr", "reduce", "scale")]


@pytest.mark.parametrize(("degree", "p", "products"), [(5, 11, 13), (7, 29, 22)])
def test_products_in_degrees_5_and_7_are_montgomerys(degree, p, products):
    F = PolynomialField(PrimeField(p), [-2] + [0] * (degree - 1) + [1])
    a, b = F.random(Random(1)), F.random(Random(2))
    with pairing.count() as ops:
        a * b
    assert ops.over("Fp").mul == products


@pytest.mark.parametrize(
    ("p", "r", "a", "b", "k"), [(11, 3, 1, 0, 2), (7, 5, 1, 1, 4), (11, 7, 1, 1, 3)]
)
def test_the_smallest_groups(p, r, a, b, k):
    c = from_parameters(p, r, a, b, backend="reference")
    P, Q = c.G1.generator, c.G2.generator
    assert c.embedding_degree == k
    assert len({c.pair(n * P, Q) for n in range(r)}) == r
    assert c.pair(2 * P, 2 * Q) == c.pair(P, Q) ** 4


def test_a_seed_of_the_catalogue_and_the_older_constructors():
    for name in ("kss16_330", "bls48_581", "bls12_381", "bw13_310"):
        c = pairing.curve(name, "reference")
        assert from_family(c.family, c.seed, backend="reference") == c
    assert from_family("bn", 5) == pairing.bn(5)


def test_an_imposed_modulus_and_generators():
    """The running example of Costello's "Pairings for beginners", section 5.3."""
    Q = [29, 0, 31, 0, 0, 11, 0, 35]
    c = from_parameters(47, 17, 21, 15, modulus=[5, 0, -4, 0, 1], g1=[45, 23], g2=Q)
    assert c.GT.modulus == [5, 0, 43, 0, 1]
    assert c.tate(c.G1.generator, c.G2.generator).to_ints("flat") == [39, 45, 43, 33]


REFUSALS = {
    "residue class": lambda: from_family("kss16", 26),
    "p = .* not a prime": lambda: from_family("bls9", 10),
    "p = 45 is not a prime": lambda: from_parameters(45, 13, 0, 6),
    "r = 39 is not prime": lambda: from_parameters(43, 39, 0, 6),
    "order is wrong": lambda: from_parameters(43, 13, 0, 6, order=52),
    "wrong order": lambda: from_family("bls9", -11, b=2),
    "singular": lambda: from_parameters(43, 13, 0, 0),
    "modulus is reducible": lambda: from_parameters(47, 17, 21, 15, modulus=[-1, 0, 0, 0, 1]),
    "k is 1": lambda: from_parameters(43, 3, 0, 6),
    "past the limit of 54": lambda: from_parameters(1009, 1033, 0, 11),
    "g1 is no generator": lambda: from_family("bn", 5, g1=[1, 1]),
    "types a, a1, d, f, g": lambda: from_pbc("type e"),
    "need the key 'r'": lambda: from_pbc("type a q 1019"),
    "two different values": lambda: from_pbc("type a q 1019 r 17 q 1031"),
    "not a file's name": lambda: from_pbc("a.param"),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(ValueError, match=cause):
        REFUSALS[cause]()


def test_a_family_that_the_package_does_not_know():
    """Construction 6.10 of Freeman, Scott and Teske, with k = 8."""
    eight = pairing.symbolic.Family(
        p=(81 * x**6 + 54 * x**5 + 45 * x**4 + 12 * x**3 + 13 * x**2 + 6 * x + 1) / 4,
        r=9 * x**4 + 12 * x**3 + 8 * x**2 + 4 * x + 1,
        t=-9 * x**3 - 3 * x**2 - 2 * x,
        k=8,
    )
    c = from_family(eight, -23, backend="reference")
    P, Q = c.G1.generator, c.G2.generator
    assert sum(n * c.p**j for j, n in enumerate(c.loop)) % c.r == 0
    f = CurveInternals(c).scheme.miller_value(P.to_affine(), Q.to_affine())
    assert c.pair(P, Q) == f ** ((c.p**8 - 1) // c.r) != 1


@pytest.mark.parametrize("damage", [lambda text: text[:-9], lambda text: text.replace("7", "8")])
def test_a_damaged_plan_in_the_cache_is_derived_again(damage, monkeypatch, tmp_path):
    monkeypatch.setenv("PAIRING_CACHE", str(tmp_path))
    monkeypatch.setattr(plans, "_in_memory", {})
    c = from_parameters(47, 17, 21, 15, backend="reference")
    (path,) = tmp_path.rglob("plan-*.json")
    whole = path.read_text()
    path.write_text(damage(whole))
    plans._in_memory.clear()
    assert from_parameters(47, 17, 21, 15, backend="reference") == c
    assert path.read_text() == whole


PBC_TEXT = "type d\nq 47\nn 51\nh 3\nr 17\na 21\nb 15\nk 4\n"


@pytest.mark.parametrize(
    "text",
    [
        PBC_TEXT.replace("\n", "\r\n"),
        "\ufeff" + PBC_TEXT,
        ("\ufeff" + PBC_TEXT).encode(),
        "\n\n" + PBC_TEXT.replace("\n", "  \n\n"),
        "\n".join(reversed(PBC_TEXT.splitlines())),
        "# a comment\n" + PBC_TEXT.replace(" ", "\t"),
    ],
)
def test_pbc_text_as_people_save_it(text):
    assert from_pbc(text, "reference") == from_parameters(47, 17, 21, 15, backend="reference")


def pbc_file(name):
    if not (folder := os.environ.get("PAIRING_PUBLISHED")):
        pytest.skip("PAIRING_PUBLISHED is not set")
    return (Path(folder) / "pbc" / f"{name}.param").read_text()


def test_the_known_answer_of_pbc():
    c, file = from_pbc(pbc_file("a"), "reference"), published("pbc/a_known_answer.json")
    g, h = (c.G1.from_ints(file[key]) for key in "gh")
    assert c.pair(g, h).to_ints() == ints(file["pairing"])


@pytest.mark.parametrize(("name", "k"), [("a1", 2), ("d159", 6), ("f", 12), ("g149", 10)])
def test_the_other_types_of_pbc(name, k):
    c = from_pbc(pbc_file(name), "reference")
    assert c.embedding_degree == k
    assert c.pair(2 * c.G1.generator, c.G2.generator) == c.GT.generator**2 != 1


def test_the_ietf_drafts_bls48_581():
    c, file = pairing.curve("bls48_581"), published("ietf_pairing_friendly_curves/bls48_581.json")
    P, Q = c.G1.generator, c.G2.generator
    assert (P.to_ints(), Q.to_ints()) == (ints(file["g1"]), ints(file["g2"]))
    assert c.pair(P, Q, "fast").to_ints() == ints(file["pairing"])
    assert [X.to_bytes("zcash").hex() for X in (P, Q)] == [file[f"g{n}_compressed"] for n in "12"]
    assert [c.G1.cofactor, c.G2.cofactor] == ints([file["h1"], file["h2"]])


def test_the_standard_sm9():
    c, file = pairing.curve("sm9"), published("sm9/sm9.json")
    P, Q = c.G1.generator, c.G2.generator
    assert (P.to_ints(), Q.to_ints()) == (ints(file["g1"]), ints(file["g2"]))
    e = c.pair(P, int(file["scalar"], 16) * Q)
    assert e.to_ints("2-4-12")[::-1] == ints(file["pairing"])
