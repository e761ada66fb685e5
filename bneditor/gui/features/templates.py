"""File > New From Template."""

from functools import partial

from ..window import MainWindow


def install(window: MainWindow) -> None:
    window.commands.add("template", "New From &Template…", partial(_choose, window), menu="File")


def _choose(window: MainWindow) -> None:
    from ..families.template_dialog import TemplateDialog

    TemplateDialog(window).open()
