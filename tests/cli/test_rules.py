"""classify and redact."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest


def write_rules(*rules):
    Path("rules.jsonl").write_text("".join(json.dumps(rule) + "\n" for rule in rules))


def rows(output):
    return [json.loads(line) for line in output.splitlines()]


def test_the_first_rule_in_the_file_wins(run):
    Path("rules").write_text("# Crops\r\n\r\nrye\r\n#\\w+\r\noat\r\n", encoding="utf-16")
    output = run("classify", "--rules", "rules", "-i", stdin="oat RYE\n#tag oat\nnone\n")
    assert output == "rye\n#\\w+\n\n"
    assert "1 of 3 rows did not match, the first at standard input, line 3" in run.errors


def test_groups_become_columns(run):
    write_rules(
        {"name": "sown", "pattern": r"sow (?P<crop>\w+) (?P<kilos>\d+)?"},
        {"name": "sold", "pattern": r"(?P<kilos>\d+) KG (?P<buyer>\w+)", "flags": "i"},
        {"pattern": r"(r)(a)?in", "flags": 2},
    )
    Path("in.csv").write_text("id,note\n01,sow rye 5\n02,7 kg ann\n03,RIN\n04,dry\n")
    command = ["classify", "--rules", "rules.jsonl", "in.csv", "--column", "note"]
    run(*command, "--types", "kilos:int", "--unmatched", "rest.csv", "-o", "out.parquet")
    assert pq.read_table("out.parquet").to_pydict() == {
        "id": ["01", "02", "03"],
        "rule": ["sown", "sold", "(r)(a)?in"],
        "crop": ["rye", None, None],
        "kilos": [5, 7, None],
        "buyer": [None, "ann", None],
        "groups": [["rye", "5"], ["7", "ann"], ["R", None]],
    }
    assert Path("rest.csv").read_text() == "id,note\n04,dry\n"
    assert "in.csv, line 3: cannot read 'ann'" in run(*command, "--types", "buyer:int", status=2)
    assert "no rule has a group named 'x'" in run(*command, "--types", "x:int", status=2)


def test_grok_rules_parse_mixed_lines(run):
    Path("rules").write_text("^%{IP:peer} %{INT:n:int}\n^(?:a%{INT:n}|b%{INT:n})\n")
    output = run("classify", "--grok", "--rules", "rules", "--format", "jsonl", stdin="::1 5\nb6\n")
    assert [(row["peer"], row["n"]) for row in rows(output)] == [("::1", 5), (None, 6)]


def test_redact_and_its_report(run):
    write_rules(
        {"name": "pin", "pattern": r"\d{4}", "replacement": ""},
        {"name": "number", "pattern": r"(\d)\d+", "replacement": r"\1…"},
        {"name": "name", "pattern": "é+"},
    )
    Path("log").write_text("clean\n" * 300_000 + "éé 123 12345\n")
    output = run("redact", "--rules", "rules.jsonl", "log", "--report", "hits.jsonl")
    assert output == "clean\n" * 300_000 + "[REDACTED] 1… \n"
    where = {"source_file": "log", "source_line": 300_001}
    assert rows(Path("hits.jsonl").read_text()) == [
        where | {"rule": "name", "start": 0, "end": 2},
        where | {"rule": "number", "start": 3, "end": 6},
        where | {"rule": "pin", "start": 7, "end": 11},
        where | {"rule": "number", "start": 7, "end": 12},
    ]
    assert run("redact", "--rules", "rules.jsonl", "--replacement", "*", stdin="é") == "*"


def test_what_may_be_a_slip_gets_a_notice(run):
    write_rules({"pattern": "a", "flag": "i"}, {"pattern": "b", "flag": "i"})
    run("redact", "--rules", "rules.jsonl")
    assert run.errors.count("'flag' is ignored") == 1


def test_space_round_a_rule_hides_no_less(run):
    Path("rules").write_text("a \n +b\nc\\ \n")
    assert (
        run("redact", "--rules", "rules", "--replacement", "#", stdin="a a,b b,c,c ")
        == "# #,b#,c,#"
    )
    assert "line 1: the space round this rule is left out" in run.errors
    assert run("classify", "--rules", "rules", stdin="a\na \n") == "\na \n"
    assert "line 1: the space round this rule is part of its pattern" in run.errors


@pytest.mark.parametrize("name", ["my.rules", "rules.txt", "rules"])
@pytest.mark.parametrize(
    "text", ['{"pattern":"a"}\n', '# mine\n\n { "name": "n", "Pattern": "a" }']
)
def test_json_rules_under_any_name(run, name, text):
    Path(name).write_text(text)
    assert run("redact", "--rules", name, stdin="a") == "[REDACTED]"


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("rules", 'title = "mine"\n\n[[rules]]\nid = "key"\n', "TOML"),
        ("rules.txt", "regex = '''a'''\n", "TOML"),
        ("rules", '[secrets]\nkey = "a"\n', "TOML"),
        ("rules.toml", "key = 'a'\n", "TOML"),
        ("rules", "---\nkey: a\n", "YAML"),
        ("rules", "# mine\nrules:\n  - a\n", "YAML"),
        ("rules", "- name: key\n  pattern: a\n", "YAML"),
        ("rules", "- a\n- b\n", "YAML"),
        ("rules.YML", "key: a\n", "YAML"),
        ("rules", '["a", "b"]', "JSON"),
        ("rules.txt", '[{"pattern": "a"}]', "JSON"),
        ("rules", '{\n  "key": "a"\n}\n', "JSON"),
    ],
)
def test_other_programs_rules_are_not_taken_for_patterns(run, name, text, kind):
    Path(name).write_text(text)
    assert f"this looks like {kind}" in run("redact", "--rules", name, stdin="a", status=2)


def test_patterns_that_resemble_those_formats_are_still_patterns(run):
    texts = {
        r'{"token": ".*?"}': '{"token": "t"}',
        "[a-c]": "b",
        'password = "[^"]*"': 'password = "p"',
        r"key: \S+": "key: k",
        "[[:upper:]]": "Q",
        "---": "---",
        r"""["'].*["']""": "'q'",
    }
    Path("rules.txt").write_text("\n".join(texts))
    output = run("redact", "--rules", "rules.txt", stdin="\n".join(texts.values()))
    assert output.split("\n") == ["[REDACTED]"] * len(texts)


@pytest.mark.parametrize(
    ("rules", "says"),
    [
        ("a\n\nb(\n", "rules, line 3: "),
        ("a\nb{100001}\n", "rules, line 2: "),
        ('{"pattern":"a"}\n{"name":"open","pattern":"("}', "rules, line 2 (open): "),
        ('{"pattern":"a"}\n{"pattern":"b","replacement":"\\\\1"}', "rules, line 2: "),
        ('{"pattern":"a"}\n{"pattern":"b","flags":1}', "rules, line 2: "),
        ('{"pattern":"a","flags":"g"}', "line 1: expected a number or some of the letters"),
        ('{"name":"a"}', "line 1: this rule has no pattern"),
        ('{"pattern":1}', "line 1: expected a string as pattern"),
        ('{"pattern":"\\d"}', "line 1: this is not valid JSON"),
        ('{"pattern":"\\\\b\\bkey"}', "line 1: in JSON \\b is a backspace"),
        ('a\n{"pattern":"b"}', "line 1: expected a whole JSON object"),
        ("# nothing\n", "it has no rule"),
    ],
)
def test_a_bad_rule_is_named_with_its_line(run, rules, says):
    Path("rules").write_text(rules)
    assert says in run("redact", "--rules", "rules", status=2)


@pytest.mark.parametrize(
    "rules",
    [
        '{"patterns": ["a"]}',
        '{"rules":[{"pattern":"a"}]}',
        '{ "mail": "a" }',
        '{ "pattern": "a", }',
        "- name: mail\n  match: a",
    ],
)
def test_other_formats_in_a_txt_file(run, rules):
    Path("rules.txt").write_text(rules)
    assert "this looks like" in run("redact", "--rules", "rules.txt", stdin="a", status=2)


def test_two_spellings_of_a_time_fill_one_column(run):
    rules = [
        {"name": "epoch", "pattern": r"^(?P<at>\d{10})$", "types": {"at": "timestamp[epoch_s]"}},
        {"name": "local", "pattern": r"^(?P<at>.{16})$", "types": "at:timestamp[%d.%m.%Y %H:%M]"},
    ]
    Path("rules.jsonl").write_text("".join(json.dumps(rule) + "\n" for rule in rules))
    arguments = ["classify", "--rules", "rules.jsonl", "--format", "csv"]
    text = "1782900000\n01.07.2026 12:00\n"
    assert run(*arguments, "--timezone", "Europe/Berlin", stdin=text) == (
        "rule,at\nepoch,2026-07-01 10:00:00Z\nlocal,2026-07-01 10:00:00Z\n"
    )
    assert "--timezone" in run(*arguments, stdin=text, status=2)
