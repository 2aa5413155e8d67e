"""Random patterns in the dialects other than Python's, compared with their real engines."""

import harrow
from support import engines, generate, oracles
from support.generate import Piece

# Nothing beyond U+FFFF, which Java cuts in two in a lookbehind.
ALPHABETS = [
    "aabbc  1A_.\n",
    "ab",
    "aab \r\n\n\x85\u2028\x0b",
    "aab 1_éÉжßẞ中٣²\u2003iIİıkK\u212asſ\u0301\u0301\ufe0f",
]
_COMMON = r"""
    . . \w \W \d \D \s \S [ab] [a-c] [^a] [^b\n] [а-я] [^é] [\d.] [^\w\s] [A-Z] [i-s] \pL \p{Lu}
    \P{Ll} [^\p{Lu}] \x41 \x{e9} []a] [a-] \t \r \n \v
"""
CLASSES = {
    "re2": _COMMON + r"[[:alpha:]] [[:^upper:]] \p{Latin} \p{^Han} [\d-a] \101 \pC",
    "rust": _COMMON
    + r"""[[:alpha:]] [[:^upper:]] \p{Latin} \p{Alphabetic} \p{Lowercase} [\w--a] [a-z&&[^b]]
        [[ab]~~[bc]] [^[^a]b] \p{sc!=Han} \u0041 (?-u:\w) (?-u:[a-k])""",
    "java": _COMMON
    + r"""\p{Alpha} \p{Lower} \p{Punct} \p{IsLatin} \p{IsAlphabetic} \p{InCyrillic} \h \V \R \R
        [a-z&&[^b]] [^a[b]] [\w&&\D] \p{javaLowerCase} \u0041 \0101 \cJ [ßıa]""",
}
ASSERTIONS = {
    "re2": r"^ $ \b \b \B \A \z (?m:^) (?m:$)",
    "rust": r"^ $ \b \b \B \A \z (?m:^) (?m:$) \< \> \b{start-half} \b{end-half} (?-u:\b)",
    "java": r"^ $ \b \b \B \A \z \Z (?m:^) (?m:$)",
}
FLAGS = {
    "re2": ["i", "m", "s", "U", "ms"],
    "rust": ["i", "m", "s", "U", "mR"],
    "java": ["i", "iu", "m", "s", "U", "iU", "md"],
}
_SIGNS = r"""
    a a b c - - ] [ [ ] ^ $ ( ( ) ) | * + ? { } {1} {,2} {1,2} {02} , 0 1 2 \ \\ . & && ~~ -- : #
    [:alpha:] [^ (?: (?i) (?x) (?x) (?-x) (?<n> (?P<n> \Q \E \Q \E \d \v \b \p \pL {L} \x \x4 \0 \1
    \u00 \c \< \k<n> < > = ! _
"""
SIGNS = [*_SIGNS.split(), " ", " ", "\n"]


class Generator(generate.Generator):
    def __init__(self, rng, dialect):
        super().__init__(rng)
        self.dialect = dialect
        self.alphabet = rng.choice(ALPHABETS)
        self.assertions = ASSERTIONS[dialect].split()
        self.looks_around &= dialect == "java"
        self.refers_back &= dialect == "java"

    def pattern(self):
        piece = super().pattern()
        flags = f"(?{self.rng.choice(FLAGS[self.dialect])})" * (self.rng.random() < 0.4)
        return Piece(flags + generate.for_harrow(piece.text), piece.example)

    def character(self):
        if self.rng.random() < 0.5:
            letter = self.rng.choice(self.alphabet)
            return Piece(letter.replace(".", r"\."), lambda: letter)
        text = self.rng.choice(CLASSES[self.dialect].split())
        return Piece(text, lambda: self.rng.choice(self.alphabet))

    def one_width(self, width):
        if self.rng.random() < 0.6:
            return super().one_width(width)
        return self.arms(0)

    def reference(self, depth):
        number, body = self.rng.choice(list(self.closed_groups.items()))
        return Piece(rf"(?:\{number})", body.example)

    def rows(self, piece, count):
        def noise():
            return "".join(self.rng.choices(self.alphabet, k=self.rng.randint(0, 5)))

        makers = [noise, piece.example, piece.example]
        return [""] + [
            "".join(self.rng.choice(makers)()[:12] for _ in range(self.rng.randint(1, 3)))
            for _ in range(count - 1)
        ]


def structured(rng, dialect):
    generator = Generator(rng, dialect)
    piece = generator.pattern()
    return piece.text, generator.rows(piece, 16)


def jumbled(rng, _dialect):
    """Signs in any order, for the corners of the syntax."""
    signs = rng.choices(SIGNS, k=rng.randint(1, 8))
    text = rng.choice(["{}", "{}", "[{}]", "(?x)[{}]", "(?x)a{}"]).format("".join(signs))
    letters = [*"".join(signs), *"abAB1\x01\x0b"]
    return text, [text, *letters, *("".join(rng.choices(letters, k=6)) for _ in range(8))]


def looping(rng, _dialect):
    """Loops whose bodies can match nothing."""

    def item(depth):
        if depth == 0 or rng.random() < 0.4:
            atom = rng.choice(["a", "a", "b", "b", "[ab]", "c", r"\b", "$"])
        else:
            shared = item(0) * (rng.random() < 0.15)
            arms = (shared + sequence(depth - 1, 0) for _ in range(rng.choice([1, 1, 2, 2, 3])))
            atom = rng.choice(["(", "(?:"]) + "|".join(arms) + ")"
        repeat = rng.choice(["", "", "*", "*", "+", "?", "{0,2}", "{2}", "{2,}", "{1,3}"])
        return atom + repeat + "?" * (bool(repeat) and rng.random() < 0.25)

    def sequence(depth, least):
        return "".join(item(depth) for _ in range(rng.randint(least, 2)))

    rows = ["".join(rng.choices("aaabbc ", k=rng.randint(0, 7))) for _ in range(24)]
    return sequence(rng.randint(1, 3), 1), rows


def exact_groups(pattern, groups):
    def is_exact(group):
        try:
            pattern.extract([""], group)
        except ValueError as error:
            if "not supported" not in str(error):
                raise
            return False
        return True

    return [group for group in groups if is_exact(group)]


def compare(dialect, text, rows, chosen_engines):
    """Returns "same", "refused" by Harrow, or "invalid" for the real engine."""
    oracle = oracles.ENGINES[dialect]
    try:
        pattern = harrow.Pattern(text, dialect=dialect)
    except harrow.PatternError:
        return "invalid" if oracle(text, "", rows) is None else "refused"
    groups = range(1, pattern.groups + 1)
    exact = exact_groups(pattern, groups)
    wanted = oracle(text, oracles.template_of(dialect, exact[:9]), rows)
    if wanted is None:
        return "invalid"
    if len(exact) < len(groups):
        del wanted["spans",]
    engines.check_calls(pattern, rows, wanted, chosen_engines)
    return "same"
