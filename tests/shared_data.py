"""Real teaching files that are kept outside the project. Tests that need one skip without it."""

import os
from pathlib import Path

import pytest

_BESIDE_CHECKOUT = Path(__file__).resolve().parents[2] / "shared" / "data"
SHARED_DATA = Path(os.environ.get("JOURNEY_TEST_DATA", _BESIDE_CHECKOUT))


def shared_file(relative):
    path = SHARED_DATA / relative
    if not path.exists():
        pytest.skip(f"{relative} is not in the test data folder (JOURNEY_TEST_DATA)")
    return path
