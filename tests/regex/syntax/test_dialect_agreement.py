"""Each dialect beside its real engine. HARROW_TEST_PAIRS sets the patterns for each dialect."""

import collections
import os
import random
import re
import unicodedata

import pytest

import harrow
from support import devices, dialects, engines, oracles

pytestmark = [
    pytest.mark.filterwarnings("ignore::harrow.DialectWarning"),
    pytest.mark.parametrize("dialect", oracles.ENGINES),
]

PAIRS = int(os.environ.get("HARROW_TEST_PAIRS", "500"))
PAIRS_PER_TEST = 250


def every_engine(rng):
    return [
        *((matcher, rng.choice(engines.TARGETS)) for matcher in engines.MATCHERS),
        (rng.choice(engines.MATCHERS), "every cut"),
        (rng.choice([None, *engines.MATCHERS]), rng.choice(list(devices.LAUNCH_TABLES))),
    ]


@pytest.mark.parametrize("seed", range(PAIRS // PAIRS_PER_TEST))
def test_generated_patterns(dialect, seed):
    rng = random.Random(f"{dialect} {seed}")
    outcomes = collections.Counter()
    while outcomes["same"] < PAIRS_PER_TEST:
        shape = rng.choice([dialects.structured] * 3 + [dialects.jumbled, dialects.looping])
        outcomes[dialects.compare(dialect, *shape(rng, dialect), every_engine(rng))] += 1
    assert outcomes["refused"] < PAIRS_PER_TEST / 8


def test_signs_in_any_order(dialect):
    rng = random.Random(dialect)
    outcomes = collections.Counter(
        dialects.compare(dialect, *dialects.jumbled(rng, dialect), [(None, None)])
        for _ in range(4 * PAIRS)
    )
    assert outcomes["refused"] < outcomes["same"] / 12


@pytest.mark.parametrize("seed", range(PAIRS // PAIRS_PER_TEST))
def test_a_set_is_one_alternation(dialect, seed):
    rng = random.Random(f"sets {dialect} {seed}")
    compared = 0
    while compared < 40:
        shape = rng.choice([dialects.structured, dialects.looping])
        texts, columns = zip(*(shape(rng, dialect) for _ in range(rng.randint(1, 3))), strict=True)
        rows = [row for column in columns for row in column[:8]]
        joined = "|".join(f"({text})" for text in texts)
        wanted = oracles.ENGINES[dialect](joined, "-", rows)
        try:
            members = harrow.PatternSet(texts, dialect=dialect)
        except harrow.PatternError:
            continue
        if wanted is None or re.search(r"\(\?:\\\d", joined):
            continue
        chosen = [(None, None), ("counters", None), (None, rng.choice(list(devices.LAUNCH_TABLES)))]
        engines.check_calls(
            members, rows, {("replace", "-"): wanted["replace", "-"]}, chosen[:: 1 + seed % 2]
        )
        compared += 1


HARD_CASES = [
    *[r"a*", r"|b", r"a??", r"(?:a*|b)*", r"(|a)+", r"(a*)*", r"(a*)+b", r"\B", r"$", r"(?m)^"],
    *[r"(?m)$", r"(?m)^.*?$", r"[ab]*b|[ab]*c", r"\b", r"\b\w+\b", r"(?:a|\b){0,3}", r".$", r"\b1"],
]
HARD_ROWS = [
    *["", "a", "abac", "baab\n", "a\r\n", "\r\n\r\n", "a\x85", "é\u2028b\u2029"],
    *["❤\ufe0f1 e\u0301\u0301 _\u0301a", "\u0301\u03011", "a" + "\u0301" * 40 + "1 " * 9],
]


@pytest.mark.parametrize("text", HARD_CASES)
def test_hard_cases_on_every_engine(dialect, text):
    on_devices = [(None, table) for table in devices.LAUNCH_TABLES]
    chosen = [*engines.EVERY_ENGINE, (None, "every cut"), *on_devices]
    cuts_characters = (dialect, text) == ("re2", r"\B")
    rows = [row for row in HARD_ROWS if row.isascii() or not cuts_characters]
    assert dialects.compare(dialect, text, rows, chosen) == "same"
    engines.rows_while_preferred.clear()  # no matcher takes all of these


TEMPLATE_SIGNS = [*"$${}\\\\012abn_ é", "${", "$1", "${n}"]


def test_templates(dialect):
    rng = random.Random(dialect)
    text = "(?<n>a)(b)?"
    pattern, rows, compared = harrow.compile(text, dialect=dialect), ["xab", "a"], 0
    for _ in range(2 * PAIRS):
        template = "".join(rng.choices(TEMPLATE_SIGNS, k=rng.randint(1, 5)))
        if wanted := oracles.ENGINES[dialect](text, template, rows):
            assert pattern.replace(rows, template) == wanted["replace", template], template
            compared += 1
    assert compared > PAIRS / 2


SETS = {
    "re2": r"\w \s \d \pL \pC \p{Greek} \p{Yi} (?i)\W (?i)\p{Lu} (?i)[[:^lower:]] (?i)[^\P{Ll}]",
    "rust": r"""\w \s \d \pC \p{IsGreek} \p{sc:Han} \p{Assigned} \p{Alphabetic} \p{XID_Start}
        \p{White_Space} \p{Emoji} \p{Uppercase} \p{Sc} \p{Cf} \p{LC} \p{ascii}
        \p{Age=3.0} (?i)\p{Lu}
        (?i)[[:^lower:]] \<.""",
    "java": r"""\w \s \h \v . \b. (?U)\w (?U)\s (?U)\d (?U)\b. \pC \p{L1} \p{LD} \p{IsL} \p{IsHan}
        \p{InGreek} \p{InCombiningDiacriticalMarks} \p{block=CJK_Unified_Ideographs} \p{Graph}
        \p{IsGraph} \p{IsPrint} \p{IsPunct} \p{IsHex_Digit} \p{IsAlnum} \p{IsBlank} \p{IsUppercase}
        \p{IsTitlecase} \p{IsAssigned} \p{IsIdeographic} \p{IsControl} \p{IsASCII} (?U)\p{Space}
        (?i)\p{Lu} (?i)\p{Upper} \p{javaWhitespace} \p{javaSpaceChar} \p{javaLetterOrDigit}
        \p{javaJavaIdentifierPart} \p{javaISOControl} \p{javaMirrored}""",
}


def old_characters():
    """Those whose category has stood since Unicode 3.2, as each engine has its own version."""
    old = unicodedata.ucd_3_2_0
    points = map(chr, [*range(0x3400), *range(0x4E00, 0x4E10), *range(0xA000, 0xA010)])
    return [c for c in points if old.category(c) == unicodedata.category(c) != "Cn"]


def test_named_sets(dialect):
    # Later versions of Unicode changed the cases or binary properties of these.
    changed = r"[\u019b\u0264\u0295\u0363-\u036f\u0f82\u0f83\u10fc]"
    text = re.sub(changed, "", " ".join(old_characters()))
    for name in SETS[dialect].split():
        wanted = oracles.ENGINES[dialect](name, "", [text])["replace", ""][0]
        got = harrow.replace([text], name, "", dialect=dialect)[0]
        assert (name, set(got) ^ set(wanted)) == (name, set())


def test_ignoring_case(dialect):
    cased = [c for c in old_characters() if c.swapcase() != c]
    odd = [c for c in cased if len(c.swapcase()) > 1 or c.swapcase().swapcase() != c]
    flag = "(?iu)" if dialect == "java" else "(?i)"
    rows = ["".join(f"{c}-" for c in [*cased, "ẞ"])]
    for c in {*odd, *cased[::25], *(c.swapcase()[0] for c in odd)}:
        for text in [c, f"{c}-", f"[{c}]", f"[{c}-{c}]"]:
            wanted = oracles.ENGINES[dialect](flag + text, "", rows)["replace", ""]
            assert harrow.replace(rows, flag + text, "", dialect=dialect) == wanted, text
