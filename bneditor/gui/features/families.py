"""Templates, the plots of priors and of sequences, and learning from sequences."""

from functools import partial

from ..families.whiskers import Whiskers
from ..window import MainWindow


def install(window: MainWindow) -> None:
    add, document = window.commands.add, window.document
    add("template", "New From &Template…", partial(_choose_template, window), menu="File")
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
    add("learn-sequences", "Learn from &Sequences…", partial(_learn, window), menu="Learn")
    add(
        "steps",
        "Posterior over t&he Steps",
        partial(_show_steps, window),
        menu="Query",
        group=8,
        keys=["Ctrl+Shift+V"],
        when=lambda: any(node.plate for node in document.network.nodes),
    )
    whiskers = Whiskers(window)
    shown = add(
        "whiskers",
        "E&rror Bars",
        lambda: whiskers.set_wanted(shown.isChecked()),
        menu="View",
        group=2,
        checkable=True,
    )
    shown.setChecked(True)


def _choose_template(window: MainWindow) -> None:
    from ..families.template_dialog import TemplateDialog

    TemplateDialog(window).open()


def _show_priors(window: MainWindow) -> None:
    from ..families.prior_panel import PriorPanel

    window.show_tab(window.findChild(PriorPanel) or PriorPanel(window), "Prior and Posterior")


def _show_steps(window: MainWindow) -> None:
    from ..families.steps_panel import StepsPanel

    window.show_tab(window.findChild(StepsPanel) or StepsPanel(window), "Steps")


def _learn(window: MainWindow) -> None:
    from ..families.sequence_dialog import SequenceDialog

    window.commit_typing()
    SequenceDialog(window).open()
