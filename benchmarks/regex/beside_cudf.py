"""The regex jobs in Harrow and in cuDF, on one column that is resident on a GPU.

A time is the median of whole calls from Python. A job whose answers differ is not timed.
"""

import argparse
import functools
import re
import statistics
from collections.abc import Callable
from typing import Any

import corpus
import pyarrow as pa
import pylibcudf as plc
from jobs import ALL_JOBS, Job
from on_device import DISTINCT_MEGABYTES, call_for, print_row, seconds_for
from rmm.pylibrmm.stream import DEFAULT_STREAM

from harrow._hosts.cudf_patterns import read_pattern
from harrow._hosts.jobs import Declined

SAMPLE_ROWS = 3000


def call_in_cudf(job: Job) -> Callable[[Any], Any]:
    """Raises `Declined` for a pattern with syntax that cuDF lacks."""
    strings, text = plc.strings, re.sub(r"\(\?P<\w+>", "(", job.pattern.removeprefix("(?i)"))
    read_pattern(text, 0)
    flags = strings.regex_flags.RegexFlags
    program = strings.regex_program.RegexProgram.create(
        text, flags.IGNORECASE if job.pattern.startswith("(?i)") else flags.DEFAULT
    )
    function, *arguments = {
        "contains": [strings.contains.contains_re],
        "count": [strings.contains.count_re],
        "findall": [strings.findall.findall],
        "extract": [strings.extract.extract],
        "split": [strings.split.split.split_record_re, -1],
        "replace": [strings.replace_re.replace_with_backrefs, job.replacement]
        if "\\" in job.replacement
        else [strings.replace_re.replace_re, plc.Scalar.from_py(job.replacement)],
    }[job.operation]

    def call(column: Any) -> Any:
        result = function(column, program, *arguments)
        DEFAULT_STREAM.synchronize()
        return result

    return call


def agree(job: Job, sample: pa.Array) -> bool:
    column = plc.Column.from_arrow(sample)
    ours, theirs = call_for(job)(column), call_in_cudf(job)(column)
    parts = (
        (ours.children(), theirs.columns()) if job.operation == "extract" else ([ours], [theirs])
    )
    values = [[part.to_arrow().to_pylist() for part in side] for side in parts]
    return values[0] == values[1]


def race(job: Job, megabytes: float) -> float | None:
    """Prints a row, and returns Harrow's lead."""
    distinct = min(megabytes, DISTINCT_MEGABYTES)
    part = corpus.generated_column(job.text, distinct)
    try:
        problem = None if agree(job, part[:SAMPLE_ROWS]) else "differs"
    except (Declined, RuntimeError):
        problem = "refuses"
    if problem:
        print_row(job.name, "-", problem, "-")
        return None
    whole = pa.concat_arrays([part] * round(megabytes / distinct))
    column = plc.Column.from_arrow(whole)
    ours, theirs = (
        float(whole.buffers()[2].size / seconds_for(functools.partial(call, column), 3) / 1e9)
        for call in (call_for(job), call_in_cudf(job))
    )
    print_row(job.name, ours, f"{theirs:.1f}", f"{ours / theirs:.1f}x")
    return ours / theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=500)
    options = parser.parse_args()
    print_row("GB/s", "Harrow", "cuDF", "lead")
    leads = [lead for job in ALL_JOBS if (lead := race(job, options.megabytes))]
    print(f"Lead: {statistics.geometric_mean(leads):.1f}x on mean, {min(leads):.1f}x at worst")


if __name__ == "__main__":
    main()
