"""From a file of any format to a network."""

import re
import warnings

from ..files import PathLike, decode, read_bytes
from ..model import BNError, FileError, Network, RepairWarning
from .format import Format
from .registry import recognise
from .restoring import restore
from .sheet import UNNAMED, Sheet

MAX_FILE_BYTES = 256 * 2**20
_MOST_WARNINGS = 50

# XML names its encoding. Editors leave that line as it was when they save in one of the usual
# encodings, so it is obeyed only where it names another.
_DECLARED = re.compile(
    rb"""\s*+<\?xml[^>]{0,40}?encoding=["']((?!utf|us-ascii|iso-8859-1\b|windows-1252)[\w-]+)""",
    re.I,
)


def read(path: PathLike, *, normalise: bool = False) -> Network:
    """Read a model file. Its format is recognised by its content, gzipped or not.

    A faulty file that has one sensible meaning is read with a `RepairWarning`; any other is
    refused with a `BNError` that names the place. Rows that are far from summing to 1 raise
    `RowSumError` unless `normalise` is set, which rescales them and lists them in a warning.
    """
    content = read_bytes(path, MAX_FILE_BYTES)
    try:
        text = text_of(content)
        del content
        form = recognise(text)
        sheet = parse(text, form)
        network = restore(sheet, form, normalise=normalise)
    except BNError as refusal:
        refusal.args = (f"{path}: {refusal}",)
        raise
    repairs = sheet.repairs[:_MOST_WARNINGS]
    if more := len(sheet.repairs) - len(repairs):
        repairs.append(f"made {more:,} more such repairs")
    for repair in repairs:
        warnings.warn(repair, RepairWarning, stacklevel=2)
    return network


def text_of(content: bytes) -> str:
    if declared := _DECLARED.match(content):
        try:
            text = content.decode(declared[1].decode())
        except (LookupError, ValueError):
            raise FileError(f"the file is not text in {declared[1].decode()}, as it says") from None
    else:
        text = decode(content)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\x1a")


def parse(text: str, form: Format) -> Sheet:
    sheet = form.parse(text)
    sheet.read_tables()
    if sheet.name == UNNAMED:
        sheet.name = ""
    return sheet
