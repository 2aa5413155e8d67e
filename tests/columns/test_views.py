"""Views as Polars leaves them: with gaps between the rows, or pointing at a few texts."""

import random

import numpy as np
import pyarrow as pa
import pytest

import harrow

PATTERNS = [
    r"\d+",
    r"(?P<a>x+)(=)?",
    r"^x|\d$",
    r"x*",
    r"(?<!x)(\d)",
    r"[^x\d]{2}",
    r"(x)\1=",
    "=1",
]
OPERATIONS = {
    **dict.fromkeys(
        ("contains", "fullmatch", "count", "find", "extract", "extract_all", "split"), ()
    ),
    "replace": ("<\\g<0>>",),
}


def views_of(texts, picks, gap):
    """A view of `texts[pick]` for each pick. Bytes that would match lie between the texts."""
    data, views = bytearray(), []
    for text in map(str.encode, texts):
        data += gap
        place = text[:4] + np.array([0, len(data)], np.int32).tobytes() if len(text) > 12 else text
        views.append(np.int32(len(text)).tobytes() + place.ljust(12, b"\0"))
        data += text
    validity = np.packbits([pick is not None for pick in picks], bitorder="little")
    entries = b"".join(views[pick or 0] for pick in picks)
    buffers = [pa.py_buffer(part) for part in (validity, entries, bytes(data))]
    return pa.Array.from_buffers(pa.string_view(), len(picks), buffers)


def make_texts(rng, count, lengths):
    return ["".join(rng.choices("xxx=1é ", k=rng.choice(lengths))) for _ in range(count)]


def check(column, texts, picks):
    plain = pa.array([None if pick is None else texts[pick] for pick in picks])
    for text in PATTERNS:
        pattern = harrow.compile(text)
        for name, arguments in OPERATIONS.items():
            if pattern.groups or not name.startswith("extract"):
                run = getattr(pattern, name)
                assert run(column, *arguments) == run(plain, *arguments), (text, name)


@pytest.fixture(autouse=True)
def _needs_views_from_buffers():
    if int(pa.__version__.split(".")[0]) < 19:
        pytest.skip("this PyArrow cannot make views from buffers")


@pytest.mark.parametrize("gap", [b"x=1x", b"\xff\x00\xc3", b"1"])
def test_rows_with_gaps(gap):
    rng = random.Random(1)
    texts = make_texts(rng, 3000, [0, *range(60, 200)])
    picks = [None if rng.random() < 0.02 else row for row in range(len(texts))]
    check(views_of(texts, picks, gap), texts, picks)


@pytest.mark.parametrize("threads", [1, 3])
def test_rows_that_repeat(threads):
    harrow.set_threads(threads)
    rng = random.Random(2)
    texts = make_texts(rng, 9000, [0, 5, 20, 30, 40])
    picks = [*rng.choices([None, *range(40)], k=33_000), *[None] * 600, *range(len(texts))]
    column = views_of(texts, picks, b"")
    check(column, texts, picks)
    before = sum(harrow.tuning.rows_by_matcher().values())
    harrow.count(column[:33_000], "x+")
    assert sum(harrow.tuning.rows_by_matcher().values()) - before < 3300


def test_a_row_that_repeats_and_is_past_a_limit_is_named_by_its_first_place():
    column = views_of(["a row that is harmless", "a" * 301 + "xab"], [0] * 700 + [1] * 5, b"")
    with pytest.raises(harrow.LimitError, match="row 700 "):
        harrow.compile(r"(a+)\1[bc]", max_steps=1000).count(column)
