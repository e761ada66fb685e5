"""What an empty start offers."""

from functools import partial

from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from ..examples import EXAMPLES
from .opening import open_network
from .theme import icon
from .widgets import button, column, label, row, styled
from .window import MainWindow


class StartPage(QFrame):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        styled(self, "panel")
        logo = QLabel()
        logo.setPixmap(icon("bneditor").pixmap(56, 56))
        tagline = label("Draw, learn, convert and query Bayesian networks", "muted")
        self.new_button = button("New Network", window.commands["new"].trigger)
        self.new_button.setDefault(True)
        self.open_button = button("Open…", window.commands["open"].trigger)
        examples = QGridLayout()
        examples.setHorizontalSpacing(24)
        for index, (key, example) in enumerate(EXAMPLES.items()):
            link = button(example.title, partial(open_example, window, key), "link")
            examples.addWidget(link, index, 0)
            examples.addWidget(label(example.summary, "muted"), index, 1)
        examples.setColumnStretch(1, 1)
        content = column(
            row(logo, column(label("bneditor", "banner"), tagline, spacing=0), None, spacing=14),
            18,
            row(self.new_button, self.open_button, None, spacing=8),
            18,
            label("Examples", "heading"),
            examples,
        )
        self.setLayout(column(None, row(None, content, None), None, None))


def open_example(window: MainWindow, key: str) -> None:
    open_network(window, EXAMPLES[key].build())
