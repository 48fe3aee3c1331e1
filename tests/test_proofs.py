"""The package's formulas, proved equal to their definitions."""

from itertools import permutations, product
from operator import mul
from random import Random

import pytest

import pairing
from pairing.curves import Affine, EllipticCurve, Homogeneous, Jacobian
from pairing.fields import Cyclotomic, PrimeField, QuadraticField, SexticTower, Tower
from pairing.fields.compressed import Compressed
from pairing.formula import if_zero
from pairing.miller import steps
from pairing.miller.ate_loop import HOMOGENEOUS, JACOBIAN
from pairing.miller.lines import Line
from pairing.miller.textbook import line_and_vertical
from pairing.papers.aranha import square_by_products
from pairing.symbolic import prove

CURVES = ["bn254n", "bls12_381", "bls12_377"]  # D- and M-type twists; β = −1 and another
each_curve = pytest.mark.parametrize("name", CURVES)


def tower_of(name):
    return pairing.curve(name).G2.elliptic_curve.tower


def schoolbook(a, b):
    """The product of polynomials modulo t^d − β, at every level of the tower."""
    if not a.field.subfields:
        return a * b
    F, d = a.field, len(a.coefficients)
    c = [F.base.zero] * d
    for (i, x), (j, y) in product(enumerate(a.coefficients), enumerate(b.coefficients)):
        term = schoolbook(x, y)
        c[(i + j) % d] += term if i + j < d else schoolbook(F.base(F.nonresidue.value), term)
    return F.element(*c)


@each_curve
@pytest.mark.parametrize("level", ["Fq", "Fq2", "Fq3", "Fq6", "Fq6_cubic"])
def test_products_and_squares(name, level):
    F = getattr(tower_of(name), level)
    assert str(prove(mul, schoolbook, F, F)) == "proved"
    assert prove(lambda a: (a**2, a.square_wide()), lambda a: [schoolbook(a, a)] * 2, F)
    assert prove(lambda a, b: (a * b).frobenius(), lambda a, b: a.frobenius() * b.frobenius(), F, F)


@each_curve
def test_inverses(name):
    tower = tower_of(name)
    for F in (tower.Fq, tower.Fq2, tower.Fq3):
        assert prove(lambda a: a.inverse() * a, lambda a: 1, F).generic


def test_the_inverse_in_a_sextic_tower():
    Fq = PrimeField(103)  # over Fp2 the norm would have a million terms
    assert prove(lambda a: a.inverse() * a, lambda a: 1, SexticTower(Fq, Fq(5)).Fq6)


@each_curve
@pytest.mark.parametrize("j", [1, 2, 4])
def test_sparse_products(name, j):
    tower = tower_of(name)

    def line(x):
        return Line(tower, x.coefficients, (0, 3, j))

    K, F = tower.Fq3, tower.Fq6
    assert prove(lambda f, x: f * line(x), lambda f, x: f * line(x).dense(), F, K)
    assert prove(
        lambda x, y: line(x) * line(y), lambda x, y: line(x).dense() * line(y).dense(), K, K
    )


@pytest.mark.parametrize("degree", [4, 6])
def test_a_line_with_any_powers_multiplies_like_its_dense_value(degree):
    Fq, rng = PrimeField(1000033), Random(1)
    tower = Tower(Fq, 4, 5) if degree == 4 else SexticTower(Fq, 5)
    for powers in permutations(range(degree), 3):
        a, b = (Line(tower, tuple(Fq.random(rng) for _ in powers), powers) for _ in range(2))
        f = tower.top.random(rng)
        assert f * a == f * a.dense()
        assert a * b == a.dense() * b.dense()
        assert a**2 == a.dense() ** 2


@each_curve
def test_cyclotomic_squares_and_decompression(name):
    tower = tower_of(name)

    def compressed(g):
        return Compressed.of(tower, g.value)

    def g1(g):
        return tower.by_powers(g.value)[3]

    def g1_by_formula(g):
        numerator, denominator = compressed(g).g1_as_fraction()
        return numerator - g1(g) * denominator

    assert prove(Cyclotomic.square, lambda g: g.value**2, tower)
    for square in (Compressed.square, square_by_products):
        assert prove(lambda g, f=square: f(compressed(g)), lambda g: compressed(g * g), tower)
    assert prove(g1_by_formula, lambda g: 0, tower)
    assert prove(lambda g: compressed(g).completed(g1(g)), lambda g: g.value, tower)
    assert not prove(lambda f: Cyclotomic(tower, f).square(), lambda f: f**2, tower.Fq6)


def scaled(point, Q, z):
    """Q with Z = z, or with Z = 1 if z is 0."""
    z = z or z.field.one
    x, y = (z**2, z**3) if point is Jacobian else (z, z)
    return point(Q.curve, Q.x * x, Q.y * y, z)


@pytest.mark.parametrize("point", [Jacobian, Homogeneous])
def test_the_group_law(point):
    E = EllipticCurve(PrimeField(2**61 - 1), a=3, b=7)
    F = E.field
    assert prove(lambda P, z: scaled(point, P, z).double(), lambda P, z: P + P, E, F)
    assert prove(
        lambda P, Q, z, w: scaled(point, P, z) + scaled(point, Q, w),
        lambda P, Q, z, w: P + Q,
        *(E, E, F, F),
    )


@each_curve
@pytest.mark.parametrize("coordinates", [JACOBIAN, HOMOGENEOUS], ids=["Jacobian", "homogeneous"])
@pytest.mark.parametrize("doubling", [True, False], ids=["doubling", "addition"])
def test_line_steps(name, coordinates, doubling):
    """The new point is the sum, and the line is the textbook's times an element of Fq or w³·Fq."""
    c = pairing.curve(name)
    E, tower = c.G2.elliptic_curve, tower_of(name)

    def step(T, Q, P, z):
        T, at = scaled(coordinates.coordinates, T, z), steps.Argument.of(P)
        R, line = coordinates.double(T, at) if doubling else coordinates.add(T, Q, at)
        times_w3 = E.kind == "M" or coordinates is HOMOGENEOUS
        factor = line.by_power()[3] * tower.w**3 if times_w3 else line.by_power()[0]
        return R, line.dense() * P.y / factor

    def definition(T, Q, P, z):
        X = Affine(E.untwisted, tower.Fq6(P.x), tower.Fq6(P.y))
        other = T if doubling else Q
        return T + other, line_and_vertical(E.untwist(T), E.untwist(other), X)[0]

    assert prove(step, definition, E, E, c.G1.elliptic_curve, tower.Fq)


def test_a_wrong_formula_gets_a_counterexample():
    F = pairing.curve("bn254n").field("Fp2")

    def wrong(a, b):
        return (a + b) ** 2 - a**2 - b

    proof = prove(wrong, lambda a, b: 2 * a * b, F, F)
    a, b = proof.counterexample
    assert not proof
    assert wrong(a, b) != 2 * a * b


def test_branches_and_coincidences_are_not_passed_off_as_proofs():
    F = PrimeField(5)
    assert prove(lambda a: if_zero(a, lambda: a + 1, lambda: a), lambda a: a, F).counterexample == (
        0,
    )
    assert prove(lambda a: a**5, lambda a: a, QuadraticField(F, 2)).status == "refuted"
    Fp2 = pairing.curve("bn254n").field("Fp2")
    assert prove(lambda a: a**Fp2.p, lambda a: a.frobenius(), Fp2).status == "undecided"
    with pytest.raises(TypeError, match="cannot be compared"):
        prove(lambda a: None, lambda a: None, F)


def test_a_formula_on_any_jacobian_point():
    c = pairing.curve("bn254n")
    E = c.G1.elliptic_curve

    def check(power):
        def doubled(P, z):
            return Jacobian(E, P.x * z**2, P.y * z**power, z).double()

        return prove(doubled, lambda P, z: 2 * P, E, c.field("Fp"))

    assert check(3)
    assert check(2).counterexample[1] != 0
