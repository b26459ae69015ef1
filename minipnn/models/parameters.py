"""scikit-learn's conventions: `__init__` only stores its arguments, and `get_params` reads them."""

from copy import deepcopy
from inspect import signature
from typing import Any, NoReturn, Self

from minipnn.kernels import Kernel, get_kernel
from minipnn.kernels.base import get_kernel_parameters


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit` was called."""


class Parameters:
    """A model whose parameters are the arguments of its `__init__`."""

    def __getattr__(self, name: str) -> NoReturn:  # called only for a missing attribute
        is_fitted = any(key.endswith("_") for key in vars(self))
        if name.endswith("_") and not name.startswith("_") and not is_fitted:
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.", name=name)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the model's parameters.

        Args:
            deep: Whether to include nested parameters, such as `pnn__sigma` or `kernel__nu`.

        Returns:
            Each argument of the constructor, by name.
        """
        params = {name: getattr(self, name) for name in signature(type(self)).parameters}
        for name, value in list(params.items()) if deep else ():
            nested = value.get_params() if isinstance(value, Parameters) else {}
            nested = get_kernel_parameters(value) if isinstance(value, Kernel) else nested
            params |= {f"{name}__{key}": nested_value for key, nested_value in nested.items()}
        return params

    def set_params(self, **params: object) -> Self:
        """Change parameters, which take effect at the next `fit`.

        Args:
            **params: New values, by the names that `get_params` returns.

        Returns:
            The model.
        """
        names = list(self.get_params(deep=False))
        nested_params: dict[str, dict[str, object]] = {}
        for key, value in params.items():
            name, _, nested_key = key.partition("__")
            if name not in names:
                raise ValueError(f"{type(self).__name__} has the parameters {names}; got {key!r}.")
            if nested_key:
                nested_params.setdefault(name, {})[nested_key] = value
            else:
                setattr(self, name, value)
        for name, changes in nested_params.items():
            setattr(self, name, self._copy_nested(name, changes))
        return self

    def _copy_nested(self, name: str, changes: dict[str, object]) -> object:
        """Return a copy of the parameter `name`, with `changes` applied to its own parameters."""
        if name != "kernel":
            raise ValueError(f"{name} has no parameters of its own.")
        return get_kernel(getattr(self, name), **changes)

    def clone(self) -> Self:
        """Return an unfitted model with the same parameters."""
        return type(self)(**deepcopy(self.get_params(deep=False)))

    def __repr__(self) -> str:
        defaults = signature(type(self)).parameters
        arguments = [
            f"{name}={value!r}"
            for name, value in self.get_params(deep=False).items()
            if repr(value) != repr(defaults[name].default)
        ]
        return f"{type(self).__name__}({', '.join(arguments)})"
