import io

import polars as pl
import pytest

import harrow
from support import hosts

pytestmark = pytest.mark.skipif(
    tuple(map(int, pl.__version__.split(".")[:2])) < (1, 33), reason="Harrow leaves it alone"
)

CALLS = {
    "contains": lambda s, p: s.str.contains(p),
    "contains, not strict": lambda s, p: s.str.contains(p, strict=False),
    "count_matches": lambda s, p: s.str.count_matches(p),
    "find": lambda s, p: s.str.find(p),
    "extract": lambda s, p: s.str.extract(p),
    "extract the match": lambda s, p: s.str.extract(p, group_index=0),
    "extract_all": lambda s, p: s.str.extract_all(p),
    "extract_groups": lambda s, p: s.str.extract_groups(p),
    "replace": lambda s, p: s.str.replace(p, "<$1a ${1}a $key $$>"),
    "replace_all": lambda s, p: s.str.replace_all(p, "-"),
    "split": lambda s, p: s.str.split(p, literal=False),
}
WAYS = {
    "series": lambda frame, call: call(frame["s"]).to_frame(),
    "eager": lambda frame, call: frame.with_columns(call(pl.col("s"))),
    "streaming": lambda frame, call: (
        frame.lazy().select(call(pl.col("s"))).collect(engine="streaming")
    ),
}


def contents(function, *arguments):
    frame = hosts.outcome(function, *arguments)
    return (frame.schema, frame.rows()) if isinstance(frame, pl.DataFrame) else frame


def compare(function, *arguments):
    wanted = contents(function, *arguments)
    with harrow.accelerate(always=True) as calls:
        assert contents(function, *arguments) == wanted, arguments
    return calls


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", CALLS)
def test_answers_are_polars(name, way):
    if hosts.outcome(CALLS[name], pl.Series(["a"]), "(a)") is TypeError:
        pytest.skip("this Polars does not have it")

    def run(pattern, rows):
        return WAYS[way](pl.DataFrame({"s": rows}), lambda s: CALLS[name](s, pattern))

    assert sum(compare(run, *case).taken.total() for case in hosts.cases("rust", 30)) >= 15


S = pl.col("s")
FRAME = pl.DataFrame(
    {
        "s": ["a1", None, "b22", "c"],
        "t": ["1", "x", None, ""],
        "p": [r"\d", "a", None, "c+"],
        "n": [1, 1, 2, 2],
    }
)


@pytest.mark.parametrize(
    "query",
    [
        lambda: FRAME.select(S.str.contains(pl.col("p"))),
        lambda: FRAME.select(S.str.count_matches(pl.col("p")), f=S.str.find(pl.col("p"))),
        lambda: FRAME.select(S.str.contains(pl.col("t") + "(")),
        lambda: FRAME.select(S.str.contains(pl.col("t") + "(", strict=False)),
        lambda: FRAME.select(S.str.contains(pl.lit(r"\d"))),
        lambda: FRAME.select(pl.lit("a1").str.contains(pl.col("p"))),
        lambda: FRAME.select(pl.lit("a1").str.extract(r"(\d)")),
        lambda: FRAME.select(S.str.replace(r"\d", pl.col("t"))),
        lambda: FRAME.select(S.str.replace(r"\d", "-", n=2)),
        lambda: FRAME.select(S.str.extract(r"(\d)", 5)),
        lambda: FRAME.select(S.str.extract(r"(\d)", -1)),
        lambda: FRAME.select(S.str.contains(".", literal=True)),
        lambda: FRAME.select(pl.col("s", "t").str.extract(r"(\d)").name.suffix("_")),
        lambda: FRAME.select(pl.col(pl.String).str.contains(r"\d")),
        lambda: FRAME.select(pl.col("n").str.contains(r"\d")),
        lambda: FRAME.select(S.cast(pl.Categorical).str.contains(r"\d")),
        lambda: FRAME.select(pl.lit(None).str.contains(r"\d")),
        lambda: FRAME.select(pl.col("missing").str.contains(r"\d")),
        lambda: FRAME.clear().select(S.str.extract_groups(r"(\d)"), a=S.str.extract_all(r"\d")),
        lambda: FRAME[1].select(S.str.extract_groups(r"(\d)"), a=S.str.count_matches(r"\d")),
        lambda: FRAME.select(S.str.extract_groups(r"(?<d>\d)").struct.field("d")),
        lambda: FRAME.group_by("n").agg(S.str.count_matches(r"\d")).sort("n"),
        lambda: FRAME.group_by("n").agg(S.first().str.count_matches(r"\d")).sort("n"),
        lambda: FRAME.select(S.str.count_matches(r"\d").sum().over("n")),
        lambda: FRAME.select(pl.concat_list("s", "t").list.eval(pl.element().str.contains(r"\d"))),
        lambda: FRAME.select(
            pl.when(S.str.contains(r"\d")).then(S.str.extract(r"(\d+)").cast(int))
        ),
        lambda: FRAME.join_where(
            FRAME, S.str.contains(r"\d"), pl.col("n") < pl.col("n_right")
        ).sort("t_right"),
    ],
)
def test_other_forms_fare_as_in_polars(query):
    compare(query)


def test_a_repeated_answer_to_null_is_not_shared():
    with harrow.accelerate(always=True):
        first = pl.Series("s", [None], pl.String).str.count_matches("a+")
        first[0] = 5
        assert pl.Series("s", [None], pl.String).str.count_matches("a+").to_list() == [None]


def test_pushdown_is_kept(tmp_path):
    FRAME.write_parquet(tmp_path / "t.parquet")
    with harrow.accelerate() as calls:
        query = pl.scan_parquet(tmp_path / "t.parquet").with_columns(d=S.str.extract(r"(\d)"))
        query = query.filter(S.str.contains(r"\d\d"), pl.col("n") == 2).select("d")
    assert calls.taken.total() == 2
    plan = query.explain()
    assert "FILTER" not in plan
    assert "PROJECT 2/4 COLUMNS" in plan
    assert query.collect().rows() == [("2",)]


def test_a_plan_can_be_serialised():
    with harrow.accelerate():
        stored = FRAME.lazy().select(S.str.count_matches(r"\d")).serialize()
    assert pl.LazyFrame.deserialize(io.BytesIO(stored)).collect()["s"].to_list() == [1, None, 2, 0]


def test_a_letter_that_is_newer_than_harrows_unicode_goes_to_polars():
    calls = compare(lambda: pl.DataFrame({"s": ["\U00010d50"]}).select(S.str.contains(r"\w")))
    assert "versions of Unicode differ" in repr(calls)
