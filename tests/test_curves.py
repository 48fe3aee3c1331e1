from itertools import product

import pytest

import pairing
from pairing.curves import EllipticCurve, Homogeneous, Jacobian
from pairing.fields import PrimeField

# y² = x³ + x + 1 over F23 has 28 points, one of order 2. y² = x³ + 1 over F19 has three of them.
SMALL = [EllipticCurve(PrimeField(23), a=1, b=1), EllipticCurve(PrimeField(19), b=1)]


def test_sums_that_can_be_checked_on_paper():
    E = SMALL[0]
    assert len(list(E.points())) + 1 == 28
    assert E.point(3, 10) + E.point(9, 7) == E.point(17, 20)
    assert 2 * E.point(3, 10) == E.point(7, 12)


@pytest.mark.parametrize("E", SMALL, ids=repr)
@pytest.mark.parametrize("coordinates", [Jacobian, Homogeneous])
def test_projective_law_is_the_affine_law_on_every_pair(E, coordinates):
    points = [E.infinity, *E.points()]
    for P, Q in product(points, repeat=2):
        scaled = coordinates.of(P).double() - coordinates.of(P)  # P, with Z other than 1
        assert scaled + coordinates.of(Q) == P + Q
    for P, k in product(points, [-5, 0, 1, 2, 27, len(points)]):
        assert k * coordinates.of(P) == sum([P] * (k % len(points)), E.infinity)


@pytest.mark.parametrize("name", ["toy_bn", "bn254n", "bls12_381", "bls12_377"])
def test_twist(name):
    c = pairing.curve(name)
    twist, Q = c.G2.elliptic_curve, c.G2.generator.to_affine()
    image = twist.untwist(Q)
    assert twist.untwisted.point(image.x, image.y) == image
    assert twist.untwist(2 * Q) == 2 * image
    for n in (1, 2, 3):
        assert twist.frobenius(Q, n) == (c.p**n * c.G2.generator).to_affine()


def test_bad_curves_and_points_are_named():
    with pytest.raises(ValueError, match="singular"):
        EllipticCurve(PrimeField(23), a=-3, b=2)
    with pytest.raises(ValueError, match="not on the curve"):
        SMALL[0].point(3, 11)
    with pytest.raises(TypeError, match="different curves"):
        SMALL[0].point(0, 1) + SMALL[1].point(0, 1)
    with pytest.raises(TypeError, match="different coordinates"):
        SMALL[0].point(0, 1) + Jacobian.of(SMALL[0].point(0, 1))


def test_a_binary_curve_refuses_the_coordinates_of_odd_characteristic():
    with pytest.raises(TypeError, match="BinaryProjective"):
        Jacobian.of(pairing.curve("toy_ss2").G1.generator.to_affine())
