"""The methods by which scikit-learn's tools inspect and copy a model. Only they import it."""

from collections.abc import Callable
from typing import Any, Self


class ScikitLearnMixin:
    """scikit-learn's tags, metadata routing and cloning."""

    clone: Callable[..., Any]
    _estimator_type: str
    _groups_request: bool | str | None = True
    _returns_arrays = False  # true for a copy that scikit-learn made, even if X is a list

    def set_fit_request(self, *, groups: bool | str | None = True) -> Self:
        """Set whether scikit-learn's metadata routing passes `groups` to `fit`.

        Args:
            groups: True, which is the default; False; or an alias.

        Returns:
            The model.
        """
        self._groups_request = groups
        return self

    def get_metadata_routing(self) -> Any:
        """Return that setting as a scikit-learn `MetadataRequest`."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.fit.add_request(param="groups", alias=self._groups_request)
        request.score.add_request(param="sample_weight", alias=True)
        return request

    def __sklearn_clone__(self) -> Any:
        model = self.clone().set_fit_request(groups=self._groups_request)
        model._returns_arrays = True  # its scorers index the probabilities as an array
        return model

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        is_classifier = self._estimator_type == "classifier"
        return Tags(
            estimator_type=self._estimator_type,
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags() if is_classifier else None,
            regressor_tags=None if is_classifier else RegressorTags(),
            input_tags=InputTags(allow_nan=True, string=True),
        )
