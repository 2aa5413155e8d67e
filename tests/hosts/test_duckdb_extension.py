import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest

import harrow
from support import hosts

pytestmark = pytest.mark.skipif(duckdb.__version__ < "1.4.3", reason="Harrow leaves it alone")

CALLS = [
    "regexp_matches(s, P)",
    "regexp_matches(s, P, 'is')",
    "regexp_matches(s, P, 'l')",
    "s.regexp_full_match(P)",
    "s ~ P",
    "regexp_extract(s, P)",
    "regexp_extract(s, P, 1)",
    "regexp_extract(s, P, 2, 'i')",
    "regexp_extract(s, P, ['x'])",
    "regexp_extract_all(s, P)",
    "regexp_extract_all(s, P, 1)",
    r"regexp_replace(s, P, '<\0>')",
    r"regexp_replace(s, P, '<\1\\>', 'gi')",
    r"regexp_replace(s, P, '\x')",
    "regexp_replace(s, P, s, 'g')",
    "regexp_split_to_array(s, P)",
    "string_split_regex(s, P, 'i')",
]


@pytest.fixture
def ours():
    with harrow.duckdb.connect() as connection:
        yield connection


@pytest.fixture
def theirs():
    with duckdb.connect() as connection:
        yield connection


def rows_of(connection, query, parameters=None):
    return connection.execute(query, parameters).fetchall()


def answer(connection, query):
    def run():
        result = connection.sql(query)
        return result.columns, list(map(str, result.types)), result.fetchall()

    return hosts.outcome(run)


def plan(connection, query):
    rows_of(connection, "SET explain_output = 'optimized_only'")
    return "".join(str(rows_of(connection, f"EXPLAIN (FORMAT JSON) {query}")).split())


@pytest.mark.parametrize("call", CALLS)
def test_answers_are_duckdbs(ours, theirs, call):
    for pattern, rows in hosts.cases("re2", 25):
        query = "SELECT " + call.replace("P", "'" + pattern.replace("'", "''") + "'") + " FROM t"
        for connection in (ours, theirs):
            connection.register("t", pa.table({"s": rows}))
        assert answer(ours, query) == answer(theirs, query), pattern


@pytest.mark.parametrize(
    "call",
    [
        "regexp_matches(s, NULL)",
        "regexp_matches(s, 'a', 'g')",
        "regexp_matches(s, 'a', s)",
        "regexp_matches(NULL, 'a')",
        "regexp_matches(1, 'a')",
        "regexp_extract(s, '(a)', NULL)",
        "regexp_extract(s, '(a)', -1)",
        "regexp_extract(s, '(a)', 10)",
        "regexp_extract(s, '(a)', 'i')",
        "regexp_extract_all(s, '(a)(b)?', length(s) % 3)",
        "regexp_replace(s, NULL, 'x')",
        "regexp_replace(s, 'a', NULL)",
        "regexp_replace(s, 'a', 'x', 'z')",
        "regexp_replace(s, (SELECT string_agg(w, '|') FROM (VALUES ('a'), ('b')) v(w)), '', 'g')",
        "list_transform([s, s], lambda x: regexp_replace(x, 'a+', '-'))",
        "regexp_split_to_table(s, ' +')",
    ],
)
def test_odd_arguments_fare_as_in_duckdb(ours, theirs, call):
    for connection in (ours, theirs):
        connection.register("t", pa.table({"s": hosts.ROWS}))
    assert answer(ours, f"SELECT {call} FROM t") == answer(theirs, f"SELECT {call} FROM t")


@pytest.mark.parametrize("distinct", [3, 40, 5000])
@pytest.mark.parametrize(
    "call",
    [
        "regexp_matches(s, p)",
        "regexp_extract_all(s, p)",
        "regexp_replace(s, p, '-', 'g')",
        r"regexp_replace(s, '\d\d', p2)",
    ],
)
def test_arguments_from_columns(ours, theirs, call, distinct):
    table = f"""SELECT nullif('row ' || range * 7919, 'row 0') s, '[1-4]' || range % {distinct} p,
                       '<\\0' || range % {distinct} p2 FROM range(24000)"""
    query = f"SELECT {call} FROM ({table})"
    assert rows_of(ours, query) == rows_of(theirs, query)


def test_harrow_answers_and_duckdb_keeps_its_pushdown(ours):
    rows_of(ours, "CREATE TABLE t AS SELECT 'a' || range AS s FROM range(100)")
    assert "harrow_regexp_matches" in plan(ours, r"SELECT regexp_matches(s, 'a\d') FROM t")
    assert "harrow_" not in plan(ours, "FROM t WHERE regexp_matches(s, '^a1')")
    assert "harrow_" not in plan(ours, r"SELECT regexp_matches(s, 'a\C') FROM t")
    assert "harrow_regexp_extract" in plan(ours, r"SELECT regexp_extract(s, 'a(\d)', 1) FROM t")


def test_nested_replacements_plan_at_once(ours):
    text = "'" + " ".join(f"a{i}" for i in range(60)) + "'"
    for i in range(60):
        text = rf"regexp_replace({text}, 'a{i}\b ?', 'b')"
    assert rows_of(ours, f"SELECT {text}") == [("b" * 60,)]


def test_parameters(ours):
    query = "SELECT regexp_extract(?, ?, 1), regexp_replace(?, ?, ?), regexp_matches('ab', ?)"
    assert rows_of(ours, query, ["a1", r"(\d)", "aa", "a+", "b", "b+"]) == [("1", "b", True)]


def test_its_own_functions_have_pythons_meaning(ours):
    query = r"SELECT harrow_replace('a1 b٣', '(?<=[ab])\d', '#'), harrow_extract('a=', '(a)=(b)?')"
    assert rows_of(ours, query) == [("a# b#", ["a", None])]
    with pytest.raises(duckdb.InvalidInputException, match="expected"):
        rows_of(ours, "SELECT harrow_count('a', '(')")


def test_register_works_on_its_connections_too(ours):
    harrow.duckdb.register(ours, dialect="re2")
    assert rows_of(ours, r"SELECT harrow_count('1٣', '\d')") == [(1,)]


def test_nothing_is_written_and_what_the_user_stores_opens_without_harrow(tmp_path):
    path = str(tmp_path / "my.db")
    with harrow.duckdb.connect(path) as ours:
        for statement in [
            r"""CREATE TABLE t (s VARCHAR CHECK (regexp_matches(s, '\d')),
                                n AS (regexp_extract(s, '(\d)', 1)))""",
            "INSERT INTO t VALUES ('a1'), ('b2')",
            r"CREATE VIEW v AS SELECT regexp_replace(s, '\d', '#') FROM t",
            r"CREATE MACRO digits(s) AS regexp_extract_all(s, '\d')",
            r"CREATE INDEX i ON t (regexp_replace(s, '\d', '#'))",
        ]:
            rows_of(ours, statement)
    with duckdb.connect(path) as theirs:
        assert rows_of(theirs, "FROM duckdb_functions() WHERE function_name LIKE 'harrow%'") == []
        own = "SELECT function_name FROM duckdb_functions() WHERE NOT internal"
        assert rows_of(theirs, own) == [("digits",)]
        rows_of(theirs, "INSERT INTO t VALUES ('c3')")
        assert rows_of(theirs, "FROM v") == [("a#",), ("b#",), ("c#",)]
        assert rows_of(theirs, "SELECT max(n), max(digits(s)) FROM t") == [("3", ["3"])]
    with harrow.duckdb.connect(path, read_only=True) as ours:
        assert rows_of(ours, "FROM v LIMIT 1") == [("a#",)]


def test_a_users_macro_of_the_same_name_stays(tmp_path):
    path = str(tmp_path / "my.db")
    with duckdb.connect(path) as theirs:
        rows_of(theirs, "CREATE MACRO regexp_matches(a, b) AS 7")
    with harrow.duckdb.connect(path) as ours:
        assert rows_of(ours, "SELECT regexp_matches('a', 'b')") == [(7,)]


def test_unsigned_extensions_are_off_again(ours):
    assert rows_of(ours, "SELECT current_setting('allow_unsigned_extensions')") == [(False,)]


def test_a_second_connection_and_a_cursor(tmp_path):
    path, query = str(tmp_path / "my.db"), r"SELECT regexp_replace('a1', '\d', '#')"
    with harrow.duckdb.connect(path) as first, harrow.duckdb.connect(path) as second:
        assert rows_of(second, "SELECT harrow_count('aa', 'a')") == [(2,)]
        assert rows_of(second, query) == rows_of(first.cursor(), query) == [("a#",)]


def test_a_file_that_is_open_without_harrow_gives_a_plain_connection(tmp_path):
    path = str(tmp_path / "my.db")
    with duckdb.connect(path), pytest.warns(UserWarning, match="is without Harrow"):
        assert rows_of(harrow.duckdb.connect(path), "SELECT regexp_matches('a', 'a')") == [(True,)]


def test_an_unknown_version_is_left_alone(monkeypatch):
    monkeypatch.setattr(duckdb, "__version__", "9.0.0")
    with pytest.warns(UserWarning, match="version 9.0.0"):
        connection = harrow.duckdb.connect()
    assert "harrow" not in plan(
        connection, "SELECT regexp_matches(range::TEXT, '1+') FROM range(9)"
    )


def test_the_shell_script_does_what_connect_does():
    with duckdb.connect(config={"allow_unsigned_extensions": True}) as connection:
        rows_of(connection, harrow.duckdb.shell_script())
        assert "harrow_" in plan(
            connection, "SELECT regexp_matches(range::TEXT, '1+') FROM range(9)"
        )
    assert os.access(harrow.duckdb.extension_path(), os.R_OK)


def test_a_cancelled_query_is_an_error(ours):
    is_done = threading.Event()

    def interrupt():
        while not is_done.is_set():
            time.sleep(0.1)
            ours.interrupt()

    thread = threading.Thread(target=interrupt)
    thread.start()
    try:
        with pytest.raises(duckdb.InterruptException):
            rows_of(
                ours, "SELECT count(regexp_replace(range::TEXT, '1+', '')) FROM range(1e12::BIGINT)"
            )
    finally:
        is_done.set()
        thread.join()
    assert rows_of(ours, "SELECT regexp_matches('1', '1+')") == [(True,)]


def test_a_character_cut_in_two_leaves_the_connection_alive(ours):
    hosts.outcome(rows_of, ours, r"SELECT regexp_replace(s, '\B', '-') FROM (VALUES ('aéa')) t(s)")
    assert rows_of(ours, "SELECT 1") == [(1,)]


@pytest.mark.unsanitized
def test_a_lack_of_memory_is_an_error():
    program = r"""if True:
        import duckdb, harrow
        from support import capped
        connection = harrow.duckdb.connect(config={"threads": 1})
        capped.cap_memory(400 * capped.MIB)
        grown = "regexp_replace(repeat('a', 1e6::INT), '.', repeat('b', 2000), 'g')"
        try:
            connection.sql(f"SELECT {grown}").fetchall()
        except duckdb.Error as error:
            print(error)
        print(connection.sql("SELECT regexp_replace('aa', 'a+', 'alive')").fetchall())"""
    folder = Path(hosts.__file__).parent.parent
    output = subprocess.check_output(
        [sys.executable, "-c", f"import sys; sys.path.append({str(folder)!r})\n{program}"],
        text=True,
    )
    assert "out of memory" in output
    assert "alive" in output
