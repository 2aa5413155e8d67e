from pathlib import Path

import pyarrow.parquet as pq
import pytest

LINES = (
    '{"msg":"a\\u00e9","zip":"007","at":"2026-03-02","n":1,"x":1.50,"ok":true,"id":18446744073709551616,'
    '"deep":{"k":[1e3, null]}}\n'
    '{"msg":"b","zip":"8","at":"2026-03-03","n":9007199254740993,"x":2,"ok":false,"id":"q","deep":[]}\n'
)


def test_values_pass_through_as_they_are_spelt(run):
    expected = LINES.replace("a\\u00e9", "ae")
    assert run("replace", "é", "e", "--column", "msg", stdin=LINES) == expected
    Path("in.json").write_bytes(LINES.replace("\n", "\r\n\r\n").encode("utf-16"))
    assert run("replace", "é", "e", "--column", "MSG", "in.json", "--format", "jsonl") == expected


def test_parquet_gets_the_plainest_types_that_lose_nothing(run):
    run("grep", "", "--column", "msg", "-o", "out.parquet", stdin=LINES)
    assert pq.read_table("out.parquet").to_pydict() == {
        "msg": ["aé", "b"],
        "zip": ["007", "8"],
        "at": ["2026-03-02", "2026-03-03"],
        "n": [1, 2**53 + 1],
        "x": [1.5, 2.0],
        "ok": [True, False],
        "id": [str(2**64), '"q"'],
        "deep": ['{"k":[1e3, null]}', "[]"],
    }
    assert (
        run("grep", "b", "out.parquet", "--column", "msg", "--format", "jsonl")
        == LINES.splitlines(True)[1]
    )


def test_bytes_that_are_not_utf8_come_back_from_json(run):
    line = "a\udc80\udcff\ud7ff\n"
    as_json = run("grep", "", "--format", "jsonl", stdin=line.encode(errors="surrogateescape"))
    assert run("grep", "", "--input-format", "jsonl", "--format", "text", stdin=as_json) == line


@pytest.mark.parametrize("form", [[], ["--format", "jsonl"]], ids=["as it was", "normal"])
def test_the_matched_key_keeps_its_kinds_of_value(run, form):
    lines = '{"v":42}\n{"v":{"a":1}}\n{"v":"a4"}\n{"v":true}\n'
    assert run("grep", ".", "--column", "v", *form, stdin=lines) == lines
    assert run("replace", "a", "b", "--column", "v", *form, stdin=lines) == lines.replace("a", "b")
    assert run("replace", "4", "#", "--column", "v", *form, stdin=lines).split()[::2] == [
        '{"v":"#2"}',
        '{"v":"a#"}',
    ]


def test_a_matched_number_is_one_in_parquet(run):
    run(
        "grep",
        "^5",
        "--column",
        "status",
        "-o",
        "out.parquet",
        stdin='{"status":502}\n{"status":200}',
    )
    assert pq.read_table("out.parquet").to_pydict() == {"status": [502]}


def test_half_an_emoji(run):
    line = '{"m":"a\\ud83d\\ude00\\uD83D"}\n'
    assert run("replace", "a", "b", "--column", "m", stdin=line) == line.replace("a", "b")
    assert run("grep", "😀", "--column", "m", "--format", "text", stdin=line) == "a😀\ufffd\n"


def test_numbers_that_python_writes_beyond_json(run):
    run(
        "grep",
        "",
        "--column",
        "k",
        "-o",
        "out.parquet",
        stdin='{"k":"","x":NaN}\n{"k":"","x":-Infinity}',
    )
    assert str(pq.read_table("out.parquet")["x"].to_pylist()) == "[nan, -inf]"


def test_keys_may_come_late_in_files_but_not_in_a_pipe(run):
    text = '{"msg":"a"}\n' * 200_000 + '{"late":1,"msg":"b"}\n'
    Path("one.jsonl").write_text(text)
    Path("two.ndjson").write_text('{"msg":5,"last":null}\n{}\n')
    output = run(
        "grep", "-vn", "a", "one.jsonl", "two.ndjson", "--column", "msg", "--format", "csv"
    )
    assert output == "source_line,msg,late,last\n200001,b,1,\n1,5,,\n2,,,\n"
    assert "line 200001: the first lines had no such value under 'late'" in run(
        "grep", "b", "--column", "msg", "--format", "csv", stdin=text, status=2
    )
    assert run("grep", "-c", "b", "--column", "msg", stdin=text) == "1\n"


@pytest.mark.parametrize(
    ("line", "says"),
    [
        (b'{"msg":"cut', "expected a whole JSON object"),
        (b'[{"msg":"a"}]', "jq -c"),
        (b'{"msg":"a"} {"msg":"b"}', "not valid JSON"),
        (b'{"msg":"a",}', "not valid JSON"),
        (b'{"n":007}', "not valid JSON"),
        (b'{"n":nul}', "not valid JSON"),
        (b'{"n":tru}', "not valid JSON"),
        (b'{"n":[1,,2]}', "not valid JSON"),
        (b'{"n":1}\0}', "not valid JSON"),
        pytest.param(b'{"n":' + b"[" * 100_000 + b"}", "1,000 levels", id="deep"),
        (b'{"msg":"\xe9"}', "give --encoding"),
        (b'{"msg":"a","msg":"b"}', "the key 'msg' twice"),
    ],
)
def test_a_bad_line_is_named(run, line, says):
    Path("in.jsonl").write_bytes(b'{"msg":"a"}\n\n' + line)
    errors = run("grep", "a", "in.jsonl", "--column", "msg", status=2)
    assert "in.jsonl, line 3: " in errors
    assert says in errors
