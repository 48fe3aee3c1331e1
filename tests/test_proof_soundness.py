"""`prove` against evaluation at every input, and the claims that are easiest to get wrong."""

from collections import Counter
from itertools import product
from random import Random

import pytest

import pairing
from pairing.curves import BinaryCurve, EllipticCurve, Jacobian, TernaryCurve
from pairing.curves.small import half_trace, times_p
from pairing.fields import (
    CubicField,
    PolynomialField,
    PrimeField,
    QuadraticField,
    is_square,
    sqrt,
)
from pairing.fields import SmallCharacteristicField as GF
from pairing.formula import if_zero
from pairing.symbolic import proofs, prove

F3, F5, F7 = map(PrimeField, (3, 5, 7))
F4, F8, F9, F27 = GF(2, 2), GF(2, 3), GF(3, 2), GF(3, 3)
DOMAINS = {
    "F3²": (F3, F3),
    "F5²": (F5, F5),
    "F7": (F7,),
    "F61": (PrimeField(61),),
    "F4²": (F4, F4),
    "F8": (F8,),
    "F32": (GF(2, 5),),
    "F9": (F9,),
    "F27": (F27,),
    "F3[i]": (QuadraticField(F3, -1),),
    "F5[i]": (QuadraticField(F5, 2),),
    "F3[v]": (PolynomialField(F3, [1, 2, 0, 1]),),
    "F4[v]": (PolynomialField(F4, [1, 1, 0, 1]),),
    "E(F3)": (EllipticCurve(F3, a=1, b=1),),
    "E(F5)": (EllipticCurve(F5, a=1),),
    "E(F13)": (EllipticCurve(PrimeField(13), a=2, b=3),),
    "E(F8)": (BinaryCurve(F8, 1),),
    "E(F9)": (EllipticCurve(F9, a=F9.generator, b=F9.generator + 1),),
    "E(F27)": (TernaryCurve(F27, 1),),
    "E(F3[i])": (EllipticCurve(QuadraticField(F3, -1), a=1),),
}


def value(tree, xs, watched):
    """Evaluate a tree (operation, *operands). Divisors and tested values go to `watched`."""
    if not isinstance(tree, tuple):
        return tree

    def of(subtree):
        return value(subtree, xs, watched)

    def watch(x):
        watched.append(x)
        return x

    match tree:
        case "x", j:
            return xs[j]
        case "+", a, b:
            return of(a) + of(b)
        case "-", a, b:
            return of(a) - of(b)
        case "*", a, b:
            return of(a) * of(b)
        case "/", a, b:
            return of(a) / watch(of(b))
        case "**", a, n:
            return of(a) ** n
        case "half", a:
            return of(a) / 2
        case "pth_power" | "frobenius" as name, a, n:
            return getattr(of(a), name)(n)
        case "if_zero", a, zero, nonzero:
            return if_zero(watch(of(a)), lambda: of(zero), lambda: of(nonzero))
        case "if_equal", a, b, equal, unequal:
            watch(of(a) - of(b))
            return of(equal) if of(a) == of(b) else of(unequal)


class Claims:
    """Random identities on a domain, and changes to them."""

    def __init__(self, domains, rng):
        self.curve = domains[0] if isinstance(domains[0], EllipticCurve) else None
        self.F = self.curve.field if self.curve else domains[0]
        self.arity, self.rng = 2 if self.curve else len(domains), rng

    def term(self, depth=1):
        if depth:
            return (self.rng.choice("+-*"), self.term(depth - 1), self.term(depth - 1))
        if self.rng.random() < 0.3:
            return self.F.random(self.rng)
        return ("x", self.rng.randrange(self.arity))

    def true(self):
        F, E, (a, b) = self.F, self.curve, (self.term(), self.term())
        by_products = a
        for _ in range(F.p - 1):
            by_products = ("*", by_products, a)
        identities = [
            (("*", ("+", a, b), ("-", a, b)), ("-", ("**", a, 2), ("**", b, 2))),
            (("**", a, 3), ("*", a, ("*", a, a))),
            (("pth_power", a, 1), by_products),
            (("pth_power", ("pth_power", a, -1), 1), a),
            (("frobenius", ("*", a, b), 1), ("*", ("frobenius", a, 1), ("frobenius", b, 1))),
            (("*", ("/", a, b), b), a),
            (("if_zero", a, F.zero, ("*", a, b)), ("*", b, a)),
            (("if_equal", a, b, a, b), b),
        ]
        if E:
            x, y = ("x", 0), ("x", 1)
            left = ("*", y, ("+", y, F(E.a3)))
            right = ("+", ("+", ("**", x, 3), ("*", E.a.value, x)), E.b.value)
            identities += 3 * [(("*", a, left), ("*", right, a))]
        return self.rng.choice(identities)

    def mutated(self, tree):
        F, rng = self.F, self.rng
        if isinstance(tree, tuple) and tree[0] != "x" and rng.random() < 0.5:
            j = rng.choice([j for j in range(1, len(tree)) if not isinstance(tree[j], int)])
            return (*tree[:j], self.mutated(tree[j]), *tree[j + 1 :])
        x, c = ("x", rng.randrange(self.arity)), F.random(rng)
        # The powers that vanish on the whole field are dense in an extension, and so are slow.
        n = F.order if F.order < 10 or not F.subfields else F.q
        vanishing = ("-", ("**", x, n), x)
        needle = ("-", F.one, ("**", ("-", x, c), n - 1))
        wrong = ("+", tree, F.one)
        return rng.choice(
            [
                self.term(0),
                ("+", tree, c),
                ("*", tree, c),
                ("half", tree),
                ("pth_power", tree, rng.randrange(-1, 3)),
                ("frobenius", tree, 1),
                ("**", tree, rng.choice([0, 2, 3])),
                ("+", tree, ("*", F.random(rng), needle)),
                ("+", tree, vanishing),
                ("if_zero", vanishing, wrong, tree),
                ("if_zero", needle, tree, wrong),
                ("if_zero", self.term(), wrong, tree),
                ("if_zero", ("+", ("*", c, x), F.one), wrong, tree),
                ("if_equal", ("pth_power", x, 1), ("+", x, c), wrong, tree),
                ("if_equal", x, c, wrong, tree),
                ("*", tree, ("/", vanishing, vanishing)),
            ]
        )


def check(claim, domains):
    """Hold the outcome of `prove` to what every input gives, and return it."""
    on_curve = isinstance(domains[0], EllipticCurve)

    def side(tree, watched):
        return lambda *xs: value(tree, (xs[0].x, xs[0].y) if on_curve else xs, watched)

    def at(arguments):
        """Whether the sides agree, or None; and whether no divisor or tested value is 0."""
        watched = []
        try:
            left, right = (side(tree, watched)(*arguments) for tree in claim)
        except ZeroDivisionError:
            return None, False
        return left == right, all(watched)

    inputs = product(*(D.points() if on_curve else D.elements() for D in domains))
    facts = [at(arguments) for arguments in inputs]
    try:
        proof = prove(*(side(tree, []) for tree in claim), *domains)
    except ZeroDivisionError:
        assert not any(usual for _, usual in facts), claim
        return "divides by 0"
    if proof.status == "refuted":
        assert at(proof.counterexample)[0] is False, claim
    elif proof.generic:
        assert all(agree for agree, usual in facts if usual), claim
        assert any(agree for agree, _ in facts), claim
    elif proof:
        assert all(agree for agree, _ in facts), claim
    return proof.status


@pytest.fixture
def polynomials_alone(monkeypatch):
    """On a toy domain the trials find most mistakes, which would hide those of the polynomials."""
    monkeypatch.setattr(proofs, "_TRIALS", 0)
    monkeypatch.setattr(proofs, "_MOST_INPUTS_TO_LIST", 0)


def outcomes(name, n):
    claims, found = Claims(DOMAINS[name], Random(name)), Counter()
    for _ in range(n):
        formula, definition = claims.true()
        found[check((claims.mutated(formula), definition), DOMAINS[name])] += 1
    return found


@pytest.mark.parametrize("name", DOMAINS)
def test_mutants_get_the_verdict_of_every_input(name):
    found = outcomes(name, 12)
    assert found["refuted"]
    assert not found["undecided"]


@pytest.mark.parametrize("name", DOMAINS)
@pytest.mark.usefixtures("polynomials_alone")
def test_polynomials_prove_no_false_mutant(name):
    found = outcomes(name, 30)
    assert found["proved"]
    assert found["undecided"]


@pytest.mark.parametrize("name", DOMAINS)
def test_true_claims_are_proved(name):
    claims = Claims(DOMAINS[name], Random(name))
    found = Counter(check(claims.true(), DOMAINS[name]) for _ in range(6))
    assert set(found) - {"divides by 0"} == {"proved"}


@pytest.fixture(params=["ss2_271", "ss3_97"])
def E(request):
    return pairing.curve(request.param, "reference").G1.elliptic_curve


def test_constants_and_pth_powers_in_a_large_field(E):
    K = E.field
    p, w, k = K.p, K.generator, K.random(Random(1))
    for formula, definition in [
        (lambda x: (k * x + w).pth_power(), lambda x: k**p * x ** (p - 1) * x + w**p),
        (lambda x: (k * x + 1).pth_power(-1) ** p, lambda x: k * x + 1),
        (lambda x: (k * x * x).pth_power(50), lambda x: (k * x).pth_power(50) * x.pth_power(50)),
        (lambda x: (x - x + k).inverse() * x, lambda x: x / k),
        (lambda x: x - x + w == w, lambda x: True),
    ]:
        assert str(prove(formula, definition, K)) == "proved"
    assert prove(times_p, lambda P: p * P, E)


def test_a_rare_branch_makes_a_proof_generic(E):
    K = E.field
    k = K.random(Random(1))
    for tested in (
        lambda x: K.generator * x + 1,
        lambda x: x.pth_power() - x + k - k.pth_power(),
        lambda x: x != k,
        lambda x: x.to_ints() != k.to_ints(),
    ):
        proof = prove(lambda x, f=tested: x if f(x) else x + 1, lambda x: x, K)
        assert proof
        assert proof.generic


def test_the_half_trace_misses_by_the_trace():
    K = GF(2, 31)

    def miss(c):
        y = half_trace(c)
        return y**2 + y + c

    assert str(prove(miss, lambda c: sum(c.pth_power(j) for j in range(K.m)), K)) == "proved"


@pytest.mark.usefixtures("polynomials_alone")
def test_a_proof_does_not_exclude_every_input():
    E = EllipticCurve(F5, a=1)  # every affine point has y = 0
    assert not prove(lambda P: if_zero(P.y, lambda: P.x + 1, lambda: P.x), lambda P: P.x, E)
    # Each divisor is 0 at one element, and together they cover the field.
    assert not prove(lambda x: sum(0 / (x - j) for j in range(5)), lambda x: 0, F5)
    assert prove(lambda x: sum(0 / (x - j) for j in range(4)), lambda x: 0, F5).generic


@pytest.mark.parametrize(
    ("formula", "K"),
    [(lambda x: x / 2, GF(2, 31)), (lambda x: x / 2, F8), (lambda x: 1 / (x**5 - x), F5)],
)
def test_a_formula_that_always_divides_by_zero_raises(formula, K):
    with pytest.raises(ZeroDivisionError):
        prove(formula, formula, K)


@pytest.mark.usefixtures("polynomials_alone")
def test_results_that_are_plain_integers_are_compared():
    assert not prove(lambda x: 1, lambda x: 0, F7)
    assert not prove(lambda x: (x, x == 3), lambda x: (x, True), F7)
    assert not prove(lambda x: (x - x).to_ints() == [7], lambda x: True, F7)


def test_a_formula_that_catches_the_provers_errors_is_not_proved():
    F = PrimeField(2**61 - 1)

    def guarded(x):
        try:
            return x + (x in {F(77)})
        except TypeError:
            return x

    assert prove(guarded, lambda x: x, F).status == "undecided"


def test_a_test_that_is_often_zero_is_not_passed_off_as_rare():
    F = PrimeField(2**61 - 1)

    def all_squares(x):
        return all(is_square(x + 1000 + j) for j in range(20))

    assert prove(all_squares, lambda x: False, F).status == "undecided"
    assert prove(lambda x: sqrt(x * x) ** 2, lambda x: x * x, F).status == "undecided"


def test_an_exponent_beyond_the_fields_order():
    F = CubicField(F7, 2)
    assert prove(lambda x: x ** (342 * 10**6 + 2), lambda x: x * x, F)
    assert prove(lambda x: x ** (342 * 10**6), lambda x: 1, F).counterexample == (0,)


def test_each_field_has_its_own_unknowns():
    K, L = GF(3, 11), GF(3, 13)
    assert prove(
        lambda x, y: (x.pth_power(10) ** 3, (L.generator * y).pth_power(12) ** 3),
        lambda x, y: (x, y * L.generator),
        *(K, L),
    )

    def rarely_wrong(x, y):
        return if_zero(y.pth_power(2) - y + L.generator, lambda: y + 1, lambda: y)

    assert prove(rarely_wrong, lambda x, y: y, F3, L).generic


def test_points_at_infinity_are_compared():
    E = EllipticCurve(PrimeField(2**61 - 1), a=3, b=7)
    assert prove(lambda P: Jacobian.of(P) - Jacobian.of(P), lambda P: E.infinity, E)
    assert prove(lambda P: P - P, lambda P: P, E).status == "refuted"


@pytest.mark.parametrize("count", [1, 3])
def test_a_wrong_number_of_domains_is_named(count):
    with pytest.raises(TypeError, match=r"one for each domain .* takes \(a, b\)"):
        prove(lambda a, b: a * b, lambda *x: x[0], *[PrimeField(103)] * count)
