"""The `norm` of a kernel, from its name to a saved model."""

from itertools import combinations, product
from math import cos, exp, inf, log, pi, prod, sqrt
from random import Random
from statistics import fmean

import pytest

from minipnn import GRNN, PNN, Blend, InputLayer, PatternLayer, get_kernel, load, save
from minipnn.data.categories import measure_distances
from minipnn.kernels import BUILT_IN, format_kernel_name
from tests.kernels.samples import make_kernel
from tests.samples import make_mixed_table


def fit_density(kernel, rows, sigma=1):
    """Return the density function of `rows`, unstandardized."""
    X, y = [*rows, [1000] * len(rows[0])], ["a"] * len(rows) + ["b"]
    model = PNN(kernel, sigma, standardize=False).fit(X, y)
    return lambda points: [exp(log_density) for log_density, _ in model.log_likelihood(points)]


def draw_points(count, seed):
    random = Random(seed)
    return [[random.uniform(-1, 1) for _ in range(3)] for _ in range(count)]


def fit_categories(category_count, norm):
    """Return a PNN with one row for each category, at σ = 1."""
    rows = [[f"category {index}"] for index in range(category_count)]
    return PNN(f"laplacian:norm={norm}", 1).fit(rows, [index % 2 for index in range(len(rows))])


def measure_pairwise_distances(layer):
    distance_matrix = [layer.distances(pattern) for pattern in layer.patterns]
    return [distance_matrix[i][j] for i, j in combinations(range(len(distance_matrix)), 2)]


@pytest.mark.parametrize(
    ("text", "expected_name", "expected_repr"),
    [
        ("Uniform:norm=inf", "uniform:norm=inf", "Uniform(norm=inf)"),
        ("laplacian: norm=1.0", "laplacian:norm=1", "Laplacian(norm=1)"),
        ("gaussian:norm=2", "gaussian", "Gaussian()"),
    ],
)
def test_format_kernel_name_shows_norm_other_than_two(text, expected_name, expected_repr):
    assert (format_kernel_name(text), repr(get_kernel(text))) == (expected_name, expected_repr)


@pytest.mark.parametrize("text", ["0", "3", "1.5", "-inf", "nan", "True", "None", "[1]", "max"])
def test_get_kernel_lists_valid_norms(text):
    with pytest.raises(ValueError, match="norm must be 1, 2 or inf; got "):
        get_kernel(f"gaussian:norm={text}")


def test_set_params_changes_norm():
    model = PNN("uniform")
    assert model.set_params(kernel__norm=inf).get_params()["kernel__norm"] == inf
    assert model.clone().kernel.norm == inf
    assert model.set_params(kernel__norm=2).get_params()["kernel__norm"] == 2


@pytest.mark.parametrize("kernel", ["uniform:norm=inf", "laplacian:norm=1"])
@pytest.mark.parametrize("dimension", [1, 2, 4, 400])
def test_log_volume_matches_reference_value(kernel, dimension):
    origin = [0] * dimension
    assert log(fit_density(kernel, [origin])([origin])[0]) == pytest.approx(-dimension * log(2))


@pytest.mark.parametrize("norm", [1, inf])
@pytest.mark.parametrize("kernel", [*BUILT_IN, make_kernel(lambda u: cos(pi * u / 2), 1)])
def test_log_likelihood_integrates_to_one(kernel, norm):
    kernel = get_kernel(kernel, norm=norm)
    step = min(kernel.support, 10) / 30
    # Unequal offsets keep the grid off the edge of the uniform kernel's support.
    points = [[(i + 0.5) * step, (j + 0.25) * step] for i, j in product(range(-30, 30), repeat=2)]
    assert sum(fit_density(kernel, [[0, 0]])(points)) * step**2 == pytest.approx(1, abs=0.01)


def test_log_likelihood_of_hypercube_window_is_fraction_of_rows_per_volume():
    rows, points, sigma = draw_points(50, seed=0), draw_points(20, seed=1), 0.6
    expected = [
        fmean(all(abs(x - p) <= sigma for x, p in zip(point, row)) for row in rows)
        / (2 * sigma) ** 3
        for point in points
    ]
    assert fit_density("uniform:norm=inf", rows, sigma)(points) == pytest.approx(expected)


def test_log_likelihood_of_city_block_kernel_is_product_of_laplace_densities():
    rows, points, sigma = draw_points(50, seed=0), draw_points(20, seed=1), [0.3, 0.5, 2]
    points[0][1], points[1] = None, [None] * 3

    def multiply_densities(point, row):
        coordinates = zip(point, row, sigma)
        return prod(exp(-abs(x - p) / s) / (2 * s) for x, p, s in coordinates if x is not None)

    expected = [fmean(multiply_densities(point, row) for row in rows) for point in points]
    assert fit_density("laplacian:norm=1", rows, sigma)(points) == pytest.approx(expected)


@pytest.mark.parametrize(("norm", "expected"), [(1, 7), (2, 5), (inf, 4)])
def test_distances_skips_missing_coordinates(norm, expected):
    layer = PatternLayer([(3, 100, -8)], f"gaussian:norm={norm}", sigma=[1, 1, 2])
    assert layer.distances([0, None, 0]) == [expected]
    assert layer.distances([None] * 3) == [0]


@pytest.mark.parametrize("norm", [1, 2, inf])
@pytest.mark.parametrize("category_count", [2, 3, 5, 33])
def test_fit_and_input_layer_keep_categories_equidistant(norm, category_count):
    model = fit_categories(category_count, norm)
    rows = model.training_rows_.original
    patterns = InputLayer(rows, norm=norm).patterns(rows)
    assert [sum(axis) for axis in zip(*patterns)] == pytest.approx([0] * (category_count - 1))
    for layer in model.network_.patterns, PatternLayer(patterns, model.kernel, 1):
        distances = measure_pairwise_distances(layer)
        assert distances == pytest.approx([sqrt(2)] * len(distances))


@pytest.mark.parametrize(("norm", "tolerance"), [(1, 0.2), (2, 0.1), (inf, 1e-12)])
def test_fit_keeps_many_categories_about_equidistant(norm, tolerance):
    distances = measure_pairwise_distances(fit_categories(60, norm).network_.patterns)
    assert fmean(distances) == pytest.approx(sqrt(2), rel=0.02)
    assert sqrt(fmean((u / sqrt(2) - 1) ** 2 for u in distances)) < tolerance


@pytest.mark.parametrize("norm", [1, inf])
def test_add_keeps_new_category_equidistant(norm):
    layer = fit_categories(3, norm).add([["new"]], [0]).network_.patterns
    assert measure_pairwise_distances(layer) == pytest.approx([sqrt(2)] * 6)


@pytest.mark.parametrize(("norm", "expected"), [(1, 1 + sqrt(8)), (2, sqrt(5)), (inf, sqrt(2))])
def test_measure_distances_counts_unseen_categories_in_norm(norm, expected):
    model = PNN(f"gaussian:norm={norm}", 1, standardize=False)
    network = model.fit([[0, "a", "a"], [2, "b", "b"], [2, "c", "b"]], [0, 1, 1]).network_
    distances = measure_distances(network.inputs, network.patterns, [1, "new", "new"])
    assert distances == pytest.approx([expected] * 3)


@pytest.mark.parametrize("norm", [1, inf])
@pytest.mark.parametrize(
    "make_model",
    [PNN, GRNN, lambda kernel: PNN(kernel, neurons=8), lambda kernel: Blend(PNN(kernel, 1))],
)
def test_load_restores_norm(make_model, norm, tmp_path):
    X, y = make_mixed_table(60)
    X = [[*row, f"category {index % 40}"] for index, row in enumerate(X)]
    X[0][0] = None
    model = make_model(f"laplacian:norm={norm}").fit(X, y)
    save(model, tmp_path / "model.json")
    method_name = "predict" if make_model is GRNN else "predict_proba"
    assert getattr(load(tmp_path / "model.json"), method_name)(X) == getattr(model, method_name)(X)
