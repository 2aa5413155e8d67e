"""Encodings, compression, folders and several files."""

import bz2
import gzip
import io
import lzma
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

TEXT = "abc\né😀\n"
SAVED = {
    "plain": TEXT.encode(),
    "no last newline": TEXT[:-1].encode(),
    "mark and CRLF": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": TEXT.replace("\n", "\r").encode(),
    "CR and a last LF": (TEXT.replace("\n", "\r") + "\n").encode(),
    **{name: TEXT.encode(name) for name in ["utf-16", "utf-32"]},
    "gzip in two members": gzip.compress(TEXT[:2].encode(), mtime=0)
    + gzip.compress(TEXT[2:].encode(), mtime=0),
    "gzip with padding": gzip.compress(TEXT[:2].encode(), mtime=0)
    + bytes(300_000)
    + gzip.compress(TEXT[2:].encode(), mtime=0)
    + bytes(512),
    "zstd of utf-16": pa.compress(TEXT.encode("utf-16"), "zstd", asbytes=True),
    "lz4": pa.compress(TEXT.encode(), "lz4", asbytes=True),
    "bzip2": bz2.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode()),
    "xz in two streams": lzma.compress(TEXT[:2].encode())
    + bytes(8)
    + lzma.compress(TEXT[2:].encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_lines_as_people_save_them(run, way):
    assert (
        run("replace", "^(.*)$", r"<\1>", "--format", "text", stdin=SAVED[way]) == "<abc>\n<é😀>\n"
    )
    assert run.errors == ""


@pytest.mark.parametrize("compression", ["gzip", "zstd"])
def test_large_compressed_text_whole_and_cut_short(run, compression):
    text = "".join(f"😀{i * i}\r\n" for i in range(150_000))
    content = pa.compress(text.encode("utf-16"), compression, asbytes=True)
    assert run("grep", "", "--format", "text", stdin=content) == text.replace("\r", "")
    assert "cut short" in run("grep", "-c", "", stdin=content[:-3], status=2)
    assert "damaged" in run("grep", "-c", "", stdin=content + b"and more text", status=2)


def test_a_wrong_checksum_is_an_error(run):
    content = gzip.compress(b"a line\n", compresslevel=0).replace(b"line", b"lime")
    assert "damaged" in run("grep", "-c", "", stdin=content, status=2)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32le", "utf-32be"])
@pytest.mark.parametrize("text", ["ERROR", "Привет ERROR\n", "上下不同 ERROR\r\n一\r\n" * 9])
def test_wide_text_without_a_mark_is_not_guessed(run, text, encoding):
    command = ["grep", "-c", "ERROR"]
    assert "give --encoding" in run(*command, stdin=text.encode(encoding), status=2)
    count = run(*command, "--encoding", encoding, stdin=text.encode(encoding))
    assert int(count) == text.count("ERROR")


@pytest.mark.parametrize(
    "content",
    [
        bytes(4096) + b"ERROR\n",
        b"a\0b\0c\nERROR\n",
        b"ab\n" * 9 + b"\n\0ERROR\n",
        b"ERROR\n" + bytes(9),
    ],
    ids=["hole", "fields", "one after a line", "last"],
)
def test_a_log_may_hold_nuls(run, content):
    assert run("grep", "-c", "ERROR", stdin=content) == "1\n"


@pytest.mark.parametrize("steps", [3, 200_000])
def test_a_progress_bar_does_not_make_cr_the_line_ending(run, steps):
    Path("log").write_bytes(b"a step\r" * steps + b"\nERROR one\nERROR two\n")
    assert run("grep", "-n", "^ERROR", "log", "--format", "csv").splitlines()[1:] == [
        "2,ERROR one",
        "3,ERROR two",
    ]
    Path("log").write_bytes(b"a step\r" * steps)
    assert run("grep", "-c", "^a step$", "log") == f"{steps}\n"


def test_another_encoding_is_noticed_and_can_be_named(run):
    content = "a\ncafé\n".encode("latin-1")
    assert run("grep", "-c", "é", stdin=content, status=1) == "0\n"
    assert "line 2: this is not UTF-8" in run.errors
    assert "--encoding" in run.errors
    for name in ["latin-1", "windows-1252"]:
        assert run("grep", "é", "--encoding", name, "--format", "text", stdin=content) == "café\n"
    assert "line 2: it is not valid ascii" in run(
        "grep", "é", "--encoding", "ascii", stdin=content, status=2
    )


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"\xfd7zXZ\0", "cut short"),
        (b"PK\x03\x04", "spreadsheet"),
        ("abc".encode("utf-16")[:-1], "not valid UTF-16"),
        (b"\xff\xff\xff\xff\x70\x00", "not an Arrow file or stream"),
        (b"PAR1\x15 cut short", "Parquet"),
    ],
    ids=["xz", "zip", "utf-16", "stream", "parquet"],
)
def test_files_that_cannot_be_read_are_named(run, content, says):
    Path("input").write_bytes(content)
    assert says in run("grep", "a", "input", status=2)


@pytest.mark.parametrize("open_writer", [pa.ipc.new_file, pa.ipc.new_stream, pq.ParquetWriter])
@pytest.mark.parametrize("wrap", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_columnar_tables_through_a_pipe(run, open_writer, wrap):
    table = pa.table({"text": [f"n{i}" for i in range(70_000)]})
    content = io.BytesIO()
    with open_writer(content, table.schema) as writer:
        writer.write_table(table)
    output = run("grep", "-n", "n(0|69999)$", "--format", "csv", stdin=wrap(content.getvalue()))
    assert output == "source_line,text\n1,n0\n70000,n69999\n"


def test_a_folder_with_each_rows_source(run):
    files = {
        "10.log": b"d\n",
        "2.log.gz": gzip.compress(b"-\nb\n"),
        "old/1.log": b"e",
        "3.log": b"",
    }
    for name, content in (files | {".hidden": b"x", "_SUCCESS": b"x"}).items():
        Path("logs", name).parent.mkdir(parents=True, exist_ok=True)
        Path("logs", name).write_bytes(content)
    for _ in range(2):  # the second time, the output is there already
        run("grep", r"\w", "logs", "--with-file", "--with-line", "-o", "logs/out.csv")
        assert Path("logs/out.csv").read_text().splitlines() == [
            "source_file,source_line,line",
            "logs/2.log.gz,2,b",
            "logs/10.log,1,d",
            "logs/old/1.log,1,e",
        ]


def test_tables_are_joined_by_the_names_of_their_columns(run):
    Path("a.csv").write_text("id,note\n1,x\n")
    Path("b.tsv").write_text("NOTE\t Id\ny\t2\n")
    Path("empty.csv").write_text("")
    pq.write_table(pa.table({"id": ["3"], "note": pa.array(["z"], pa.large_string())}), "c.parquet")
    command = ["grep", "", "--column", "note", "empty.csv", "a.csv"]
    assert run(*command, "b.tsv", "empty.csv", "c.parquet") == "id,note\n1,x\n2,y\n3,z\n"
    Path("more.csv").write_text("id,note,extra\n")
    assert "differ from those of a.csv: it also has 'extra'" in run(*command, "more.csv", status=2)
    pq.write_table(pa.table({"id": [3], "note": ["z"]}), "c.parquet")
    assert "'id' holds int64, not string" in run(*command, "c.parquet", status=2)


@pytest.mark.parametrize("longest", [3, 130, 200_000])
@pytest.mark.parametrize("binary", [False, True])
def test_line_endings_at_every_place_in_a_block_and_a_batch(run, longest, binary):
    rng = random.Random(longest)
    letters = bytes(rng.choices(b"abcdefg\r", k=2 * longest))
    content = bytearray(b"first\n")
    while len(content) < 2_500_000:
        start = rng.randrange(longest)
        content += (letters[start : start + rng.randrange(longest)] + b"\n") * rng.randrange(1, 4)
    Path("in.log").write_bytes(content + b"last")
    run("grep", "", "in.log", "-o", "out.arrow", *["--binary"] * binary)
    lines = pa.ipc.open_file("out.arrow").read_all()["line"].cast(pa.binary()).to_pylist()
    expected = content if binary else content.replace(b"\r\n", b"\n")
    assert lines == [*bytes(expected).split(b"\n")[:-1], b"last"]


def test_a_byte_of_another_encoding_is_noticed_deep_in_a_file(run):
    Path("in.log").write_bytes(b"plain text\n" * 300_000 + b"caf\xe9\n")
    assert run("grep", "-c", "caf", "in.log") == "1\n"
    assert "line 300001: this is not UTF-8" in run.errors


def test_partition_folders_give_their_columns(run):
    rows = {"s": ["a", "b", "c"], "site": ["n/w", None, "007"], "year": [2025, 2026, 2026]}
    pq.write_to_dataset(pa.table(rows), "hive", partition_cols=["site", "year"])
    for inputs in (["hive"], sorted(Path().glob("hive/*/*/*"))):
        run("grep", ".", *inputs, "-o", "out.parquet")
        assert pq.read_table("out.parquet").sort_by("s").to_pydict() == rows
    (one,) = Path().glob("hive/site=007/*/*")
    assert run("grep", ".", one, "--format", "csv") == "s\nc\n"
    assert run("grep", ".", "hive/site=007", "--format", "csv") == "s,year\nc,2026\n"


def test_partitions_of_text_and_those_that_files_have_too(run):
    for name, text in {
        "t/day=1/a.csv": "s\na\n",
        "l/day=1/a": "a\n",
        "d/s=x/a.csv": "s\na\n",
    }.items():
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text(text)
    assert (
        run("grep", "a", "t")
        == run("extract", "(?P<s>a)", "l", "--format", "csv")
        == "s,day\na,1\n"
    )
    assert run("grep", "a", "l") == "a\n"
    assert run("grep", "a", "d") == "s\na\n"
