import gc
import os
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, settings
from support import NATIVE_CURVES

import pairing

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=20,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Traces and emitted code pile up in caches, and the collector would walk them again and again.
gc.set_threshold(100_000, 20, 100)


def pytest_configure(config):
    """What the tests compile stays out of the user's cache."""
    cache = TemporaryDirectory()
    config.add_cleanup(cache.cleanup)
    os.environ["PAIRING_CACHE"] = cache.name


def pytest_sessionstart():
    """Without the extension its tests skip. In CI that would hide a broken build."""
    for name in NATIVE_CURVES:
        if os.environ.get("CI") and pairing.curve(name).backend != "native":
            pytest.exit(f"the native core of {name} is not installed", returncode=1)
