"""What each fuzz target starts from: inputs made from the tests' cases, and words to insert."""

import bz2
import gzip
import json
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

from support.profile_files import DURATION, HOST, Launch, Profile, compressed, json_split, report  # noqa: E402

PATTERN_WORDS = r"""
    (?: (?P<a> (?<b> (?P=a) (?= (?! (?<= (?<! (?> (?# (?(1) (?(a) (?i) (?x) (?a) (?ms-i: *? +? *+
    {2} {,3} {2,} {3,70} {100000} [^ a-z [:alpha:] [:^digit:] \p{Lu} \P{^L} \pL \p{sc=Greek} \p{Any}
    \x41 \x{10FFFF} \u00e9 \U0001F600 \N{ \0 \177 \1 \b \B \A \Z \z \d \w \S \h \e é ſ 中 😀
"""
WORDS = {
    "patterns": PATTERN_WORDS,
    "templates": r"\1 \12 \g<0> \g<1> \g<gap> \g<name> \g<é> \g<b_1> \g< \0 \177 \400 \n \\ é",
    "grok": """
        %{ %{INT:n:int} %{WORD:w} %{A} %{B:b} %{IP:[a][b]} %{HTTPDATE:t} %{DATA} (?<a> (?P<a:int>
        [:alpha:] :int8 :uint64 :float :float32 :bool :date :timestamp :timestamptz :date[%F]
        %Y %y %m %d %e %j %b %a %H %I %p %M %S %f %z %Z %s %% %F %T 2024-02-29 T23:59:60 +05:30
        UTC pm December Monday 253402300799 -9223372036854775808 1e308 nan true _grok1
    """,
    "files": r"""
        "" "," sep=; line {"a": "b c" null true [1,{}] 1e999 -0.5 \u0000 \ud83d\ude00 \ud800 \"
        {"pattern":"a" "flags": "name": "replacement": 18446744073709551616
    """,
    "profiles": """
        --ncu __rec=node __rec=ctx __rec=globals ,parent= ,ref= ,attr= ,data= _Z S_ S0_ S1_ T_ T0_
        Dp UlvE_ UliE0_ {lambda(int)#1} [lambda() (instance operator() (bool)1 nan 1e999 mpi.rank
    """,
}


def fields(*pieces: str) -> bytes:
    return "\x1f".join(pieces).encode(errors="surrogateescape")


def cases() -> Iterator[tuple[str, list[str]]]:
    for path in sorted((ROOT / "tests/regex/cases").glob("*.jsonl")):
        for case in map(json.loads, path.read_text("utf-8").splitlines()):
            yield case["pattern"], list(case.get("rows", []))


def patterns() -> Iterator[bytes]:
    for number, (pattern, _) in enumerate(cases()):
        yield fields(f"0{chr(ord('0') + number % 24)}{pattern}")


def agreement() -> Iterator[bytes]:
    matching = [(pattern, rows) for pattern, rows in cases() if rows]
    for number, (pattern, rows) in enumerate(matching):
        options = bytes((ord("0") + n) % 256 for n in (0, number, 37 * number, 11 * number))
        yield options + fields(pattern, *rows, "é " * 20 + " ".join(rows) + "\udcff")
        if number % 8 == 0:
            other, more_rows = matching[number // 2]
            yield options + fields(
                f"{pattern}\x1e{other}\x1eneedle\\d", *rows, *more_rows, "needle1"
            )


def templates() -> Iterator[bytes]:
    for number, template in enumerate(WORDS["templates"].split() * 4):
        yield fields(f"{number % 4}<{template}>", "a row, é", "", "abcdefghijklmn")


def grok() -> Iterator[bytes]:
    line = (ROOT / "examples/access.log").read_text().splitlines()[0]
    yield fields("0", "%{COMBINEDAPACHELOG}", "response:int,timestamp:date[%d/%b/%Y:%T %z]", line)
    yield fields(
        "0A \\d+\n# two\nB %{A:a:int8}|(?<a>x)", "%{B} %{A:[b][c]:float}", "", "12 3", "x 9"
    )
    yield fields("0", "", "t:timestamp,z:timestamptz,d:date", "2024-02-29T23:59:59.25+01:00", "x")
    yield fields("0", "", "t:timestamp[%a %e %B %y %I:%M %p],s:date[%s.%f]", "Mon 1 May 23 1:05 pm")
    yield fields("0", "", "a:int8,b:uint64,c:float32,d:bool", "-128", "+1", "1e39", " yes ", "")
    library = (ROOT / "src/fields/grok_library.cpp").read_text()
    for name in re.findall(r"^([A-Z0-9_]+) ", library, re.MULTILINE):
        yield fields("0", f"%{{{name}:field}}", "", line)


def files() -> Iterator[bytes]:
    texts = {
        "1": "one\r\n\ntwo é",
        "2": 'a,b c\r\n1,"x\n""y"""\n,\n',
        "3": "title\n\na\tb c\n1\t2\n",
        "4": '{"a": "x\\u00e9", "n": 1}\n{"n": 2.5, "b": [true, {"c": null}]}\n',
        ":": '{"name": "n", "pattern": "a+", "flags": "im", "replacement": "x"}\n',
    }
    for kind, text in texts.items():
        data = text.encode()
        for contents in (
            data,
            text.encode("utf-8-sig"),
            text.encode("utf-16"),
            text.encode("utf-32"),
            gzip.compress(data, mtime=0) * 2,
            bz2.compress(data),
            pa.compress(data, "zstd", asbytes=True),
            pa.compress(data, "lz4", asbytes=True),
        ):
            yield f"{kind}00".encode() + contents
        yield b"020" + data
    yield b":00# comment\na+\n b\n"


def profiles() -> Iterator[bytes]:
    lines = (ROOT / "tests/profile/kernel_names.tsv").read_text().splitlines()
    metrics: dict[str, float | str] = {
        DURATION: 5.0,
        "dram__bytes.sum": 7,
        "device__attribute_display_name": "GPU",
    }
    for symbol, nsight, old, _ in (line.split("\t") for line in lines[2::3]):
        made = Profile(size=8).add("main step", {"mpi.rank": 1, HOST: 0.5}).kernel("main", old)
        launches = report([Launch(symbol, nsight, "main", metrics)])
        export = (
            f'"ID","x:Push/Pop_Range:y","Kernel Name","Grid Size","{DURATION}"\n"","","","","us"\n'
            f'"0","1  ""<default domain>:main:a:b:c:d:e:f"" ","{nsight}","(1, 2, 3)","1,234.5"\n'
        ).encode()
        yield from (bytes(made) + b"--ncu\n" + other for other in (launches, export))
    yield from (bytes(made), launches, compressed(launches), export)
    rows = [("main step", {"mpi.rank": 1, "iteration#i": 2, "time": 0.5}), ("main", {"time": 2.0})]
    yield json_split(rows, size="8").encode()
    yield (
        '"Kernel Name","Invocations","Metric Name","Metric Unit","Minimum","Maximum","Average"\n'
        f'"k","4","Duration ({DURATION})","us","1","3","2"\n'
    ).encode()


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    make.__name__: make for make in (patterns, templates, grok, agreement, files, profiles)
}
