import pandas as pd
import polars as pl
import pytest
from sklearn.naive_bayes import GaussianNB

from minipnn import PNN, compare, train_test_split

CODES = [str(index % 25) for index in range(100)]
LABELS = [int(code) % 2 for code in CODES]


@pytest.mark.parametrize("dtype", [pl.Categorical, pl.Enum(sorted(set(CODES)))])
def test_fit_treats_categorical_numeric_codes_as_pandas_does(dtype):
    frame = pl.DataFrame({"code": pl.Series([*CODES[:-1], None], dtype=dtype)})
    pandas_frame = pd.DataFrame({"code": pd.Categorical([*CODES[:-1], None])})
    expected = PNN(sigma=1).fit(pandas_frame, LABELS).predict_proba(pandas_frame)
    model = PNN(sigma=1).fit(frame, pl.Series(LABELS))
    assert model.predict_proba(frame).tolist() == expected.tolist()


def test_explain_and_predict_match_columns_by_name():
    frame = pl.DataFrame({"columns": [1, 2, 8, 9], "color": ["red", None, "blue", "blue"]})
    model = PNN(sigma=1).fit(frame, list("aabb"))
    assert model.predict(frame.select("color", "columns")).tolist() == list("aabb")
    assert model.explain(frame[0]) == model.explain([1, "red"])


def test_compare_and_train_test_split_accept_frame_and_series(iris):
    X, y = pl.DataFrame(list(iris[0]), orient="row"), pl.Series(list(iris[1]))
    models = {"pnn": PNN(sigma=1), "gaussian": GaussianNB()}
    assert repr(compare(models, X, y)) == repr(compare(models, *iris))
    _, X_test, _, y_test = train_test_split(X, y, test_rows=[60])
    assert (X_test.rows(), y_test.to_list()) == ([tuple(iris[0][60])], ["versicolor"])
