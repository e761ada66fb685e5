import pytest
from PySide6.QtWidgets import QApplication


@pytest.fixture(autouse=True)
def empty_clipboard(app):
    yield
    QApplication.clipboard().clear()
