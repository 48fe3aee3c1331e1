import csv
import io
import json

import matplotlib
import pytest
from support import load, on_backends

import pairing
from pairing import Tally
from pairing.cli import main
from pairing.costs import FORMATS, Row, Table, Weights, compare

matplotlib.use("agg")

HOSTILE = "=1+1 | <b>&</b> \\input{x} 50% $a_b$ *x*\nnext"
TABLE = Table("A <title>", [Row(HOSTILE, "007", 2.5, "why"), Row("quoted", 3, None)], note="m̃u")


def test_machine_formats_read_back():
    assert json.loads(TABLE.format("json"))[0]["rows"] == [row._asdict() for row in TABLE]
    header, first, second = csv.reader(io.StringIO(TABLE.format("csv")))
    assert header == ["table", "item", "printed", "measured", "reason"]
    assert (first[1], first[2], second[3]) == ("'" + HOSTILE, "007", "")


def test_text_stays_text():
    assert "<b>" not in TABLE._repr_html_()
    assert "<title>" not in TABLE._repr_html_()
    line = next(line for line in TABLE.format("markdown").splitlines() if "007" in line)
    assert line.replace("\\|", "").count("|") == 5
    latex = TABLE.format("latex")
    assert r"\textbackslash{}input\{x\} 50\% \$a\_b\$" in latex
    assert r"\begin{tabular}{llrp{6cm}}" in latex


@pytest.mark.parametrize("format", FORMATS)
def test_the_command_prints_every_format(format, capsys):
    assert main(["table", "aranha", "--format", format]) == 0
    out = capsys.readouterr().out
    assert "10003mu + 4596r" in out
    assert out.isascii() or format != "latex"


def test_the_command_names_what_it_lacks(capsys):
    assert main(["table", "aranha", "table9"]) == main(["table", "nobody"]) == 2
    assert "there are table1" in capsys.readouterr().err


def test_weights():
    tally = Tally(mul=10, sqr=5, reduce=4, inv=1, add=3, wide_add=2)
    assert Weights().cost(tally) == 15
    assert Weights(sqr=0.8, reduce=0.5, inv=30, add=0.25).cost(tally) == 10 + 4 + 2 + 30 + 1.75
    assert Weights(mul=4, inv=8).relative() == Weights(inv=2)
    for bad in ({"mult": 1}, {"mul": -1}, {"inv": float("nan")}):
        with pytest.raises(ValueError, match="mult|finite"):
            Weights(**bad)


@pytest.mark.parametrize("backend", ["python", "native"])
def test_measured_weights_price_every_kernel(backend):
    weights = Weights.measure(load("bn254n", backend))
    assert all(weights[kind] > 0 for kind in ("mul", "sqr", "reduce", "add", "wide_add", "inv"))


def test_compare_curves_and_formulas():
    c = pairing.curve("toy_bn")
    x = c.field("Fp2").generator
    with pairing.count() as ops:
        c.pair(c.G1.generator, c.G2.generator)
    curves = compare([c, "toy_bn", ops, ops.over("Fp")])
    assert list(curves.costs.values()) == [ops.over("Fp").mul + ops.over("Fp").sqr] * 4

    with pytest.raises(ValueError, match="does nothing in Fp13"):
        compare([c], level="Fp13")

    formulas = compare({"$x·x": lambda: x * x, "x²": lambda: x**2}, Weights(reduce=0.5))
    assert formulas.costs == {"$x·x": 4, "x²": 3}
    assert formulas["x²"][-2:] == [0.75, "█" * 15]
    axes = formulas.plot()
    axes.figure.canvas.draw()
    assert sum(bar.get_width() for bar in axes.patches) == 7


@on_backends(["ss2_271", "ss3_97"], ("python", "native"))
def test_weights_are_measured_in_small_characteristic(name, backend):
    weights = Weights.measure(load(name, backend))
    assert weights.cost(pairing.Tally(mul=1)) > 0


def test_latex_needs_no_unicode():
    assert Table("φ, ω, λ and µs", [["ξ²"]], ["Φ"]).format("latex").isascii()
