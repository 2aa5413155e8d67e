"""The stand-ins for cuDF, pylibcudf and RMM have the signatures of the real ones."""

import ast
import subprocess
import sys
import zipfile

import pytest

from support.rapids import STAND_INS

pytestmark = [pytest.mark.slow, pytest.mark.unsanitized]

# From a stand-in's file to those of the wheels that declare the same names.
SOURCES = {
    "cudf/__init__.py": ["cudf/core/series.py", "cudf/core/dataframe.py"],
    "cudf/core/column/column.py": ["cudf/core/column/column.py"],
    "cudf/core/column/string.py": ["cudf/core/column/string.py"],
    "cudf/utils/dtypes.py": ["cudf/utils/dtypes.py"],
    "pylibcudf/__init__.py": ["pylibcudf/column.pyi", "pylibcudf/table.pyi"],
    "rmm/mr.py": ["rmm/pylibrmm/memory_resource/_memory_resource.pyi"],
    "rmm/pylibrmm/stream.py": ["rmm/pylibrmm/stream.pyi"],
}
# Inherited there, or only for the tests.
UNCHECKED = {
    "ListDtype",
    "Series.any",
    "Series.dtype",
    "Series.astype",
    "Series.to_arrow",
    "DataFrame.columns",
}


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    packages = [f"{name}-cu13==26.10.*" for name in ("cudf", "pylibcudf", "rmm")]
    options = ["--no-deps", "--only-binary=:all:", "--platform=manylinux_2_28_x86_64"]
    download = [sys.executable, "-m", "pip", "download", "-q", "--python-version=3.12"]
    subprocess.run([*download, *options, "-d", folder, *packages], check=True)
    for wheel in list(folder.glob("*.whl")):
        zipfile.ZipFile(wheel).extractall(folder)
    return folder


def signatures(path):
    module = ast.parse(path.read_text())
    owners = [
        ("", module),
        *((f"{c.name}.", c) for c in module.body if isinstance(c, ast.ClassDef)),
    ]
    return {
        prefix + node.name: [a.arg for a in node.args.args if a.arg not in ("self", "cls")]
        for prefix, owner in owners
        for node in owner.body
        if isinstance(node, ast.FunctionDef)
        and (not node.name.startswith("_") or prefix + node.name == "Stream.__init__")
    }


@pytest.mark.parametrize("stand_in", SOURCES)
def test_signatures(wheels, stand_in):
    real = {k: v for source in SOURCES[stand_in] for k, v in signatures(wheels / source).items()}
    ours = {k: v for k, v in signatures(STAND_INS / stand_in).items() if k not in UNCHECKED}
    assert ours
    assert ours == {name: real.get(name) for name in ours}
