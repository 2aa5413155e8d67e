"""Patterns and rows on which the dataframe libraries' engines differ from one another."""

import random

from support import dialects

ROWS = [
    *["", None, "a", "ab\n", "\nb a", "aaa", "Aa1 ²٣ é_É", "İıſK ß", "a\r\nb\x1c\x0b"],
    *[
        "e\u0301 😀 x.y",
        "$1 \\1 a|b",
        "GET /a?b=1 200",
        "a row that is too long to be inline: b=22",
    ],
]
PATTERNS = [
    *["a", "(a)|(b)", r"(?P<key>\w)=(?P<value>\d+)", r"(\w+)", r"(\d)", r"\s", "(.)", "(?i)(i)"],
    *["^(a)", "(b)$", r"\b(\w)", "(a*)", "(?m)^", r"\Qx.y\E", "[a&&b]", "a{,2}", "(?<n>a)"],
    *["(?<=a)(b)", r"(a)\1", "a++", "[[:alpha:]]", r"\p{Lu}", "(", "(?P<a>x)?(?P<b>y)"],
]


def cases(dialect, count):
    """The fixed patterns, and as many generated ones with rows made for them."""
    rng = random.Random(count)
    made = [dialects.structured(rng, dialect) for _ in range(count)]
    # RE2's \B cuts characters in two, and the libraries then fail in ways of their own.
    made = [(pattern, [*rows, None]) for pattern, rows in made if r"\B" not in pattern]
    return [(pattern, ROWS) for pattern in PATTERNS] + made


def outcome(call, *arguments):
    """The result, or the type of the error."""
    try:
        return call(*arguments)
    except Exception as error:
        return type(error)
