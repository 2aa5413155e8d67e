"""Writes synthetic Caliper profiles and Nsight Compute reports. Nothing in them was measured."""

import json
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

HOST = "scale#sum#cupti.host.duration"
GPU = "scale#cupti.activity.duration"
DURATION = "gpu__time_duration.sum"
API = "cudaLaunchKernel"

Value = float | int | str
IMMEDIATE, HIDDEN, NESTED, GLOBAL = 1, 128, 256, 512
TYPES = {int: 1, str: 3, float: 5}


class Profile:
    """A .cali file as Caliper's cuda-activity-profile lays it out."""

    def __init__(self, **metadata: Value) -> None:
        self.lines: list[str] = []
        self.metadata = {"origin": "synthetic", **metadata}
        self._nodes: dict[tuple[int, str, int | None], int] = {}

    def node(self, attribute: int, data: Value, parent: int | None) -> int:
        key = (attribute, str(data), parent)
        if key not in self._nodes:
            self._nodes[key] = 12 + 2 * len(self._nodes)  # real ids have gaps too
            above = "" if parent is None else f",parent={parent}"
            self.lines.append(
                f"__rec=node,id={self._nodes[key]},attr={attribute},data={escape(data)}{above}"
            )
        return self._nodes[key]

    def attribute(self, name: str, kind: type, flags: int) -> int:
        description = TYPES[kind]
        if name in (HOST, GPU):
            alias = "time" if name == HOST else "time (gpu)"
            description = self.node(self.attribute("attribute.unit", str, 0), "sec", description)
            description = self.node(self.attribute("attribute.alias", str, 0), alias, description)
        return self.node(8, name, self.node(10, flags, description))

    def add(
        self, path: str | Sequence[str], values: Mapping[str, Value], kernel: str | None = None
    ) -> "Profile":
        """A record. A path in one string is split at spaces."""
        node = None
        if kernel is not None:
            node = self.node(self.attribute("cupti.kernel.name", str, 0), kernel, None)
        for name in path.split() if isinstance(path, str) else path:
            attribute = "cupti.runtimeAPI" if name.startswith("cuda") else "region"
            node = self.node(self.attribute(attribute, str, NESTED), name, node)
        ids = [self.attribute(name, type(value), IMMEDIATE) for name, value in values.items()]
        self.lines.append(
            f"__rec=ctx{'' if node is None else f',ref={node}'},attr={'='.join(map(str, ids))}"
            f",data={'='.join(map(escape, values.values()))}"
        )
        return self

    def kernel(self, region: str, name: str, seconds: float = 1.0) -> "Profile":
        return self.add(f"{region} {API}", {GPU: seconds}, name)

    def __bytes__(self) -> bytes:
        node = None
        for name, value in self.metadata.items():
            node = self.node(self.attribute(name, type(value), GLOBAL), value, node)
        text = "\n".join([*self.lines, f"__rec=globals,ref={node}\n"])
        return text.encode(errors="surrogateescape")


def json_split(rows: Sequence[tuple[str, Mapping[str, Value]]], **metadata: str) -> str:
    """Caliper's json-split, with each row on a line of its own from the second on."""
    columns = list(rows[0][1])
    nodes: list[dict[str, Value]] = []
    lines = []
    for path, values in rows:
        above: dict[str, int] = {}
        for name in path.split():
            node: dict[str, Value] = {"label": name, "column": "path", **above}
            if node not in nodes:
                nodes.append(node)
            above = {"parent": nodes.index(node)}
        lines.append(json.dumps([*map(values.get, columns), above.get("parent")]))
    about = [
        {"is_value": True, **({"attribute.unit": "sec"} if "time" in n else {})} for n in columns
    ]
    rest = {
        "columns": [*columns, "path"],
        "column_metadata": [*about, {"is_value": False}],
        "nodes": nodes,
        **metadata,
        "origin": "synthetic",
    }
    return '{"data": [\n' + ",\n".join(lines) + "\n], " + json.dumps(rest)[1:]


def escape(value: Value) -> str:
    text = str(value)
    for special in "\\,=":
        text = text.replace(special, "\\" + special)
    return text.replace("\n", "\\n")


def varint(number: int) -> bytes:
    encoded = bytearray()
    while number >= 0x80:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*encoded, number])


def message(*fields: tuple[int, Value | bytes]) -> bytes:
    """Protocol Buffers, with the wire type taken from each value's type."""
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts.append(varint(number << 3) + varint(value))
        elif isinstance(value, float):
            parts.append(varint(number << 3 | 1) + struct.pack("<d", value))
        else:
            data = value if isinstance(value, bytes) else value.encode(errors="surrogateescape")
            parts.append(varint(number << 3 | 2) + varint(len(data)) + data)
    return b"".join(parts)


def framed(data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + data


HEADER = b"NVR\0" + framed(message((1, 7)))


def block(payload: Sequence[bytes], *header: tuple[int, Value | bytes]) -> bytes:
    data = b"".join(map(framed, payload))
    return framed(message(*header, (5, len(data)))) + data


def nvtx_stack(domain: int, names: Iterable[str]) -> bytes:
    return message((1, domain), *((3, message((1, name))) for name in names))


@dataclass
class Launch:
    mangled: str
    demangled: str = ""
    nvtx: str | Sequence[str] | None = ""  # None is a launch profiled without --nvtx
    metrics: Mapping[str, Value] = field(default_factory=lambda: {DURATION: 1000.0})
    extra: bytes = b""

    def encode(self, names: dict[str, int]) -> bytes:
        thread = 41
        fields: list[tuple[int, Value | bytes]] = [
            (1, thread),
            (5, self.mangled),
            (7, self.demangled),
            (10, message((1, 64), (2, 2), (3, 1))),
            (11, message((1, 128), (2, 1), (3, 1))),
        ]
        for name, value in self.metrics.items():
            held = message(({str: 1, float: 3, int: 5}[type(value)], value))
            fields.append((13, message((1, names.setdefault(name, len(names))), (2, held))))
        if self.nvtx is not None:
            ranges = self.nvtx.split() if isinstance(self.nvtx, str) else self.nvtx
            idle = message((1, thread + 1), (2, nvtx_stack(0, ["another thread"])))
            own = message(
                (1, thread), (2, nvtx_stack(7, ["a library"])), (2, nvtx_stack(0, ranges))
            )
            fields.append((21, message((2, idle), (2, own))))
        return message(*fields) + self.extra


def report(launches: Iterable[Launch]) -> bytes:
    """An .ncu-rep file. The metrics' names come in its last block, after the launches."""
    names: dict[str, int] = {}
    blocks = [block([launch.encode(names)], (2, 1)) for launch in launches]
    table = message(*((1, name) for name in names))
    session = message((7, "synthetic"), (8, message((1, "Nsight Compute Target"), (2, "0.1"))))
    return b"".join([HEADER, *blocks, block([], (3, session), (4, table))])


def compressed(data: bytes, frames: int = 3) -> bytes:
    size = len(data) // frames + 1
    pieces = (data[start : start + size] for start in range(0, len(data), size))
    return b"".join(pa.compress(piece, "zstd", asbytes=True) for piece in pieces)
