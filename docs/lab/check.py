"""Check each step of the lab. In a notebook, run `from check import check`, and then `check()`.

This file contains no solution: only inputs, expected results, and the results of common mistakes.
"""

import argparse
import sys
import traceback
from collections.abc import Mapping
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from functools import partial
from math import isclose
from numbers import Real
from pathlib import Path
from textwrap import fill

LAB_DIRECTORY = Path(__file__).resolve().parent
RELATIVE_TOLERANCE = 1e-5  # the results below are rounded to six significant digits
CANDIDATE_SIGMAS = [0.05, 0.1, 0.2, 0.5, 1, 2]  # the student's leave_one_out selects one for iris

VARIANCE_HINT = "A variance is used in place of a standard deviation. Which has the units of x?"
STDEV_HINT = "bell_curve is being passed a standard deviation. What is its third parameter?"
PRIOR_HINT = "The prior is missing: a rare class scores as high as a common one."
UNDERFLOW_HINT = "Underflow: exp of a large negative number rounds to exactly 0.0."
MISSING_LOG_HINT = "That is the value itself. This function returns its logarithm."
SELF_INCLUSION_HINT = (
    "Each pattern matches itself, at distance 0. Which patterns should be in the network?"
)
REMOVAL_BY_VALUE_HINT = (
    "Two rows can be equal, and so can two labels. Remove one by index, not by value."
)
MAXIMUM_LIKELIHOOD_HINT = (
    "That is the maximum-likelihood variance, which divides by n. It is a valid estimate, but "
    "too small on average, because the mean was fitted to the same values. This step requires "
    "the unbiased variance, which divides by n - 1."
)
NOT_IMPLEMENTED_HINT = "This step is not implemented yet. Its formula is on the lab's page."


class Case:
    """A step's arguments and expected result, with a (result, hint) pair for each known mistake.

    The result of a mistake may be an exception type.
    """

    def __init__(self, arguments, expected, *mistakes):
        self.arguments, self.expected, self.mistakes = arguments, expected, mistakes

    def get_hint(self, actual):
        """Return the hint for the incorrect result or the exception `actual`."""
        for incorrect_result, hint in self.mistakes:
            if matches_result(actual, incorrect_result):
                return hint
        return get_generic_hint(actual, self.expected)


CASES_BY_STEP = {
    "bell_curve": [
        Case((0, 0, 1), 0.398942, (1, "The area under a density is 1. Which factor ensures that?")),
        Case(
            (1, 0, 1),
            0.241971,
            (0.146763, "The density decays too fast. Compare your exponent with the formula's."),
            (0.657745, "The density grows away from the mean. Check the exponent's sign."),
        ),
        Case(
            (8, 2, 9),
            0.0179970,
            (0.0354942, VARIANCE_HINT),
            (0.00599900, VARIANCE_HINT),
            (0.106483, VARIANCE_HINT),
            (0.0539910, "A wider curve must be a lower one, or its area would not stay 1."),
            (5.86250e-72, "Python reads a / 2 * b as (a / 2) * b."),
        ),
        Case((-1, -1.5, 0.25), 0.483941),
    ],
    "bayes_rule": [
        Case(
            ({"a": 0.2, "b": 0.6}, {"a": 0.9, "b": 0.1}),
            {"a": 0.75, "b": 0.25},
            ({"a": 0.25, "b": 0.75}, PRIOR_HINT),
            ({"a": 0.18, "b": 0.06}, "Posteriors sum to 1. Which term of the rule is missing?"),
            ({"a": 0.225, "b": 0.075}, "The evidence is a sum, but not of the likelihoods alone."),
        ),
        Case(
            ({"x": 2.0, "y": 0.0, "z": 1.0}, {"z": 0.6, "x": 0.1, "y": 0.3}),
            {"x": 0.25, "y": 0.0, "z": 0.75},
        ),
    ],
    "naive_bayes": [
        Case(
            (2.5, [0, 2, 4, 6], ["a", "a", "b", "b"]),
            {"a": 0.731059, "b": 0.268941},
            ({"a": 0.880797, "b": 0.119203}, MAXIMUM_LIKELIHOOD_HINT),
            ({"a": 0.622459, "b": 0.377541}, VARIANCE_HINT),
            ({"a": 0.804430, "b": 0.195570}, STDEV_HINT),
            (
                {"a": 0.574443, "b": 0.425557},
                "That uses the variance of all values, not of each class.",
            ),
        ),
        Case(
            (2, [5, 0, 9, 1, 3, 2, 7, 6], ["z", "x", "z", "y", "x", "y", "z", "z"]),
            {"x": 0.289385, "y": 0.695164, "z": 0.0154505},
            ({"x": 0.291638, "y": 0.700577, "z": 0.00778542}, PRIOR_HINT),
        ),
    ],
    "log_kernel": [
        Case(
            (3,),
            -4.5,
            (0.0111090, MISSING_LOG_HINT),
            (-9, "The kernel decays too fast. Compare your exponent with the formula's."),
            (4.5, "The kernel grows with distance. Check the exponent's sign."),
            (-5.41894, "This kernel has no normalising constant: it would cancel between classes."),
        ),
        Case((0,), 0),
        Case((50,), -1250, (ValueError, f"{UNDERFLOW_HINT} Simplify on paper first.")),
    ],
    "log_sum_exp": [
        Case(
            ([0, 1, 2],),
            2.40761,
            (11.1073, MISSING_LOG_HINT),
            (3, "Adding logarithms multiplies the terms. This step must add them."),
            (0.407606, "You subtracted a shift from every term, and did not add it back."),
        ),
        Case(
            ([-1000, -1001],),
            -999.687,
            (ValueError, f"{UNDERFLOW_HINT} Which m makes the largest term 1? Avoid exp(m)."),
        ),
        Case(
            ([-2000, -3, -1000],),
            -3,
            (OverflowError, "After your shift a term overflows. Which shift leaves none above 1?"),
        ),
    ],
    "input_layer": [
        Case(
            ([[7, 100], [3, 140]], [[1, 100], [5, 120]]),
            [[2, -1], [0, 3]],
            ([[7, 100], [3, 140]], "The rows are unchanged. Is the scaled copy unused?"),
            ([[4, -10], [0, 30]], "The columns are centred, but not scaled."),
            ([[1, -0.1], [0, 0.3]], VARIANCE_HINT),
            ([[0.5, -0.05], [0, 0.15]], VARIANCE_HINT),
            ([[1.41421, -0.707107], [0, 2.12132]], "This step divides by n, and yours by n - 1."),
            ([[1, -1], [-1, 1]], "The statistics come from `rows`. Which rows should give them?"),
        ),
        Case(([[4]], [[0], [0], [0], [0], [5]]), [[1.5]]),
    ],
    "pattern_layer": [
        Case(
            ([1, 1], [[1, 1], [4, 5], [1, 3]], 2),
            [0, -3.125, -0.5],
            ([1, 0.0439369, 0.606531], MISSING_LOG_HINT),
            ([0, 2.5, 1], "Those are distances. Which function does a neuron apply to them?"),
            ([0, -6.125, -0.5], "That uses the Manhattan distance. Use the Euclidean distance."),
            ([0, -12.5, -2], "sigma has no effect. In what units is u measured?"),
            ([0, -6.25, -1], "The distance is squared, and sigma is not."),
            ([0, -78.125, -2], "The distance is squared twice. What does log_kernel do to u?"),
        ),
        Case(([0, 0, 0], [[1, 2, 2]], 0.01), [-45000], (ValueError, UNDERFLOW_HINT)),
    ],
    "summation_layer": [
        Case(
            ([-1, -2, -3], ["a", "b", "a"]),
            {"a": -1.56622, "b": -2},
            ({"a": 0.208833, "b": 0.135335}, MISSING_LOG_HINT),
            ({"a": -0.873072, "b": -2}, "That is a sum, which favours large classes."),
            ({"a": -2, "b": -2}, "The mean of the logarithms is not the logarithm of the mean."),
            ({"a": -2.87307, "b": -3}, "What you subtract from a logarithm must be one too."),
            ({"a": -0.436536, "b": -2}, "You divided a logarithm. What is log(a / b)?"),
            ({"a": -1.97168, "b": -3.09861}, "A class's mean is over that class's patterns only."),
        ),
        Case(
            ([-900, -800, -901, -1], ["x", "y", "x", "z"]),
            {"x": -900.380, "y": -800, "z": -1},
            (ValueError, f"{UNDERFLOW_HINT} An earlier step avoids it."),
        ),
    ],
    "output_layer": [
        Case(({"a": -2, "b": -1}, {"a": 0.5, "b": 0.5}), "b"),
        Case(
            ({"a": -1, "b": -2}, {"a": 0.9, "b": 0.1}),
            "a",
            ("b", "The larger prior penalises its class. Are you multiplying a logarithm?"),
        ),
        Case(({"a": -1, "b": -1.1}, {"a": 0.1, "b": 0.9}), "b", ("a", PRIOR_HINT)),
        Case(
            ({"a": -2, "b": -1}, {"a": 0.9, "b": 0.1}),
            "a",
            ("b", "The prior has too little weight. Is it a logarithm, as the mean is?"),
        ),
        Case(
            ({"x": -1009, "y": -1000, "z": -1002}, {"x": 0.5, "y": 0.2, "z": 0.3}),
            "y",
            ("x", f"{UNDERFLOW_HINT} Can you compare the logarithms directly?"),
            (ZeroDivisionError, UNDERFLOW_HINT),
        ),
    ],
    "leave_one_out": [
        Case(
            ([[0], [1], [2.5], [4.5], [7], [10], [1.4], [11]], list("aaabbbbb"), 1),
            0.625,
            (0.875, SELF_INCLUSION_HINT),
            (0.5, "Are labels and patterns still aligned after you remove one?"),
            (0.375, "That is the error rate, not the accuracy."),
            (5, "That is a count. This step returns a fraction."),
        ),
        Case(([[0], [1], [3], [7], [8]], list("aabbb"), 5), 0.4),
        Case(([[0], [5], [1], [6]], list("abab"), 1), 1, (0.5, REMOVAL_BY_VALUE_HINT)),
        Case(([[0], [0], [5], [6]], list("aabb"), 1), 1, (0.5, REMOVAL_BY_VALUE_HINT)),
    ],
}


def convert_to_builtin(value):
    """Return `value` with NumPy arrays and scalars converted to lists, numbers and strings."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return {convert_to_builtin(key): convert_to_builtin(item) for key, item in value.items()}
    return list(map(convert_to_builtin, value)) if isinstance(value, list | tuple) else value


def matches_result(actual, expected):
    """Return whether `actual` equals `expected` up to rounding, or is of that exception type."""
    if isinstance(expected, type):
        return isinstance(actual, expected)
    if isinstance(expected, dict):
        has_same_keys = isinstance(actual, dict) and actual.keys() == expected.keys()
        return has_same_keys and all(matches_result(actual[key], expected[key]) for key in expected)
    if isinstance(expected, list):
        has_same_length = isinstance(actual, list) and len(actual) == len(expected)
        return has_same_length and all(map(matches_result, actual, expected))
    if isinstance(expected, str):
        return isinstance(actual, str) and actual == expected
    return isinstance(actual, Real) and isclose(
        actual, expected, rel_tol=RELATIVE_TOLERANCE, abs_tol=1e-9
    )


def format_value(value):
    """Return the repr of `value`, with floats rounded to six significant digits."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if type(value) is list:
        return "[" + ", ".join(map(format_value, value)) + "]"
    if type(value) is dict:
        items = [f"{key!r}: {format_value(item)}" for key, item in value.items()]
        return "{" + ", ".join(items) + "}"
    return repr(value)


def format_error(error, namespace):
    """Return the type and message of `error`, and its innermost line in the student's code."""
    frames = traceback.walk_tb(error.__traceback__)
    line_numbers = [line_number for frame, line_number in frames if frame.f_globals is namespace]
    message = f"{type(error).__name__}: {error}".removesuffix(": ")
    return f"{message} (line {line_numbers[-1]})" if line_numbers else message


def get_generic_hint(actual, expected):
    """Return a hint based on the type of `actual`, for a mistake that the case does not list."""
    if isinstance(actual, NotImplementedError):
        return NOT_IMPLEMENTED_HINT
    if isinstance(actual, NameError):
        return "That name is not defined. Is it a typo, or is an `import` missing?"
    if isinstance(actual, TypeError) and " for ^" in str(actual):
        return "Python's power operator is **, as in x ** 2."
    if isinstance(expected, str) and isinstance(actual, Real):
        return "That is a score. Which class has it?"
    if actual is None:
        return "The function returned None. Is a `return` missing?"
    if isinstance(expected, dict | list | str) and not isinstance(
        actual, type(expected) | Exception
    ):
        return f"The result must be a {type(expected).__name__}."
    return "Compute the formula for this input by hand, and compare your intermediate values."


def run_case(step_name, case, namespace):
    """Return None if the step passes `case`, or else its formatted result and a hint."""
    arguments = deepcopy(case.arguments)
    try:
        actual = convert_to_builtin(namespace[step_name](*arguments))
    except (Exception, SystemExit) as error:
        return format_error(error, namespace), case.get_hint(error)
    if convert_to_builtin(arguments) != convert_to_builtin(case.arguments):
        return format_value(actual), "The function mutated its arguments, which the caller reuses."
    if not matches_result(actual, case.expected):
        return format_value(actual), case.get_hint(actual)
    return None


@contextmanager
def record_calls():
    """Yield a set that collects the name of each function that is called in the block."""
    function_names, previous_profiler = set(), sys.getprofile()
    sys.setprofile(lambda frame, *_: function_names.add(frame.f_code.co_name))
    try:
        yield function_names
    finally:
        sys.setprofile(previous_profiler)


def describe_failure(step_name, namespace, failed_steps):
    """Return why the step fails, or None if it passes.

    A step that calls one of `failed_steps` gets no hint, because its own code may be correct.
    """
    if step_name not in namespace:
        return "is missing"
    for case in CASES_BY_STEP[step_name]:
        with record_calls() as called_names:
            failure = run_case(step_name, case, namespace)
        if not failure:
            continue
        actual, hint = failure
        if failed_dependencies := [name for name in failed_steps if name in called_names]:
            return f"is blocked by {failed_dependencies[0]}"
        if hint == NOT_IMPLEMENTED_HINT:
            return "is not implemented yet"
        return (
            "does not pass\n"  # lab.js searches for this text
            f"    input     {step_name}({', '.join(map(format_value, case.arguments))})\n"
            f"    expected  {format_value(case.expected)}\n"
            f"    got       {actual}\n"
        ) + fill(hint, 80, initial_indent="    hint      ", subsequent_indent=" " * 14)
    return None


def check_steps(namespace, print_report=print):
    """Print the status of each step, and return whether all pass."""
    failed_steps = []
    for step_number, step_name in enumerate(CASES_BY_STEP, 1):
        failure = describe_failure(step_name, namespace, failed_steps)
        print_report(f"{step_number:>2}. {step_name:<16} {failure or 'passes'}")
        if failure:
            failed_steps.append(step_name)
    step_count = len(CASES_BY_STEP)
    passed_count = step_count - len(failed_steps)
    print_report(f"\n{passed_count} of {step_count} steps pass.")  # lab.js parses this
    return not failed_steps


def compare_on_iris(namespace, print_report=print):
    """Select σ by the student's leave_one_out, and return whether the predictions match minipnn."""
    sys.path.append(str(LAB_DIRECTORY.parent.parent))  # in a clone, minipnn need not be installed
    from minipnn import PNN, read_table, train_test_split

    iris = read_table("iris.csv")
    X_train, X_test, y_train, y_test = train_test_split(iris.X, iris.y)
    patterns = convert_to_builtin(namespace["input_layer"](X_train, X_train))
    test_points = convert_to_builtin(namespace["input_layer"](X_test, X_train))

    print_report(f"\nYour leave-one-out accuracy, on {len(X_train)} training rows:")
    accuracy_by_sigma = {}
    for sigma in CANDIDATE_SIGMAS:
        accuracy_by_sigma[sigma] = namespace["leave_one_out"](patterns, list(y_train), sigma)
        print_report(f"    sigma {sigma:<5} {accuracy_by_sigma[sigma]:.1%}")
    # A tie goes to the largest σ, which gives the smoothest boundary.
    best_sigma = max(CANDIDATE_SIGMAS, key=lambda sigma: (accuracy_by_sigma[sigma], sigma))

    student_predictions = convert_to_builtin(
        [namespace["classify"](point, patterns, list(y_train), best_sigma) for point in test_points]
    )
    minipnn_predictions = PNN(sigma=best_sigma).fit(X_train, y_train).predict(X_test)
    print_report(f"\nOn {len(X_test)} test rows, with sigma {best_sigma}:")
    for name, y_pred in ("your network", student_predictions), ("minipnn", minipnn_predictions):
        correct_count = sum(label == true_label for label, true_label in zip(y_pred, y_test))
        print_report(f"    {name:<13} {correct_count} correct")
    is_match = student_predictions == minipnn_predictions
    print_report(
        "The two agree on every flower." if is_match else "The two should agree, but do not."
    )
    return is_match


def check():
    """Check the functions that the calling notebook or script has defined so far."""
    namespace = sys._getframe(1).f_globals
    if check_steps(namespace):
        compare_on_iris(namespace)


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "file", nargs="?", default=LAB_DIRECTORY / "exercise.py", help="default: exercise.py"
    )
    path = Path(parser.parse_args(argv).file)
    namespace = {"__name__": "exercise", "__file__": str(path)}
    # The student's own output goes to stderr, so that stdout has only the report.
    print_report = partial(print, file=sys.stdout, flush=True)
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(path.read_bytes(), str(path), "exec"), namespace)
            all_steps_pass = check_steps(namespace, print_report)
            return 0 if all_steps_pass and compare_on_iris(namespace, print_report) else 1
    except (Exception, SystemExit) as error:
        print_report(f"{path} cannot be run. {format_error(error, namespace)}")
        return 1
    finally:
        sys.stderr.flush()  # in the browser, the interpreter does not exit after a check


if __name__ == "__main__":
    sys.exit(main())
