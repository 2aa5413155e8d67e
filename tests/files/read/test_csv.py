import csv
import io
import json
import random
from pathlib import Path

import pytest

CLEAN = 'id,note,price\n007,"red, ""dry""\nwheat",1.50\n008,,\n'
ROWS = [
    {"id": "007", "note": 'red, "dry"\nwheat', "price": "1.50"},
    {"id": "008", "note": None, "price": None},
]
SEMICOLONS = 'id;note;price\n007;"red, ""dry""\nwheat";1.50\n008;;\n'


@pytest.fixture
def read(run):
    def read(content, *options, column="note", status=0):
        Path("in.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        chosen = ["--column", column] if column else []
        output = run(
            "grep", "-v", "^never$", "in.csv", *chosen, *options, "--format", "jsonl", status=status
        )
        return output if status == 2 else [json.loads(line) for line in output.split("\n")[:-1]]

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN[:-1],
        CLEAN.replace("\n0", "\r\n0"),
        CLEAN.replace("\n0", "\r0"),
        "\n" + CLEAN.replace("\n0", "\n\n  \n0") + "\n",
        SEMICOLONS,
        SEMICOLONS.replace("\n0", "\n;;\n0") + ";;\n",
        SEMICOLONS.replace(";", "\t"),
        SEMICOLONS.replace(";", "|"),
        "sep=:\r\n" + SEMICOLONS.replace(";", ":"),
        "Seed stock\n\n" + CLEAN,
        "Notes;;\nMarch, 2026;week 9;\n;;\n" + SEMICOLONS,
        CLEAN.replace("id,note,price", ' id , "note" ,\xa0price'),
        CLEAN.replace("\n0", ",\n0")[:-1] + ",\n",
        CLEAN.replace("1.50", "1.50,,").replace("008,,", "008"),
    ],
    ids=lambda content: ascii(content[:40]),
)
def test_files_as_people_save_them(read, content):
    assert read(content) == ROWS


def test_the_column_is_found_in_any_case(read):
    assert read("Größe;Été\n1;2\n", column=" éTÉ") == [{"Größe": "1", "Été": "2"}]
    assert read("a,A\n1,never\n", column="a") == [{"a": "1", "A": "never"}]


def test_what_is_left_out_or_filled_in_is_reported(read, run):
    read("Seed stock\n" + CLEAN + "total\n,,\n")
    assert "skipped 1 row(s) of nothing but delimiters" in run.errors
    assert "skipped 1 line(s) of text above the header" in run.errors
    assert "1 row(s) have fewer cells than the header" in run.errors
    assert "on line 6" in run.errors


def test_one_column_may_hold_any_delimiter(read):
    rows = read('note\na, b\n"c;""d"""\n""\n"GET /" 200\nx,note\n')
    assert [row["note"] for row in rows] == ["a, b", 'c;"d"', "", '"GET /" 200', "x,note"]
    assert read("note\na\n", column=None) == [{"note": "a"}]


def test_a_title_above_one_column_needs_the_columns_name(read, run):
    assert read("Stock\n\nnote\na\n") == [{"note": "a"}]
    read("Stock\n\nnote\na\n", column=None)
    assert "if it is a title, give --column or --skip-rows" in run.errors


def test_a_column_named_line_may_be_a_text_files_or_a_tables(run):
    assert run("grep", "a", "--column", "line", stdin="a,b\n") == "a,b\n"
    assert run("grep", "a", "--column", "line", stdin="n,line\na,b\n1,a\n") == "n,line\n1,a\n"


def test_options_settle_what_is_unclear(read):
    assert read("a,b,c\n" + CLEAN, "--skip-rows", "1") == ROWS
    assert read(SEMICOLONS.replace(";", "~"), "--delimiter", "~") == ROWS
    assert read("note\né\n".encode("cp1252"), "--encoding", "cp1252") == [{"note": "é"}]
    rows = read("1,5;2\n", "--no-header", "--delimiter", ";", column="column2")
    assert rows == [{"column1": "1,5", "column2": "2"}]


def test_repeated_and_missing_names_lose_no_cell(read):
    assert read(",note,x,x\n0,1,2,3\n") == [{"": "0", "note": "1", "x": "2", "x_2": "3"}]


@pytest.mark.parametrize(
    ("content", "options", "says"),
    [
        (CLEAN + "9,a,b,c\n", [], "line 5: it has 4 cells, but the header has 3"),
        (CLEAN + '9,"a,b\n10,c,d\n', [], "line 5: a quote is opened here and never closed"),
        ('"note\n', [], "line 1: a quote is opened"),
        ((CLEAN + "9,é,\n").encode("cp1252"), [], "line 5: this is not UTF-8: give --encoding"),
        (
            "a,b,c\n" + CLEAN,
            [],
            "columns are a, b, c (if that is not its header, give --delimiter, --skip-rows",
        ),
        ("Title\na;b\n1;2\n", [], "its text columns are a, b"),
        ("1,5;2\n", ["--no-header"], "both ',' and ';' could part its cells: give --delimiter"),
    ],
    ids=["long", "quote", "header quote", "encoding", "title", "column", "delimiter"],
)
def test_errors_name_the_cause_and_the_flag(read, content, options, says):
    assert says in read(content, *options, status=2)


def test_random_cells_across_batches_with_their_lines(read):
    pick = random.Random(1)
    rows = [
        ["".join(pick.choices('ab ,;"\né', k=pick.randrange(40))) for _ in range(3)]
        for _ in range(40_000)
    ]
    rows[7][1] = "x\n" * 1_200_000
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([["id", "note", "price"], *rows])
    got = [list(row.values()) for row in read(text.getvalue(), "--with-line")]
    line = 2
    for row, (number, *cells) in zip(rows, got, strict=True):
        assert (number, cells) == (line, row)
        line += 1 + "".join(row).count("\n")


def test_a_table_on_a_pipe_comes_out_as_it_went_in(run):
    assert run("replace", "wheat", "rye", "--column", "note", stdin=CLEAN) == CLEAN.replace(
        "wheat", "rye"
    )
    assert run("grep", "", "--input-format", "csv", stdin='a\n" "\n') == 'a\n" "\n'
    Path("in.csv").write_text(CLEAN)
    assert run("grep", "^id", "in.csv", "--input-format", "text") == "id,note,price\n"


def test_a_blank_line_of_a_single_column_is_a_null(read):
    assert read('note\na\n\n""\n \n\n') == [{"note": note} for note in ["a", None, "", " ", None]]


@pytest.mark.parametrize(
    "notes", [['"Early rye', "Oats", 'Tray 12"'], ['"a', 'b"'], ['"never closed', "b"]]
)
@pytest.mark.parametrize("layout", ["{0}\t{1}\t2026", "{1}\t{0}", "{0}\t{1}"])
def test_stray_quotes_in_tsv_lose_no_row(read, layout, notes):
    lines = [layout.format(*row) + "\n" for row in [("id", "note"), *enumerate(notes)]]
    assert "--quote none" in read("".join(lines), status=2)
    assert [row["note"] for row in read("".join(lines), "--quote", "none")] == notes


@pytest.mark.parametrize("note", ["a\nb", "a\tb", 'a"\n\nb'])
@pytest.mark.parametrize("place", range(3))
def test_quotes_in_tsv_that_leave_no_doubt(read, note, place):
    rows = [["x", "y"], ["1", "2"]]
    rows[0].insert(place, "note")
    rows[1].insert(place, note)
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(rows)
    assert read(text.getvalue()) == [{"x": "1", "y": "2", "note": note}]


@pytest.mark.parametrize("note", ['<a href="/seeds">', '6", tall', '5"', 'a\\"\nb'])
def test_backslash_quotes_are_not_misread(read, note):
    text = io.StringIO()
    writer = csv.writer(text, escapechar="\\", doublequote=False, quoting=csv.QUOTE_ALL)
    writer.writerows([["id", "note"], [1, note], [2, note]])
    assert "--escape" in read(text.getvalue(), status=2)
    assert [row["note"] for row in read(text.getvalue(), "--escape", "\\")] == [note, note]


def test_a_backslash_may_end_a_cell_and_a_quote_be_another(read):
    assert read('id,note\n"C:\\","a\\""b"\n') == [{"id": "C:\\", "note": 'a\\"b'}]
    assert read("id,note\n\"1,'a,''b'\n", "--quote", "'") == [{"id": '"1', "note": "a,'b"}]
    assert read("id,note\n1,a\\,b\n", "--quote", "none", "--escape", "\\")[0]["note"] == "a,b"


@pytest.mark.parametrize("row", [{"m": "a\nb"}, {"id": "1", "m": "Error\n\tat a\n\tat b"}])
def test_harrow_reads_the_tsv_that_it_writes(run, row):
    Path("in.jsonl").write_text(json.dumps(row))
    run("grep", "a", "in.jsonl", "--column", "m", "-o", "out.tsv")
    assert json.loads(run("grep", "a", "out.tsv", "--column", "m", "--format", "jsonl")) == row


def test_a_backslash_before_a_closing_quote_and_a_trailing_comma(run):
    Path("in.csv").write_text('id,m,\n1,"C:\\dir\\",\n2,b,\n')
    found = run("grep", "dir", "in.csv", "--column", "m", "--format", "jsonl")
    assert json.loads(found) == {"id": "1", "m": "C:\\dir\\"}
