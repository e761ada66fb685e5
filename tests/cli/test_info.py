import json

from tests.formats.samples import CONFORMANCE


def test_for_people(command):
    lines = command("info", CONFORMANCE / "genie.xdsl").out.splitlines()
    assert lines[0] == "garden: 5 variables, 5 arcs, 18 parameters"
    assert lines[5].split() == ["C", "c0,", "c1", "A,", "B"]
    assert lines[-1] == "Scenarios: Monday"


def test_as_json(command):
    variables = json.loads(command("info", CONFORMANCE / "rows.bif", "--json").out)["variables"]
    assert (variables["A"]["position"], variables["A"]["table"]) == ([40, 30], [[0.3, 0.7]])
    assert (variables["C"]["position"], variables["C"]["parents"]) == (None, ["A", "B"])
    assert [row[0] * 8 for row in variables["C"]["table"]] == [1, 2, 3, 4, 5, 6]


def test_a_missing_file_is_refused(command, tmp_path):
    printed = command("info", tmp_path / "absent.bif", status=2)
    assert "absent.bif" in printed.err
    assert not printed.out
