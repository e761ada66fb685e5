"""How our own records are spelled: JSON in an alphabet that every other tool tolerates.

formats/records.md specifies this. Files that are already saved depend on every detail.
"""

import json
import re
import zlib
from typing import Any

import numpy as np

from ..model import FileError
from .sheet import OURS, Annotated, Entry

VERSION = 1

# Other tools' readers search for these words even inside strings.
_KEYWORDS = "variable|probability|network|node|potential|table|default"
_UNSAFE = re.compile(rf"[^A-Za-z0-9 _.:+*?!@#-]|(?=(?:{_KEYWORDS})).")


def _escape(found: re.Match[str]) -> str:
    return "~" + found[0].encode("utf-16-be", "surrogatepass").hex("~", 2)


def encode(value: object) -> str:
    if isinstance(value, str):
        return f"'{_UNSAFE.sub(_escape, value)}'"
    if isinstance(value, np.ndarray):
        listed = json.dumps((value.ravel() + 0.0).tolist(), separators=(",", ":"))
        return listed.replace(".0,", ",").replace(".0]", "]")
    if isinstance(value, list | tuple):
        return f"[{','.join(map(encode, value))}]"
    if value is None or isinstance(value, bool | np.bool_):
        return json.dumps(None if value is None else bool(value))
    return json.dumps(float(value) + 0.0).removesuffix(".0")  # type: ignore[arg-type]


def decode(text: str, layout: Any) -> Any:
    """The value, if it has this layout; otherwise ValueError.

    A layout is a type, `[item]` for a list of any length, or a tuple of layouts.
    """
    try:
        value = json.loads(text.replace("'", '"').replace("~", "\\u"), parse_int=float)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not _fits(value, layout):
        raise ValueError("not the layout of this record")
    return value


def _fits(value: object, layout: Any) -> bool:
    if isinstance(layout, list):
        return isinstance(value, list) and all(_fits(item, layout[0]) for item in value)
    if isinstance(layout, tuple):
        sized = isinstance(value, list) and len(value) == len(layout)
        return sized and all(map(_fits, value, layout))  # type: ignore[call-overload]
    return isinstance(value, layout)


def stamp(value: object) -> str:
    """A checksum of what the file itself says, which shows when another tool has changed it."""
    return f"{zlib.crc32(encode(value).encode()):08x}"


def states_stamp(entry: Entry) -> str:
    return stamp(entry.states)


def names_stamp(entry: Entry) -> str:
    return stamp([entry.name, entry.states, entry.parents, entry.table.shape])


def table_stamp(entry: Entry) -> str:
    names = zlib.crc32(encode([entry.states, entry.parents]).encode())
    return f"{zlib.crc32((entry.table + 0.0).astype('<f8').tobytes(), names):08x}"


def check_version(sheet: Annotated) -> None:
    stated = sheet.records.get(OURS, str(VERSION))
    if stated not in {str(version) for version in range(1, VERSION + 1)}:
        raise FileError(
            f"the file was saved by a newer bneditor, in version {stated[:20]} of its format, and "
            f"this one reads up to version {VERSION}; update bneditor to open it"
        )
