import json
import pickle
import sys
from copy import deepcopy
from importlib.metadata import Distribution
from math import inf

import pytest

from minipnn import PNN, Blend, get_kernel, load, save, sweep
from minipnn.cli import main
from minipnn.kernels import BUILT_IN
from minipnn.plugins import find_plugins
from tests.support import ROOT, install_with_pip, run_python

VALID_PROFILE = "1 / (1 + u**8)"
VALID_SOURCE = f"""
from minipnn import Kernel
class K(Kernel):
    def profile(self, u): return {VALID_PROFILE}
"""
STUDENT_SOURCE_TEMPLATE = """
from dataclasses import dataclass
from minipnn import Kernel
{decorator}
class K(Kernel):
    {declaration}
    def profile(self, u): return (1 + u * u / self.{attribute}) ** -self.{attribute}
"""
# Each is a class decorator, a declaration of the parameter nu, and the attribute that stores it.
PARAMETER_STYLES = {
    "attribute": ("", "def __init__(self, nu=3): self.nu = nu", "nu"),
    "renamed": ("", "def __init__(self, nu=3): self.n = nu", "n"),
    "required": ("", "def __init__(self, nu): self.nu = nu", "nu"),
    "dataclass": ("@dataclass(frozen=True)", "nu: float = 3", "nu"),
    "slots": ("@dataclass(frozen=True, slots=True)", "nu: float = 3", "nu"),
}


@pytest.fixture
def install_plugin(tmp_path, monkeypatch):
    """Return a function that writes a distribution of one module, in the layout that pip uses."""
    monkeypatch.syspath_prepend(tmp_path)
    module_names = []

    def install_plugin(distribution, kernel_name, source=VALID_SOURCE, entry_points=None):
        metadata_directory = tmp_path / f"{distribution}-1.dist-info"
        metadata_directory.mkdir()
        (metadata_directory / "METADATA").write_text(
            f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1\n"
        )
        (metadata_directory / "entry_points.txt").write_text(
            entry_points or f"[minipnn.kernels]\n{kernel_name} = {distribution}:K\n"
        )
        (tmp_path / f"{distribution}.py").write_text(source)
        module_names.append(distribution)

    yield install_plugin
    for module_name in module_names:
        sys.modules.pop(module_name, None)


@pytest.fixture(params=PARAMETER_STYLES)
def student_class(request, install_plugin):
    """Install a kernel with one parameter under the name "student", and return its class."""
    decorator, declaration, attribute = PARAMETER_STYLES[request.param]
    source = STUDENT_SOURCE_TEMPLATE.format(
        decorator=decorator, declaration=declaration, attribute=attribute
    )
    install_plugin("student_plugin", "student", source)
    return type(get_kernel("student:nu=1"))


def test_cli_uses_pip_installed_example_plugin_in_every_command(tmp_path):
    site_directory = tmp_path / "site"
    install_with_pip(ROOT / "docs/examples/minipnn-cosine", site_directory)

    def run_command(*arguments, path=(ROOT, site_directory)):
        return run_python("-m", "minipnn", *arguments, path=path, cwd=tmp_path)

    last_line = run_command("kernels").out.splitlines()[-1]
    assert last_line.split()[::3] == ["cosine", "minipnn-cosine"]
    report = json.loads(run_command("iris.csv", "--kernel", "Cosine", "--json", "--jobs", "2").out)
    assert report["kernel"] == "cosine"
    assert report["models"]["pnn"]["accuracy"] > 0.9
    assert "cosine" in run_command("sweep", "iris.csv", "--kernels", "cosine").out
    assert run_command("fit", "iris.csv", "--kernel", "cosine", "-o", "model.json").status == 0
    assert run_command("explain", "model.json", "5,3.4,1.5,0.2").out.endswith("setosa\n")
    result_without_plugin = run_command("explain", "model.json", "5,3.4,1.5,0.2", path=[ROOT])
    assert result_without_plugin.status == 2
    assert "No kernel named 'cosine' is installed" in result_without_plugin.err


def test_distribution_declares_built_in_kernels_and_runs_outside_repository(tmp_path):
    site_directory = tmp_path / "site"
    install_with_pip(ROOT, site_directory)
    (distribution,) = Distribution.discover(name="minipnn", path=[str(site_directory)])
    entry_points = distribution.entry_points
    kernel_entries = entry_points.select(group="minipnn.kernels")
    assert {entry.name: entry.load() for entry in kernel_entries} == BUILT_IN
    assert all("extra ==" in requirement for requirement in distribution.requires)
    assert (site_directory / "minipnn/py.typed").exists()
    assert entry_points.select(group="console_scripts")["minipnn"].load() is main
    options = {"path": [site_directory], "cwd": tmp_path}
    assert "150 rows" in run_python("-m", "minipnn", "iris.csv", **options).out
    assert len(json.loads(run_python("-m", "minipnn", "kernels", "--json", **options).out)) == 5


def replace_profile(expression):
    return VALID_SOURCE.replace(VALID_PROFILE, expression)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_a_module", "No module named 'not_a_module'"),
        ("raise SystemExit('exit on import')", "exit on import"),
        ("class K: pass", "not a subclass of minipnn.Kernel"),
        (replace_profile("1 - u"), "must be finite and non-negative; got -"),
        (replace_profile("float('nan')"), "must be finite and non-negative; got nan"),
        (replace_profile("float('nan')").replace("profile", "log_profile"), "returns NaN"),
        (replace_profile("0"), "is 0 at every distance"),
        (VALID_SOURCE.replace("profile", "profil"), "neither profile nor log_profile"),
        (replace_profile("__import__('sys').exit(0)"), "calls sys.exit(0)"),
        (replace_profile("1e300"), "too large to sum"),
        (VALID_SOURCE + "    support = -1", "support must be above 0; got -1"),
    ],
)
def test_get_kernel_names_invalid_plugin_and_still_loads_others(
    install_plugin, run_cli, source, cause
):
    install_plugin("broken_plugin", "broken", source)
    install_plugin("working_plugin", "working")
    result = run_cli("iris.csv", "--kernel", "broken")
    assert result.status == 2
    assert "broken_plugin" in result.err
    assert cause in result.err
    assert get_kernel("WORKING").profile(1) == 0.5
    listing = run_cli("kernels")
    assert listing.status == 0
    assert cause in listing.out
    assert "working_plugin" in listing.out


def test_get_kernel_names_both_providers_of_duplicate_name(install_plugin):
    install_plugin("first_plugin", "duplicate")
    install_plugin("second_plugin", "Duplicate")
    with pytest.raises(ValueError, match="first_plugin and second_plugin"):
        get_kernel("duplicate")


def test_get_kernel_reserves_built_in_names(install_plugin, run_cli):
    install_plugin("shadowing_plugin", "gaussian")
    assert type(get_kernel("gaussian")) is BUILT_IN["gaussian"]
    assert "from shadowing_plugin cannot be used: the name is reserved" in run_cli("kernels").out


def test_get_kernel_imports_only_requested_plugin_and_skips_malformed_metadata(install_plugin):
    install_plugin("unrelated_plugin", "unrelated")
    install_plugin("malformed", "", "", entry_points="[console_scripts]\nno equals sign\n")
    install_plugin("requested_plugin", "requested")
    assert type(get_kernel("requested")).__module__ == "requested_plugin"
    assert "unrelated_plugin" not in sys.modules


def test_get_kernel_suggests_closest_name_and_lists_all():
    with pytest.raises(ValueError, match=r"Did you mean 'gaussian'\?.*uniform, triangular"):
        get_kernel("gausian")


@pytest.mark.parametrize(("name", "message"), [("gaussian:nu=1", "no parameters"), ("x:1", "KEY=")])
def test_get_kernel_rejects_unexpected_or_malformed_parameter(name, message):
    with pytest.raises(ValueError, match=message):
        get_kernel(name)


def test_get_kernel_parses_parameters_from_name(student_class):
    assert get_kernel("Student:nu=2").profile(2) == pytest.approx(1 / 9)
    with pytest.raises(ValueError, match=r"from student_plugin.*'mu'.*student:KEY=VALUE"):
        get_kernel("student:mu=2")


def test_kernel_repr_shows_parameters_even_after_pickling(student_class):
    unpickled_kernel = pickle.loads(pickle.dumps(student_class(nu=30)))
    assert repr(student_class(30)) == repr(unpickled_kernel) == "K(nu=30)"


def test_save_stores_kernel_by_registered_name_unless_modified(install_plugin, iris, tmp_path):
    install_plugin("custom_plugin", "custom")
    kernel, path = get_kernel("custom"), tmp_path / "model.json"
    save(PNN(kernel, 1).fit(*iris), path)
    assert load(path).kernel == "custom"
    kernel.support = 2
    with pytest.raises(ValueError, match="no registered name"):
        save(PNN(kernel, 1).fit(*iris), path)


def test_save_stores_kernel_parameters(student_class, iris, tmp_path):
    X, y = iris
    model = PNN(student_class(30), 1).fit(X, y)
    save(model, tmp_path / "model.json")
    loaded_model = load(tmp_path / "model.json")
    assert loaded_model.kernel == "student:nu=30"
    assert loaded_model.predict_proba(X) == model.predict_proba(X)


def test_set_params_changes_parameter_of_kernel_instance_or_name(student_class):
    assert PNN(student_class(30)).get_params()["kernel__nu"] == 30
    for kernel in student_class(30), "student:nu=30":
        model = PNN(kernel).set_params(kernel__nu=1)
        assert repr(model.kernel) == "K(nu=1)"
        assert repr(Blend(model).set_params(pnn__kernel__nu=2).pnn.kernel) == "K(nu=2)"


def test_sweep_includes_parameters_in_kernel_names(student_class, iris):
    cells = sweep(PNN(), *iris, [student_class(1), student_class(30)], [1])
    assert [cell.kernel for cell in cells] == ["student:nu=1", "student:nu=30"]


def test_get_kernel_gives_norm_to_plugin_with_any_constructor(student_class, iris, tmp_path):
    kernel = get_kernel("student:nu=30,norm=inf")
    for instance in kernel, deepcopy(kernel), pickle.loads(pickle.dumps(kernel)):
        assert repr(instance) == "K(nu=30, norm=inf)"
    assert repr(get_kernel(kernel, nu=2)) == "K(nu=2, norm=inf)"
    save(PNN(student_class(30, norm=1), 1).fit(*iris), tmp_path / "model.json")
    loaded_model = load(tmp_path / "model.json")
    assert loaded_model.kernel == "student:nu=30,norm=1"
    assert loaded_model.network_.patterns.kernel.norm == 1


def test_get_kernel_gives_norm_to_plugin_without_constructor(install_plugin):
    install_plugin("custom_plugin", "custom")
    assert get_kernel("custom:norm=inf").norm == inf


@pytest.mark.parametrize(
    "declaration",
    [
        "norm = 1",
        "def norm(self): return 1",
        "def __init__(self): self.norm = 1",
        "def __init__(self, norm=1): self.constant = norm",
        "def __init__(self, norm): pass",
    ],
)
def test_get_kernel_rejects_plugin_that_defines_norm(install_plugin, declaration):
    install_plugin("custom_plugin", "custom", f"{VALID_SOURCE}    {declaration}")
    with pytest.raises(ValueError, match=r"from custom_plugin .* K defines `norm`.* Rename it"):
        get_kernel("custom")


@pytest.mark.parametrize("entry", ["bad = example-kernel:Example", "bad = :K", "bad =", "bad"])
def test_list_kernels_reports_invalid_reference_and_loads_sibling(install_plugin, run_cli, entry):
    entry_points = f"[minipnn.kernels]\n{entry}\ngood = mixed_plugin:K\n"
    install_plugin("mixed_plugin", "", entry_points=entry_points)
    reference = entry.partition("=")[2].strip()
    assert (
        "'bad' from mixed_plugin cannot be used: its entry point must be module_name:ClassName; "
        f"got {reference!r}."
    ) in run_cli("kernels").out
    assert get_kernel("good").profile(1) == 0.5


def test_find_plugins_ignores_comments_extras_and_other_groups(install_plugin):
    entry_points = (
        "[console_scripts]\nbefore = in-valid:main\n\n"
        "[minipnn.kernels]\n# a comment\n  custom = custom_plugin : K [extra]\n\n"
        "[gui_scripts]\nafter = custom_plugin:K\n"
    )
    install_plugin("custom_plugin", "", entry_points=entry_points)
    assert list(find_plugins()) == ["custom"]
    assert get_kernel("custom").profile(1) == 0.5


@pytest.mark.parametrize("metadata", [None, b"", b"Name: \xff"])
def test_find_plugins_survives_missing_or_invalid_metadata(install_plugin, tmp_path, metadata):
    install_plugin("damaged_plugin", "damaged")
    install_plugin("working_plugin", "working")
    (tmp_path / "empty-1.dist-info").mkdir()
    metadata_path = tmp_path / "damaged_plugin-1.dist-info/METADATA"
    metadata_path.unlink()
    if metadata is not None:
        metadata_path.write_bytes(metadata)
    assert get_kernel("working").profile(1) == get_kernel("damaged").profile(1) == 0.5


def test_find_plugins_uses_first_copy_of_distribution(install_plugin, tmp_path, monkeypatch):
    install_plugin("my_k", "custom")
    metadata_directory = tmp_path / "earlier/my_k-2.dist-info"
    metadata_directory.mkdir(parents=True)
    (metadata_directory / "METADATA").write_text("Name: My-K\nVersion: 2\n")
    (metadata_directory / "entry_points.txt").write_text("[minipnn.kernels]\ncustom = my_k:K\n")
    monkeypatch.syspath_prepend(metadata_directory.parent)
    assert find_plugins() == {"custom": {"My-K": "my_k:K"}}
    assert get_kernel("custom").profile(1) == 0.5
