"""Results for people and for programs."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence


def report(kind: str, message: object) -> None:
    print(f"bneditor: {kind}: {message}", file=sys.stderr)


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, ensure_ascii=False, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, with floats to six significant digits."""
    lines = [
        [f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in (header, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
