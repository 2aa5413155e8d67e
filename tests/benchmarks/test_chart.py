"""The chart in the docs is the one that their table gives."""

import runpy
from pathlib import Path

CHART = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/chart.py"))


def test_the_chart_is_drawn_from_the_table():
    drawn = CHART["draw"](*CHART["read_table"](CHART["TABLE"].read_text()))
    assert drawn == CHART["CHART"].read_text(), "run benchmarks/chart.py"


def test_an_engine_without_a_speed_gets_no_dot():
    table = "| Job | Harrow | Polars | RE | Lead |\n|---|\n| a <b> | 1,200 | 30 | differs | 40x |\n"
    engines, rows = CHART["read_table"](table)
    assert rows == [("a <b>", {"Harrow": 1200, "Polars": 30}, "40x")]
    drawn = CHART["draw"](engines, rows)
    assert drawn.count("<circle") == len(engines) + 2
    assert "a &lt;b&gt;" in drawn
