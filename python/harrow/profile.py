"""Caliper call trees with the counters of Nsight Compute on them, as Arrow tables."""

from __future__ import annotations

import html
import os
import tempfile
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import pyarrow as pa

from harrow import _core
from harrow._arguments import natural

__all__ = ["Page", "ProfileWarning", "Runs", "load"]

File = str | os.PathLike[str]
Names = str | Iterable[str]


class ProfileWarning(UserWarning):
    """Launches were left out, a file may be incomplete, or unlike runs are averaged."""


class Page(str):
    """A whole HTML page, which shows itself in a notebook."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        # In a frame of its own, its scripts and styles cannot reach the notebook.
        return (
            f'<iframe sandbox="allow-scripts" title="Harrow profile" srcdoc="{html.escape(self)}" '
            'style="width: 100%; height: 720px; border: 0"></iframe>'
        )


def _paths(files: File | Iterable[File]) -> list[bytes]:
    listed = [files] if isinstance(files, str | bytes | os.PathLike) else files
    paths = [os.fsencode(file) for file in listed]
    for path in paths:
        if path != b"-":
            Path(os.fsdecode(path)).stat()  # a missing file raises what it does everywhere else
    return paths


def _names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _table(table: _core.ProfileTable) -> pa.Table:
    return pa.Table.from_batches([pa.record_batch(table)])


def _decode_parquet(contents: bytes) -> object:
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(pa.BufferReader(contents)).read()
        table.validate(full=True)
    except (pa.ArrowException, OSError) as error:
        return f"it cannot be read as Parquet: {error}"
    batches = table.combine_chunks().to_batches()
    return (batches[0] if batches else pa.record_batch({})).__arrow_c_array__()


def load(
    files: File | Iterable[File],
    ncu: File | Iterable[File] = (),
    *,
    strict: bool = False,
    peak: float | File | None = None,
    max_decompressed_bytes: int = 1 << 30,
) -> Runs:
    """Read Caliper profiles, reports of Nsight Compute, folders of either, or saved runs.

    Each report in `ncu` is joined to the profile of the same name, else of the same folder, else
    in order. A launch without a match is a `ProfileWarning`, or with `strict` a `ValueError`.
    `peak` is a bandwidth in bytes a second, or a file that `harrow stream --csv` wrote.
    """
    if isinstance(peak, str | os.PathLike):
        peak = _core.read_peak_bandwidth(_paths(peak)[0])
    cap = natural(max_decompressed_bytes, "max_decompressed_bytes")
    runs = _core.Ensemble.load(_paths(files), _paths(ncu), bool(strict), peak, cap, _decode_parquet)
    for message in runs.warnings():
        warnings.warn(message, ProfileWarning, stacklevel=2)
    return Runs(runs)


class Runs:
    """Runs of a program and a selection of their nodes. Immutable, and made by `load`.

    `metrics` are full names or aliases, with `*` and `?` as wildcards. A name may end in `(inc)`
    or `(exc)`, and then in `(min)` or `(max)` over the ranks in place of their mean.
    """

    def __init__(self, runs: _core.Ensemble) -> None:
        self._runs = runs

    def __len__(self) -> int:
        return len(self._runs)

    def __getitem__(self, index: int | slice) -> Runs:
        chosen = range(len(self))[index]
        return Runs(self._runs.take([chosen] if isinstance(chosen, int) else list(chosen)))

    def __repr__(self) -> str:
        return f"<harrow.profile.Runs of {len(self)}>"

    def __str__(self) -> str:
        return self.tree()

    def _repr_html_(self) -> str:
        return Page(self._runs.page(_view()))._repr_html_()

    def where(self, *conditions: str, **values: object) -> Runs:
        """The runs whose metadata meet conditions such as `"jobsize>=64"` or `variant="RAJA*"`."""
        runs = self._runs
        for condition in [*conditions, *(f"{key}={value}" for key, value in values.items())]:
            runs = runs.where(condition)
        return Runs(runs)

    def filter(self, keep: Callable[[dict[str, str | None]], object]) -> Runs:
        """The runs for whose row of `metadata()` the function is true."""
        rows = self.metadata().to_pylist()
        return Runs(self._runs.take([index for index, row in enumerate(rows) if keep(row)]))

    def select(self, path: str) -> Runs:
        """The nodes on a call path such as `Solve/**/Sweep*`, and those below them."""
        return Runs(self._runs.select(path))

    def intersection(self) -> Runs:
        """The nodes that every run has."""
        return Runs(self._runs.intersection())

    def having(self, *conditions: str) -> Runs:
        """The nodes whose statistics meet conditions such as `"mean(time)>0.5"` or `"cv>0.1"`."""
        runs = self._runs
        for condition in conditions:
            runs = runs.having(condition)
        return Runs(runs)

    def save(self, file: File) -> None:
        """Write the runs, whole, to one Parquet file that `load` reads."""
        import pyarrow.parquet as pq

        target = Path(file).resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
            pq.write_table(_table(self._runs.archive()), Path(folder, "runs"))
            Path(folder, "runs").replace(target)

    def group_by(self, keys: Names) -> dict[str | tuple[str, ...], Runs]:
        """The runs by the value of one metadata key, or by a tuple of those of several."""
        groups: dict[str | tuple[str, ...], Runs] = {}
        for key, runs in self._runs.group_by(_names(keys)):
            values = tuple(value for _, value in key)
            groups[values[0] if isinstance(keys, str) else values] = Runs(runs)
        return groups

    def metadata(self) -> pa.Table:
        """A row for each run."""
        return _table(self._runs.metadata())

    def nodes(self, metrics: Names = ()) -> pa.Table:
        """A row for each node of each run, by default with every metric."""
        return _table(self._runs.nodes(_names(metrics)))

    def launches(self, metrics: Names = ()) -> pa.Table:
        """A row for each launch of each report, by default with every counter."""
        return _table(self._runs.launches(_names(metrics)))

    def unmatched(self) -> pa.Table:
        """A row for each launch without a match, with the reason and the nearest candidates."""
        return _table(self._runs.unmatched())

    def time_series(self, metrics: Names = ()) -> pa.Table:
        """A row for each run, loop iteration and node."""
        return _table(self._runs.time_series(_names(metrics)))

    def statistics(
        self, metrics: Names = (), *, by: Names = (), percentiles: Iterable[float] = (25, 75)
    ) -> pa.Table:
        """For each group, node and metric: its mean, median, extremes and spread over the runs."""
        self._warn(_view(by=by))
        return _table(self._runs.statistics(_names(metrics), _names(by), list(percentiles)))

    def correlation(self, first: str, second: str) -> pa.Table:
        """For each node: how two metrics, or a metric and metadata, go together over the runs."""
        return _table(self._runs.correlation(first, second))

    def compare(self, other: Runs, metrics: Names = ()) -> pa.Table:
        """For each node and metric: its mean here and in `other`, their difference and ratio.

        `low` and `high` bound the ratio, with 95% confidence for all of a metric's nodes together.
        """
        self._warn(_view(other=other))
        return _table(self._runs.compare(other._runs, _names(metrics)))

    def slowdowns(self, other: Runs, share: float, metrics: Names = ()) -> list[str]:
        """In words, each node that is surely slower in `other` by over a share such as 0.05."""
        self._warn(_view(other=other))
        return self._runs.slowdowns(other._runs, share, _names(metrics))

    def models(
        self, parameter: str, metrics: Names = (), *, predict: float | None = None, by: Names = ()
    ) -> pa.Table:
        """For each group, node and metric: a law `c0 + c1 * p**a * log2(p)**b` in metadata."""
        self._warn(_view(by=by, model=parameter))
        scaling = _core.ProfileScaling(parameter, predict)
        return _table(self._runs.models(scaling, _names(metrics), _names(by)))

    def why(self, launch: int) -> str:
        """Where a launch of the one report was put, and why."""
        return self._runs.why(natural(launch, "the launch"))

    def tree(
        self,
        metrics: Names = (),
        *,
        by: Names = (),
        statistics: bool = False,
        compare: Runs | None = None,
        percentiles: Iterable[float] = (),
        model: str | None = None,
        predict: float | None = None,
        width: int = 120,
        color: bool = False,
        full_names: bool = False,
    ) -> str:
        """The call tree as text. Several runs are shown as their mean, or as that of each group."""
        view = _view(metrics, by, statistics, compare, percentiles, model, predict)
        self._warn(view)
        return self._runs.tree(view, natural(width, "the width"), color, full_names)

    def html(
        self,
        metrics: Names = (),
        *,
        by: Names = (),
        statistics: bool = False,
        compare: Runs | None = None,
        percentiles: Iterable[float] = (),
        model: str | None = None,
        predict: float | None = None,
    ) -> Page:
        """A self-contained page with charts, the tree and a sortable table."""
        view = _view(metrics, by, statistics, compare, percentiles, model, predict)
        self._warn(view)
        return Page(self._runs.page(view))

    def _warn(self, view: _core.ProfileView) -> None:
        for message in self._runs.view_warnings(view):
            warnings.warn(message, ProfileWarning, stacklevel=3)


def _view(
    metrics: Names = (),
    by: Names = (),
    statistics: bool = False,
    other: Runs | None = None,
    percentiles: Iterable[float] = (),
    model: str | None = None,
    predict: float | None = None,
) -> _core.ProfileView:
    compared = None if other is None else other._runs
    scaling = None if model is None else _core.ProfileScaling(model, predict)
    return _core.ProfileView(
        _names(metrics), _names(by), statistics, compared, list(percentiles), scaling
    )
