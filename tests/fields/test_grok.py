import ipaddress
import pickle
import random
import re
from pathlib import Path

import pytest

import harrow

ROOT = Path(__file__).parents[2]
# For each built-in definition, text that it matches whole, and then text that it does not.
SAMPLES = {
    "JAVACLASS": (["org.example.Shop$1", "Main"], ["org..Shop", "1a"]),
    "BASE16FLOAT": (["-0x1A.8", ".f"], ["0x", "g"]),
    "COMMONMAC": (["0a:1B:2c:3d:4e:5f"], ["0a-1b-2c-3d-4e-5f"]),
    "WINDOWSMAC": (["0a-1B-2c-3d-4e-5f"], ["0a:1b:2c:3d:4e:5f"]),
    "CISCOMAC": (["0a1b.2c3d.4e5f"], ["0a1b.2c3d"]),
    "EMAILLOCALPART": (["ann.o'b+x"], ["a@b"]),
    "URN": (["urn:isbn:0451450523"], ["urn:isbn"]),
    "TTY": (["/dev/pts/3", "/dev/ttyS0"], ["/dev/null"]),
    "MONTHNUM2": (["01", "12"], ["1", "13"]),
    "ISO8601_SECOND": (["07", "60"], ["61"]),
    "DATESTAMP_RFC822": (["Mon Mar 2 2026 08:01:07 UTC"], ["Mar 2 2026 08:01:07 UTC"]),
    "DATESTAMP_RFC2822": (["Mon, 02 Mar 2026 08:01:07 +0100"], ["Mon, 02 Mar 2026 08:01:07"]),
    "DATESTAMP_OTHER": (["Mon Mar  2 08:01:07 UTC 2026"], ["Mon Mar  2 08:01:07 2026"]),
    "DATESTAMP_EVENTLOG": (["20260302080107"], ["20261302080107"]),
    "WORD": (["été_2"], ["a-b"]),
    "NOTSPACE": (["a-b"], ["a b"]),
    "SPACE": (["", " \t"], ["a"]),
    "DATA GREEDYDATA": (["", "a b"], ["a\nb"]),
    "QUOTEDSTRING QS": ([r'"a \" b"', "''"], ['"a', '"a"b"']),
    "USERNAME USER": (["ann.b-c"], ["a@b"]),
    "UUID": (["123e4567-e89b-12d3-a456-426614174000"], ["123e4567"]),
    "LOGLEVEL": (["WARN", "Warning", "err"], ["loud"]),
    "INT": (["-12"], ["1.5"]),
    "NONNEGINT": (["0"], ["-1"]),
    "POSINT": (["10"], ["0"]),
    "NUMBER BASE10NUM": (["-1.5", ".5", "3"], ["1.", "1e"]),
    "BASE16NUM": (["0xFF", "-a1"], ["0xg"]),
    "IPV4 IP": (["192.0.2.255", "0.0.0.0"], ["192.0.2.256", "1.2.3"]),
    "IPV6 IP": (["::", "::1", "fe80::1%eth0", "::ffff:192.0.2.1"], ["12:30:45", "1::2::3"]),
    "HOSTNAME IPORHOST": (["db-1.seeds.example", "192.0.2.1"], ["-a", "a..b"]),
    "HOSTPORT": (["db:5432", "::1:80"], ["db:0"]),
    "MAC": (["00:00:5e:00:53:01", "0000.5e00.5301"], ["00:00:5e"]),
    "EMAILADDRESS": (["a.b+c@seeds.example"], ["a@"]),
    "UNIXPATH PATH": (["/var/log/a.1"], ["var"]),
    "WINPATH PATH": ([r"C:\Program Files\a.exe", r"\\host\share"], ["C:"]),
    "URIPROTO": (["git+ssh"], ["1a"]),
    "URIHOST": (["[::1]:80", "seeds.example"], ["a:b"]),
    "URIPATH URIPATHPARAM": (["/a/b%20c"], ["a"]),
    "URIPARAM": (["?a=1&b"], ["a=1"]),
    "URI": (["https://ann:pw@seeds.example:8443/a?b#c", "file:///etc"], ["seeds.example"]),
    "YEAR": (["2026", "26"], ["202"]),
    "MONTH": (["Mar", "september"], ["Marc"]),
    "MONTHNUM": (["12", "3", "03"], ["13"]),
    "MONTHDAY": (["31", "1"], ["32"]),
    "DAY": (["Wed", "Friday"], ["Fry"]),
    "HOUR": (["23", "7"], ["24"]),
    "MINUTE": (["59"], ["60"]),
    "SECOND": (["60", "07.5"], ["61"]),
    "TIME": (["8:01", "08:01:07,123"], ["25:00"]),
    "TZ": (["UTC", "CEST"], ["utc"]),
    "DATE_US DATE": (["12/31/2026"], ["13/31/2026"]),
    "DATE_EU DATE": (["31.12.26"], ["31.13.26"]),
    "DATESTAMP": (["31.12.2026 08:01:07"], ["31.12.2026"]),
    "ISO8601_TIMEZONE": (["Z", "-05:30"], ["5"]),
    "TIMESTAMP_ISO8601": (["2026-03-02T08:01:07.5+01:00", "2026-03-02 08:01"], ["2026-03-02"]),
    "HTTPDATE": (["02/Mar/2026:08:01:07 +0000"], ["02/Mar/2026"]),
    "SYSLOGTIMESTAMP": (["Mar  2 08:01:07"], ["Mar 2"]),
    "SYSLOGBASE": (["Mar  2 08:01:07 <4.6> db sshd[12]:"], ["Mar  2 08:01:07 db"]),
    "COMMONAPACHELOG HTTPD_COMMONLOG": (['h - - [02/Mar/2026:08:01:07 +0000] "-" 408 -'], ["h"]),
}


@pytest.mark.parametrize("names", SAMPLES)
def test_built_in_definitions(names):
    good, bad = SAMPLES[names]
    for name in names.split():
        expected = [True] * len(good) + [False] * len(bad)
        assert harrow.grok(f"%{{{name}}}").fullmatch(good + bad) == expected


def test_addresses_are_found_whole():
    pick = random.Random(1)
    addresses = [str(ipaddress.IPv4Address(pick.getrandbits(32))) for _ in range(200)]
    for _ in range(500):
        parts = [pick.choice([0, 0, pick.getrandbits(16)]) for _ in range(8)]
        address = ipaddress.IPv6Address(":".join(f"{part:x}" for part in parts))
        addresses += [address.compressed, address.exploded]
    lines = [f"from {address} port" for address in addresses]
    for pattern in ["%{IP:a}", "from %{IPORHOST:a}"]:
        assert [row["a"] for row in harrow.grok(pattern).extract(lines)] == addresses


def test_an_access_log():
    lines = (ROOT / "examples/access.log").read_text().splitlines()
    odd = r'::1 - - [02/Mar/2026:08:01:07 +0000] "\x16\x03 a" 400 - "-" "say \"hi\""'
    *rows, last = harrow.grok("%{COMBINEDAPACHELOG}").extract([*lines, odd], types="bytes:int")
    assert [row["request"] for row in rows] == [line.split()[6] for line in lines]
    assert {name: value for name, value in last.items() if value is not None} == {
        "clientip": "::1",
        "ident": "-",
        "auth": "-",
        "timestamp": "02/Mar/2026:08:01:07 +0000",
        "rawrequest": r"\x16\x03 a",
        "response": "400",
        "referrer": "-",
        "agent": r"say \"hi\"",
    }
    assert (rows[0]["verb"], rows[0]["httpversion"], rows[0]["bytes"]) == ("GET", "1.1", 5120)


def test_syslog():
    lines = [
        "Mar  2 08:01:07 db sshd[412]: Accepted key: ann",
        "2026-03-02T08:01:07.5+01:00 db kernel: eth0 up",
        "Mar  2 08:01:09 db last message repeated",
    ]
    rows = harrow.grok("%{SYSLOGLINE}").extract(lines, ["program", "pid", "message"])
    assert [list(row.values()) for row in rows] == [
        ["sshd", "412", "Accepted key: ann"],
        ["kernel", None, "eth0 up"],
        [None, None, "last message repeated"],
    ]


def test_fields_may_share_a_name_or_have_any_name():
    pattern = harrow.grok(
        r"(?:a=%{INT:n:int}|b=(?<n>\d+)) (x) %{WORD:[user][name]} %{NUMBER:2.x:float}"
    )
    assert pattern.fields == {"n": "int", "[user][name]": "string", "2.x": "float"}
    assert pattern.extract(["a=1 x ann .5", "b=2 x bo 1", "c"]) == [
        {"n": 1, "[user][name]": "ann", "2.x": 0.5},
        {"n": 2, "[user][name]": "bo", "2.x": 1.0},
        None,
    ]


def test_what_only_looks_like_a_reference_stays_as_it_is():
    pattern = harrow.grok(r"\%{X} [%{X}(?<]+ %{2} %{INT:n}")
    assert pattern.extract(["%{X} }%< %% 1"]) == [{"n": "1"}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_definition_files(tmp_path, encoding):
    text = "# Seeds\r\n\r\n  LOT\tL%{INT:lot:int}  \r\nWORD [a-zé]+\r\nGAP :\\ "
    (tmp_path / "seeds").write_bytes(text.encode(encoding))
    for source in (tmp_path, str(tmp_path / "seeds")):
        pattern = harrow.grok("%{LINE}", [source, {"LINE": "%{LOT}%{GAP}%{WORD:crop}"}], flags=re.I)
        assert harrow.extract(["l7: blé_2"], pattern) == [{"lot": 7, "crop": "blé"}]
    pickled = pickle.dumps(pattern)
    (tmp_path / "seeds").unlink()
    assert pickle.loads(pickled) == pattern
    assert pickle.loads(pickled).extract(["l7: rye"]) == [{"lot": 7, "crop": "rye"}]


@pytest.mark.parametrize(
    ("pattern", "definitions", "says"),
    [
        ("é %{NOPE}", "", "at position 2: there is no definition of %{NOPE}"),
        ("%{word}", "", "but there is one of %{WORD}"),
        ("%{A}", "\nA %{NOPE}", "definition of A (defs, line 2): there is no definition"),
        ("%{A}", "A %{B}\nB x%{C}\nC %{B}", "cycle: B -> C -> B"),
        ("%{A}", "A %{B}\nB (x", "definition of B (defs, line 2): expected ')'"),
        ("%{INT}(", "", "expected ')'"),
        ("%{INT:n", "", "expected '}'"),
        ("%{INT:n:integer}", "", "field 'n': unknown type"),
        ("%{INT:n:int}%{INT:n:float}", "", "both int and float"),
        ("%{INT}", "", "no field to extract"),
        ("a", "ALONE", "defs, line 1: expected a pattern after 'ALONE'"),
        ("a", "A=B c", "defs, line 1: 'A=B' is not a name"),
        (
            "%{A0}",
            "\n".join(f"A{i} %{{A{i + 1}}}%{{A{i + 1}}}" for i in range(60)) + "\nA60 a",
            "1 MiB",
        ),
        ("%{A0}", "\n".join(f"A{i} %{{A{i + 1}}}" for i in range(300)), "200 levels"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_name_their_cause(tmp_path, monkeypatch, pattern, definitions, says):
    monkeypatch.chdir(tmp_path)
    Path("defs").write_text(definitions)
    with pytest.raises(ValueError, match=re.escape(says)):
        harrow.grok(pattern, "defs").extract([])


def test_calls_that_would_lose_the_fields_are_refused():
    with pytest.raises(TypeError, match=re.escape("grok(pattern).extract(column)")):
        harrow.grok(["a"], "%{WORD:w}")
    with pytest.raises(ValueError, match="give the flags where"):
        harrow.extract(["a"], harrow.grok("%{WORD:w}"), flags=re.I)


@pytest.mark.parametrize("user", ["-", "ann", "Ann Miller", "Ann de la-Tour", '""'])
@pytest.mark.parametrize("before", ["", "seeds.example:443 ", "INFO - ", "Mar 2 web nginx: "])
def test_a_user_may_have_spaces_and_a_line_a_prefix(before, user):
    line = (
        f'{before}203.0.113.9 - {user} [02/Mar/2026:08:01:07 +0000] "GET / HTTP/1.1" 200 5 "-" "c"'
    )
    fields = harrow.grok("%{COMBINEDAPACHELOG}").extract([line], ["clientip", "ident", "auth"])
    assert fields == [{"clientip": "203.0.113.9", "ident": "-", "auth": user}]


@pytest.mark.parametrize(
    ("definition", "members"),
    [
        ("[[[:alpha:]]_.-]", "abx_.-"),
        ("[a[b]^]", "ab^"),
        ("[_-[x]]", "_-x"),
        ("[a[^a-z_]]", "a.-^[]"),
        ("[^a[b-z]]", "_.-^[]"),
        ("[a-z&&[^b]]", "ax"),
        ("[^[]", "abx_.-^]"),
        ("[[a]", "a["),
        (r"[\[a]", "a["),
        (r"[^[]|\[[a-z]]", "abx_.-^]"),
    ],
)
def test_classes_nest_as_in_oniguruma(definition, members):
    characters = "abx_.-^[]"
    matches = harrow.grok("%{C}", {"C": definition}).fullmatch(list(characters))
    assert {c for c, matched in zip(characters, matches, strict=True) if matched} == set(members)
