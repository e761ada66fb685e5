"""One small object per mouse gesture. Points are in the scene."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QApplication

from ...model import edits
from ..theme import colours
from .items import NodeItem

if TYPE_CHECKING:
    from .view import CanvasView


class Gesture:
    def __init__(self, view: CanvasView, start: QPointF) -> None:
        self.view, self.document, self.start = view, view.document, start
        self.dragging = False

    def move(self, point: QPointF) -> None:
        pixels = QLineF(self.start, point).length() * self.view.zoom
        self.dragging = self.dragging or pixels >= QApplication.startDragDistance() / 2
        if self.dragging:
            self.drag(point)

    def drag(self, point: QPointF) -> None:
        """The pointer moved, further than a click does."""

    def end(self, point: QPointF) -> None:
        """The button was released."""

    def cancel(self) -> None:
        """Leave no trace."""

    def paint(self, painter: QPainter) -> None:
        """Draw over the scene."""


class Pan(Gesture):
    def drag(self, point: QPointF) -> None:
        self.view.scroll_by((self.start - point) * self.view.zoom)


class RubberBand(Gesture):
    def __init__(self, view: CanvasView, start: QPointF, *, extend: bool) -> None:
        super().__init__(view, start)
        self._kept = self.document.selection.nodes if extend else ()
        self._area = QRectF()
        self.document.select(self._kept)

    def drag(self, point: QPointF) -> None:
        self._area = QRectF(self.start, point).normalized()
        inside = [item.node.id for item in self.view.items_shown.nodes_in(self._area)]
        self.document.select(dict.fromkeys([*self._kept, *inside]))

    def paint(self, painter: QPainter) -> None:
        colour = QColor(colours().accent)
        painter.setPen(QPen(colour, 0))
        colour.setAlpha(25)
        painter.setBrush(colour)
        painter.drawRect(self._area)


class MoveOrClick(Gesture):
    """Dragging moves the selection; a click selects the node and toggles the state under it."""

    def __init__(self, view: CanvasView, start: QPointF, item: NodeItem) -> None:
        super().__init__(view, start)
        self._item = item
        if item.node.id not in self.document.selection.nodes:
            self.document.select([item.node.id])
        nodes = view.items_shown.nodes
        self._homes = {key: nodes[key].pos() for key in self.document.selection.nodes}

    def drag(self, point: QPointF) -> None:
        shift = QPointF((point - self.start).toPoint())
        self.view.items_shown.place({key: home + shift for key, home in self._homes.items()})

    def end(self, point: QPointF) -> None:
        node = self._item.node
        if self.dragging:
            items = [self.view.items_shown.nodes[key] for key in self._homes]
            moved = {item.node.name: (item.x(), item.y()) for item in items}
            self.document.edit("Move", lambda network: edits.move_variables(network, moved))
            return
        self.document.select([node.id])
        if (index := self.view.state_at(self._item, self.start)) is not None:
            state = node.states[index]
            already = self.document.evidence.get(node.name) == state
            self.document.set_finding(node.name, None if already else state)

    def cancel(self) -> None:
        nodes = self.view.items_shown.nodes
        styles = {key: nodes[key].node_style for key in self._homes if key in nodes}
        self.view.items_shown.place(
            {key: QPointF(*(style.position or (0, 0))) for key, style in styles.items()}
        )
