"""GeNIe's .xdsl: the reader, and the format. See formats/xdsl.md."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..model import Caption, ModelError, NoisyMax
from ..model.arrays import Floats
from ..model.diagram import Point
from ..model.validation import check_noisy_max
from .format import Format
from .markup import (
    Element,
    attribute,
    attributes,
    children,
    content,
    descendants,
    first_text,
    line_of,
    local,
    only,
    parse_xml,
)
from .names import IDENTIFIER, Naming
from .numbers import (
    child_fastest,
    deterministic,
    exactly,
    first_parent_fastest,
    intervals,
    point,
    short,
)
from .scanner import limit_declarations
from .sheet import Annotated, Entry, Fill, Sheet, refuse_kind
from .xdsl_writing import DEFAULT_COLOUR, KEPT_ATTRIBUTES, KEPT_ELEMENTS, lines, unplaced

_OTHER_KINDS = {"mau": "utility", "equation": "continuous (equation)", "noisyadder": "noisy-adder"}
_LAST_REVERSING_AGRUM = (3, 3, 1)


def parse(text: str) -> Sheet:
    limit_declarations(text, "</", "</(?:cpt|deterministic|noisymax)>")
    root = parse_xml(text)
    top, sheet = children(root), Sheet(name=attribute(root, "id"))
    nodes = list(only(top["nodes"], "<nodes>", root))
    genie = next((g for part in top["extensions"] for g in children(part)["genie"]), None)
    for element in nodes:
        if attribute(element, "dynamic") not in ("", "contemporal"):
            refuse_kind(attribute(element, "id"), "temporal (dynamic)", line_of(element))
    if any(len(section) for section in top["dynamic"]):
        raise ModelError(
            "this is a dynamic network; unroll it in GeNIe first", line=line_of(top["dynamic"][0])
        )
    order = _table_order(sheet, genie, nodes)
    for element in nodes:
        _read_node(sheet, element, order)
    _keep_attributes(sheet, root)
    for section in top["properties"]:
        _keep_properties(sheet, children(section)["property"])
    for case in (case for section in top["cases"] for case in children(section)["case"]):
        title = attribute(case, "name") or f"Case {len(sheet.scenarios) + 1}"
        findings = children(case)["evidence"]
        sheet.scenarios[title] = {attribute(f, "node"): attribute(f, "state") for f in findings}
    if genie is not None:
        _read_drawing(sheet, genie)
    return sheet


def _table_order(sheet: Sheet, genie: Any, nodes: list[Any]) -> Callable[[str, int], Fill]:
    agrum = genie is not None and re.match(r"aGrUM ([\d.]{1,20})", attribute(genie, "app"))
    if not agrum or all(len(first_text(children(n)["parents"]).split()) < 2 for n in nodes):
        return child_fastest
    known = tuple(map(int, re.findall(r"\d+", agrum[1])[:3])) <= _LAST_REVERSING_AGRUM
    used = "pyAgrum's" if known else "the format's"
    sheet.repaired(
        None,
        f"pyAgrum {agrum[1]} wrote this file; up to 3.3.1 it puts the first parent fastest, "
        f"against the format's order; the tables were read in {used} order",
    )
    return first_parent_fastest if known else child_fastest


def _read_node(sheet: Sheet, element: Element, order: Callable[[str, int], Fill]) -> None:
    name, kind, line = attribute(element, "id"), local(element.tag), line_of(element)
    if kind not in ("cpt", "deterministic", "noisymax"):
        refuse_kind(name, _OTHER_KINDS.get(kind, kind), line)
    parts = children(element)
    entry = Entry(name=name, states=tuple(attribute(s, "id") for s in parts["state"]), line=line)
    _read_numeric_states(entry, parts)
    _keep_attributes(entry, element)
    _keep_properties(entry, parts["property"])
    sheet.declare(entry)

    def part(tag: str) -> tuple[str, int]:
        found = only(parts[tag], f"<{tag}> in {name}", element)
        return content(found), line_of(found)

    if kind == "cpt":
        fill = order(*part("probabilities"))
    elif kind == "deterministic":
        results, at = part("resultingstates")
        fill = deterministic(results.split(), {s: i for i, s in enumerate(entry.states)}.get, at)
    else:
        fill = _noisy_max(first_text(parts["strengths"]).split(), *part("parameters"))
    sheet.promise_table(name, first_text(parts["parents"]).split(), line, fill)


def _read_numeric_states(entry: Entry, parts: Mapping[str, list[Any]]) -> None:
    """States that stand for intervals or for single numbers need no ids."""
    edges, values = first_text(parts["intervals"]), first_text(parts["pointvalues"])
    if not (edges or values):
        return
    count = len(entry.states) + bool(edges)
    numbers = exactly(edges or values, (count,), f"the values of {entry.name}", entry.line).tolist()
    entry.bounds = intervals(numbers) if edges else tuple((value, value) for value in numbers)
    entry.states = tuple(
        state or (short(low) if low == high else f"{short(low)} to {short(high)}")
        for state, (low, high) in zip(entry.states, entry.bounds, strict=True)
    )


def _noisy_max(strengths: list[str], parameters: str, line: int) -> Fill:
    def fill(entry: Entry, shape: tuple[int, ...]) -> Floats:
        *sizes, size = shape
        place = f"the noisy-MAX of {entry.name}"
        rows = exactly(parameters, ((sum(sizes) + 1) * size,), place, line).reshape(-1, size)
        links, start = [], 0
        for count in sizes:
            ranked = strengths[start : start + count]
            if len(strengths) != sum(sizes) or set(ranked) != set(map(str, range(count))):
                raise ModelError(
                    f"the strengths of {entry.name} must rank each parent's states once", line=line
                )
            links.append(rows[start : start + count][np.argsort(list(map(int, ranked)))])
            start += count
        entry.definition = noisy = NoisyMax(tuple(links), rows[-1], tuple(range(size)))
        try:
            with np.errstate(all="ignore"):
                check_noisy_max(entry.name, noisy, shape)
        except ModelError as refusal:
            raise ModelError(str(refusal), line=line) from None
        return noisy.table()

    return fill


def _keep_attributes(holder: Annotated, element: Element) -> None:
    for key, value in attributes(element):
        if key in KEPT_ATTRIBUTES:
            holder.keep(f"@{key}", value)


def _keep_properties(holder: Annotated, elements: list[Any]) -> None:
    for element in elements:
        holder.keep(attribute(element, "id"), content(element))


def _read_drawing(sheet: Sheet, genie: Element) -> None:
    sheet.name = attribute(genie, "name") or sheet.name
    sheet.notes = _prose(children(genie)["comment"])
    places = {name: unplaced(index) for index, name in enumerate(sheet.entries)}
    for element in descendants(genie, "node"):
        if entry := sheet.entries.get(attribute(element, "id")):
            _read_look(entry, children(element))
            entry.position = None if entry.position == places[entry.name] else entry.position
    for box in map(children, descendants(genie, "textbox")):
        if centre := _centre(box["position"]):
            sheet.captions.append(Caption(_prose(box["caption"]), centre))


def _read_look(entry: Entry, parts: Mapping[str, list[Any]]) -> None:
    label = _prose(parts["name"])
    entry.label = "" if label == entry.name else label
    entry.notes, entry.position = _prose(parts["comment"]), _centre(parts["position"])
    colour = attribute(parts["interior"][0], "color").lower() if parts["interior"] else ""
    if re.fullmatch("[0-9a-f]{6}", colour) and colour != DEFAULT_COLOUR:
        entry.colour = f"#{colour}"
    for tag, usual in KEPT_ELEMENTS.items():
        for key, value in attributes(parts[tag][0]) if parts[tag] else ():
            if usual.get(key) != value:
                entry.keep(f"{tag}@{key}", value)


def _prose(elements: list[Any]) -> str:
    return first_text(elements).replace("\\n", "\n")


def _centre(elements: list[Any]) -> Point | None:
    box = first_text(elements).split()
    one, other = point(" ".join(box[:2])), point(" ".join(box[2:]))
    return (one[0] / 2 + other[0] / 2, one[1] / 2 + other[1] / 2) if one and other else None


_NAMING = Naming(IDENTIFIER, "[A-Za-z0-9_]+", any_case=True)
XDSL = Format(
    key="xdsl",
    title="GeNIe .xdsl",
    extensions=(".xdsl",),
    opening=re.compile(r"<smile\b", re.I),
    parse=parse,
    lines=lines,
    naming=_NAMING,
    portable_naming=_NAMING,
    holds_property=lambda key, _value: bool(re.fullmatch(r"(\w*@)?[A-Za-z_]\w*", key, re.A)),
)
