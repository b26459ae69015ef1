"""The lab's checker accepts a correct solution, and has a hint for each common mistake."""

import ast
import subprocess
import sys

import pytest

from tests.lab_support import EXERCISE_SOURCE, LAB_DIRECTORY, SOLUTION_SOURCE, checker

# Each mistake is (a substring of the solution, its replacement, a substring of the expected hint).
MISTAKES_BY_STEP = {
    "bell_curve": [
        ("= sqrt(variance)", "= variance", "in place of a standard deviation"),
        ("(stdev * sqrt", "(variance * sqrt", "in place of a standard deviation"),
        ("mean) / stdev\n", "mean) / variance\n", "in place of a standard deviation"),
        (" / (stdev * sqrt(2 * pi))", "", "area under a density"),
        ("(stdev * sqrt", "(sqrt", "wider curve"),
        ("-z * z / 2", "-z * z", "decays too fast"),
        ("-z * z / 2", "z * z / 2", "sign"),
        ("-z * z / 2", "-(x - mean) ** 2 / 2 * variance", "Python reads"),
        ("-z * z / 2", "-(z ^ 2) / 2", "power operator is **"),
        ("-z * z / 2)", "-z * z / 2) * math.e", "`import` missing"),
        ("return exp(-z", "exp(-z", "`return` missing"),
    ],
    "bayes_rule": [
        ("likelihoods[c] * priors[c]", "likelihoods[c]", "prior is missing"),
        ("joint[c] / evidence", "joint[c]", "sum to 1"),
        ("sum(joint.values())", "sum(likelihoods.values())", "likelihoods alone"),
        ("{c: joint[c] / evidence for c in joint}", "[0.75, 0.25]", "must be a dict"),
    ],
    "naive_bayes": [
        ("variance(class_values)", "pstdev(class_values) ** 2", "maximum-likelihood variance"),
        (
            "variance(class_values)",
            "variance(class_values) ** 2",
            "in place of a standard deviation",
        ),
        ("variance(class_values)", "sqrt(variance(class_values))", "passed a standard deviation"),
        ("variance(class_values)", "variance(values)", "variance of all values"),
        ("len(class_values) / len(values)", "1", "prior is missing"),
    ],
    "log_kernel": [
        ("-u * u / 2", "exp(-u * u / 2)", "value itself"),
        ("-u * u / 2", "-u * u", "decays too fast"),
        ("-u * u / 2", "(-u) ** 2 / 2", "sign"),
        ("-u * u / 2", "log(bell_curve(u, 0, 1))", "no normalising constant"),
        ("-u * u / 2", "log(exp(-u * u / 2))", "Underflow"),
    ],
    "log_sum_exp": [
        ("max_log = max(logs)", "max_log = 0", "Underflow"),
        ("max_log = max(logs)", "max_log = min(logs)", "a term overflows"),
        ("max_log = max(logs)", "return sum(logs)", "multiplies"),
        ("max_log = max(logs)", "return sum(map(exp, logs))", "value itself"),
        ("max_log + log(", "log(", "add it back"),
        ("max_log = max(logs)", "logs.reverse(); max_log = max(logs)", "mutated its arguments"),
    ],
    "input_layer": [
        ("(x - mean) / stdev for", "x for", "scaled copy unused"),
        ("(x - mean) / stdev for", "x - mean for", "not scaled"),
        ("pstdev(column)", "pstdev(column) ** 2", "in place of a standard deviation"),
        ("pstdev(column)", "variance(column)", "in place of a standard deviation"),
        ("pstdev(column)", "sqrt(variance(column))", "n - 1"),
        ("zip(*training)", "zip(*rows)", "come from `rows`"),
    ],
    "pattern_layer": [
        ("[log_kernel(", "[(", "Those are distances"),
        ("dist(point, pattern)", "sum(abs(a - b) for a, b in zip(point, pattern))", "Manhattan"),
        ("pattern) / sigma", "pattern)", "no effect"),
        ("pattern) / sigma", "pattern) / sqrt(sigma)", "sigma is not"),
        ("pattern) / sigma", "pattern) ** 2 / sigma", "squared twice"),
        ("[log_kernel(", "[(lambda u: exp(-u * u / 2))(", "value itself"),
        ("[log_kernel(", "[(lambda u: log(exp(-u * u / 2)))(", "Underflow"),
    ],
    "summation_layer": [
        (" - log(len(class_activations))", " - len(class_activations)", "must be one too"),
        (" - log(len(class_activations))", "", "That is a sum"),
        (" - log(len(class_activations))", " / len(class_activations)", "divided a logarithm"),
        ("log(len(class_activations))", "log(len(labels))", "patterns only"),
        (
            "log_sum_exp(class_activations) - log(len(class_activations))",
            "fmean(class_activations)",
            "mean of the logarithms",
        ),
        (
            "log_sum_exp(class_activations) - log(len(class_activations))",
            "fmean(map(exp, class_activations))",
            "value itself",
        ),
        ("log_sum_exp(class_activations)", "log(sum(map(exp, class_activations)))", "Underflow"),
    ],
    "output_layer": [
        ("max(log_means, key", "max(log_means.values()) or max(log_means, key", "Which class"),
        (" + log(priors[c])", "", "prior is missing"),
        (" + log(priors[c])", " * priors[c]", "multiplying a logarithm"),
        (" + log(priors[c])", " + priors[c]", "too little weight"),
        ("log_means[c] + log(priors[c])", "exp(log_means[c]) * priors[c]", "Underflow"),
    ],
    "leave_one_out": [
        ("pattern, other_patterns, other_labels", "pattern, patterns, labels", "matches itself"),
        ("other_patterns, other_labels", "other_patterns, labels", "still aligned"),
        ("sigma) == labels[i]", "sigma) != labels[i]", "error rate"),
        (
            "other_labels = labels[:i] + labels[i + 1 :]",
            "other_patterns, other_labels = "
            "zip(*[pair for pair in zip(patterns, labels) if pair[0] != pattern])",
            "by index",
        ),
        ("correct_count / len(patterns)", "correct_count", "a count"),
        ("other_labels, sigma)", "other_labels, 1)", "by hand"),
    ],
}


def run_isolated_checker(*arguments, cwd):
    """Run check.py in an interpreter that has no access to installed packages."""
    command = [sys.executable, "-I", "-S", LAB_DIRECTORY / "check.py", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def get_signatures(source):
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return [(function.name, ast.unparse(function.args)) for function in functions]


@pytest.fixture
def check_mutant(tmp_path, capsys):
    """Return a function that checks the solution with one substring replaced.

    It returns the exit status, and the report joined into one line.
    """

    def check_mutant(original, replacement):
        assert SOLUTION_SOURCE.count(original) == 1
        path = tmp_path / "mutant.py"
        path.write_text(SOLUTION_SOURCE.replace(original, replacement), encoding="utf-8")
        status = checker.main([str(path)])
        return status, " ".join(capsys.readouterr().out.split())

    return check_mutant


def test_checker_accepts_solution_without_installed_packages(tmp_path):
    process = run_isolated_checker(LAB_DIRECTORY / "solution.py", cwd=tmp_path)
    assert (process.returncode, process.stderr) == (0, "")
    assert process.stdout.count(" passes\n") == 10
    assert process.stdout.endswith("The two agree on every flower.\n")
    assert process.stdout.isascii()  # so that any console can display it


def test_checker_reports_every_exercise_step_as_not_implemented(tmp_path):
    process = run_isolated_checker(cwd=tmp_path)
    assert (process.returncode, process.stderr) == (1, "")
    assert process.stdout.count(" is not implemented yet\n") == 10
    assert process.stdout.endswith("0 of 10 steps pass.\n")


def test_checker_continues_after_failure_and_reports_dependent_step_as_blocked(check_mutant):
    _, report = check_mutant("= sqrt(variance)", "= variance")
    assert (
        "2. bayes_rule passes 3. naive_bayes is blocked by bell_curve 4. log_kernel passes"
        in report
    )
    assert report.count(" hint ") == 1
    assert report.endswith("8 of 10 steps pass.")


def test_checker_prints_hint_for_each_of_two_mistakes(check_mutant):
    _, report = check_mutant("-u * u / 2\n", "-u * u\nbayes_rule = lambda *_: None\n")
    assert "`return` missing" in report
    assert "decays too fast" in report


def test_check_uses_functions_of_calling_notebook(capsys):
    namespace = {"check": checker.check}
    exec(SOLUTION_SOURCE.partition("def log_kernel")[0] + "check()", namespace)
    assert capsys.readouterr().out.endswith("3 of 10 steps pass.\n")
    exec(SOLUTION_SOURCE + "check()", namespace)
    assert capsys.readouterr().out.endswith("The two agree on every flower.\n")


def test_exercise_has_same_signatures_as_solution():
    assert get_signatures(EXERCISE_SOURCE) == get_signatures(SOLUTION_SOURCE)


@pytest.mark.parametrize(
    ("step", "original", "replacement", "expected_hint"),
    [(step, *mistake) for step, mistakes in MISTAKES_BY_STEP.items() for mistake in mistakes],
)
def test_checker_fails_only_mutated_step_with_its_hint(
    check_mutant, step, original, replacement, expected_hint
):
    status, report = check_mutant(original, replacement)
    assert status == 1
    assert f"{step} does not pass input {step}(" in report
    assert expected_hint in report.partition(" hint ")[2]
    assert report.count(" does not pass") == 1


@pytest.mark.parametrize(
    ("original", "replacement", "expected_message"),
    [
        ("= sqrt(variance)", "= root(variance)", "name 'root' is not defined (line 12)"),
        ("= sqrt(variance)", "= = variance", "SyntaxError: invalid syntax (mutant.py, line 12)"),
        ("import Counter", "import Countre", "cannot be run. ImportError"),
        ("def log_kernel", "def kernel", "log_kernel is missing"),
        ("= sqrt(variance)", "= __import__('sys').exit()", "SystemExit (line 12)"),
    ],
)
def test_checker_reports_python_error_with_location(
    check_mutant, original, replacement, expected_message
):
    status, report = check_mutant(original, replacement)
    assert status == 1
    assert expected_message in report


def test_checker_fails_when_steps_pass_but_iris_predictions_differ(check_mutant):
    status, report = check_mutant(
        "    priors = {c: count", "    if point[1:]: return 'setosa'\n    priors = {c: count"
    )
    assert status == 1
    assert "should agree" in report


def test_checker_writes_report_to_stdout_and_student_output_to_stderr(tmp_path):
    printing_source = SOLUTION_SOURCE.replace("return -u", "print('u', end='')\n    return -u")
    (tmp_path / "printing.py").write_text(f"{printing_source}print('start')\n", encoding="utf-8")
    process = run_isolated_checker("printing.py", cwd=tmp_path)
    silent_process = run_isolated_checker(LAB_DIRECTORY / "solution.py", cwd=tmp_path)
    assert (process.returncode, process.stdout) == (0, silent_process.stdout)
    assert process.stderr.startswith("start\nuuu")


def test_checker_names_missing_file(tmp_path):
    process = run_isolated_checker("missing.py", cwd=tmp_path)
    assert (process.returncode, process.stderr) == (1, "")
    assert "missing.py cannot be run. FileNotFoundError" in process.stdout
