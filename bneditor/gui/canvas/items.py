"""The items of the scene. They only paint; their bounds stay in C++, which is asked every frame."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import (
    QGraphicsLineItem,
    QGraphicsPolygonItem,
    QGraphicsRectItem,
    QStyleOptionGraphicsItem,
    QWidget,
)

from ...model import Node, NodeStyle
from .geometry import NodeGeometry, arrow_head
from .node_painter import NodeLook, paint_box, paint_states, paint_title

# Below this zoom text cannot be read, and nodes are plain boxes.
DETAIL_ZOOM = 0.4


class NodeItem(QGraphicsRectItem):
    def __init__(self, node: Node, style: NodeStyle, look_of: Callable[[Node], NodeLook]) -> None:
        super().__init__()
        self._look_of = look_of
        self.setZValue(1)
        self.show_version(node, style)

    def show_version(self, node: Node, style: NodeStyle) -> None:
        self.node, self.node_style = node, style
        self.geometry = NodeGeometry.of(node, style)
        self.setRect(self.geometry.box.adjusted(-2, -2, 2, 2))
        self.setPos(*(style.position or (0, 0)))
        self.update()

    @property
    def box(self) -> QRectF:
        """In the scene."""
        return self.geometry.box.translated(self.pos())

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        look = self._look_of(self.node)
        paint_box(painter, self.geometry.box, self.node_style, look)
        if widget is None or painter.worldTransform().m11() >= DETAIL_ZOOM:
            paint_title(painter, self.geometry, self.node, self.node_style, look)
            paint_states(painter, self.geometry, self.node, look)


class ArcItem(QGraphicsLineItem):
    def __init__(self) -> None:
        super().__init__()
        self._head = QGraphicsPolygonItem(self)
        self._head.setPen(Qt.PenStyle.NoPen)

    def follow(self, line: QLineF) -> None:
        head, base = arrow_head(line)
        self.setLine(QLineF(line.p1(), base))
        self._head.setPolygon(head)

    def set_look(self, colour: str, width: float, *, dashed: bool = False) -> None:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        self.setPen(QPen(QColor(colour), width, style))
        self._head.setBrush(QColor(colour))
