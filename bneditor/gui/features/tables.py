"""Actions on the selected node's table."""

from ..window import MainWindow


def install(window: MainWindow) -> None:
    window.table.wanted.connect(lambda: window.show_tab(window.table, "Table"))
