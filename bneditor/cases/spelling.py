"""When two spellings mean the same, and the order in which people expect labels."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property

# A gap between two digits is kept, so that `1 2` is not `12`.
_GAP = re.compile(r"(?<![\d\s_])[\s_]+|[\s_]+(?![\d\s_])")
_NUMBER = re.compile(r"((?:(?<![\w.])-)?\d+(?:\.\d+)?)")
_UNSEEN = str.maketrans("\u00a0\u202f", "  ", "\u200b\ufeff")
_SCALES = (
    ("none", "very low", "low", "medium", "normal", "moderate", "high", "very high"),
    ("none", "mild", "moderate", "severe"),
    ("very small", "small", "medium", "large", "very large"),
    ("never", "rarely", "sometimes", "often", "always"),
    ("strongly disagree", "disagree", "neutral", "agree", "strongly agree"),
    ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
    (
        "january", "february", "march", "april", "may", "june", "july", "august", "september",
        "october", "november", "december",
    ),
)  # fmt: skip


def composed(text: str) -> str:
    """The text as it looks: in one Unicode form, with plain spaces and none around it."""
    return unicodedata.normalize("NFC", text.translate(_UNSEEN).strip()) or text


def folded(text: str) -> str:
    """What is left when case, spacing and Unicode form are ignored."""
    plain = unicodedata.normalize("NFKC", text.translate(_UNSEEN)).casefold()
    return "_".join(_GAP.sub("", plain).split()) or plain.strip()


class Spellings:
    """Finds the known labels that a text may mean, by the strictest comparison that finds any."""

    def __init__(self, labels: Iterable[str]) -> None:
        self._labels = tuple(labels)
        self._exact = self._by(str.strip)

    def _by(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for label in self._labels:
            groups.setdefault(key(label), []).append(label)
        return groups

    @cached_property
    def _loose(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        return self._by(composed), self._by(folded)

    def exact(self, text: str) -> list[str]:
        return self._exact.get(text.strip(), [])

    def find(self, text: str) -> list[str]:
        return (
            self.exact(text)
            or self._loose[0].get(composed(text))
            or self._loose[1].get(folded(text), [])
        )


def natural_order(labels: Iterable[str]) -> list[str]:
    """Numbers by size (`<5`, `5-10`, `>10`; `a2`, `a10`), and common scales from low to high."""
    ordered = sorted(labels, key=_natural_key)
    for scale in _SCALES:
        rank = {folded(word): index for index, word in enumerate(scale)}
        if len(ordered) <= len(scale) and all(folded(label) in rank for label in ordered):
            return sorted(ordered, key=lambda label: rank[folded(label)])
    return ordered


def _natural_key(label: str) -> tuple[object, ...]:
    bare = label.lstrip("<>=≤≥ ")
    side = -1 if label[0] in "<≤" else 1 if label[0] in ">≥" else 0
    parts = _NUMBER.split(bare.casefold())
    pieces = [float(part) if index % 2 else part for index, part in enumerate(parts)]
    return pieces[:2], side, pieces[2:], label
