"""The same jobs on the same prose, with its letters written in other scripts."""

import argparse
import dataclasses
import re
import string

import corpus
import peers
import pyarrow as pa
from jobs import Job

from report import Figure, Report, best_times, mean

LETTERS = string.ascii_lowercase + string.ascii_uppercase


def _alphabet(lower: int, upper: int, stride: int = 1) -> str:
    return "".join(chr(first + stride * i) for first in (lower, upper) for i in range(26))


SCRIPTS = {
    "ASCII": LETTERS,
    "Accents": LETTERS.translate(str.maketrans("eouEOU", "éöüÉÖÜ")),
    "Cyrillic": _alphabet(0x430, 0x410),
    "Han": _alphabet(0x4E00, 0x7600, 389),
}
LOWER = f"[{string.ascii_lowercase}]"
UPPER = f"[{string.ascii_uppercase}]"
JOBS = [
    Job("contains", "literal", "prose", "winter tractor"),
    Job("contains", "words, any case", "prose", "(?i)grain price|winter soil|summer report"),
    Job("contains", "classes", "prose", rf"\b{UPPER}{{2,5}} \d+"),
    Job("contains", "anchored", "prose", r"^\w+ \w+ \w+,"),
    Job("count", "words", "prose", r"\b\w+\b"),
    Job("count", "long words", "prose", r"\w{8,}"),
    Job("count", "overlapping choices", "prose", rf"{LOWER}+(?:ion|er|s) (?:of|in|to) {LOWER}+"),
    Job("findall", "capitalised", "prose", rf"{UPPER}{LOWER}+"),
    Job("findall", "mail addresses", "prose", r"[\w.]+@[\w.]+\w"),
    Job("extract", "anchored words", "prose", r"^(?P<a>\w+) (?P<b>\w+) (?P<rest>[\w ]*)"),
    Job("extract", "unanchored", "prose", r"(?P<amount>\d+) (?P<unit>\w+)"),
    Job("extract", "lazy", "prose", r"the (?P<between>.*?) of"),
    Job("replace", "punctuation", "prose", r"[^\w\s]+", "_"),
    Job("split", "spaces", "prose", r"\s+"),
]


def _written_in(letters: dict[int, int], job: Job) -> Job:
    """Escapes, flags and the names of groups keep their letters."""
    parts = re.split(r"(\\.|\(\?P<\w+>|\(\?i\))", job.pattern)
    parts[::2] = [part.translate(letters) for part in parts[::2]]
    return dataclasses.replace(job, pattern="".join(parts))


def measure(options: argparse.Namespace) -> Report:
    tables = {name: str.maketrans(LETTERS, letters) for name, letters in SCRIPTS.items()}
    distinct = corpus.distinct_rows("prose")
    columns: dict[str, pa.Array] = {
        name: corpus.fill([row.translate(letters) for row in distinct], options.megabytes)
        for name, letters in tables.items()
    }
    rows, shares = [], []
    for job in JOBS:
        runs = {
            name: peers.checked_harrow_run(_written_in(tables[name], job), column)
            for name, column in columns.items()
        }
        seconds = best_times(runs, options.rounds)
        plain, *others = (peers.megabytes(columns[name]) / seconds[name] for name in SCRIPTS)
        shares += [100 * speed / plain for speed in others]
        rows.append([job.name, f"{plain:,.0f}", *(f"{speed / plain:.0%}" for speed in others)])
    figures = [
        Figure("Non-ASCII text, of the speed on ASCII: mean", mean(shares), 50, "%"),
        Figure("Non-ASCII text: worst job and script", min(shares), 50, "%"),
    ]
    return Report(figures, ["Job", "ASCII, MB/s", *list(SCRIPTS)[1:]], rows)
