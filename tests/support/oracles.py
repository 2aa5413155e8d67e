"""What the dialects' real engines answer: RE2 in PyArrow, Rust's regex in Polars, and JDK 17.

Each gives a mapping from calls to their values, or None if it refuses the pattern or the template,
takes too long, or cuts a character in two.
"""

import atexit
import functools
import json
import subprocess
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

OPENS = "⟦"


def template_of(dialect, groups):
    """Shows the match and these groups."""
    form = {"re2": "\\{}", "rust": "${{{}}}", "java": "${}"}[dialect]
    return OPENS + "¦".join(form.format(group) for group in [0, *groups]) + "⟧"


def re2(pattern, template, rows):
    column = pa.array(rows, pa.string())
    try:
        replaced = pc.replace_substring_regex(column, pattern, template).to_pylist()
        counts = pc.replace_substring_regex(column, pattern, OPENS).to_pylist()
        found = pc.match_substring_regex(column, pattern).to_pylist()
    except (pa.ArrowInvalid, UnicodeDecodeError):
        return None
    return {
        ("replace", template): replaced,
        ("count",): [row.count(OPENS) for row in counts],
        ("contains",): found,
    }


def rust(pattern, template, rows):
    strings = pl.Series(rows, dtype=pl.String).str
    try:
        return {
            ("replace", template): strings.replace_all(pattern, template).to_list(),
            ("count",): strings.count_matches(pattern).to_list(),
            ("contains",): strings.contains(pattern).to_list(),
            ("split",): strings.split(pattern, literal=False).to_list(),
        }
    except pl.exceptions.PolarsError:
        return None


@functools.cache
def _jvm():
    homes = sorted(Path("/usr/lib/jvm").glob("*-17-*/bin/java"))
    source = Path(__file__).with_name("JavaOracle.java")
    command = [homes[0] if homes else "java", "-XX:TieredStopAtLevel=1", "-Xss16m", source]
    jvm = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(jvm.communicate)
    assert jvm.stdout.readline() == "17\n"
    return jvm


def java(pattern, template, rows):
    print(
        *(t.encode().hex() for t in [pattern, template, *rows]),
        sep=",",
        file=_jvm().stdin,
        flush=True,
    )
    answers = json.loads(_jvm().stdout.readline())
    if answers is None:
        return None

    def text(digits):
        return bytes.fromhex(digits).decode()

    return {
        ("replace", template): [text(answer["replace"]) for answer in answers],
        ("count",): [len(answer["spans"]) for answer in answers],
        ("contains",): [bool(answer["spans"]) for answer in answers],
        ("split",): [[text(piece) for piece in answer["split"]] for answer in answers],
        **{(name,): [a[name] for a in answers] for name in ["spans", "match", "fullmatch"]},
    }


ENGINES = {"re2": re2, "rust": rust, "java": java}
