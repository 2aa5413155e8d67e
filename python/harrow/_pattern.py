"""The compiled pattern and its operations."""

import re
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from harrow import _core
from harrow._arguments import Groups, group_list, natural, text_and_flags, utf8_of
from harrow._columns import Column, Result, export_like, import_column
from harrow._dialects import Dialect, check_pattern, check_template, choose_dialect
from harrow._fields import OnError, Types, Typing, Year, Zone, extract_fields
from harrow._prepared import Prepared

Device: TypeAlias = Literal["auto", "cpu", "cuda", "simulated"]


def _run(operation: Callable[..., _core.Array], column: Column, device: str, *more: Any) -> Result:
    return export_like(column, operation(import_column(column), _core.parse_device(device), *more))


class Pattern:
    """A compiled regular expression with the meaning that its dialect gives it: by default, `re`'s.

    It is immutable, picklable and safe to share between threads. Each operation returns one value
    a row, in the column's own library, and null for a null row. Positions count characters.
    """

    __module__ = "harrow"
    __slots__ = ("_compiled", "_dialect", "_flags", "_max_compiled_bytes", "_max_steps", "_pattern")

    def __init__(
        self,
        pattern: "str | re.Pattern[str]",
        flags: int = 0,
        max_compiled_bytes: int = _core.DEFAULT_COMPILED_BYTES,
        max_steps: int = _core.DEFAULT_STEPS_PER_ROW,
        dialect: Dialect | None = None,
    ) -> None:
        self._dialect = choose_dialect(dialect, pattern)
        self._pattern, self._flags = text_and_flags(pattern, flags)
        self._max_compiled_bytes = natural(max_compiled_bytes, "max_compiled_bytes")
        self._max_steps = natural(max_steps, "max_steps")
        # A lone surrogate passes here, so that the parser can point at it.
        text = self._pattern.encode("utf-8", "surrogatepass")
        limits = self._max_compiled_bytes, self._max_steps
        self._compiled = _core.Pattern(
            text, _core.parse_dialect(self._dialect), self._flags, *limits
        )
        check_pattern(text, self._dialect)

    @property
    def pattern(self) -> str:
        return self._pattern

    @property
    def dialect(self) -> Dialect:
        return self._dialect

    @property
    def flags(self) -> int:
        return self._flags

    @property
    def max_compiled_bytes(self) -> int:
        return self._max_compiled_bytes

    @property
    def max_steps(self) -> int:
        """The steps that one row may take, if the pattern refers to a group."""
        return self._max_steps

    @property
    def groups(self) -> int:
        """The number of capturing groups."""
        return len(self._compiled.group_names())

    @property
    def groupindex(self) -> dict[str, int]:
        """The number of each named group."""
        return {name: i for i, name in enumerate(self._compiled.group_names(), 1) if name}

    def __reduce__(self) -> tuple[type["Pattern"], tuple[object, ...]]:
        limits = self._max_compiled_bytes, self._max_steps
        return Pattern, (self._pattern, self._flags, *limits, self._dialect)

    def _meaning(self) -> tuple[str, int, Dialect]:
        return self._pattern, self._flags, self._dialect

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash(self._meaning())

    def __repr__(self) -> str:
        flags = f", {self._flags}" if self._flags else ""
        dialect = "" if self._dialect == "python" else f", dialect={self._dialect!r}"
        return f"harrow.compile({self._pattern!r}{flags}{dialect})"

    def contains(self, column: Column, *, device: Device = "auto") -> Result:
        """Whether the pattern matches anywhere in the row."""
        return _run(self._compiled.contains, column, device)

    def match(self, column: Column, *, device: Device = "auto") -> Result:
        """Whether the pattern matches at the row's start."""
        return _run(self._compiled.match, column, device)

    def fullmatch(self, column: Column, *, device: Device = "auto") -> Result:
        """Whether the pattern matches the whole row."""
        return _run(self._compiled.fullmatch, column, device)

    def count(self, column: Column, *, device: Device = "auto") -> Result:
        """The number of matches."""
        return _run(self._compiled.count, column, device)

    def find(self, column: Column, *, device: Device = "auto") -> Result:
        """Where the first match starts, or -1."""
        return _run(self._compiled.find, column, device)

    def findall(self, column: Column, *, expand: bool = False, device: Device = "auto") -> Result:
        """A list, as `re.findall`. With `expand`, a struct with a field for each place."""
        return _run(self._compiled.findall, column, device, bool(expand))

    def extract(
        self,
        column: Column,
        groups: Groups = None,
        *,
        types: Types = None,
        on_error: OnError = "raise",
        year: Year = None,
        timezone: Zone = None,
        device: Device = "auto",
    ) -> Result:
        """A struct of the first match's groups, each null where unset. Null without a match.

        `types`, such as `{"status": "int"}`, converts groups. A value that does not convert raises
        `ConversionError`, or is null with `on_error="null"`. `year`, a number or `"recent"`, is
        for times whose format has none, and `timezone` for those that name none.
        """
        typing = Typing(types, on_error, year, timezone)
        if extractor := self._extractor_for(groups, types):
            return extract_fields(extractor, column, typing, device, wants_all=False)
        return _run(self._compiled.extract, column, device, group_list(groups))

    def extract_all(
        self,
        column: Column,
        groups: Groups = None,
        *,
        types: Types = None,
        on_error: OnError = "raise",
        year: Year = None,
        timezone: Zone = None,
        device: Device = "auto",
    ) -> Result:
        """A list with a struct of groups for each match. The options are those of `extract`."""
        typing = Typing(types, on_error, year, timezone)
        if types is not None and (extractor := self._extractor_for(groups, types)):
            return extract_fields(extractor, column, typing, device, wants_all=True)
        return _run(self._compiled.extract_all, column, device, group_list(groups))

    def _extractor_for(self, groups: Groups, types: Types) -> _core.Extractor | None:
        """A new one, unless the groups serve as they are."""
        return None if types is None else _core.Extractor(self._compiled, group_list(groups))

    def spans(self, column: Column, *, device: Device = "auto") -> Result:
        """For each match, for each group from 0, `{start, end}` or null."""
        return _run(self._compiled.spans, column, device)

    def replace(
        self,
        column: Column,
        replacement: str | bytes,
        count: int = 0,
        literal: bool = False,
        *,
        device: Device = "auto",
    ) -> Result:
        r"""As `re.sub`, with the dialect's templates (`\1` or `$1`) unless `literal`."""
        text, most = utf8_of(replacement), natural(count, "count")
        if not literal:
            check_template(text, self._compiled.group_names, self._dialect)
        return _run(self._compiled.replace, column, device, text, most, bool(literal))

    def split(
        self, column: Column, maxsplit: int = 0, *, expand: bool = False, device: Device = "auto"
    ) -> Result:
        """A list, as the dialect splits. With `expand`, a struct with a field for each place."""
        most = natural(maxsplit, "maxsplit")
        return _run(self._compiled.split, column, device, most, bool(expand))

    def rsplit(
        self, column: Column, maxsplit: int = 0, *, expand: bool = False, device: Device = "auto"
    ) -> Result:
        """As `split`, but at the last `maxsplit` matches."""
        most = natural(maxsplit, "maxsplit")
        return _run(self._compiled.rsplit, column, device, most, bool(expand))

    def prepare(
        self, operation: str, *arguments: Any, threads: int = 0, **options: Any
    ) -> Prepared:
        """The operation with these arguments, as a function of a column, for many small calls."""
        return Prepared(self, operation, arguments, options, threads)

    def explain(
        self, operation: str = "contains", column: Column | None = None, *, device: Device = "auto"
    ) -> str:
        """The matchers chosen for the operation, and why.

        Given a column, it also runs the operation and tells how many rows each matcher answered.
        """
        chosen = _core.parse_device(device)
        if column is None:
            return self._compiled.explain(operation, chosen)
        return self._compiled.explain_run(operation, import_column(column), chosen)
