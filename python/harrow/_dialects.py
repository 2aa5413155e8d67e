"""Choosing a dialect, and warning of text that looks written for another."""

import re
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

from harrow import _core
from harrow._errors import DialectWarning

Dialect: TypeAlias = Literal["python", "re2", "rust", "java"]


def choose_dialect(asked: Dialect | None, pattern: object) -> Dialect:
    """A compiled pattern keeps its own dialect, so no other may be asked for."""
    own: Dialect | None = (
        "python" if isinstance(pattern, re.Pattern) else getattr(pattern, "dialect", None)
    )
    if asked is None:
        return own or "python"
    if not isinstance(asked, str):
        raise TypeError(f"expected a str as the dialect, not {type(asked).__name__}")
    if own not in (None, asked):
        raise ValueError(f"{pattern!r} has the dialect {own}, not {asked}")
    return asked


def _warn(hint: str) -> None:
    if not hint:
        return
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == "harrow":
        level, frame = level + 1, frame.f_back
    warnings.warn(hint, DialectWarning, stacklevel=level)


def check_pattern(pattern: bytes, dialect: Dialect) -> None:
    _warn(_core.pattern_hint(pattern, _core.parse_dialect(dialect)))


def check_template(text: bytes, group_names: Callable[[], Sequence[str]], dialect: Dialect) -> None:
    if b"$" in text or b"\\" in text:
        _warn(_core.template_hint(text, group_names(), _core.parse_dialect(dialect)))
