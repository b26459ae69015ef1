"""Time function calls and processes, and format a comparison with a baseline."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from time import perf_counter
from timeit import Timer
from typing import NamedTuple

SKLEARN_SCRIPT_PATH = Path(__file__).with_name("sklearn_script.py")
COMPARISON_HEADER = ["Task", "Baseline", "minipnn", "Baseline's time", "minipnn is"]

REPEAT_COUNT = 3
BATCH_SECONDS = 0.1  # a faster call is timed in batches of about this duration
MAX_REPEATED_CALL_SECONDS = 2  # a slower call is timed only once
PROCESS_BUDGET_SECONDS = 8  # a process is not rerun once its runs total this

# A child's peak memory starts at its parent's size, so a minimal parent process measures it.
# ru_maxrss is the peak of the largest single process: bytes on macOS, and kilobytes on Linux.
MEASURING_PROGRAM = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


class ProcessCost(NamedTuple):
    seconds: float  # wall-clock time
    megabytes: float  # peak resident memory


def time_call(function, *arguments):
    """Return the seconds that `function(*arguments)` takes: the best of three, unless slow."""
    start = perf_counter()
    function(*arguments)
    first_call_seconds = perf_counter() - start
    if first_call_seconds > MAX_REPEATED_CALL_SECONDS:
        return first_call_seconds
    batch_size = max(1, int(BATCH_SECONDS / first_call_seconds))
    timer = Timer(partial(function, *arguments))
    return min(timer.repeat(REPEAT_COUNT, batch_size)) / batch_size


def measure_process(*arguments):
    """Return the cost of `python *arguments`: the fastest of three runs, or of fewer if slow."""
    command = [sys.executable, "-S", "-c", MEASURING_PROGRAM, sys.executable, *map(str, arguments)]
    costs = []
    while (
        len(costs) < REPEAT_COUNT and sum(cost.seconds for cost in costs) < PROCESS_BUDGET_SECONDS
    ):
        seconds, megabytes = subprocess.check_output(command).split()
        costs.append(ProcessCost(float(seconds), float(megabytes)))
    return min(costs)


def measure_minipnn(*arguments):
    return measure_process("-m", "minipnn", *arguments)


def measure_sklearn_script(*arguments):
    return measure_process(SKLEARN_SCRIPT_PATH, *arguments)


def format_duration(seconds):
    if seconds >= 0.1:
        return f"{seconds:.3g} s"
    if seconds >= 1e-4:
        return f"{seconds * 1e3:.3g} ms"
    return f"{seconds * 1e6:.3g} µs"


def format_comparison(task, baseline_name, seconds, baseline_seconds):
    """Return a table row with the columns of COMPARISON_HEADER."""
    if seconds <= baseline_seconds:
        speedup = f"{baseline_seconds / seconds:.1f}× faster"
    else:
        speedup = f"{seconds / baseline_seconds:.1f}× slower"
    return [
        task,
        baseline_name,
        format_duration(seconds),
        format_duration(baseline_seconds),
        speedup,
    ]
