import datetime as dt
import decimal
import math
import pickle
import random
import struct
import zoneinfo
from fractions import Fraction

import pyarrow as pa
import pytest

import harrow
from support.devices import HAS_SIMULATOR


def convert(values, kind, **options):
    column = pa.array(values, pa.string())
    result = harrow.extract(column, "(?s)(?P<v>.*)", types={"v": kind}, **options).field("v")
    if len(values) < 5000 and HAS_SIMULATOR:
        on_device = harrow.cuda.to_device(column, "simulated")
        same = harrow.extract(on_device, "(?s)(?P<v>.*)", types={"v": kind}, **options)
        assert same.field("v").type == result.type
        assert repr(same.field("v").to_pyarrow().to_pylist()) == repr(result.to_pylist())
    return result


def utc(*parts):
    return dt.datetime(*parts, tzinfo=dt.timezone.utc)


@pytest.mark.parametrize(
    ("kind", "arrow_type", "good", "bad"),
    [
        (
            "int",
            "int64",
            {"007": 7, " -3 ": -3, "+4": 4, "": None},
            ["1.0", "1,000", "+-1", "-", "٣"],
        ),
        (int, "int64", {str(2**63 - 1): 2**63 - 1}, [str(2**63)]),
        ("int8", "int8", {"-128": -128}, ["128"]),
        ("int16", "int16", {"-32768": -32768}, ["32768"]),
        ("int32", "int32", {"-70000": -70000}, [str(2**31)]),
        ("uint8", "uint8", {"255": 255}, ["256", "-1"]),
        ("uint16", "uint16", {"65535": 65535}, ["65536"]),
        ("uint32", "uint32", {"70000": 70000}, [str(2**32)]),
        ("uint64", "uint64", {str(2**64 - 1): 2**64 - 1}, [str(2**64)]),
        ("float", "double", {"0.1": 0.1, "-1e3": -1000, ".5": 0.5}, ["1,5", "1e999", "0x1"]),
        ("float32", "float", {"0.5": 0.5, "inf": float("inf")}, ["1e39"]),
        (bool, "bool", {"TRUE": True, "no": False, "1": True, "off": False}, ["2", "nope"]),
        ("string", "string", {" a ": " a ", "": ""}, []),
        (
            dt.date,
            "date32[day]",
            {"2024-02-29": dt.date(2024, 2, 29), "19691231T23:00": dt.date(1969, 12, 31)},
            ["2026-02-29", "2026-0301", "01/02/2026"],
        ),
        ("date[%d.%m.%y]", "date32[day]", {"2.3.69": dt.date(1969, 3, 2)}, ["2.13.26"]),
        ("date[%Y-%j]", "date32[day]", {"2024-366": dt.date(2024, 12, 31)}, ["2026-366", "2026-0"]),
        (
            dt.datetime,
            "timestamp[us]",
            {
                "2026-03-02": dt.datetime(2026, 3, 2),
                "2026-03-02 08:01:07,5": dt.datetime(2026, 3, 2, 8, 1, 7, 500_000),
                "2026-03-02T08:01:07.123456789+01:00": dt.datetime(2026, 3, 2, 7, 1, 7, 123_456),
            },
            ["2026-03-02T24:00", "2026-03-02T08", "2026-03-02 08:01 x", "2026-03-02T08:01+25"],
        ),
        (
            "timestamptz",
            "timestamp[us, tz=UTC]",
            {"2026-03-02T08:01Z": utc(2026, 3, 2, 8, 1)},
            ["2026-03-02T08:01"],
        ),
        (
            "timestamp[%s.%f]",
            "timestamp[us, tz=UTC]",
            {
                "86400.25": utc(1970, 1, 2, 0, 0, 0, 250_000),
                "-0.5": utc(1969, 12, 31, 23, 59, 59, 500_000),
            },
            ["1772438467000.0"],
        ),
        (
            "timestamp[%y %b %e %T %Z]",
            "timestamp[us, tz=UTC]",
            {"26 mar  2 08:01:07 GMT": utc(2026, 3, 2, 8, 1, 7)},
            ["26 Mar 2 08:01:07 CST"],
        ),
        (
            "date[%F %j]",
            "date32[day]",
            {"2026-03-02 061": dt.date(2026, 3, 2), "2024-12-31 366": dt.date(2024, 12, 31)},
            ["2026-03-02 062", "2026-03-02 001", "2026-12-31 366", "2026-01-01 000"],
        ),
    ],
)
def test_each_type(kind, arrow_type, good, bad):
    values = convert([*good, None, *bad], kind, on_error="null")
    values.validate(full=True)
    assert str(values.type) == arrow_type
    assert values.to_pylist() == [*good.values(), None, *[None] * len(bad)]
    for text in bad:
        with pytest.raises(harrow.ConversionError, match="row 1: cannot read"):
            convert(["", text], kind)


@pytest.mark.parametrize(
    "layout",
    ["%d/%b/%Y:%H:%M:%S %z", "%A, %B %d %Y %I:%M %p", "%Y%m%d%H%M%S.%f", "[%a %y-%j] 100%%"],
)
def test_times_are_read_as_by_strptime(layout):
    pick = random.Random(layout).randrange
    texts = [
        dt.datetime.fromtimestamp(
            pick(-(2**50), 2**52) / 1e6, dt.timezone(dt.timedelta(minutes=pick(-700, 800)))
        ).strftime(layout)
        for _ in range(500)
    ]
    if "%j" in layout:
        texts = [text for text in texts if "-366" not in text]  # its century may have no such day
    expected = [dt.datetime.strptime(text, layout) for text in texts]
    assert convert(texts, f"timestamp[{layout}]").to_pylist() == expected


@pytest.mark.parametrize("seed", range(10))
def test_generated_formats_are_read_as_by_strptime(seed):
    rng = random.Random(seed)
    for _ in range(40):
        directives = [rng.choice("Yy"), *rng.sample("mbBdjaAHIpMSfzZ", rng.randrange(1, 9))]
        rng.shuffle(directives)
        layout = "".join(f"%{directive}{rng.choice(' -/,T')}" for directive in directives) + "."
        moments = [
            dt.datetime.fromtimestamp(
                rng.uniform(0, 3e9),
                dt.timezone(dt.timedelta(minutes=rng.randrange(-700, 800)), "UTC"),
            )
            for _ in range(20)
        ]
        texts = [moment.strftime(layout) for moment in moments]
        expected = [dt.datetime.strptime(text, layout) for text in texts]
        if "Z" in directives and "z" not in directives:
            expected = [time.replace(tzinfo=dt.timezone.utc) for time in expected]
        assert convert(texts, f"timestamp[{layout}]").to_pylist() == expected, layout


def test_a_time_that_is_repeated():
    texts = ["2026-03-02", "2026-03-02", "soon", "soon", "2026-03-02", None, "2026-03-02"] * 30
    expected = [dt.datetime(2026, 3, 2) if text == texts[0] else None for text in texts]
    assert convert(texts, "timestamp", on_error="null").to_pylist() == expected


def test_a_day_needs_a_year():
    for kind in ["date[%b %d]", "timestamp[%j %H]"]:
        with pytest.raises(ValueError, match="has a day but no year"):
            convert([], kind)
    assert convert(["Feb 29"], "date[%b %d]", year=2024).to_pylist() == [dt.date(2024, 2, 29)]
    assert convert(["1999 1"], "date[%Y %j]", year=2024).to_pylist() == [dt.date(1999, 1, 1)]
    assert convert(["8"], "timestamp[%H]").to_pylist() == [dt.datetime(1900, 1, 1, 8)]
    typed = harrow.grok("%{GREEDYDATA:day:date[%b %d]}")
    assert typed.extract(["Mar  2"], year=2026) == [{"day": dt.date(2026, 3, 2)}]


def test_a_recent_year_is_the_latest_that_is_past():
    today = dt.date.today()
    days = [today - dt.timedelta(days=back) for back in range(360)]
    texts = [day.strftime("%b %d") for day in days]
    *read, leap_day = convert([*texts, "Feb 29"], "date[%b %d]", year="recent").to_pylist()
    assert read == days
    assert -2 <= (today - leap_day).days < 8 * 366


@pytest.mark.parametrize("layout", ["%d/%b/%Y:%H:%M:%S %z", "%Y%m%d", "%b%d %Y 1%H", "%FT%T%z"])
def test_the_short_cut_for_usual_spellings_changes_no_answer(layout):
    moments = [utc(2024, 2, 29, 23, 59, 59), utc(1900, 12, 31), utc(2023, 2, 20, 20, 50, 50)]
    texts = [
        text[:at] + chr(code) + text[at + 1 :]
        for text in (moment.strftime(layout) for moment in moments)
        for at in range(len(text))
        for code in range(1, 128)
    ]
    # A format with %% has no short cut.
    short, long = (
        convert(
            [f"<{text}{end[-1]}" for text in texts], f"timestamp[<{layout}{end}]", on_error="null"
        )
        for end in [">", "%%"]
    )
    assert 0 < short.null_count < len(texts)
    assert short == long


def test_integers_of_every_length_with_a_wrong_character_in_every_place():
    good = [str(9876543210123456789)[-length:] for length in range(1, 19)]
    bad = [text[:at] + c + text[at:] for text in good for at in range(len(text)) for c in "/:\0é"]
    values = convert([*good, *bad], "int", on_error="null").to_pylist()
    assert values == [*map(int, good), *[None] * len(bad)]


def test_the_first_bad_row_is_named_on_any_number_of_threads():
    harrow.set_threads(4)
    texts = [str(i) for i in range(400_000)]
    assert convert(texts, "int").to_pylist() == list(range(400_000))
    texts[250_001] = texts[390_000] = "x\x1b"
    with pytest.raises(harrow.ConversionError, match=r"'x\\x1b' in 'v' as int") as raised:
        convert(texts, "int")
    assert pickle.loads(pickle.dumps(raised.value)).row == 250_001


@pytest.mark.parametrize(
    "column",
    [
        pa.array(["a 1", "-", None, "b "], pa.large_string()),
        pa.array(["a 1", "-", None, "b "]).dictionary_encode(),
        pa.chunked_array([["", "a 1"], ["-", None, "b "]])[1:],
    ],
    ids=["large", "dictionary", "chunked"],
)
def test_typed_and_text_groups_together(column):
    result = harrow.extract(column, r"(?P<word>\w) (\d)?", types="2:int8")
    assert result.to_pylist() == [{"word": "a", "2": 1}, None, None, {"word": "b", "2": None}]


def test_a_list_of_types_may_have_commas_and_colons_in_its_formats():
    types = " day : date[%b %d, %Y], n:float,"
    result = harrow.extract(["Mar 2, 2026=1"], "(?P<day>.*)(=)(?P<n>.)", ["n", "day"], types=types)
    assert result == [{"n": 1.0, "day": dt.date(2026, 3, 2)}]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"types": "w:int"}, "no field 'w': the fields are v"),
        ({"types": "v"}, "expected NAME:TYPE"),
        ({"types": "v:integer"}, "unknown type 'integer'"),
        ({"types": "v:timestamp[ms]"}, "expected a format"),
        ({"types": "v:date[%Q]"}, "unknown directive '%Q'"),
        ({"types": "v:date[%d%]"}, "unknown directive '%'"),
        ({"types": "v:int", "on_error": "skip"}, "on_error"),
    ],
)
def test_bad_types_are_refused_before_any_row(options, says):
    with pytest.raises(ValueError, match=says):
        harrow.extract([], "(?P<v>.)", **options)


def near_ties(rng, code, bits):
    """Decimal texts at, just above and just below the middle between two neighbouring floats."""
    pattern = rng.getrandbits(rng.choice([bits - 1, bits - 1, 20]))
    raw = struct.pack("2Q" if bits == 64 else "2I", pattern, pattern + 1)
    low, high = struct.unpack(f"2{code}", raw)
    if not (low > 0 and math.isfinite(high)):
        return {}
    with decimal.localcontext(decimal.Context(prec=1200)):
        middle = (decimal.Decimal(low) + decimal.Decimal(high)) / 2
        step = middle.scaleb(-rng.choice([20, 60, 900]))
        return {
            str(middle): high if pattern % 2 else low,
            f"{middle + step:f}": high,
            f"{middle - step:e}": low,
            f"-{low:.{17 if bits == 64 else 9}g}": -low,
        }


@pytest.mark.parametrize(("kind", "code", "bits"), [("float", "d", 64), ("float32", "f", 32)])
def test_floats_are_the_nearest(kind, code, bits):
    rng = random.Random(kind)
    cases = {text: value for _ in range(6000) for text, value in near_ties(rng, code, bits).items()}
    assert convert(list(cases), kind).to_pylist() == list(cases.values())
    assert convert(list(cases)[:400], kind).to_pylist() == list(cases.values())[:400]


def test_floats_of_every_spelling():
    rng = random.Random(1)
    digits = [str(rng.getrandbits(rng.randrange(1, 70))) for _ in range(4000)]
    texts = [
        f"{d[:i]}.{d[i:]}e{rng.randrange(-30, 30)}" for d in digits for i in [rng.randrange(9)]
    ]
    texts += [
        "5.",
        "+.5E+1",
        "-0",
        "0e999999999999999999999",
        "5e-324",
        "-Infinity",
        "1.7976931348623158e308",
    ]
    texts += ["0." + "0" * 400 + "1e400", "18446744073709551616", "9" * 300]
    assert repr(convert(texts, "float").to_pylist()) == repr([float(text) for text in texts])
    assert all(map(math.isnan, convert(["nan", "-NaN", "nan(x_1)"], "float").to_pylist()))
    bad = [
        ".",
        "e5",
        "1e",
        "1e+",
        "--1",
        "+-1",
        "1.2.3",
        "2e-324",
        "1.7976931348623159e308",
        "in",
        "nan(",
    ]
    assert convert(bad, "float", on_error="null").null_count == len(bad)


@pytest.mark.parametrize(("unit", "digits"), [("s", 0), ("ms", 3), ("us", 6), ("ns", 9)])
def test_times_since_1970(unit, digits):
    seconds = ["1772438467.123456", "-1.5", "0"]
    texts = [f"{decimal.Decimal(text).scaleb(digits):f}" for text in seconds]
    expected = [
        utc(1970, 1, 1) + dt.timedelta(microseconds=int(Fraction(s) * 10**6)) for s in seconds
    ]
    bad = ["1e9", "1.", "9" * 21, "253402300800" + "0" * digits]
    values = convert(texts + bad, f"timestamp[epoch_{unit}]", on_error="null")
    assert values.to_pylist() == expected + [None] * len(bad)


ZONES = ["Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "Asia/Kolkata"]


@pytest.mark.parametrize("name", [*ZONES, "Europe/Dublin", "Africa/Casablanca", "UTC"])
def test_local_times_are_those_of_zoneinfo(name):
    zone = zoneinfo.ZoneInfo(name)
    times = [
        dt.datetime(year, 1, 1) + dt.timedelta(minutes=30 * step)
        for year in (1916, 2011, 2026, 2050, 2437, 9000)
        for step in range(365 * 48)
    ]

    def in_utc(time):
        offsets = {time.replace(tzinfo=zone, fold=fold).utcoffset() for fold in (0, 1)}
        return (time - offsets.pop()).replace(tzinfo=dt.timezone.utc) if len(offsets) == 1 else None

    values = convert([str(time) for time in times], "timestamp", timezone=zone, on_error="null")
    assert values.equals(pa.array(map(in_utc, times), pa.timestamp("us", "UTC")))


def test_a_zone_is_for_times_that_name_none():
    texts = [
        "2026-10-25 02:30 CEST",
        "2026-10-25 02:30 CET",
        "2026-10-25 02:30+05",
        "2026-10-25 02:30Z",
    ]
    assert convert(texts, "timestamp", timezone="Europe/Berlin").to_pylist() == [
        utc(2026, 10, 25, 0, 30),
        utc(2026, 10, 25, 1, 30),
        utc(2026, 10, 24, 21, 30),
        utc(2026, 10, 25, 2, 30),
    ]
    assert convert(["2026-03-29"], "date", timezone="Asia/Tokyo")[0].as_py() == dt.date(2026, 3, 29)
    for text in ["2026-10-25 02:30", "2026-03-29 02:30"]:
        with pytest.raises(harrow.ConversionError, match="Berlin showed that time twice, or never"):
            convert([text], "timestamp", timezone="Europe/Berlin")
    for name in ["Mars/Olympus", "", "/etc/localtime", "../zoneinfo/UTC", "Europe"]:
        with pytest.raises(ValueError, match="unknown time zone"):
            convert([], "timestamp", timezone=name)


def test_abbreviations_with_one_meaning_are_known():
    kind = "timestamp[%a %b %d %T %Z %Y]"
    hours = {"PDT": 19, "est": 17, "CEST": 10, "JST": 3, "+03": 9}
    values = convert([f"Thu Jul 02 12:00:00 {name} 2026" for name in hours], kind)
    assert [value.hour for value in values.to_pylist()] == list(hours.values())
    for name, zone, hour in [
        ("CST", "Asia/Shanghai", 4),
        ("IST", "Asia/Jerusalem", 10),
        ("PST", "Asia/Manila", 4),
    ]:
        text = f"Fri Jan 02 12:00:00 {name} 2026"
        assert convert([text], kind, timezone=zone)[0].as_py() == utc(2026, 1, 2, hour)
    for name in ["CST", "IST", "BST", "XYZ"]:
        with pytest.raises(harrow.ConversionError, match="has several meanings"):
            convert([f"Fri Jan 02 12:00:00 {name} 2026"], kind)


def test_types_for_all_matches():
    rows = ["a=1 b=2", None, "", "c=x"]
    typed = harrow.extract_all(rows, r"(\w)=(?P<n>\w)", types={"n": int}, on_error="null")
    assert typed == [[{"1": "a", "n": 1}, {"1": "b", "n": 2}], None, [], [{"1": "c", "n": None}]]
    with pytest.raises(harrow.ConversionError, match="row 3: cannot read 'x'"):
        harrow.extract_all(rows, r"=(?P<n>\w)", types={"n": int})
