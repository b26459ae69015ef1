from random import Random

import pytest

from minipnn import PNN, Blend, NaiveBayes, compare
from tests.samples import make_mixed_table, make_xor_table


def test_fit_weights_the_pnn_most_when_features_only_interact():
    pnn_weight, *feature_weights = Blend().fit(*make_xor_table(200)).weights_
    assert pnn_weight > 2 * max(feature_weights)


def test_fit_outperforms_the_pnn_when_classes_differ_only_in_variance():
    random, y = Random(0), [1, 2] * 100
    X = [[random.gauss(0, std) for _ in range(16)] for std in y]
    scores = compare(Blend(), X, y).scores
    assert scores["blend"].accuracy > 0.9 > scores["pnn"].accuracy


def test_fit_learns_an_oblique_boundary_between_correlated_features():
    random, y = Random(0), [0, 1] * 150
    latent_values = [random.gauss(0, 10) for _ in y]
    X = [
        [latent + random.gauss(c * sign, 0.5) for sign in (1, -1, 0)]
        for latent, c in zip(latent_values, y)
    ]
    blend = Blend().fit(X[:80], y[:80])
    assert blend.score(X[80:], y[80:]) > 0.85 > blend.pnn_.score(X[80:], y[80:])
    assert len(blend.weights_) == 4


def test_fit_rejects_a_component_that_overrides_fit():
    class CustomPNN(PNN):
        def fit(self, X, y):
            raise AssertionError

    with pytest.raises(TypeError, match="does not override fit"):
        Blend(CustomPNN()).fit(*make_mixed_table())


def test_side_by_side_matches_the_components_fitted_separately():
    X, y = make_mixed_table()
    pnn, naive_bayes = PNN("laplacian", seed=3), NaiveBayes(smoothing=2)
    blend = Blend(pnn, naive_bayes).fit(X, y)
    assert not hasattr(pnn, "sigma_")  # the blend fits a clone
    assert blend.side_by_side(X) == {
        "pnn": pnn.fit(X, y).verdicts(X),
        "naive-bayes": naive_bayes.fit(X, y).verdicts(X),
        "blend": blend.verdicts(X),
    }


def test_predict_uses_the_priors_and_losses_of_the_pnn():
    X, y = make_mixed_table()
    uniform = Blend(PNN(priors="equal")).fit(X, y)
    weighted = Blend(PNN(priors={1: 1, 2: 1, 3: 8}, losses={1: 1e9})).fit(X, y)
    (p_uniform,), (p_weighted,) = uniform.predict_proba(X[:1]), weighted.predict_proba(X[:1])
    assert p_weighted[2] / p_weighted[0] == pytest.approx(8 * p_uniform[2] / p_uniform[0])
    assert set(weighted.predict(X)) == {1}
    assert weighted.predict_proba([[None, None, None]]) == [pytest.approx([0.1, 0.1, 0.8])]


def test_set_params_configures_a_default_component():
    assert repr(Blend().set_params(pnn__sigma=2)) == "Blend(pnn=PNN(sigma=2))"


def test_with_output_preserves_the_order_of_improbable_classes(iris):
    X, y = iris
    blend = Blend().fit(X, y)
    without_versicolor = blend.with_output(priors={"setosa": 1, "versicolor": 0, "virginica": 1})
    assert without_versicolor.predict(X[50:100]).count("setosa") <= 2
    assert blend.with_output(losses={"setosa": 10_000}).predict(X[100:]).count("setosa") == 0
