"""Each limit on patterns from both sides, and the largest patterns of each shape."""

import itertools
import re

import pytest

import harrow
from support import engines
from support.capped import GIB, MIB, capped
from support.stacks import on_stack_of

OPERATIONS = ["contains", "match", "fullmatch", "count", "find", "spans"]
EXPONENTIAL = r"(a|aa)+\1[bc]"


def as_pattern(text, **limits):
    return harrow.Pattern(text, **limits).contains


def as_set(text, **limits):
    patterns = harrow.PatternSet([text], **limits)
    return lambda rows: [first == 0 for first in patterns.first(rows)]


def as_grok(text, **limits):
    return harrow.grok(text, **limits).contains


FORMS = pytest.mark.parametrize("build", [as_pattern, as_set, as_grok])


@FORMS
@pytest.mark.parametrize(
    ("within", "past", "row", "says"),
    [
        ("(?x)a" + " " * (MIB - 5), "(?x)é" + " " * (MIB - 5), "a", "1 MiB"),
        ("(" * 1000 + "a" + ")" * 1000, "(" * 1001 + "a" + ")" * 1001, "a", "1,000"),
        ("^a{100000}", "^a{100001}", "a" * 100_000, "100,000"),
        ("a{1,100000}", "a{1," + "9" * 30 + "}", "a", "100,000"),
        ("a|(?:b{4190}){1000}", "a|(?:b{4200}){1000}", "a", "268435456 bytes"),
    ],
    ids=["length", "nesting", "least count", "most count", "compiled size"],
)
@capped(GIB)
def test_each_limit_from_both_sides(build, within, past, row, says):
    with pytest.raises(harrow.LimitError, match=says):
        build(past)
    matches = build(within)
    if build is as_pattern or says != "268435456 bytes":  # one run of the largest is enough
        assert matches([row, "c"]) == [True, False]


@FORMS
@capped(16 * MIB)
def test_huge_products_are_refused_before_they_are_written_out(build):
    for text in [
        "((a{9999}){9999}){9999}",
        "(?:" * 500 + "a" + "){2}" * 500,
        "(?=(?>(a{1,100000}){1,100000}))",
        "(?:" * 300 + "(?:a?){20000}" + ")*" * 300,
    ]:
        with pytest.raises(harrow.LimitError, match="compiled pattern would be past the limit"):
            build(text)
    with pytest.raises(harrow.LimitError, match="a billion instructions"):
        build("(a{100000}){100000}", max_compiled_bytes=2**62)


def least_limit(build, text):
    """Follows the advice of the errors."""
    limit = 0
    while True:
        try:
            build(text, max_compiled_bytes=limit)
        except harrow.LimitError as error:
            limit = int(re.search(r"at least (\d+)", str(error))[1])
        else:
            return limit


@pytest.mark.parametrize("matcher", engines.MATCHERS)
@pytest.mark.parametrize("text", ["(?:^|$|a|\\b|ab|\\B){9}b", "((a*|b)*c?)*b", "a", "(?=ab){3}ab"])
def test_a_pattern_that_compiles_meets_no_limit_of_size_later(matcher, text):
    limit = least_limit(as_pattern, text)
    with pytest.raises(harrow.LimitError, match=f"{limit - 1} bytes"):
        harrow.Pattern(text, max_compiled_bytes=limit - 1)
    tight, roomy = harrow.Pattern(text, max_compiled_bytes=limit), harrow.Pattern(text)
    with engines.engine(matcher):
        for operation in OPERATIONS:
            assert getattr(tight, operation)(["aab"]) == getattr(roomy, operation)(["aab"])


@FORMS
@capped(16 * MIB)
def test_the_compiled_size_can_be_raised(build):
    assert 256 * MIB < least_limit(build, "(?:a{9999}){999}") < GIB


@capped(64 * MIB)
def test_the_members_of_a_set_share_its_compiled_size():
    members = ["(?:a{1000}){1000}"] * 17
    assert len(harrow.PatternSet(members[:16])) == 16
    with pytest.raises(harrow.LimitError, match="pattern 16 of the set: with it, the compiled"):
        harrow.PatternSet(members)
    assert len(harrow.PatternSet(members, max_compiled_bytes=GIB)) == 17
    with pytest.raises(harrow.LimitError, match="the compiled set"):
        harrow.PatternSet([""] * 100_000, max_compiled_bytes=MIB)


@capped(256 * MIB)
def test_grok_definitions_that_multiply_or_go_deep():
    def chain(length, copies):
        links = {f"D{i + 1}": f"%{{D{i}}}" * copies for i in range(length - 1)}
        return harrow.grok(f"%{{D{length - 1}}}", definitions={"D0": "a", **links})

    assert chain(200, 1).contains(["a", "b"]) == [True, False]
    with pytest.raises(harrow.LimitError, match="200 levels"):
        chain(201, 1)
    with pytest.raises(harrow.LimitError, match="1 MiB"):
        chain(100, 2)


@FORMS
@capped(256 * MIB)
def test_the_step_budget_from_both_sides(build):
    rows = ["aab", "b" + "a" * 22]
    assert build(EXPONENTIAL)(rows) == [True, False]
    with pytest.raises(harrow.LimitError, match=r"row 1 .*past the limit of 1000 steps"):
        build(EXPONENTIAL, max_steps=1000)(rows)
    rows = ["b" + "a" * 30]
    with pytest.raises(harrow.LimitError, match=r"row 0 .*past the limit of 10000000 steps"):
        build(EXPONENTIAL, max_steps=10**7)(rows)
    assert build(EXPONENTIAL)(rows) == [False]


@pytest.mark.parametrize("operation", ["first", "which", "extract", "spans"])
def test_a_set_names_the_member_that_is_out_of_steps(operation):
    patterns = harrow.PatternSet(["z", EXPONENTIAL], max_steps=10)
    with pytest.raises(harrow.LimitError, match="row 2 with pattern 1 of the set is past"):
        getattr(patterns, operation)(["z", "", "b" + "a" * 50], device="cpu")


def filled(units, before="", after=""):
    """As many of the units as fit in 1 MiB."""
    room = MIB - len(before) - len(after)
    taken = []
    for unit in itertools.repeat(units) if isinstance(units, str) else units:
        room -= len(unit.encode())
        if room < 0:
            break
        taken.append(unit)
    return before + "".join(taken) + after


def far_characters():
    return map(chr, range(0x20000, 0x110000, 2))


# Each matches "a!" and not "-".
SHAPES = {
    "one literal": lambda: filled("b", "a|"),
    "words": lambda: filled((f"w{i * 7919}|" for i in itertools.count()), after="a"),
    "first letters": lambda: filled((f"{c}b|" for c in far_characters()), after="a"),
    "classes": lambda: filled((f"[b{c}]" for c in far_characters()), "a|"),
    "groups": lambda: filled("(b)", "a|"),
    "folded classes": lambda: filled(r"[\pL1]", "(?i)a|"),
    "one folded class": lambda: filled(r"\pL\w\h", "(?i)[", "]"),
    "classes as arms": lambda: filled(r"(?:\w|\s)", "a|"),
    "nested sequences": lambda: filled("b", "a|" + "(b" * 1000, "b)" * 1000),
    "nested arms": lambda: filled("^$|", "(?:^$|" * 1000, "a" + ")" * 1000),
    "nested atomic groups": lambda: filled("b", "a|" + "(?>b" * 1000, "b)" * 1000),
}


@pytest.mark.parametrize("shape", SHAPES)
@capped(GIB)
def test_the_longest_patterns_compile_and_run(shape):
    assert harrow.Pattern(SHAPES[shape]()).find(["a!", "-"]) == [0, -1]


@capped(GIB)
def test_classes_count_towards_the_compiled_size():
    with pytest.raises(harrow.LimitError, match="268435456 bytes"):
        harrow.Pattern(filled(rf"[\w{chr(point)}]" for point in range(0xF0000, 0x110000)))


@pytest.mark.parametrize(
    "text",
    [
        "x(?:" + "ab" * 200 + ")y",
        "x(" + "ab" * 200 + ")+?y",
        "x(?>" + "(a)b" * 200 + ")y",
        "(?:" + "|".join(rf"\b{i}" for i in range(300)) + ")|x|b",
    ],
    ids=["sequence", "group", "atomic", "arms"],
)
def test_long_lists_that_stay_nested_mean_the_same(text):
    rows = ["x" + "ab" * 200 + "y", "x" + "ab" * 199 + "y", "7 299 300"]
    engines.check_against_re(re.compile(text), rows, [(name, None) for name in engines.MATCHERS])


@pytest.mark.parametrize(
    ("opener", "closer"), [("(b|c", ")*"), ("(b|c", ")*+"), ("(?=b|c", ")"), ("(?<!b|c", ")")]
)
@capped(GIB)
def test_nesting_fits_the_stack_or_says_what_it_needs(opener, closer):
    def nested(depth):
        return "a|" + opener * depth + "x" + closer * depth + "y"

    def run(depth):
        pattern = harrow.Pattern(nested(depth))
        assert (pattern.contains(["a"]), pattern.count(["a"])) == ([True], [1])
        assert (pattern.spans(["-"]), as_set(nested(depth))(["a"])) == ([[]], [True])

    def run_deeper_and_deeper():
        for depth in range(20, 1000, 20):
            run(depth)

    pattern, patterns = harrow.Pattern(nested(1000)), harrow.PatternSet([nested(1000)])
    for call in (run_deeper_and_deeper, lambda: pattern.count(["a"]), lambda: patterns.first([])):
        with pytest.raises(harrow.LimitError, match=r"stack: it needs \d+ KiB"):
            on_stack_of(MIB // 2, call)
    on_stack_of(MIB // 2, lambda: run(150))
    on_stack_of(3 * MIB, lambda: run(1000))
