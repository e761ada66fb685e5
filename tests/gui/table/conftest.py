import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bneditor.model import edits
from tests.gui.driving import LEFT, PLAIN, User
from tests.networks import lopsided


class GridUser(User):
    @property
    def table(self):
        return self.window.table

    @property
    def message(self):
        return self.table.message.text() if self.table.message.isVisible() else ""

    @property
    def steps(self):
        return len(self.document.history.done)

    def open(self, name):
        self.document.select([self.network[name].id])
        self.press("Ctrl+T")

    def rows(self, name):
        return self.network[name].rows.tolist()

    def line(self, line):
        model = self.table.model
        return [model.index(line, column).data() for column in range(model.columnCount())]

    def labels(self):
        count = len(self.table.model.order)
        return [" ".join(self.line(line)[:count]) for line in range(self.table.model.rowCount())]

    def select(self, first, last):
        self.click_cell(*first)
        self.click_cell(*last, Qt.KeyboardModifier.ShiftModifier)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def pick(self, *texts):
        """Walk the open menu, and then its submenus, with the keys."""
        for text in texts:
            menu = QApplication.activePopupWidget()
            for _ in menu.actions():
                if menu.activeAction() and menu.activeAction().text().replace("&", "") == text:
                    break
                QTest.keyClick(menu, Qt.Key.Key_Down)
            assert menu.activeAction().text().replace("&", "") == text
            QTest.keyClick(menu, Qt.Key.Key_Return)
            QApplication.processEvents()

    def click_header(self, column):
        header = self.table.grid.labels.horizontalHeader()
        QTest.mouseClick(header.viewport(), LEFT, PLAIN, self.header_point(column))

    def header_point(self, column):
        header = self.table.grid.labels.horizontalHeader()
        point = header.rect().center()
        point.setX(header.sectionViewportPosition(column) + header.sectionSize(column) // 2)
        return point


@pytest.fixture
def grid(qtbot, window):
    """The lopsided network, with E below A and B: three states, and nothing filled in."""
    network = edits.add_variable(lopsided(), "E", ["high", "mild", "none"])
    network = edits.add_arc(edits.add_arc(network, "A", "E"), "B", "E")
    assert np.all(network["E"].unfilled)
    user = GridUser(qtbot, window)
    user.load(network)
    return user
