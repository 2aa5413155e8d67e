"""Random patterns of the shapes that each fast path takes, which free generation seldom makes."""

import re

from support.generate import Piece, as_decoded


def _joined(pieces):
    return Piece("".join(p.text for p in pieces), lambda: "".join(p.example() for p in pieces))


def _literal(text):
    return Piece(re.escape(text), lambda: text)


def _word(generator, least=2, most=12):
    rng = generator.rng
    return _literal("".join(rng.choices(generator.alphabet + "QZ#", k=rng.randint(least, most))))


def _grouped(piece, opener="(?:"):
    return Piece(f"{opener}{piece.text})", piece.example)


def _run(generator):
    return generator.repeat(generator.character())


def words(generator):
    arms = [_word(generator) for _ in range(generator.rng.choice([1, 1, 2, 5, 20]))]
    return generator.either(arms)


def words_with_context(generator):
    return _joined([generator.sequence(0, 0), _grouped(words(generator)), generator.sequence(1, 0)])


def words_and_then(generator):
    """Every match begins with a literal, whose hits the scan follows."""
    rng = generator.rng
    arms = words(generator)
    first = generator.capture(lambda: arms) if rng.random() < 0.5 else _grouped(arms)
    rest = [
        rng.choice([runs_and_separators, lambda g: g.capture(lambda: _run(g)), _any_sequence])
        for _ in range(rng.randint(1, 2))
    ]
    return _joined([first, *(make(generator) for make in rest)])


def _any_sequence(generator):
    return generator.sequence(1, 0)


def fields(generator):
    rng = generator.rng
    pieces = [rng.choice([Piece("^", str), _word(generator)])]
    for _ in range(rng.randint(1, 4)):
        field = _joined([generator.capture(lambda: _run(generator)), _word(generator, 1, 2)])
        pieces.append(generator.repeat(_grouped(field)) if rng.random() < 0.25 else field)
    return _joined([*pieces, Piece(rng.choice(["", "", "$"]), str)])


def one_run(generator):
    edges = [Piece(generator.rng.choice(["", "", r"\b"]), str) for _ in "12"]
    return _joined([edges[0], _run(generator), edges[1]])


def runs_and_separators(generator):
    count = generator.rng.randint(1, 3)
    return _joined([p for _ in range(count) for p in (_run(generator), generator.character())])


def open_runs(generator):
    """Runs that take every character beyond ASCII, which may be matched as bytes."""
    rng = generator.rng

    def run():
        text = rng.choice([".", "[^a]", "[^ b]"]) + rng.choice(["*", "+", "*?", "+?", "+", "{2,}"])
        return Piece(text, lambda: "".join(rng.choices("céж中😀", k=rng.randint(0, 3))))

    def item(depth):
        kind = rng.randrange(6 if depth else 4)
        if kind < 2:
            return generator.capture(run) if kind else run()
        if kind < 4:
            return rng.choice([*map(_literal, "ab "), Piece(rng.choice("^$"), str)])
        if kind == 4:
            return _grouped(generator.either([sequence(depth - 1), sequence(depth - 1)]))
        return generator.repeat(_grouped(sequence(depth - 1)))

    def sequence(depth):
        return _joined([item(depth) for _ in range(rng.randint(1, 3))])

    return sequence(1)


def counted_characters(generator):
    rng = generator.rng
    low = rng.randint(0, 12)
    high = rng.choice([low + 1, low + 9, None])
    body = _counted(rng, generator.character(), low, rng.choice([max(low, 1), high]))
    before = generator.sequence(0, 0)
    return _joined([before, generator.capture(lambda: body), generator.sequence(0, 0)])


def empty_loop(generator):
    body = generator.capture(lambda: generator.either([_run(generator), Piece("", str)]))
    return _joined([generator.repeat(body), generator.sequence(1, 0)])


def counted_arms(generator):
    """A counted body that may match the same text in several ways, or match nothing."""
    rng = generator.rng
    before = generator.sequence(0, 0)

    def body():
        return rng.choice([generator.arms, lambda _: _run(generator)])(rng.randint(0, 1))

    atom = generator.capture(body) if rng.random() < 0.5 else _grouped(body())
    low = rng.randint(0, 4)
    repeat = _counted(rng, atom, low, rng.choice([max(low, 2), low + 2, low + 4, None]))
    if rng.random() < 0.2:
        repeat = generator.repeat(_grouped(_joined([repeat, generator.sequence(0, 0)])))
    if rng.random() < 0.3:
        inside = _joined([repeat, generator.sequence(0, 0)])
        repeat = _grouped(inside, rng.choice(["(?=", "(?!", "(?>"]))
    return _joined([before, repeat, generator.sequence(1, 0)])


def looks_and_atomics(generator):
    """Several that overlap, over few letters, and none inside another."""
    rng = generator.rng
    letters = rng.choice(["ab", "ab ", "aé中", "ab\n"])

    def plain(least, has_one_width=False):
        atoms = rng.choices([*letters, ".", "[^a]"], k=rng.randint(least, 3))
        repeats = [""] if has_one_width else ["", "", "", "?", "*", "+", "+?", "{1,2}"]
        edge = rng.choice([*[""] * 8, r"\b", "^", "$"])
        parts = [atom + rng.choice(repeats) for atom in atoms]
        parts.insert(rng.randint(0, len(parts)), edge)
        return "".join(parts)

    def item(depth):
        opener = rng.choice(["(?=", "(?!", "(?<=", "(?<!", "(?>", "", "", "(", "(?:"])
        if opener in ("(", "(?:") and depth:
            body = "|".join(sequence(depth - 1) for _ in range(rng.randint(1, 2)))
            return f"{opener}{body}){rng.choice(['', '', '?', '*', '+', '{2}'])}"
        if not opener:
            return plain(1)
        if "<" in opener:
            return f"{opener}{plain(2, has_one_width=True)})"
        return f"{opener}{'|'.join(plain(1) for _ in range(rng.randint(1, 2)))})"

    def sequence(depth):
        return "".join(item(depth) for _ in range(rng.randint(1, 3)))

    return Piece(sequence(1), lambda: "".join(rng.choices(letters, k=rng.randint(0, 40))))


def arms_with_looks(generator):
    """Matches that touch, of arms that differ in whether they look at a text or take it."""
    rng = generator.rng

    def letters(least):
        return "".join(rng.choices(["a", "b", "."], k=rng.randint(least, 2)))

    def look(openers):
        return f"{rng.choice(openers)}{letters(2)})" if rng.random() < 0.5 else ""

    def arm():
        body = rng.choice(["%s", "%s", "(%s)"]) % (letters(1) + rng.choice(["", "", "+", "?"]))
        return look(["(?<=", "(?<!"]) + body + look(["(?=", "(?!"])

    text = "|".join(arm() for _ in range(rng.randint(2, 4)))
    return Piece(text, lambda: "".join(rng.choices("aabbé", k=rng.randint(0, 30))))


BY_MATCHER = {
    "literal": [words, words_with_context, words_and_then],
    "steps": [fields],
    "bitstreams": [one_run, runs_and_separators, open_runs, counted_characters],
    "dfa": [empty_loop, fields, runs_and_separators],
    "counters": [counted_arms, counted_arms, counted_characters],
}


def column(generator, piece):
    """Short rows, and whole examples that lie across the borders of words and vectors."""
    rng = generator.rng
    whole = ["~" * rng.randint(0, 70) * rng.randint(0, 1) + piece.example() for _ in range(20)]
    return generator.rows(piece, 20) + whole


def _counted(rng, atom, low, high):
    def example():
        count = rng.choice([low - 1, low, low + 1, high or low + 9, (high or low) + 1])
        count = rng.choice([count, count, rng.randint(low, high or low + 9)])
        return "".join(atom.example() for _ in range(count))

    return Piece(f"{atom.text}{{{low},{high or ''}}}{rng.choice(['', '', '?'])}", example)


def long_count(generator):
    """A repeat that the backtracker may pass in jumps, amid anything."""
    rng = generator.rng
    before = generator.sequence(0, 0)
    single = rng.random() < 0.3
    make_body = rng.choice([runs_and_separators, lambda g: g.arms(1), lambda g: g.one_width(2)])
    if single:
        body = generator.character()
    elif rng.random() < 0.5:
        body = generator.capture(lambda: make_body(generator))
    else:
        body = _grouped(make_body(generator))
    count = rng.randint(256, 300) if single else rng.randint(40, 90)
    low, high = rng.choice([(count, count), (0, count), (3, count), (count, None), (count, 350)])
    repeat = _counted(rng, body, low, high)
    if single and low == high and rng.random() < 0.5:
        repeat = _grouped(repeat, rng.choice(["(?<=", "(?<!", "(?="]))
    return _joined([before, repeat, generator.sequence(0, 0)])


def long_count_column(generator, piece):
    rng = generator.rng
    rows = [piece.example() for _ in range(5)]
    cut = rng.randint(0, len(rows[0]))
    return [*rows, "", as_decoded(rows[0][:cut] + "~" + rows[0][cut:] + rows[1]), rows[2] + rows[3]]
