import os
from pathlib import Path

import pytest

import harrow

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def harrow_program():
    return Path(os.environ.get("HARROW_PROGRAM", ROOT / "build/release/harrow"))


@pytest.fixture(autouse=True)
def _default_threads():
    yield
    harrow.set_threads(0)
