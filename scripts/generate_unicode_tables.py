"""Write src/regex/syntax/unicode_tables.inc from the Unicode Character Database.

Usage: generate_unicode_tables.py [FOLDER]   (default: where Debian's unicode-data installs it)
"""

import re
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

OUTPUT = Path(__file__).resolve().parent.parent / "src/regex/syntax/unicode_tables.inc"
CODE_POINTS = 0x110000
UPPER, LOWER = 12, 13  # fields of UnicodeData.txt
BINARY_PROPERTY_FILES = [
    "PropList.txt",
    "DerivedCoreProperties.txt",
    "emoji/emoji-data.txt",
    "extracted/DerivedBinaryProperties.txt",
]


def records(file: Path) -> Iterator[list[str]]:
    for line in file.read_text("utf-8").splitlines():
        if content := line.partition("#")[0].strip():
            yield [field.strip() for field in content.split(";")]


def points_of(span: str) -> range:
    first, _, last = span.partition("..")
    return range(int(first, 16), int(last or first, 16) + 1)


def property_values(file: Path, default: str) -> list[str]:
    values = [default] * CODE_POINTS
    for span, value in records(file):
        for point in points_of(span):
            values[point] = value
    return values


def simple_cases(folder: Path, field: int) -> dict[int, int]:
    characters = records(folder / "UnicodeData.txt")
    return {int(fields[0], 16): int(fields[field], 16) for fields in characters if fields[field]}


def case_orbits(folder: Path) -> list[list[int]]:
    """Characters that `re` takes as equal: one lower case, or lower cases of one upper case."""
    lower = simple_cases(folder, LOWER)
    upper = {point: f"{capital:04X}" for point, capital in simple_cases(folder, UPPER).items()}
    for point, _, _, full_upper, condition, *_ in records(folder / "SpecialCasing.txt"):
        if not condition:
            upper[int(point, 16)] = full_upper
    orbits: dict[str, list[int]] = defaultdict(list)
    for cased in sorted({*lower, *upper, *lower.values()}):
        small = lower.get(cased, cased)
        orbits[upper.get(small, f"{small:04X}")].append(cased)
    return [orbit for orbit in orbits.values() if len(orbit) > 1]


def array(kind: str, name: str, items: Iterable[str]) -> str:
    body = textwrap.fill(" ".join(f"{item}," for item in items), 100, break_long_words=False)
    return f"constexpr {kind} {name}[] = {{\n{body}\n}};\n"


def loose(name: str) -> str:
    return re.sub("[ _-]", "", name).lower()


def braced(names: list[str]) -> str:
    return '{"' + '","'.join(names) + '"}'


def pairs(name: str, items: Iterable[tuple[int, int]], kind: str = "CaseLink") -> str:
    return array(kind, name, (f"{{0x{a:X},0x{b:X}}}" for a, b in items))


def property_tables(name: str, values: list[str], aliases: list[list[str]]) -> str:
    """A run starts where the value changes. Values are numbered by their place among the names."""
    number = {loose(alias): i for i, names in enumerate(aliases) for alias in names}
    runs = (
        f"{{0x{point:X},{number[loose(value)]}}}"
        for point, value in enumerate(values)
        if point == 0 or value != values[point - 1]
    )
    return array("ValueNames", f"k{name}Names", map(braced, aliases)) + array(
        "Run", f"k{name}Runs", runs
    )


def binary_tables(folder: Path, categories: list[str], category_names: list[list[str]]) -> str:
    """A property is the categories that mostly have it, and the ranges that are exceptions."""
    members: dict[str, set[int]] = defaultdict(set)
    for file in BINARY_PROPERTY_FILES:
        for span, name in records(folder / file):
            members[name].update(points_of(span))
    aliases = {names[1]: names for names in records(folder / "PropertyAliases.txt")}
    by_category: dict[str, set[int]] = defaultdict(set)
    for point, category in enumerate(categories):
        by_category[category].add(point)
    properties = []
    exceptions: list[tuple[int, int]] = []
    for points in members.values():
        counts = Counter(categories[point] for point in points)
        usual = {name for name, count in counts.items() if 2 * count > len(by_category[name])}
        odd = points ^ set().union(*(by_category[name] for name in usual))
        firsts = sorted(point for point in odd if point - 1 not in odd)
        lasts = sorted(point for point in odd if point + 1 not in odd)
        mask = sum(1 << i for i, names in enumerate(category_names) if names[0] in usual)
        properties.append(f"{{0x{mask:X},{len(exceptions)},{len(firsts)}}}")
        exceptions += list(zip(firsts, lasts, strict=True))
    return (
        array("ValueNames", "kBinaryNames", (braced(aliases[name]) for name in members))
        + array("BinaryProperty", "kBinaryProperties", properties)
        + pairs("kBinaryExceptions", exceptions, "CharRange")
    )


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/unicode")
    version = re.findall(r"\d+\.\d+\.\d+", (folder / "Scripts.txt").read_text("utf-8"))[0]
    aliases = defaultdict(list)
    for name, *names in records(folder / "PropertyValueAliases.txt"):
        aliases[name].append(names)
    categories = property_values(folder / "extracted/DerivedGeneralCategory.txt", "Cn")
    scripts = property_values(folder / "Scripts.txt", "Unknown")
    blocks = property_values(folder / "Blocks.txt", "No_Block")
    ages = property_values(folder / "DerivedAge.txt", "NA")
    versions = sorted(aliases["age"], key=lambda names: float(names[0].replace("NA", "inf")))
    links = sorted(
        (point, orbit[(i + 1) % len(orbit)])
        for orbit in case_orbits(folder)
        for i, point in enumerate(orbit)
    )
    OUTPUT.write_text(
        f"// Generated by scripts/{Path(__file__).name} from Unicode {version}. Do not edit.\n"
        "// The data is copyright Unicode, Inc.: see NOTICE.\n"
        + property_tables("Category", categories, aliases["gc"])
        + property_tables("Script", scripts, aliases["sc"])
        + property_tables("Block", blocks, aliases["blk"])
        + property_tables("Age", ages, versions)
        + binary_tables(folder, categories, aliases["gc"])
        + pairs("kCaseLinks", links)
        + pairs("kLowerCases", simple_cases(folder, LOWER).items(), "CaseMapping")
        + pairs("kUpperCases", simple_cases(folder, UPPER).items(), "CaseMapping")
    )


if __name__ == "__main__":
    main()
