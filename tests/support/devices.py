"""The device that the kernels are tested on, and launch tables that reach each of their paths."""

import contextlib
import os
import sysconfig
from pathlib import Path

from harrow import tuning

DEVICE = os.environ.get("HARROW_TEST_DEVICE", "simulated")
HAS_SIMULATOR = not Path(tuning.__file__).is_relative_to(
    sysconfig.get_path("platlib")
)  # a wheel has none
MATCHERS = [None, "literal", "steps", "dfa", "backtracker"]

# Tiny sizes bring the edges of tiles, pieces, chunks and scratch into short rows.
LAUNCH_TABLES = {
    "default": {},
    "long rows": {
        "long_row_bytes": 9,
        "piece_bytes": 1,
        "guess_bytes": 2,
        "long_row_block": 32,
        "stretch_bytes": 2,
        "middling_row_bytes": 1000,
    },
    "pieces": {
        "long_row_bytes": 20,
        "piece_bytes": 3,
        "guess_bytes": 0,
        "stretch_bytes": 7,
        "first_scratch_class": 1,
    },
    "small tiles": {"tile_bytes": 128, "literal_group_bytes": 4, "literal_block": 32, "waves": 1},
    "global memory": {
        "tile_bytes": 0,
        "table_bytes": 0,
        "first_scratch_class": 2,
        "global_scratch_words": 1,
        "literal_group_bytes": 100,
    },
    "grouped pieces": {
        "middling_row_bytes": 0,
        "piece_bytes": 3,
        "guess_bytes": 1,
        "long_row_block": 64,
    },
    "small chunks": {"chunk_bytes": 300, "row_block": 32, "plain_block": 32, "gather_quads": 1},
}


@contextlib.contextmanager
def launching(**parameters):
    tuning.prefer_device(DEVICE)
    tuning.set_launch_parameters(**parameters)
    try:
        yield
    finally:
        tuning.prefer_device(None)
        tuning.set_launch_parameters()


def kernels_launched(call):
    before = tuning.launches_by_kernel()
    call()
    return {
        name for name, count in tuning.launches_by_kernel().items() if count > before.get(name, 0)
    }
