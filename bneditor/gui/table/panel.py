"""The grid with its heading, tools and messages."""

from PySide6.QtWidgets import QFrame

from ...model import BNError
from ...model.entry import describe_drafts, normalised
from ..document import Document
from ..widgets import ElidedLabel, button, column, label, row, sentence, styled
from .model import TableModel
from .view import TableView


class TablePanel(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.model = TableModel(document)
        self.view = TableView(self.model)
        self.heading = ElidedLabel(look="heading")
        self.message = label(look="danger", wrap=True)
        self.normalise_button = button("Normalise", self._normalise, "link")
        top = row(self.heading, None, self.normalise_button)
        layout = column(top, self.view, self.message, 0, margin=12)
        layout.setStretch(1, 1)
        styled(self, "panel").setLayout(layout)
        self.model.refused.connect(self._say)
        document.changed.connect(self._follow)
        document.selection_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        node, network = self.model.node, self._document.network
        self.normalise_button.setVisible(node is not None)
        self.normalise_button.setEnabled(bool(self.model.drafts))
        styled(self.heading, "muted" if node is None else "heading")
        self._say("")
        if node is None:
            self.heading.setText("Select a node to see its table.")
            return
        given = ", ".join(network.parents(node.name))
        self.heading.setText(f"P({node.name}{given and f' | {given}'})")
        if drafts := describe_drafts(network, {node.id: self.model.drafts}):
            self._say(f"{drafts[0]}. The row takes effect once it sums to 1.")

    def _say(self, text: str) -> None:
        self.message.setText(sentence(text))
        self.message.setVisible(bool(text))

    def _normalise(self) -> None:
        try:
            rows = {number: normalised(draft) for number, draft in self.model.drafts.items()}
            self.model.enter("Normalise", rows)
        except BNError as refusal:
            self._say(str(refusal))
