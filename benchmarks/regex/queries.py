"""Whole queries in pandas, Polars and DuckDB, unchanged, without Harrow and with it."""

import argparse
import functools
from collections.abc import Callable
from typing import Any

import corpus
import duckdb
import peers  # noqa: F401  (limits the threads of Polars)
import polars as pl
import pyarrow as pa

import harrow
from report import Figure, Report, best_times, mean

FAILURE = "(?i)timeout|refused|denied|panic"
FIELDS = r"^(?P<day>[\d-]+)T(?P<time>\S+) (?P<level>[A-Z]+) +\[(?P<unit>[^\]]+)\]"
TOOK = r"took=(\d+)ms"
ADDRESS = r"\b(\d{1,3})\.\d{1,3}\.\d{1,3}\.\d{1,3}\b"
NUMBER = r"\d+"
QUERIES = [
    "Filter by words, then sum",
    "Parse four fields, then group",
    "Extract a number, then sum",
    "Mask addresses",
    "Count numbers",
]
GOALS = {"pandas": 8, "Polars": 2, "DuckDB": 4}

Queries = list[Callable[[], Any]]


def _in_pandas(table: pa.Table) -> Queries:
    frame = table.to_pandas()
    return [
        lambda: frame.id[frame.line.str.contains(FAILURE)].sum(),
        lambda: frame.line.str.extract(FIELDS).level.value_counts().to_dict(),
        lambda: frame.line.str.extract(TOOK, expand=False).astype(int).sum(),
        lambda: frame.line.str.replace(ADDRESS, r"\1.x", regex=True).str.len().sum(),
        lambda: frame.line.str.count(NUMBER).sum(),
    ]


def _in_polars(table: pa.Table) -> Queries:
    frame, line = pl.DataFrame(table).lazy(), pl.col("line")
    plans: list[Callable[[], pl.LazyFrame]] = [
        lambda: frame.filter(line.str.contains(FAILURE)).select(pl.col("id").sum()),
        lambda: (
            frame.select(line.str.extract_groups(FIELDS)).unnest("line").group_by("level").len()
        ),
        lambda: frame.select(line.str.extract(TOOK).cast(int).sum()),
        lambda: frame.select(line.str.replace_all(ADDRESS, "${1}.x").str.len_bytes().sum()),
        lambda: frame.select(line.str.count_matches(NUMBER).sum()),
    ]
    return [functools.partial(lambda make: sorted(make().collect().rows()), plan) for plan in plans]


def _in_duckdb(table: pa.Table, connect: Callable[..., Any]) -> Queries:
    connection = connect(config={"threads": 1})
    connection.from_arrow(table).create("log")
    texts = [
        f"sum(id) FROM log WHERE regexp_matches(line, '{FAILURE}')",
        f"regexp_extract(line, '{FIELDS}', 3), count(*) FROM log GROUP BY 1",
        f"sum(regexp_extract(line, '{TOOK}', 1)::INT) FROM log",
        rf"sum(strlen(regexp_replace(line, '{ADDRESS}', '\1.x', 'g'))) FROM log",
        f"sum(len(regexp_extract_all(line, '{NUMBER}'))) FROM log",
    ]

    def run(text: str) -> Any:
        return sorted(connection.sql(f"SELECT {text}").fetchall())

    return [functools.partial(run, text) for text in texts]


def _accelerated(query: Callable[[], Any]) -> Any:
    with harrow.accelerate():
        return query()


def measure(options: argparse.Namespace) -> Report:
    lines = corpus.generated_column("service", options.megabytes)
    table = pa.table({"id": range(len(lines)), "line": lines})
    alone = [_in_pandas(table), _in_polars(table), _in_duckdb(table, duckdb.connect)]
    ours = [*alone[:2], _in_duckdb(table, harrow.duckdb.connect)]
    rows, figures = [[name] for name in QUERIES], []
    for (host, goal), theirs, own in zip(GOALS.items(), alone, ours, strict=True):
        leads = []
        for row, before, query in zip(rows, theirs, own, strict=True):
            after = functools.partial(_accelerated, query)
            if before() != after():
                raise SystemExit(f"{host}: {row[0]}: the answers differ")
            slow, fast = best_times({"alone": before, "ours": after}, options.rounds).values()
            leads.append(slow / fast)
            row.append(f"{slow * 1e3:.0f} to {fast * 1e3:.0f}: {leads[-1]:.1f}x")
        figures.append(Figure(f"Whole queries in {host}: mean", mean(leads), goal))
    return Report(figures, ["Query", *(f"{host}, ms" for host in GOALS)], rows)
