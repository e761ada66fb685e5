"""The evidence panel, the state of inference, and the Query dialog."""

from ..query.dialog import QueryDialog
from ..query.evidence_panel import EvidencePanel
from ..widgets import label, styled
from ..window import MainWindow


def install(window: MainWindow) -> None:
    document, beliefs = window.document, window.beliefs
    window.add_side_panel(EvidencePanel(document, beliefs))
    status = label(look="muted")
    window.statusBar().insertPermanentWidget(1, status)

    def show_status() -> None:
        reading, look = beliefs.reading, "muted"
        if not document.network:
            text = ""
        elif beliefs.computing:
            text = "Updating…"
        elif beliefs.refusal is not None or reading is None:
            text, look = "No answer: the bars are out of date", "danger"
        elif not reading.answer.exact:
            text, look = "Approximate", "warning"
        else:
            tick = " · the tick on each bar is the value without evidence"
            text = f"Exact{tick if document.evidence else ''}"
        styled(status, look).setText(text)

    beliefs.changed.connect(show_status)
    window.commands.add(
        "query",
        "&Query…",
        lambda: QueryDialog(window, document, beliefs).show(),
        menu="Query",
        keys=["Ctrl+K"],
        icon="query",
        tip="Ask about chosen variables",
        when=lambda: document.network,
    )
    window.commands.add(
        "clear-evidence",
        "&Clear Evidence",
        lambda: document.set_evidence({}),
        menu="Query",
        group=1,
        keys=["Ctrl+Shift+K"],
        icon="clear-evidence",
        when=lambda: document.evidence,
    )
