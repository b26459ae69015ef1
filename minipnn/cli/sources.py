"""A command's first argument and its options, loaded as a table or as a saved model."""

__lazy_modules__ = ["minipnn.storage"]

import os
from contextlib import nullcontext
from typing import Any, NamedTuple

from minipnn import GRNN, PNN, Blend, Classifier, NaiveBayes, Table, get_kernel, read_table
from minipnn.cli.terminal import show_progress
from minipnn.formatting import quote_argument
from minipnn.storage import load

type Options = dict[str, Any]

FORMAT_OPTIONS = ("header", "delimiter", "decimal", "encoding", "missing")  # also apply to NEW
COLUMN_OPTIONS = ("label", "features", "keep", "drop", "text", "group", "shuffle")
OUTPUT_LAYER_OPTIONS = ("priors", "losses")  # can be changed without refitting
NETWORK_OPTIONS = ("kernel", "sigma", "standardize", "seed")
MODEL_OPTIONS = ("model", *NETWORK_OPTIONS, "neurons", "smoothing", *OUTPUT_LAYER_OPTIONS)
SCORING_OPTIONS = ("folds", "test", "max_rows")
UNSUPPORTED_OPTIONS_BY_MODEL = {
    "pnn": ("smoothing",),
    "naive-bayes": ("kernel", "sigma", "neurons"),
    "blend": (),
    "grnn": ("neurons", "smoothing", *OUTPUT_LAYER_OPTIONS),
}


class Source(NamedTuple):
    """A file path, with the options for reading the file and for fitting and scoring a model.

    An option that is not on the command line is absent, so that the library's default applies.
    """

    path: str
    format_options: Options
    column_options: Options
    model_options: Options
    scoring_options: Options

    @property
    def seed(self) -> int:
        """The random seed of both the folds and the network."""
        return int(self.model_options.get("seed", 0))

    @property
    def input_paths(self) -> list[str]:
        """The files that no output may overwrite."""
        return [self.path, *select_options(self.scoring_options, "test").values()]

    def read_table(self, classification_command: str = "") -> Table:
        """Read the file as a training table.

        Reject a regression target if --model is a classifier, or if `classification_command`, the
        name of a command that supports only classification, is given.
        """
        get_kernel(self.model_options.get("kernel", "gaussian"))  # Validate before a slow read.
        model_name = self.model_options.get("model")
        # A progress indicator would overwrite what the user types on standard input.
        with show_progress("Reading") if self.path != "-" else nullcontext():
            table = read_table(
                self.path,
                quantity=True if model_name == "grnn" else None,
                **self.format_options,
                **self.column_options,
            )
        if table.quantity and (classification_command or model_name not in (None, "grnn")):
            raise ValueError(
                f"{classification_command or f'--model {model_name}'} requires class labels, "
                f"but {table.label} is a regression target. "
                f"To read it as class labels, use --text {quote_argument(table.label)}."
            )
        return table

    def get_model_name(self, table: Table) -> str:
        """Return the value of --model, or the default model for the table's target."""
        return str(self.model_options.get("model", "grnn" if table.quantity else "pnn"))

    def make_model(self, name: str) -> Any:
        """Return an unfitted model, or raise ValueError for an option that it does not support."""
        options = self.model_options
        if unsupported_options := select_options(options, *UNSUPPORTED_OPTIONS_BY_MODEL[name]):
            subject = "Regression" if name == "grnn" else f"--model {name}"
            raise ValueError(
                f"{subject} does not support {format_options(unsupported_options)[0]}."
            )
        network_options = select_options(options, *NETWORK_OPTIONS)
        pnn = PNN(**network_options, **select_options(options, "neurons", *OUTPUT_LAYER_OPTIONS))
        naive_bayes = NaiveBayes(**select_options(options, "smoothing", *OUTPUT_LAYER_OPTIONS))
        classifiers = {"pnn": pnn, "naive-bayes": naive_bayes, "blend": Blend(pnn, naive_bayes)}
        return GRNN(**network_options) if name == "grnn" else classifiers[name]

    def is_saved_model(self) -> bool:
        """Return whether the file is JSON, by its extension or its first character."""
        if self.path.lower().endswith(".json"):
            return True
        if not os.path.isfile(self.path):  # A pipe cannot be read twice.
            return False
        with open(self.path, "rb") as file:
            return file.read(64).lstrip().startswith(b"{")

    def load_model(self) -> Any:
        """Return the saved model, with --priors and --losses applied."""
        output_options = select_options(self.model_options, *OUTPUT_LAYER_OPTIONS)
        fit_options = {
            name: value
            for name, value in (self.column_options | self.model_options).items()
            if name not in output_options
        }
        if fit_options:
            raise ValueError(
                f"{self.path} is a fitted model, so {format_options(fit_options)[0]} "
                "cannot change it. Refit it with that option."
            )
        with show_progress("Loading"):
            model = load(self.path)
        if not isinstance(model, Classifier | GRNN):
            raise ValueError(f"{self.path} contains a {type(model).__name__}. Use it from Python.")
        if not output_options:
            return model
        if isinstance(model, GRNN):
            raise ValueError(f"Regression does not support {format_options(output_options)[0]}.")
        # The labels in an option are strings, but a model fitted in Python may have numeric ones.
        label_by_text = {str(label): label for label in model.classes_}
        for name, value in output_options.items():
            if isinstance(value, dict):
                output_options[name] = {
                    label_by_text.get(text, text): weight for text, weight in value.items()
                }
        return model.with_output(**output_options)


def select_options(options: Options, *names: str) -> Options:
    """Return the items of `options` whose keys are in `names`."""
    return {name: options[name] for name in names if name in options}


def format_options(options: Options) -> list[str]:
    """Return the command-line arguments that parse to `options`.

    >>> format_options({"header": False, "drop": ["a", "b"], "losses": {"ill": 2.0}})
    ['--no-header', '--drop', 'a,b', '--losses', 'ill=2']
    """
    arguments = []
    for name, value in options.items():
        if isinstance(value, dict):
            value = [f"{label}={weight:g}" for label, weight in value.items()]
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        if isinstance(value, bool):
            arguments.append(f"--{name}" if value else f"--no-{name}")
        else:
            # Without the "=", argparse would parse a value such as "-x" as an option.
            arguments += [f"--{name}={text}"] if text.startswith("-") else [f"--{name}", text]
    return arguments
