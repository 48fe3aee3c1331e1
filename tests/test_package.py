import ast
import subprocess
import sys
from pathlib import Path

import pytest

import pairing

LAYERS = [
    "formula",
    "fields",
    "curves",
    "miller",
    "families",
    "backends",
    "groups",
    "costs",
    "symbolic",
    "protocols",
    "papers",
    "cli",
]


def modules_after(code):
    program = f"import sys, pairing; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_import_loads_nothing():
    assert not {name for name in modules_after("pass") if name.startswith(("pairing.", "gmpy2"))}


def test_a_pairing_does_not_import_sympy():
    assert "sympy" not in modules_after("pairing.curve('bls12_381').GT.generator")


def test_every_public_name_loads():
    assert all(hasattr(pairing, name) for name in dir(pairing))
    assert not hasattr(pairing, "nothing")


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    above = set(LAYERS[LAYERS.index(layer) + 1 :])
    for path in (Path(pairing.__file__).parent / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("pairing."):
                assert node.module.split(".")[1] not in above, path
