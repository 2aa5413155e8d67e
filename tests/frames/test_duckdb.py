import datetime as dt
import re

import duckdb
import pytest

import harrow


@pytest.fixture
def sql():
    with duckdb.connect() as connection:
        harrow.duckdb.register(connection)

        def sql(query):
            return [value for (value,) in connection.sql(query).fetchall()]

        sql.connection = connection
        yield sql


@pytest.mark.parametrize(
    ("call", "matched", "unmatched"),
    [
        ("contains(t, '(?i)B')", True, False),
        ("match(t, 'a')", True, False),
        ("fullmatch(t, '-')", False, True),
        ("count(t, '=')", 2, 0),
        ("find(t, 'b')", 4, -1),
        (r"findall(t, '(\w)=')", ["a", "b"], []),
        (r"extract(t, '(\w)=(\d)?')", ["a", "1"], None),
        (r"extract_all(t, '(\w)=(\d)?')", [["a", "1"], ["b", None]], []),
        ("split(t, ' ')", ["a=1", "b="], ["-"]),
        (r"replace(t, '(\w)=', '\1:')", "a:1 b:", "-"),
    ],
)
def test_each_function(sql, call, matched, unmatched):
    query = f"select harrow_{call} from (values ('a=1 b='), (null), ('-')) rows(t)"
    assert sql(query) == [matched, None, unmatched]


@pytest.mark.parametrize("views", [False, True])
def test_patterns_may_differ_from_row_to_row(sql, views):
    if views:
        if sql("select name from duckdb_settings() where name = 'arrow_output_version'"):
            sql.connection.execute("set arrow_output_version = '1.4'")
        sql.connection.execute("set produce_arrow_string_view = true")
    rows = "('ab', 'a', 'x'), ('ab', 'b', 'y'), ('ab', null, 'x'), ('aa', 'a', 'x')"
    rows = f"(values {rows}) rows(t, p, n)"
    assert sql(f"select harrow_replace(t, p, n) from {rows}") == ["xb", "ay", None, "xx"]
    assert sql(f"select harrow_extract(t, '(' || p || ')') from {rows}") == [
        ["a"],
        ["b"],
        None,
        ["a"],
    ]
    assert sql("select harrow_contains('a', null)") == [None]


def test_many_vectors_on_several_threads(sql):
    sql.connection.execute("create table t as select 'id ' || range as line from range(300000)")
    total = r"select sum(harrow_extract(line, '(id) (\d+)')[2]::bigint) from t"
    assert sql(total) == [sum(range(300_000))]


def test_one_pattern_gives_a_typed_struct(sql):
    pattern = harrow.grok(r"(?<day>\S+) %{INT:n:int}")
    harrow.duckdb.register_extract(sql.connection, "parse", pattern, types={"day": "date"})
    rows = "(values ('2026-03-02 7'), ('noise'), (null)) rows(t)"
    assert sql(f"select parse(t) from {rows}") == [{"day": dt.date(2026, 3, 2), "n": 7}, None, None]
    with pytest.raises(duckdb.Error, match="cannot read 'soon' in 'day' as date"):
        sql("select parse('soon 7')")


@pytest.mark.parametrize(
    ("call", "says"), [("count('a', '(')", "expected ')'"), ("findall('a', '(a)(b)')", "one group")]
)
def test_errors_reach_the_query(sql, call, says):
    with pytest.raises(duckdb.Error, match=re.escape(says)):
        sql(f"select harrow_{call}")
