import os
import random
import re
from string import ascii_lowercase

import pytest

import harrow
from support import engines, sets

SEEDS = range(int(os.environ.get("HARROW_TEST_PAIRS", "2000")) // 100)
ALPHABETS = ["ab", "abcde1_", "isk-a", "ярРёЁ", "aé中😀 "]
ODD = str.maketrans({"i": "İ", "s": "ſ", "k": "\u212a"})
FORMS = [
    "{}",
    "({})",
    r"\b(?:{})\b",
    r"(?i)\b({})\b",
    "(?i){}",
    r"(?<![ab])(?:{})(?!\w)",
    "(?:{})s?$",
]


def words_and_rows(rng, count):
    alphabet = rng.choice(ALPHABETS)
    lengths = range(rng.choice([1, 3, 4, 7]), 13)
    words = ["".join(rng.choices(alphabet, k=rng.choice(lengths))) for _ in range(count)]

    def part():
        word = rng.choice(words)
        return rng.choice([word, word, word.upper(), word.translate(ODD), word[:-1], " ", " ", "ı"])

    rows = ["".join(part() for _ in range(rng.choice([0, 1, 4, 90]))) for _ in range(24)]
    return words, [*rows, None]


@pytest.mark.parametrize("seed", SEEDS)
def test_lists_as_one_pattern(seed):
    rng = random.Random(seed)
    words, rows = words_and_rows(rng, rng.choice([3, 60, 400]))
    arms = [rng.choice(["{}", r"\b{}\b"]).format(word) for word in words]
    for text in [*(form.format("|".join(words)) for form in FORMS), "|".join(arms)]:
        engines.check_against_re(re.compile(text), rows, [("words", None), (None, None)])


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_lists_as_a_set(seed):
    rng = random.Random(seed)
    words, rows = words_and_rows(rng, 50)
    texts = [rng.choice(["{}", r"\b{}\b", "(?i){}", "{}|ab?"]).format(word) for word in words]
    for other in rng.sample([r"\d+", "(a)b*", "b*", r"(\w)\1"], rng.randrange(3)):
        texts.insert(rng.randrange(len(texts)), other)
    oracles = [re.compile(text) for text in texts]
    sets.check(
        harrow.PatternSet(texts), oracles, [row and row[:150] for row in rows], [("words", None)]
    )


def test_long_lists_get_the_table_by_default():
    words = ["".join(random.Random(seed).choices(ascii_lowercase, k=7)) for seed in range(300)]
    rules = harrow.PatternSet([rf"\b{word}\b" for word in words])
    assert engines.rows_answered(lambda: harrow.count(words, "|".join(words))) == {"words": 300}
    assert engines.rows_answered(lambda: rules.which(words)) == {"words": 300}


def test_words_that_begin_alike_go_to_the_dfa():
    words = [f"https://farm.example/{number}/" for number in range(3000)]
    pattern = harrow.compile("|".join(words))
    assert pattern.count(words) == [1] * 3000
    assert "words" not in engines.rows_answered(lambda: pattern.count(words))
    assert harrow.PatternSet(words).first(words) == list(range(3000))
