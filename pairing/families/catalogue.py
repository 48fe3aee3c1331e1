"""The named curves. `catalogue.json` holds their parameters and says where each comes from."""

from __future__ import annotations

import json
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pairing.families.bw import BWSetting
from pairing.families.parameters import AnyParameters, Parameters, TateParameters
from pairing.families.setting import Setting
from pairing.families.sextic import SexticSetting
from pairing.families.small import SmallSetting
from pairing.families.tate import MNTSetting, SupersingularSetting

_AMBIGUOUS = {
    "bn254": "'bn254n' (Aranha et al., mcl, RELIC) or 'alt_bn128' (Ethereum, gnark, arkworks)",
    "bn256": "'bn256_dclxvi' (dclxvi, Go's x/crypto), 'alt_bn128' (Ethereum) or 'bn254n' (mcl)",
}


@cache
def catalogue() -> dict[str, AnyParameters]:
    """Every named curve."""
    records = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
    return {name: _parameters(name, record) for name, record in records.items()}


def _parameters(name: str, record: dict[str, Any]) -> AnyParameters:
    def parsed(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(parsed, value))
        return int(value, 16) if isinstance(value, str) and "0x" in value[:3] else value

    fields = {key: parsed(value) for key, value in record.items() if key != "source"}
    return Parameters(name, **fields) if "seed" in fields else TateParameters(name, **fields)


def by_name(name: str) -> AnyParameters:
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


def by_seed(family: str, seed: int) -> AnyParameters | None:
    """The named curve that has this seed, if there is one."""
    return next((c for c in catalogue().values() if (c.family, c.seed) == (family, seed)), None)


@lru_cache(maxsize=64)
def setting_of(parameters: AnyParameters) -> Setting:
    """The fields, curves and formulas that these parameters define."""
    if isinstance(parameters, TateParameters):
        if parameters.family == "MNT":
            return MNTSetting(parameters)
        return (SupersingularSetting if parameters.m == 1 else SmallSetting)(parameters)
    return (BWSetting if parameters.family.startswith("BW") else SexticSetting)(parameters)
