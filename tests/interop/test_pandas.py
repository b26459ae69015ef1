import pandas as pd
import pyarrow as pa
import pytest

from minipnn import GRNN, PNN, Blend, NaiveBayes, cross_validate, load, save, train_test_split

FRAME = pd.DataFrame(
    {
        "count": pd.array([1, 2, None, 8, 9, 10], "Int64"),
        "size": [0.1, float("nan"), 0.3, 0.7, 0.8, 0.9],
        "text": pd.array(["x", "x", "y", None, "y", "y"], "string"),
        "zone": pd.Categorical([10, 10, 20, 30, None, 30]),
        "flag": pd.array([True, None, True, False, False, False], "boolean"),
    },
    index=[5, 3, 1, 0, 2, 4],
)
ROWS = [
    [1, 0.1, "x", "10", 1],
    [2, None, "x", "10", None],
    [None, 0.3, "y", "20", 1],
    [8, 0.7, None, "30", 0],
    [9, 0.8, "y", None, 0],
    [10, 0.9, "y", "30", 0],
]
Y = pd.Series(list("aaabbb"), FRAME.index, "category", "kind")


@pytest.fixture(params=[PNN, NaiveBayes, Blend])
def model(request):
    return request.param().fit(FRAME, Y)


def test_fit_and_predict_proba_treat_frame_as_equivalent_lists(model):
    expected = model.clone().fit(ROWS, list(Y)).predict_proba(ROWS)
    assert model.predict_proba(FRAME).tolist() == expected


def test_predict_proba_matches_columns_by_name_after_load(model, tmp_path):
    path = tmp_path / "model.json"
    save(model, path)
    reordered_frame = FRAME.iloc[:, ::-1].assign(extra=1)
    expected = model.predict_proba(FRAME).tolist()
    assert load(path).predict_proba(reordered_frame).tolist() == expected
    with pytest.raises(ValueError, match=r"is missing the model's columns \['size'\]"):
        model.predict(FRAME.drop(columns="size"))


def test_explain_and_predict_proba_match_series_by_name():
    model = PNN().fit(FRAME, Y)
    assert model.explain(FRAME.iloc[0, ::-1]) == model.explain(ROWS[0])
    for container in list, tuple, iter:
        rows = container([FRAME.iloc[0, ::-1]])
        assert model.predict_proba(rows) == model.predict_proba(ROWS[:1])


def test_fit_rejects_sigma_as_series():
    with pytest.raises(TypeError, match="by position"):
        PNN(sigma=pd.Series(1, FRAME.columns[::-1])).fit(FRAME, Y)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (FRAME, pd.Series([1, 2, None, 1, 2, 1], dtype="Int64"), r"y\[2\] cannot be missing"),
        (FRAME.assign(day=pd.Timestamp("2026-01-01")), Y, "column day"),
        (FRAME.rename(columns={"size": "count"}), Y, "more than one column named 'count'"),
        (FRAME.iloc[:0], [], "no rows"),
        (FRAME, FRAME, "one column"),
    ],
)
def test_fit_rejects_invalid_frame(X, y, message):
    with pytest.raises((ValueError, TypeError), match=message):
        PNN().fit(X, y)


def test_train_test_split_keeps_frame_and_series_aligned():
    X_train, X_test, y_train, y_test = train_test_split(FRAME, Y, test_size=0.34)
    assert (list(X_train.index), list(X_test.index)) == (list(y_train.index), list(y_test.index))


def test_cross_validate_treats_frame_as_equivalent_lists():
    assert cross_validate(PNN(), FRAME, Y) == cross_validate(PNN(), ROWS, list(Y))


NUMERIC_FRAME = pd.DataFrame({"a": [0.0, 1, 8, 9], "b": [50.0, 60, 0, 10]})
LABELS = list("xxyy")
ROW_CONVERTERS = {
    "named tuples": lambda frame: frame.itertuples(index=False),
    "named tuples with an index": lambda frame: list(frame.itertuples()),
    "a record array": lambda frame: frame.to_records(),
    "records": lambda frame: list(frame.to_records(index=False)),
    "dictionaries": lambda frame: frame.to_dict("records"),
    "series": lambda frame: [row for _, row in frame.iterrows()],
}


@pytest.mark.parametrize("row_format", ROW_CONVERTERS)
def test_predict_matches_named_rows_by_name(row_format):
    blend = Blend().fit(NUMERIC_FRAME, LABELS)
    for model in blend, blend.pnn_, blend.naive_bayes_:
        assert list(model.predict(ROW_CONVERTERS[row_format](NUMERIC_FRAME[["b", "a"]]))) == LABELS
        with pytest.raises(ValueError, match=r"is missing the model's columns \['b'\]"):
            model.predict(ROW_CONVERTERS[row_format](NUMERIC_FRAME.rename(columns={"b": "c"})))


def test_predict_matches_integer_column_names():
    frame = NUMERIC_FRAME.set_axis([0, 1], axis=1)
    model = PNN().fit(frame, LABELS)
    assert model.predict(ROW_CONVERTERS["series"](frame[[1, 0]])) == LABELS
    with pytest.raises(ValueError, match="is missing the model's columns"):
        model.predict(frame[[1, 0]].itertuples(index=False))  # pandas renames them to _0 and _1.


def test_explain_accepts_only_single_row_frame(model):
    assert model.explain(FRAME.iloc[:1, ::-1]) == model.explain(ROWS[0])
    with pytest.raises(ValueError, match="one row"):
        model.explain(FRAME)


def test_feature_names_in_exists_only_after_fit_on_named_columns(model):
    assert model.feature_names_in_.tolist() == list(FRAME)
    assert not hasattr(model.fit(ROWS, list(Y)), "feature_names_in_")


def test_predict_proba_matches_integer_categories_and_accepts_unseen_ones():
    frame = pd.DataFrame({"zone": pd.Categorical([1, 1, 2, 2]), "size": [0.5, 0.7, 0.6, 0.8]})
    model = PNN(sigma=0.5).fit(frame, list("aabb"))
    assert model.explain(frame.iloc[2]).inputs[0].value == "2"
    expected = model.predict_proba([["2", 0.6], [None, 0.6]])
    assert model.predict_proba([[2.0, 0.6], [7, 0.6]]) == expected
    with pytest.raises(TypeError, match="must be text"):
        PNN().fit([["red"], ["blue"]], ["a", "b"]).predict([[7]])


def test_fit_and_predict_proba_treat_pyarrow_table_as_frame():
    zones = pd.Categorical([1, 5, None, 9, 1, 5])
    frame = pd.DataFrame({"zone": zones, "size": [1, None, 2, 5, 6, 7], "text": list("uvuvuv")})
    table, y = pa.Table.from_pandas(frame), list("aaabbb")
    expected = PNN(sigma=1).fit(frame, y).predict_proba(frame)
    model = PNN(sigma=1).fit(table, pa.array(y))
    assert (model.predict_proba(table.select([2, 1, 0])) == expected).all()
    assert train_test_split(table, y, test_rows=[0])[1].num_rows == 1


def test_fit_accepts_single_column_frame_as_y():
    frame = pd.DataFrame({"x": [0, 2], "y": [10, 20]})
    assert GRNN(sigma=1).fit(frame[["x"]], frame[["y"]]).predict([[1]]) == [15]


def test_explain_accepts_a_column_named_columns():
    frame = FRAME.rename(columns={"size": "columns"})
    model = PNN().fit(frame, Y)
    for row in frame.iloc[0], frame.iloc[:1], next(frame.itertuples()), frame.to_records()[0]:
        assert model.explain(row) == model.explain(ROWS[0])
