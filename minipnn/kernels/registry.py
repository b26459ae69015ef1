"""Kernels by name: the built-ins, then plugins from the `minipnn.kernels` entry-point group.

A name may include parameters, as in "uniform:norm=inf" or "student:nu=3,norm=1".
"""

import re
from ast import literal_eval
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

from minipnn.kernels.base import (
    Kernel,
    compute_fingerprint,
    format_arguments,
    get_kernel_parameters,
)
from minipnn.kernels.builtin import BUILT_IN
from minipnn.kernels.validation import validate_kernel
from minipnn.plugins import (
    Providers,
    find_plugins,
    import_plugin,
    make_lookup_error,
    wrap_plugin_errors,
)


class KernelListing(NamedTuple):
    """A registered name, with its kernel or the reason that it cannot be used."""

    name: str
    distribution: str
    kernel: Kernel | None
    problem: str | None = None


def get_kernel(kernel: str | Kernel, **changes: Any) -> Kernel:
    """Look up a kernel by name, or validate an instance.

    Args:
        kernel: A name in any letter case, with any parameters as in "student:nu=3", or a `Kernel`.
        **changes: Parameters to set, which gives a new instance.

    Returns:
        The kernel, after it has been tested at distances from 0 to 10⁶.

    >>> get_kernel("Gaussian")
    Gaussian()
    >>> get_kernel("uniform:norm=inf")
    Uniform(norm=inf)
    """
    if isinstance(kernel, Kernel):
        if changes:
            kernel = type(kernel)(**get_kernel_parameters(kernel) | changes)
        return validate_kernel(kernel)
    if not isinstance(kernel, str):
        raise TypeError(f"kernel must be a name or a Kernel instance; got {kernel!r}.")
    name, _, parameter_text = kernel.partition(":")
    name, arguments = name.strip().lower(), parse_parameters(parameter_text) | changes
    if name in BUILT_IN:
        if unknown_keys := arguments.keys() - {"norm"}:
            raise ValueError(
                f"The kernel {name!r} has no parameters but norm; got {min(unknown_keys)}."
            )
        return BUILT_IN[name](**arguments)
    plugins = find_plugins()
    if name not in plugins:
        raise make_lookup_error(name, [*BUILT_IN, *sorted(plugins.keys() - BUILT_IN.keys())])
    with wrap_plugin_errors(name, plugins[name]):
        return validate_kernel(load_plugin_class(name, plugins[name])(**arguments))


def parse_parameters(text: str) -> dict[str, Any]:
    """Return KEY=VALUE,... as a dictionary. A value is a Python literal, or else a string.

    >>> parse_parameters("nu=3,tail=long,cut=inf")
    {'nu': 3, 'tail': 'long', 'cut': inf}
    """
    parameters: dict[str, object] = {}
    for pair in filter(None, re.split(r",\s*(?=\w+\s*=)", text)):
        key, _, value = map(str.strip, pair.partition("="))
        if not value:
            raise ValueError(f"A kernel's parameters must be NAME:KEY=VALUE; got {pair!r}.")
        parameters[key] = inf if value == "inf" else value
        with suppress(ValueError, SyntaxError):
            parameters[key] = literal_eval(value)
    return parameters


def load_plugin_class(name: str, providers: Providers) -> type[Kernel]:
    """Import the class that is registered under `name`."""
    if name in BUILT_IN:
        raise ValueError("the name is reserved for a built-in")
    return import_plugin(providers, Kernel)


def list_kernels() -> Iterator[KernelListing]:
    """Yield every kernel, built-ins first. An invalid plugin is listed with its error."""
    for name, kernel_class in BUILT_IN.items():
        yield KernelListing(name, "minipnn", kernel_class())
    for name, providers in sorted(find_plugins().items()):
        distribution = ", ".join(sorted(providers))
        try:
            with wrap_plugin_errors(name, providers):
                kernel = validate_kernel(load_plugin_class(name, providers)())
        except ValueError as error:
            yield KernelListing(name, distribution, None, str(error))
        else:
            yield KernelListing(name, distribution, kernel)


def find_registered_name(kernel: Kernel) -> str | None:
    """Return the name, with parameters, for which `get_kernel` returns an equal kernel."""
    suffix = f":{','.join(format_arguments(kernel, str))}".removesuffix(":")
    if type(kernel) in BUILT_IN.values():
        return type(kernel).__name__.lower() + suffix
    for name, providers in find_plugins().items():
        full_name = name + suffix
        with suppress(ValueError), wrap_plugin_errors(name, providers):
            if load_plugin_class(name, providers) is not type(kernel):
                continue
            if compute_fingerprint(get_kernel(full_name)) == compute_fingerprint(kernel):
                return full_name
    return None


def format_kernel_name(kernel: str | Kernel) -> str:
    """Return the kernel's registered name, or else its repr."""
    instance = get_kernel(kernel)
    return find_registered_name(instance) or repr(instance)
