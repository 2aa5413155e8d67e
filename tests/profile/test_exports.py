"""`ncu --csv`. The exports here are synthetic."""

import csv
import io

import pytest

from support.profile_files import DURATION

STACK = "thread Domain:Push/Pop_Range:PL_Type:PL_Value:CLR_Type:Color:Msg_Type:Msg"
RANGES = (
    '7  "<default domain>:main:none:none:none:none:none:none"'
    '  "CCCL:cub::Sort:none:none:none:none:none:none"'
    '  "<default domain>:a::b:none:none:RGB:0xcc00:ASCII:a::b"'
    '  "<default domain>:c: d:none:none:none:none:none:none" '
)
HEADER = ["ID", STACK, "Kernel Name", "Block Size", "Grid Size", "CC"]
LAUNCH = ["0", RANGES, "k(float *, int)", "(32, 4, 1)", "(9, 1, 1)", "9.0"]


def export(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"quoting": csv.QUOTE_ALL, "lineterminator": "\n", **dialect}).writerows(
        rows
    )
    return text.getvalue()


def raw_page(unit, *values, **dialect):
    rows = [[str(index), *LAUNCH[1:], value] for index, value in enumerate(values)]
    return export([*HEADER, "a__b.sum"], [""] * len(HEADER) + [unit], *rows, **dialect)


def test_raw_page_after_the_programs_own_output(command, save):
    text = '==PROF== Connected\nsize, "Kernel Name\n' + raw_page("us", "2.5") + "==PROF== Done\n"
    [launch] = command.json(save("raw.csv", text), "--launches")["launches"]
    assert launch["nvtx"] == ["main", "a::b", "c: d"]
    assert (launch["mangled"], launch["demangled"]) == (None, "k(float *, int)")
    assert (launch["grid"], launch["block"]) == ([9, 1, 1], [32, 4, 1])
    assert launch["metrics"] == {"a__b.sum": 2500}


@pytest.mark.parametrize(
    ("unit", "text", "value", "base"),
    [
        ("byte", "1,234,567", 1234567, "byte"),
        ("Mbyte", "2.5", 2.5e6, "byte"),
        ("msecond", "1,000.5", 1.0005e9, "ns"),
        ("s", "2", 2e9, "ns"),
        ("Gbyte/second", "3", 3e9, "byte/s"),
        ("cycle/usecond", "900", 9e8, "hz"),
        ("Ghz", "1.5", 1.5e9, "hz"),
        ("Kbyte/block", "1.02", 1020, "byte/block"),
        ("inst", "12 (5; 7)", 12, "inst"),
        ("%", "n/a", None, "%"),
    ],
)
def test_values_come_in_base_units(load, unit, text, value, base):
    table = load(raw_page(unit, text)).launches()
    assert table["a__b.sum"].to_pylist() == [pytest.approx(value)]
    assert table.schema.field("a__b.sum").metadata == {b"unit": base.encode()}


@pytest.mark.parametrize("delimiter", ",;\t")
def test_decimal_commas_and_spreadsheets(load, delimiter):
    dialect = {"delimiter": delimiter, "quoting": csv.QUOTE_MINIMAL, "lineterminator": "\r\n"}
    text = "\ufeff" + raw_page("byte", "1.234", "1.234,5", **dialect)
    assert load(text).launches()["a__b.sum"].to_pylist() == [1234, 1234.5]


def test_an_edited_header(load):
    header = [f" {name.upper()} " for name in [*HEADER, DURATION, "Remarks"]]
    text = export(header, [""] * len(HEADER) + ["us", "seen"], [*LAUNCH, "2", "slow"])
    [launch] = load(text).launches().to_pylist()
    assert (launch[DURATION], launch["REMARKS"]) == (2000, "slow")


def test_details_page(load):
    def rows(launch, unit):
        start = [launch, *LAUNCH[1:]]
        yield [*start, "Speed Of Light", "Duration", unit, "2"]
        yield [*start, "Speed Of Light", "Memory Throughput", "%", "10"]
        yield [*start, "Memory", "Memory Throughput", "Gbyte/s", "5"]
        yield [*start, "Scheduler", "No Eligible", "%", launch]
        yield [*start, "Scheduler", "", "", "", "Some advice,\nover two lines"]
        yield [*start, "Command line profiler metrics", "dram__bytes_read.sum", "Kbyte", "1"]

    header = [*HEADER, "Section Name", "Metric Name", "Metric Unit", "Metric Value", "Rule"]
    node = load(export(header, *rows("0", "us"), *rows("4", "ms"))).nodes().to_pylist()[-1]
    assert node["launches"] == [0, 1]
    assert node[DURATION] == 2_002_000
    assert node["dram__bytes.sum.per_second"] == 5e9
    assert node["dram__bytes_read.sum"] == 2000
    assert node["Scheduler: No Eligible"] == pytest.approx(4 * 2000 / 2002)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (raw_page("ns", "1", "fast"), "line 4: 'fast' of a__b.sum is not a number"),
        (raw_page("ns", "1.5", "1,5"), "line 3: '1.5' .* with a decimal comma"),
        (raw_page("ns", "1", "25")[:-3], "line 4: truncated: a quoted cell"),
        (raw_page("ns", "1", "25")[:-6], "line 4: truncated: the row has 6 of 7"),
        (raw_page("ns"), "line 2: truncated: there are no launches"),
        (raw_page("ns", "1").replace("(9, 1, 1)", "9"), "line 3: '9' is not a size"),
        (export([*HEADER, DURATION], [*LAUNCH, "1"]), "line 2: the row of units is missing"),
    ],
)
def test_bad_exports(load, text, problem):
    with pytest.raises(ValueError, match=f"^input: {problem}"):
        load(text)


def rows_of(*rows):
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def test_a_summary_rolls_its_invocations_up(load, column):
    head = ["Kernel Name", "Grid Size", "Invocations", "Metric Name", "Metric Unit"]
    rows = [
        ["k", "(1, 1, 1)", 4, DURATION, "us", 2, 3, 2.5],
        ["k", "(1, 1, 1)", 4, "dram__bytes.sum", "Kbyte", 1, 9, 5],
        ["k", "(1, 1, 1)", 4, "gpc__cycles_elapsed.max", "cycle", 5, 9, 6],
        ["k", "(1, 1, 1)", 4, "lts__t_sector_hit_rate.pct", "%", 10, 90, 40],
        ["k", "(2, 1, 1)", 1, DURATION, "us", 10, 10, 10],
        ["k", "(2, 1, 1)", 1, "lts__t_sector_hit_rate.pct", "%", 80, 80, 80],
    ]
    table = load(rows_of([*head, "Minimum", "Maximum", "Average"], *rows)).nodes()
    expected = {DURATION: 20_000, "harrow.launches": 5, "dram__bytes.sum": 20_000}
    expected |= {"gpc__cycles_elapsed.max": 9, "lts__t_sector_hit_rate.pct": 60}
    assert {name: column(table, name)["k"] for name in expected} == expected


def test_a_summary_for_each_nvtx_stack(load, column):
    head = ["Domain", "Range:PL_Type:PL_Value:CLR_Type:Color:Msg_Type:Msg", "Kernel Name"]
    head += ["Invocations", "Metric Name", "Metric Unit", "Minimum", "Maximum", "Average"]
    stack = ' ""main:none:none:none:none:none:none""  ""step:none:none:none:none:none:none"" '
    rows = [[name, stack, "k", 2, DURATION, "ns", 1, 3, 2] for name in ("<default domain>", "lib")]
    assert column(load(rows_of(head, *rows)).nodes(), DURATION) == {"main step k": 4}


def test_all_details_with_remarks_and_labels_that_repeat(load):
    head = ["ID", "Kernel Name", "Section Name", "Body Item Label", "Metric Name", "Metric Unit"]
    text = rows_of(
        [*head, "Metric Value"],
        [0, "k", "Speed", "", "Duration", "us", 2],
        [0, "k", "Load", "Spread", "Active Cycles", "cycle", 1],
        [0, "k", "Load", "Spread", "Active Cycles", "cycle", 5],
    )
    text += '    There is no such link, "it says.\n\n'
    text += rows_of(
        [0, "k", "Load", "", "Total (of all) (sm__cycles_active.sum)", "cycle", "6 (1; 5)"]
    )
    text += rows_of([0, "k", "Load", "", "Parts (sm__cycles_active.avg)", "cycle", "(1; 5)"])
    launch = load(text).launches().to_pylist()[0]
    assert list(launch.items())[7:] == [
        (DURATION, 2000),
        ("Load: Spread: Active Cycles", 1),
        ("Load: Spread: Active Cycles (2)", 5),
        ("sm__cycles_active.sum", 6),
        ("sm__cycles_active.avg", None),
    ]
