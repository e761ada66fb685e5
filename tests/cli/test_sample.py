import csv
import json

import pytest

from bneditor.formats import write
from tests.inference.brute import star


@pytest.fixture
def sample(command, tmp_path):
    write(star([[[1, 0], [0, 1]], [[0.9, 0.1], [0.2, 0.8]]]), tmp_path / "model.xml")
    return lambda *words, status=0: command(
        "sample", tmp_path / "model.xml", "-o", tmp_path / "out.csv", *words, status=status
    )


def column(tmp_path, name):
    with open(tmp_path / "out.csv", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def test_cases_follow_the_model_and_the_evidence(sample, tmp_path):
    assert json.loads(sample("-n", 4000, "--json").out)["cases"] == 4000
    assert column(tmp_path, "H").count("h0") / 4000 == pytest.approx(0.3, abs=0.03)
    sample("-n", 4000, "-e", "C1=on")
    assert set(column(tmp_path, "C1")) == {"on"}
    assert column(tmp_path, "H").count("h0") / 4000 == pytest.approx(0.27 / 0.41, abs=0.03)


def test_a_share_of_values_is_blank(sample, tmp_path):
    sample("-n", 4000, "--missing", 0.25)
    assert column(tmp_path, "H").count("") / 4000 == pytest.approx(0.25, abs=0.03)


def test_the_seed_decides_the_bytes(sample, tmp_path):
    files = []
    for words in ([], [], ["--seed", 1]):
        sample("-n", 100, *words)
        files.append((tmp_path / "out.csv").read_bytes())
    assert files[0] == files[1] != files[2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-n 5 -e H=h0 -e C1=on -e C0=off", "H = h0, C0 = off cannot"),
        ("-n -5", "number of cases"),
        ("-n 5 --missing 20", "from 0 to 1"),
        ("-n 5 --seed -1", "seed"),
    ],
)
def test_a_refusal_leaves_no_file(sample, tmp_path, words, message):
    assert message in sample(*words.split(), status=2).err
    assert not (tmp_path / "out.csv").exists()


def test_text_is_never_written_under_another_format_s_name(sample, tmp_path):
    assert "not as .xlsx" in sample("-n", 5, "-o", tmp_path / "out.xlsx", status=2).err
    assert not (tmp_path / "out.xlsx").exists()
