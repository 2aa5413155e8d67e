import re

import caliperreader
import pytest

import harrow
from support.profile_files import GPU, HIDDEN, HOST, NESTED, Profile


def test_paths_and_values_are_those_of_the_reference_reader(load, column):
    profile = Profile(cluster="a=b,c\\d")
    profile.add("main", {HOST: 0.5})
    profile.add(["main", "x=1,y\\z"], {HOST: 0.25, "count": 3})
    profile.add(["main", "größe"], {HOST: 1e-6})
    runs = load(profile)
    records, metadata = caliperreader.read_caliper_contents("input")
    assert len(records) == 3
    assert column(runs.nodes(), HOST) == {" ".join(r["path"]): float(r[HOST]) for r in records}
    assert runs.metadata()["cluster"].to_pylist() == [metadata["cluster"]] == ["a=b,c\\d"]


def test_a_kernel_is_below_its_path_and_apart_from_a_region_of_its_name(load):
    profile = Profile().add("main k", {HOST: 1.0}).add("main", {GPU: 2.0}, kernel="k")
    rows = load(profile.add("", {GPU: 3.0}, kernel="k")).nodes([HOST, GPU]).to_pylist()
    assert [(row["path"], row["kernel"], row[HOST], row[GPU]) for row in rows] == [
        (["main"], None, None, None),
        (["main", "k"], None, 1.0, None),
        (["main"], "k", None, 2.0),
        ([], "k", None, 3.0),
    ]


def test_references_are_joined_and_hidden_attributes_dropped(load, column):
    profile = Profile()
    outer = profile.node(profile.attribute("function", str, NESTED), "main", None)
    hidden = profile.node(profile.attribute("secret", str, NESTED | HIDDEN), "no", outer)
    inner = profile.node(profile.attribute("loop", str, NESTED), "step", None)
    count = profile.attribute("count", int, 1)
    profile.lines.append(f"__rec=ctx,new=key,ref={hidden}={inner},attr={count},data=7")
    profile.lines.append("__rec=newer,id=what")
    assert column(load(profile).nodes(), "count") == {"main step": 7}


def test_repeated_records_combine_by_their_meaning(load):
    profile = Profile()
    for step, (count, time) in enumerate([(1, 2.0), (3, 6.0)]):
        figures = {f"{way}#time.duration": time for way in ("sum", "min", "max", "avg")}
        profile.add("main", {"count": count, "iteration#loop": step, "any#size": 8, **figures})
    [row] = load(profile).nodes().to_pylist()
    assert [row[f"{way}#time.duration"] for way in ("sum", "min", "max", "avg")] == [8, 2, 6, 5]
    assert (row["count"], row["any#size"], row["iteration#loop"]) == (4, 8, None)


def test_a_hundred_metrics_and_ranks_in_any_order(load):
    profile = Profile()
    for path, ranks in (("a", [0, 1, 2]), ("b", [2, 0, 1, 0])):
        for rank in ranks:
            profile.add(path, {"mpi.rank": rank, **{f"m{i}": i + rank for i in range(100)}})
    table = load(profile).nodes(["m1 (min)", "m99 (max)"])
    assert table["m1 (min)"].to_pylist() == [1, 2]
    assert table["m99 (max)"].to_pylist() == [101, 198]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\n\n"),
        lambda text: text.rstrip(),
        lambda text: text.replace(b"=12,", b"=18446744073709551615,"),
    ],
)
def test_files_that_an_editor_saved(load, change):
    text = bytes(Profile().add("main", {"count": 1}))
    text = text.replace(b"parent=12\n", b"parent=12,\n")
    assert load(change(text)).nodes() == load(text).nodes()


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("garbage", "expected '__rec='"),
        ("__rec=ctx,ref=999", "node 999 is not defined"),
        ("__rec=ctx,ref=x", "'x' is not the id of a node"),
        ("__rec=node,id=500,attr=8,data=a,parent=500", "node 500 is not defined"),
        ("__rec=node,attr=8,data=a", "a node has one id"),
        ("__rec=ctx,attr=3,data=1", "node 3 is not an attribute"),
        ("__rec=ctx,attr=COUNT=COUNT,data=1", "2 of attr but 1 of data"),
        ("__rec=ctx,attr=COUNT,data=1x", "'1x' of count is not a number"),
        ("__rec=ctx,attr=COUNT,data=\\", "ends in a backslash"),
    ],
)
def test_a_corrupt_line_is_named(load, line, problem):
    profile = Profile().add("main", {"count": 1})
    profile.lines.append(line.replace("COUNT", str(profile.attribute("count", int, 1))))
    with pytest.raises(
        ValueError, match=f"input: line {len(profile.lines)}: .*{re.escape(problem)}"
    ):
        load(profile)


def test_no_truncation_goes_unreported(save):
    text = bytes(Profile().add("main", {"count": 12}).add("main step", {"count": 34}))
    for size in range(text.index(b"__rec=globals")):
        name = save("cut.cali", text[:size])
        if text[:size].endswith(b"\n") and b"ctx" in text[:size]:
            with pytest.warns(harrow.profile.ProfileWarning, match="may be truncated"):
                harrow.profile.load(name)
        else:
            with pytest.raises(ValueError, match=r"cut\.cali: (line|offset) \d+: "):
                harrow.profile.load(name)


def test_depth_is_limited(load):
    assert load(Profile().add(["f"] * 4096, {"count": 1})).statistics().num_rows == 4097
    with pytest.raises(ValueError, match="past the limit of 4096 levels"):
        load(Profile().add(["f"] * 4097, {"count": 1}))
