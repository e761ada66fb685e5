"""Distinct substitutes for the names that a format cannot carry."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

# Signs that often are the only difference between two states.
_SIGNS = {
    "<=": "le", ">=": "ge", "≤": "le", "≥": "ge", "<": "lt", ">": "gt", "=": "eq", "+": "plus",
    "%": "pct",
}  # fmt: skip
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_STEM_LENGTH = 23  # Netica allows 30 characters; the rest is room for a number

IDENTIFIER = "[A-Za-z][A-Za-z0-9_]*"
PRINTABLE = r"[^\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]+"


def identifier(name: str) -> str:
    """ASCII letters, digits and underscores that still recall the name."""
    spelled = _SIGN.sub(lambda sign: f"_{_SIGNS[sign[0]]}_", re.sub(r"^-(?=\d)", "minus_", name))
    bare = unicodedata.normalize("NFKD", spelled).encode("ascii", "ignore").decode()
    word = "_".join(re.findall("[A-Za-z0-9]+", bare))
    return (word if word[:1].isalpha() else f"x{word}")[:_STEM_LENGTH]


@dataclass(frozen=True)
class Naming:
    """Patterns for whole names; `any_case` if names that differ only by case are confused."""

    variable: str
    state: str
    mend: Callable[[str], str] = identifier
    any_case: bool = False

    def variables(self, names: Sequence[str]) -> tuple[str, ...]:
        return self._distinct(names, self.variable, str.lower if self.any_case else str)

    def states(self, names: Sequence[str]) -> tuple[str, ...]:
        return self._distinct(names, self.state, str)

    def _distinct(
        self, names: Sequence[str], pattern: str, fold: Callable[[str], str]
    ) -> tuple[str, ...]:
        allowed = re.compile(pattern).fullmatch
        if all(map(allowed, names)) and len(set(map(fold, names))) == len(names):
            return tuple(names)
        owners = {fold(name): name for name in reversed(names) if allowed(name)}
        written: list[str] = []
        last_number: dict[str, int] = {}
        for name in names:
            candidate = name
            if owners.get(fold(name)) != name:
                stem = self.mend(name)
                candidate = stem = stem if allowed(f"{stem}_2") else f"x{len(written) + 1}"
                while fold(candidate) in owners or not allowed(candidate):
                    last_number[stem] = last_number.get(stem, 1) + 1
                    candidate = f"{stem}_{last_number[stem]}"
                owners[fold(candidate)] = name
            written.append(candidate)
        return tuple(written)
