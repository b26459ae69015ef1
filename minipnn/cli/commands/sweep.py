"""`minipnn sweep`: the scores of every kernel at every bandwidth."""

from collections.abc import Sequence
from typing import Any

from minipnn import Sweep
from minipnn.cli import outputs, report
from minipnn.cli.experiments import Experiment
from minipnn.cli.sources import Source
from minipnn.cli.terminal import print_json, print_lines, show_progress
from minipnn.evaluation.sweeps import SIGMAS, run_sweep
from minipnn.formatting import format_value
from minipnn.kernels import BUILT_IN


def run_command(
    source: Source,
    jobs: int | None,
    plot_path: str | None,
    as_json: bool,
    kernels: Sequence[str] = tuple(BUILT_IN),
    sigmas: Sequence[float | str] = (*SIGMAS, "shared"),
) -> None:
    """Score a PNN, or for regression a GRNN, with each of `kernels` at each of `sigmas`."""
    plots = outputs.import_plots(plot_path, *source.input_paths)
    table = source.read_table()
    model = source.make_model(source.get_model_name(table))
    experiment = Experiment(source, table, model)
    with show_progress("Fits") as update_progress:
        cells = run_sweep(experiment.validator, model, kernels, sigmas, jobs, update_progress)
    if as_json:
        print_json(experiment.get_metadata() | serialize_sweep(cells))
    else:
        print_lines(format_sweep(experiment, cells))
    if plots:
        plots.save(plots.sweep_pair(cells), plot_path)


def serialize_sweep(cells: Sweep) -> dict[str, Any]:
    """Return the --json fields of `minipnn sweep`."""
    records = [
        {
            "kernel": kernel,
            "sigma": sigma,
            **serialize_scores(scores),
            "tuned_sigma": cells.tuned_sigma[kernel] if sigma == "shared" else None,
            "best": (kernel, sigma) == cells.best,
            "within_noise": (kernel, sigma) in cells.within_noise,
        }
        for kernel, sigma, scores in cells
    ]
    return {
        "cells": records,
        "auto": cells.auto and serialize_scores(cells.auto.scores),
        "baseline": serialize_scores(cells.baseline),
    }


def serialize_scores(scores: Any) -> Any:
    """Return the fields of `scores`, and the attributes that only a sweep reports."""
    return scores._asdict() | {"unreached": scores.unreached, "cost": getattr(scores, "cost", None)}


def format_sweep(experiment: Experiment, cells: Sweep) -> list[str]:
    """Return the report of `minipnn sweep`."""
    best_kernel, best_sigma = cells.best
    sigmas_by_kernel: dict[str, list[str]] = {}
    for kernel, sigma in cells.within_noise:
        if (kernel, sigma) != cells.best:
            sigmas_by_kernel.setdefault(kernel, []).append(format_value(sigma))
    tied_settings = "; ".join(
        f"{kernel} at {', '.join(sigmas)}" for kernel, sigmas in sigmas_by_kernel.items()
    )
    if tied_settings and len(cells.within_noise) == len(cells):
        tied_settings = "every other setting"
    conclusion = (
        f"{best_kernel} at σ = {format_value(best_sigma)}; "
        "selection bias makes its score optimistic. "
        f"Within noise of it (paired test, 95%): {tied_settings or 'no other setting'}."
    )
    header = [
        *report.format_table_summary(experiment.source, experiment.table),
        *report.format_method(experiment),
    ]
    return [*header, "", *cells.format_tables(), "", *report.format_paragraph("Best", conclusion)]
