"""A node's table as Qt's item model: parent columns, a column per state, and the row's sum."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from ...model import BNError, Node
from ...model.arrays import Floats
from ...model.entry import Row, enter_rows, parse_probability, row_total, with_entry
from .. import numbers
from ..document import Document
from ..theme import colours

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
BAR = Role.UserRole
ROOT = QModelIndex()


class TableModel(QAbstractTableModel):
    refused = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.node: Node | None = None
        self.parents: list[Node] = []
        self.comparison: Mapping[int, Floats] = {}
        document.changed.connect(self._follow)
        document.selection_changed.connect(self._follow)

    @property
    def drafts(self) -> Mapping[int, Row]:
        return self.document.drafts.get(self.node.id, {}) if self.node else {}

    def row(self, number: int) -> Sequence[float]:
        """As it is shown: the draft, if there is one."""
        assert self.node is not None
        return self.drafts.get(number) or self.node.rows[number].tolist()

    def state_of(self, column: int) -> int | None:
        state = column - len(self.parents)
        return state if self.node and 0 <= state < len(self.node.states) else None

    def enter(self, text: str, rows: Mapping[int, Row]) -> None:
        assert self.node is not None
        document = self.document
        document.apply(text, *enter_rows(document.network, document.drafts, self.node.name, rows))

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.node.rows) if self.node else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.parents) + len(self.node.states) + 1 if self.node else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self.state_of(index.column()) is None:
            return Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if self.node is None or orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.DisplayRole:
            return [*(parent.name for parent in self.parents), *self.node.states, "Sum"][section]
        if role == Role.ForegroundRole:
            return QColor(colours().muted if self.state_of(section) is None else colours().text)
        return self._alignment(section) if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        number, column = index.row(), index.column()
        state = self.state_of(column)
        if role == Role.TextAlignmentRole:
            return self._alignment(column)
        if role == Role.ForegroundRole:
            if number in self.drafts and column >= len(self.parents):
                return QColor(colours().danger if state is None else colours().text)
            return QColor(colours().muted if state is None else colours().text)
        if role == Role.BackgroundRole and number in self.drafts:
            return QColor(colours().danger_soft)
        if role == Role.DisplayRole:
            return self._text(number, column)
        if role in (Role.EditRole, BAR) and state is not None:
            value = self.row(number)[state]
            return value if role == BAR else repr(value).removesuffix(".0")
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        state = self.state_of(index.column())
        if state is None:
            return False
        try:
            row = with_entry(self.row(index.row()), state, parse_probability(str(value)))
            self.enter("Edit Table", {index.row(): row})
        except BNError as refusal:
            self.refused.emit(str(refusal))
            return False
        return True

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        flags = Qt.AlignmentFlag
        return flags.AlignVCenter | (
            flags.AlignLeft if column < len(self.parents) else flags.AlignRight
        )

    def _text(self, number: int, column: int) -> str:
        if column < len(self.parents):
            states = np.unravel_index(number, [len(parent.states) for parent in self.parents])
            return self.parents[column].states[int(states[column])]
        if (state := self.state_of(column)) is not None:
            value = self.row(number)[state]
            text = numbers.probability(value)
            if self.node and (table := self.comparison.get(self.node.id)) is not None:
                other = table.reshape(self.node.rows.shape)[number, state]
                if abs(other - value) > 1e-9:
                    return f"({numbers.probability(other)}) {text}"
            return text
        return f"{row_total(self.row(number)):.6g}"

    def _follow(self) -> None:
        def outline(node: Node | None, parents: list[Node]) -> object:
            return node and (node.id, [(one.name, one.states) for one in (*parents, node)])

        node = self.document.current
        parents = [self.document.network.by_id[key] for key in node.parent_ids] if node else []
        reshaped = outline(node, parents) != outline(self.node, self.parents)
        if reshaped:
            self.beginResetModel()
        self.node, self.parents = node, parents
        if reshaped:
            self.endResetModel()
        elif node is not None:
            last = self.index(self.rowCount() - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), last)
