"""A short list with buttons to add, remove and reorder; it only asks, and is told what to show."""

from collections.abc import Sequence

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QStyledItemDelegate, QWidget

from ..widgets import column, icon_button, label, named, row, tooltip

MOST_ROWS_SHOWN = 6
REMOVE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class _Renamer(QStyledItemDelegate):
    typed = Signal(int, str)

    def setModelData(
        self, editor: QWidget, model: QAbstractItemModel, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            self.typed.emit(index.row(), editor.text().strip())


class OrderedList(QWidget):
    add_asked = Signal()
    remove_asked = Signal(str)
    reorder_asked = Signal(object)
    rename_asked = Signal(str, str)

    def __init__(self, title: str, noun: str, *, renamable: bool) -> None:
        super().__init__()
        self._entries: list[str] = []
        self._renamable = renamable
        self.view = named(QListWidget(), title)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        triggers = QListWidget.EditTrigger
        self.view.setEditTriggers(
            triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed
        )
        renamer = _Renamer(self.view)
        renamer.typed.connect(self._rename)
        self.view.setItemDelegate(renamer)
        self.add_button = icon_button("plus", f"Add a {noun}", self.add_asked.emit)
        self.remove_button = icon_button("minus", f"Remove this {noun}", self._remove)
        self.up_button = icon_button("up", f"Move this {noun} up", lambda: self._move(-1))
        self.down_button = icon_button("down", f"Move this {noun} down", lambda: self._move(1))
        buttons = (self.add_button, self.remove_button, self.up_button, self.down_button)
        top = row(label(title, "muted"), None, *buttons, spacing=2)
        self.setLayout(column(top, self.view, spacing=2))
        self.view.currentRowChanged.connect(self._enable_buttons)

    def show_entries(self, entries: Sequence[str]) -> None:
        """Items are changed in place, so that the one being edited or chosen stays so."""
        self._entries = list(entries)
        while self.view.count() > len(entries):
            self.view.takeItem(self.view.count() - 1)
        while self.view.count() < len(entries):
            item = QListWidgetItem(self.view)
            if self._renamable:
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        for index, entry in enumerate(entries):
            self.view.item(index).setText(entry)
            self.view.item(index).setToolTip(tooltip(entry))
        line = max(self.view.sizeHintForRow(0), self.fontMetrics().height() + 4)
        self.view.setFixedHeight(line * min(max(len(entries), 1), MOST_ROWS_SHOWN) + 6)
        self._enable_buttons()

    def edit_last(self) -> None:
        self.view.setFocus()
        self.view.setCurrentRow(self.view.count() - 1)
        self.view.editItem(self.view.currentItem())

    def event(self, event: QEvent) -> bool:
        # Delete here means this entry, not the node that the window's shortcut would delete.
        if isinstance(event, QKeyEvent) and event.key() in REMOVE_KEYS:
            if event.type() == QEvent.Type.KeyPress:
                self._remove()
            event.accept()
            return True
        return super().event(event)

    def _enable_buttons(self) -> None:
        at = self.view.currentRow()
        self.remove_button.setEnabled(at >= 0)
        self.up_button.setEnabled(at > 0)
        self.down_button.setEnabled(0 <= at < len(self._entries) - 1)

    def _rename(self, index: int, text: str) -> None:
        if text != self._entries[index]:
            self.rename_asked.emit(self._entries[index], text)

    def _remove(self) -> None:
        if self.view.currentRow() >= 0:
            self.remove_asked.emit(self._entries[self.view.currentRow()])

    def _move(self, step: int) -> None:
        at, order = self.view.currentRow(), list(self._entries)
        order.insert(at + step, order.pop(at))
        self.reorder_asked.emit(order)
        self.view.setCurrentRow(at + step)
