"""Controls for tests and experiments. They hold for the whole process and change no result."""

from harrow import _core


def matchers() -> list[str]:
    """The matchers' names, in the order in which rows pass through them."""
    return _core.matchers()


def prefer_matcher(name: str | None) -> None:
    """Use one matcher wherever it can serve, as `HARROW_MATCHER` does. None ends that."""
    _core.prefer_matcher(name or "")


def rows_by_matcher() -> dict[str, int]:
    """How many rows each matcher has answered since the process started."""
    return dict(_core.rows_by_matcher())


def simd_targets() -> list[str]:
    """The instruction sets that both this build and this processor have, best first."""
    return _core.simd_targets()


def use_simd_target(name: str | None) -> None:
    """Use one instruction set, or the best for None. Call it only while no operation runs."""
    _core.use_simd_target(name or "")
