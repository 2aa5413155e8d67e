"""Random patterns, each with a way to make texts that it probably matches."""

import re
from collections.abc import Callable
from dataclasses import dataclass

ASCII = "aabbc  1A_.\n"
# Two, three and four bytes long; letters, a digit, a space, a symbol and odd cases of k and s.
# The four-byte letter is a small one, as `re` 3.11 folds its capital wrongly in a class.
BEYOND_ASCII = "éÉжЖя中٣\u2003😀𐐨\u212aſ"
# As `surrogateescape` spells a stray continuation, an unfinished character and a bad lead.
INVALID = ["\udc80", "\udce4\udcb8", "\udcff", "\udced\udca0\udc80", "\udcf0\udc9f\udc98"]
CLASSES = [
    *[".", r"\w", r"\W", r"\d", r"\D", r"\s", r"\S", "[ab]", "[a-c]", "[^a]", "[^ ]", "[^b\n]"],
    *["[а-я]", "[^é]", "[aé中]", r"[\d.]", r"[^\w\s]", "[一-鿿]", "[😀-🙏]"],
]
ASSERTIONS = ["^", "$", r"\b", r"\b", r"\B", r"\A", r"\Z"]
REPEATS = [(0, None), (0, None), (1, None), (1, None), (0, 1), (0, 1), (2, 2), (1, 3), (0, 2)]
REPEATS += [(2, None), (3, 7)]
FLAGS = [0, 0, 0, 0, re.I, re.M, re.S, re.A, re.I | re.A, re.M | re.S]


# A possessive repeat is marked at both ends, as `re` 3.11 must be asked about its atomic form.
_OWNS, _OWNED = "\ue000", "\ue001"


def for_harrow(text):
    return text.replace(_OWNS, "").replace(_OWNED, "+")


def for_re(text):
    return text.replace(_OWNS, "(?>").replace(_OWNED, ")")


@dataclass
class Piece:
    text: str
    example: Callable[[], str]


class Generator:
    def __init__(self, rng):
        self.rng = rng
        self.alphabet = rng.choice([ASCII, ASCII, ASCII + "ks" + BEYOND_ASCII])
        self.looks_around = rng.random() < 0.45
        self.refers_back = self.looks_around and rng.random() < 0.3
        self.assertions = ASSERTIONS
        self.group_count = 0
        self.closed_groups = {}

    def pattern(self):
        piece = self.sequence(self.rng.randint(0, 3), least=1)
        if self.rng.random() < 0.15:
            piece = self.either([piece, self.sequence(1, least=0)])
        if self.rng.random() < 0.15:
            piece = Piece("^" + piece.text, piece.example)
        return piece

    def sequence(self, depth, least):
        items = [self.item(depth) for _ in range(self.rng.randint(least, 4 if depth else 3))]
        return Piece(
            "".join(item.text for item in items), lambda: "".join(i.example() for i in items)
        )

    def either(self, arms):
        return Piece("|".join(arm.text for arm in arms), lambda: self.rng.choice(arms).example())

    def item(self, depth):
        if self.looks_around and self.rng.random() < 0.2:
            return self.lookaround(depth)
        if self.refers_back and self.closed_groups and self.rng.random() < 0.3:
            return self.reference(depth)
        roll = self.rng.random()
        if roll < 0.1:
            return Piece(self.rng.choice(self.assertions), str)
        if roll < 0.25:
            word = "".join(self.rng.choices(self.alphabet, k=self.rng.choice([2, 2, 3, 4, 10])))
            return Piece(re.escape(word), lambda: word)
        atom = self.group(depth - 1) if depth and roll < 0.6 else self.character()
        return self.repeat(atom) if self.rng.random() < 0.5 else atom

    def character(self):
        if self.rng.random() < 0.4:
            letter = self.rng.choice(self.alphabet)
            return Piece(re.escape(letter), lambda: letter)
        text = self.rng.choice(CLASSES)
        members = re.findall(text, self.alphabet) or re.findall(text, ASCII + BEYOND_ASCII)
        return Piece(text, lambda: self.rng.choice(members))

    def lookaround(self, depth):
        opener = self.rng.choice(["(?=", "(?!", "(?<=", "(?<!"])
        if self.rng.random() < 0.45:
            body = self.character()
        elif "<" in opener or not depth:
            body = self.one_width(self.rng.randint(1, 3))
        else:
            body = self.arms(depth - 1)
        return Piece(f"{opener}{body.text})", self.rng.choice([str, str, body.example]))

    def one_width(self, width):
        """All that `re` takes in a lookbehind."""
        arms = []
        for _ in range(self.rng.choice([1, 1, 2])):
            items = [
                self.capture(self.character) if self.rng.random() < 0.2 else self.character()
                for _ in range(width)
            ]
            edge = self.rng.choice(["", "", "", "^", r"\b", "(?=.)", "(?<!b)"])
            arms.append(
                Piece(
                    edge + "".join(item.text for item in items),
                    lambda items=items: "".join(item.example() for item in items),
                )
            )
        return self.either(arms)

    def reference(self, depth):
        number, body = self.rng.choice(list(self.closed_groups.items()))
        if self.rng.random() < 0.6:
            return Piece(rf"(?:\{number})", body.example)
        arms = self.either(
            [self.sequence(depth // 2, least=0) for _ in range(self.rng.randint(1, 2))]
        )
        return Piece(f"(?({number}){arms.text})", arms.example)

    def capture(self, make_body):
        number = self.group_count = self.group_count + 1
        body = make_body()
        if number < 100:
            self.closed_groups[number] = body
        return Piece(f"({body.text})", body.example)

    def arms(self, depth):
        count = self.rng.choice([1, 1, 2, 2, 3])
        return self.either(
            [self.sequence(depth, least=int(self.rng.random() < 0.85)) for _ in range(count)]
        )

    def group(self, depth):
        if self.rng.random() < 0.43:
            return self.capture(lambda: self.arms(depth))
        opener = self.rng.choice(["(?:", "(?:", "(?i:", "(?s:", *["(?>"] * 2 * self.looks_around])
        body = self.arms(depth)
        return Piece(f"{opener}{body.text})", body.example)

    def repeat(self, atom):
        low, high = self.rng.choice(REPEATS)
        short = {(0, None): "*", (1, None): "+", (0, 1): "?"}
        suffix = short.get((low, high), f"{{{low},{high or ''}}}")
        greed = self.rng.choice(["", "", "?", *[_OWNED] * self.looks_around])

        def example():
            count = self.rng.randint(low, min(high or 99, low + 2))
            return "".join(atom.example() for _ in range(count))

        return Piece(_OWNS * (greed == _OWNED) + atom.text + suffix + greed, example)

    def rows(self, piece, count):
        """Matches, near misses, noise, empty and null rows, and matches cut by a row's end."""
        rng = self.rng
        letters = [*self.alphabet, *(BEYOND_ASCII if rng.random() < 0.3 else "")]
        letters += INVALID if rng.random() < 0.2 else []

        def noise(most):
            return "".join(rng.choices(letters, k=rng.randint(0, most)))

        rows = ["", None]
        while len(rows) < count:
            text = piece.example()[:24]
            cut = rng.randint(0, len(text))
            rows += rng.choice(
                [
                    [text],
                    [text.swapcase()],
                    [noise(4) + text + noise(3) + piece.example()[:8]],
                    [text[:cut] + noise(1) + text[cut + 1 :]],
                    [text[:cut], text[cut:]],
                    [noise(12)],
                ]
            )
        rng.shuffle(rows)
        return [row and as_decoded(row) for row in rows]


def as_decoded(row):
    """Invalid bytes that happen to meet may form a character."""
    return row.encode(errors="surrogateescape").decode(errors="surrogateescape")
