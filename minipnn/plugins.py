"""The plumbing of kernel plugins: finding, importing and wrapping code that others wrote."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from inspect import getattr_static
from itertools import takewhile
from math import inf
from typing import Any

ENTRY_POINT_GROUP = "minipnn.kernels"
UNNAMED_DISTRIBUTION = "a distribution with no METADATA"
REFERENCE_PATTERN = r"([\w.]+\s*:\s*[\w.]+)\s*(?:\[.*\])?"  # MODULE:CLASS, then any [extras]
type Providers = dict[str, str]  # the references of one kernel name, by distribution


def find_plugins() -> dict[str, Providers]:
    """Return the providers of each kernel name, without importing any plugin."""
    from importlib.metadata import distributions  # slower to import than all of minipnn

    plugins: dict[str, Providers] = {}
    seen_names = {"minipnn"}  # its own entry points are the built-ins
    for distribution in distributions():
        references, name = {}, UNNAMED_DISTRIBUTION
        with suppress(OSError, TypeError, ValueError):  # missing or undecodable metadata
            references = parse_entry_points(distribution.read_text("entry_points.txt") or "")
            name = (references and distribution.metadata.get("Name")) or name
        # As with an import, a distribution hides a copy of itself that is later on `sys.path`.
        normalized_name = re.sub(r"[-_.]+", "-", name).lower()
        if references and normalized_name not in seen_names:
            seen_names.add(normalized_name)
            for kernel_name, reference in references.items():
                plugins.setdefault(kernel_name, {})[name] = reference
    return plugins


def parse_entry_points(text: str) -> dict[str, str]:
    """Return the reference of each kernel name in the text of an entry_points.txt.

    `Distribution.entry_points` raises for the whole file if one line in any group is invalid. Here
    an invalid line is returned, so that loading it reports the error and affects no other kernel.

    >>> parse_entry_points("[minipnn.kernels]\\nCone = cones:Cone\\n[other]\\nx = y")
    {'cone': 'cones:Cone'}
    """
    lines = map(str.strip, text.partition(f"[{ENTRY_POINT_GROUP}]")[2].splitlines())
    section = takewhile(lambda line: not line.startswith("["), lines)
    entries = [line.partition("=") for line in section if line and line[0] not in "#;"]
    return {name.strip().lower(): reference.strip() for name, _, reference in entries}


def import_plugin[T](providers: Providers, base_class: type[T]) -> type[T]:
    """Import the subclass of `base_class` to which the only provider refers."""
    from pkgutil import resolve_name

    if len(providers) > 1:
        raise ValueError("it is registered more than once. Uninstall all but one")
    (reference,) = providers.values()
    if not (match := re.fullmatch(REFERENCE_PATTERN, reference)):
        raise ValueError(f"its entry point must be module_name:ClassName; got {reference!r}")
    plugin = resolve_name("".join(match[1].split()))
    if not (isinstance(plugin, type) and issubclass(plugin, base_class)):
        raise TypeError(f"{reference} is not a subclass of minipnn.{base_class.__name__}")
    return plugin


@contextmanager
def wrap_plugin_errors(name: str, providers: Providers) -> Iterator[None]:
    """Convert any error of a plugin into a ValueError that names its distribution."""
    try:
        yield
    except (Exception, SystemExit) as error:
        source = f"The kernel {name!r} from {' and '.join(sorted(providers))}"
        hint = f" Give parameters as {name}:KEY=VALUE." if "argument" in str(error) else ""
        raise ValueError(f"{source} cannot be used: {str(error).rstrip('.')}.{hint}") from error


def restrict_profiles(kernel_class: type) -> None:
    """Make a kernel class's `profile` 0, and its `log_profile` -∞, outside its support.

    Prediction tests the support itself, so it calls the original methods, under private names.
    """
    for name, outside_value in ("profile", 0.0), ("log_profile", -inf):
        method = getattr_static(kernel_class, name)
        if not hasattr(method, "is_restricted"):  # a method inherited from a kernel already is
            setattr(kernel_class, name, restrict_to_support(method, outside_value))
            setattr(kernel_class, f"_unrestricted_{name}", method)


def restrict_to_support(method: Any, outside_value: float) -> Callable[[Any, float], float]:
    """Return `method` as a function of |u|, with `outside_value` beyond the kernel's support."""

    @wraps(method)
    def evaluate_profile(self: Any, u: float) -> Any:
        return outside_value if abs(u) > self.support else method.__get__(self)(abs(u))

    vars(evaluate_profile)["is_restricted"] = True
    return evaluate_profile


def show_norm_in_repr(kernel_class: Any) -> None:
    """Append a norm other than 2 to a kernel class's own repr, if that omits it.

    Assigning `__repr__` also stops `@dataclass` from generating one with only the fields.
    """
    format_kernel = kernel_class.__repr__

    def format_with_norm(self: Any) -> str:
        text: str = format_kernel(self)
        return text if self.norm == 2 or "norm=" in text else f"{text}:norm={self.norm}"

    kernel_class.__repr__ = format_with_norm


def make_lookup_error(name: str, names: list[str]) -> ValueError:
    """Return the error for a `name` that is not among the installed `names`."""
    from difflib import get_close_matches  # slow to import

    hint = "".join(f" Did you mean {match!r}?" for match in get_close_matches(name, names, n=1))
    return ValueError(f"No kernel named {name!r} is installed.{hint} Kernels: {', '.join(names)}.")
