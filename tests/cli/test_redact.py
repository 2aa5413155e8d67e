"""redact on tables, and on bytes that may not be text."""

import json
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

MAIL = r"[\w.]+@[\w.]+"


@pytest.fixture
def redact(run):
    Path("rules").write_text(f"# People\n{MAIL}\n")
    return lambda *arguments, **more: run(
        "redact", "--rules", "rules", "--replacement", "#", *arguments, **more
    )


def report():
    rows = [json.loads(line) for line in Path("hits.jsonl").read_text().splitlines()]
    assert {row["rule"] for row in rows} == {"rules, line 2"}
    return [(row["source_line"], row.get("column"), row["start"], row["end"]) for row in rows]


def test_hits_that_overlap_are_one_stretch_and_each_is_reported(redact):
    Path("rules").write_text(f"{MAIL}\n(?<=password=)\\S+\nAnn Smith\n")
    output = redact("--report", "hits.csv", stdin="password=Summer@2026.x!Tr0ub4dor Ann Smith\n")
    assert output == "password=# #\n"
    assert Path("hits.csv").read_text().splitlines()[1:] == [
        'standard input,1,"rules, line 1",9,22',
        'standard input,1,"rules, line 2",9,32',
        'standard input,1,"rules, line 3",33,42',
    ]


def test_every_cell_and_title_of_a_csv_file(redact):
    Path("in.csv").write_text('For a@b, today\n\n"By c@d"\nto,e@f,g@h\ni@j,"k, l@m",n\n')
    assert (
        redact("in.csv", "--report", "hits.jsonl") == 'For #, today\n\n"By #"\nto,#,#\n#,"k, #",n\n'
    )
    assert report() == [
        (1, None, 4, 7),
        (3, None, 3, 6),
        (4, None, 0, 3),
        (4, None, 0, 3),
        (5, "to", 0, 3),
        (5, "#", 3, 6),
    ]
    assert redact("in.csv", "--format", "jsonl") == '{"to":"#","#":"k, #","#_2":"n"}\n'
    one = redact("in.csv", "--column", "to")
    assert one == 'For #, today\n\n"By #"\nto,e@f,g@h\n#,"k, l@m",n\n'


def test_a_csv_file_without_a_header_and_skipped_lines(redact):
    Path("in.csv").write_text("a@b\nc@d\n")
    assert redact("in.csv") == redact("in.csv", "--skip-rows", "1") == "#\n#\n"
    assert redact("--skip-rows", "1", stdin="a@b\nc@d\n") == "#\n#\n"


NESTED = r'{"msg":"\u00e9 a\u0040b", "ctx": {"to":["c@d", 1], "e@f":1, "g@h":{"#":2}}}' + "\n"


def test_every_string_of_json_escaped_or_not(redact):
    Path("in.jsonl").write_text("\n" + NESTED)
    clean = r'{"msg":"\u00e9 #", "ctx": {"to":["#", 1], "#":1, "#_2":{"#":2}}}' + "\n"
    assert redact("in.jsonl", "--report", "hits.jsonl") == "\n" + clean
    assert report() == [(2, "msg", 2, 5), *[(2, "ctx", 0, 3)] * 3]
    assert json.loads(redact("in.jsonl", "--format", "jsonl")) == json.loads(clean)
    redact("in.jsonl", "-o", "out.parquet")
    assert json.loads(pq.read_table("out.parquet")["ctx"][0].as_py()) == json.loads(clean)["ctx"]
    one = json.loads(redact("in.jsonl", "--column", "ctx"))
    assert one == json.loads(clean) | {"msg": "é a@b"}


def test_a_number_is_no_string_unless_its_key_is_named(run, redact):
    Path("rules").write_text(r"\d{16}")
    line = '{"card":4111111111111111,"n":1}\n'
    assert redact("--input-format", "jsonl", stdin=line) == line
    assert "line 1: the rule 'rules, line 1' matches a number" in run.errors
    assert redact("--column", "card", stdin=line) == '{"card":"#","n":1}\n'
    redact("--column", "card", "-o", "out.parquet", stdin=line)
    assert pq.read_table("out.parquet").to_pylist() == [{"card": "#", "n": 1}]


def nested_table(secret, other):
    words = pa.array([f"to {secret}", None, "none"])
    return pa.table(
        {
            "n": [1, 2, None],
            "large": words.cast(pa.large_string()),
            "view": words.cast(pa.string_view()),
            "bytes": words.cast(pa.binary()),
            "coded": words.dictionary_encode(),
            "lists": [[], None, [["x"], [None, secret]]],
            "pairs": pa.FixedSizeListArray.from_arrays(["a", "b", "c", secret, "d", "e"], 2),
            "struct": [{"to": [secret], secret: 1}, None, {"to": None, secret: 2}],
            "map": pa.array([[(secret, "a"), (other, secret)], [], None], pa.map_("utf8", "utf8")),
            "json": pa.array(
                [json.dumps({"to": secret}).replace("@", "\\u0040"), None, "1"], pa.json_()
            ),
        }
    )


@pytest.mark.parametrize("ending", ["parquet", "arrow"])
def test_every_string_of_a_columnar_table(redact, ending):
    table = nested_table("ann@farm", "bob@farm").replace_schema_metadata({"by": "ann@farm"})
    pq.write_table(table, "in.parquet")
    redact("in.parquet", "-o", f"out.{ending}", "--report", "hits.jsonl")
    result = (
        pq.read_table("out.parquet")
        if ending == "parquet"
        else pa.ipc.open_file("out.arrow").read_all()
    )
    assert result.to_pylist() == nested_table("#", "#_2").to_pylist()
    assert result.schema.metadata == {b"by": b"#"}
    assert b"@farm" not in Path(f"out.{ending}").read_bytes()
    assert [hit[:2] for hit in report() if hit[0] > 1] == [(2, "pairs"), (3, "lists")]
    if ending == "parquet":
        assert result.schema.types[:7] == pq.read_schema("in.parquet").types[:7]


def test_one_nested_column_and_batches_that_are_slices(redact):
    rows = [{"to": [f"n{i}@farm", str(i)]} for i in range(70_000)]
    table = pa.table({"ctx": rows, "kept": ["a@b"] * len(rows)})
    with pa.ipc.new_file("in.arrow", table.schema) as file:
        file.write(table)
    redact("in.arrow", "--column", "ctx", "-o", "out.parquet", "--report", "hits.jsonl")
    assert pq.read_table("out.parquet").to_pylist() == [
        {"ctx": {"to": ["#", str(i)]}, "kept": "a@b"} for i in range(len(rows))
    ]
    assert [hit[0] for hit in report()] == list(range(1, len(rows) + 1))


def test_a_frames_categories_index_names_and_attributes(redact):
    def frame(first, second, categories):
        index = pd.Index([first, "b"], name="id")
        columns = {"to": pd.Categorical([first, second], categories), first: pd.array([1, None])}
        made = pd.DataFrame(columns, index)
        made.attrs["by"] = first
        return made

    frame("a@farm", "b@farm", ["a@farm", "z", "b@farm", "unused@farm"]).to_parquet("in.parquet")
    redact("in.parquet", "-o", "out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), frame("#", "#", ["#", "z"]))
    assert "@farm" not in str(pq.read_metadata("out.parquet").metadata)
    assert duckdb.sql("select \"to\" from 'out.parquet'").fetchall() == [("#",), ("#",)]


@pytest.mark.parametrize(
    "content", [b"a\0@\0b\0 plain text\n", b"caf\xe9@b\n"], ids=["NUL", "latin-1"]
)
@pytest.mark.parametrize("name", ["in.log", "in.csv"])
def test_bytes_that_are_not_text_are_refused(redact, name, content):
    Path(name).write_bytes("é\n".encode() * 400_000 + content)
    errors = redact(name, "-o", "out", status=2)
    assert all(word in errors for word in ["line 400001", "--encoding", "--binary"])
    assert not Path("out").exists()
    assert redact(name, "--binary").encode(errors="surrogateescape") == Path(name).read_bytes()


def test_a_hit_in_a_blob_is_not_replaced_unasked(redact):
    pq.write_table(pa.table({"blob": [b"\xff\0", b"\xff a@b"]}), "in.parquet")
    errors = redact("in.parquet", "-o", "out.parquet", status=2)
    assert "row 2: a rule matches bytes that are not text in 'blob'" in errors
    redact("in.parquet", "-o", "out.parquet", "--binary")
    assert pq.read_table("out.parquet")["blob"].to_pylist() == [b"\xff\0", b"\xff #"]


def test_the_one_text_column_can_be_kept_or_renamed(redact):
    pq.write_table(pa.table({"to": ["a@b"], "cc": [["c@d"]]}), "in.parquet")
    assert redact("in.parquet", "--name", "x", "--format", "jsonl") == '{"x":"#","cc":["#"]}\n'
    assert redact("--keep", stdin="a@b\n") == "line\tredact\na@b\t#\n"
