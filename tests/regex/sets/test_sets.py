"""Pattern sets, against a loop over their patterns."""

import os
import pickle
import random
import re

import pytest

import harrow
from support import differential, engines, sets

SEEDS = range(differential.FIRST_SEED, differential.END_SEED)
RULES = [r"(\w+)@(\w+)\.org", r"(?P<year>\d{4})-(\d\d)?", "cat|dog", r"\d+"]


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_sets(seed):
    def choose(rng):
        return [(None, None), (rng.choice(engines.MATCHERS[1:]), rng.choice(engines.TARGETS))]

    assert sum(sets.compare(random.Random(f"set {seed} {i}"), choose) for i in range(12)) > 4


@pytest.mark.parametrize(("patterns", "rows"), sets.CASES)
def test_cases(patterns, rows):
    oracles = [re.compile(pattern) for pattern in patterns]
    for copies in (1, 400):
        sets.check(harrow.PatternSet(patterns), oracles, [*rows, None] * copies, [(None, None)])


def test_each_operation():
    rules = harrow.PatternSet(RULES)
    rows = ["é 2024- cat", "none", None]
    assert rules.first(rows) == [1, None, None]
    assert rules.which(rows) == [[1, 2, 3], [], None]
    assert rules.extract(rows) == [{"pattern": 1, "groups": ["2024", None]}, None, None]
    assert rules.spans(rows)[0] == [
        {"pattern": 1, "start": 2, "end": 7},
        {"pattern": 2, "start": 8, "end": 11},
    ]
    assert rules.replace(rows, ["", r"<\g<year>>", "pet", "#"]) == ["é <2024> pet", "none", None]
    assert rules.replace(rows, r"\1", count=1, literal=True)[0] == r"é \1 cat"
    assert (rules.group_names(1), len(rules)) == (["year", None], 4)


def test_redact_leaves_nothing_that_any_pattern_matches():
    rules = harrow.PatternSet(
        [r"\b\d{3} \d{4}\b", r"\b(?:\d{4} ){3}(\d{4})\b", r"user=(\S+)", r"\w+@\w+"]
    )
    rows = [
        "order 310 4000 0566 5566 5556 declined",
        "4000 0566 5566 5556",
        "user=a@b user=c",
        None,
    ]
    assert rules.redact(rows, ["#", r"****\1", r"user=\1", "@"]) == [
        "order # declined",
        "****5556",
        "user= user=c",
        None,
    ]
    assert rules.redact(rows[:1]) == ["order [REDACTED] declined"]
    assert rules.redact(rows[1:2], r"\1", literal=True) == [r"\1"]


def test_flags_may_differ_and_survive_pickling():
    members = [
        "a.b",
        ("k", harrow.I),
        re.compile("^x", re.M),
        harrow.compile("y$", harrow.EXT_NEWLINE),
    ]
    rules = pickle.loads(pickle.dumps(harrow.PatternSet(members, harrow.S)))
    assert rules.which(["a\nb", "A\nB\u212a", "\nx\r", "\rxy\r"]) == [[0], [1], [2], [3]]


def test_only_selected_pairs_are_tried():
    rules = harrow.PatternSet([rf"word{i:05}-\d+ then (\w+) end{i % 7}" for i in range(10_000)])
    rows = ["nothing here"] * 500 + ["word04321-7 then x end2", "word04321-7 then x end3"]
    assert rules.first(rows)[-3:] == [None, 4321, None]
    assert sum(engines.rows_answered(lambda: rules.which(rows)).values()) == 1


def test_an_alternation_of_many_words():
    rng = random.Random(1)
    words = sorted({"".join(rng.choices("abcdefghij", k=9)) for _ in range(20_000)})
    rules = harrow.PatternSet(["|".join(words), "zz"])
    assert rules.which([f"x {words[7]}", f"zz{words[-1]}", "abc"]) == [[0], [0, 1], []]


def test_one_overlap_does_not_retry_every_pattern_everywhere():
    words = [f"w{i:04}x" for i in range(5000)]
    spans = harrow.PatternSet([*words, "foo bar", "bar baz"]).spans(
        [" ".join(words * 40) + " foo bar baz"]
    )[0]
    assert [span["pattern"] for span in spans] == [*range(5000)] * 40 + [5000]


def test_explain_lists_the_patterns_without_a_literal():
    assert harrow.PatternSet(RULES).explain().endswith("no literal: 1\n  3: \\d+\n")


def test_errors_name_the_pattern():
    with pytest.raises(harrow.PatternError, match=r"pattern 1 of the set: expected '\)'") as raised:
        harrow.PatternSet(["a", "b(c"])
    assert (raised.value.pattern_index, raised.value.position) == (1, 1)
    with pytest.raises(harrow.LimitError, match="pattern 0 of the set"):
        harrow.PatternSet(["a{999999}"])
    with pytest.raises(harrow.PatternError, match="pattern 2 of the set"):
        harrow.PatternSet(RULES).replace(["a"], r"\1")
    with pytest.raises(ValueError, match="2 replacements: expected one, or one for each of the 4"):
        harrow.PatternSet(RULES).replace(["a"], ["", ""])
    with pytest.raises(TypeError, match="pair"):
        harrow.PatternSet([("a",)])
    with pytest.raises(TypeError, match="a list of patterns"):
        harrow.PatternSet("abc")


PERSONAL = [
    *[r"\b\d{3}-\d\d\b", r"[A-Z]{1,2}\s?\d{4}", r"(?<!\d)(\d{2})([-/])\d+\2\d", r"\d+(?:\.\d\d)?%"],
    *[
        r"[\w.]+@\w+",
        r"(?i)key=\S*",
        r"a(?=.*key)",
        r"(?<=id )\w+",
        r"é.{0,30}\d\d",
        r"x*",
        "[^ ]*://",
    ],
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("HARROW_TEST_PAIRS", "2000")) // 400))
def test_documents_are_verified_at_their_hits(seed):
    rng = random.Random(seed)
    parts = [
        "123-45",
        "AB 2026",
        "12/345/6",
        "٣٣٣-٣٣",
        "7.25%",
        "ann.b@farm",
        "\u212aEY=9",
        "id x1",
        "é",
        "s://",
        "1",
        "-",
    ]
    fillers = ["", " ", " the soil", "~" * 300, " " * 200]
    rows = ["".join(rng.choice(parts) + rng.choice(fillers) for _ in range(8)) for _ in range(12)]
    texts = rng.sample(PERSONAL, 7)
    oracles = [re.compile(text) for text in texts]
    sets.check(harrow.PatternSet(texts), oracles, [*rows, None], [(None, None)])


@pytest.mark.parametrize("device", ["cpu", "simulated"])
@pytest.mark.parametrize("dialect", ["python", "rust", "java"])
def test_counts_are_those_of_the_spans_and_of_each_member(dialect, device):
    patterns = [r"\d+", "a", "ab", "b*", r"\brye\b", "(?m)$"]
    rows = ["ab1 rye 22", None, "", "bb\nab", "a rye 7 " * 150] * 2
    rules = harrow.PatternSet(patterns, dialect=dialect)
    alone = zip(
        *(harrow.count(rows, pattern, dialect=dialect) for pattern in patterns), strict=True
    )
    assert rules.count_each(rows, device=device) == [
        None if c[0] is None else list(c) for c in alone
    ]
    assert rules.count(rows, device=device) == [
        s if s is None else len(s) for s in rules.spans(rows)
    ]
    some = harrow.PatternSet(patterns[:3], dialect=dialect)
    assert some.contains(rows, device=device) == [True, None, False, True, True] * 2


def test_each_word_of_a_long_list_is_counted_in_documents():
    words = [f"seed{i}" for i in range(50)]
    rows = [" ".join(words[:i] * 30) for i in (3, 50)]
    rules = harrow.PatternSet([rf"\b{word}\b" for word in words] + [r"d4\d"])
    assert rules.count_each(rows) == [[30] * 3 + [0] * 48, [30] * 50 + [300]]
