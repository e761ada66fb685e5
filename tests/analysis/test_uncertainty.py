import json

import numpy as np
import pytest
from scipy import stats

import bneditor
from bneditor import BNError, Engine, Intervention, edits, posterior_intervals, row_posterior
from bneditor.analysis.dirichlet import draw_rows
from tests.networks import build, lopsided


def coin(prior, cases):
    fair = build(
        {"Toss": ([f"s{n}" for n in range(len(prior))], [], np.ones(len(prior)) / len(prior))}
    )
    return edits.set_counts(fair, "Toss", prior=prior, cases=cases)


def test_the_three_estimates():
    assert row_posterior(coin([1, 1], [4, 1]), "Toss").mle[0] == pytest.approx(0.8)
    network = coin([2, 2], [1, 0])
    found = row_posterior(network, "Toss")
    assert (found.mle[0], found.map[0], found.mean[0]) == pytest.approx((1, 2 / 3, 0.6))
    assert network["Toss"].table[0] == pytest.approx(0.6)
    flat = row_posterior(coin([1, 1], [0, 0]), "Toss")
    assert flat.mle is None and flat.map is None


@pytest.mark.parametrize(("cases", "ends"), [([3, 2], (0.223, 0.882)), ([30, 20], (0.461, 0.724))])
def test_credible_intervals(cases, ends):
    network = coin([1, 1], cases)
    found = row_posterior(network, "Toss")
    assert (found.low[0], found.high[0]) == pytest.approx(ends, abs=5e-4)
    drawn = posterior_intervals(Engine(network), draws=40_000)
    assert (drawn.low["Toss"][0], drawn.high["Toss"][0]) == pytest.approx(ends, abs=0.006)


def test_five_cases_under_a_uniform_prior():
    network = build({n: (["0", "1"], [], [0.5, 0.5]) for n in ("x2", "x3", "x4")})
    network = edits.add_arc(edits.add_arc(network, "x2", "x4"), "x3", "x4")
    columns = {"x2": [0, 1, 1, 1, 1], "x3": [1, 1, 0, 1, 1], "x4": [0, 1, 1, 0, 1]}
    with pytest.warns(bneditor.BNWarning):
        learned = bneditor.learn_parameters(network, bneditor.Cases.from_columns(columns)).network
    means = [row_posterior(learned, "x4", row).mean[1] for row in range(4)]
    assert means == pytest.approx([1 / 2, 1 / 3, 2 / 3, 3 / 5])


def test_densities_agree_with_scipy():
    found, at = row_posterior(coin([2, 0.5, 1], [1, 4, 0]), "Toss"), np.array([0.1, 0.7])
    assert found.marginal_density("posterior", 1, at) == pytest.approx(stats.beta.pdf(at, 4.5, 4))
    assert found.marginal_density("likelihood", 1, at) == pytest.approx(stats.beta.pdf(at, 5, 2))
    point = np.array([0.2, 0.5, 0.3])
    assert found.density("prior", point) == pytest.approx(stats.dirichlet.pdf(point, [2, 0.5, 1]))
    assert row_posterior(coin([0, 0], [2, 1]), "Toss").marginal_density("prior", 0, at) is None


def test_tiny_counts_are_drawn_without_underflow():
    rows = draw_rows(np.array([1e-5, 3e-5, 0]), 20_000, np.random.default_rng(0))
    assert rows.mean(axis=0) == pytest.approx([0.25, 0.75, 0], abs=0.01)


def test_counts_are_checked_and_can_be_taken_away():
    network = coin([1, 1], [3, 0])
    with pytest.raises(BNError, match="from 0 to"):
        edits.set_counts(network, "Toss", prior=[-1, 1])
    exact = edits.set_counts(network, "Toss", prior=[0, 0], cases=[0, 0])
    assert exact["Toss"].counts is None and exact["Toss"].table[0] == 0.8
    with pytest.raises(BNError, match="no counts behind the table of Toss"):
        row_posterior(exact, "Toss")


def test_intervals_agree_with_bayes_rule_on_independent_draws():
    network = bneditor.example("spam")
    found = posterior_intervals(Engine(network), {"Offer": "yes"}, ["Message"], draws=20_000)
    beta = np.random.default_rng(1).beta
    spam, if_spam, if_ham = (beta(a, b, 200_000) for a, b in [(9, 13), (7, 3), (2, 12)])
    answers = spam * if_spam / (spam * if_spam + (1 - spam) * if_ham)
    ends = found.low["Message"][0], found.high["Message"][0]
    assert ends == pytest.approx(np.quantile(answers, [0.025, 0.975]), abs=0.01)
    assert not found.notes


def test_a_tied_table_is_drawn_once():
    network = edits.put_on_plate(coin([1, 1], [0, 0]), "Toss", count=2)
    both = edits.add_variable(network, "Both")
    both = edits.add_arc(edits.add_arc(both, "Toss1", "Both"), "Toss2", "Both")
    both = edits.set_table(both, "Both", [[1, 0], [0, 1], [0, 1], [0, 1]])
    found = posterior_intervals(Engine(both), draws=20_000)
    # The square of one uniform draw; the product of two would stay under 0.79.
    assert found.high["Both"][0] == pytest.approx(0.975**2, abs=0.005)
    assert found.exact == ("Both",)


def test_rows_without_counts_are_exact_and_named():
    engine = Engine(edits.set_counts(lopsided(), "D", 1, cases=[3, 0]))
    found = posterior_intervals(engine, {"C": "c0"}, ["D"])
    assert found.low["D"] == pytest.approx([0.9, 0.1]) == found.high["D"]
    assert (found.exact, found.partly_exact, found.no_prior) == (("A", "B", "C"), ("D",), ("D",))
    assert posterior_intervals(engine, {"C": Intervention("c0")}, ["D"]).exact == ()


def test_very_improbable_evidence_still_has_intervals():
    network = edits.set_counts(bneditor.hidden_markov_model(600), "X1", cases=[8e6, 2e6])
    evidence = {f"X{t + 1}": str(t % 2) for t in range(600)}
    engine = Engine(network)
    found = posterior_intervals(engine, evidence, ["Z7"], draws=20)
    assert found.low["Z7"] == pytest.approx(engine.marginals(evidence)["Z7"], abs=1e-3)


def test_query_gives_intervals_where_there_are_counts(tmp_path, command):
    bneditor.write(
        edits.set_counts(lopsided(), "A", prior=[1, 1], cases=[3, 2]), path := tmp_path / "m.xml"
    )
    found = json.loads(command("query", path, "--json").out)["intervals"]
    assert (found["low"]["A"]["a0"], found["high"]["A"]["a0"]) == pytest.approx(
        (0.223, 0.882), abs=0.03
    )
    assert "no counts, taken as exact: B, C, D" in command("query", path).out
    assert "97.5%" not in command("query", path, "--no-intervals").out
    bneditor.write(lopsided(), path)
    assert "no table has counts" in command("query", path, "--intervals", status=2).err
