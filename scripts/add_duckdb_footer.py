"""Append the metadata that makes a shared library an extension of DuckDB's.

Usage: add_duckdb_footer.py FILE VERSION SYSTEM PROCESSOR
"""

import sys
from pathlib import Path

C_INTERFACE = "v1.2.0"
FORMAT = "4"
FIELD_BYTES = 32
SIGNATURE_BYTES = 256


def main() -> None:
    file, version, system, processor = sys.argv[1:]
    platform = ("osx_" if system == "Darwin" else "linux_") + {
        "x86_64": "amd64",
        "aarch64": "arm64",
    }.get(processor, processor)
    fields = ["", "", "", "C_STRUCT", f"v{version}", C_INTERFACE, platform, FORMAT]
    with Path(file).open("ab") as library:
        library.writelines(field.encode().ljust(FIELD_BYTES, b"\0") for field in fields)
        library.write(bytes(SIGNATURE_BYTES))


if __name__ == "__main__":
    main()
