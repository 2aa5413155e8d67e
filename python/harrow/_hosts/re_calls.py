"""A pattern of `re` as a task, where the running Python's answers are Harrow's."""

import re
import sys
from typing import Any

from harrow._hosts.jobs import Declined, Job, Task, job_for

_LAST_KNOWN_PYTHON = (3, 15)
_DIFFERENCES = [
    (r"(?s)\[:\^?[a-z]+:\]", "[:name:] is a class to Harrow, and characters to re"),
    (r"\)\s*([*+?]|\{[\d,]*\})\+", "re's possessive repeats of groups differ between its versions"),
]
if sys.version_info >= (3, 14):
    _DIFFERENCES += [(r"\\B", r"this Python's \B matches the empty text")]
if sys.version_info < (3, 11):
    _DIFFERENCES += [(r"(?s).\(\?[a-zA-Z]+\)", "this Python's flags reach back to the start")]
    _DIFFERENCES += [
        (
            r"(?s)\(\?<?!.*\((?!\?[^P])|\)\s*([*+?]|\{[\d,]*\})\?",
            "this Python can keep a group from an attempt that failed",
        )
    ]
_BEYOND_THE_BASIC_PLANE = re.compile(r"[\U00010000-\U0010FFFF]|\\U")


def job_for_re(regex: Any, operation: str, **settings: Any) -> Job:
    if sys.version_info[:2] > _LAST_KNOWN_PYTHON:
        raise Declined("this version of Python is not one that Harrow knows")
    if not isinstance(regex.pattern, str):
        raise Declined("the pattern is bytes")
    for sign, reason in _DIFFERENCES:
        if re.search(sign, regex.pattern):
            raise Declined(reason)
    ignores_case = regex.flags & re.IGNORECASE or re.search(r"\(\?\w*i", regex.pattern)
    if ignores_case and _BEYOND_THE_BASIC_PLANE.search(regex.pattern):
        raise Declined("re loses the case of some letters beyond U+FFFF")
    flags = int(regex.flags) & ~int(re.UNICODE)
    return job_for(Task("python", regex.pattern, operation, flags, **settings))
