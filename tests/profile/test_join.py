import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

import pytest

import harrow
from support.profile_files import API, GPU, HOST, Launch, Profile, report


class Kernel(NamedTuple):
    symbol: str
    nsight: str
    gnu7: str
    gnu10: str


LINES = Path(__file__).with_name("kernel_names.tsv").read_text().splitlines()
KERNELS = [Kernel(*line.split("\t")) for line in LINES if not line.startswith("#")]
GARBLED = next(kernel for kernel in KERNELS if kernel.gnu10.startswith("void app::with<"))


def profile_of(names, region=""):
    profile = Profile()
    for name in names:
        profile.kernel(region, name)
    return profile


def export_of(names):
    text = io.StringIO()
    header = ["ID", "Domain:Push/Pop_Range:", "Kernel Name"]
    csv.writer(text).writerows([header, *([i, "", name] for i, name in enumerate(names))])
    return text.getvalue()


def placed(runs):
    """Each matched launch's node."""
    return {launch: row for row in runs.nodes(GPU).to_pylist() for launch in row["launches"]}


@pytest.mark.parametrize("spelling", ["gnu7", "gnu10", "symbol"])
def test_each_kernel_finds_its_own_name_among_all(load, spelling):
    names = [getattr(kernel, spelling) for kernel in KERNELS]
    launches = report(Launch(kernel.symbol, kernel.nsight) for kernel in KERNELS)
    nodes = placed(load(profile_of(names), launches, strict=True))
    assert [nodes[i]["kernel"] for i in range(len(names))] == names
    assert nodes[KERNELS.index(GARBLED)]["inexact"] == (spelling != "symbol")
    assert not any(node["inexact"] for node in nodes.values() if "lambda" not in node["kernel"])


@pytest.mark.parametrize("spelling", ["gnu7", "gnu10", "symbol"])
def test_no_other_kernel_stands_in_for_a_missing_one(load, spelling):
    for kernel in KERNELS:
        others = profile_of(getattr(other, spelling) for other in KERNELS if other != kernel)
        assert not placed(load(others, report([Launch(kernel.symbol, kernel.nsight)]))), kernel


def test_the_spellings_agree_without_a_symbol_that_demangles(load):
    launches = report(Launch(kernel.symbol + "!", kernel.nsight) for kernel in KERNELS)
    nodes = placed(load(profile_of(kernel.symbol for kernel in KERNELS), launches, strict=True))
    assert [nodes[i]["kernel"] for i in range(len(KERNELS))] == [k.symbol for k in KERNELS]
    assert not any(node["inexact"] for node in nodes.values())


LAMBDA = "f()::[lambda() (instance 1)]::operator ()() const::[lambda(int) (instance 2)]"
RIGHT = f"void ns::k<{LAMBDA}, ns::For<(long)0, ns::For<(long)1>>, (int)8>(T1)"
OLD_LAMBDA = "f()::{lambda()#1}::operator()() const::{lambda(int)#2}"
OLD = f"void ns::k<{OLD_LAMBDA}, ns::For<0l, ns<1l> >, 8>({OLD_LAMBDA})"


@pytest.mark.parametrize(
    ("name", "is_match"),
    [
        (OLD, True),
        (OLD.replace("#1", "#3"), False),
        (OLD.replace("#2", "#1"), False),
        (OLD.replace("(int)", "(long)"), False),
        (OLD.replace("f()", "g()"), False),
        (OLD.replace(", 8>", ", 1>"), False),
        (OLD.replace("1l", "2l"), False),
        (OLD.replace("For", "While"), False),
    ],
)
def test_a_garbled_name_by_its_beginning(load, name, is_match):
    nodes = placed(load(profile_of([name]), report([Launch("too long to demangle", RIGHT)])))
    assert [node["inexact"] for node in nodes.values()] == ([True] if is_match else [])


def test_a_name_garbled_in_an_unknown_way_is_matched_by_its_beginning(load):
    name = GARBLED.gnu10.replace("app::Mode>, 1>", "app::Grid::Mode>, 1>")
    assert name != GARBLED.gnu10
    runs = load(profile_of([name]), report([Launch(GARBLED.symbol, GARBLED.nsight)]))
    assert "Matched inexactly: the profile's name is garbled, but its beginning" in runs.why(0)


def test_exports_without_casts_and_namespaces(load):
    names = [
        "void a::k<8ul, true>(int*)",
        "void a::k<9ul, true>(int*)",
        "a::f()",
        "f()",
        "b::g(int)",
    ]
    runs = load(profile_of(names), export_of(["void k<9, 1>(int *)", "f()", "g", "_ZN1a1fEv"]))
    assert {i: (node["kernel"], node["inexact"]) for i, node in placed(runs).items()} == {
        0: (names[1], True),
        2: (names[4], True),
        3: (names[2], False),
    }
    [unmatched] = runs.unmatched().to_pylist()
    assert unmatched["reason"] == "several kernels of its region fit equally well"
    assert unmatched["candidates"] == [f"{API} / a::f()", f"{API} / f()"]


def test_each_region_gets_its_own_launches(load, column):
    profile = Profile().add("", {GPU: 1.0}, kernel="k")
    for region in ("", "main", "main a", "main b a"):
        profile.kernel(region, "k")
    stacks = ["main a", "", "main b a", "main", "main a"]
    nodes = load(profile, report(Launch("k", nvtx=stack) for stack in stacks)).nodes()
    assert {node: launches for node, launches in column(nodes, "launches").items() if launches} == {
        f"{API} k": [1],
        f"main {API} k": [3],
        f"main a {API} k": [0, 4],
        f"main b a {API} k": [2],
    }


def test_without_nvtx_only_a_kernel_with_one_node_is_matched(load):
    profile = Profile().kernel("a", "once").kernel("a", "twice").kernel("", "twice")
    runs = load(profile, report([Launch("once", nvtx=None), Launch("twice", nvtx=None)]))
    assert [(node["kernel"], node["inexact"]) for node in placed(runs).values()] == [("once", True)]
    assert "collected without --nvtx" in runs.unmatched()["reason"][0].as_py()


def test_a_profile_without_kernels_takes_the_reports(load, column):
    launches = report([Launch("k", nvtx="main step"), Launch("k", nvtx="other")])
    runs = load(Profile().add("main step", {HOST: 1.0}), launches)
    assert column(runs.nodes(), "harrow.launches") == {"main step k": 1}
    assert runs.unmatched()["launch"].to_pylist() == [1]


@pytest.fixture
def mismatched(save):
    profile = Profile().kernel("a", "void k<1>()").kernel("b", "void k<2>()")
    profile.kernel("c", "twin").add("c cudaLaunchCooperativeKernel", {GPU: 1.0}, "twin")
    one = ("_Z1kILi1EEvv", "void k<(int)1>()")
    launches = [Launch(*one, "a"), Launch(*one, "b"), Launch(*one, "a d"), Launch("twin", "", "c")]
    return [save("run.cali", profile), "--ncu", save("run.ncu-rep", report(launches))]


def test_unmatched_launches_are_listed_with_reason_and_candidates(command, mismatched):
    unmatched = command.json(*mismatched)["unmatched"]
    assert "run.ncu-rep: 3 of 4 launches found no match in run.cali" in command.errors
    assert [(each["launch"], each["nvtx"], each["reason"]) for each in unmatched] == [
        (1, ["b"], "its region has no such kernel"),
        (2, ["a", "d"], "its region is not in the profile"),
        (3, ["c"], "several kernels of its region fit equally well"),
    ]
    assert unmatched[0]["candidates"] == [
        {"path": ["b", API], "kernel": "void k<2>()"},
        {"path": ["a", API], "kernel": "void k<1>()"},
    ]
    assert "launch 2: its region is not in the profile" in command("profile", *mismatched)
    with pytest.warns(harrow.profile.ProfileWarning, match="3 of 4 launches"):
        harrow.profile.load("run.cali", "run.ncu-rep")


def test_strict(command, mismatched):
    errors = command("profile", *mismatched, "--strict", "-o", "out.json", status=2)
    assert "3 launches have no match in run.cali; the first is launch 1: its region" in errors
    assert not Path("out.json").exists()


def test_why(command, mismatched):
    assert "Matched: the names are the same" in command("profile", *mismatched, "--why", "0")
    text = command("profile", *mismatched, "--why", "1")
    assert "Not matched: its region has no such kernel" in text
    assert re.search(r"launch: +k < \(int\) 1 .*\n +profile: k < \(int\) 2 ", text)
    assert "no launch 4; they are 0 to 3" in command("profile", *mismatched, "--why=4", status=2)
