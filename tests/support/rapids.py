"""cuDF, pylibcudf and RMM: the real ones on a card, and else stand-ins on the simulator."""

import sys
from pathlib import Path

import pytest

from support.devices import DEVICE

STAND_INS = Path(__file__).parent / "stand_ins"
ARE_REAL = DEVICE == "cuda"
if not ARE_REAL:
    sys.path.insert(0, str(STAND_INS))

cudf, plc, rmm = map(pytest.importorskip, ["cudf", "pylibcudf", "rmm"])
