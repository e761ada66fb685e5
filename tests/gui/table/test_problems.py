from PySide6.QtTest import QTest

from bneditor.gui.table.problem_list import ProblemList
from bneditor.model import edits
from tests.gui.driving import LEFT, PLAIN, click_button


def entries(tree):
    return [tree.topLevelItem(index).text(0) for index in range(tree.topLevelItemCount())]


def test_the_list_follows_edits_and_leads_to_each_row(grid):
    click_button(grid.window.statusBar(), "6 rows to fill")
    tree = grid.window.findChild(ProblemList).tree
    assert entries(tree) == ["E: 6 unfilled rows"]
    grid.press("Ctrl+Shift+M")
    for key in ("Home", "Right", "Down", "Down", "Down", "Return"):
        grid.press(key)
    assert (grid.document.current.name, grid.table.current_row) == ("E", 2)
    grid.type("0.5\n")
    grid.document.edit("Add Arc", lambda network: edits.add_arc(network, "A", "D"))
    assert entries(tree) == ["E: 1 unfinished row", "E: 5 unfilled rows", "No effect: A → D"]
    assert tree.topLevelItem(0).child(0).text(0) == "a0, b2"
    for _ in range(2):
        click_button(
            grid.window.statusBar(), "1 row to finish, 5 rows to fill, 1 arc with no effect"
        )
    tree.scrollToBottom()
    place = tree.visualItemRect(tree.topLevelItem(2)).center()
    QTest.mouseClick(tree.viewport(), LEFT, PLAIN, place)
    grid.type("0.3\n")
    assert len(entries(tree)) == 2
    grid.document.edit("Rename", lambda network: edits.rename_state(network, "A", "a0", "z"))
    assert tree.topLevelItem(0).child(0).text(0) == "z, b2"


def test_next_problem_goes_round_until_none_is_left(grid):
    visited = []
    for step in range(8):
        grid.press("F4")
        visited.append(grid.table.current_row)
        if step not in (1, 4):
            grid.type(f"0.{step}\t=")
            grid.press("Right")
    assert visited == [0, 1, 2, 3, 4, 5, 1, 4]
    assert not grid.window.commands["next-problem"].isEnabled()


def test_a_long_entry_wraps(grid):
    grid.load(edits.add_variable(grid.network, "DIFFN_M_SEV_PROX" * 4, ["yes", "no"]))
    grid.press("Ctrl+Shift+M")
    tree = grid.window.findChild(ProblemList).tree
    short, long = (tree.visualItemRect(tree.topLevelItem(index)) for index in range(2))
    assert long.height() > short.height() + tree.fontMetrics().height()
    assert long.right() <= tree.viewport().width()


def test_many_rows_come_a_page_at_a_time(grid):
    network = edits.add_variable(grid.network, "P", [f"p{number}" for number in range(50)])
    grid.load(edits.add_arc(network, "P", "E"))
    grid.press("Ctrl+Shift+M")
    for key in ("Home", "Right", "End", "Up", "Return"):
        grid.press(key)
    group = grid.window.findChild(ProblemList).tree.topLevelItem(0)
    assert group.child(group.childCount() - 1).text(0) == "a1, b2, p49"
