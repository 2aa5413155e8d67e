import json

import pytest

import harrow
from support.profile_files import DURATION, Launch, json_split, report

ROWS = [
    ("main", {"mpi.rank": 0, "time": 1.0}),
    ("main solve", {"mpi.rank": 0, "time": 2.0}),
    ("main solve", {"mpi.rank": 1, "time": 4.0}),
    ("main solve", {"mpi.rank": 1, "time": 2.0}),
]


def test_paths_ranks_and_metadata(load, column):
    runs = load(json_split(ROWS, variant="base"))
    table = runs.nodes(["time", "time (inc) (max)"])
    assert column(table, "time") == {"main": 1, "main solve": 4}
    assert column(table, "time (inc) (max)")["main"] == 6
    assert table.schema.field("time").metadata == {b"unit": b"sec"}
    assert runs.metadata()["variant"].to_pylist() == ["base"]


def test_titles_that_are_aliases(load, column):
    values = {"time (inc)": 3.0, "Node order": 1, "Max time/rank": 2.0, "note": "x"}
    rows = [("a", values), ("a b", {**values, "time (inc)": 1.0}), ("a b", values)]
    table = load(json_split(rows)).nodes()
    assert column(table, "time (inc)") == {"a": 3, "a b": 4}
    assert column(table, "Node order") == {"a": 1, "a b": 1}
    assert column(table, "Max time/rank") == {"a": 2, "a b": 2}
    assert column(table, "note") == {"a": "x", "a b": "x"}


def test_kernels_are_joined(load, column):
    document = json.loads(json_split([("main cudaLaunchKernel", {"time": 1.0})]))
    document["nodes"].append({"label": "sow()", "column": "cupti.kernel.name"})
    document["columns"].insert(0, "cupti.kernel.name")
    document["column_metadata"].insert(0, {"is_value": False})
    document["data"][0].insert(0, 2)
    runs = load(json.dumps(document), report([Launch("_Z3sowv", "sow()", "main")]), strict=True)
    assert column(runs.nodes(), DURATION) == {"main cudaLaunchKernel sow()": 1000}


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("[0, 2.0, 1]", "[0, 2.0, 7]", "line 3: node '7' is not defined"),
        ("[0, 2.0, 1]", "[0, 2.0]", "line 3: the row has 2 values for 3 columns"),
        ("[0, 2.0, 1]", '[0, "fast", 1]', "line 3: 'fast' of time is not a number"),
        ("[0, 2.0, 1]", "[0.5, 2.0, 1]", "line 3: '0.5' is not an MPI rank"),
        ("[0, 2.0, 1]", "[0, 2.0, [1]]", "line 3: it is nested too deeply"),
        ("[0, 2.0, 1]", "[0, 2.0 1]", "line 3: this is not valid JSON"),
        ('"parent": 0', '"parent": 1', "line 6: node '1' is not defined"),
        ('"nodes"', '"knots"', "line 1: it has no 'nodes'"),
        ('"synthetic"}', '"synthetic"', "truncated"),
    ],
)
def test_errors_name_their_line(load, old, new, says):
    with pytest.raises(ValueError, match=says):
        load(json_split(ROWS).replace(old, new))


def test_a_folder_gives_its_best_kind_of_file(save):
    def files(folder):
        return harrow.profile.load(folder).metadata()["file"].to_pylist()

    save("runs/notes.csv", "a,b\n1,2\n")
    save("runs/config.json", '{"data": []}')
    save("runs/._a.ncu-rep", b"\0\5")
    save("runs/a.csv", f'"ID","Kernel Name","{DURATION}"\n"","","us"\n"0","k","1"\n')
    assert files("runs") == ["runs/a.csv"]
    save("runs/a.ncu-rep", report([Launch("k", nvtx="main")]))
    assert files("runs") == ["runs/a.ncu-rep"]
    save("runs/a.json", json_split(ROWS))
    assert files("runs") == ["runs/a.json"]
    assert harrow.profile.load("runs", ncu="runs", strict=True).launches().num_rows == 1


def test_an_input_in_a_folder_is_not_replaced(save, command):
    save("runs/a.json", json_split(ROWS))
    assert "cannot replace" in command("profile", "runs", "-o", "runs/a.json", status=2)
