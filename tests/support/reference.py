"""What each operation must return, worked out with `re`."""

import pyarrow as pa


def _fields(pattern):
    names = {number: name for name, number in pattern.groupindex.items()}
    return {names.get(g, str(g)): g for g in range(1, pattern.groups + 1)}


def _struct(match, unset=None):
    return {
        name: unset if match[group] is None else match[group]
        for name, group in _fields(match.re).items()
    }


def _findall(pattern, row):
    if pattern.groups > 1:
        return [_struct(match, unset="") for match in pattern.finditer(row)]
    return pattern.findall(row)


def _rsplit(pattern, row, maxsplit=0):
    pieces, done = [], 0
    for match in list(pattern.finditer(row))[-maxsplit:]:
        pieces += [row[done : match.start()], *match.groups()]
        done = match.end()
    return [*pieces, row[done:]]


def _replace(pattern, row, replacement, count=0, literal=False):
    return pattern.sub((lambda _: replacement) if literal else replacement, row, count=count)


def _spans(pattern, row):
    return [
        [None if start < 0 else {"start": start, "end": end} for start, end in match.regs]
        for match in pattern.finditer(row)
    ]


OPERATIONS = {
    "contains": lambda pattern, row: pattern.search(row) is not None,
    "match": lambda pattern, row: pattern.match(row) is not None,
    "fullmatch": lambda pattern, row: pattern.fullmatch(row) is not None,
    "count": lambda pattern, row: sum(1 for _ in pattern.finditer(row)),
    "find": lambda pattern, row: match.start() if (match := pattern.search(row)) else -1,
    "findall": _findall,
    "extract": lambda pattern, row: _struct(match) if (match := pattern.search(row)) else None,
    "extract_all": lambda pattern, row: [_struct(match) for match in pattern.finditer(row)],
    "spans": _spans,
    "replace": _replace,
    "split": lambda pattern, row, maxsplit=0: pattern.split(row, maxsplit=maxsplit),
    "rsplit": _rsplit,
}


def expected(pattern, operation, rows, *arguments):
    return [
        None if row is None else OPERATIONS[operation](pattern, row, *arguments) for row in rows
    ]


def calls_for(pattern):
    """Every operation that applies to the pattern, with arguments that reach each of its paths."""
    template = rf"<\g<0>|\{pattern.groups}>" if pattern.groups else r"\g<0>é"
    calls = [(name,) for name in ("contains", "match", "fullmatch", "count", "find", "findall")]
    calls += [("spans",), ("split",), ("split", 1), ("rsplit", 2)]
    calls += [("replace", "-"), ("replace", template), ("replace", "", 1), ("replace", "_", 2)]
    return calls + ([("extract",), ("extract_all",)] if pattern.groups else [])


def column_of(rows):
    """Lone surrogates stand for invalid bytes, as under Python's `surrogateescape`."""
    try:
        return pa.array(rows, pa.string())
    except UnicodeEncodeError:
        return pa.array(as_bytes(rows), pa.binary())


def as_bytes(value):
    if isinstance(value, dict):
        return {name: as_bytes(item) for name, item in value.items()}
    if isinstance(value, list):
        return [as_bytes(item) for item in value]
    return value.encode(errors="surrogateescape") if isinstance(value, str) else value


def assert_same_rows(result, want, rows, context):
    """Names the first row that differs, since the columns can be long."""
    result.validate(full=True)
    got = result.to_pylist()
    if "binary" in str(result.type):
        want = as_bytes(want)
    if got == want:
        return
    assert len(got) == len(want), context
    i = next(i for i in range(len(want)) if got[i] != want[i])
    raise AssertionError(
        f"{context}: row {i} {rows[i]!r:.200}: {got[i]!r:.300} != {want[i]!r:.300}"
    )
