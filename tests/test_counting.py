import asyncio
import re
from random import Random
from threading import Thread

import pytest
from support import load, scheme_of

import pairing
from pairing import Tally
from pairing.curves import Affine, Homogeneous, Jacobian, Twist, batches, small
from pairing.fields import Tower
from pairing.fields.compressed import Compressed, square_in_Fq2
from pairing.fields.cyclotomic import granger_scott_square, norm_one_square
from pairing.miller import shared, sparse, steps, tate
from pairing.miller.ate_loop import AteLoop
from pairing.miller.final import easy_part

c = pairing.curve("bn254n")
Fp, Fp2, Fp6, Fp12 = map(c.field, ("Fp", "Fp2", "Fp6", "Fp12"))
rng = Random(1)
a, x, y, f = (F.random(rng) for F in (Fp, Fp2, Fp6, Fp12))


def counted(function, *arguments):
    with pairing.count() as ops:
        function(*arguments)
    return ops


def test_every_level_is_counted_at_once():
    ops = counted(lambda: f * f)
    assert ops.over("Fp12") == Tally(mul=1, reduce=1)
    assert (ops.over("Fp6").mul, ops.over("Fp2").mul, ops.over("Fp").mul) == (3, 18, 54)
    assert (ops.over("Fp2").reduce, ops.over("Fp").reduce) == (6, 12)


def test_a_users_own_function():
    ops = counted(lambda u, v: (u @ v + v @ v).reduce() / u - u**2, a, a)
    assert ops.over("Fp") == Tally(mul=3, sqr=1, reduce=3, add=1, wide_add=1, inv=1)


def test_a_frobenius_map_counts_its_products_in_fp():
    ops = counted(f.frobenius)
    assert ops.over("Fp12") == Tally(frobenius=1)
    assert 0 < ops.over("Fp").mul <= 15


def test_the_count_is_the_same_on_every_backend_and_every_time():
    counts = []
    for backend in ("reference", "python", "native"):
        c = load("bls12_381", backend)
        P, Q = 5 * c.G1.generator, 7 * c.G2.generator
        with pairing.count() as ops:
            e = c.pair(P, Q)
        assert (e, e.curve.backend) == (c.GT.generator**35, backend)
        counts += [ops, counted(c.pair, c.G1.generator, c.G2.generator)]
    assert all(ops == counts[0] for ops in counts)
    assert counts[0].phases == ["Miller loop", "easy part", "hard part"]
    assert counts[0].phase("Miller loop").over("Fp").inv == 0
    assert counts[0] == sum(counts[0].phase(name) for name in counts[0].phases)


def test_deriving_constants_and_filling_caches_is_not_counted():
    with pairing.count() as ops:
        fresh = pairing.bn(6)
        assert fresh.GT.generator.to_ints()
    assert not ops
    arguments = fresh.G1.generator, fresh.G2.generator
    assert counted(fresh.pair, *arguments) == counted(fresh.pair, *arguments)


def test_blocks_nest():
    with pairing.count() as outer:
        a * a
        with pairing.count() as inner, pairing.phase("mine"):
            a * a
            with pairing.uncounted():
                a * a
    a * a
    assert (outer.over("Fp").mul, inner.over("Fp").mul) == (2, 1)
    assert outer.phase("mine") == inner


def test_other_threads_and_tasks_are_not_counted():
    async def multiply():
        a * a

    async def main():
        with pairing.count() as ops:
            await asyncio.create_task(multiply())
            await asyncio.to_thread(lambda: a * a)
            await multiply()
            thread = Thread(target=lambda: a * a)
            thread.start()
            thread.join()
        return ops

    assert asyncio.run(main()).over("Fp").mul == 1


def test_tallies_add_subtract_compare_and_print():
    less, more = Tally(mul=1, add=2), Tally(mul=3, add=2)
    assert more - less == 2 * Tally(mul=1)
    assert less < more <= less + more
    assert not Tally(sqr=1) <= more
    assert str(less - more + Tally(inv=1)) == "-2 mul + 1 inv"
    with pairing.count() as ops, pairing.phase("<b>"):
        x * x
    assert re.search(r"Fp2 +<b> +1 +0 +1", str(ops))
    assert "&lt;b&gt;" in ops._repr_html_()
    with pytest.raises(ValueError, match="names no field"):
        ops.over("fp2")


def formulas_of_other_twists():
    """On twists of degree 4 and 3 with a small a or b. A count does not need points on them."""
    P = steps.Argument(a, a, a, a)
    quartic, cubic = Twist(Tower(Fp2, 4, Fp2([1, 1])), 1, 0, "M"), Tower(Fp2, 3, Fp2([1, 1]))
    for E in (quartic, Twist(cubic, 0, 1, "M")):
        loop, Q = AteLoop(E, (2, -1)), Affine(E, x, x)
        yield "Fp2", loop.double_step, loop.coordinates.from_affine(Q), P
        yield "Fp2", loop.add_step, loop.coordinates.from_affine(Q), Q, P
    top = quartic.tower.top
    yield "Fp2", sparse.quartic_sparse_product, top.random(rng), steps.line(quartic, x, x, x)
    yield "Fp4", norm_one_square, easy_part(quartic.tower, top.random(rng))


def formulas_with_costs():
    tower = scheme_of(c).tower
    P, Q = steps.Argument.of(c.G1.generator.to_affine()), c.G2.generator.to_affine()
    H, J = Homogeneous.of(Q).double(), Jacobian.of(Q).double()
    g, line = easy_part(tower, f), steps.double_homogeneous(H, P)[1]
    compressed = Compressed.of(tower, g.value)
    yield from [("Fp", x.mul_wide, x), ("Fp", x.norm), ("Fp", x.inverse), ("Fp6", f.complex_square)]
    z = pairing.curve("bw13_310").field("Fp13").random(rng)
    for call in [
        (z.mul_wide, z),
        (z.square_wide,),
        (z._frobenius, 1),
        (z.other_conjugates,),
        (z.inverse,),
    ]:
        yield "Fp", *call
    bw = pairing.curve("bw13_310")
    w = shared.Walker.of(
        bw.G1.generator.to_affine(), bw.G2.generator.to_affine(), scheme_of(bw).shared_loop.ω2
    )
    for step in (shared.addition, shared.doubling_and_addition, shared.quadrupling):
        yield "Fp13", step, w._replace(T=w.T.double())
    A, B, C = (pairing.curve(n).G1.generator.to_affine() for n in ("ss512", "ss2_271", "ss3_97"))
    yield from [("Fp", tate.tangent, Jacobian.of(A)), ("Fp", tate.chord, Jacobian.of(2 * A), A)]
    yield "Fq", small.BinaryProjective.of(B).add_distinct, small.BinaryProjective.of(2 * B)
    yield "Fq", small.add_mixed, Homogeneous.of(2 * C), C
    yield from formulas_of_other_twists()
    for call in [
        (y.mul_wide, y),
        (y.square_wide,),
        (y.inverse,),
        (granger_scott_square, g),
        (compressed.square,),
        (compressed.completed, x),
        (square_in_Fq2, tower, x, x),
        (sparse.sextic_sparse_product, f, line),
        (sparse.sparser_product, line, line),
        (line.at, c.G1.generator.to_affine()),
        (H.double,),
        (J.double,),
        (H.add_distinct, H),
        (J.add_distinct, J),
        (J.add_mixed, Jacobian.of(Q)),
        (batches.chord, Jacobian.of(Q), Jacobian.of(2 * Q), x),
        (steps.double_homogeneous, H, P),
        (steps.double_jacobian, J, P),
        (steps.add_homogeneous, H, Q, P),
        (steps.add_jacobian, J, Q, P),
    ]:
        yield "Fp2", *call


@pytest.mark.parametrize("case", list(formulas_with_costs()), ids=lambda case: case[1].__qualname__)
def test_the_cost_in_a_docstring_is_the_count(case):
    level, function, *arguments = case
    stated = re.findall(r"(\d+) (\w+)", function.__doc__.split("Cost:")[1])
    tally = counted(function, *arguments).over(level).as_dict()
    kinds = ("mul", "sqr", "reduce", "inv", "scale", "cube")
    assert {kind: int(n) for n, kind in stated} == {k: n for k, n in tally.items() if k in kinds}
