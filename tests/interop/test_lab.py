"""The lab's checker accepts a solution that uses NumPy."""

from tests.lab_support import SOLUTION_SOURCE, checker

NUMPY_STEPS_SOURCE = """
import numpy as np

def input_layer(rows, training):
    return (np.array(rows) - np.mean(training, axis=0)) / np.std(training, axis=0)

def pattern_layer(point, patterns, sigma):
    return log_kernel(np.linalg.norm(np.array(patterns) - point, axis=1) / sigma)

def summation_layer(activations, labels):
    by_class = {c: np.array(activations)[np.array(labels) == c] for c in np.unique(labels)}
    return {c: np.array(log_sum_exp(a) - np.log(len(a))) for c, a in by_class.items()}
"""


def test_check_accepts_numpy_arrays(capsys):
    exec(SOLUTION_SOURCE + NUMPY_STEPS_SOURCE + "check()", {"check": checker.check})
    assert capsys.readouterr().out.endswith("The two agree on every flower.\n")


def test_check_prints_hint_for_incorrect_numpy_array(capsys):
    mutant_source = NUMPY_STEPS_SOURCE.replace("np.std(", "np.var(")
    exec(SOLUTION_SOURCE + mutant_source + "check()", {"check": checker.check})
    assert "got       [[1, -0.1], [0, 0.3]]\n    hint      A variance" in capsys.readouterr().out
