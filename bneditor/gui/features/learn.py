"""Learning from a file of cases, and checking a model against one."""

from ..window import MainWindow


def install(window: MainWindow) -> None:
    window.commands.add(
        "learn",
        "&Learn from Data…",
        lambda: _present(window, checking=False),
        menu="Learn",
        keys=["Ctrl+Shift+L"],
        icon="learn",
        tip="Learn tables and arcs from a file of cases",
    )
    window.commands.add(
        "check",
        "&Check against Data…",
        lambda: _present(window, checking=True),
        menu="Learn",
        when=lambda: window.document.network,
    )


def _present(window: MainWindow, *, checking: bool) -> None:
    from ..learn.dialog import LearnDialog

    window.commit_typing()
    (window.findChild(LearnDialog) or LearnDialog(window)).present(checking=checking)
