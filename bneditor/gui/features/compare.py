"""Compare With."""

from ...formats import read
from ...model.warned import collected_warnings
from .. import prompts
from ..opening import choose_model
from ..window import MainWindow


def install(window: MainWindow) -> None:
    def compare_with() -> None:
        from ..panels.comparison import ComparisonPanel

        if (path := choose_model(window, "Compare With")) is None:
            return
        with prompts.busy(), collected_warnings() as warned:
            other = read(path)
        (window.findChild(ComparisonPanel) or ComparisonPanel(window)).start(other, path.name)
        if warned:
            notes = [str(warning) for warning in warned]
            window.document.notify(f"{path.name} was read with warnings.", "warning", notes)

    window.commands.add(
        "compare",
        "Compare &With…",
        compare_with,
        menu="File",
        group=4,
        tip="Colour the differences from another model file",
        when=lambda: window.document.network,
    )
