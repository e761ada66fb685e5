import itertools

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from bneditor.model import edits
from tests.gui.canvas.helping import boxes, choose, pick, position, right_click, select


def test_a_rubber_band_selects_what_it_touches(asia):
    corner = asia.canvas.mapFromScene(asia.canvas.items_shown.bounds().topLeft()) - QPoint(15, 15)
    asia.drag(corner, asia.title("Tuberculosis"))
    area = asia.canvas.mapToScene(corner), asia.canvas.mapToScene(asia.title("Tuberculosis"))
    inside = {
        name
        for name in asia.network
        if asia.item(name).box.left() <= area[1].x() and asia.item(name).box.top() <= area[1].y()
    }
    assert set(asia.document.selected_names) == inside >= {"Visit to Asia", "Tuberculosis"}


def test_arrows_nudge_and_a_held_key_is_one_step(asia):
    select(asia, "Either")
    before, home = asia.network, position(asia, "Either")
    for _ in range(3):
        QTest.keyPress(asia.canvas, Qt.Key.Key_Right)
    QTest.keyRelease(asia.canvas, Qt.Key.Key_Right)
    assert position(asia, "Either") == home + QPointF(30, 0)
    asia.press("Ctrl+Z")
    assert asia.network is before
    asia.press("Shift+Up")
    choose(asia, "Edit", "Nudge", "Left")
    assert position(asia, "Either") == home + QPointF(-10, -1)


def test_escape_puts_a_dragged_node_back(asia):
    home = position(asia, "Either")
    asia.hold_and_move(asia.title("Either"), asia.title("Either") + QPoint(50, 0))
    asia.press("Escape")
    asia.release(asia.title("Either"))
    assert asia.item("Either").pos() == position(asia, "Either") == home


def test_the_view_follows_a_drag_beyond_its_edge(asia, qtbot):
    seen, outside = asia.canvas.visible_area(), QPoint(asia.canvas.width() + 40, 200)
    asia.hold_and_move(asia.title("Either"), outside)
    qtbot.waitUntil(lambda: asia.canvas.visible_area().left() > seen.left() + 60)
    asia.release(outside)
    assert position(asia, "Either").x() > seen.right() + 60


def test_align_distribute_and_snap(asia):
    names = ["Smoker", "Either", "X-ray"]
    select(asia, *names)
    choose(asia, "Network", "Align", "Left Edges")
    assert len({asia.item(name).box.left() for name in names}) == 1
    choose(asia, "Network", "Align", "Distribute Vertically")
    top, middle, bottom = (asia.item(name).box for name in names)
    assert middle.top() - top.bottom() == pytest.approx(bottom.top() - middle.bottom())
    choose(asia, "Network", "Align", "Snap While Dragging")
    asia.drag(asia.title("Visit to Asia"), asia.title("Visit to Asia") + QPoint(-37, 13))
    assert [value % 20 for value in asia.network.style("Visit to Asia").position] == [0, 0]
    asia.press("Escape")
    choose(asia, "Network", "Align", "Move onto the Grid")
    assert {value % 20 for name in asia.network for value in asia.network.style(name).position} == {
        0
    }


def test_everything_or_the_selection_is_arranged_either_way(asia):
    asia.press("Ctrl+Shift+L")
    assert all(position(asia, p).x() < position(asia, c).x() for p, c in asia.network.arcs)
    before = asia.network
    select(asia, "Either", "X-ray")
    asia.press("Ctrl+G")
    assert position(asia, "Either").y() < position(asia, "X-ray").y()
    others = set(before) - {"Either", "X-ray"}
    assert all(asia.network.style(name) == before.style(name) for name in others)


def test_boxes_become_bars_again_without_overlapping(asia):
    asia.press("Ctrl+Shift+B")
    assert all(box.height() < 40 for box in boxes(asia))
    asia.press("Ctrl+L")
    asia.press("Ctrl+B")
    assert all(box.height() > 70 for box in boxes(asia))
    assert not any(a.intersects(b) for a, b in itertools.combinations(boxes(asia), 2))


def test_a_colour_from_the_context_menu_is_painted(asia):
    def fill():
        item = asia.item("Either")
        spot = asia.canvas.mapFromScene(item.box.topRight() + QPointF(-20, 12))
        return asia.canvas.viewport().grab().toImage().pixelColor(spot)

    pick(right_click(asia, asia.title("Either")), "Colour", "Green")
    assert fill().green() > fill().red() + 10
    choose(asia, "Edit", "Colour", "None")
    assert fill().name() == "#ffffff"


def test_a_node_that_is_moved_onto_another_stays_on_top(asia):
    spot = asia.network.style("Dyspnoea").position
    select(asia, "Smoker")
    asia.document.edit("Move", lambda n: edits.move_variables(n, {"Smoker": spot}))
    asia.click(asia.title("Smoker"))
    assert asia.document.selected_names == ["Smoker"]


def test_the_view_follows_a_node_that_is_nudged_out_of_it(asia):
    select(asia, "Smoker")
    top = asia.canvas.visible_area().top()
    for _ in range(12):
        asia.press("Up")
    assert asia.item("Smoker").box.top() < top
    assert asia.canvas.visible_area().contains(asia.item("Smoker").box)
