"""The Python functions that the site's scripts call. This module runs in Pyodide, in the browser.

Imports are local to each function, because the browser must compile every imported module.
"""

import json
import shlex
import sys
import traceback
from contextlib import chdir
from functools import cache, lru_cache
from importlib import invalidate_caches
from math import exp
from pathlib import Path
from tempfile import mkdtemp

USER_MODULE_NAME = "yours"  # of the kernel code that the user types
USER_FILE_NAME = f"{USER_MODULE_NAME}.py"

# The parameter that receives each of the scripts' JSON keys, where the two names differ.
PARAMETER_BY_KEY = {
    "folder": "directory",
    "kind": "class_name",
    "question": "endpoint",
    "request": "request_json",
}


def call(function_name, kwargs_json):
    """Call one of `EXPORTED_FUNCTIONS` for worker.js, and return its result as JSON.

    An exception is returned as {"problem": message}.
    """
    try:
        kwargs = json.loads(kwargs_json, object_hook=rename_keys)
        return json.dumps(EXPORTED_FUNCTIONS[function_name](**kwargs), allow_nan=False)
    except MemoryError:
        return json.dumps({"problem": "The browser has run out of memory."})
    except (Exception, SystemExit) as error:
        return json.dumps({"problem": str(error) or type(error).__name__})
    finally:
        sys.stdout.flush()


def rename_keys(json_object):
    return {PARAMETER_BY_KEY.get(key, key): value for key, value in json_object.items()}


# The playground


def handle_playground_request(endpoint, request_json, kernel=None, table=None):
    """Return the response that `minipnn play` would send, with the user's `kernel` and `table`."""
    from minipnn.playground.answers import handle_request

    if kernel:
        install_kernel_plugin(**kernel)
    tables = {}
    if table:
        tables = {"Yours": read_user_table(**table)}
    elif endpoint == "sample":
        tables = get_built_in_tables()
    return handle_request(endpoint, json.loads(request_json), tables)


@cache
def get_built_in_tables():
    from minipnn.playground.datasets import load_built_in_tables

    return load_built_in_tables()


# The user's table: the file `name` in `directory`, and a string of command-line `options`


def build_cli_arguments(name, options):
    """Return the arguments of `minipnn evaluate` for the file `name`."""
    path = f"./{name}" if name.startswith("-") else name  # argparse would parse it as an option
    return ["evaluate", path, *shlex.split(options)]


@lru_cache(maxsize=1)
def read_user_table(directory, name, options):
    from minipnn.cli.arguments import parse_arguments

    with chdir(directory):
        _, command_kwargs = parse_arguments(build_cli_arguments(name, options))
        return command_kwargs["source"].read_table()


def describe_user_table(directory, name, options):
    """Return the table's ambiguities, its Data panel entry, or why it cannot be plotted."""
    from minipnn.playground.datasets import describe_table
    from minipnn.tables import AmbiguousTableError

    try:
        table = read_user_table(directory, name, options)
    except AmbiguousTableError as error:
        ambiguities = [
            [message, list(map(shlex.join, resolutions))]
            for message, resolutions in error.ambiguities
        ]
        return {"doubts": ambiguities}
    except SystemExit:  # argparse exits after it prints --help
        return {"problem": ""}
    try:
        return {"source": describe_table("Yours", table)}
    except ValueError as error:
        return {"no_map": str(error)}


def print_report(directory, name, options):
    """Print the command line's report, with one job: Pyodide cannot start a process."""
    from minipnn.cli import main

    with chdir(directory):
        return {"status": main([*build_cli_arguments(name, options), "--jobs", "1"])}


# The user's kernel


def evaluate_user_kernel(source):
    """Return the name and the profile of the last Kernel subclass that `source` defines."""
    from minipnn import Kernel, get_kernel
    from minipnn.playground.answers import DISTANCES

    namespace = {"__name__": USER_MODULE_NAME}
    try:
        exec(compile(source, USER_FILE_NAME, "exec"), namespace)
        kernel_classes = [
            value
            for value in namespace.values()
            if isinstance(value, type)
            and issubclass(value, Kernel)
            and value.__module__ == USER_MODULE_NAME
        ]
        if not kernel_classes:
            raise ValueError("Define a subclass of Kernel, with a profile method.")
        kernel_class = kernel_classes[-1]
        log_values = get_kernel(kernel_class())(DISTANCES)
    except (Exception, SystemExit) as error:
        return {"problem": format_error(error)}
    return {"kind": kernel_class.__name__, "heights": list(map(exp, log_values))}


def format_error(error):
    """Return the message of `error`, after the innermost line number in the user's code."""
    frames = traceback.walk_tb((error.__cause__ or error).__traceback__)
    line_numbers = [
        line_number for frame, line_number in frames if frame.f_code.co_filename == USER_FILE_NAME
    ]
    message = str(error) or type(error).__name__
    return f"Line {line_numbers[-1]}: {message}" if line_numbers else message


@cache
def install_kernel_plugin(name, class_name, source):
    """Install `source` as a distribution whose kernel entry point `name` loads `class_name`."""
    directory = Path(mkdtemp())
    (directory / f"{name}.py").write_text(source, encoding="utf-8")
    dist_info = directory / f"{name}-1.dist-info"
    dist_info.mkdir()
    (dist_info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n", encoding="utf-8")
    entry_points = f"[minipnn.kernels]\n{name} = {name}:{class_name}\n"
    (dist_info / "entry_points.txt").write_text(entry_points, encoding="utf-8")
    sys.path.append(str(directory))
    invalidate_caches()


# The lab


def check_lab(source):
    """Print the lab checker's report on `source`, and return its exit status."""
    import check

    with chdir(mkdtemp()):
        Path("exercise.py").write_text(source, encoding="utf-8")
        return {"status": check.main(["exercise.py"])}


# By the name that the scripts in play/ and runtime/ pass to `call`.
EXPORTED_FUNCTIONS = {
    "play": handle_playground_request,
    "read": describe_user_table,
    "report": print_report,
    "try_kernel": evaluate_user_kernel,
    "check_lab": check_lab,
}
