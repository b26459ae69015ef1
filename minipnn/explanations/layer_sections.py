"""The printed form of a PNN's or a GRNN's explanation: a table and its formulas for each layer."""

from math import inf, log
from typing import Any

from minipnn.core.bayes import log_joint
from minipnn.explanations.sections import (
    GUARD_DIGITS,
    MIN_DIGITS,
    Section,
    add_digits,
    describe_posterior,
    format_decision,
    format_exp,
    format_feature_name,
    format_novelty,
    format_number,
    format_row,
)
from minipnn.formatting import format_count, format_value
from minipnn.kernels import Kernel, builtin
from minipnn.uncertainty.intervals import DEFAULT_LEVEL

CONTRAST_DIGITS = 3
KERNEL_FORMULAS: dict[type, str] = {
    builtin.Gaussian: "exp(-u²/2)",
    builtin.Laplacian: "exp(-u)",
    builtin.Uniform: "1 for u ≤ 1",
    builtin.Triangular: "1 - u for u ≤ 1",
    builtin.Epanechnikov: "1 - u² for u ≤ 1",
}
NORM_FORMULAS = {1: "Σ d", 2: "√Σ d²", inf: "max d"}
ENCODING_NOTES = {
    "standard": "scaled = (value - mean) / std",
    "identity": "An unstandardized feature takes its mean as 0 and its std as 1.",
    "rank": "rank: scaled by a rank transform; std is its local slope, value per scaled.",
    "category": "category: encoded as a point, so that categories are √2 apart.",
    "custom": "custom: scaled by a custom encoder.",
}
DISTANCE_NOTES = {
    "standard": "d = |value - the neuron's value| / (std × σ)",
    "identity": "d = |value - the neuron's value| / (std × σ)",
    "rank": "d = |scaled - the neuron's scaled| / σ, after a rank transform",
    "category": "d = √2 / σ between categories (roughly, if there are over 33), or else 0",
}
MARKER_NOTES = {
    "*": "*: imputed, because the training row's value is missing.",
    "≈": "≈: the nearest category; d is measured to the neuron's own position.",
}


def format_kernel(kernel: Kernel) -> str:
    """Return the formula of a built-in kernel, or the `repr` of another."""
    return KERNEL_FORMULAS.get(type(kernel), repr(kernel))


def format_classification(explanation: Any) -> list[Section]:
    """Return the sections of an `Explanation`."""
    labels, _, priors, losses, probabilities, *_ = map(list, zip(*explanation.classes))
    digits, posterior_rows, decision = format_decision(explanation.label, probabilities, losses)
    summation, log_densities = format_summation_layer(explanation, digits)
    log_products = log_joint(log_densities, priors)
    output_columns = [
        ["class", *map(str, labels)],
        format_row("prior", priors, digits),
        format_row("product", log_products, digits, format_exp),
        *posterior_rows,
    ]
    output_notes = [f"product = prior × {summation.rows[0][-1]}", describe_posterior(log_products)]
    return [
        *format_distance_layers(explanation, "class", digits),
        summation,
        Section(
            "4. Output layer: Bayes' rule", transpose_table(output_columns), notes=output_notes
        ),
        *format_contrasts(explanation),
        format_novelty(explanation.novelty),
        decision,
    ]


def format_regression(explanation: Any) -> list[Section]:
    """Return the sections of a `WeightedMean`."""
    digits = MIN_DIGITS + GUARD_DIGITS  # the targets may differ only in their later digits
    rows = [["sum", "others", "total"]]
    for name, *sums in zip(["Σ y·K", "Σ K"], explanation.other_sums, explanation.sums):
        rows.append(format_row(name, sums, digits))
    notes = ["total = the terms of the neurons above + others, each K divided by the largest"]
    interval = "unavailable; too few training rows, or the patterns were replaced"
    if explanation.interval:
        interval = "{:.6g} to {:.6g}".format(*explanation.interval)
    return [
        *format_distance_layers(explanation, "y", digits, guard_digits=1),
        Section("3. Summation layer: two kernel-weighted sums", rows, notes=notes),
        Section("4. Output layer: their ratio", notes=["estimate = Σ y·K / Σ K"]),
        format_novelty(explanation.novelty),
        Section(f"{DEFAULT_LEVEL:.0%} interval: {interval}"),
        Section(f"Estimate: {explanation.estimate:.6g}"),
    ]


def format_distance_layers(
    explanation: Any, target_name: str, digits: int, guard_digits: int = GUARD_DIGITS
) -> list[Section]:
    """Return the sections of the input and pattern layers, with K(u) to `digits` digits."""
    # An exponential kernel multiplies a relative error in u by about log K.
    log_kernel = explanation.neighbors[-1].log_kernel
    distance_digits = add_digits(digits + guard_digits, log_kernel)
    return [
        format_input_layer(explanation.inputs, distance_digits),
        format_pattern_layer(explanation, target_name, digits, distance_digits),
    ]


def format_input_layer(inputs: list[Any], digits: int) -> Section:
    """Return a table with one row per feature."""
    rows = [["feature", "value", "mean", "std", "scaled", "σ"]]
    for feature in inputs:
        name, value, scaled, sigma, encoding, mean, std = feature
        if not scaled:
            cells = ["", "", "excluded"]
        elif encoding == "category":
            cells = [encoding, "", format_count(len(scaled), "axis", "axes")]
        elif mean is None:
            cells = [
                encoding,
                format_number(std, digits),
                format_coordinates(scaled, sigma, digits),
            ]
        else:
            cells = format_row(format_position(mean, feature, digits), [std, *scaled], digits)
        value = format_position(value, feature, digits)
        rows.append([format_feature_name(name), value, *cells, format_number(sigma, digits)])
    notes = select_notes(ENCODING_NOTES, inputs)
    return Section("1. Input layer: the row becomes a point", rows, notes=notes)


def format_pattern_layer(
    explanation: Any, target_name: str, digits: int, distance_digits: int
) -> Section:
    """Return a table with one column per neighbor, from its values down to its share."""
    inputs, neighbors = explanation.inputs, explanation.neighbors
    is_weighted = any(neighbor.weight != 1 for neighbor in neighbors)
    columns, markers = [], set()
    for neighbor in neighbors:
        noun = "row" if neighbor.is_training_row else "neuron"
        target = format_value(neighbor.label) if target_name == "y" else str(neighbor.label)
        cells, distance_cells = [("", f"{noun} {neighbor.row + 1}"), (target_name, target)], []
        for feature, value, is_imputed, scaled, distance in zip(
            inputs, neighbor.values, neighbor.imputed, neighbor.scaled, neighbor.feature_distances
        ):
            name = format_feature_name(feature.feature)
            is_approximate = feature.encoding == "category" and not neighbor.is_training_row
            marker = "≈" if is_approximate else "*" if is_imputed else ""
            markers.add(marker)
            cells.append((name, marker + format_position(value, feature, distance_digits)))
            if feature.encoding == "rank":
                coordinates = format_coordinates(scaled, feature.sigma, distance_digits)
                cells.append((f"scaled {name}", coordinates))
            if feature.scaled:
                distance_cells.append((f"d {name}", format_number(distance, distance_digits)))
        cells += [
            *distance_cells,
            ("u", format_number(neighbor.distance, distance_digits)),
            ("K(u)", format_exp(neighbor.log_kernel, digits)),
            *[("weight", format_number(neighbor.weight, digits))] * is_weighted,
            ("share", f"{neighbor.share:.1%}"),
        ]
        row_names, column = zip(*cells)
        columns.append(column)

    first = neighbors[0]
    total = format_exp(first.log_kernel + log(first.weight / first.share), digits)
    kernel_note = f"K(u) = {explanation.kernel}"
    if not explanation.reached:
        kernel_note = "no neuron's support contains the row, so K(u) = 1 for the nearest"
    notes = [
        *select_notes(DISTANCE_NOTES, inputs),
        f"u = {NORM_FORMULAS[explanation.norm]}; {kernel_note}",
        f"share = {'weight × ' * is_weighted}K(u) / {total}, the sum over all neurons",
        *(note for marker, note in MARKER_NOTES.items() if marker in markers),
    ]
    title = "2. Pattern layer: the neurons with the largest shares"
    return Section(title, transpose_table([row_names, *columns]), notes=notes)


def format_summation_layer(explanation: Any, digits: int) -> tuple[Section, list[float]]:
    """Return a table with one row per class, and the logarithms of its last column."""
    is_weighted = any(neighbor.weight != 1 for neighbor in explanation.neighbors)
    term, count_name = ("weight × K(u)", "weight") if is_weighted else ("K(u)", "rows")
    notes = [f"ΣK = the class's {term} above + others, from its unlisted neurons"]
    header, volume_cells, log_volume = ["class", "others", "ΣK", count_name], [], 0.0
    if explanation.reached and explanation.log_volume is not None:
        log_volume = explanation.log_volume
        header, volume_cells = [*header, "volume", "density"], [format_exp(log_volume, digits)]
        unit_volume = format_exp(explanation.log_unit_volume, digits + GUARD_DIGITS)
        notes += [
            f"volume = ∫K × Π (std × σ) over the axes with a finite σ, and ∫K = {unit_volume}",
            f"density = ΣK / ({count_name} × volume)",
        ]
    else:
        header.append("mean K")
        reason = (
            "The kernel has no finite integral" if explanation.reached else "Every density is 0"
        )
        notes.append(f"{reason}, so mean K = ΣK / {count_name} is used instead.")
    rows, log_densities = [header], []
    for label, *_, log_sum, log_other_sum, weight in explanation.classes:
        log_density = log_sum - log(weight) - log_volume
        sum_cells = format_row(label, [log_other_sum, log_sum], digits, format_exp)
        count = format_number(weight, digits, error_factor=weight)
        rows.append([*sum_cells, count, *volume_cells, format_exp(log_density, digits)])
        log_densities.append(log_density)
    title = "3. Summation layer: each class's density at this point"
    return Section(title, rows, notes=notes), log_densities


def format_contrasts(explanation: Any) -> list[Section]:
    """Return the section that compares the decision with the runner-up, if any feature differs."""
    rows = [
        format_row(format_feature_name(name), distances, CONTRAST_DIGITS)
        for name, *distances in explanation.contrasts
    ]
    header = ["feature", str(explanation.label), str(explanation.runner_up)]
    title = "Contrast with the runner-up: root-mean-square d to each class's nearest neurons"
    return [Section(title, [header, *rows])] if rows else []


def format_position(value: float | str | None, feature: Any, digits: int) -> str:
    """Return a value of `feature`, with enough digits for a difference of two such values."""
    if value is None or isinstance(value, str):
        return format_value(value)
    return format_number(value, digits, value / min(feature.std, 1) / min(feature.sigma, 1))


def format_coordinates(coordinates: list[float], sigma: float, digits: int) -> str:
    """Return a feature's coordinates, with enough digits for a difference in units of `sigma`."""
    return ", ".join(format_number(x, digits, x / sigma) for x in coordinates)


def select_notes(notes_by_encoding: dict[str, str], inputs: list[Any]) -> list[str]:
    """Return the distinct notes for the encodings of the features that are not excluded."""
    notes = [notes_by_encoding.get(feature.encoding) for feature in inputs if feature.scaled]
    return list(filter(None, dict.fromkeys(notes)))


def transpose_table(columns: list[Any]) -> list[list[str]]:
    """Return the rows of a table that is given by columns."""
    return list(map(list, zip(*columns)))
