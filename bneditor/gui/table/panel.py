"""The grid with its heading, tools and messages."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QFrame

from ...model import BNError
from ...model.arrays import Floats
from ...model.entry import describe_drafts, normalised
from ..document import Document
from ..widgets import ElidedLabel, button, column, label, row, sentence, styled
from .model import TableModel
from .view import TableView


class TablePanel(QFrame):
    row_changed = Signal()
    wanted = Signal()  # asks to be brought forward

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.model = TableModel(document)
        self.view = TableView(self.model)
        self.heading = ElidedLabel(look="heading")
        self.message = label(look="danger", wrap=True)
        self.normalise_button = button("Normalise", self._normalise, "link")
        top = row(self.heading, None, self.normalise_button)
        layout = column(top, self.view, self.message, 0, margin=12)
        layout.setStretch(1, 1)
        styled(self, "panel").setLayout(layout)
        self.model.refused.connect(self._say)
        document.changed.connect(self._follow)
        document.selection_changed.connect(self._follow)
        self.view.selectionModel().currentRowChanged.connect(self.row_changed)
        self.model.modelReset.connect(self.row_changed)
        self._follow()

    @property
    def current_row(self) -> int | None:
        index = self.view.currentIndex()
        return index.row() if index.isValid() else None

    def show_cell(self, node_id: int, row: int, state: int = 0) -> None:
        self._document.select([node_id])
        self.wanted.emit()
        self.view.setCurrentIndex(self.model.index(row, len(self.model.parents) + state))
        self.view.setFocus()

    def set_comparison(self, tables: Mapping[int, Floats] | None) -> None:
        self.model.comparison = tables or {}
        self.view.viewport().update()

    def cut(self) -> None:
        self.copy()
        self.delete()

    def copy(self) -> None:
        QApplication.clipboard().setText(self.view.currentIndex().data() or "")

    def paste(self) -> None:
        self.model.setData(self.view.currentIndex(), QApplication.clipboard().text())

    def delete(self) -> None:
        self.model.setData(self.view.currentIndex(), "0")

    def select_all(self) -> None:
        self.view.selectAll()

    def _follow(self) -> None:
        node, network = self.model.node, self._document.network
        self.normalise_button.setVisible(node is not None)
        self.normalise_button.setEnabled(bool(self.model.drafts))
        styled(self.heading, "muted" if node is None else "heading")
        self._say("")
        if node is None:
            self.heading.setText("Select a node to see its table.")
            return
        given = ", ".join(network.parents(node.name))
        self.heading.setText(f"P({node.name}{given and f' | {given}'})")
        if drafts := describe_drafts(network, {node.id: self.model.drafts}):
            self._say(f"{drafts[0]}. The row takes effect once it sums to 1.")

    def _say(self, text: str) -> None:
        self.message.setText(sentence(text))
        self.message.setVisible(bool(text))

    def _normalise(self) -> None:
        try:
            rows = {number: normalised(draft) for number, draft in self.model.drafts.items()}
            self.model.enter("Normalise", rows)
        except BNError as refusal:
            self._say(str(refusal))
