"""Keeps text from running as a formula in a spreadsheet, in a way that can be undone."""

import re

_FORMULA = re.compile(r"['\s]*[=+\-@]")
# Signed numbers and bare signs are no formulas, and other programs should read them as they are.
_HARMLESS = re.compile(r"[+-]+|[+-](?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")


def protect(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would otherwise run it."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def unprotect(text: str) -> str:
    """The text as it was before `protect`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
