"""Into the input's own format, what is not matched stays as it was, to the byte."""

import csv
import gzip
import io
import json
import random
from pathlib import Path

import pytest

ENCODINGS = {
    "utf-8": ("", []),
    "utf-16-le": ("\ufeff", []),
    "utf-16-be": ("\ufeff", ["--encoding", "utf-16"]),
    "cp1252": ("", ["--encoding", "cp1252"]),
}
KINDS = ["log", "csv", "tsv", "jsonl"]


def word(rng, letters="abxé 07"):
    return "".join(rng.choices(letters, k=rng.randrange(6)))


def text_lines(rng, _kind, count):
    return [word(rng, 'abxé ,"\t') for _ in range(count)]


def table_lines(rng, kind, count):
    delimiter = "\t" if kind == "tsv" else rng.choice(",;|")

    def cell():
        quoted = word(rng, ["a", "x", '""', "\n", "é", "" if kind == "tsv" else delimiter])
        return rng.choice([word(rng), f'"{quoted}"', f' "{quoted}" ', '5" a'])

    def row():
        cells = [cell() for _ in range(rng.choice([3] * 9 + [2]))]
        return rng.choice([delimiter.join(cells)] * 9 + ["", delimiter * 2])

    titles = rng.choice(
        [[], ["Seed stock", ""], [f"sep={delimiter}"], ["", f"Lots{delimiter * 2}"]]
    )
    header = delimiter.join([" id", '"note"', "id"])
    return [*titles, header, delimiter.join("123"), *(row() for _ in range(count))]


def json_lines(rng, _kind, count):
    def line():
        note = word(rng, ["a", "x", "\\/", "\\u00E9", "\\n", '\\"', "\\ud83d"])
        members = [f'"note" : "{note}"', '"n":1.50', '"deep": {"k":[1e3, null]}', '"n\\u0032":"a"']
        return rng.choice(
            ["{" + ", ".join(rng.sample(members, rng.randrange(5))) + "} "] * 9 + [""]
        )

    return ['{"note":"a"}', *(line() for _ in range(count))]


def saved_file(rng, kind, count):
    """Its text, its encoding, and the options that it needs."""
    lines = {"log": text_lines, "jsonl": json_lines}.get(kind, table_lines)(rng, kind, count)
    endings = rng.choice([["\n"], ["\r\n"], ["\n", "\r\n"], ["\r" if kind == "log" else "\n"]])
    encoding, (mark, options) = rng.choice([*ENCODINGS.items(), ("utf-8", ("\ufeff", []))])
    text = mark + "".join(line + rng.choice(endings) for line in lines)
    return text.rstrip("\r\n") if rng.random() < 0.5 else text, encoding, options


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(12))
def test_without_a_match_the_bytes_come_back(run, kind, seed):
    rng = random.Random(f"{kind} {seed}")
    text, encoding, options = saved_file(rng, kind, 30)
    Path(f"in.{kind}").write_bytes(text.encode(encoding))
    Path("rules").write_text("never\n(?s)BEGIN.*?END\n")
    column = [] if kind == "log" else ["--column", "note"]
    for command in (["replace", "never", "", *column], ["redact", "--rules", "rules"]):
        run(*command, f"in.{kind}", *options, "-o", f"out.{kind}")
        assert Path(f"out.{kind}").read_bytes() == text.encode(encoding)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(12))
def test_with_matches_only_those_change(run, kind, seed):
    rng = random.Random(f"{kind} {seed} x")
    text, encoding, options = saved_file(rng, kind, 150_000 if seed == 0 else rng.randrange(30))
    Path(f"in.{kind}").write_bytes(text.encode(encoding))
    Path("rules").write_text("x\n")
    run("redact", "--rules", "rules", "--replacement", "yy", f"in.{kind}", *options, "-o", "out")
    assert Path("out").read_bytes() == text.replace("x", "yy").encode(encoding)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", '\ufeffReport\r\nid;note;price\r\n1;"x";1,5\r\n', ["--column", "note"]),
        ("a.csv", "1,x\n", ["--no-header", "--column", "column2"]),
        ("a.csv", "\n\n", []),
        ("a.csv", "a,b\n1,2\nnote\n\nx", ["--skip-rows", "2"]),
        ("a.tsv", 'id\tnote\n1\t"x\n', ["--column", "note", "--quote", "none"]),
        ("a.csv", 'id,note\n1,"\\"x\\\\"\n', ["--column", "note", "--escape", "\\"]),
        ("a.txt", "id|note\n1|x\n", ["--column", "note"]),
        ("a.csv", 'one "x\n', ["--input-format", "text"]),
        ("a.log", "title\none x\r\ntwo", ["--skip-rows", "1"]),
        ("a.log", "", []),
        ("a.json", '{"n": 1.50, "m": "x"}\n{"m": "b"}\n', ["--column", "m"]),
        ("a.jsonl", "{}\n\n", ["--column", "m"]),
    ],
)
def test_a_file_is_edited_in_place(run, name, content, options):
    Path(name).write_bytes(content.encode())
    run("replace", "x", "y", name, *options, "-o", name)
    assert Path(name).read_bytes() == content.replace("x", "y").encode()


@pytest.mark.parametrize("value", ["", " ", "a,b", "a;b", '"', 'a"b', '"a"', "a\nb", "\\", '\\"'])
@pytest.mark.parametrize("escape", [None, "\\"])
def test_a_new_value_gets_the_quotes_that_it_needs(run, value, escape):
    options = ["--column", "note", "--literal", "--escape", escape or "none"]
    output = run("replace", "x", value, *options, stdin='id;note\n1;x\n2;"x"\n')
    rows = csv.reader(io.StringIO(output), delimiter=";", escapechar=escape, strict=True)
    assert list(rows) == [["id", "note"], ["1", value], ["2", value]]
    output = run("replace", "x", value, "--column", "m", "--literal", stdin='{"m":"x"}')
    assert json.loads(output) == {"m": value}


def test_a_value_that_the_file_cannot_hold_is_an_error(run):
    command = ["replace", "x", "é,", "--column", "b"]
    assert "line 2: a new value holds a delimiter" in run(
        *command, "--quote", "none", stdin="a,b\n1,x\n", status=2
    )
    assert "--format" in run(*command, "--encoding", "ascii", stdin="a,b\n1,x\n", status=2)


def test_grep_keeps_the_head_and_each_rows_spelling(run):
    head = "\ufeffStock\r\nid; note\r\n"
    Path("in.csv").write_bytes(f'{head}1;"a"\r\n\r\n2;b\r\n3;a'.encode())
    command = ["grep", "a", "in.csv", "--column", "note"]
    assert run(*command) == f'{head}1;"a"\r\n3;a'
    assert run(*command, "-v") == f"{head}\r\n2;b\r\n"
    assert run.errors == ""
    assert run(*command, "--format", "csv") == "id,note\n1,a\n3,a\n"
    assert run("grep", "a", stdin="a\r\nb\r\nab") == "a\r\nab\r\n"
    assert run("grep", "z", stdin="\ufeffa\n", status=1) == ""


def test_unmatched_rows_are_as_they_were(run):
    Path("in.csv").write_bytes(b'id;note\r\n1;"7"\r\n2;"b"\r\n')
    run("extract", r"(\d)", "in.csv", "--column", "note", "--unmatched", "rest.csv.gz")
    assert gzip.decompress(Path("rest.csv.gz").read_bytes()) == b'id;note\r\n2;"b"\r\n'


def test_later_files_take_the_firsts_form(run):
    files = {
        "1.csv": 'id;note\r\n1;"a"',
        "2.csv": "Title\nid;note\n2; a\n",
        "3.csv": "note,id\na;,3",
    }
    files |= {"1.log": "a", "2.log": "\ufeffab\r\n"}
    for name, text in files.items():
        Path(name).write_bytes(text.encode())
    output = run("grep", "a", "1.csv", "2.csv", "3.csv", "--column", "note")
    assert output == 'id;note\r\n1;"a"\r\n2; a\n3;"a;"\r\n'
    assert run("replace", "b", "c", "1.log", "2.log") == "a\nac\r\n"


def test_a_pipes_late_keys_pass_through(run):
    text = '{"m":"a"}\n' * 200_000 + '{"late":1,"m":7}\n'
    assert run("replace", "7", "8", "--column", "m", stdin=text) == text.replace("7", "8")
