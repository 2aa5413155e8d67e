"""Regular expressions over whole string columns, with the answers of `re`, RE2, Rust or Java."""

from harrow import _core, cuda, duckdb, profile, tuning
from harrow._acceleration import Acceleration, accelerate
from harrow._arguments import natural
from harrow._errors import ConversionError, DeviceError, DialectWarning, LimitError, PatternError
from harrow._functions import (
    compile,
    contains,
    count,
    extract,
    extract_all,
    find,
    findall,
    fullmatch,
    match,
    release_memory,
    replace,
    rsplit,
    spans,
    split,
)
from harrow._grok import Grok, grok
from harrow._pairs import pairs
from harrow._pattern import Pattern
from harrow._pattern_set import PatternSet
from harrow._prepared import Prepared
from harrow._registration import register_accessors

__version__ = _core.VERSION

# The values are those of `re`, whose flags work too.
I = IGNORECASE = 2  # noqa: E741
M = MULTILINE = 8
S = DOTALL = 16
U = UNICODE = 32
X = VERBOSE = 64
A = ASCII = 256
EXT_NEWLINE = 512


def set_threads(count: int) -> None:
    """Set the most threads that an operation uses. Zero means every available core."""
    _core.set_threads(natural(count, "the number of threads"))


def threads() -> int:
    """The most threads that an operation uses."""
    return _core.threads()


register_accessors()

__all__ = [
    "ASCII",
    "DOTALL",
    "EXT_NEWLINE",
    "IGNORECASE",
    "MULTILINE",
    "UNICODE",
    "VERBOSE",
    "A",
    "Acceleration",
    "ConversionError",
    "DeviceError",
    "DialectWarning",
    "Grok",
    "I",
    "LimitError",
    "M",
    "Pattern",
    "PatternError",
    "PatternSet",
    "Prepared",
    "S",
    "U",
    "X",
    "accelerate",
    "compile",
    "contains",
    "count",
    "cuda",
    "duckdb",
    "extract",
    "extract_all",
    "find",
    "findall",
    "fullmatch",
    "grok",
    "match",
    "pairs",
    "profile",
    "release_memory",
    "replace",
    "rsplit",
    "set_threads",
    "spans",
    "split",
    "threads",
    "tuning",
]
