"""`tox -e bench` runs every benchmark; `tox -e bench -- speed scaling` runs only those two."""

import os
import platform
import sys
from compileall import compile_dir
from importlib import import_module
from importlib.metadata import version

import minipnn

BENCHMARK_NAMES = [
    "speed",
    "methods",
    "scaling",
    "playground",
    "wide",
    "large",
    "regression",
    "novelty",
    "accuracy",
]
REPORTED_PACKAGES = [
    "scikit-learn",
    "numpy",
    "pandas",
    "probnet",
    "parzen-window",
    "ProbabilisticNN",
]

if __name__ == "__main__":
    # pip compiled the baselines to bytecode, so minipnn's startup times must exclude that too.
    compile_dir(os.path.dirname(minipnn.__file__), quiet=1)
    core_count = os.process_cpu_count()
    print(f"Python {platform.python_version()}, {platform.machine()}, {core_count} cores")
    print(", ".join(f"{package} {version(package)}" for package in REPORTED_PACKAGES))
    for benchmark_name in sys.argv[1:] or BENCHMARK_NAMES:
        import_module(f"tests.benchmarks.{benchmark_name}").main()
