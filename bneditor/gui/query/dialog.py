"""Asks about chosen variables under the document's evidence, and answers as they are chosen."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from .. import numbers
from ..beliefs import Beliefs
from ..document import Document
from ..widgets import button, column, label, named, row
from .evidence_panel import EvidencePanel


class QueryDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, beliefs: Beliefs) -> None:
        super().__init__(parent)
        self.setWindowTitle("Query")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self._beliefs = document, beliefs
        self._chosen = set(document.selection.nodes)
        self.targets = named(QListWidget(), "Targets")
        self.variable, self.state = named(QComboBox(), "Variable"), named(QComboBox(), "State")
        self.set_button = button("Set", self._set_finding)
        self.evidence = EvidencePanel(document, beliefs)
        self.answer = named(QTableWidget(0, 3), "Answer")
        self.answer.setHorizontalHeaderLabels(["Variable", "State", "Probability"])
        self.answer.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.answer.verticalHeader().hide()
        self.answer.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        finding = row(self.variable, self.state, self.set_button)
        asked = column(label("Targets", "heading"), self.targets, self.evidence, finding)
        answered = column(label("Answer", "heading"), self.answer)
        body = row(asked, answered, spacing=16)
        self.setLayout(column(body, row(None, button("Close", self.close)), margin=16))
        self.resize(820, 520)
        self.variable.currentIndexChanged.connect(self._list_states)
        self.targets.itemChanged.connect(self._choose)
        document.changed.connect(self._list_variables)
        beliefs.changed.connect(self._show_answer)
        self._list_variables()

    def _list_variables(self) -> None:
        self.targets.clear()
        for node in self._document.network.nodes:
            item = QListWidgetItem(node.name)
            chosen = node.id in self._chosen
            item.setCheckState(Qt.CheckState.Checked if chosen else Qt.CheckState.Unchecked)
            self.targets.addItem(item)
        self.variable.clear()
        self.variable.addItems(self._document.network.names)
        self._show_answer()

    def _list_states(self) -> None:
        self.state.clear()
        if self.variable.currentIndex() >= 0:
            self.state.addItems(self._document.network[self.variable.currentText()].states)

    def _set_finding(self) -> None:
        if self.variable.currentIndex() >= 0:
            self._document.set_finding(self.variable.currentText(), self.state.currentText())

    def _choose(self, item: QListWidgetItem) -> None:
        self._chosen ^= {self._document.network[item.text()].id}
        self._show_answer()

    def _show_answer(self) -> None:
        reading = None if self._beliefs.stale else self._beliefs.reading
        rows = [
            (node.name, state, numbers.probability(value))
            for node in self._document.network.nodes
            if reading is not None and node.id in self._chosen
            for state, value in zip(node.states, reading.posteriors[node.id], strict=True)
        ]
        self.answer.setRowCount(len(rows))
        for number, cells in enumerate(rows):
            for place, text in enumerate(cells):
                self.answer.setItem(number, place, QTableWidgetItem(text))
