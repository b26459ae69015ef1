import pytest

from minipnn import GRNN, PNN, Blend, NaiveBayes, read_table

MODELS = [PNN(), PNN("uniform", 0.2), PNN(neurons=9), NaiveBayes(), Blend(), GRNN()]


@pytest.fixture(scope="module", params=MODELS, ids=repr)
def iris_explanations(request):
    target = "petal_width" if isinstance(request.param, GRNN) else "species"
    X, y, *_ = read_table("iris.csv", label=target)
    model = request.param.fit(X, y)
    return [model.explain(row) for row in X[::7]]


def test_format_text_fits_80_columns_for_iris(iris_explanations):
    lines = [line for explanation in iris_explanations for line in str(explanation).split("\n")]
    assert [line for line in lines if len(line) > 80] == []


def test_format_text_prints_exactly_the_strings_of_the_sections(iris_explanations):
    explanation, strings = iris_explanations[0], []
    for title, rows, _, notes in explanation.format_sections():
        strings += [title, *(cell for row in rows for cell in row), *notes]
    assert repr(explanation).split() == " ".join(strings).split()


@pytest.mark.parametrize("model", [PNN(sigma=1), NaiveBayes(), Blend()], ids=repr)
def test_format_text_escapes_control_characters(model):
    escape = "\x1b[31m"
    X = [{escape: escape + category} for category in "xxyy"]
    text = str(model.fit(X, [escape + label for label in "aabb"]).explain(X[0]))
    assert "\x1b" not in text
    assert text.endswith(r"Decision:  \x1b[31ma")


def test_format_classification_starts_with_the_four_layers(iris):
    sections = PNN(sigma=0.5).fit(*iris).explain([6, 3, 5, 2]).format_sections()
    titles = [section.title.partition(" layer")[0] for section in sections[:4]]
    assert titles == ["1. Input", "2. Pattern", "3. Summation", "4. Output"]
