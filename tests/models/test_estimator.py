import pytest

from minipnn import PNN, Blend, NaiveBayes
from tests.samples import make_mixed_table


@pytest.mark.parametrize("model", [PNN(), NaiveBayes(), Blend()], ids=repr)
def test_with_output_matches_refit_and_leaves_original_unchanged(model):
    X, y = make_mixed_table()
    changes = {"priors": {1: 1, 2: 0, 3: 4}, "losses": {1: 3}}
    prefix = "pnn__" if isinstance(model, Blend) else ""
    params = {prefix + name: value for name, value in changes.items()}
    expected_verdicts = model.clone().set_params(**params).fit(X, y).verdicts(X)
    original_verdicts = model.fit(X, y).verdicts(X)

    changed_model = model.with_output(**changes)

    assert changed_model.verdicts(X) == expected_verdicts != original_verdicts
    assert model.verdicts(X) == original_verdicts
    assert changed_model.clone().fit(X, y).verdicts(X) == expected_verdicts
    assert {probabilities[1] for probabilities in changed_model.predict_proba(X)} == {0}
