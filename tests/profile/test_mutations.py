"""Damaged files give a result or an error that says where, under the sanitizers too.

tests/fuzz/profiles.cpp is the coverage-guided counterpart.
"""

import random
import re
from pathlib import Path

import pytest

from support.profile_files import DURATION, HOST, Launch, Profile, compressed, json_split, report

LINES = Path(__file__).with_name("kernel_names.tsv").read_text().splitlines()
KERNELS = [line.split("\t") for line in LINES[2::9]]


def profile():
    made = Profile(size=8)
    for rank, (_, _, name, _) in enumerate(KERNELS):
        made.add("main step", {"mpi.rank": rank, HOST: 0.5, "count": 2}).kernel("main", name)
    return bytes(made)


METRICS = {DURATION: 5.0, "dram__bytes.sum": 7, "device__attribute_display_name": "GPU"}
PROFILE = profile()
REPORT = report(Launch(symbol, name, "main", METRICS) for symbol, name, _, _ in KERNELS)
EXPORT = "".join(
    [
        f'"ID","x:Push/Pop_Range:y","Kernel Name","Grid Size","{DURATION}"\n"","","","","us"\n',
        *(
            f'"0","1  ""<default domain>:main:a:b:c:d:e:f"" ","{name}","(1, 2, 3)","1,234.5"\n'
            for _, name, _, _ in KERNELS
        ),
    ]
).encode()
SUMMARY = (
    '"Kernel Name","Invocations","Metric Name","Metric Unit","Minimum","Maximum","Average"\n'
    f'"k","4","Duration ({DURATION})","us","1","3","2"\n'
).encode()
SPLIT = json_split([("main step", {"mpi.rank": 1, "time": 0.5}), ("main", {"time": 2})]).encode()


def mutate(data, numbers):
    changed = bytearray(data)
    for _ in range(numbers.choice([1, 1, 2, 5])):
        at, source = numbers.randrange(len(changed)), numbers.randrange(len(data))
        piece = numbers.choice([numbers.randbytes(1), data[source : source + numbers.randrange(9)]])
        changed[at : at + numbers.choice([len(piece), 0, 3])] = piece
    return bytes(changed)


@pytest.mark.parametrize(
    "original",
    [PROFILE, SPLIT, REPORT, compressed(REPORT), EXPORT, SUMMARY],
    ids=["cali", "json", "rep", "repz", "csv", "summary"],
)
def test_mutations(load, original):
    numbers = random.Random(1)
    loaded, errors = 0, []
    for _ in range(400):
        changed = mutate(original, numbers)
        try:
            runs = load(changed, REPORT) if original in (PROFILE, SPLIT) else load(PROFILE, changed)
        except ValueError as error:
            errors.append(str(error))
            continue
        loaded += 1
        for table in (runs.nodes(), runs.launches(), runs.unmatched(), runs.metadata()):
            table.validate(full=True)
        assert not re.search(
            "[\x00-\x09\x0b-\x1f\x7f-\x9f]", runs.tree() + runs.why(0) + runs.html()
        )
    assert loaded
    assert errors
    assert [e for e in errors if not re.match(r"(input|report).*: (line|offset) \d+: ", e)] == []
