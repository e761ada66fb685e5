"""Other tools' properties: kept with the model, and written back while they are still true.

Some describe the states or the table (pyAgrum's `fast` even overrides the states), so after an
edit they would make the other tool read a different model. They are kept beside a checksum.
"""

from collections.abc import Callable, Iterator, Sequence

from ..model import Property
from .format import Format
from .records import names_stamp, table_stamp
from .sheet import OURS, Annotated, Entry, is_ours


def _guards(form: Format) -> Iterator[tuple[str, frozenset[str], Callable[[Entry], str]]]:
    yield f"{OURS}_for_names", form.about_names, names_stamp
    yield f"{OURS}_for_table", form.about_table, table_stamp


def kept_properties(holder: Annotated, form: Format) -> tuple[Property, ...]:
    pairs = list(holder.properties)
    if pairs and isinstance(holder, Entry):
        for marker, keys, checksum in _guards(form):
            if any(key in keys for key, _ in holder.properties):
                pairs.append((marker, checksum(holder)))
    return tuple(Property(form.key, key, value) for key, value in pairs)


def written_properties(
    properties: Sequence[Property], holder: Annotated, form: Format
) -> list[tuple[str, str]]:
    pairs = [(kept.key, kept.value) for kept in properties if kept.format == form.key]
    if pairs and isinstance(holder, Entry):
        for marker, keys, checksum in _guards(form):
            if (marker, checksum(holder)) not in pairs:
                pairs = [pair for pair in pairs if pair[0] not in keys]
    return [pair for pair in pairs if not is_ours(pair[0]) and form.holds_property(*pair)]
