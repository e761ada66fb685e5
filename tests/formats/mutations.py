"""Random damage to a file."""

import os
import re

# For a longer search: FUZZ_ROUNDS=20000 pytest tests/formats -k "mutat or damage"
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "120"))
SPLINTERS = [
    *"{}()[]<>\"';,|=%#&\\\n\0é-", "", "0", "1", "-1", "1e999", "nan", "9" * 5000, "//", "/*", '""',
    "null", "[]", "0.5", "²", "~d800", "1e308", "&#0;", "<x/>", "Infinity", "true",
]  # fmt: skip


def mutated(text, rng):
    pieces = re.findall(rng.choice([r"[\w.]+|\s+|.", r"[\w.]+|\s+|.", r".*\n"]), text)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, other = rng.randrange(len(pieces)), rng.choice(pieces)
        options = ["", other, other + pieces[at], rng.choice(SPLINTERS)]
        pieces[at] = rng.choice([*options, rng.choice(SPLINTERS) + pieces[at]])
    return "".join(pieces)
