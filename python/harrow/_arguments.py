"""Checks and conversions of the arguments that several operations take."""

import operator
import re
import sys
from collections.abc import Sequence
from typing import TypeAlias

Groups: TypeAlias = int | str | Sequence[int | str] | None

_LARGEST_C_INT = 2**31 - 1


def natural(value: int, name: str, largest: int = sys.maxsize) -> int:
    number = operator.index(value)
    if number < 0:
        raise ValueError(f"{name} must not be negative, but is {number}")
    return min(number, largest)


def text_and_flags(pattern: "str | re.Pattern[str]", flags: int) -> tuple[str, int]:
    if isinstance(pattern, re.Pattern):
        # Unicode is the default, and `re` adds its flag unasked.
        flags |= pattern.flags & ~re.UNICODE
        pattern = pattern.pattern
    if not isinstance(pattern, str):
        raise TypeError(f"expected a str as the pattern, not {type(pattern).__name__}")
    return pattern, natural(flags, "flags", _LARGEST_C_INT)


def utf8_of(replacement: str | bytes) -> bytes:
    if not isinstance(replacement, str | bytes):
        kind = type(replacement).__name__
        raise TypeError(f"expected a str or bytes as the replacement, not {kind}")
    return replacement.encode() if isinstance(replacement, str) else replacement


def group_list(groups: Groups) -> list[int | str]:
    if groups is None:
        return []
    chosen = [groups] if isinstance(groups, int | str) else list(groups)
    if not chosen:
        raise ValueError("groups is empty: name at least one, or leave it out for all")
    return [g if isinstance(g, str) else natural(g, "a group", _LARGEST_C_INT) for g in chosen]
