"""What the rest of the program needs to know about one format."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..model import Node
from .names import Naming
from .sheet import Sheet


@dataclass(frozen=True, kw_only=True)
class Format:
    """`extensions` begin with a dot, and the first is the usual one."""

    key: str
    title: str
    extensions: tuple[str, ...]
    # Matches the start of a file, after its comments.
    opening: re.Pattern[str]
    parse: Callable[[str], Sheet]
    lines: Callable[[Sheet], Iterable[str]]
    # None where variables and states are only numbered.
    naming: Naming | None
    portable_naming: Naming | None
    # Whether another tool's (key, value) can be written as it is.
    holds_property: Callable[[str, str], bool] = lambda _key, _value: False
    # Other tools' keys that are true only of the names, or the table, that they were read with.
    about_names: frozenset[str] = frozenset()
    about_table: frozenset[str] = frozenset()
    # Whether a variable's states are written by some other means than their names.
    implies_states: Callable[[Node], bool] = lambda _node: False
