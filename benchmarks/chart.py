"""Draws docs/images/speed.svg from the table of peers in docs/performance.md."""

import math
from html import escape
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parent.parent / "docs"
TABLE = DOCS / "performance.md"
CHART = DOCS / "images/speed.svg"

# Okabe and Ito's colours, which stay apart with every common kind of colour blindness.
COLOURS = ["#000000", "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7"]
WIDTH, LEFT, RIGHT, TOP, ROW_HEIGHT = 860, 225, 70, 74, 20


class Row(NamedTuple):
    job: str
    speeds: dict[str, float]  # in MB/s, of the engines that ran it
    lead: str


def read_table(markdown: str) -> tuple[list[str], list[Row]]:
    """The engines, Harrow first, and the jobs."""
    start = markdown.index("| Job | Harrow | Polars |")
    lines = markdown[start:].split("\n\n")[0].splitlines()
    header, _, *body = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    engines = header[1:-1]
    rows = []
    for job, *cells, lead in body:
        named = zip(engines, (cell.replace(",", "") for cell in cells), strict=True)
        rows.append(Row(job, {name: float(cell) for name, cell in named if cell.isdigit()}, lead))
    return engines, rows


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def _dot(x: float, y: float, engine: int) -> str:
    radius = 5.5 if engine == 0 else 4
    return f'<circle cx="{x:.1f}" cy="{y:.0f}" r="{radius}" fill="{COLOURS[engine]}"/>'


def _line(start: tuple[float, float], end: tuple[float, float], colour: str) -> str:
    path = f"M{start[0]:.1f} {start[1]:.0f}L{end[0]:.1f} {end[1]:.0f}"
    return f'<path d="{path}" stroke="{colour}"/>'


def draw(engines: list[str], rows: list[Row]) -> str:
    speeds = [speed for row in rows for speed in row.speeds.values()]
    low, high = math.log10(min(speeds) / 1.2), math.log10(max(speeds) * 1.2)
    bottom = TOP + ROW_HEIGHT * len(rows)

    def x_of(speed: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * (math.log10(speed) - low) / (high - low)

    title = "MB of text a second on one thread, on a logarithmic scale"
    shapes = [_text(LEFT, 18, title), _text(WIDTH - 14, TOP - ROW_HEIGHT, "Lead", "end")]
    for index, engine in enumerate(engines):
        x = LEFT + 6 + 95 * index
        shapes += [_dot(x, 42, index), _text(x + 10, 42, engine)]
    for tick in (digit * 10**power for power in range(7) for digit in (1, 3)):
        if low <= math.log10(tick) <= high:
            shapes.append(_line((x_of(tick), TOP - 12), (x_of(tick), bottom - 8), "#ddd"))
            shapes.append(_text(x_of(tick), bottom + 4, f"{tick:,}", "middle"))
    for index, row in enumerate(rows):
        y = TOP + ROW_HEIGHT * index
        xs = {engines.index(engine): x_of(speed) for engine, speed in row.speeds.items()}
        shapes += [_text(LEFT - 10, y, row.job, "end"), _text(WIDTH - 14, y, row.lead, "end")]
        shapes.append(_line((min(xs.values()), y), (max(xs.values()), y), "#999"))
        shapes += [_dot(x, y, engine) for engine, x in xs.items()]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 22}" '
            'font-family="sans-serif" font-size="12">',
            f"<title>{title}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    CHART.write_text(draw(*read_table(TABLE.read_text())))
