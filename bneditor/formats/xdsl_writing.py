"""Writes GeNIe's .xdsl. See formats/xdsl.md."""

import re
from collections.abc import Iterator

import numpy as np

from ..model import Deterministic, NoisyMax
from ..model.diagram import Point
from .markup import DECLARATION, escaped
from .names import IDENTIFIER, identifier
from .numbers import Speller, pixels, resulting_states
from .sheet import OURS, Annotated, Entry, Sheet

DEFAULT_COLOUR = "e5f6f7"
# Kept as properties: attributes as `@name`, and those of a node's drawing as `element@name`.
KEPT_ATTRIBUTES = ("numsamples", "discsamples", "target", "diagtype", "ranked", "mandatory")
KEPT_ELEMENTS: dict[str, dict[str, str]] = {
    "outline": {"color": "000080"},
    "font": {"color": "000000", "name": "Arial", "size": "8"},
    "barchart": {},
}
_NODE_BOX, _CAPTION_BOX = (48, 24), (100, 20)


def unplaced(index: int) -> Point:
    """GeNIe needs a place for every node. The reader knows this grid, and takes it as none."""
    return 83.0 + 130 * (index % 8), 47.0 + 90 * (index // 8)


def lines(sheet: Sheet) -> Iterator[str]:
    title = sheet.name if re.fullmatch(IDENTIFIER, sheet.name) else identifier(sheet.name)
    yield f'{DECLARATION}\n<smile version="1.0" id="{title}"{_attributes(sheet, "", {})}>'
    if properties := list(_properties(sheet, "    ")):
        yield from ("  <properties>", *properties, "  </properties>")
    entries, speller = sheet.parents_first(), Speller()
    yield "  <nodes>"
    for entry in entries:
        yield from _node(entry, sheet.portable, speller)
    yield "  </nodes>"
    if cases := list(_cases(sheet)):
        yield from ("  <cases>", *cases, "  </cases>")
    yield f'  <extensions>\n    <genie version="1.0" app="{OURS}" name="{escaped(sheet.name)}">'
    if sheet.notes:
        yield f"      <comment>{_prose(sheet.notes)}</comment>"
    # pyAgrum takes the labels for the names, so it needs them distinct.
    labels = [entry.label.strip() or entry.name for entry in entries]
    if sheet.portable and len(set(map(_prose, labels))) < len(labels):
        labels = [entry.name for entry in entries]
    for index, (entry, label) in enumerate(zip(entries, labels, strict=True)):
        yield from _look(entry, label, entry.position or unplaced(index))
    for caption in sheet.captions:
        yield f"      <textbox>\n        <caption>{_prose(caption.text)}</caption>"
        yield '        <font color="000000" name="Arial" size="10" />'
        yield f"        {_box(caption.position, _CAPTION_BOX)}\n      </textbox>"
    yield "    </genie>\n  </extensions>\n</smile>"


def _node(entry: Entry, portable: bool, speller: Speller) -> Iterator[str]:
    # pyAgrum and pgmpy know only plain tables.
    definition = None if portable else entry.definition
    if isinstance(definition, Deterministic):
        kind, body = (
            "deterministic",
            {"resultingstates": "\n        ".join(resulting_states(entry))},
        )
    elif isinstance(definition, NoisyMax) and (stated := _noisy_max(entry, definition, speller)):
        kind, body = "noisymax", stated
    else:
        # pgmpy splits at single spaces, so each line break sits beside exactly one.
        kind, body = "cpt", {"probabilities": "\n ".join(speller.rows(entry.table))}
    yield f'    <{kind} id="{entry.name}"{_attributes(entry, "", {})}>'
    for state in entry.states:
        yield f'      <state id="{state}" />'
    if entry.parents:
        yield f"      <parents>{' '.join(entry.parents)}</parents>"
    for tag, text in body.items():
        yield f"      <{tag}>{text}</{tag}>"
    yield from _properties(entry, "      ")
    yield f"    </{kind}>"


def _noisy_max(entry: Entry, noisy: NoisyMax, speller: Speller) -> dict[str, str] | None:
    """GeNIe has the child's states most severe first, and last a parent state that does nothing."""
    in_order = noisy.severity == tuple(range(len(entry.states)))
    if not (noisy.links and in_order and np.array_equal(noisy.table(), entry.table)):
        return None
    strengths: list[int] = []
    rows: list[str] = []
    for link in noisy.links:
        harmless = np.flatnonzero((link == noisy.no_effect).all(axis=1)).tolist()
        if not harmless:
            return None
        ranked = [*(state for state in range(len(link)) if state != harmless[-1]), harmless[-1]]
        strengths += ranked
        rows += speller.rows(link[ranked])
    return {
        "strengths": " ".join(map(str, strengths)),
        "parameters": "\n        ".join([*rows, *speller.rows(noisy.leak)]),
    }


def _attributes(holder: Annotated, tag: str, usual: dict[str, str]) -> str:
    prefix = f"{tag}@"
    kept = {k.removeprefix(prefix): v for k, v in holder.properties if k.startswith(prefix)}
    allowed = {k: v for k, v in (usual | kept).items() if tag or k in KEPT_ATTRIBUTES}
    return "".join(f' {key}="{escaped(value)}"' for key, value in allowed.items())


def _properties(holder: Annotated, indent: str) -> Iterator[str]:
    for key, value in (*holder.properties, *holder.records.items()):
        if "@" not in key:
            yield f'{indent}<property id="{key}">{escaped(value)}</property>'


def _cases(sheet: Sheet) -> Iterator[str]:
    for title, evidence in sheet.scenarios.items():
        if all(isinstance(finding, str) for finding in evidence.values()):
            yield f'    <case name="{escaped(title)}">'
            for name, state in evidence.items():
                yield f'      <evidence node="{name}" state="{state}" />'
            yield "    </case>"


def _look(entry: Entry, label: str, position: Point) -> Iterator[str]:
    yield f'      <node id="{entry.name}">\n        <name>{_prose(label) or entry.name}</name>'
    yield f'        <interior color="{(entry.colour or DEFAULT_COLOUR).removeprefix("#")}" />'
    for tag in ("outline", "font"):
        yield f"        <{tag}{_attributes(entry, tag, KEPT_ELEMENTS[tag])} />"
    yield f"        {_box(position, _NODE_BOX)}"
    if entry.notes:
        yield f"        <comment>{_prose(entry.notes)}</comment>"
    if chart := _attributes(entry, "barchart", {}):
        yield f"        <barchart{chart} />"
    yield "      </node>"


def _box(centre: Point, half: tuple[int, int]) -> str:
    # An odd width or height puts the centre on a half, as in GeNIe's own files.
    x, y = pixels((2 * centre[0], 2 * centre[1]))
    left, top = x // 2 - half[0], y // 2 - half[1]
    return f"<position>{left} {top} {x - left} {y - top}</position>"


def _prose(text: str) -> str:
    return escaped(text.replace("\n", "\\n"))
