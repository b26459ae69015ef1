"""The argument parser. Each option becomes a keyword argument of a function in `commands`."""

import os
import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Sequence
from functools import partial
from typing import NoReturn

from minipnn import __version__
from minipnn.cli.sources import (
    COLUMN_OPTIONS,
    FORMAT_OPTIONS,
    MODEL_OPTIONS,
    SCORING_OPTIONS,
    UNSUPPORTED_OPTIONS_BY_MODEL,
    Options,
    Source,
)

MAX_SCORED_ROWS = 2000  # estimates an accuracy to within about two percentage points
TABLE_HELP = "a delimited text file, - for standard input, or iris.csv"
SOURCE_HELP = "a saved model, or a table to fit one on"


class RaisingArgumentParser(ArgumentParser):
    """A parser that raises ValueError, so that `main` reports a usage error like any other."""

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}. See {self.prog} --help.")


def parse_arguments(argv: Sequence[str]) -> tuple[str, Options]:
    """Return the command's name, which defaults to "evaluate", and its keyword arguments."""
    arguments = list(argv) or ["--help"]
    first_argument = arguments[0]
    is_default_command = first_argument not in (*COMMANDS, "-h", "--help", "--version")
    if is_default_command:
        arguments.insert(0, "evaluate")
    parser = make_parser(arguments[0])
    namespace, unknown_arguments = parser.parse_known_args(arguments)
    if unknown_arguments:
        if is_default_command and first_argument.isalpha() and not os.path.exists(first_argument):
            parser.error(
                f"{first_argument} is neither a file nor a command ({', '.join(COMMANDS)})"
            )
        parser.error(f"unrecognized arguments: {' '.join(unknown_arguments)}")
    options = vars(namespace)
    if "source" in options:
        option_groups = [
            {name: options.pop(name) for name in names if name in options}
            for names in (FORMAT_OPTIONS, COLUMN_OPTIONS, MODEL_OPTIONS, SCORING_OPTIONS)
        ]
        options["source"] = options["source"] and Source(options["source"], *option_groups)
    return options.pop("command"), options


def make_parser(command: str) -> ArgumentParser:
    """Return a parser that lists every command, but declares only the arguments of `command`."""
    parser = RaisingArgumentParser(
        prog="minipnn",
        description="A probabilistic neural network. For an example, run: minipnn iris.csv",
        epilog="For a command's options, run: minipnn COMMAND --help",
    )
    parser.add_argument("--version", action="version", version=f"minipnn {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, add_arguments) in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        if name == command:
            add_arguments(subparser)
    return parser


def add_evaluate_arguments(parser: ArgumentParser) -> None:
    add_scoring_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        dest="output_path",
        metavar="OUT.csv",
        help="write the held-out predictions",
    )
    add_model_arguments(parser)


def add_sweep_arguments(parser: ArgumentParser) -> None:
    add_scoring_arguments(parser)
    add = partial(parser.add_argument, default=SUPPRESS)
    add("--kernels", "--kernel", type=parse_kernels, metavar="NAME,...", help="default: built-ins")
    add(
        "--sigmas",
        "--sigma",
        type=parse_sigmas,
        metavar="S,...",
        help="bandwidths (default: 0.05 to 1.2, shared)",
    )
    add_model_arguments(parser, is_sweep=True)


def add_fit_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="TABLE", help=TABLE_HELP)
    add(
        "-o",
        "--output",
        dest="output_path",
        metavar="MODEL.json",
        required=True,
        help="the file to save the model to",
    )
    add_model_arguments(parser)


def add_predict_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE_HELP)
    add("new_path", metavar="NEW", help="the table to predict, or - for standard input")
    add("-o", "--output", dest="output_path", metavar="OUT.csv", help="default: standard output")
    add("--level", type=float, metavar="P", help="of a regression interval (default: 0.9)")
    add_model_arguments(parser)


def add_explain_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE_HELP)
    add("row_or_path", metavar="NEW", help="a row as V1,V2,... (? for a missing value), or a table")
    add("--row", dest="row_number", type=int, metavar="N", help="the row of that table, from 1")
    add_json_argument(parser)
    add_model_arguments(parser)


def add_play_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="TABLE", nargs="?", help="a table to plot (default: built-in datasets)")
    add("--no-browser", dest="open_browser", action="store_false", help="only print the URL")
    add("--port", type=int, default=0, metavar="N", help="default: any free port")
    add_table_arguments(parser)


def add_json_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--json", dest="as_json", action="store_true", help="print the result as JSON"
    )


def add_scoring_arguments(parser: ArgumentParser) -> None:
    """Add the arguments that `evaluate` and `sweep` share."""
    add = parser.add_argument
    add("source", metavar="TABLE", help=TABLE_HELP)
    add_exclusive = partial(parser.add_mutually_exclusive_group().add_argument, default=SUPPRESS)
    add_exclusive("--folds", type=int, metavar="N", help="default: 5")
    add_exclusive("--test", metavar="FILE", help="score on this table instead of cross-validating")
    add("--jobs", type=int, metavar="N", help="number of processes (default: by table size)")
    add(
        "--all-rows",
        dest="max_rows",
        action="store_const",
        default=MAX_SCORED_ROWS,
        help=f"score every row, not a sample of {MAX_SCORED_ROWS:,}",
    )
    add("--plot", dest="plot_path", metavar="FILE", help="save a plot as .png, .svg or .pdf")
    add_json_argument(parser)


def add_table_arguments(parser: ArgumentParser) -> None:
    """Add the keyword arguments of `read_table`. An omitted option keeps its default there."""
    group = parser.add_argument_group(
        "table options", "COL is a column's name, or its number from 1"
    )
    add = partial(group.add_argument, default=SUPPRESS)
    add_column_list = partial(add, type=parse_list, action="extend", metavar="COL,...")
    add("--label", metavar="COL", help="the target column")
    add_column_list("--features", help="use only these columns as features")
    add_column_list("--keep", help="do not exclude these columns automatically")
    add_column_list("--drop", help="exclude these columns")
    add_column_list("--text", help="read these columns as categorical, even if numeric")
    add("--missing", type=parse_list, metavar="VALUE,...|none", help="sentinels; none keeps NA")
    add("--group", metavar="COL", help="keep rows with the same value in the same fold")
    add("--no-group", dest="group", action="store_false", help="treat every row as independent")
    add("--no-shuffle", dest="shuffle", action="store_false", help="hold out contiguous blocks")
    add("--header", action=BooleanOptionalAction, help="whether the first line has column names")
    add("--delimiter", metavar="D", help="one character, tab or space")
    add("--decimal", metavar="MARK", help="point or comma, if 1,234 is ambiguous")
    add("--encoding", metavar="E", help="such as cp1252 or utf-16 (default: utf-8)")


def add_model_arguments(parser: ArgumentParser, is_sweep: bool = False) -> None:
    """Add the table options and the model options. A sweep declares its own kernel and σ."""
    add_table_arguments(parser)
    add = partial(parser.add_argument_group("model options").add_argument, default=SUPPRESS)
    model_names = ["pnn", "grnn"] if is_sweep else UNSUPPORTED_OPTIONS_BY_MODEL
    add("--model", choices=model_names, help="default: pnn, or grnn for a regression target")
    if not is_sweep:
        add("--kernel", metavar="NAME[:KEY=VALUE,...]", help="default: gaussian")
        add(
            "--sigma",
            type=parse_sigma,
            metavar="S",
            help="bandwidth: auto (default), shared, a number or a list",
        )
        add("--smoothing", type=float, metavar="S", help="Laplace smoothing (default: 1)")
    add("--neurons", type=int, metavar="N", help="condense to N pattern neurons, to predict faster")
    add(
        "--priors",
        type=parse_priors,
        metavar="P",
        help="empirical (default), equal or CLASS=WEIGHT,...",
    )
    add(
        "--losses",
        type=parse_class_weights,
        metavar="CLASS=COST,...",
        help="the cost of misclassifying each class",
    )
    add(
        "--no-standardize",
        dest="standardize",
        action="store_false",
        help="do not scale numeric features",
    )
    add("--seed", type=int, metavar="N", help="random seed for folds and tuning (default: 0)")


def parse_list(text: str) -> list[str]:
    """Parse a comma-separated list, such as "a,b,c"."""
    return [item.strip() for item in text.split(",")]


def parse_kernels(text: str) -> list[str]:
    """Parse "gaussian,student:nu=3,k=2" as two kernels: do not split at a comma before KEY=."""
    return re.split(r",(?!\s*\w+\s*=)", text)


def parse_sigmas(text: str) -> list[float | str]:
    """Parse a list of bandwidths, such as "0.5,1,auto"."""
    items = parse_list(text.lower())
    try:
        return [item if item in ("auto", "shared") else float(item) for item in items]
    except ValueError:
        raise ArgumentTypeError(f"expected a number, auto or shared; got {text!r}") from None


def parse_sigma(text: str) -> float | str | list[float | str]:
    """Parse one bandwidth for all features, or a list with a number for each feature."""
    sigmas = parse_sigmas(text)
    if len(sigmas) > 1 and any(isinstance(sigma, str) for sigma in sigmas):
        raise ArgumentTypeError(f"auto and shared cannot be items of a list; got {text!r}")
    return sigmas if len(sigmas) > 1 else sigmas[0]


def parse_class_weights(text: str) -> dict[str, float]:
    """Parse "ill=10,well=1". A label may contain a comma, so split only at one after a weight."""
    items = re.sub("(=[^=,]*),", "\\1\n", text).split("\n")
    try:
        pairs = [item.rsplit("=", 1) for item in items]
        return {label.strip(): float(weight) for label, weight in pairs}
    except ValueError:
        raise ArgumentTypeError(f"expected CLASS=NUMBER,CLASS=NUMBER,...; got {text!r}") from None


def parse_priors(text: str) -> str | dict[str, float]:
    """Parse "empirical", "equal" or a weight for each class."""
    return parse_class_weights(text) if "=" in text else text.lower()


COMMANDS = {  # name: (summary, the function that adds the command's arguments)
    "evaluate": ("cross-validate on a table and print a report (default)", add_evaluate_arguments),
    "sweep": ("score every kernel at every bandwidth", add_sweep_arguments),
    "fit": ("fit a model on a table and save it", add_fit_arguments),
    "predict": ("predict the rows of a new table", add_predict_arguments),
    "explain": ("explain a model's prediction for one row", add_explain_arguments),
    "play": ("explore a PNN interactively, in the browser", add_play_arguments),
    "kernels": ("list the built-in and plugin kernels", add_json_argument),
}
