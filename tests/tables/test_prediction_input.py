"""New rows are converted by the types, sentinels and categories of the training table."""

from pathlib import Path

import pytest

from minipnn import GRNN, NaiveBayes, load, read_table, save
from minipnn.tables import parse_row, read_prediction_input
from tests.tables.samples import (
    CLASSES,
    FRUIT_BODY,
    FRUIT_CSV,
    FRUIT_HEADER,
    FRUIT_X,
    FRUIT_Y,
    PRICES,
    SIZES,
    collect_answers,
    get_schema_and_targets,
)


def fit_naive_bayes(table):
    return NaiveBayes().fit(table.X, table.y)


def fit_grnn(table):
    return GRNN(sigma=1).fit(table.X, table.y)


@pytest.fixture
def read_new_rows(write_file):
    """Return a function that writes `content` to a file and reads it as input for `model`."""
    return lambda model, content, **options: read_prediction_input(
        write_file(content), *get_schema_and_targets(model), **options
    )


def test_read_prediction_input_reads_optional_regression_targets(read_columns, read_new_rows):
    model = fit_grnn(read_columns({"size": SIZES, "y": PRICES}))
    prediction_input = read_new_rows(model, "y;size\n1,5;2\n;3\n")
    assert (prediction_input.X, prediction_input.y) == ([(2,), (3,)], [1.5, None])
    assert read_new_rows(model, "size\n2\n").y is None
    with pytest.raises(ValueError, match='line 2, column y: "lots" is not a number'):
        read_new_rows(model, "y,size\nlots,2\n")


def test_read_prediction_input_applies_only_training_sentinels(read_columns, read_new_rows):
    model = fit_naive_bayes(read_columns({"x": [-999, *SIZES], "z": SIZES, "label": CLASSES}))
    assert read_new_rows(model, "x,z\n-999,-999\n").X == [(None, -999)]


def test_read_prediction_input_applies_training_missing_option_to_targets(
    read_columns, read_new_rows
):
    model = fit_grnn(read_columns({"x": SIZES, "y": SIZES[::-1]}, missing=[999]))
    assert read_new_rows(model, "x,y\n1,999\n2,9.99\n").y == [None, 9.99]


def test_read_prediction_input_detects_target_sentinels_against_training_targets(
    read_columns, read_new_rows
):
    model = fit_grnn(read_columns({"x": SIZES, "y": SIZES[::-1]}))
    assert read_new_rows(model, "x,y\n1,-999\n").y == [None]
    assert read_new_rows(model, "x,y\n1,-999\n", missing="none").y == [-999]
    answers = collect_answers(read_new_rows, model, "x,y\n1,999\n")
    assert answers == [["--missing 999", "--missing none"]]
    assert read_new_rows(model, "x,y\n1,999\n1,2\n", missing=[999]).y == [None, 2]


@pytest.mark.parametrize(
    ("y", "options"),
    [([400 * size - 2000 for size in SIZES], {}), ([-999, *SIZES], {"missing": "none"})],
)
def test_read_prediction_input_keeps_target_that_training_would_keep(
    read_columns, read_new_rows, y, options
):
    model = fit_grnn(read_columns({"x": SIZES[::-1], "y": y}, **options))
    assert read_new_rows(model, "x,y\n1,-999\n1,2\n1,3\n").y == [-999, 2, 3]


def test_read_prediction_input_applies_text_option_of_saved_model(read_columns, read_new_rows):
    columns = {
        "shop_id": [*range(1, 9)] * 5,
        "kids": ["0", "1", "12", "20", "30+"] * 8,
        "size": SIZES,
        "label": CLASSES,
    }
    with pytest.raises(ValueError, match=r'"30\+" is not a number.*--text kids'):
        read_columns(columns, text="shop_id")
    table = read_columns(columns, text=["shop_id", 2])
    assert (table.X[0], table.group) == (["1", "0", SIZES[0]], None)
    save(fit_naive_bayes(table), "model.json")
    assert read_new_rows(load("model.json"), "size,kids,shop_id\n2,1,3.0\n").X == [("3", "1", 2)]


def test_parse_row_parses_single_feature(read_columns):
    model = fit_grnn(read_columns({"size": SIZES, "y": PRICES}))
    assert parse_row("2.5", model.schema_)[0] == (2.5,)


def test_parse_row_applies_only_training_sentinels_and_missing_option(read_columns):
    model = fit_naive_bayes(read_columns({"x": [-999, *SIZES], "z": SIZES, "label": CLASSES}))
    assert parse_row("-9999,1", model.schema_)[0] == (-9999, 1)
    assert parse_row("-999,77", model.schema_, missing=[77])[0] == (None, None)


def test_parse_row_rejects_school_grade_in_numeric_feature(read_columns):
    model = fit_naive_bayes(read_columns({"grade": "1234" * 10, "label": CLASSES}))
    with pytest.raises(ValueError, match="could be a grade"):
        parse_row("2-", model.schema_)


@pytest.mark.parametrize(
    ("categories", "expected"), [(["AA", "Aa", "BB", "BB"] * 10, "bb"), (["AA", "BB"] * 20, "BB")]
)
def test_parse_row_ignores_case_unless_training_was_case_sensitive(
    read_columns, categories, expected
):
    model = fit_naive_bayes(read_columns({"gene": categories, "label": CLASSES}))
    assert parse_row("bb", model.schema_)[0] == (expected,)


def save_and_load(model):
    save(model, "model.json")
    return load("model.json")


@pytest.fixture
def income_model(read_columns):
    """A saved model whose training file had thousands points, read with --decimal comma."""
    columns = {"income": ["950", "1.200", "4.800", "3.100"] * 10, "y": ["1.500", *range(39)]}
    return save_and_load(fit_grnn(read_columns(columns, decimal="comma")))


def test_read_prediction_input_and_parse_row_apply_saved_decimal_mark(income_model, read_new_rows):
    prediction_input = read_new_rows(income_model, "income,y\n4.500,1.250\n")
    assert (prediction_input.X, prediction_input.y) == ([(4500,)], [1250])
    assert parse_row("4.500", income_model.schema_)[0] == (4500,)


def test_read_prediction_input_prefers_own_decimal_mark_to_saved(income_model, read_new_rows):
    assert read_new_rows(income_model, "income\n4500.5\n1200.125\n").X == [(4500.5,), (1200.125,)]
    assert read_new_rows(income_model, "income\n4.500\n", decimal="point").X == [(4.5,)]
    assert read_new_rows(income_model, "income,y\n4500,1\n").source_cells.decimal == "."


@pytest.mark.parametrize(
    ("template", "cell", "message"),
    [
        ("{}", "6%", "has a % sign"),
        ("{}%", "6", "has no % sign"),
        ("${}", "€6", r"is not in \$"),
        ("${}", "6%", r"is not in \$"),
    ],
)
def test_read_prediction_input_and_parse_row_reject_unit_unlike_training(
    read_columns, read_new_rows, template, cell, message
):
    cells = list(map(template.format, SIZES))
    model = save_and_load(fit_grnn(read_columns({"rate": cells, "y": cells[::-1]})))
    with pytest.raises(ValueError, match=f"line 2, column rate.*{message}"):
        read_new_rows(model, f"rate\n{cell}\n")
    with pytest.raises(ValueError, match=f"line 2, column y.*{message}"):
        read_new_rows(model, f"rate,y\n{cells[0]},{cell}\n")
    with pytest.raises(ValueError, match=f"column rate.*{message}"):
        parse_row(cell, model.schema_)


@pytest.mark.parametrize(
    ("template", "cell", "expected"),
    [("{}%", "6%", 0.06), ("{}%", "0", 0), ("${}", "6", 6), ("{}", "$6", 6)],
)
def test_parse_row_accepts_unit_that_is_compatible_with_training(
    read_columns, template, cell, expected
):
    model = fit_grnn(read_columns({"rate": map(template.format, SIZES), "y": PRICES}))
    assert parse_row(cell, model.schema_)[0] == (expected,)


def test_parse_row_accepts_percentage_if_training_had_no_file():
    model = NaiveBayes().fit([[0.1], [0.9]], ["a", "b"])
    assert parse_row("60%", model.schema_)[0] == (0.6,)


def test_read_prediction_input_applies_saved_missing_option_without_numeric_feature(
    read_columns, read_new_rows
):
    columns = {"region": ["NA", "EU"] * 20, "y": SIZES}
    model = save_and_load(fit_grnn(read_columns(columns, missing=["none", 7])))
    prediction_input = read_new_rows(model, "region,y\nNA,7\nEU,-999\n")
    assert (prediction_input.X, prediction_input.y) == ([("NA",), ("EU",)], [None, -999])


def test_read_prediction_input_matches_spellings_with_other_word_separators(
    read_columns, read_new_rows
):
    columns = {"town": ["New York", "A-"] * 20, "label": ["very_poor"] * 20 + ["fair"] * 20}
    model = fit_naive_bayes(read_columns(columns))
    prediction_input = read_new_rows(model, "town,label\nnew-york,Very Poor\nA,fair\n")
    assert prediction_input.X == [("New York",), ("A",)]
    assert prediction_input.y == ["very_poor", "fair"]


@pytest.mark.parametrize(
    "content",
    [
        FRUIT_CSV + "Total,,9999,\n",
        FRUIT_CSV.replace("\n7.5", "\n# second batch\n7.5"),
        FRUIT_CSV.replace("\n7.5", f"\n{FRUIT_HEADER}7.5"),
        f"Fruit\n\n```csv\n{FRUIT_CSV}```\n",
        "# weighed, then sorted\nFruit,,,\n" + FRUIT_BODY,
    ],
    ids=["total", "comment", "repeated header", "code fence", "titles without header"],
)
def test_read_prediction_input_skips_non_data_rows_as_training_does(
    write_file, read_new_rows, content
):
    model = fit_naive_bayes(read_table(write_file(FRUIT_CSV)))
    prediction_input = read_new_rows(model, content)
    assert (list(map(list, prediction_input.X)), prediction_input.y) == (FRUIT_X, FRUIT_Y)
    assert "Skipped" in prediction_input.notes[0]


def test_read_prediction_input_keeps_data_rows_that_resemble_total_or_title(
    read_columns, read_new_rows
):
    columns = {"rating": ["Average", "Good"] * 20, "size": SIZES, "label": CLASSES}
    model = fit_naive_bayes(read_columns(columns))
    assert len(read_new_rows(model, "rating,size\nGood,1\n#N/A,\nAverage,2\n").X) == 3
    assert len(read_new_rows(model, "Good,,\nGood,1,a\n").X) == 2


@pytest.mark.parametrize(
    "content",
    ["x\n1\n\n3\n\n", 'x\n1\n""\n3\n', "1\n\n3\n", "Title\n\nx\n1\n#N/A\n# next batch\n3\n"],
)
def test_read_prediction_input_reads_blank_row_of_single_column_as_missing(
    read_columns, read_new_rows, content
):
    model = fit_grnn(read_columns({"x": SIZES, "y": PRICES}))
    prediction_input = read_new_rows(model, content)
    assert prediction_input.X == [(1,), (None,), (3,)]
    assert prediction_input.notes[-1].startswith("Missing values: ")


def test_load_rejects_damaged_file_format(income_model):
    text = Path("model.json").read_text()
    Path("model.json").write_text(text.replace('"decimal_mark":","', '"decimal_mark":";"'))
    with pytest.raises(ValueError, match="damaged: decimal_mark"):
        load("model.json")
