"""Rows long enough for only some of their pieces to be read."""

import random
import re

import caliperreader
import pytest

import harrow
from support import differential, engines, generate
from support.differential import END_SEED, FIRST_SEED

FILLERS = ["~", "~~~ ", "~~~~~~~~~~\n", "§"]


def documents(generator, piece):
    """Matches lie at either end, at any depth or nowhere, and now and then all over."""
    rng = generator.rng
    short = [row for row in generator.rows(piece, 40) if row is not None]

    def document():
        filler = rng.choice([*FILLERS, rng.choice(generator.alphabet)])
        parts = [filler * (rng.choice([0, 0, 50, 300, 1500]) // len(filler)) for _ in range(4)]
        return "".join(part + rng.choice(["", rng.choice(short)]) for part in parts)

    dense = ["\n".join(rng.choices(short, k=300)) for _ in range(2)]
    return [*(document() for _ in range(60)), None, "", *dense, *(document() for _ in range(10))]


def in_form(form):
    def shape(generator):
        piece = generator.pattern()
        return generate.Piece(form.replace("P", piece.text), piece.example)

    return shape


@pytest.mark.parametrize("form", ["P", "(?:P)$", "^(?:P)", r"^b+|(?:P)\Z", "(?:P)ab1"])
@pytest.mark.parametrize("seed", range(FIRST_SEED, END_SEED, 4))
def test_generated_patterns(seed, form):
    def choose(rng):
        return [(None, None), (rng.choice(engines.MATCHERS), None), (None, "short pieces")]

    rngs = (random.Random(f"documents {seed} {form} {i}") for i in range(4))
    assert sum(differential.compare(rng, documents, 0.3, choose, in_form(form)) for rng in rngs) > 0


PROSE = "The harrow follows the plough, and the seed follows both. " * 40
ROWS = [
    *[PROSE, f'"{PROSE}" 12\n', f"see http://a.example/{'x' * 400} {PROSE} ann@farm.example"],
    *[
        f"<b>{PROSE}</b>  ",
        None,
        f"{PROSE}<{PROSE}",
        " " * 900,
        f"7{PROSE}\r\n",
        "é" * 700 + "@é.é",
    ],
] * 8


@pytest.mark.parametrize(
    "pattern",
    [
        *[r"\s+", r"\d+$", r"^\s+|\s+$", r"^\s*(.*?)\s*$", r"^(.*)/([^/]*)$", ".$", r"\b", ".*"],
        *[
            r"https?://\S+",
            r"[\w.]+@\w+\.\w+",
            "<[^>]+>",
            r'"(?:[^"\\]|\\.)*"',
            r'[^\s"]+|"([^"]*)"',
        ],
        *[
            "plough",
            "(?i)SEED|both",
            r"(?<=the ).*?(?= and)",
            r"(?>T.*z|T)h",
            r"T(?=.*z)",
            r"(?m)^7",
        ],
    ],
)
def test_everyday_patterns(pattern):
    engines.check_against_re(re.compile(pattern), ROWS, [(None, None), (None, "short pieces")])


@pytest.mark.parametrize(
    ("operation", "pattern"),
    [
        ("contains", r"\s+"),
        ("extract", r"(\w+)\W*$"),
        ("count", r"[\w.]+@\w+"),
        ("count", r"^\s+|\s+$"),
    ],
)
def test_the_matchers_read_a_small_part(run, operation, pattern):
    text = f"{PROSE} ann@farm {PROSE}\n" * 100
    run(operation, pattern, "--profile", "run.cali", stdin=text)
    records, _ = caliperreader.read_caliper_contents("run.cali")
    read = [int(own["harrow.bytes"]) for own in records if own["path"][-1] in engines.MATCHERS]
    assert 0 < sum(read) < len(text) // 10


@pytest.mark.parametrize("pattern", [r"\s+", r"\w+@\w+", "x*$"])
def test_short_rows_between_documents(pattern):
    harrow.set_threads(1)
    rows = [*[PROSE + "a@b"] * 30, *["a@b c" * 20, None, ""] * 3000] * 2
    engines.check_against_re(re.compile(pattern), rows, [(None, None)])


def test_literals_that_share_a_rare_byte_are_found_at_every_offset():
    pattern = r"&[a-z]+;|&#\d+;"
    rows = [
        f"{'x' * (5000 + shift)}&{name};{'y' * 300}&"
        for shift in range(260)
        for name in ("lt", "#7", "")
    ]
    assert harrow.findall(rows, pattern) == [re.findall(pattern, row) for row in rows]
