import os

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


def pytest_sessionstart():
    """Without the extension its tests skip. In CI that would hide a broken build."""
    if os.environ.get("CI"):
        for name in NATIVE_CURVES:
            try:
                pairing.curve(name, "native")
            except pairing.BackendUnavailableError as error:
                pytest.exit(str(error), returncode=1)
