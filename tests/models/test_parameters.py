import pytest

from minipnn import PNN, Blend, ParzenWindow, UnivariateGaussianNB


@pytest.mark.parametrize(
    ("model_class", "method_name", "arguments"),
    [
        (PNN, "predict", [[[1]]]),
        (PNN, "add", [[[1]], ["a"]]),
        (Blend, "predict_proba", [[[1]]]),
        (UnivariateGaussianNB, "predict", [[1]]),
        (ParzenWindow, "density", [[1]]),
    ],
)
def test_unfitted_model_raises_not_fitted_error(model_class, method_name, arguments):
    with pytest.raises(ValueError, match=f"{model_class.__name__} is not fitted"):
        getattr(model_class(), method_name)(*arguments)


def test_set_params_rejects_unknown_parameter():
    with pytest.raises(ValueError, match=r"PNN has the parameters .*'sigma'.*; got 'bandwidth'"):
        PNN().set_params(bandwidth=1)
