"""Which patterns and templates mean to cuDF what they mean to `re`, and on which text.

cuDF's engine is its own, and leaves much undefined. So only what its page "Regex Features"
describes is taken, token by token.
"""

import re
from dataclasses import dataclass

from harrow._hosts.jobs import Declined

_ESCAPE = r"\\(?:[nrtfa]|x(?:0[1-9a-fA-F]|[1-7][0-9a-fA-F])|[!-/:-@\[-`{-~])"
_MEMBER = rf"(?:{_ESCAPE}|[^\\\[\]\0-])"
_TOKEN = re.compile(
    rf"""(?P<open> \((?:\?:|(?!\?)) )
       | (?P<close> \) )
       | (?P<bar> \| )
       | (?P<repeat> (?:[*+?]|\{{(?:[1-9]\d{{0,2}}|\d{{1,3}},(?:[1-9]\d{{0,2}})?)\}})\?? )
       | (?P<anchor> [$^]|\\[Ab] )
       | (?P<character> {_ESCAPE} | \\[dwsDWS] | [^\\\[\]{{}}()\0]
           | \[\^?(?!\^)(?:\\[dwsDWS]|{_MEMBER}(?:-{_MEMBER})?)+-?\] )""",
    re.VERBOSE,
)
_OUTSIDE = "the pattern has syntax that cuDF does not document"
# The two agree on what a letter is in these blocks, and that the last has only punctuation.
_AGREED = r"\x01-\x1b -\x7f\xc0-\u024f\u0400-\u0481\u4e00-\u9fa5\u2010-\u2027"


@dataclass
class _Group:
    has_empty_arm: bool = False
    has_capture: bool = False
    tokens_in_arm: int = 0
    characters_in_arm: int = 0  # that it must match


@dataclass(frozen=True)
class Reading:
    without_captures: str
    repeats_a_capture: bool
    # Matches a character on which the two may differ, if there is any such.
    doubtful: str | None


def _tokens(pattern: str) -> list[tuple[str | None, str]]:
    tokens = [(match.lastgroup, match[0]) for match in _TOKEN.finditer(pattern)]
    if "".join(text for _, text in tokens) != pattern:
        raise Declined(_OUTSIDE)
    return tokens


def _doubtful(tokens: list[str], ignores_case: bool) -> str | None:
    escapes = {escape for text in tokens for escape in re.findall(r"\\(.)", text)}
    # cuDF's \W and \D leave out the line feed.
    line_feed = r"\n|" if escapes & set("WD") else ""
    if ignores_case:
        return line_feed + r"[^\x01-\x1b -\x7f]"
    return f"{line_feed}[^{_AGREED}]" if escapes & set("bdwsDWS") else None


def read_pattern(pattern: str, flags: int) -> Reading:
    """Of a pattern that `re` accepts."""
    if flags & re.IGNORECASE and not pattern.isascii():
        raise Declined("the pattern ignores case beyond ASCII")
    tokens = _tokens(pattern)
    groups = [_Group()]
    last: _Group | None = None  # what a repeat would take
    repeats_a_capture = False
    for kind, text in [*tokens, ("bar", "")]:
        group = groups[-1]
        if kind in ("bar", "close"):
            if group.tokens_in_arm == 0:
                raise Declined(_OUTSIDE)
            group.has_empty_arm |= group.characters_in_arm == 0
            group.tokens_in_arm = group.characters_in_arm = 0
        if kind == "repeat":
            if last is None or last.has_empty_arm:
                raise Declined("the pattern repeats what can be empty")
            repeats_a_capture |= last.has_capture and text[0] != "?"
            group.characters_in_arm -= bool(re.match(r"[*?]|\{0+,", text))
        elif kind == "open":
            groups.append(_Group(has_capture=text == "("))
        last = groups.pop() if kind == "close" else _Group() if kind == "character" else None
        groups[-1].tokens_in_arm += kind in ("close", "character", "anchor")
        if last is not None:
            groups[-1].characters_in_arm += not last.has_empty_arm
            groups[-1].has_capture |= last.has_capture
    texts = [text for _, text in tokens]
    plain = "".join("(?:" if text == "(" else text for text in texts)
    return Reading(plain, repeats_a_capture, _doubtful(texts, bool(flags & re.IGNORECASE)))


def read_template(template: str, groups: int) -> str:
    """As `re` writes it. cuDF takes either `\\1` or `${1}`, and all else as text."""
    parts = re.split(r"\\(\d+)" if "\\" in template else r"\$\{(\d+)\}", template)
    is_plain = not any("\\" in text or "${" in text for text in parts[::2])
    if not template or not is_plain or not all(0 < int(n) <= min(groups, 99) for n in parts[1::2]):
        raise Declined("the template is not one that cuDF documents")
    return "".join(rf"\g<{int(part)}>" if i % 2 else part for i, part in enumerate(parts))
