"""Edits of the selection that need the canvas: it knows what is shown, and where there is room."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QPlainTextEdit

from ...layout.boxes import Box, as_rows, caption_box, nearest_free
from ...model import Caption, Network, edits
from .. import prompts
from ..widgets import named
from .camera import DOT_SPACING

if TYPE_CHECKING:
    from .view import CanvasView

NEW_NODE = QRectF(-95, -55, 190, 110)


def free_place(view: CanvasView, area: QRectF) -> QPointF:
    """The nearest centre at which this area covers nothing."""

    def as_box(one: QRectF) -> Box:
        return Box(one.center().x(), one.center().y(), one.width(), one.height())

    scene = view.items_shown
    taken = as_rows(as_box(item.box) for item in (*scene.shown, *scene.captions))
    return QPointF(*nearest_free(as_box(area), taken).centre)


def add_node(view: CanvasView, point: QPointF | None = None) -> None:
    view.editor.finish()
    document = view.document
    if point is None:
        point = free_place(view, NEW_NODE.translated(view.insertion_point()))
    grid = DOT_SPACING if view.snapping else 1
    position = (grid * round(point.x() / grid), grid * round(point.y() / grid))
    name = edits.unused_name(document.network, "Node")
    if document.edit("Add Node", lambda n: edits.add_variable(n, name, position=position)):
        document.select([document.network[name].id])
        rename(view)


def rename(view: CanvasView) -> None:
    """Edit the current node's name in place, or else the selected note."""
    document = view.document
    if (node := document.current) is None:
        if document.selection.captions:
            edit_caption(view, document.selection.captions[-1])
        return
    view.fitted = None
    view.reveal(node.id)
    item = view.items_shown.nodes[node.id]
    area = view.to_view(item.geometry.title.translated(item.pos()).adjusted(-7, 0, 7, 0))

    def commit(name: str) -> bool:
        return name == node.name or document.edit(
            "Rename", lambda network: edits.rename_variable(network, node.name, name)
        )

    view.editor.open(area, node.name, commit)


def add_caption(view: CanvasView) -> None:
    document, wanted = view.document, view.insertion_point()
    if text := _asked_text(view, ""):
        _, _, width, height = caption_box(Caption(text, (0, 0)))
        at = free_place(view, QRectF(-width / 2, -height / 2, width, height).translated(wanted))
        captions = [*document.network.diagram.captions, Caption(text, (at.x(), at.y()))]
        document.edit("Add Note", lambda network: edits.set_captions(network, captions))
        document.select(captions=[len(captions) - 1])
        view.bring_into_view(QRectF(at, at))


def edit_caption(view: CanvasView, index: int) -> None:
    """A note that is emptied is removed."""
    captions = list(view.document.network.diagram.captions)
    text = _asked_text(view, captions[index].text)
    if text is not None and text != captions[index].text:
        captions[index : index + 1] = [Caption(text, captions[index].position)] if text else []
        view.document.select(captions=[index] if text else [])
        view.document.edit("Edit Note", lambda network: edits.set_captions(network, captions))


def delete_selection(view: CanvasView, text: str = "Delete") -> None:
    document = view.document
    selection, names = document.selection, document.selected_names

    def delete(network: Network) -> Network:
        nodes, captions = network.by_id, network.diagram.captions
        for parent, child in selection.arcs:
            network = edits.remove_arc(network, nodes[parent].name, nodes[child].name)
        kept = [one for index, one in enumerate(captions) if index not in selection.captions]
        return edits.set_captions(edits.remove_variables(network, *names), kept)

    # The notes that stay take over the indices of those that go.
    if selection and document.edit(text, delete):
        document.select()


def _asked_text(view: CanvasView, start: str) -> str | None:
    field = named(QPlainTextEdit(), "Text of the note")
    field.setPlainText(start)
    field.setTabChangesFocus(True)
    field.selectAll()
    chosen = prompts.ask(view.window(), "Text note", "", ["OK", prompts.CANCEL], extra=field)
    return field.toPlainText().strip() if chosen == "OK" else None
