import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QPlainTextEdit

from bneditor.inference import Engine
from tests.gui.canvas.helping import arc_of, choose, on_arc, pick, right_click, select
from tests.gui.driving import click_button
from tests.layout.graphs import from_arcs


def joint(network, names):
    return Engine(network).joint({}, names).table


def test_the_keyboard_moves_between_nodes_and_connects_them(asia):
    asia.press("Ctrl+Down")
    assert asia.document.current is not None
    select(asia, "Visit to Asia")
    asia.press("Ctrl+Down")
    assert asia.document.selected_names == ["Tuberculosis"]
    sideways = "Right" if asia.item("Smoker").x() > asia.item("Tuberculosis").x() else "Left"
    asia.press(f"Ctrl+Shift+{sideways}")
    parent, child = asia.document.selected_names
    assert parent not in asia.network.parents(child)
    asia.press("Ctrl+J")
    assert parent in asia.network.parents(child)
    select(asia, child, parent)
    asia.press("Ctrl+J")
    assert "cycle" in asia.notice
    asia.press("Ctrl+Shift+J")
    assert parent not in asia.network.parents(child)


def test_with_one_node_the_child_is_typed(asia, reply):
    def answer(dialog):
        QTest.keyClicks(dialog.findChild(QComboBox), "x-r")
        QTest.keyClick(dialog.findChild(QComboBox), Qt.Key.Key_Return)

    select(asia, "Smoker")
    reply(answer)
    asia.press("Ctrl+J")
    assert "Smoker" in asia.network.parents("X-ray")


def test_a_reversal_shows_its_new_arcs_first_and_keeps_the_joint(asia, reply):
    before, previewed = asia.network, []

    def look(dialog):
        previewed.extend(asia.canvas.items_shown.looks.marks.extra_arcs)
        click_button(dialog, "Reverse")

    reply("Cancel", look)
    pick(right_click(asia, on_arc(asia, "Either", "X-ray")), "Reverse Arc…")
    assert asia.network is before
    asia.press("Ctrl+R")
    assert "2 arcs" in reply.seen[-1]
    assert set(previewed) == {arc_of(asia, p, "X-ray") for p in ("Tuberculosis", "Lung cancer")}
    assert "X-ray" in asia.network.parents("Either")
    assert np.allclose(joint(asia.network, before.names), joint(before, before.names))
    assert not asia.document.marks


def test_summing_out_lists_the_arcs_that_it_adds(asia, reply):
    before = asia.network
    select(asia, "Either")
    reply("Sum Out")
    choose(asia, "Network", "Sum Out Node…")
    added = set(asia.network.arcs) - set(before.arcs)
    assert len(added) == 5
    assert all(f"{parent} → {child}" in reply.seen[-1] for parent, child in added)
    names = asia.network.names
    assert np.allclose(joint(asia.network, names), joint(before, names))


def test_summing_out_lists_every_one_of_many_arcs(user, reply):
    user.load(from_arcs("a>hub b>hub c>hub hub>x hub>y hub>z"))
    before, listed = user.network, []

    def read_and_accept(dialog):
        listed.extend(dialog.findChild(QPlainTextEdit).toPlainText().splitlines())
        QTest.keyClick(dialog.findChild(QPlainTextEdit), Qt.Key.Key_Return)

    user.document.select([before["hub"].id])
    reply(read_and_accept)
    choose(user, "Network", "Sum Out Node…")
    assert len(listed) == 12
    assert set(listed) == {f"{parent} → {child}" for parent, child in user.network.arcs}


def test_a_refusal_covers_no_node(asia):
    asia.hold_and_move(asia.edge("Dyspnoea"), asia.title("Smoker"))
    callout = asia.canvas.callout.geometry()
    assert asia.canvas.rect().contains(callout)
    assert not any(callout.intersects(asia.canvas.to_view(asia.item(n).box)) for n in asia.network)
    asia.press("Escape")
    asia.release(asia.title("Smoker"))


@pytest.mark.parametrize("by_mouse", [True, False])
def test_other_features_add_to_the_context_menu(asia, by_mouse):
    told = []

    def add(menu, node, state):
        menu.addAction("Mine", lambda: told.append((node, state)))

    asia.canvas.context_menu_opening.connect(add)
    if by_mouse:
        right_click(asia, asia.state("Smoker", "no"))
    else:
        select(asia, "Smoker")
        asia.press("Shift+F10")
    pick(QApplication.activePopupWidget(), "Mine")
    assert told == [(asia.network["Smoker"].id, 1 if by_mouse else None)]
    assert not asia.document.evidence
