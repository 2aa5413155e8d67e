"""A pytest plugin that writes each test's outcome to a file, with or without `accelerate`."""

import json
from pathlib import Path

import harrow

outcomes = {}
calls = harrow.Acceleration(always=True)


def pytest_addoption(parser):
    parser.addoption("--record", type=Path)
    parser.addoption("--accelerate", action="store_true")


def pytest_configure(config):
    global calls
    if config.option.accelerate:
        calls = harrow.accelerate(always=True)


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        outcomes[report.nodeid] = report.outcome


def pytest_unconfigure(config):
    counts = {"taken": calls.taken.total(), "left": calls.left.total()}
    config.option.record.write_text(json.dumps({"tests": outcomes, **counts}))
