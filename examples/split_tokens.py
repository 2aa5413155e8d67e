"""Cuts text into the pieces that a byte-pair tokenizer is trained on, and counts them.

Usage: python split_tokens.py FILE
"""

import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import pyarrow as pa

import harrow

PIECE = harrow.compile(
    r"""
      ['’](?i:ll|re|ve|[dmst])\b
    | [ ]?[\p{L}\p{M}]+
    | \p{N}{1,3}
    | [ ]?[^\s\p{L}\p{M}\p{N}]+
    | \s+(?!\S)   # leaves the last space to the word that follows
    | \s
    """,
    harrow.VERBOSE,
)
LINES_AT_ONCE = 100_000


def count_pieces(path: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    with path.open(encoding="utf-8") as file:
        while lines := list(islice(file, LINES_AT_ONCE)):
            pieces, numbers = PIECE.findall(pa.array(lines)).flatten().value_counts().flatten()
            counts.update(dict(zip(pieces.to_pylist(), numbers.to_pylist(), strict=True)))
    return counts


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for piece, count in count_pieces(Path(sys.argv[1])).most_common(20):
        print(f"{count:9}  {piece!r}")
