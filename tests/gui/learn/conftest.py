import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bneditor.gui.learn.dialog import LearnDialog
from tests.gui.driving import LEFT, PLAIN, click_button, visible_text


class Learner:
    """Works the Learn dialog with mouse and keys."""

    def __init__(self, user, reply, folder):
        self.user, self.reply, self.folder = user, reply, folder
        self.dialog = None

    def open(self, content=None, command="learn", name="cases.csv"):
        self.user.window.commands[command].trigger()
        self.dialog = self.user.window.findChild(LearnDialog)
        self.dialog.setProperty("test drives this", True)
        self.dialog.activateWindow()
        self.user.qtbot.waitUntil(self.dialog.isActiveWindow)
        if content is not None:
            self.reply(self.write(name, content))
            self.click("Choose File…")
        self.settle()
        return self.dialog

    def write(self, name, content):
        (self.folder / name).write_text(content, "utf-8")
        return self.folder / name

    @property
    def text(self):
        return visible_text(self.dialog)

    def settle(self):
        self.user.qtbot.waitUntil(lambda: self.dialog.session.settled, timeout=60_000)
        QApplication.processEvents()

    def click(self, *texts):
        for text in texts:
            click_button(self.dialog, text)
            self.settle()

    def step(self, index):
        steps = self.dialog.steps
        QTest.mouseClick(steps, LEFT, pos=steps.tabRect(index).center())
        assert self.dialog.pages.currentIndex() == index

    def pick(self, choice, text):
        assert choice.isVisible() and choice.isEnabled()
        wanted = choice.findText(text)
        assert wanted >= 0, text
        choice.showPopup()
        view = choice.view()
        QTest.keyClick(view, Qt.Key.Key_Home)
        for _ in range(wanted):
            QTest.keyClick(view, Qt.Key.Key_Down)
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.settle()

    def type(self, field, text, end=Qt.Key.Key_Return):
        assert field.isVisible() and field.isEnabled()
        self.dialog.activateWindow()
        QApplication.processEvents()
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        if end is not None:
            QTest.keyClick(field, end)
        self.settle()

    def cells(self, listing):
        model = listing.model()
        columns = range(model.columnCount())
        return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]

    def select(self, listing, first_cell, modifier=PLAIN):
        assert listing.isVisible()
        index = listing.model().index([row[0] for row in self.cells(listing)].index(first_cell), 0)
        listing.scrollTo(index)
        QTest.mouseClick(listing.viewport(), LEFT, modifier, listing.visualRect(index).center())
        self.settle()


@pytest.fixture
def learner(user, reply, tmp_path):
    return Learner(user, reply, tmp_path)
