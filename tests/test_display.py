"""What a notebook shows."""

import re
from html.parser import HTMLParser

import pytest
import sympy

import pairing
from pairing import symbolic
from pairing.costs import Table, compare
from pairing.fields import PrimeField, QuadraticField

LABEL = r"<script>$\input{x}$ & 100%_"
c = pairing.curve("bls12_381")


def text_and_tags(html):
    parser, texts, tags = HTMLParser(), [], set()
    parser.handle_data, parser.handle_starttag = texts.append, lambda tag, _: tags.add(tag)
    parser.feed(html)
    return "".join(texts), tags


def labelled():
    with pairing.count() as ops, pairing.phase(LABEL):
        x = QuadraticField(PrimeField(c.p), -1, LABEL).random() ** 2
    return [ops, x, compare({LABEL: ops}), Table(LABEL, [[LABEL]], [LABEL], LABEL)]


@pytest.mark.parametrize("thing", labelled(), ids=lambda x: type(x).__name__)
def test_a_label_stays_text_in_html(thing):
    text, tags = text_and_tags(thing._repr_html_())
    assert LABEL in text
    assert "script" not in tags
    assert "mathjax_ignore" in thing._repr_html_()


def test_a_symbols_name_stays_text_in_latex():
    x = sympy.Symbol(r"\input{x}")
    family = symbolic.Family(p=4 * x**2 + 1, r=4 * x**2 - 2 * x + 1, t=2 * x + 1, k=6)
    for thing in (family, symbolic.hard_part(family)):
        assert r"\input" not in thing._repr_latex_()


def test_large_numbers_are_shortened():
    e = c.GT.generator
    seed = next(symbolic.search("bn", 254, 3))
    table = Table("primes", [[c.p, 10**5000]], ["p", "more"])
    for thing in (c, c.field("Fp12"), e, e.to_field(), c.G2.generator.to_affine(), seed, table):
        shown = thing._repr_html_() if hasattr(thing, "_repr_html_") else repr(thing)
        assert not re.search("[0-9a-f]{25}", shown)
    assert str(c.p) in Table("primes", [[c.p]], ["p"]).format("csv")


def test_a_long_element_is_a_table_by_monomial():
    text, _ = text_and_tags(c.GT.generator.to_field()._repr_html_())
    assert "v²·w" in text
    assert c.field("Fp12").one._repr_html_() is None


def test_a_chain_shows_its_exponents():
    assert (
        repr(symbolic.integer_chains(15)["naf"]) == "1 mul + 4 sqr + 1 inv: 1, -1, 2, 4, 8, 16, 15"
    )
    assert len(repr(symbolic.integer_chain(c.seed))) < 200
