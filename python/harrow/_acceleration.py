"""Puts Harrow behind the regex functions of the dataframe libraries, and takes it away again."""

import importlib
import re
import sys
import threading
from collections import Counter
from typing import Any

from harrow._registration import when_imported

# Each library's adapter, with the first version that it knows and the first that it does not.
_HOSTS = {
    "pyarrow.compute": ("harrow._hosts.pyarrow", (16, 0), (28, 0)),
    "pandas": ("harrow._hosts.pandas", (2, 2), (3, 2)),
    "polars": ("harrow._hosts.polars", (1, 33), (2, 3)),
    "cudf": ("harrow._hosts.cudf", (26, 10), (26, 11)),
}

_lock = threading.RLock()
_active: tuple["Acceleration", ...] = ()
# By library: each attribute that is replaced, with its owner and its two values.
_patches: dict[str, list[tuple[object, str, object, object]]] = {}


class Acceleration:
    """What `accelerate` returns: a report of the calls so far, and the means to end it."""

    __module__ = "harrow"

    def __init__(self, always: bool) -> None:
        self.always = always
        self.taken: Counter[str] = Counter()  # by function
        self.left: Counter[tuple[str, str]] = Counter()  # by function and reason

    def undo(self) -> None:
        """End it. The libraries get their own functions back once no other is in force."""
        global _active
        with _lock:
            _active = tuple(other for other in _active if other is not self)
            while _patches and not _active:
                for owner, name, original, wrapper in _patches.popitem()[1]:
                    # One that another tool has wrapped since must stay, and then only passes on.
                    if vars(owner).get(name) is wrapper:
                        setattr(owner, name, original)

    def __enter__(self) -> "Acceleration":
        return self

    def __exit__(self, *_: object) -> None:
        self.undo()

    def __repr__(self) -> str:
        with _lock:
            taken, left = self.taken.copy(), self.left.copy()
        lines = [f"Harrow took {taken.total()} of {taken.total() + left.total()} calls"]
        lines += [f"  took {count}: {name}" for name, count in taken.most_common()]
        lines += [f"  left {count}: {name}: {why}" for (name, why), count in left.most_common()]
        return "\n".join(lines)


def is_active() -> bool:
    return bool(_active)


def weighs_speed() -> bool:
    return not any(acceleration.always for acceleration in _active)


def record(function: str, reason_left: str | None = None) -> None:
    with _lock:
        for acceleration in _active:
            if reason_left is None:
                acceleration.taken[function] += 1
            else:
                acceleration.left[function, reason_left] += 1


def _unknown_version(library: str) -> str | None:
    _, first, end = _HOSTS[library]
    version = str(getattr(sys.modules[library.partition(".")[0]], "__version__", ""))
    numbers = tuple(map(int, re.findall(r"\d+", version)[:2]))
    return None if first <= numbers < end else f"version {version} is not one that Harrow knows"


def _patch(library: str) -> None:
    if not _active:
        return
    if reason := _unknown_version(library):
        record(library, reason)
        return
    adapter = importlib.import_module(_HOSTS[library][0])
    with _lock:
        if library in _patches or not _active:
            return
        _patches[library] = []
        for owner, name, wrap in adapter.PATCHES:
            original: Any = vars(owner)[name]
            wrapper = wrap(original)
            setattr(owner, name, wrapper)
            _patches[library].append((owner, name, original, wrapper))


def accelerate(*, always: bool = False) -> Acceleration:
    """Answer the regex functions of pandas, Polars, PyArrow and cuDF with Harrow, in all threads.

    Their arguments and results stay the same. A call that Harrow cannot answer identically goes to
    the library, as does one that it would not speed up, unless `always`. It lasts until the
    result's `undo`, or to the end of a `with` block.
    """
    global _active
    acceleration = Acceleration(always)
    with _lock:
        _active = (*_active, acceleration)
    for library in _HOSTS:
        if sys.modules.get(library) is not None:
            _patch(library)
    return acceleration


for _library in _HOSTS:
    when_imported(_library, _patch)
