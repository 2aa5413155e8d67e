"""Controls for tests and experiments. They hold for the whole process and change no result."""

from collections.abc import Callable

from harrow import _core
from harrow._arguments import natural


def matchers() -> list[str]:
    """The matchers' names, in the order in which rows pass through them."""
    return _core.matchers()


def prefer_matcher(name: str | None) -> None:
    """Use one matcher wherever it can serve, as `HARROW_MATCHER` does. None ends that."""
    _core.prefer_matcher(name or "")


def rows_by_matcher() -> dict[str, int]:
    """How many rows each matcher has answered since the process started."""
    return dict(_core.rows_by_matcher())


def set_long_row_bytes(size: int | None) -> None:
    """On the CPU, search a longer row than this in pieces. None restores the default."""
    _core.set_long_row_bytes(natural(size or 0, "size"))


def simd_targets() -> list[str]:
    """The instruction sets that both this build and this processor have, best first."""
    return _core.simd_targets()


def use_simd_target(name: str | None) -> None:
    """Use one instruction set, or the best for None. Call it only while no operation runs."""
    _core.use_simd_target(name or "")


def prefer_device(name: str | None) -> None:
    """Run host columns on this device unless a call names one, as `HARROW_DEVICE` does."""
    _core.prefer_device(_core.parse_device(name or "auto"))


def set_launch_parameters(**values: int) -> None:
    """Change numbers of the GPU's launch table, as `HARROW_LAUNCH` does. Others are reset."""
    _core.reset_launch_parameters()
    for name, value in values.items():
        _core.set_launch_parameter(name, natural(value, name))


def launches_by_kernel() -> dict[str, int]:
    """How often each GPU kernel has been launched since the process started."""
    return dict(_core.launches_by_kernel())


def time_stages(call: Callable[[], object]) -> dict[str, float]:
    """The seconds that the call spends in each stage, by paths such as `count/dfa`."""
    _core.start_recording_stages()
    try:
        call()
    finally:
        totals = _core.stop_recording_stages()
    return {"/".join(path): seconds for path, seconds in totals}
