import json
import shutil

from bneditor.formats import read
from tests.formats.samples import CONFORMANCE, sample

ROWS = CONFORMANCE / "rows.bif"


def test_a_whole_conversion_is_silent(command, tmp_path):
    assert command("convert", ROWS, tmp_path / "m.dne") == ("", "")
    assert read(tmp_path / "m.dne") == read(ROWS)


def test_losses_are_reported(command, tmp_path):
    printed = command("convert", ROWS, tmp_path / "m.uai", "--json")
    assert "UAI cannot hold the positions of 1 variable: A" in printed.err
    assert any("positions" in w for w in json.loads(printed.out)["converted"][0]["warnings"])


def test_arrange_places_every_node(command, tmp_path):
    command("convert", ROWS, tmp_path / "m.xml", "--arrange")
    y = {name: read(tmp_path / "m.xml").style(name).position[1] for name in "ABC"}
    assert y["C"] > max(y["A"], y["B"])


def test_portable_substitutes_names(command, tmp_path):
    (tmp_path / "in.bif").write_text(sample("rows.bif").replace("b0", "<5"))
    printed = command("convert", tmp_path / "in.bif", tmp_path / "out.bif", "--portable")
    assert '"<5" of B as lt_5' in printed.err
    assert "{ lt_5, b1, b2 }" in (tmp_path / "out.bif").read_text()


def test_bad_sums_leave_no_file_unless_normalised(command, tmp_path):
    source, target = tmp_path / "in.bif", tmp_path / "out.xml"
    source.write_text(sample("rows.bif").replace("0.3, 0.7", "3, 7"))
    assert "--normalise" in command("convert", source, target, status=2).err
    assert not target.exists()
    assert "rescaled 1 row of A" in command("convert", source, target, "--normalise").err
    assert read(target) == read(ROWS)


def test_one_bad_file_does_not_stop_the_rest(command, tmp_path):
    (tmp_path / "bad.bif").write_text("variable")
    sources = [tmp_path / "bad.bif", ROWS, CONFORMANCE / "hugin.net"]
    printed = command("convert", *sources, "-o", tmp_path / "out", "--format", "xdsl", status=2)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["hugin.xdsl", "rows.xdsl"]
    assert "bad.bif" in printed.err
    assert "Converted 2 of 3" in printed.out


def test_no_result_replaces_another_result_or_an_input(command, tmp_path):
    sources = [shutil.copy(ROWS, tmp_path / name) for name in ("a.bif", "a.net", "b.bif", "b.txt")]
    printed = command("convert", *sources, "-o", tmp_path, "-f", "net", "--json", status=2)
    failed = [failure["input"] for failure in json.loads(printed.out)["failed"]]
    assert failed == [str(sources[0]), str(sources[3])]


def test_several_files_need_a_folder(command, tmp_path):
    last = shutil.copy(ROWS, tmp_path / "last.bif")
    assert "-o FOLDER" in command("convert", ROWS, ROWS, last, status=2).err
    assert last.read_text() == sample("rows.bif")
