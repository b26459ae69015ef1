from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

from minipnn import GRNN, PNN, UnivariateGaussianNB, cross_validate, plots, sweep

CLASSES = ["$\\bad{$", "_hidden"]  # invalid mathtext, and a label that legends hide by default
X = [[0, 0], [1, 1], [0, 1], [8, 8], [9, 9], [8, 9]]
Y = [CLASSES[0]] * 3 + [CLASSES[1]] * 3


@pytest.fixture
def ax():
    figure, ax = plt.subplots()
    yield ax
    figure.canvas.draw()  # raises if a label is parsed as mathtext
    plt.close(figure)


def get_legend_labels(ax):
    return [text.get_text().replace("\\$", "$") for text in ax.get_legend().get_texts()]


def assert_corners_have_class_colors(ax):
    pixels = ax.images[0].get_array()
    class_colors = [list(collection.get_facecolor()[0]) for collection in ax.collections]
    assert [list(pixels[0, 0]), list(pixels[-1, -1])] == class_colors


def test_kernels_and_density_draw_curves_that_integrate_to_1(ax):
    assert plots.kernels(["gaussian", "triangular"], ax=ax) is ax
    assert plots.density([0, 4, 5, 6, 10], "epanechnikov", [1, 2], ax=ax) is ax
    areas = [np.trapezoid(line.get_ydata(), line.get_xdata()) for line in ax.lines]
    assert areas == pytest.approx([1] * 4, abs=0.01)


def test_kernels_divides_by_the_volume_and_labels_the_axis_accordingly(ax):
    (line,) = plots.kernels(["Uniform"], ax=ax).lines
    assert max(line.get_ydata()) == pytest.approx(1 / 2)
    assert get_legend_labels(ax) == ["uniform"]
    assert "K(u) / V" in ax.get_ylabel()


def test_naive_bayes_draws_posteriors_that_sum_to_1(ax):
    plots.naive_bayes(UnivariateGaussianNB().fit([row[0] for row in X], Y), ax=ax)
    assert sum(line.get_ydata() for line in ax.lines) == pytest.approx(1)
    assert get_legend_labels(ax) == CLASSES


def test_regions_fills_each_region_with_its_class_color(ax):
    plots.regions(PNN().fit(X, Y), X, Y, resolution=10, ax=ax)
    assert_corners_have_class_colors(ax)
    assert get_legend_labels(ax) == CLASSES


@pytest.mark.parametrize(
    "make_container", [list, np.array, partial(pd.DataFrame, columns=["u", "v"])]
)
def test_regions_passes_the_container_type_of_x_to_any_classifier(ax, make_container):
    rows = make_container(X)

    class TypeCheckingClassifier(KNeighborsClassifier):
        def predict(self, points):
            assert type(points) is type(rows)
            return super().predict(points)

    plots.regions(TypeCheckingClassifier(1).fit(rows, Y), rows, Y, resolution=10, ax=ax)
    assert_corners_have_class_colors(ax)


def test_regions_puts_the_first_feature_on_the_x_axis(ax):
    model = PNN().fit([[0, 1], [9, 1]], CLASSES)
    pixels = plots.regions(model, X, Y, 4, ax).images[0].get_array()
    assert list(pixels[0, 0]) == list(pixels[3, 0]) != list(pixels[0, 3])


def test_predicted_puts_the_true_targets_on_the_x_axis(ax):
    plots.predicted([1, 5], [2, 4], CLASSES[0], ax=ax)
    assert ax.collections[0].get_offsets().tolist() == [[1, 2], [5, 4]]
    assert ax.lines[0].get_xydata().tolist() == [[1, 1], [5, 5]]


@pytest.mark.parametrize("container", [list, np.array])
def test_predicted_draws_each_interval_at_its_true_target(ax, container):
    rows, y = container([[float(x)] for x in range(30)]), [x + x % 3 for x in range(30)]
    model = GRNN(sigma=0.3).fit(rows, y)
    intervals = model.predict_interval(rows)
    plots.predicted(y, model.predict(rows), ax=ax, intervals=intervals)
    assert [segment.tolist() for segment in ax.collections[1].get_segments()] == [
        [[target, lower], [target, upper]] for target, (lower, upper) in zip(y, intervals)
    ]


@pytest.mark.parametrize("intervals", [[(1, 3)], [(1, 3), (5, 3)], [(1, 2, 3), (3, 4, 5)]])
def test_predicted_rejects_invalid_intervals(ax, intervals):
    with pytest.raises(ValueError, match="interval"):
        plots.predicted([1, 5], [2, 4], ax=ax, intervals=intervals)


def test_sweep_pair_plots_r2_and_rmse_for_regression():
    cells = sweep(GRNN(), X, [0.5, 1, 2, 8, 9, 7], ["gaussian"], [1])
    figure = plots.sweep_pair(cells).figure
    plt.close(figure)
    values = {ax.get_ylabel(): ax.lines[0].get_ydata()[0] for ax in figure.axes}
    assert values == {"R²": cells[0].scores.r2, "RMSE": cells[0].scores.rmse}


def test_confusion_annotates_each_cell_with_its_count(ax):
    plots.confusion(cross_validate(PNN(), X, Y), ax=ax)
    assert [text.get_text() for text in ax.texts] == ["3", "0", "0", "3"]


def test_sweep_sorts_each_curve_by_sigma(ax, iris):
    wide_cell, narrow_cell = cells = sweep(PNN(), *iris, ["gaussian"], [3, 0.3])
    (line,) = plots.sweep(cells, ax=ax).lines
    expected = [[0.3, narrow_cell.scores.accuracy], [3, wide_cell.scores.accuracy]]
    assert line.get_xydata().tolist() == expected


def test_plot_option_writes_the_format_of_the_file_extension(run_cli):
    assert run_cli("iris.csv", "--plot", "confusion.PNG").status == 0
    assert Path("confusion.PNG").read_bytes().startswith(b"\x89PNG")
    assert run_cli("sweep", "iris.csv", "--sigmas", "1,shared", "--plot", "sweep.svg").status == 0
    assert "<svg" in Path("sweep.svg").read_text(encoding="utf-8")
    assert run_cli("iris.csv", "--label", "petal_width", "--plot", "predicted.svg").status == 0
    assert "predicted petal_width" in Path("predicted.svg").read_text(encoding="utf-8")
