import pytest

from bneditor.model import edits
from tests.networks import lopsided


@pytest.fixture
def grid(user):
    user.load(lopsided())
    user.click(user.title("B"))
    return user


def cells(user, row):
    model = user.window.table.view.model()
    return [model.index(row, column).data() for column in range(model.columnCount())]


def test_a_row_is_a_draft_until_it_sums_to_one(grid):
    grid.click_cell(0, "b0")
    grid.type("0.6\t")
    assert cells(grid, 0) == ["0.6", "0.5", "0.3", "1.4"]
    assert grid.network["B"].table.tolist() == [0.2, 0.5, 0.3]
    grid.type("0,1\n")
    assert grid.bars("B") == pytest.approx([0.6, 0.1, 0.3])
    assert not grid.document.drafts


@pytest.mark.parametrize(("typed", "reason"), [("1.5", "between 0 and 1"), ("x", "not a probab")])
def test_a_refused_entry_says_why_and_changes_nothing(grid, typed, reason):
    grid.click_cell(0, "b0")
    grid.type(f"{typed}\n")
    assert reason in grid.window.table.message.text()
    assert not grid.document.history.done


def test_the_grid_follows_the_model_and_undo(grid):
    grid.click(grid.title("C"))
    assert cells(grid, 4) == ["a1", "b1", "0.625", "0.375", "1"]
    grid.document.edit("Reorder", lambda network: edits.reorder_parents(network, "C", ["B", "A"]))
    assert cells(grid, 3) == ["b1", "a1", "0.625", "0.375", "1"]
    grid.click_cell(3, "c0")
    grid.type("0.7\n")
    assert grid.network["C"].rows[3].tolist() == [0.7, 0.3]
    grid.press("Ctrl+Z")
    assert cells(grid, 3) == ["b1", "a1", "0.625", "0.375", "1"]
