"""The canvas widget: it turns mouse and keys into gestures and edits."""

from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from ...model import Network, edits
from ..beliefs import Beliefs
from ..document import Document
from ..theme import colours
from ..widgets import named
from .arc_gesture import DrawArc
from .camera import Camera
from .geometry import nearest_on_border
from .gestures import Gesture, MoveOrClick, Pan, RubberBand
from .items import DETAIL_ZOOM, NodeItem
from .overlays import Callout, InlineEditor
from .scene import CanvasScene

REACH_PIXELS = 7
EXTEND = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
EMPTY_HINT = "Double-click to add a node.\nDrag from a node's edge to another to draw an arc."


class CanvasView(Camera):
    def __init__(self, document: Document, beliefs: Beliefs) -> None:
        super().__init__()
        self.document = document
        self.items_shown = CanvasScene(document, beliefs)
        self.setScene(self.items_shown)
        self.callout, self.editor = Callout(self), InlineEditor(self)
        self._gesture: Gesture | None = None
        self._handle: QPointF | None = None
        self._space_held = False
        named(self, "Network canvas").setMouseTracking(True)
        self.moved.connect(self.editor.finish)
        document.loaded.connect(self.fit)
        document.changed.connect(self._interrupt)

    @property
    def reach(self) -> float:
        """How near the pointer must be to an edge or an arc, in the scene."""
        return REACH_PIXELS / self.zoom

    def fit(self) -> None:
        self.show_area(self.items_shown.bounds())

    def reveal(self, node_id: int) -> None:
        """Bring a node into view, large enough to read."""
        box = self.items_shown.nodes[node_id].box
        if self.zoom < DETAIL_ZOOM or not self.visible_area().contains(box):
            self.zoom_by(1 / self.zoom if self.zoom < DETAIL_ZOOM else 1)
            self.centerOn(box.center())

    def state_at(self, item: NodeItem, point: QPointF) -> int | None:
        return item.geometry.state_at(point - item.pos()) if self.zoom >= DETAIL_ZOOM else None

    def call_out(self, item: NodeItem, heading: str, text: str) -> None:
        self.callout.show_beside(self.to_view(item.box), heading, text)

    def add_node(self, point: QPointF | None = None) -> None:
        self.editor.finish()
        point = self._free_spot() if point is None else point
        name = edits.unused_name(self.document.network, "Node")
        position = (round(point.x()), round(point.y()))
        if self.document.edit("Add Node", lambda n: edits.add_variable(n, name, position=position)):
            self.document.select([self.document.network[name].id])
            self.rename_current()

    def rename_current(self) -> None:
        if (node := self.document.current) is None:
            return
        self.fitted = None
        self.reveal(node.id)
        item = self.items_shown.nodes[node.id]
        area = self.to_view(item.geometry.title.translated(item.pos()).adjusted(-7, 0, 7, 0))

        def rename(name: str) -> bool:
            return name == node.name or self.document.edit(
                "Rename", lambda network: edits.rename_variable(network, node.name, name)
            )

        self.editor.open(area, node.name, rename)

    def delete_selection(self) -> None:
        selection, names = self.document.selection, self.document.selected_names

        def delete(network: Network) -> Network:
            for parent, child in selection.arcs:
                nodes = network.by_id
                network = edits.remove_arc(network, nodes[parent].name, nodes[child].name)
            return edits.remove_variables(network, *names)

        self.document.edit("Delete", delete)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.fitted, self._handle = None, None
        self._cancel_gesture()
        point = self.to_scene(event.position())
        if event.button() != Qt.MouseButton.LeftButton or self._space_held:
            self._gesture = Pan(self, point)
        else:
            self._gesture = self._gesture_at(point, extend=bool(event.modifiers() & EXTEND))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.to_scene(event.position())
        if self._gesture is None:
            self._hover(point)
        else:
            self._gesture.move(point)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            gesture.end(self.to_scene(event.position()))
            self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.to_scene(event.position())
        item = self.items_shown.node_at(point)
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers() & EXTEND
        if not plain or (item is not None and self.state_at(item, point) is not None):
            self.mousePressEvent(event)
        elif item is None:
            self.add_node(point)
        else:
            self.document.select([item.node.id])
            self.rename_current()

    def leaveEvent(self, event: QEvent) -> None:
        self._handle = self.items_shown.hovered_state = None
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._space_held = True
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        elif event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self._gesture is None:
            self.document.select()
        else:
            self._cancel_gesture()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False
            self.viewport().unsetCursor()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.scene() is not None:
            self.items_shown.follow_theme()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self._gesture is not None:
            self._gesture.paint(painter)
        if self._handle is not None:
            painter.setPen(QPen(QColor(colours().panel), 1.5 / self.zoom))
            painter.setBrush(QColor(colours().accent))
            painter.drawEllipse(self._handle, 5 / self.zoom, 5 / self.zoom)
        if not self.document.network:
            painter.resetTransform()
            painter.setPen(QColor(colours().muted))
            painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, EMPTY_HINT)

    def _gesture_at(self, point: QPointF, *, extend: bool) -> Gesture | None:
        selection = self.document.selection
        item = self.items_shown.node_at(point, self.reach)
        if item is not None and extend:
            others = [key for key in selection.nodes if key != item.node.id]
            was_selected = item.node.id in selection.nodes
            self.document.select(
                others if was_selected else [*others, item.node.id], selection.arcs
            )
            return None
        if item is not None:
            on_edge = self._edge_point(item, point) is not None
            return (DrawArc if on_edge else MoveOrClick)(self, point, item)
        if (arc := self.items_shown.arc_at(point, self.reach)) is not None:
            arcs = set(selection.arcs) ^ {arc} if extend else {arc}
            self.document.select(selection.nodes if extend else (), sorted(arcs))
            return None
        return RubberBand(self, point, extend=extend)

    def _edge_point(self, item: NodeItem, point: QPointF) -> QPointF | None:
        """The place on the border to draw from, unless the pointer is well inside."""
        nearest = nearest_on_border(item.box, point)
        inside = item.box.contains(point) and QLineF(nearest, point).length() > min(self.reach, 8)
        return None if inside else nearest

    def _hover(self, point: QPointF) -> None:
        item = self.items_shown.node_at(point, self.reach)
        handle = self._edge_point(item, point) if item else None
        state = self.state_at(item, point) if item and handle is None else None
        hovered = (item.node.id, state) if item and state is not None else None
        if (handle, hovered) != (self._handle, self.items_shown.hovered_state):
            self._handle, self.items_shown.hovered_state = handle, hovered
            self.viewport().update()
        if not self._space_held:
            shapes = Qt.CursorShape
            over_state = shapes.PointingHandCursor if hovered else shapes.ArrowCursor
            self.viewport().setCursor(over_state if handle is None else shapes.CrossCursor)

    def _free_spot(self) -> QPointF:
        """The nearest place to the middle of the view that has room for a new node."""
        centre, room = self.visible_area().center(), QRectF(-110, -55, 220, 110)
        steps = [QPointF(x * 115, y * 60) for y in range(-8, 9) for x in range(-8, 9)]
        spots = (centre + step for step in sorted(steps, key=QPointF.manhattanLength))
        free = (spot for spot in spots if not self.items_shown.nodes_in(room.translated(spot)))
        return next(free, centre)

    def _cancel_gesture(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            gesture.cancel()
            self.viewport().update()

    def _interrupt(self) -> None:
        """An undo in the middle of a gesture or a rename pulls the ground from under it."""
        self._handle = None
        self._cancel_gesture()
        self.editor.finish(commit=False)
