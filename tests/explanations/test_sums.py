from dataclasses import dataclass, replace
from math import exp, log

import pytest

from minipnn import PNN, Blend, NaiveBayes
from tests.samples import make_mixed_table

# The play-tennis table, with each value abbreviated to its initial.
TENNIS_COLUMNS = "ssorrrossrsoor", "hhhmcccmcmmmhm", "hhhhnnnhnnnhnh", "wswwwsswwwssws"
TENNIS = list(map(list, zip(*TENNIS_COLUMNS))), list("nnyyynynyyyyyn")


def test_naive_bayes_explain_matches_the_play_tennis_example():
    table = NaiveBayes(smoothing=0).fit(*TENNIS).explain(list("schs"))
    likelihoods = [exp(likelihood.logs[0]) for likelihood in table.likelihoods]
    assert likelihoods == pytest.approx([3 / 5, 1 / 5, 4 / 5, 3 / 5])
    assert list(map(exp, table.log_products)) == pytest.approx([18 / 875, 1 / 189])
    rows = table.format_sections()[0].rows
    assert rows[1] == ["prior", "0.3571", "0.6429"]
    assert rows[-2:] == [["product", "0.02057", "0.005291"], ["posterior", "0.7954", "0.2046"]]


def test_naive_bayes_explain_shows_a_zero_likelihood_and_a_missing_value():
    table = NaiveBayes(smoothing=0).fit(*TENNIS).explain(["o", None, "h", "s"])
    assert table.format_sections()[0].rows[2:4] == [
        ["× feature 1 = o", "0", "0.4444"],
        ["× feature 2 = ?", "excluded", "excluded"],
    ]


def test_naive_bayes_explain_shows_the_mean_and_standard_deviation_of_each_class():
    table = NaiveBayes().fit([[1], [2], [3], [4], [8], [12]], list("aaabbb")).explain([4.5])
    assert (table.likelihoods[0].means, table.likelihoods[0].stds) == ([2, 8], [1, 4])
    assert table.format_sections()[0].rows[2:5] == [
        ["mean of feature 1", "2", "8"],
        ["std of feature 1", "1", "4"],
        ["× feature 1 = 4.5", "0.01753", "0.06801"],
    ]


def test_naive_bayes_explain_excludes_a_value_whose_likelihood_is_0_in_every_class():
    X = [[x * 1e-140, x] for x in (0, 2, 4, 6)]
    table = NaiveBayes().fit(X, list("aabb")).explain([1e100, 2.5])
    assert table.likelihoods[0].logs is None
    a, b = map(exp, table.log_products)
    assert a / (a + b) == pytest.approx(0.7310586)


@pytest.mark.parametrize("row", [[2.4, "blue", 7], [None, "new", 7]])
def test_blend_explain_has_contributions_that_add_up_to_the_prediction(row):
    model = Blend(PNN(priors={1: 1, 2: 2, 3: 3})).fit(*make_mixed_table())
    explanation = model.explain(row)
    contributions = [base_model.contributions for base_model in explanation.base_models]
    terms = [map(log, explanation.priors), explanation.offsets, *contributions]
    scores = [exp(sum(class_terms)) for class_terms in zip(*terms)]
    assert [score / sum(scores) for score in scores] == pytest.approx(explanation.probabilities)
    assert [explanation.probabilities] == model.predict_proba([row])
    assert [explanation.label] == model.predict([row])
    assert [explanation.novelty] == model.score_novelty([row])
    assert [base_model.weight for base_model in explanation.base_models[:4]] == model.weights_


def test_blend_explain_has_no_novelty_for_a_custom_pattern_layer():
    @dataclass
    class UnhashableLayer:
        layer: object

        def __call__(self, point):
            return self.layer(point)

    model, row = Blend().fit(*make_mixed_table()), [2.4, "blue", 7]
    expected, network = model.explain(row)._replace(novelty=None), model.pnn_.network_
    model.pnn_.network_ = replace(network, patterns=UnhashableLayer(network.patterns))
    assert model.explain(row) == expected
    assert "Novelty: unavailable" in str(expected)
