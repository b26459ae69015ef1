"""Start-up, exit statuses and error messages."""

import re
import sys
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cli.support import parse_suggested_arguments
from tests.support import run_python

VALID_TABLE = "x,class\n1,a\n2,b\n3,a\n4,b\n"
TABLE_FRAGMENTS = [
    *(b",", b";", b"\t", b" ", b"\n", b"\n", b"\r", b'"', b"'", b"1", b"2.5"),
    *(b"a", b"b", b"NA", b"#", b"{", b"\xff", b"\x1b", b"1,a\n2,b\n", b"-", b"e9"),
]


def test_main_prints_a_deterministic_one_screen_report_without_dependencies(tmp_path):
    first_result, second_result = (
        run_python("-m", "minipnn", "iris.csv", cwd=tmp_path, PYTHONHASHSEED=seed) for seed in "12"
    )
    assert first_result == second_result
    assert (first_result.status, first_result.err) == (0, "")
    lines = first_result.out.splitlines()
    assert len(lines) <= 30
    assert max(map(len, lines)) <= 80
    for expected in "150 rows", "setosa 50", "Note ", "5-fold", "log loss", "33.3%":
        assert expected in first_result.out


def test_import_and_fit_load_no_slow_module():
    slow_modules = {"importlib.metadata", "multiprocessing", "statistics", "matplotlib", "numpy"}
    program = "import sys, minipnn; minipnn.PNN().fit([[0], [1]], [0, 1])"
    program += f"; print(sys.modules.keys() & {slow_modules})"
    assert run_python("-c", program).out == "set()\n"


def test_main_loads_no_unused_module_for_the_iris_report(tmp_path):
    unused_modules = {"multiprocessing", "http", "statistics", "pathlib"}
    if sys.version_info >= (3, 15):  # Python 3.14 ignores __lazy_modules__.
        unused_modules |= {"threading", "shlex"}
    program = "import sys, minipnn.cli; minipnn.cli.main(['iris.csv']); print(*sys.modules)"
    loaded_modules = set(run_python("-c", program, cwd=tmp_path).out.split())
    assert "argparse" in loaded_modules
    assert not unused_modules & loaded_modules


def test_main_suggests_a_command_that_resolves_an_ambiguous_table(run_cli, write_file):
    random = Random(0)
    lines = [
        f"{'xy'[index % 3 == 0]},{random.random():.2f},{'ab'[index % 2]},{'cd'[index < 9]}"
        for index in range(40)
    ]
    path = write_file("\n".join(["hue,size,fur,the end", *lines]), "my table.csv")
    arguments = "fit", path, "-o", "model.json", "--sigma", "1"
    status, _, err = run_cli(*arguments)
    suggested_arguments = parse_suggested_arguments(err)
    assert (status, suggested_arguments) == (2, [*arguments, "--label", "the end"])
    assert run_cli(*suggested_arguments).status == 0


def test_main_reports_memory_error_in_one_line(run_cli, monkeypatch):
    monkeypatch.setattr("minipnn.cli.sources.read_table", lambda *_, **__: bytearray(2**62))
    status, out, err = run_cli("iris.csv")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "Out of memory" in err


@pytest.mark.parametrize(
    ("command", "message_pattern"),
    [
        ("nonexistent.csv", "nonexistent.csv: No such file"),
        (".", r"minipnn: \..*directory"),
        ("evalute iris.csv", "evalute is neither a file nor a command"),
        ("iris.csv --sigam 1", "unrecognized arguments: --sigam"),
        ("book.xlsx", "book.xlsx.*CSV"),
        ("iris.csv --kernel gausian", "gausian.*'gaussian'"),
        ("iris.csv --sigma -1", "sigma must be.*-1"),
        ("iris.csv --sigma wide", "--sigma: expected a number.*'wide'"),
        ("iris.csv --sigma 1,auto", "--sigma: .*list; got '1,auto'"),
        ("iris.csv --folds 1", "folds must be"),
        ("iris.csv --jobs 0", "jobs must be"),
        ("iris.csv --priors rose=1", "priors.*'rose'"),
        ("iris.csv --losses setosa", "CLASS=NUMBER"),
        ("iris.csv --encoding klingon", "(?=.*encoding).*klingon"),
        ("iris.csv --plot picture.doc", r"\.png.*picture\.doc"),
        ("explain iris.csv 1,2", r"(?=.*\b4\b).*\b2\b.*"),
        ("explain iris.csv 1,2,x,4", 'petal_length.*"x"'),
        ("explain iris.csv iris.csv --row 0", "--row must be from 1 to 150.*got 0"),
        ("explain iris.csv iris.csv --row 151", "--row must be from 1 to 150.*got 151"),
        ("fit iris.csv -o model.json --model naive-bayes --neurons 9", "not support --neurons"),
        ("fit iris.csv -o model.json --smoothing 0", "not support --smoothing"),
        ("iris.csv --smoothing -1", "smoothing must be"),
        ("iris.csv --kernel gaussian:nu=3", "(?i)gaussian.*parameters"),
        ("iris.csv --group nobody", "(?=.*column).*nobody"),
        ("fit iris.csv -o no/such/model.json", "no/such/model.json.*existing directory"),
    ],
)
def test_main_reports_invalid_input_with_status_2(run_cli, command, message_pattern):
    status, out, err = run_cli(*command.split())
    assert (status, out) == (2, "")
    assert re.search(message_pattern, err.splitlines()[-1])


@given(
    st.binary(max_size=60) | st.lists(st.sampled_from(TABLE_FRAGMENTS), max_size=40).map(b"".join)
)
def test_main_prints_a_result_or_an_error_message_for_arbitrary_bytes(run_cli, write_file, content):
    path, valid_path = write_file(content), write_file(VALID_TABLE, "valid.csv")
    model_path = write_file(content, "model.json")
    for arguments in [path], ["predict", valid_path, path], ["predict", model_path, valid_path]:
        status, out, err = run_cli(*arguments)
        assert (status == 0 and out) or (status == 2 and re.search("^minipnn: ", err, re.M))
        assert "\x1b" not in out + err


@settings(max_examples=20)
@given(
    offsets=st.lists(st.integers(0, 99), min_size=4, max_size=8, unique=True),
    delimiter=st.sampled_from(",;\t "),
    newline=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_main_accepts_every_valid_table(run_cli, write_file, offsets, delimiter, newline, encoding):
    """Complement the test of arbitrary bytes, which also passes if all input is rejected."""
    labels = ["ab"[index % 2] for index in range(len(offsets))]
    rows = [
        (f"{1000 * (label == 'b') + offset}.5", label) for offset, label in zip(offsets, labels)
    ]
    path = write_file(newline.join(map(delimiter.join, [("x", "class"), *rows])).encode(encoding))
    assert f"{len(rows)} rows, 1 feature" in run_cli(path).out
    assert run_cli("fit", path, "-o", "model.json").status == 0
    for source in path, "model.json":
        status, out, _ = run_cli("predict", source, path)
        assert (status, [line.split(",")[2] for line in out.splitlines()[1:]]) == (0, labels)


def test_main_suggests_a_command_that_keeps_a_column_beside_one_that_drops_it(run_cli, write_file):
    random = Random(0)
    lines = [f"{900 + 70 * row},{random.random():.2f},{random.random():.3f}" for row in range(30)]
    path = write_file("\n".join(["price,size,age", *lines]))
    *_, first_command, _, second_command = run_cli(path).err.splitlines()
    for command, option in (first_command, "--drop"), (second_command, "--keep"):
        arguments = parse_suggested_arguments(command)
        assert arguments == [path, "--label", "age", option, "price"]
        assert run_cli(*arguments).status == 0
