"""Rules that match across the lines of a text file."""

import json
import random
import re
import subprocess
import time
from pathlib import Path

import pytest

KEY = "before\n-----BEGIN KEY-----\nFAKE\nFAKE\n-----END KEY----- end\nafter\n"


def write_rules(*patterns):
    lines = [rule if isinstance(rule, dict) else {"pattern": rule} for rule in patterns]
    Path("rules.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return ["redact", "--rules", "rules.jsonl", "--replacement", "#"]


@pytest.mark.parametrize(
    "body",
    [
        r"[\s\S]+?",
        "(?s:.*?)",
        r"(?:.|\n)*",
        r"[A-Z\n]+",
        r"\n(?:\w+\n)+",
        r"(?:\r\n\w+)+\r\n",
        r"(?:(?!-)[\d\D])*",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_key_block(run, body, ending):
    command = write_rules(f"^-+BEGIN KEY-+{body}-+END KEY-+")
    expected = "before\n# end\nafter\n"
    assert run(*command, stdin=KEY.replace("\n", ending)) == expected.replace("\n", ending)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("(?s)a=.*", "#\nb\n"),
        (r"a=[^\n]*", "#\nb\n"),
        (r"1\s*b?", "a=#\nb\n"),
        ("=[^x]+", "a#\nb\n"),
        (r"(?s)a.*?1$", "#\nb\n"),
        (r"(?s)\Ab|1.*?b\Z", "a=#\n"),
    ],
)
def test_other_rules_and_anchors_stay_within_a_line(run, pattern, expected):
    assert run(*write_rules(pattern), stdin="a=1\nb\n") == expected


def test_a_block_does_not_hide_what_its_rule_matches_in_a_line(run):
    assert run(*write_rules('(?s)".*?"'), stdin='5" tray\nkey "secret" end\n') == "5# end\n"


def test_a_block_is_one_row_and_its_hits_keep_their_lines(run):
    command = write_rules({"pattern": r"(?s)<(\w+).*?>", "replacement": r"[\1]"}, "é+", "b")
    text = "é <a\né\n>é\n<b\n>\n"
    assert run(*command, "-n", "--report", "hits.jsonl", "--format", "csv", stdin=text) == (
        "source_line,line\n1,# [a]#\n4,[]\n"
    )
    hits = [list(json.loads(line).values()) for line in Path("hits.jsonl").read_text().splitlines()]
    assert [(line, rule[-1], start, end) for _, line, rule, start, end in hits] == [
        (1, "2", 0, 1),
        (1, "1", 2, 8),
        (2, "2", 0, 1),
        (3, "2", 1, 2),
        (4, "1", 0, 4),
        (4, "3", 1, 2),
    ]


def test_a_block_across_batches_and_not_across_files(run):
    command = write_rules("(?s)BEGIN.*?END")
    Path("1.log").write_text("x\n" * 400_000 + "BEGIN\n" + "FAKE\n" * 900_000 + "END\nBEGIN\n")
    Path("2.log").write_text("END\n")
    assert run(*command, "1.log", "2.log") == "x\n" * 400_000 + "#\nBEGIN\nEND\n"
    errors = run(*command, "1.log", "--max-block-bytes", "1000000", "-o", "out", status=2)
    assert "1.log, line 400001: a block of the rule 'rules.jsonl, line 1'" in errors
    assert "--max-block-bytes" in errors


def test_a_lookbehind_across_lines_needs_a_bound(run):
    errors = run(*write_rules("a", r"(?<=key:\n\s*)\w+"), status=2)
    assert "rules.jsonl, line 2: a rule that matches across lines may look behind" in errors


def test_lines_outside_a_block_are_not_held_back(run, harrow_program):
    command = [harrow_program, *write_rules("(?s)BEGIN.*?END")]
    with subprocess.Popen(
        command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        for sent, answer in [(b"a\nBEGIN\n", b"a\n"), (b"END\n", b"#\n"), (b"b\n", b"b\n")]:
            process.stdin.write(sent)
            assert process.stdout.readline() == answer


def generated_rule(rng):
    atoms = ["a", "b", "c", "[ab]", r"\n", r"[a\n]", r"[\s\S]", "(?:ab|b\\n)", "(?:a\\n|c)"]
    repeats = ["", "", "", "?", "*?", "+?", "{2}", "{2,3}", "+"]
    zero_width = ["^", "$", r"(?=a?\nb)", r"(?!\nc)", r"(?<=a\n)", r"(?<!b\n)", r"\b"]
    items = [rng.choice(atoms) + rng.choice(repeats) for _ in range(rng.randrange(1, 4))]
    items.insert(rng.randrange(len(items) + 1), rng.choice([r"\n", r"[a\n]", r"(b)\n\1"]))
    if rng.random() < 0.6:
        items.insert(rng.randrange(len(items) + 1), rng.choice(zero_width))
    return rng.choice("abc") + "".join(items) if rng.random() < 0.7 else "".join(items)


def blanked(text, blocks, others):
    """Without every character that a rule matches, on its line or across lines."""
    spans = [m.span() for rule in blocks for m in re.compile(rule, re.M).finditer("\n\n" + text, 2)]
    for line in re.finditer(r"(?m)^.+", text):
        for rule in blocks + others:
            at = line.start() + 2
            spans += [(at + m.start(), at + m.end()) for m in re.finditer(rule, line.group())]
    hidden = {at - 2 for start, end in spans for at in range(start, end)}
    return "".join(character for at, character in enumerate(text) if at not in hidden)


@pytest.mark.parametrize("seed", range(40))
def test_generated_rules_wherever_a_batch_ends(run, harrow_program, seed):
    rng = random.Random(seed)
    blocks, others = [generated_rule(rng) for _ in range(rng.randrange(1, 3))], [r"c\s*c"]
    lines = ["".join(rng.choices("abc", k=rng.randrange(4))) + "\n" for _ in range(60)]
    command = [*write_rules(*blocks, *others)[:-1], ""]
    expected = blanked("".join(lines), blocks, others)
    assert run(*command, stdin="".join(lines)) == expected, blocks
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen([harrow_program, *command], bufsize=0, **pipes) as process:
        for first in range(0, len(lines), 3):
            time.sleep(0.03)  # a pipe that goes quiet ends a batch
            process.stdin.write("".join(lines[first : first + 3]).encode())
        assert process.communicate()[0].decode() == expected, blocks


@pytest.mark.parametrize("end", [r"\Z", "$"])
@pytest.mark.parametrize("lines", [1, 400_000])
def test_a_block_that_may_be_cut_short(run, end, lines):
    command = write_rules(rf"BEGIN[\s\S]*?(?:END|{end})")
    body = "BEGIN\n" + "FAKE-FAKE\n" * lines
    assert run(*command, stdin=f"a\n{body}END b\nc\n{body}") == "a\n# b\nc\n#\n"
