"""`c.using` with a wrong formula: it is refused, or it runs and harms no other curve."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from support import TESTS, load, needs_compiler
from using_support import (
    NEVER_RUN,
    TOYS,
    each_backend,
    on,
    paired,
    six_times_the_product,
    toom_cook,
    toy,
    wrong_formulas,
)

import pairing
from pairing.curves import Homogeneous


@pytest.mark.parametrize("name", TOYS)
def test_a_wrong_formula_is_refused_under_every_name(name):
    c = pairing.curve(name)
    for key, function in wrong_formulas(c).items():
        if key == "add_step" and key in NEVER_RUN.get(name, ()):
            continue
        is_in_the_loop = key.endswith(("mul", "_step", "_loop"))
        for phase in [None, "Miller loop"] if is_in_the_loop else [None]:
            with pytest.raises(ValueError, match="differs.*check=False"):
                c.using({key: function}, phase=phase)


def test_a_line_times_anything_else_is_refused():
    def tangent(T, P):
        R, line = toy.formulas["double_step"](T, P)
        return R, line * (1 + line.tower.w)

    def misplaced(T, P):
        R, line = toy.formulas["double_step"](T, P)
        return Homogeneous(R.curve, 4 * R.X, 8 * R.Y, 2 * R.Z), line  # Jacobian scaling

    for step in (tangent, misplaced, lambda T, P: (T,)):
        with pytest.raises(ValueError, match="'double_step' differs"):
            toy.using({"double_step": step})


def test_a_loop_that_forgets_the_other_pairs_is_refused():
    with pytest.raises(ValueError, match="differs"):
        toy.using({"miller_loop": lambda loop, pairs: toy.formulas["miller_loop"](loop, pairs[:1])})


def test_a_product_that_divides_by_its_argument_is_refused():
    """It is right on almost all inputs, and compiled it would be quietly wrong on the rest."""
    with pytest.raises(ValueError, match="'Fp2.mul' differs"):
        pairing.curve("bn254n").using({"Fp2.mul": lambda a, b: a**2 * b / a})


@each_backend
def test_without_the_check_a_wrong_formula_runs(backend):
    c = on(backend)
    cubed = c.using({"hard_part": lambda g, u: c.formulas["hard_part"](g, u) ** 3}, check=False)
    assert paired(cubed) == paired(c) ** 3


FIRST_USE = """
import sys
from contextlib import suppress
import pairing
from using_support import wrong_formulas

name, backend = sys.argv[1:]
c = pairing.curve(name, backend)
P, Q = c.G1.generator, c.G2.generator

def work(c):
    yield lambda: c.pair(P, Q)
    if backend != "native":  # each of these would be compiled
        yield lambda: c.pair(P, c.prepare(Q), "fast")
        yield lambda: c.G2.hash(b"message", b"test")
        yield lambda: c.G2.from_bytes((12345 * c.G2.generator).to_bytes())
        yield lambda: c.GT.from_ints((c.GT.generator**12345).to_ints("flat"), "flat")
        yield lambda: c.tate(P, Q)

fields = {key: f for key, f in wrong_formulas(c).items() if "." in key}
values = []
for call in work(c.using(fields, check=False)):
    values.append(None)
    with suppress(ValueError, ZeroDivisionError):
        values[-1] = call().to_ints()
print(values[0])
with pairing.count():
    print([call().to_ints() for call in work(c)])
print([call().to_ints() for call in work(c)])
"""


@pytest.mark.parametrize(
    ("name", "backend"),
    [
        ("toy_bn", "reference"),
        ("toy_bn", "python"),
        ("toy_mnt6", "reference"),
        ("toy_ss3", "python"),
        pytest.param("alt_bn128", "native", marks=needs_compiler),
    ],
)
def test_the_original_stays_right_when_a_wrong_curve_is_used_first(name, backend):
    """Constants are derived on first use and then shared, so this takes a fresh process."""
    c = load(name, backend)
    code = f"import sys; sys.path.append({str(TESTS)!r})\n{FIRST_USE}"
    printed = subprocess.check_output([sys.executable, "-c", code, name, backend], text=True)
    P, Q, e = c.G1.generator, c.G2.generator, c.GT.generator
    right = [e, c.pair(P, Q, "fast"), c.G2.hash(b"message", b"test"), 12345 * Q, e**12345]
    right = [x.to_ints() for x in [*right, c.tate(P, Q)][: 1 if backend == "native" else None]]
    wrong, *afterwards = printed.splitlines()
    assert wrong not in ("None", str(right[0]))
    assert afterwards == [str(right)] * 2


def test_a_formula_that_raises_leaves_no_swap_behind():
    def broken(a, b):
        raise KeyError("mine")

    for backend in ("reference", "python"):
        c = on(backend)
        with pytest.raises(KeyError, match="mine"):
            c.using({"Fp2.mul": broken})
        with pytest.raises(KeyError, match="mine"):
            paired(c.using({"Fp2.mul": broken}, check=False))
        assert c.field("Fp2").generator * c.field("Fp2").generator == -1
        assert paired(c) == c.GT.generator


def test_a_swap_does_not_reach_other_threads():
    inside, finish = Event(), Event()

    def waiting(a):
        inside.set()
        assert finish.wait(60)
        return a * a

    expected = paired(toy)
    wrong = toy.using({"Fp2.sqr": waiting, "Fp6.mul": six_times_the_product}, check=False)
    with ThreadPoolExecutor(1) as pool:
        theirs = pool.submit(paired, wrong)
        assert inside.wait(60)
        try:
            ours = paired(toy), paired(pairing.bn(1, xi=(2, 1), b=5, backend="python"))
        finally:
            finish.set()
    assert ours == (expected, expected)
    assert theirs.result() != expected


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"formulas": {"fp6.mul": toom_cook}}, ValueError, "did you mean 'Fp6.mul'"),
        ({"formulas": {"Fp3.mul": toom_cook}}, ValueError, "it has Fp2.mul"),
        ({"formulas": toom_cook}, TypeError, "a dictionary"),
        ({"formulas": {"Fp6.mul": 5}}, TypeError, "must be a function"),
        ({"formulas": {"Fp6.mul": lambda a, b: None}}, TypeError, "element of Fp6, not NoneType"),
        ({"formulas": {"Fp6.mul": lambda a, b: a.norm()}}, TypeError, "not one of Fp2"),
        ({"formulas": {"miller_loop": lambda loop, pairs: 1}}, TypeError, "element of Fp12"),
        ({"formulas": {"Fp6.mul": lambda a: a}}, TypeError, r"take 2 arguments .* takes \(a\)"),
        ({"formulas": {"Fp6.sqr": toom_cook}, "check": False}, TypeError, "take 1 argument "),
        ({"formulas": {"add_step": lambda T, Q: T}}, TypeError, "own takes T, Q, P"),
        ({"formulas": {"double_step": lambda T, P: T}}, TypeError, "the new point and its line"),
        ({"formulas": {"compressed_sqr": lambda g: g.g2}}, TypeError, "must give a Compressed"),
        ({"formulas": {"hard_part": pow}, "phase": "Miller loop"}, ValueError, "does not run in"),
        ({"phase": "miller"}, ValueError, "'Miller loop'"),
        ({"reduction": "late"}, ValueError, "eager, fp2, lazy"),
    ],
)
def test_a_mistake_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        toy.using(**arguments)


def test_what_cannot_be_traced_is_told_why():
    def shortcut(a, b):
        return a * b if a else a

    assert paired(toy.using({"Fp2.mul": shortcut})) == paired(toy)
    with pytest.raises(TypeError, match="branch with if_zero"):
        paired(on("python").using({"Fp2.mul": shortcut}))
    with pytest.raises(TypeError, match="element of Fp12"):
        paired(on("python").using({"miller_loop": lambda _, pairs: pairs[0][0].x}, check=False))
