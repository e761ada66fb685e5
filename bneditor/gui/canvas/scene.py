"""Keeps one item for each node and arc of the document."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QGraphicsScene

from ...model import Network, Node
from ...model.arrays import Floats
from ...model.changes import changes
from ..beliefs import Beliefs
from ..document import Document
from ..marks import Arc, Marks, merged
from ..theme import colours
from .geometry import arc_line, distance_to_line
from .items import ArcItem, NodeItem
from .node_painter import NodeLook


class CanvasScene(QGraphicsScene):
    def __init__(self, document: Document, beliefs: Beliefs) -> None:
        super().__init__(document)
        # Moving items would keep rebuilding an index.
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.document, self.beliefs = document, beliefs
        self.nodes: dict[int, NodeItem] = {}
        self.arcs: dict[Arc, ArcItem] = {}
        self.hovered_state: tuple[int, int] | None = None
        self._arcs_at: dict[int, set[Arc]] = {}
        self._marks = Marks()
        self._selected: set[int] = set()
        self._stressed: set[Arc] = set()
        document.changed.connect(self._follow)
        document.selection_changed.connect(self._restyle)
        document.marks_changed.connect(self._restyle)
        beliefs.changed.connect(self.update)
        self._follow(Network(), document.network)

    def bounds(self) -> QRectF:
        return self.itemsBoundingRect()

    def node_at(self, point: QPointF, reach: float = 0) -> NodeItem | None:
        area = QRectF(point.x() - reach, point.y() - reach, 2 * reach + 0.01, 2 * reach + 0.01)
        near = self.nodes_in(area)
        return next((item for item in near if item.box.contains(point)), near[0] if near else None)

    def nodes_in(self, area: QRectF) -> list[NodeItem]:
        """The topmost first."""
        return [item for item in self.items(area) if isinstance(item, NodeItem)]

    def arc_at(self, point: QPointF, reach: float) -> Arc | None:
        distances = {arc: distance_to_line(item.line(), point) for arc, item in self.arcs.items()}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest is not None and distances[nearest] <= reach else None

    def place(self, positions: Mapping[int, QPointF]) -> None:
        """Move items without an edit, as during a drag."""
        for key, position in positions.items():
            self.nodes[key].setPos(position)
        self._route(positions)

    def follow_theme(self) -> None:
        self._style_arcs(self.arcs)

    def look_of(self, node: Node) -> NodeLook:
        reading, finding = self.beliefs.reading, self.document.evidence.get(node.name)

        def fitting(values: Mapping[int, Floats]) -> list[float] | None:
            found = values.get(node.id)
            return found.tolist() if found is not None and len(found) == len(node.states) else None

        shows_prior = reading is not None and reading.evidence and finding is None
        hovered = self.hovered_state
        return NodeLook(
            posterior=fitting(reading.posteriors) if reading else None,
            prior=fitting(reading.priors) if reading and shows_prior else None,
            stale=self.beliefs.stale,
            finding=finding,
            selected=node.id in self._selected,
            tone=self._marks.nodes.get(node.id),
            badge=self._marks.badges.get(node.id, ""),
            hovered_state=hovered[1] if hovered and hovered[0] == node.id else None,
        )

    def _follow(self, before: Network, after: Network) -> None:
        found = changes(before, after)

        def arcs_into(network: Network, keys: Iterable[int]) -> set[Arc]:
            return {(parent, key) for key in keys for parent in network.by_id[key].parent_ids}

        old = arcs_into(before, found.edited | found.removed)
        new = arcs_into(after, found.edited | found.added)
        for arc in old - new:
            self.removeItem(self.arcs.pop(arc))
            for end in arc:
                self._arcs_at[end].remove(arc)
        for key in found.removed:
            self.removeItem(self.nodes.pop(key))
            del self._arcs_at[key]
        for key in sorted(found.added):
            self.nodes[key] = NodeItem(after.by_id[key], after.diagram.style(key), self.look_of)
            self._arcs_at[key] = set()
            self.addItem(self.nodes[key])
        for key in found.edited | found.restyled:
            self.nodes[key].show_version(after.by_id[key], after.diagram.style(key))
        for arc in new - old:
            self.arcs[arc] = ArcItem()
            self.addItem(self.arcs[arc])
            for end in arc:
                self._arcs_at[end].add(arc)
        self._style_arcs(new - old)
        self._route(found.added | found.edited | found.restyled)

    def _route(self, keys: Iterable[int]) -> None:
        for parent, child in {arc for key in keys for arc in self._arcs_at[key]}:
            self.arcs[parent, child].follow(arc_line(self.nodes[parent].box, self.nodes[child].box))

    def _restyle(self) -> None:
        self._marks = merged(self.document.marks)
        self._selected = set(self.document.selection.nodes)
        was, self._stressed = self._stressed, {*self.document.selection.arcs, *self._marks.arcs}
        self._style_arcs((was | self._stressed) & self.arcs.keys())
        self.update()

    def _style_arcs(self, arcs: Iterable[Arc]) -> None:
        for arc in arcs:
            tone = self._marks.arcs.get(arc, "accent") if arc in self._stressed else "arc"
            self.arcs[arc].set_look(getattr(colours(), tone), 1.4 if tone == "arc" else 2.2)
