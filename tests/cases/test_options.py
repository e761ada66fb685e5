import json

import pytest

from bneditor.formats import write
from tests.networks import lopsided


@pytest.fixture
def preview(command, tmp_path):
    write(lopsided(), tmp_path / "model.xml")

    def run(content, *options, model=False, status=0):
        (tmp_path / "data.csv").write_text(content)
        options += ("--model", tmp_path / "model.xml") if model else ()
        printed = command("preview", tmp_path / "data.csv", "--json", *options, status=status)
        if status:
            return printed.err
        return {column["column"]: column for column in json.loads(printed.out)["columns"]}

    return run


def test_values_can_be_mapped_added_or_missing(preview):
    content = "first,b,n\n>=1,b0,2\na0,b9,3\n-,?,4\nnew,x,1\n"
    columns = preview(
        content,
        *("--weight", "n", "--column", "first=A", "--map", "first=>=1", "a1"),
        *("--as-missing", "first=-", "--add-state", "first=new", "--missing", "x"),
        model=True,
    )
    assert columns["first"]["states"] == {"a0": 3, "a1": 2, "new": 1}
    assert (columns["first"]["missing"], columns["b"]["missing"]) == (4, 1)
    assert columns["b"]["unmatched"] == 7
    assert preview(content, "--unmatched", "missing", model=True)["b"]["missing"] == 3
    assert preview(content, "--unmatched", "add", model=True)["b"]["states"]["b9"] == 1


def test_a_missing_marker_can_be_a_state_of_one_column(preview):
    columns = preview("region,x\nNA,NA\nEU,a\n", "--add-state", "region=NA")
    assert (columns["region"]["states"], columns["x"]["missing"]) == ({"EU": 1, "NA": 1}, 1)


def test_a_mistyped_value_is_pointed_out(command, tmp_path):
    (tmp_path / "data.csv").write_text("a\nyes\nno\n")
    printed = command("preview", tmp_path / "data.csv", "--as-missing", "a=yse")
    assert 'has no value "yse"' in printed.err


def test_binning_options(preview):
    content = "a,b,c,d\n" + "".join(f"{n}.5,{n}.5,{n}.5,{n}\n" for n in range(20))
    columns = preview(
        content, "--cuts", "a=3,7", "--binning", "b=width", "--bins", 2, "--keep", "d"
    )
    assert columns["a"]["states"] == {"<3": 3, "3..7": 4, ">=7": 13}
    assert columns["b"]["states"] == columns["c"]["states"] == {"<10": 10, ">=10": 10}
    assert columns["d"]["variable"] == "d"
    assert preview(content, "--ignore", "a")["a"]["variable"] is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--ignore", "zz"), 'no column called "zz"'),
        (("--column", "A"), "equals sign"),
        (("--cuts", "A=x"), "written like"),
        (("--bins", "1"), "from 2"),
        (("--binning", "best"), "frequency, width"),
        (("--delimiter", "ab"), "one character"),
    ],
)
def test_bad_options_are_refused(preview, options, message):
    assert message in preview("A,B\nx,y\n", *options, status=2)


def test_the_table_for_people(command, tmp_path):
    write(lopsided(), tmp_path / "model.xml")
    (tmp_path / "data.csv").write_text("a,z\na0,1\nodd,2\n")
    out = command("preview", tmp_path / "data.csv", "--model", tmp_path / "model.xml").out
    assert "a0 (1), a1 (0)  odd (1)" in out
    assert "No column for: B, C, D" in out
