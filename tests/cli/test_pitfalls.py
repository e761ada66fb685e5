"""Slips that every command must catch, and odd values that it must take."""

import json
import math
from pathlib import Path

import pytest

import bneditor
from bneditor.cli.output import print_table


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    builder = bneditor.NetworkBuilder()
    for name, states in {"-A": ["-ve", "+ve"], "B": ["x", "y"]}.items():
        builder.add_variable(name, states)
        builder.set_table(name, (), [0.25, 0.75])
    bneditor.write(builder.build(), "m.xml")
    Path("c.csv").write_text("-A,B\n-ve,x\n+ve,y\n+ve,x\n")


def test_values_may_start_with_a_hyphen(command):
    answer = json.loads(command("query", "m.xml", "-e", "-A=-ve", "-t", "-A", "--json").out)
    assert answer["marginals"] == {"-A": {"-ve": 1, "+ve": 0}}
    Path("c.csv").write_text("-A,B\nneg,-99\n+ve,y\n")
    options = ["--missing", "-99,NA", "--map", "-A=neg", "-ve", "--json"]
    scores = json.loads(command("score", "m.xml", "c.csv", *options).out)
    assert scores["log_likelihood"] == pytest.approx(math.log(0.25 * 0.75 * 0.75))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sample m.xml -n many -o out.csv", "'many' (see bneditor sample --help)"),
        ("query m.xml -z", "unrecognized arguments: -z"),
        ("query m.xml --likelihood B=1,2 --likelihood B=1,2", "two likelihoods"),
        ("predict m.xml c.csv --class B -o ./c.csv", "would replace an input"),
        ("predict m.xml c.csv --class B -o m.xml", "not as .xml"),
        ("predict m.xml c.csv --class B -o out.xlsx", "not as .xlsx"),
        ("learn c.csv --model m.xml -o none/out.xml", "there is no folder none"),
        ("score m.xml c.csv --header-line 9", "error: c.csv: line 9: there is no header"),
        ("score m.xml none.csv", "error: cannot read none.csv"),
        ("score m.xml c.csv --ess 1e-320", "must be above 0"),
    ],
)
def test_a_refusal_is_one_line_and_touches_no_file(command, line, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    printed = command(*line.split(), status=2)
    assert cause in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


USES = [
    "score m.xml c.csv",
    "evaluate c.csv --class B --model m.xml",
    "evaluate c.csv --class B --model m.xml --folds 2",
]
LEARNS = ["learn c.csv --model m.xml -o out.xml", "learn c.csv --structure none -o out.xml"]


@pytest.mark.parametrize("line", [*USES, "predict m.xml c.csv --class B -o out.csv"])
def test_a_misspelt_column_is_pointed_out(command, line):
    bneditor.write(bneditor.edits.add_variable(bneditor.read("m.xml"), "Colour"), "m.xml")
    Path("c.csv").write_text("-A,B,Color\n-ve,x,red\n+ve,y,red\n")
    warning = 'no case has a value for Colour; the columns that match no variable are "Color"'
    assert warning in command(*line.split()).err


@pytest.mark.parametrize("line", USES + LEARNS)
def test_counts_that_were_not_named_as_weights_are_pointed_out(command, line):
    grouped = "-A,B,count\n-ve,x,10\n+ve,y,3\n+ve,x,7\n"
    Path("c.csv").write_text(grouped)
    assert '"count" looks like counts' in command(*line.split()).err
    for option in ("--weight", "--ignore"):
        assert "counts" not in command(*line.split(), option, "count").err
    Path("c.csv").write_text(grouped + "+ve,x,2\n")
    assert "looks like counts" not in command(*line.split()).err


@pytest.mark.parametrize(
    ("rows", "doubt"),
    [("x,0.25\ny,0.75", "if they are shares"), ("x,2\ny,3\n,5", "the total of the others")],
)
def test_weights_that_are_no_counts_are_pointed_out(command, rows, doubt):
    Path("c.csv").write_text(f"B,n\n{rows}\n")
    assert doubt in command("score", "m.xml", "c.csv", "--weight", "n").err


@pytest.mark.parametrize("way", ["--structure naive-bayes", "--model m.xml"])
def test_a_state_that_only_the_test_file_has(command, way):
    Path("t.csv").write_text("-A,B\n-ve,x\n-ve,z\n")
    words = f"evaluate c.csv --class B --test t.csv {way} --json".split()
    assert 't.csv: line 3: the value "z"' in command(*words, status=2).err
    result = json.loads(command(*words, "--unmatched", "add").out)
    assert result["confusion"] == [[1, 0, 0], [0, 0, 0], [1, 0, 0]]


def test_a_table_keeps_its_shape_whatever_the_names(capsys):
    print_table(["a\nb", "p"], [["天気", 1], ["\x1b[2J", 2], ["e\u0301", 3]])
    lines = ["a\\nb     p", "天気     1", "\\x1b[2J  2", "e\u0301        3"]
    assert capsys.readouterr().out.splitlines() == lines
