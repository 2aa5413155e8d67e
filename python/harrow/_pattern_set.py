"""A list of patterns that runs in one pass."""

import functools
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from harrow import _core
from harrow._arguments import natural, text_and_flags, utf8_of
from harrow._columns import Column, Result
from harrow._dialects import Dialect, check_pattern, check_template, choose_dialect
from harrow._pattern import Device, Pattern, _run
from harrow._prepared import Prepared

Member: TypeAlias = "str | re.Pattern[str] | Pattern | tuple[str, int]"
Replacements: TypeAlias = str | bytes | Sequence[str | bytes]


def _member(member: Member, flags: int) -> tuple[str, int]:
    if isinstance(member, Pattern):
        member = member.pattern, member.flags
    if isinstance(member, tuple):
        if len(member) != 2:
            raise TypeError(f"expected a (pattern, flags) pair, not {member!r}")
        return text_and_flags(member[0], flags | member[1])
    return text_and_flags(member, flags)


def _common_dialect(members: list[Member], dialect: Dialect | None) -> Dialect:
    for member in members:
        if isinstance(member, Pattern | re.Pattern):
            dialect = choose_dialect(dialect, member)
    return choose_dialect(dialect, None)


class PatternSet:
    """Patterns that run together: a scan for their literals selects those to try on each row.

    A member is a text, a compiled pattern or a `(text, flags)` pair, and `flags` adds to them all.
    They have one dialect: that given, or else that of the compiled ones.
    Results name a pattern by its index in the list. A set is immutable, picklable and thread-safe.
    """

    __module__ = "harrow"
    __slots__ = ("_compiled", "_dialect", "_limits", "_members")

    def __init__(
        self,
        patterns: Iterable[Member],
        flags: int = 0,
        max_compiled_bytes: int = _core.DEFAULT_COMPILED_BYTES,
        max_steps: int = _core.DEFAULT_STEPS_PER_ROW,
        dialect: Dialect | None = None,
    ) -> None:
        if isinstance(patterns, str | bytes):
            raise TypeError("expected a list of patterns, not one pattern")
        given = list(patterns)
        self._dialect = _common_dialect(given, dialect)
        self._members = tuple(_member(member, flags) for member in given)
        self._limits = (
            natural(max_compiled_bytes, "max_compiled_bytes"),
            natural(max_steps, "max_steps"),
        )
        members = [(text.encode("utf-8", "surrogatepass"), own) for text, own in self._members]
        self._compiled = _core.PatternSet(
            members, _core.parse_dialect(self._dialect), *self._limits
        )
        for text, _ in members:
            check_pattern(text, self._dialect)

    @property
    def dialect(self) -> Dialect:
        return self._dialect

    @property
    def patterns(self) -> list[str]:
        return [text for text, _ in self._members]

    def group_names(self, index: int) -> list[str | None]:
        """The name of each group of one pattern from number 1 on, or None where it has none."""
        return [name or None for name in self._compiled.group_names(range(len(self))[index])]

    def __len__(self) -> int:
        return len(self._members)

    def __reduce__(self) -> tuple[type["PatternSet"], tuple[object, ...]]:
        return PatternSet, (self._members, 0, *self._limits, self._dialect)

    def __repr__(self) -> str:
        return f"<harrow.PatternSet of {len(self)} patterns>"

    def _templates(self, replacements: Replacements, literal: bool) -> list[bytes]:
        listed = [replacements] if isinstance(replacements, str | bytes) else replacements
        texts = [utf8_of(replacement) for replacement in listed]
        for index, text in enumerate([] if literal else texts[: len(self)]):
            check_template(
                text, functools.partial(self._compiled.group_names, index), self._dialect
            )
        return texts

    def contains(self, column: Column, *, device: Device = "auto") -> Result:
        """Whether any pattern matches."""
        return _run(self._compiled.contains, column, device)

    def count(self, column: Column, *, device: Device = "auto") -> Result:
        """The number of matches that `spans` lists."""
        return _run(self._compiled.count, column, device)

    def count_each(self, column: Column, *, device: Device = "auto") -> Result:
        """A list with each pattern's own count."""
        return _run(self._compiled.count_each, column, device)

    def first(self, column: Column, *, device: Device = "auto") -> Result:
        """The first pattern in the list that matches anywhere in the row, or null."""
        return _run(self._compiled.first, column, device)

    def which(self, column: Column, *, device: Device = "auto") -> Result:
        """A list of all the patterns that match."""
        return _run(self._compiled.which, column, device)

    def extract(self, column: Column, *, device: Device = "auto") -> Result:
        """`{pattern, groups}`: that first pattern and its groups. Null without a match."""
        return _run(self._compiled.extract, column, device)

    def spans(self, column: Column, *, device: Device = "auto") -> Result:
        """A list of `{pattern, start, end}`. The leftmost match wins, then the list's order."""
        return _run(self._compiled.spans, column, device)

    def replace(
        self,
        column: Column,
        replacements: Replacements,
        count: int = 0,
        literal: bool = False,
        *,
        device: Device = "auto",
    ) -> Result:
        """Replace those matches, each by its own pattern's template. One serves for them all."""
        texts, most = self._templates(replacements, literal), natural(count, "count")
        return _run(self._compiled.replace, column, device, texts, most, bool(literal))

    def hits(self, column: Column, *, device: Device = "auto") -> Result:
        """A list of `{pattern, start, end}` for each pattern's own matches, which may overlap."""
        return _run(self._compiled.hits, column, device)

    def redact(
        self,
        column: Column,
        replacements: Replacements = "[REDACTED]",
        literal: bool = False,
        *,
        device: Device = "auto",
    ) -> Result:
        """Replace all that any pattern matches.

        Hits that overlap are replaced as one stretch, by the template of the first. A group that
        another hit touches is empty in that template.
        """
        texts = self._templates(replacements, literal)
        return _run(self._compiled.redact, column, device, texts, bool(literal))

    def prepare(
        self, operation: str, *arguments: Any, threads: int = 0, **options: Any
    ) -> Prepared:
        """The operation with these arguments, as a function of a column, for many small calls."""
        return Prepared(self, operation, arguments, options, threads)

    def explain(self) -> str:
        """The size of the scan, and the patterns that need no literal and so run on every row."""
        return self._compiled.explain()
