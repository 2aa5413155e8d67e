"""Grok: patterns that are put together from named ones."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from harrow import _core
from harrow._arguments import Groups, natural
from harrow._fields import Types
from harrow._pattern import Pattern

_OneSource: TypeAlias = str | os.PathLike[str] | Mapping[str, str]
Definitions: TypeAlias = _OneSource | Iterable[_OneSource]
# A file's name and content, or names and patterns. With these, a pickle needs no files.
_Loaded: TypeAlias = tuple[str, str] | dict[str, str]

_LARGEST_FLAGS = 2**31 - 1


def _read(path: Path) -> str:
    content = path.read_bytes()
    try:
        return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}, line {line}: this is not UTF-8") from error


def _load(definitions: Definitions) -> list[_Loaded]:
    if isinstance(definitions, Mapping):
        return [dict(definitions)]
    if not isinstance(definitions, str | os.PathLike):
        return [loaded for source in definitions for loaded in _load(source)]
    path = Path(definitions)
    if path.is_dir():
        return _load(sorted(entry for entry in path.iterdir() if entry.name[0] not in "._"))
    return [(str(path), _read(path))]


class Grok(Pattern):
    """A compiled grok pattern. It is a `Pattern` whose `extract` gives its fields, typed."""

    __module__ = "harrow"
    __slots__ = ("_definitions", "_extractor", "_source")

    def __init__(
        self,
        source: str,
        definitions: list[_Loaded],
        flags: int,
        max_compiled_bytes: int,
        max_steps: int,
    ) -> None:
        library = _core.Grok()
        for loaded in definitions:
            if isinstance(loaded, dict):
                for name, pattern in loaded.items():
                    library.define(name, pattern)
            else:
                library.read_definitions(loaded[1], loaded[0])
        self._source = source
        self._definitions = definitions
        self._extractor = library.compile(
            source,
            natural(flags, "flags", _LARGEST_FLAGS),
            natural(max_compiled_bytes, "max_compiled_bytes"),
            natural(max_steps, "max_steps"),
        )
        super().__init__(self._extractor.pattern(), flags, max_compiled_bytes, max_steps)

    @property
    def fields(self) -> dict[str, str]:
        """The type of each field."""
        return self._extractor.fields()

    def __reduce__(self) -> tuple[Any, ...]:
        limits = self.max_compiled_bytes, self.max_steps
        return Grok, (self._source, self._definitions, self.flags, *limits)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grok) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self._source)

    def __repr__(self) -> str:
        return f"harrow.grok({self._source!r})"

    def _extractor_for(self, groups: Groups, types: Types) -> _core.Extractor:
        """It gives the fields, or those named in `groups`."""
        extractor = _core.Extractor(self._extractor)
        if groups is not None:
            names = [groups] if isinstance(groups, int | str) else groups
            extractor.keep_only([str(name) for name in names])
        return extractor


def grok(
    pattern: str,
    definitions: Definitions = (),
    *,
    flags: int = 0,
    max_compiled_bytes: int = _core.DEFAULT_COMPILED_BYTES,
    max_steps: int = _core.DEFAULT_STEPS_PER_ROW,
) -> Grok:
    """Compile a pattern that has `%{NAME}`, `%{NAME:field}` or `%{NAME:field:type}` in it.

    `definitions` add to the built-in ones: a file in Logstash's format, a folder of such files, a
    dict of names and patterns, or a list of those.
    """
    if not isinstance(pattern, str):
        raise TypeError(
            f"expected a str as the pattern, not {type(pattern).__name__}: "
            "write harrow.grok(pattern).extract(column)"
        )
    return Grok(pattern, _load(definitions), flags, max_compiled_bytes, max_steps)
