"""What a pattern set must return, worked out with a loop over its patterns."""

import re

import pytest

import harrow
from support import differential, engines, generate

CASES = [
    pytest.param([], ["a", ""], id="no patterns"),
    pytest.param(["ab", "bcd", "cd"], ["abcd", "bcd ab"], id="a loser hides a later match"),
    pytest.param(["a", "a.*"], ["aaaa" * 20], id="a loser reaches the end each time"),
    pytest.param(
        [r"\d{3} (\d+)", r"\d{4} \d{4}", "9.*"], ["310 4000 0566 9", "310 4"], id="overlap"
    ),
    pytest.param(["(?<=(a.))c", "b(?=.(.))", "a", "e"], ["abcd", "axc bce"], id="groups outside"),
    pytest.param(["x*", "a", "b|"], ["ab", "", "xaxb"], id="empty matches"),
    pytest.param(["(?i)kiss", "(?i)ошибка", "Ki"], ["\u212aıſS", "ОШИБКА ki", "Ki"], id="case"),
    pytest.param(["foo(?=.*bar)", "(?<!bar)baz"], ["bar foo", "foo barbaz baz"], id="lookaround"),
    pytest.param(["abcd", "(?:ab){3}c"], ["ab", "cd", "ababab", "abababc"], id="across rows"),
]
_LETTERS = ["a" * size + end for size in range(12) for end in ("b", "ba", "bab" * 3)]
COUNTED_CASES = [
    pytest.param(["ba", "(a|aaa|aaaa){6}b", "(a|aa){1,3}"], _LETTERS, id="uneven gaps"),
    pytest.param(["(|a){3}", "ab", "(?=(a|aa){2,3}b)."], _LETTERS, id="empty matches"),
    pytest.param(["aab", "(?>(a|aa){2,3})b"], _LETTERS, id="atomic"),
]


def leftmost(oracles, row):
    """As one alternation would, but each pattern keeps its own flags and numbers its own groups."""
    start, is_after_empty = 0, False
    while start <= len(row):
        for index, oracle in enumerate(oracles):
            matches = oracle.finditer(row, start)
            match = next(matches, None)
            if is_after_empty and match and match.end() == start:
                match = next(matches, None)
            if match and match.start() == start:
                yield index, match
                start, is_after_empty = match.end(), match.end() == start
                break
        else:
            start, is_after_empty = start + 1, False


def _replaced(row, found, templates):
    text, done = "", 0
    for index, match in found:
        text, done = text + row[done : match.start()] + match.expand(templates[index]), match.end()
    return text + row[done:]


def hits(oracles, row):
    found = [(i, m) for i, oracle in enumerate(oracles) for m in oracle.finditer(row) if m.group()]
    return sorted(found, key=lambda hit: hit[1].start())


def _redacted(row, found):
    """Each stretch becomes `<rule:last group>`, worked out from which hits cover each character."""
    covering = [
        {hit for hit in found if hit[1].start() <= at < hit[1].end()} for at in range(len(row))
    ]
    leaders = [
        hit
        for i, hit in enumerate(found)
        if all(earlier.end() <= hit[1].start() for _, earlier in found[:i])
    ]
    text = ""
    for at, character in enumerate(row):
        for rule, match in leaders:
            if match.start() != at:
                continue
            start, end = match.span(match.re.groups)
            is_alone = all(others <= {(rule, match)} for others in covering[start:end])
            # A group in a lookaround is also dropped if it lies beyond another stretch.
            is_near = not any(
                start < other.end() <= at or at < other.start() < end for _, other in leaders
            ) and not any(start < other.end() <= at for _, other in found)
            text += f"<{rule}:{row[start:end] if is_alone and is_near else ''}>"
        text += "" if covering[at] else character
    return text


def expected(oracles, rows):
    templates = tuple(rf"<{i}:\g<{oracle.groups}>>" for i, oracle in enumerate(oracles)) or ("",)

    def answers(row):
        matching = [(i, match) for i, oracle in enumerate(oracles) if (match := oracle.search(row))]
        found, hit = list(leftmost(oracles, row)), hits(oracles, row)
        return {
            ("first",): matching[0][0] if matching else None,
            ("which",): [i for i, _ in matching],
            ("extract",): {"pattern": matching[0][0], "groups": list(matching[0][1].groups())}
            if matching
            else None,
            ("spans",): [
                {"pattern": i, "start": match.start(), "end": match.end()} for i, match in found
            ],
            ("replace", templates): _replaced(row, found, templates),
            ("hits",): [{"pattern": i, "start": m.start(), "end": m.end()} for i, m in hit],
            ("redact", templates): _redacted(row, hit),
            ("replace", "-", 2): _replaced(row, found[:2], "-" * len(oracles)),
        }

    by_row = {row: answers(row) for row in {"", *rows} - {None}}
    return {
        call: [None if row is None else by_row[row][call] for row in rows] for call in by_row[""]
    }


def check(pattern_set, oracles, rows, chosen):
    engines.check_calls(pattern_set, rows, expected(oracles, rows), chosen)


def compare(rng, choose_engines):
    """Returns False where `re` backtracks for too long to give an answer."""
    members, rows = [], []
    for _ in range(rng.choice([1, 2, 3, 6])):
        generator = generate.Generator(rng)
        piece = generator.pattern()
        members.append((piece.text, rng.choice(generate.FLAGS)))
        rows += generator.rows(piece, 10)
    rows += [rng.choice(rows) or "" for _ in range(8)]
    rows[-8:] = [f"{row} {rng.choice(rows) or ''}" for row in rows[-8:]]
    oracles = [re.compile(generate.for_re(text), flags) for text, flags in members]
    try:
        with differential.cpu_seconds(0.3):
            wanted = expected(oracles, rows)
    except TimeoutError:
        return False
    pattern_set = harrow.PatternSet([(generate.for_harrow(text), flags) for text, flags in members])
    try:
        engines.check_calls(pattern_set, rows, wanted, choose_engines(rng))
    except AssertionError as error:
        raise AssertionError(f"{oracles}: {error}") from None
    return True
