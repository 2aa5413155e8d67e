"""Tests that run in a child process under a cap on memory and time."""

import functools
import multiprocessing
import re
import resource
from pathlib import Path

import pytest

MIB = 2**20
GIB = 2**30
# Only a hang reaches it.
SECONDS = 200


def _bytes_in(file, field):
    return int(re.search(rf"{field}:\s*(\d+) kB", Path(file).read_text())[1]) * 1024


def available_memory():
    available = _bytes_in("/proc/meminfo", "MemAvailable")
    group_limit = Path("/sys/fs/cgroup/memory.max")
    if group_limit.exists() and group_limit.read_text().strip().isdigit():
        return min(available, int(group_limit.read_text()) // 2)
    return available


def cap_memory(room):
    """Lets this process map `room` bytes more than it has now, or any amount for None."""
    hard = resource.getrlimit(resource.RLIMIT_AS)[1]
    soft = hard if room is None else _bytes_in("/proc/self/status", "VmSize") + room
    resource.setrlimit(resource.RLIMIT_AS, (soft, hard))


def capped(room, touched=None):
    """The test may map `room` bytes. It is skipped unless `touched`, or else `room`, are free."""

    def decorate(test):
        def child(arguments):
            cap_memory(room)
            test(**arguments)

        @pytest.mark.unsanitized
        @pytest.mark.filterwarnings("ignore:.*fork")
        @functools.wraps(test)
        def parent(**arguments):
            if available_memory() < (touched or room):
                pytest.skip(f"needs {(touched or room) / GIB:.1f} GiB of free memory")
            process = multiprocessing.get_context("fork").Process(target=child, args=[arguments])
            process.start()
            process.join(SECONDS)
            status = process.exitcode
            process.kill()
            assert status == 0, "it did not finish" if status is None else "see its standard error"

        return parent

    return decorate
