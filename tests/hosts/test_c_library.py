import subprocess
import sys

import pytest

pytestmark = pytest.mark.unsanitized

# The result and Harrow's threads outlive the handle of the library.
UNLOADS = r"""
import ctypes, _ctypes, sys
import pyarrow as pa

class Text(ctypes.Structure):
    _fields_ = [("data", ctypes.c_char_p), ("size", ctypes.c_size_t)]

class Request(ctypes.Structure):
    _fields_ = [("size", ctypes.c_size_t), ("operation", ctypes.c_char_p)]

for _ in range(3):
    library = ctypes.CDLL(sys.argv[1])
    pattern, prepared = ctypes.c_void_p(), ctypes.c_void_p()
    request = Request(ctypes.sizeof(Request), b"count")
    schema, column, out_schema, out = structs = [ctypes.create_string_buffer(128) for _ in range(4)]
    addresses = [ctypes.addressof(struct) for struct in structs]
    pa.array(["a row of text"] * 200_000)._export_to_c(addresses[1], addresses[0])
    assert library.harrow_compile(Text(b"o", 1), None, ctypes.byref(pattern)) == 0
    assert library.harrow_prepare(pattern, ctypes.byref(request), ctypes.byref(prepared)) == 0
    assert library.harrow_run(prepared, schema, column, None, out_schema, out) == 0
    library.harrow_pattern_free(pattern)
    library.harrow_prepared_free(prepared)
    _ctypes.dlclose(library._handle)
    print(pa.Array._import_from_c(addresses[3], addresses[2]).sum())
"""


@pytest.fixture
def library(harrow_program):
    return harrow_program.parent / "src/hosts/libharrow.so"


def test_it_is_safe_to_unload(library):
    output = subprocess.check_output([sys.executable, "-c", UNLOADS, library], text=True)
    assert output.split() == ["400000"] * 3


def test_it_exports_its_interface_alone(library):
    names = subprocess.check_output(
        ["nm", "-D", "--defined-only", "-j", library], text=True
    ).split()
    assert "harrow_run" in names
    assert [name for name in names if not name.startswith("harrow_")] == []
