"""The package's import graph, and its check of the Python version."""

import ast
import sys
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

from tests.support import ROOT, run_python

# A module may import from its own package and from earlier ones. `__init__` is minipnn itself.
PACKAGE_ORDER = [
    "formatting", "files", "plugins", "kernels", "core", "data", "tuning", "uncertainty",
    "explanations", "models", "blend", "evaluation", "tables", "storage", "__init__", "plots",
    "playground", "cli", "__main__",
]  # fmt: skip
OPTIONAL_DEPENDENCIES = {"matplotlib", "sklearn"}
PATH_BY_MODULE = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "minipnn").rglob("*.py"))
}


def find_imported_names(source, package):
    """Yield the absolute name of everything that `source` imports, in any scope or branch."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module=module, names=aliases, level=level):
                absolute_name = resolve_name("." * level + (module or ""), package)
                yield from (f"{absolute_name}.{alias.name}" for alias in aliases)
            case ast.Call(
                func=ast.Name("import_module") | ast.Attribute(attr="import_module"),
                args=[ast.Constant(name), *_],
            ):
                yield resolve_name(name, package)


def read_imported_names(module):
    path = PATH_BY_MODULE[module]
    package = ".".join(path.parent.relative_to(ROOT).parts)
    return set(find_imported_names(path.read_text(encoding="utf-8"), package))


def get_root_package(name):
    return name.partition(".")[0]


def find_dependencies(module):
    """Return the minipnn modules that `module` imports, or imports a name from."""
    return {
        name if name in PATH_BY_MODULE else name.rpartition(".")[0]
        for name in read_imported_names(module)
        if get_root_package(name) == "minipnn"
    }


def get_package_index(module):
    return PACKAGE_ORDER.index(f"{module}.__init__".split(".")[1])


def test_find_imported_names_includes_nested_relative_and_dynamic_imports():
    source = """
import math
if TYPE_CHECKING:
    from minipnn.models import PNN
def load_modules():
    from ..data import checks
    from . import bayes
    return import_module("minipnn.plots")
"""
    assert set(find_imported_names(source, "minipnn.core")) == {
        "math",
        "minipnn.models.PNN",
        "minipnn.data.checks",
        "minipnn.core.bayes",
        "minipnn.plots",
    }


def test_import_graph_has_no_cycle():
    graph = {module: find_dependencies(module) for module in PATH_BY_MODULE}
    assert set(TopologicalSorter(graph).static_order()) == set(PATH_BY_MODULE)
    graph["minipnn.kernels.base"].add("minipnn.core.layers")  # the check must detect a cycle
    with pytest.raises(CycleError):
        TopologicalSorter(graph).prepare()


@pytest.mark.parametrize("module", PATH_BY_MODULE)
def test_import_graph_follows_package_order(module):
    package_index = get_package_index(module)
    dependencies = find_dependencies(module)
    assert [name for name in dependencies if get_package_index(name) > package_index] == []


@pytest.mark.parametrize("module", PATH_BY_MODULE)
def test_import_graph_has_no_required_dependency_or_private_name(module):
    for name in read_imported_names(module):
        if get_root_package(name) == "minipnn":
            identifier = name.rpartition(".")[2]
            assert not identifier.startswith("_") or identifier.endswith("__"), name
        else:
            assert get_root_package(name) in sys.stdlib_module_names | OPTIONAL_DEPENDENCIES


@pytest.mark.parametrize("module", ["minipnn.core.bayes", "minipnn.core.normal"])
def test_naive_bayes_arithmetic_imports_only_math(module):
    packages = set(map(get_root_package, read_imported_names(module)))
    assert packages - {"collections", "typing", "minipnn"} == {"math"}


def run_as_version(version, statement):
    """Run `statement` in an interpreter that reports `version`, such as "3.13.5"."""
    version_info = tuple(map(int, version.split(".")))
    setup = f"import runpy, sys; sys.version_info, sys.version = {version_info}, '{version} (main)'"
    return run_python("-c", f"{setup}; {statement}")


@pytest.mark.parametrize("version", ["2.7.18", "3.13.5"])
@pytest.mark.parametrize(
    "statement", ["import minipnn", "runpy.run_module('minipnn', run_name='__main__')"]
)
def test_import_prints_one_message_on_older_python(version, statement):
    message = f"minipnn needs Python 3.14 or later, and this is {version}\n"
    assert run_as_version(version, statement) == (1, "", message)


def test_import_accepts_python_3_14():
    assert run_as_version("3.14.0", "import minipnn") == (0, "", "")


def test_import_checks_version_before_any_newer_syntax():
    # Python 2 reads source files as ASCII, and has no f-strings or annotations.
    tree = ast.parse(PATH_BY_MODULE["minipnn"].read_text(encoding="ascii"), feature_version=(3, 7))
    assert not any(isinstance(node, ast.JoinedStr | ast.AnnAssign) for node in ast.walk(tree))
    _docstring, _lazy_modules, first_import, version_check, *_ = tree.body
    assert ast.unparse(first_import) == "import sys"
    assert ast.unparse(version_check).startswith("if sys.version_info <")
