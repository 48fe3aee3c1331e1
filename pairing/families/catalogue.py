"""The named curves. `catalogue.json` holds their parameters and says where each comes from."""

from __future__ import annotations

import json
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path

from pairing.families.bw import BWSetting
from pairing.families.parameters import Parameters
from pairing.families.setting import Setting
from pairing.families.sextic import SexticSetting

_AMBIGUOUS = {
    "bn254": "'bn254n' (Aranha et al., mcl, RELIC) or 'alt_bn128' (Ethereum, gnark, arkworks)",
    "bn256": "'bn256_dclxvi' (dclxvi, Go's x/crypto), 'alt_bn128' (Ethereum) or 'bn254n' (mcl)",
}


@cache
def catalogue() -> dict[str, Parameters]:
    """Every named curve."""
    records = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
    return {
        name: Parameters(
            name=name,
            family=record["family"],
            seed=int(record["seed"], 16),
            b=record["b"],
            beta=record["beta"],
            xi=tuple(record["xi"]),
            twist=record["twist"],
            g1=tuple(int(n, 16) for n in record["g1"]),
            g2=tuple(int(n, 16) for n in record["g2"]),
            security=record["security"],
        )
        for name, record in records.items()
    }


def by_name(name: str) -> Parameters:
    """The curve of this name, whatever its case; `-` is `_`."""
    if not isinstance(name, str):
        raise TypeError(f"a curve's name is a string, not {type(name).__name__}")
    key = name.strip().lower().replace("-", "_")
    if key in catalogue():
        return catalogue()[key]
    if key in _AMBIGUOUS:
        raise ValueError(f"several curves go by the name {name!r}: choose {_AMBIGUOUS[key]}")
    if near := get_close_matches(key, catalogue()):
        raise ValueError(f"no curve is called {name!r}; did you mean {' or '.join(near)}?")
    raise ValueError(f"no curve is called {name!r}; there are {', '.join(catalogue())}")


def by_seed(family: str, seed: int) -> Parameters | None:
    """The named curve that has this seed, if there is one."""
    return next((c for c in catalogue().values() if (c.family, c.seed) == (family, seed)), None)


@lru_cache(maxsize=64)
def setting_of(parameters: Parameters) -> Setting:
    """The fields, curves and formulas that these parameters define."""
    return (BWSetting if parameters.family.startswith("BW") else SexticSetting)(parameters)
