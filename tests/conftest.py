import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def harrow_program():
    return Path(os.environ.get("HARROW_PROGRAM", ROOT / "build/release/harrow"))
