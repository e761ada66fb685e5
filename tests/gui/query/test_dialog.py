from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from bneditor.gui.query.dialog import QueryDialog
from tests.gui.driving import LEFT, click_button, visible_text


def test_the_dialog_answers_for_targets_under_evidence(asia):
    asia.press("Ctrl+K")
    dialog = asia.window.findChild(QueryDialog)
    row = dialog.targets.visualItemRect(dialog.targets.item(3))
    QTest.mouseClick(dialog.targets.viewport(), LEFT, pos=QPoint(12, row.center().y()))
    QTest.keyClicks(dialog.variable, "Smoker")
    click_button(dialog, "Set")
    asia.settle()
    assert [dialog.answer.item(0, c).text() for c in range(3)] == ["Lung cancer", "yes", "0.1"]
    assert "P(evidence) = 0.5" in visible_text(dialog)


def test_impossible_evidence_is_named_and_the_bars_go_stale(asia):
    asia.click(asia.state("Lung cancer", "yes"))
    asia.click(asia.state("Either", "no"))
    asia.settle()
    assert "impossible" in visible_text(asia.window)
    assert asia.canvas.items_shown.look_of(asia.network["Smoker"]).stale
    click_button(asia.window, "Clear Either")
    assert asia.bars("Either") == [1, 0]
    assert not asia.window.beliefs.stale
