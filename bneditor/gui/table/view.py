"""The columns of numbers: selecting, moving and typing as in a spreadsheet."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from ...model import BNError, filling
from ...model.pasting import Target
from ...model.sheets import Cells, ChoiceSheet, Outcome, Sheet
from ..widgets import named
from .editor import CellEditor
from .model import TableModel
from .painting import Header, row_height

Key, Modifier = Qt.Key, Qt.KeyboardModifier
Change = Callable[[Sheet, Cells], Outcome]
Selecting = QItemSelectionModel.SelectionFlag
# Typed alone in a cell, it asks for what the rest of the row leaves.
REST = "="
# How far from a cell's right edge a click is on its round button.
CHOICE_WIDTH = 30


class Pane(QTableView):
    """Some of the model's columns."""

    def __init__(self, model: TableModel, name: str) -> None:
        super().__init__()
        self._model = model
        self.setHorizontalHeader(Header(model, self))
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(row_height(self.fontMetrics()))
        self.setModel(model)
        self.setShowGrid(False)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(1)
        named(self, name).setStyleSheet("QTableView { border: 0; outline: 0; }")


class TableView(Pane):
    refused = Signal(str)
    left = Signal()

    def __init__(self, model: TableModel) -> None:
        super().__init__(model, "Probability table")
        # What these keys do while the grid has the focus, whatever they do in the window.
        self.keys: dict[str, Callable[[], object]] = {
            "F2": self.open_editor,
            "Esc": self.left.emit,
        }
        self.editor = CellEditor(self.viewport())
        self.editor.ended.connect(self._end_entry)
        self.editor.abandoned.connect(self._leave_entry)
        self._edited = (0, 0)
        # Enter goes back to the state where a run of Tabs began.
        self._tabbed_from: int | None = None
        self.horizontalHeader().sectionResized.connect(self._place_editor)
        model.modelAboutToBeReset.connect(self._drop_entry)
        self.selectionModel().currentChanged.connect(self._end_tab_run)

    @property
    def position(self) -> tuple[int, int]:
        """The current line and state."""
        index = self.currentIndex()
        return max(index.row(), 0), self._model.state_of(index.column()) or 0

    def go_to(self, line: int, state: int) -> None:
        index = self._model.cell(line, state)
        self.selectionModel().setCurrentIndex(index, Selecting.ClearAndSelect)
        self.scrollTo(index)

    def select_lines(self, first: int, last: int) -> None:
        model, selection = self._model, self.selectionModel()
        top, bottom = sorted((first, last))
        corner = model.index(bottom, model.columnCount() - 2)
        selection.select(QItemSelection(model.cell(top, 0), corner), Selecting.ClearAndSelect)

    def ranges(self) -> list[tuple[range, range]]:
        """The selection as lines and states. With none, the current cell."""
        first, size = len(self._model.order), self._model.columnCount() - 1
        selection, found = self.selectionModel().selection(), []
        for part in map(selection.at, range(selection.count())):
            states = range(max(part.left(), first) - first, min(part.right() + 1, size) - first)
            if states:
                found.append((range(part.top(), part.bottom() + 1), states))
        line, state = self.position
        return found or [(range(line, line + 1), range(state, state + 1))]

    def cells(self) -> Cells:
        model, ranges = self._model, self.ranges()
        top, end = min(r.start for r, _ in ranges), max(r.stop for r, _ in ranges)
        chosen = np.zeros((end - top, model.columnCount() - len(model.order) - 1), bool)
        for lines, states in ranges:
            chosen[lines.start - top : lines.stop - top, states.start : states.stop] = True
        used = chosen.any(axis=1)
        return Cells(model.shown[top:end][used], chosen[used])

    def target(self) -> Target:
        return Target(self._model.shown, self._model.order, *self.ranges()[-1])

    def change(self, text: str, change: Change, cells: Cells | None = None) -> bool:
        """Make one undo step of a change to the selection, or say why not."""
        if self._model.sheet is None or (cells is None and not self.commit_entry()):
            return False
        try:
            outcome = change(self._model.sheet, cells or self.cells())
        except BNError as refusal:
            self.refused.emit(str(refusal))
            return False
        self.refused.emit("")
        self._model.document.apply(text, *outcome)
        return True

    def open_editor(self, typed: str = "") -> None:
        if (sheet := self._model.sheet) is None:
            return
        line, state = self._edited = self.position
        if isinstance(sheet, ChoiceSheet):
            self._choose_by_key(sheet, typed)
            return
        try:
            sheet.check_editable()
        except BNError as refusal:
            self.refused.emit(str(refusal))
            return
        row = int(self._model.shown[line])
        present = "" if sheet.is_blank(row) else self._model.display.exact(sheet.row(row)[state])
        self.scrollTo(self._model.cell(line, state))
        self.editor.open(typed or present, typed=bool(typed))
        self._place_editor()

    def commit_entry(self, *, everywhere: bool = False) -> bool:
        """Enter what is being typed. If it is refused, the editor stays open."""
        if not self.editor.is_open or self._model.sheet is None:
            return True
        text, (line, state) = self.editor.text().strip(), self._edited
        if text and (self.editor.isModified() or everywhere):
            alone = np.arange(len(self._model.sheet.node.states))[None] == state
            cells = self.cells() if everywhere else Cells(self._model.shown[[line]], alone)
            if not self.change("Edit Table", partial(self._entered, text), cells):
                self.editor.mark_refused()
                return False
        self._close_editor()
        return True

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self._model.sheet is not None:
            # The window's shortcuts must not take the keys that type, move or edit here.
            if event.type() == QEvent.Type.ShortcutOverride and self._claims(event):
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress and self._step(event):
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.editor.is_open:
            event.ignore()
        elif (run := self.keys.get(_name(event))) is not None:
            run()
        elif _types(event):
            self.open_editor(event.text().strip())
        else:
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.indexAt(event.position().toPoint()).isValid():
            self.open_editor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        button = self.visualRect(self.currentIndex())
        button.setLeft(button.right() - CHOICE_WIDTH)
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        on_button = plain and button.contains(event.position().toPoint())
        choosing = on_button and isinstance(self._model.sheet, ChoiceSheet)
        if choosing and self.cells().chosen.sum() == 1:
            self._choose(self.position[1])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().height() < event.oldSize().height() and self.currentIndex().isValid():
            self.scrollTo(self.currentIndex())

    def _place_editor(self) -> None:
        if self.editor.is_open:
            self.editor.setGeometry(self.visualRect(self._model.cell(*self._edited)))

    def _claims(self, event: QKeyEvent) -> bool:
        moves = Key.Key_Home <= event.key() <= Key.Key_PageDown
        moves = moves and not event.modifiers() & Modifier.AltModifier
        enters = event.key() in (Key.Key_Return, Key.Key_Enter)
        return moves or enters or _types(event) or _name(event) in self.keys

    def _entered(self, text: str, sheet: Sheet, cells: Cells) -> Outcome:
        if text == REST and sheet.probabilities:
            return filling.give_rest(sheet, cells)
        return sheet.write(cells, self._model.display.parse(text))

    def _step(self, event: QKeyEvent) -> bool:
        """Move for Tab or Enter, backwards with Shift. False for any other key."""
        model, (line, state), began = self._model, self.position, self._tabbed_from
        if model.sheet is None or event.modifiers() & Modifier.ControlModifier:
            return False
        size, lines = len(model.sheet.node.states), model.rowCount()
        back = event.key() == Key.Key_Backtab or event.modifiers() & Modifier.ShiftModifier
        if event.key() in (Key.Key_Tab, Key.Key_Backtab):
            place = min(max(line * size + state + (-1 if back else 1), 0), lines * size - 1)
            self.go_to(*divmod(place, size))
            if place // size == line:
                self._tabbed_from = state if began is None else began
        elif event.key() in (Key.Key_Return, Key.Key_Enter):
            line = min(max(line + (-1 if back else 1), 0), lines - 1)
            self.go_to(line, state if began is None else began)
        else:
            return False
        return True

    def _end_tab_run(self) -> None:
        self._tabbed_from = None

    def _end_entry(self, event: QKeyEvent) -> None:
        if event.key() == Key.Key_Escape:
            self._close_editor()
            self.refused.emit("")
        elif _name(event) in ("Ctrl+Return", "Ctrl+Enter"):
            self.commit_entry(everywhere=True)
        elif self.commit_entry() and not self._step(event):
            super().keyPressEvent(event)

    def _leave_entry(self) -> None:
        if not self.commit_entry():
            self._drop_entry()

    def _drop_entry(self) -> None:
        if self.editor.is_open and self.editor.isModified() and self.editor.text().strip():
            self._model.document.notify(f'"{self.editor.text()}" was not entered.', "warning")
        self._close_editor()

    def _close_editor(self) -> None:
        self.editor.is_open = False
        if self.editor.hasFocus():
            self.setFocus()
        self.editor.hide()

    def _choose(self, state: int) -> bool:
        return self.change("Choose State", lambda s, cells: filling.choose(s, cells.rows, state))

    def _choose_by_key(self, sheet: Sheet, typed: str) -> None:
        """Space chooses the current state, and a letter the next one that starts with it."""
        states, (line, state) = sheet.node.states, self.position
        if typed:
            row = int(self._model.shown[line])
            after = 0 if sheet.is_blank(row) else sheet.row(row).index(1) + 1
            turn = [(after + step) % len(states) for step in range(len(states))]
            found = [one for one in turn if states[one].casefold().startswith(typed.casefold())]
            if not found and typed != "1":
                self.refused.emit("This table is deterministic: choose a state with Space.")
                return
            state = found[0] if found else state
        self._choose(state)


def _name(event: QKeyEvent) -> str:
    return QKeySequence(event.keyCombination()).toString().replace("Num+", "")


def _types(event: QKeyEvent) -> bool:
    held = event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier)
    return bool(event.text()) and event.text().isprintable() and not held
