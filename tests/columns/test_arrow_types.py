"""Every way in which Arrow can hold the same rows gives the same answers."""

import random
import re

import pyarrow as pa
import pytest

import harrow
from support import reference

ORACLE = re.compile(r"(\w)=(\d+)?|$")
RNG = random.Random(5)
WORDS = [None, "", "a=1", "é= twelve b.", "é= thirteen b", "x=12 y= " * 40]
ROWS = [RNG.choice(WORDS) for _ in range(1500)]
TYPES = [pa.string(), pa.large_string(), pa.string_view()]
TYPES += [pa.binary(), pa.large_binary(), pa.binary_view()]


def check(column, rows):
    for operation, *arguments in reference.calls_for(ORACLE):
        result = getattr(harrow.compile(ORACLE), operation)(column, *arguments)
        expected = reference.expected(ORACLE, operation, rows, *arguments)
        reference.assert_same_rows(result, expected, rows, operation)


@pytest.mark.parametrize("kind", TYPES, ids=str)
def test_slices_and_chunks(kind):
    array = pa.array(ROWS, kind)
    check(array[13:1200], ROWS[13:1200])
    check(array[700:700], [])
    chunks = [
        pa.array(["a=2"], kind),
        array[3:70],
        array[:0],
        pa.array(["b=3"], kind),
        array[65:99],
    ]
    check(pa.chunked_array(chunks), ["a=2", *ROWS[3:70], "b=3", *ROWS[65:99]])
    check(pa.chunked_array([], kind), [])


makes_views = pytest.mark.skipif(
    int(pa.__version__.partition(".")[0]) < 19, reason="PyArrow cannot make views from buffers"
)


@makes_views
def test_views_in_a_run_and_scattered():
    rows = [f"a row that is too long to be inline: k={i}" if i % 9 else "" for i in range(3000)]
    views = pa.array(rows, pa.string_view())
    check(views, rows)
    validity, entries, *text = views.buffers()
    backwards = b"".join(entries[i : i + 16].to_pybytes() for i in range(16 * 2999, -1, -16))
    buffers = [validity, pa.py_buffer(backwards), *text]
    check(pa.Array.from_buffers(pa.string_view(), 3000, buffers), rows[::-1])


@makes_views
def test_a_run_of_views_ends_at_a_null_a_gap_or_another_buffer():
    rows = [f"a row that is too long to be inline: k={i}" for i in range(6000)]
    views = pa.array(rows, pa.string_view())
    _, entries, *text = views.buffers()
    assert len(text) > 1
    kept = [i for i in range(len(rows)) if i % 700 != 350]
    entries = pa.py_buffer(b"".join(entries[16 * i : 16 * i + 16].to_pybytes() for i in kept))
    validity = pa.array([i % 500 != 250 for i in kept]).buffers()[1]
    column = pa.Array.from_buffers(pa.string_view(), len(kept), [validity, entries, *text])
    check(column, [rows[i] if i % 500 != 250 else None for i in kept])


@pytest.mark.parametrize("index", [pa.int8(), pa.uint16(), pa.int32(), pa.uint64()], ids=str)
@pytest.mark.parametrize("kind", [pa.string(), pa.large_binary(), pa.string_view()], ids=str)
def test_dictionaries(index, kind):
    indices = pa.array([5, 0, None, 2, 3, 3, 1], index)
    first = pa.DictionaryArray.from_arrays(indices, pa.array(WORDS, kind))
    second = pa.DictionaryArray.from_arrays(indices, pa.array(["z", *WORDS[::-1]], kind)[1:])
    rows = [[i if i is None else w[i] for i in indices.to_pylist()] for w in (WORDS, WORDS[::-1])]
    check(pa.chunked_array([first, first[3:], second]), rows[0] + rows[0][3:] + rows[1])


@pytest.mark.parametrize("kind", [pa.string(), pa.string_view()], ids=str)
def test_a_dictionary_is_matched_once_per_value(kind):
    column = pa.DictionaryArray.from_arrays([0, 1] * 500, pa.array(["a", "b" * 20], kind))
    before = sum(harrow.tuning.rows_by_matcher().values())
    harrow.contains(pa.chunked_array([column, column]), "a")
    assert sum(harrow.tuning.rows_by_matcher().values()) - before == 2


def test_text_under_a_null_stays_out_of_the_result():
    _, offsets, text = pa.array(["a=1", "secret=2", "b=3" * 200]).buffers()
    column = pa.Array.from_buffers(pa.string(), 3, [pa.py_buffer(b"\x05"), offsets, text])
    check(column, ["a=1", None, "b=3" * 200])
    assert b"secret" not in harrow.replace(column, "=", ":").buffers()[2].to_pybytes()
    assert harrow.split(column, "=").offsets.to_pylist()[:3] == [0, 2, 2]


@pytest.mark.parametrize(
    ("kind", "result"),
    [
        (pa.large_string(), pa.large_string()),
        (pa.string_view(), pa.string()),
        (pa.binary(), pa.binary()),
        (pa.dictionary(pa.int8(), pa.string()), pa.string()),
        (pa.null(), pa.string()),
    ],
    ids=str,
)
def test_the_type_of_text_results(kind, result):
    assert harrow.replace(pa.array([None], kind), "a", "b").equals(pa.array([None], result))


@pytest.mark.parametrize(
    ("column", "says"),
    [
        (pa.array([1]), "integers"),
        (pa.array([["a"]]), "nested"),
        (pa.table({"a": ["a"]}), "struct"),
    ],
)
def test_other_types_are_named(column, says):
    with pytest.raises(TypeError, match=says):
        harrow.contains(column, "a")
