import csv

import pytest

from bneditor.gui.query import sample_dialog
from bneditor.gui.query.sample_dialog import SampleDialog
from tests.gui.driving import click_button, visible_text


def opened(user):
    user.choose("Draw Sample Cases")
    return user.dialog(SampleDialog)


def test_cases_are_drawn_given_the_evidence_with_blanks(asia, reply, tmp_path):
    asia.observe("Smoker", "yes")
    dialog = opened(asia)
    reply(tmp_path / "cases")
    asia.type("4000\t25\n")
    asia.qtbot.waitUntil(dialog.isHidden)
    with (tmp_path / "cases.csv").open() as file:
        cases = list(csv.DictReader(file))
    assert len(cases) == 4000
    assert {case["Smoker"] for case in cases} == {"yes", ""}
    bronchitis = [case["Bronchitis"] for case in cases]
    assert bronchitis.count("") / 4000 == pytest.approx(0.25, abs=0.03)
    assert bronchitis.count("yes") / 4000 == pytest.approx(0.75 * 0.6, abs=0.03)
    assert asia.notice == "Wrote 4,000 cases to cases.csv."


def test_impossible_evidence_is_refused_and_can_be_left_out(asia, reply, tmp_path):
    asia.document.set_evidence({"Lung cancer": "yes", "Either": "no"})
    dialog, path = opened(asia), tmp_path / "cases.csv"
    reply(path)
    click_button(dialog, "Save…")
    asia.qtbot.waitUntil(lambda: "impossible" in visible_text(dialog))
    assert not path.exists()
    click_button(dialog, "Given the evidence (2 findings)")
    reply(path)
    click_button(dialog, "Save…")
    asia.qtbot.waitUntil(dialog.isHidden)
    assert len(path.read_text().splitlines()) == 1001


@pytest.mark.parametrize("stage", ["sample_codes", "write_coded"])
def test_cancelling_leaves_no_file(asia, reply, hold, tmp_path, stage):
    dialog, gate = opened(asia), hold(sample_dialog, stage)
    reply(tmp_path / "cases.csv")
    click_button(dialog, "Save…")
    asia.qtbot.waitUntil(lambda: bool(gate.calls))
    click_button(dialog, "Cancel")
    gate.set()
    dialog.job.stop()
    assert not list(tmp_path.iterdir())
    assert not asia.notice
