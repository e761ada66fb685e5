"""Where the parts of a node and an arc lie. Nothing here paints."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPolygonF

from ...layout.sizes import (
    PADDING,
    STATE_HEIGHT,
    TITLE_HEIGHT,
    TITLE_LINE,
    node_size,
    text_width,
    title_lines,
)
from ...model import Node, NodeStyle

NUMBER_WIDTH = 50
MIN_BAR_WIDTH = 56
BAR_HEIGHT = 10
HEAD_LENGTH, HEAD_WIDTH = 11, 9
ARC_GAP = 2


@dataclass(frozen=True)
class NodeGeometry:
    """In coordinates whose origin is the node's centre."""

    box: QRectF
    title: QRectF
    shown_states: int
    label_width: float

    @staticmethod
    def of(node: Node, style: NodeStyle) -> "NodeGeometry":
        width, height = node_size(node, style)
        box = QRectF(-width / 2, -height / 2, width, height)
        inner = width - 2 * PADDING
        title_height = TITLE_HEIGHT + TITLE_LINE * (title_lines(node, style) - 1)
        title = QRectF(box.left() + PADDING, box.top() + 3, inner, title_height)
        wanted = max(map(text_width, node.states)) + 14
        label_width = min(max(wanted, 34), inner - NUMBER_WIDTH - MIN_BAR_WIDTH)
        return NodeGeometry(box, title, 0 if style.compact else len(node.states), label_width)

    def state_row(self, index: int) -> QRectF:
        top = self.title.bottom() - 2 + index * STATE_HEIGHT
        return QRectF(self.title.left(), top, self.title.width(), STATE_HEIGHT)

    def bar(self, index: int) -> QRectF:
        inset = (STATE_HEIGHT - BAR_HEIGHT) / 2
        return self.state_row(index).adjusted(self.label_width, inset, -NUMBER_WIDTH, -inset)

    def state_at(self, point: QPointF) -> int | None:
        index = math.floor((point.y() - self.state_row(0).top()) / STATE_HEIGHT)
        return index if 0 <= index < self.shown_states else None


def border_point(box: QRectF, towards: QPointF) -> QPointF:
    """Where the line from the box's centre to a point leaves the box."""
    centre = box.center()
    step = towards - centre
    reach = max(abs(step.x()) / box.width(), abs(step.y()) / box.height()) * 2
    return centre + step / reach if reach else centre


def nearest_on_border(box: QRectF, point: QPointF) -> QPointF:
    x = min(max(point.x(), box.left()), box.right())
    y = min(max(point.y(), box.top()), box.bottom())
    sides = (QPointF(box.left(), y), QPointF(box.right(), y))
    ends = (QPointF(x, box.top()), QPointF(x, box.bottom()))
    return min((*sides, *ends), key=lambda candidate: QLineF(candidate, point).length())


def arc_line(source: QRectF, target: QRectF) -> QLineF:
    padded = target.adjusted(-ARC_GAP, -ARC_GAP, ARC_GAP, ARC_GAP)
    return QLineF(border_point(source, target.center()), border_point(padded, source.center()))


def arrow_head(line: QLineF) -> tuple[QPolygonF, QPointF]:
    """The head at the line's end, and the point where the shaft meets it."""
    along = (line.p2() - line.p1()) / (line.length() or 1)
    across = QPointF(-along.y(), along.x()) * (HEAD_WIDTH / 2)
    base = line.p2() - along * HEAD_LENGTH
    return QPolygonF([line.p2(), base + across, base - across]), base


def distance_to_line(line: QLineF, point: QPointF) -> float:
    step, offset = line.p2() - line.p1(), point - line.p1()
    share = QPointF.dotProduct(offset, step) / (QPointF.dotProduct(step, step) or 1)
    return QLineF(line.pointAt(min(max(share, 0), 1)), point).length()
