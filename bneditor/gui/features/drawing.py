"""Actions on the canvas and its selection."""

from functools import partial

from PySide6.QtGui import QKeySequence

from ...layout import arrange
from .. import prompts
from ..canvas import editing as editing_canvas
from ..window import MainWindow

Keys = QKeySequence.StandardKey


def install(window: MainWindow) -> None:
    document, canvas = window.document, window.canvas

    def editing() -> bool:
        return window.editing

    def arrange_all() -> None:
        with prompts.busy():
            document.edit("Arrange", arrange)
        canvas.fit()

    edit = partial(window.commands.add, menu="Edit", group=2)
    edit(
        "delete",
        "&Delete",
        partial(editing_canvas.delete_selection, canvas),
        keys=[Keys.Delete, "Backspace"],
        icon="delete",
        when=lambda: document.selection,
    )
    edit(
        "rename",
        "Re&name",
        partial(editing_canvas.rename, canvas),
        keys=["F2"],
        when=lambda: document.current,
    )
    edit(
        "select-all",
        "Select &All",
        lambda: document.select(document.network.by_id),
        keys=[Keys.SelectAll],
        when=editing,
    )
    edit("find", "&Find", window.variables.start_search, group=3, keys=[Keys.Find], when=editing)

    view = partial(window.commands.add, menu="View", when=editing)
    view("zoom-in", "Zoom &In", lambda: canvas.zoom_by(1.25), keys=[Keys.ZoomIn, "Ctrl+="])
    view("zoom-out", "Zoom &Out", lambda: canvas.zoom_by(0.8), keys=[Keys.ZoomOut])
    view("actual-size", "&Actual Size", lambda: canvas.zoom_by(1 / canvas.zoom), keys=["Ctrl+1"])
    view("fit", "&Fit", canvas.fit, keys=["Ctrl+0"], icon="fit", tip="Show the whole network")

    network = partial(window.commands.add, menu="Network")
    network(
        "add-node",
        "Add &Node",
        partial(editing_canvas.add_node, canvas),
        keys=["Ctrl+Shift+N", "Insert"],
        icon="add-node",
        tip="Add a node; or double-click the canvas",
        when=editing,
    )
    network(
        "arrange",
        "&Arrange",
        arrange_all,
        group=2,
        keys=["Ctrl+L"],
        icon="arrange",
        tip="Place the nodes in layers",
        when=lambda: document.network,
    )
