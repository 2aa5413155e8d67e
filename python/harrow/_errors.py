"""The exceptions that Harrow raises beside the built-in ones.

Polars makes an exception again from its message alone, so every other argument has a default.
"""


class PatternError(ValueError):
    """A malformed pattern or replacement template.

    `position` counts characters. In a set, `pattern_index` tells the member.
    """

    __module__ = "harrow"

    def __init__(self, message: str, position: int | None = None, pattern_index: int = 0) -> None:
        super().__init__(message, position, pattern_index)
        self.pattern_index = pattern_index
        self.position = position

    def __str__(self) -> str:
        return str(self.args[0])


class ConversionError(ValueError):
    """Text that is not a value of the type asked for. `row` counts from zero."""

    __module__ = "harrow"

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message, row)
        self.row = row

    def __str__(self) -> str:
        return str(self.args[0])


class LimitError(ValueError):
    """Well-formed input that is past one of the documented limits."""

    __module__ = "harrow"


class DeviceError(ValueError, RuntimeError):
    """A device that is not there, is out of memory or has failed."""

    __module__ = "harrow"


class DialectWarning(UserWarning):
    """A pattern or template that is valid in its dialect, but looks written for another."""

    __module__ = "harrow"
