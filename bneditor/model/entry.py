"""Table rows as people type them. A row is a draft until it sums to 1."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from . import edits
from .errors import ModelError
from .network import Network
from .validation import ROUNDING, ROW_TOLERANCE
from .wording import quoted

Row: TypeAlias = tuple[float, ...]
# By node id and row number.
Drafts: TypeAlias = Mapping[int, Mapping[int, Row]]

_NUMBER = r"[-+]?(?:\d{1,30}[.,]?\d{0,60}|[.,]\d{1,60})(?:[eE][-+]?\d{1,3})?"
_ENTRY = re.compile(rf"({_NUMBER})\s*(?:(%)|/\s*({_NUMBER}))?")


def parse_probability(text: str) -> float:
    """`0.3`, `0,3`, `30%` or `3/10`."""
    match = _ENTRY.fullmatch(text.strip().replace("−", "-"))
    if match is None:
        raise ModelError(f"{quoted(text)} is not a probability: type 0.3, 30% or 3/10")
    top, bottom = (Fraction((part or "1").replace(",", ".")) for part in match.group(1, 3))
    if bottom == 0:
        raise ModelError(f"{text.strip()} divides by zero")
    value = top / bottom / (100 if match[2] else 1)
    if not 0 <= value <= 1:
        raise ModelError(f"a probability lies between 0 and 1, and {text.strip()} does not")
    return float(value)


def row_total(row: Sequence[float]) -> float:
    return math.fsum(row)


def is_complete(row: Sequence[float]) -> bool:
    return abs(row_total(row) - 1) <= ROW_TOLERANCE + ROUNDING


def with_entry(row: Sequence[float], column: int, value: float) -> Row:
    """The row after one entry. With two states, the other is the complement."""
    if len(row) == 2:
        # In decimal, so that the complement of 0.7 is 0.3 and not 0.30000000000000004.
        other = float(1 - Fraction(repr(value)))
        return (value, other) if column == 0 else (other, value)
    return (*map(float, row[:column]), value, *map(float, row[column + 1 :]))


def normalised(row: Sequence[float]) -> Row:
    if (total := row_total(row)) == 0:
        raise ModelError("a row of zeros cannot be normalised")
    return tuple(float(value) / total for value in row)


def enter_rows(
    network: Network, drafts: Drafts, name: str, rows: Mapping[int, Row]
) -> tuple[Network, Drafts]:
    """Complete rows go into the network, and the others become drafts."""
    node_id = network[name].id
    complete = {number: row for number, row in rows.items() if is_complete(row)}
    if complete:
        network = edits.set_rows(network, name, list(complete), list(complete.values()))
    own = {n: row for n, row in {**drafts.get(node_id, {}), **rows}.items() if n not in complete}
    return network, {key: kept for key, kept in {**drafts, node_id: own}.items() if kept}


def carry_drafts(drafts: Drafts, before: Network, after: Network) -> Drafts:
    """The drafts whose rows an edit has left as they were."""
    carried: dict[int, Mapping[int, Row]] = {}
    for node_id, rows in drafts.items():
        old, new = before.by_id[node_id], after.by_id.get(node_id)
        if new is None or old.parent_ids != new.parent_ids:
            continue
        family = (*old.parent_ids, node_id)
        if old.table is new.table:
            carried[node_id] = rows
        elif all(before.by_id[key].states == after.by_id[key].states for key in family):
            carried[node_id] = {n: r for n, r in rows.items() if (old.rows[n] == new.rows[n]).all()}
    return {node_id: rows for node_id, rows in carried.items() if rows}


def describe_drafts(network: Network, drafts: Drafts) -> list[str]:
    lines = []
    for node_id, rows in drafts.items():
        name = network.by_id[node_id].name
        for number, row in sorted(rows.items()):
            label = network.row_label(name, number)
            lines.append(f"{name}{label and f' ({label})'} sums to {row_total(row):.6g}")
    return lines
