"""Rows that are documents: single patterns beside the peers, and sets beside other ways to ask."""

import argparse
import copy
import functools
import random
from collections.abc import Callable

import compare
import corpus
import pyarrow as pa
from jobs import Job

import harrow
from report import Figure, Report, best_times

DISTINCT_DOCUMENTS = 1500
WORDS = [
    "".join(random.Random(seed).choices("etaoinsrlhcdmupfg", k=5 + seed % 6))
    for seed in range(5000)
]
JOBS = [
    Job("contains", "an early match", "documents", r"[a-z]+ing\b"),
    Job("contains", "at the end", "documents", r"[a-z]+[.>]$"),
    Job("contains", "a rare literal", "documents", "deadline exceeded"),
    Job("count", "words", "documents", r"\w+"),
    Job("count", "1,000 words", "documents", "|".join(WORDS[:1000])),
    Job("findall", "links", "documents", r"https?://[^\s<>]+"),
    Job("findall", "a lazy part", "documents", r"(?<=the ).*?(?= of)"),
    Job("replace", "mail addresses", "documents", r"[\w.+-]+@[\w-]+\.[\w.-]+", "-"),
    Job("replace", "tags", "documents", "<[^>]+>", "-"),
    Job("replace", "doubled words", "documents", r"\b(\w+) \1\b", "-"),
]
NUMBER_RULES = [
    rf"\b{front}\d{{{first}}}{mark}\d{{{last}}}\b"
    for front in ["", "[A-Z]{2}", "[A-Z] ?"]
    for first in (3, 4, 5, 6)
    for mark in ["", "-", "[ ./]"]
    for last in (2, 4, 6)
]


@functools.cache
def _column(megabytes: float) -> pa.Array:
    rng = random.Random("documents")
    paragraphs, links = corpus.distinct_rows("prose"), corpus.distinct_rows("urls")

    def paragraph() -> str:
        extras = ["", f" See {rng.choice(links)}", " <br>", f" {rng.choice(WORDS)}"]
        return rng.choice(paragraphs) + rng.choices(extras, [12, 1, 1, 10])[0]

    rows = [
        "\n".join(paragraph() for _ in range(rng.randint(5, 100)))
        for _ in range(DISTINCT_DOCUMENTS)
    ]
    return corpus.fill(rows, megabytes)


def measure(options: argparse.Namespace) -> Report:
    own = copy.copy(options)
    own.jobs, own.column_of = JOBS, lambda _: _column(options.megabytes / 4)
    figures, header, rows = compare.measure(own)
    renamed = [figure._replace(name=f"Documents: {figure.name.lower()}") for figure in figures[:2]]
    return Report(
        [] if options.no_peers else [renamed[0]._replace(goal=3.5), renamed[1]], header, rows
    )


def measure_sets(options: argparse.Namespace) -> Report:
    column = _column(options.megabytes / 4)
    numbers = [harrow.compile(rule) for rule in NUMBER_RULES]
    alternation = harrow.compile(rf"\b(?:{'|'.join(WORDS)})\b")
    cases: dict[str, tuple[harrow.PatternSet, Callable[[], object], float]] = {
        f"{len(numbers)} rules for numbers, over one by one": (
            harrow.PatternSet(numbers),
            lambda: [rule.count(column) for rule in numbers],
            5.0,
        ),
        "5,000 word rules, over one alternation": (
            harrow.PatternSet([rf"\b{word}\b" for word in WORDS]),
            lambda: alternation.replace(column, "-"),
            0.67,
        ),
    }
    figures, rows = [], []
    for name, (rules, other, goal) in cases.items():
        calls: dict[str, Callable[[], object]] = {
            "set": functools.partial(rules.replace, column, "-"),
            "other": other,
        }
        together, apart = best_times(calls, options.rounds).values()
        figures.append(Figure(f"A set of {name}", apart / together, goal))
        rows.append([name, *(f"{column.nbytes / 1e6 / time:,.0f}" for time in (together, apart))])
    return Report(figures, ["Rules", "As a set, MB/s", "The other way, MB/s"], rows)
