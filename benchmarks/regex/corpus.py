"""Made-up columns, the same on every run, and columns from the user's files."""

import functools
import random
import uuid
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

DISTINCT_ROWS = 40_000

ENGLISH = """the of and to in a is that for it with as was on be at by this from or field water seed
soil farmer season weather harvest grain market price station rotation drainage tractor yields
measured growing between after before under northern question report numbers winter summer
irrigation fertiliser quickly although several machines region average expected""".split()  # noqa: SIM905
RUSSIAN = """и в не на что с по для это как поле вода зерно почва урожай погода рынок цена станция
отчёт зимой летом машина область средний быстро несколько посев трактор значение""".split()  # noqa: SIM905
MESSAGES = [
    "request served",
    "cache miss, loading from the store",
    'opened table \\"orders\\"',
    "batch written",
    "lease renewed for the next interval",
]
FAILURES = ["deadline exceeded", "connection refused", "Timeout while reading", "bad checksum"]


def _words(rng: random.Random, vocabulary: list[str], count: int) -> list[str]:
    """Earlier words are commoner, as in real text."""
    return rng.choices(vocabulary, [1 / (rank + 6) for rank in range(len(vocabulary))], k=count)


def prose(rng: random.Random) -> str:
    sentences = []
    for _ in range(rng.randint(1, 4)):
        words = _words(rng, ENGLISH, rng.randint(5, 18))
        words[0] = words[0].title()
        extras = [f"{rng.randint(1, 999)}", f"{rng.random() * 90:.1f}", f"{rng.choice(words)},"]
        extras += [f"ISO {rng.randint(100, 9999)}", f"desk{rng.randint(1, 99)}@farm.example", " "]
        for extra in rng.choices([*extras, ""], [8, 4, 14, 1, 1, 2, 30], k=2):
            words[rng.randrange(1, len(words))] += f" {extra}" if extra else ""
        sentences.append(" ".join(words) + ".")
    return " ".join(sentences)


def cyrillic(rng: random.Random) -> str:
    words = _words(rng, RUSSIAN, rng.randint(6, 40))
    if rng.random() < 0.05:
        words[rng.randrange(len(words))] = rng.choice(["ошибка", "Ошибки", "отказ"])
    return " ".join(words).capitalize() + "."


def service(rng: random.Random) -> str:
    failed = rng.random() < 0.04
    level = "ERROR" if failed else rng.choice(["INFO", "INFO", "DEBUG", "WARN"])
    clock = ":".join(f"{rng.randrange(limit):02}" for limit in (24, 60, 60))
    fields = [
        f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}T{clock}.{rng.randrange(1000):03}Z",
        f"{level:5} [{rng.choice(ENGLISH[20:])}-{rng.randint(1, 40)}]",
        f'msg="{rng.choice(FAILURES if failed else MESSAGES)}"',
        f"trace={uuid.UUID(int=rng.getrandbits(128))}" if rng.random() < 0.4 else "",
        f"peer=192.0.2.{rng.randrange(256)}:{rng.randint(1024, 65535)}"
        if rng.random() < 0.6
        else "",
        f"took={int(rng.expovariate(0.01))}ms",
        f"retry={rng.randrange(5)}" if rng.random() < 0.3 else "",
    ]
    return " ".join(filter(None, fields))


def urls(rng: random.Random) -> str:
    folders = rng.choices([*ENGLISH[20:], "checkout"], k=rng.randint(1, 4))
    ending = rng.choice(["", "", ".html", ".png", ".jpeg", f"?page={rng.randint(1, 500)}"])
    scheme = rng.choice(["https", "https", "http"])
    return f"{scheme}://{rng.choice(ENGLISH[20:])}.example/{'/'.join(folders)}{ending}"


GENERATORS: dict[str, Callable[[random.Random], str]] = {
    make.__name__: make for make in (prose, cyrillic, service, urls)
}


def fill(rows: list[str], megabytes: float) -> pa.Array:
    """Draws rows at random, so that no branch predictor can learn their order."""
    mean_bytes = len("".join(rows).encode()) / len(rows)
    count = max(1, round(megabytes * 1e6 / mean_bytes))
    return pa.array(random.Random(0).choices(rows, k=count), pa.string())


@functools.cache
def distinct_rows(name: str) -> list[str]:
    rng = random.Random(name)
    return [GENERATORS[name](rng) for _ in range(DISTINCT_ROWS)]


@functools.cache
def generated_column(name: str, megabytes: float) -> pa.Array:
    return fill(distinct_rows(name), megabytes)


def folder_column(folder: Path, megabytes: float) -> pa.Array:
    """The lines of every UTF-8 file in the folder."""
    rows: list[str] = []
    for file in sorted(path for path in folder.iterdir() if path.is_file()):
        try:
            rows += file.read_text("utf-8-sig").splitlines()
        except UnicodeDecodeError:
            print(f"Leaving out {file}: it is not UTF-8 text")
    if not any(rows):
        raise ValueError(f"{folder} has no UTF-8 text file with any text")
    return fill(rows, megabytes)
