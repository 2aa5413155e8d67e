from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

LOG = 'level=info msg="a \\"b\\" c=d" ms=12\nno pairs\nms=7 level= user=é\n'


def test_a_column_for_each_key(run):
    assert run("pairs", "--format", "csv", stdin=LOG) == (
        'level,msg,ms,user\ninfo,"a ""b"" c=d",12,\n,,,\n"",,7,é\n'
    )
    assert "1 of 3 rows" in run.errors


def test_chosen_keys_and_types(run):
    options = ["--keys", "ms,user", "--types", "ms:int", "--unmatched", "rest.log"]
    run("pairs", *options, "-o", "out.parquet", stdin=LOG)
    assert pq.read_table("out.parquet") == pa.table({"ms": [12, 7], "user": [None, "é"]})
    assert Path("rest.log").read_text() == "no pairs\n"


def test_a_late_key_is_found_in_a_file_and_stops_a_pipe(run):
    text = "a=1\n" * 600_000 + "late=2\n"
    Path("log").write_text(text)
    run("pairs", "log", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["late"][-1].as_py() == "2"
    says = run("pairs", "-o", "piped.parquet", stdin=text, status=2)
    assert "line 600001" in says
    assert "--keys" in says
    assert not Path("piped.parquet").exists()


def test_text_without_pairs_asks_for_keys(run):
    assert "--keys" in run("pairs", stdin="plain\n", status=2)
