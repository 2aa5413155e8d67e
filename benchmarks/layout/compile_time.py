"""Times the compilation of a file that declares, allocates and loops over a wide record."""

import argparse
import subprocess
import time
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
TYPES = ("float", "int", "double")


def source_for(field_count: int, layout: str) -> str:
    names = [f"field{i}" for i in range(field_count)]
    members = " ".join(f"{TYPES[i % len(TYPES)]} {name};" for i, name in enumerate(names))
    return f"""
        #include <harrow/layout/algorithm.hpp>
        #include <harrow/layout/array.hpp>
        using namespace harrow::layout;
        struct Wide {{ {members} }};
        HARROW_RECORD(Wide, {", ".join(names)});
        Wide work(std::size_t count, const Wide& first) {{
          auto records = allocate<Wide, {layout}>(count);
          records[0] = first;
          for_each(records, [](auto record) {{ record.{names[0]} += record.{names[-1]}; }});
          return records[count - 1];
        }}
    """


def seconds_to_compile(compiler: str, source: str) -> float:
    command = [compiler, "-std=c++20", "-O2", f"-I{INCLUDE}", "-xc++", "-c", "-", "-o/dev/null"]
    start = time.perf_counter()
    subprocess.run(command, input=source, text=True, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default="g++")
    parser.add_argument("--fields", type=int, default=100)
    arguments = parser.parse_args()
    for layout in ("AoS", "SoA", "AoSoA<16>"):
        source = source_for(arguments.fields, layout)
        least = min(seconds_to_compile(arguments.compiler, source) for _ in range(3))
        print(f"{layout:10} {least:.2f} s")


if __name__ == "__main__":
    main()
