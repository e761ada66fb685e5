import csv
import json

import pytest

from tests.learning.files import diamond_files


def test_every_row_gets_a_prediction(command, tmp_path):
    (model, data), out = diamond_files(tmp_path, 1), tmp_path / "out.csv"
    data.write_text("name;D\nfirst;on\nsecond;off\nthird;on\n")
    result = json.loads(command("predict", model, data, "--class", "E", "-o", out, "--json").out)
    assert result == {"rows": 3, "predicted": {"off": 1, "on": 2}, "impossible": 0}
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert [row["name"] for row in rows] == ["first", "second", "third"]
    assert [row["predicted E"] for row in rows] == ["on", "off", "on"]
    assert [float(row["P(E=on)"]) for row in rows] == pytest.approx([0.85, 0.15, 0.85])


def test_an_unknown_class_writes_nothing(command, tmp_path):
    (model, data), out = diamond_files(tmp_path, 5), tmp_path / "out.csv"
    assert '"Q"' in command("predict", model, data, "--class", "Q", "-o", out, status=2).err
    assert not out.exists()
