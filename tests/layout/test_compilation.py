"""What only a compiler can show: its errors, its limits and the code that it makes."""

import platform
import re
import struct
import subprocess
from collections import Counter

import pytest

from layout.toolchain import ROOT, WARNINGS, build, compile_with

COMPILERS = ["g++", "clang++-19"]
HERE = ROOT / "tests" / "layout"

PROGRAM = """
#include <harrow/layout/array.hpp>
using namespace harrow::layout;
struct Particle {{ float x, y; int id; }};
{record};
int main() {{
  auto particles = allocate<Particle, SoA>(3);
  {statement};
}}
"""
RECORD = "HARROW_RECORD(Particle, x, y, id)"


def complaints(compiler, record=RECORD, statement="particles[0].x = 1"):
    source = PROGRAM.format(record=record, statement=statement)
    result = compile_with(compiler, "-fsyntax-only", "-xc++", "-", source=source)
    assert result.returncode != 0
    return result.stderr


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(
    ("fields", "cause"), [("x, y, idd", "idd"), ("x, y", r"decomposes into 3|binds to 3")]
)
def test_a_wrong_list_of_fields_is_one_short_error(compiler, fields, cause):
    text = complaints(compiler, record=f"HARROW_RECORD(Particle, {fields})")
    assert text.count("error:") == 1
    assert re.search(cause, text)
    assert len(text.splitlines()) <= 30


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"record": ""}, "needs HARROW_RECORD"),
        ({"statement": "particles[0].idd = 1"}, "has no member named 'idd'"),
        ({"statement": "particles.view().as_const()[0].x = 1"}, "read-only"),
        ({"statement": "float x[3]; view_of<Particle, SoA>(3, x)"}, "one pointer for each block"),
    ],
)
def test_the_first_error_names_the_mistake(mistake, cause):
    errors = [line for line in complaints("g++", **mistake).splitlines() if "error:" in line]
    assert cause in errors[0]


def test_a_record_may_have_256_fields(tmp_path):
    names = ", ".join(f"f{i}" for i in range(256))
    source = f"""
        #include <harrow/layout/array.hpp>
        struct Wide {{ int {names}; }};
        HARROW_RECORD(Wide, {names});
        int main() {{
          auto records = harrow::layout::allocate<Wide, harrow::layout::SoA>(2);
          records[1].f255 = 42;
          records[0] = records[1];
          return records[0].f255 + records[0].f254;
        }}
    """
    build("g++", "-xc++", "-", "-o", tmp_path / "wide", source=source)
    assert subprocess.run([tmp_path / "wide"], timeout=60, check=False).returncode == 42


def test_clang_builds_and_runs_the_example(tmp_path):
    example = ROOT / "examples" / "layout" / "nbody.cpp"
    build("clang++-19", "-O2", *WARNINGS, example, "-pthread", "-o", tmp_path / "nbody")
    assert subprocess.run([tmp_path / "nbody"], timeout=60, check=False).returncode == 0


@pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86 assembly")
@pytest.mark.parametrize("compiler", COMPILERS)
def test_loops_vectorise_on_every_plain_layout(compiler):
    assembly = build(
        compiler, "-O2", "-DNDEBUG", *WARNINGS, "-S", "-o-", HERE / "vectorised_loops.cpp"
    )
    functions = dict(re.findall(r"^(_Z[\w.]+):(.*?)\.cfi_endproc", assembly, re.M | re.S))

    def multiplies_vectors(name):
        code = functions.get(name, "")
        callees = re.findall(r"(?:callq?|jmp)\s+(_Z[\w.]+)", code)
        return "mulps" in code or any(map(multiplies_vectors, callees))

    loops = [name for name in functions if re.fullmatch(r"_ZN5Loops\w+", name)]
    assert len(loops) == 7 * 3
    assert [name for name in loops if not multiplies_vectors(name)] == []


PROBES = """
#include <harrow/layout/restrict.hpp>
#include <harrow/layout/simd.hpp>
using namespace harrow::layout;
struct Particle { float x, y; int id; };
HARROW_RECORD(Particle, x, y, id);
using Particles = View<Particle, LAYOUT>;
const auto reread = [](auto a, auto b) { a[0].id = 1000; b[0].id = 2; return a[0].id + 234; };
"""


def assembly_of(compiler, layout, function):
    options = ["-O2", "-DNDEBUG", f"-DLAYOUT={layout}", *WARNINGS]
    return build(compiler, *options, "-S", "-o-", "-xc++", "-", source=PROBES + function)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("layout", ["AoS", "SoA", "AoSoA<8>"])
def test_restrict_spares_a_load(compiler, layout):
    function = "int f(Particles a, Particles b) {{ return {}a, b); }}"
    assert "1234" in assembly_of(compiler, layout, function.format("with_restrict(reread, "))
    assert "1234" not in assembly_of(compiler, layout, function.format("reread("))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86 assembly")
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(("layout", "gathers"), [("SoA", False), ("AoS", True)])
def test_lanes_are_gathered_only_where_they_lie_apart(compiler, layout, gathers):
    function = """void f(Particles v, int i) {
        auto p = simd_at<4>(v, i); p.x = sqrt(p.y); (void)reread; }"""
    assembly = assembly_of(compiler, layout, function)
    assert "sqrtps" in assembly
    assert ("movss" in assembly) == gathers


def kernels_in(cubin):
    """The machine code of each kernel, by name, from the sections of the ELF file."""
    (table,) = struct.unpack_from("<Q", cubin, 0x28)
    entry_size, count, names_index = struct.unpack_from("<HHH", cubin, 0x3A)
    sections = [struct.unpack_from("<I20xQQ", cubin, table + i * entry_size) for i in range(count)]
    names = sections[names_index][1]
    for name_offset, start, size in sections:
        name = cubin[names + name_offset : cubin.index(0, names + name_offset)].decode()
        if name.startswith(".text."):
            yield name, cubin[start : start + size]


def opcodes(machine_code):
    """An sm_90 instruction has 128 bits, of which the lowest 12 say what it does."""
    return Counter(word & 0xFFF for (word,) in struct.iter_unpack("<Q8x", machine_code))


def test_cuda_kernels_are_the_same_instructions_through_views_and_by_hand(tmp_path):
    source = ROOT / "src" / "stream" / "cuda_device.cu"
    cubin = tmp_path / "kernels.cubin"
    build(
        "nvcc", "-O3", "-DNDEBUG", "-arch=sm_90", "-cubin", f"-I{ROOT / 'src'}", source, "-o", cubin
    )
    code = {"view": {}, "raw": {}}
    for name, instructions in kernels_in(cubin.read_bytes()):
        if found := re.search(r"(view|raw)_kernelI(.*?LayoutE\d)", name):
            code[found[1]][found[2]] = instructions
    assert len(code["view"]) == 7 * 3 * 2
    assert len(set(code["view"].values())) == len(code["view"])
    for kernel, view in code["view"].items():
        if re.search(r"KernelE4E.LNS0_6LayoutE1", kernel):
            # In Dot on SoA, nvcc orders the same instructions differently.
            assert opcodes(view) == opcodes(code["raw"][kernel]), kernel
        else:
            assert view == code["raw"][kernel], kernel
