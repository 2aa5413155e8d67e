"""What is measured: for each operation, the kinds of pattern that people write."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    operation: str
    kind: str
    text: str  # a generator's name in corpus.py
    pattern: str
    replacement: str = ""

    @property
    def name(self) -> str:
        return f"{self.operation}: {self.kind}"


JOBS = [
    Job("contains", "literal", "service", "deadline exceeded"),
    Job("contains", "literal, short rows", "urls", "checkout"),
    Job("contains", "words, any case", "service", "(?i)timeout|refused|denied|panic"),
    Job("contains", "two literals in order", "service", r"ERROR.*retry=\d"),
    Job("contains", "classes only", "service", "[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}"),
    Job("contains", "whole-row format", "urls", r"^https://[a-z.]+/[\w/-]+\.(?:png|jpe?g|svg)$"),
    Job("contains", "word boundaries", "prose", r"\b[A-Z]{2,5}\b \d+"),
    Job("contains", "Cyrillic, any case", "cyrillic", "(?i)ошибк[аиу]|отказ"),
    Job("count", "class run", "prose", "[aeiou]+"),
    Job("count", "Cyrillic words", "cyrillic", r"\w+"),
    Job("count", "overlapping choices", "prose", r"[a-z]+(?:ion|er|s) (?:of|in|to) [a-z]+"),
    Job("findall", "numbers", "prose", r"\d+(?:\.\d+)?"),
    Job("findall", "mail addresses", "prose", r"[\w.]+@[\w.]+\w"),
    Job("findall", "quoted strings", "service", r'"(?:[^"\\]|\\.)*"'),
    Job(
        "extract",
        "anchored fields",
        "service",
        r"^(?P<day>\d{4}-\d\d-\d\d)T(?P<time>\S+) (?P<level>[A-Z]+) +\[(?P<unit>[^\]]+)\] "
        r"(?P<rest>.*)",
    ),
    Job("extract", "lazy fields", "service", r'msg="(?P<text>.*?)" .*?took=(?P<took>\d+)'),
    Job("extract", "unanchored", "service", r"(?P<host>\d+\.\d+\.\d+\.\d+):(?P<port>\d+)"),
    Job("extract", "greedy tail", "urls", r"^(?P<folder>.*)/(?P<file>[^/?]+)"),
    Job("replace", "literal", "prose", "harvest", "crop"),
    Job("replace", "redaction", "service", r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]+", "<id>"),
    Job("replace", "template", "service", r"(\d{4})-(\d\d)-(\d\d)", r"\3/\2/\1"),
    Job("replace", "spaces", "prose", r"\s{2,}", " "),
    Job("split", "one character", "urls", "/"),
    Job("split", "punctuation", "prose", r"[.,;]\s*"),
]

# Of the peers, only PCRE2 has these features.
LOOKAROUND_JOBS = [
    Job("contains", "lookaheads", "service", r"^(?=.*WARN)(?!.*retry).*peer="),
    Job("findall", "lookbehind", "service", r"(?<=took=)\d+(?=ms)"),
    Job("split", "lookaround", "prose", r"(?<=[.,]) +(?![a-z])"),
    Job(
        "extract",
        "atomic groups",
        "service",
        r"(?P<year>(?>\d\d){1,2})-\S+ (?P<level>\b\w+\b) +\[(?P<unit>.*?)\] "
        r'msg=(?P<text>(?>"(?>\\.|[^\\"]+)+"))',
    ),
]
ALL_JOBS = sorted(
    JOBS + LOOKAROUND_JOBS, key=lambda job: [job.operation for job in JOBS].index(job.operation)
)
