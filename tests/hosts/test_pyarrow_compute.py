import pyarrow as pa
import pyarrow.compute as pc
import pytest

import harrow
from support import hosts

CALLS = {
    "match": lambda s, p: pc.match_substring_regex(s, p),
    "match, any case": lambda s, p: pc.match_substring_regex(s, pattern=p, ignore_case=True),
    "count": lambda s, p: pc.count_substring_regex(s, p),
    "find": lambda s, p: pc.find_substring_regex(s, p),
    "extract": lambda s, p: pc.extract_regex(s, f"(?P<all>{p})"),
    "replace": lambda s, p: pc.replace_substring_regex(s, p, r"<\0>"),
    "replace two": lambda s, p: pc.replace_substring_regex(s, p, "-", max_replacements=2),
    "split": lambda s, p: pc.split_pattern_regex(s, p),
    "split once": lambda s, p: pc.split_pattern_regex(s, p, max_splits=1),
}
COLUMNS = {
    "array": pa.array,
    "large chunks": lambda rows: pa.chunked_array([rows[:3], [], rows[3:]], pa.large_string())[1:],
}


def never_ends_in_pyarrow(name, pattern):
    """Its own loops do not move on from an empty match."""
    try:
        traits = harrow.compile(pattern, dialect="re2")._compiled.traits()
    except harrow.PatternError:
        return False
    return traits.can_be_empty and name.startswith(("count", "split", "replace two"))


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("name", CALLS)
def test_answers_are_pyarrows(name, column):
    taken = 0
    for pattern, rows in hosts.cases("re2", 40):
        if never_ends_in_pyarrow(name, pattern):
            continue
        strings = COLUMNS[column](rows)
        wanted = hosts.outcome(CALLS[name], strings, pattern)
        with harrow.accelerate(always=True) as calls:
            got = hosts.outcome(CALLS[name], strings, pattern)
        assert type(got) is type(wanted), pattern
        assert got == wanted, pattern
        taken += calls.taken.total()
    assert taken >= 15 or (name == "find" and CALLS[name](pa.array(["é"]), "^.$")[0].as_py() < 0)


def test_where_pyarrow_departs_from_re2_it_answers_itself():
    strings = pa.array(["aaa"])
    wanted = pc.count_substring_regex(strings, "^a")
    with harrow.accelerate(always=True) as calls:
        assert pc.count_substring_regex(strings, "^a") == wanted
    assert "searches in its own way" in repr(calls)


@pytest.mark.parametrize(
    "call",
    [
        lambda: pc.match_substring_regex("a", "a"),
        lambda: pc.match_substring_regex(["a"], "a"),
        lambda: pc.match_substring_regex(pa.array([b"\xff"]), "."),
        lambda: pc.match_substring_regex(pa.array([1]), "a"),
        lambda: pc.match_substring_regex(pa.array(["a"]), options=pc.MatchSubstringOptions("a")),
        lambda: pc.match_substring_regex(pa.array(["a"]), "\ud800"),
        lambda: pc.match_substring_regex(pc.field("a"), "a").equals(pc.field("b")),
        lambda: pc.match_substring_regex(pa.chunked_array([], pa.string()), "a"),
        lambda: pc.replace_substring_regex(pa.array(["a"]), "a", r"\2"),
        lambda: pc.replace_substring_regex(pa.array(["a"]), "a", "b", max_replacements=2**70),
        lambda: pc.split_pattern_regex(pa.array(["a b"]), " ", reverse=True),
        lambda: pc.extract_regex(pa.array(["a"]), "a"),
        lambda: pc.extract_regex(pa.array(["a"])),
    ],
)
def test_odd_arguments_fare_as_in_pyarrow(call):
    wanted = hosts.outcome(call)
    with harrow.accelerate(always=True):
        assert hosts.outcome(call) == wanted
