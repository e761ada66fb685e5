"""The findings, each with a button that retracts it, and their probability."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from ...model.evidence import describe_finding
from .. import numbers
from ..beliefs import Beliefs
from ..document import Document
from ..widgets import (
    ElidedLabel,
    clear_layout,
    column,
    icon_button,
    label,
    row,
    rule,
    sentence,
    styled,
)


class EvidencePanel(QWidget):
    def __init__(self, document: Document, beliefs: Beliefs) -> None:
        super().__init__()
        self._document, self._beliefs = document, beliefs
        self._findings = column(spacing=5)
        self.summary = label(look="muted", wrap=True)
        content = column(label("Evidence", "heading"), self._findings, self.summary, margin=14)
        self.setLayout(column(rule(), content, spacing=0))
        document.evidence_changed.connect(self._list_findings)
        beliefs.changed.connect(self._summarise)
        self._list_findings()
        self._summarise()

    def _list_findings(self) -> None:
        clear_layout(self._findings)
        for name, finding in self._document.evidence.items():
            retract = partial(self._document.set_finding, name, None)
            text = ElidedLabel(describe_finding(name, finding))
            layout = row(text, None, icon_button("close", f"Clear {name}", retract))
            layout.setContentsMargins(9, 3, 4, 3)
            chip = styled(QFrame(), "finding")
            chip.setLayout(layout)
            self._findings.addWidget(chip)

    def _summarise(self) -> None:
        reading, refusal, look = self._beliefs.reading, self._beliefs.refusal, "muted"
        if refusal is not None and not self._beliefs.computing:
            text, look = sentence(refusal), "danger"
        elif not self._document.evidence:
            text = "Click a state on the canvas to set a finding."
        elif self._beliefs.computing or reading is None:
            text = "P(evidence) = …"
        else:
            text = f"P(evidence) = {numbers.from_log(reading.answer.log_evidence)}"
        styled(self.summary, look).setText(text)
