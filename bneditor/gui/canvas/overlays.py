"""Widgets that float over the canvas at their own size, whatever the zoom."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from ..widgets import column, label, named, styled

GAP = 10


class Callout(QFrame):
    """Says why something is refused, beside the node that it is about."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self.heading, self.text = label(look="danger"), label(wrap=True)
        self.heading.setStyleSheet("font-weight: 600")
        self.setLayout(column(self.heading, self.text, spacing=2, margin=8))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        styled(self, "danger-box").hide()

    def show_beside(self, anchor: QRect, heading: str, text: str) -> None:
        self.heading.setText(heading)
        self.text.setText(text)
        room = self._over.rect().adjusted(GAP, GAP, -GAP, -GAP)
        wanted = max(self.fontMetrics().horizontalAdvance(text), self.heading.sizeHint().width())
        width = min(wanted + 24, 420, room.width())
        box = QRect(0, 0, width, self.heightForWidth(width))
        corners = (
            QPoint(anchor.right() + GAP, anchor.top()),
            QPoint(anchor.left() - GAP - width, anchor.top()),
            QPoint(anchor.left(), anchor.top() - GAP - box.height()),
            QPoint(anchor.left(), anchor.bottom() + GAP),
        )
        fitting = (corner for corner in corners if room.contains(box.translated(corner)))
        self.setGeometry(box.translated(next(fitting, room.topLeft())))
        self.show()


class InlineEditor(QLineEdit):
    """Enter or a click elsewhere commits, and Escape cancels. A refused Enter keeps the text."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self._commit: Callable[[str], bool] | None = None
        named(self, "Name").hide()

    def open(self, area: QRect, text: str, commit: Callable[[str], bool]) -> None:
        self.setText(text)
        box = QRect(0, 0, max(area.width(), 150), self.sizeHint().height())
        box.moveCenter(area.center())
        self.setGeometry(box)
        self.show()
        self.selectAll()
        self.setFocus()
        self._commit = commit

    def finish(self, *, commit: bool = True, insist: bool = False) -> None:
        pending, self._commit = self._commit, None
        if pending is None:
            return
        if commit and self.isModified() and not pending(self.text().strip()) and insist:
            self._commit = pending
            return
        if self.hasFocus():
            self._over.setFocus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.finish(commit=event.key() != Qt.Key.Key_Escape, insist=True)
        else:
            super().keyPressEvent(event)
            event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finish()
