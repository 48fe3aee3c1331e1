import pickle
from random import Random

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import pairing
from pairing.fields import (
    Constant,
    CubicField,
    Cyclotomic,
    KaratsubaField,
    PrimeField,
    QuadraticField,
    SexticTower,
    SmallCharacteristicField,
    is_square,
    sqrt,
)
from pairing.fields.compressed import Compressed, decompress
from pairing.fields.cyclotomic import cyclotomic_residual
from pairing.fields.roots import is_power, non_square
from pairing.formula import if_zero
from pairing.formula.powers import cheapest_digits, invert_all, signed_digits
from pairing.miller.final import easy_part


def tower(p, degrees):
    """A tower whose non-residues are random, so that none of them is small."""
    field, rng = PrimeField(p), Random(p)
    for d in degrees:
        beta = next(x for x in iter(lambda f=field: f.random(rng), None) if not is_power(x, d))
        field = {2: QuadraticField, 3: CubicField}[d](field, beta)
    return field


FIELDS = [
    *(tower(2**61 - 1, degrees) for degrees in ([], [2], [3], [2, 2], [3, 2], [2, 2, 3])),
    *(tower(p, degrees) for p, degrees in ((97, []), (17, [2]), (5, [2, 3]), (7, [3, 3]))),
    KaratsubaField(PrimeField(53), 13, 2),
    KaratsubaField(PrimeField(7), 7, 1, 1),
    pairing.curve("bn254n").field("Fp12"),
    pairing.curve("bls12_377").field("Fp6"),
]
each_field = pytest.mark.parametrize("F", FIELDS, ids=lambda F: f"{F.name}-{F.p % 1000}")


def elements(F):
    coefficient = st.sampled_from([0, 1, F.p - 1]) | st.integers(0, F.p - 1)
    return st.lists(coefficient, min_size=F.degree, max_size=F.degree).map(F)


@each_field
@given(data=st.data())
def test_field_laws(F, data):
    a, b, c = (data.draw(elements(F)) for _ in range(3))
    assert (a + b) + c == a + (b + c)
    assert (a * b) * c == a * (b * c)
    assert a * b == b * a
    assert a * (b - c) == a * b - a * c == (a @ b - a @ c).reduce()
    assert a**2 == a * a == a.square_wide().reduce()
    assert a / 2 + a / 2 == a == -(F.zero - a)
    assert 7 * a + 1000 * a == a * F(1007)
    assert Constant(b) * a == a * b == (Constant(b) * (a @ F.one)).reduce()
    if b:
        assert a / b * b == a
        assert b**-3 * b**3 == 1


@each_field
def test_frobenius_is_the_pth_power(F):
    a = F.random(Random(1))
    assert a.frobenius() == a**F.p
    assert a.frobenius(2) == a.frobenius().frobenius()
    assert a.frobenius(-1).frobenius() == a == a.frobenius(F.degree)


@each_field
def test_square_roots(F):
    rng = Random(2)
    for a in [F.zero, F.one, F(3), *(F.random(rng) for _ in range(3))]:
        assert sqrt(a**2) in (a, -a)
    non_square = next(x for x in iter(lambda: F.random(rng), None) if not is_square(x))
    assert non_square ** ((F.order - 1) // 2) == -1
    with pytest.raises(ValueError, match="not a square"):
        sqrt(non_square)


@each_field
def test_division_by_zero(F):
    for divide in (lambda: F.one / F.zero, lambda: F.one / 0, lambda: F.zero**-1):
        with pytest.raises(ZeroDivisionError):
            divide()


@each_field
def test_elements_pickle_and_hash(F):
    a = F.random(Random(3))
    assert {pickle.loads(pickle.dumps(a))} == {a}
    assert {F(2), F.bottom(2)} == {2}


def test_product_in_the_tower_is_sympys_polynomial_product():
    F, rng, w = pairing.curve("bn254n").field("Fp12"), Random(4), sympy.Symbol("w")
    a, b = (sympy.Poly([rng.randrange(F.p) for _ in range(12)], w) for _ in range(2))
    product = (a * b).rem(sympy.Poly((w**6 - 1) ** 2 + 1, w))

    def image(polynomial):
        return sum(int(c) * F.generator**j for (j,), c in polynomial.terms())

    assert image(a) * image(b) == image(product)


def test_bad_fields_and_operands_are_named():
    F = PrimeField(103)
    for make, message in [
        (lambda: PrimeField(91), "not an odd prime"),
        (lambda: QuadraticField(F, 4), "4 is a square"),
        (lambda: CubicField(F, 8), "8 is a cube"),
        (lambda: QuadraticField(F, -1)([1, 2, 3]), "2 coefficients"),
    ]:
        with pytest.raises(ValueError, match=message):
            make()
    for combine, message in [
        (lambda: F(1) + PrimeField(97)(1), "not in one tower"),
        (lambda: F(2) @ F(3) + F(1), "reduce"),
        (lambda: (F(2) @ F(3)) * (F(2) @ F(3)), "reduce"),
        (lambda: F(1) * 0.5, "unsupported"),
        (lambda: F("1"), "integers"),
    ]:
        with pytest.raises(TypeError, match=message):
            combine()


@given(st.integers(1, 2**200), st.integers(2, 6))
def test_digits_add_up(n, width):
    for digits in (signed_digits(n, width), cheapest_digits(n)):
        assert sum(digit << i for i, digit in enumerate(digits)) == n


Fp2 = pairing.curve("toy_bn").field("Fp2")
TOY = SexticTower(Fp2, Fp2([2, 1]))


def test_the_two_towers_are_isomorphic():
    rng = Random(5)
    a, b = TOY.Fq6.random(rng), TOY.Fq6.random(rng)
    assert TOY.from_cubic(TOY.to_cubic(a) * TOY.to_cubic(b)) == a * b


@given(elements(TOY.Fq6).filter(bool), st.integers(-(2**70), 2**70))
def test_cyclotomic_shortcuts_agree_with_plain_powers(f, n):
    g = easy_part(TOY, f)
    assert g.value
    assert not cyclotomic_residual(g.value)
    assert g.square().value == g.value**2
    assert (g**n).value == g.value**n
    assert (g ** (2**62 - 2**55 + 1)).value == g.value ** (2**62 - 2**55 + 1)
    assert decompress([Compressed.of(TOY, g.value)]) == [g.value]


def test_cyclotomic_one_survives_compression():
    one = Cyclotomic(TOY, TOY.Fq6.one)
    assert one ** (2**64 + 1) == one


def test_simultaneous_inversion():
    xs = [Fp2([n, 1]) for n in range(5)]
    assert invert_all(xs) == [1 / x for x in xs]


def test_a_tower_over_a_field_of_odd_degree():
    K = KaratsubaField(PrimeField(53), 13, 2)
    x = QuadraticField(K, non_square(K).value).random(Random(1))
    assert x.frobenius() == x**53
    assert K.generator_power(20) == K.generator**20


def test_a_huge_exponent_and_a_field_without_parity():
    F = PrimeField(103)
    assert F(5) ** (1 << 3_000_000) == pow(5, 1 << 3_000_000, 103)
    assert F(0) ** (102 * 2**20) == 0
    with pytest.raises(TypeError, match="parity"):
        SmallCharacteristicField(2, 7).one.parity()


def test_what_a_first_formula_runs_into():
    F = QuadraticField(PrimeField(103), -1)
    x, (a, b) = F([3, 4]), F([5, 6]).coefficients
    for coefficients in ((a,), (a, b, a), (3, 4)):
        with pytest.raises(TypeError, match="takes 2 elements of Fp"):
            F.element(*coefficients)
    assert sum(x @ y for y in (x, 2 * x)).reduce() == 3 * x**2
    assert ((x @ x) * Constant(F([1, 1]))).reduce() == x**2 * F([1, 1])
    with pairing.count() as ops:
        assert x / 6 * 6 == x
    assert ops.over("Fp").inv == 0
    with pytest.raises(ZeroDivisionError):
        x / 103
    with pytest.raises(TypeError, match="lambda"):
        if_zero(x, x, x)


def test_a_constant_is_pickled_without_what_it_has_worked_out():
    Fp2 = QuadraticField(PrimeField(103), -1)
    fresh, used, x = Constant(Fp2([2, 1])), Constant(Fp2([2, 1])), Fp2([3, 4])
    assert used * x == Fp2([2, 11])
    assert pickle.dumps(used) == pickle.dumps(fresh)
    assert pickle.loads(pickle.dumps(used)) * x == Fp2([2, 11])


@pytest.mark.parametrize("k", range(-34, 35))
def test_a_small_multiple_takes_the_additions_of_double_and_add(k):
    F = PrimeField(10007)
    with pairing.count() as ops:
        assert int(k * F(1234)) == k * 1234 % 10007
    if 0 < abs(k) <= 32:
        assert ops.over("Fp") == pairing.Tally(add=k.bit_length() + k.bit_count() - 2 + (k < 0))
    else:
        assert ops.over("Fp") == pairing.Tally(mul=1, reduce=1)
