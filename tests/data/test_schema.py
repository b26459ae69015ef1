import pytest

from minipnn import PNN, load, read_table, save


def test_validate_rows_treats_declared_sentinel_as_missing_even_after_load(write_file):
    lines = [
        f"{-999 if index < 3 else 10 + index % 2 * 5 + index / 50},{'ab'[index % 2]}"
        for index in range(40)
    ]
    table = read_table(write_file("\n".join(["depth,class", *lines])), missing=[-999])
    fitted_model = PNN().fit(table.X, table.y)
    save(fitted_model, "model.json")
    for model in fitted_model, load("model.json"):
        assert model.predict_proba([[-999]]) == [pytest.approx([0.5, 0.5])]


def test_validate_rows_treats_undeclared_sentinel_as_number():
    assert PNN().fit([[-999], [0]], ["a", "b"]).predict_proba([[-999]])[0][0] > 0.8
