"""The plots of priors and of sequences."""

from functools import partial

from ..window import MainWindow


def install(window: MainWindow) -> None:
    add, document = window.commands.add, window.document
    add(
        "priors",
        "Prior and Posterior of a Ro&w",
        partial(_show_priors, window),
        menu="Learn",
        group=3,
        keys=["Ctrl+Shift+P"],
        when=lambda: window.editing,
    )
    window.table.context_menu.aboutToShow.connect(
        lambda: window.table.context_menu.addAction(window.commands["priors"])
    )
    add(
        "steps",
        "Posterior over t&he Steps",
        partial(_show_steps, window),
        menu="Query",
        group=8,
        keys=["Ctrl+Shift+V"],
        when=lambda: any(node.plate for node in document.network.nodes),
    )


def _show_priors(window: MainWindow) -> None:
    from ..families.prior_panel import PriorPanel

    panel = window.findChild(PriorPanel) or PriorPanel(window)
    window.show_tab(panel, "Prior and Posterior")
    panel.start_typing()


def _show_steps(window: MainWindow) -> None:
    from ..families.steps_panel import StepsPanel

    panel = window.findChild(StepsPanel) or StepsPanel(window)
    window.show_tab(panel, "Steps")
    panel.observations.setFocus()
