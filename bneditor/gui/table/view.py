"""The grid widget, and how its cells are painted and edited."""

from PySide6.QtCore import QAbstractItemModel, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from ..theme import colours
from ..widgets import named
from .model import BAR, Index, Role, TableModel

ROW_HEIGHT = 28
SUM_WIDTH = 90
MIN_STATE_WIDTH, MAX_STATE_WIDTH = 90, 260


class CellDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, cell = colours(), QRectF(option.rect)
        painter.save()
        if (background := index.data(Role.BackgroundRole)) is not None:
            painter.fillRect(cell, background)
        painter.fillRect(cell.adjusted(0, cell.height() - 1, 0, 0), QColor(theme.line))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if (value := index.data(BAR)) is not None:
            bar = cell.adjusted(2, 3, -2, -4)
            bar.setWidth(bar.width() * value)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.accent_soft))
            painter.drawRoundedRect(bar, 3, 3)
        if option.state & QStyle.StateFlag.State_Selected:
            wash = QColor(theme.accent)
            wash.setAlpha(35)
            painter.fillRect(cell, wash)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(cell.adjusted(1, 1, -1, -1), 3, 3)
        area = option.rect.adjusted(8, 0, -8, 0)
        text = option.fontMetrics.elidedText(
            index.data(), Qt.TextElideMode.ElideRight, area.width()
        )
        painter.setPen(index.data(Role.ForegroundRole))
        painter.drawText(area, index.data(Role.TextAlignmentRole), text)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = named(QLineEdit(parent), "Probability")
        editor.setAlignment(Qt.AlignmentFlag.AlignRight)
        return editor

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            model.setData(index, editor.text())


class TableView(QTableView):
    def __init__(self, model: TableModel) -> None:
        super().__init__()
        self._model = model
        self.setModel(model)
        self.setItemDelegate(CellDelegate(self))
        self.setShowGrid(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        named(self, "Probability table").setStyleSheet("QTableView { border: 0; }")
        model.modelReset.connect(self._size_columns)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            below = self.moveCursor(self.CursorAction.MoveDown, Qt.KeyboardModifier.NoModifier)
            if (editor := self.indexWidget(self.currentIndex())) is not None:
                self.commitData(editor)
            self.setCurrentIndex(below)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def _size_columns(self) -> None:
        if (node := self._model.node) is None:
            return

        def width(*texts: str) -> int:
            return min(
                round(max(map(self.fontMetrics().horizontalAdvance, texts)) * 1.15) + 24, 220
            )

        parents = [max(width(parent.name, *parent.states), 90) for parent in self._model.parents]
        share = (self.viewport().width() - sum(parents) - SUM_WIDTH) // len(node.states)
        share = min(max(share, MIN_STATE_WIDTH), MAX_STATE_WIDTH)
        states = [max(share, width(state)) for state in node.states]
        for column, pixels in enumerate([*parents, *states, SUM_WIDTH]):
            self.setColumnWidth(column, pixels)
