import json
import math

import pytest

from bneditor.formats import write
from tests.networks import build


@pytest.mark.parametrize(("heads", "log_likelihood"), [(0.5, 4 * math.log(0.5)), (1, None)])
def test_the_tables_and_the_graph_are_scored_apart(command, tmp_path, heads, log_likelihood):
    model, data = tmp_path / "coin.bif", tmp_path / "coin.csv"
    write(build({"Toss": (["H", "T"], [], [heads, 1 - heads])}), model)
    data.write_text("Toss,n\nH,3\nT,1\n")
    printed = command("score", model, data, "--weight", "n", "--json")
    result, bic = json.loads(printed.out), 3 * math.log(0.75) + math.log(0.25) - math.log(4) / 2
    assert result["log_likelihood"] == pytest.approx(log_likelihood)
    assert result["bic"] == pytest.approx(bic)
    assert ("probability 0 to 1 case" in printed.err) == (heads == 1)
    assert f"{bic:.3f}" in command("score", model, data, "--weight", "n").out
