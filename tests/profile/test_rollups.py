import math

import pytest

from support.profile_files import API, DURATION, HOST, Launch, Profile, report


def launch(stack, duration, **metrics):
    return Launch("k", nvtx=stack, metrics={DURATION: float(duration), **metrics})


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("dram__bytes_read.sum", (10, 2), 12),
        ("sm__cycles_active.avg", (10.0, 2.0), 12),
        ("smsp__pcsamp_warps_issue_stalled_wait", (10, 2), 12),
        ("sm__cycles_active.min", (10, 2), 2),
        ("gpc__cycles_elapsed.max", (10, 2), 10),
        ("dram__bytes.sum.per_second", (10.0, 2.0), 4),
        ("sm__throughput.avg.pct_of_peak_sustained_elapsed", (10.0, 2.0), 4),
        ("lts__t_sector_hit_rate.pct", (10.0, 2.0), 4),
        ("smsp__average_warp_latency.ratio", (math.nan, 2.0), 2),
        ("launch__grid_size", (10, 2), 4),
        ("device__attribute_display_name", ("a", "a"), "a"),
        ("device__attribute_display_name", ("a", "b"), None),
        ("launch__stream_id", (10, 2), None),
    ],
)
def test_counters_over_launches(load, name, values, expected):
    launches = [launch("", 100, **{name: values[0]}), launch("", 300, **{name: values[1]})]
    [node] = load(report(launches)).nodes().to_pylist()
    assert (node[name], node[DURATION], node["harrow.launches"]) == (expected, 400, 2)


def test_a_sum_with_an_unknown_term_is_unknown(load):
    launches = [launch("", 1, **{"a__b.sum": value}) for value in (1.0, math.nan)]
    assert math.isnan(load(report(launches)).nodes()["a__b.sum"][0].as_py())


def test_counters_go_up_the_tree_by_the_same_rules(load, column):
    rate = "dram__bytes.sum.per_second"
    profile = Profile().kernel("main", "k").kernel("main a", "k")
    launches = [launch("main", 100, **{rate: 10.0}), *[launch("main a", 150, **{rate: 2.0})] * 2]
    nodes = load(profile, report(launches)).nodes()
    assert column(nodes, rate) == {f"main {API} k": 10, f"main a {API} k": 2}
    at_main = [
        column(nodes, f"{name} (inc)")["main"] for name in (rate, DURATION, "harrow.launches")
    ]
    assert at_main == [4, 400, 3]


def test_bandwidth_and_flop_rate(load):
    flops = "smsp__sass_thread_inst_executed_op_{}_pred_on.sum"
    counters = {"dram__bytes_read.sum": 300, "dram__bytes_write.sum": 100}
    counters |= {flops.format("dadd"): 100, flops.format("ffma"): 50}
    [node] = load(report([launch("", 1000, **counters)]), peak=1e9).nodes().to_pylist()
    derived = [node[f"harrow.{name}"] for name in ("bandwidth", "flop_rate", "peak_share")]
    assert derived == pytest.approx([4e8, 2e8, 40])


@pytest.mark.parametrize(
    ("instruction", "flops"),
    [("hadd", 2), ("hmul", 2), ("hfma", 4), ("fadd2", 2), ("fmul2", 2), ("ffma2", 4), ("dfma", 2)],
)
def test_packed_instructions_count_both_values(load, instruction, flops):
    counter = f"smsp__sass_thread_inst_executed_op_{instruction}_pred_on"
    for counters in [{f"{counter}.sum": 3000}, {f"derived__{counter}_x{flops}": 3 * flops}]:
        counters["smsp__cycles_elapsed.avg.per_second"] = 1e9
        [node] = load(report([launch("", 1000, **counters)])).nodes().to_pylist()
        assert node["harrow.flop_rate"] == pytest.approx(3e9 * flops)


def test_inclusive_and_exclusive(load, column):
    total = "sum#inclusive#sum#time.duration"
    profile = Profile().add("", {HOST: 0.5, total: 0.5})
    for path, own, whole in (("main", 1.0, 7.0), ("main a", 2.0, 2.0), ("main gap b", 4.0, 4.0)):
        profile.add(path, {HOST: own, total: whole})
    nodes = load(profile).nodes()
    inclusive = {"": 7.5, "main": 7, "main a": 2, "main gap": 4, "main gap b": 4}
    assert column(nodes, f"{HOST} (inc)") == inclusive
    assert column(nodes, f"{total} (exc)") == column(nodes, HOST)


def test_work_on_several_threads_has_no_exclusive_time(load, column):
    total = "inclusive#sum#time.duration"
    nodes = load(Profile().add("main", {total: 1.0}).add("main a", {total: 3.0})).nodes()
    assert column(nodes, f"{total} (exc)") == {"main a": 3}


def test_ranks_are_combined_after_each_has_its_inclusive_value(command, save):
    profile = Profile()
    for rank, (first, second) in enumerate([(1.0, 5.0), (3.0, 1.0), (8.0, 0.0)]):
        profile.add("main", {"mpi.rank": rank, HOST: first})
        for _ in range(2):
            profile.add("main a", {"mpi.rank": rank, HOST: second / 2})
    result = command.json(save("run.cali", profile))
    main = result["nodes"][0]
    assert result["profiles"][0]["ranks"] == 3
    assert [main[key][HOST] for key in ("rank_min", "metrics", "rank_max")] == [1, 4, 8]
    keys = ("inclusive_rank_min", "inclusive", "inclusive_rank_max")
    assert [main[key][HOST] for key in keys] == [4, 6, 8]
