"""A reader's calculator, which repeats the arithmetic of an explanation from its printed text.

The operands are taken as printed. A result must agree to the digits with which it is printed, up to
one rounding error per number. `Decimal` holds values such as e^-5000, which underflow a float.
"""

import re
from collections import namedtuple
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from functools import wraps
from itertools import batched, chain
from math import gamma, pi, prod
from operator import truediv

CONTEXT = Context(prec=25, Emin=MIN_EMIN, Emax=MAX_EMAX)
MIN_DIGITS = 4  # a number that is printed with fewer has omitted its trailing zeros
MAX_DIGITS = 9  # that are checked; the model's floats lose the others on a feature near 10⁵
MIN_POSTERIOR = Decimal("1e-300")  # a smaller one may underflow to 0
SQRT_TWO = Decimal(2).sqrt()
KERNELS = {
    "exp(-u²/2)": lambda u: (-u * u / 2).exp(),
    "exp(-u)": lambda u: (-u).exp(),
    "1 for u ≤ 1": lambda u: Decimal(u <= 1),
    "1 - u for u ≤ 1": lambda u: max(1 - u, Decimal(0)),
    "1 - u² for u ≤ 1": lambda u: max(1 - u * u, Decimal(0)),
    "1 for the nearest": lambda u: Decimal(1),
    "Cauchy()": lambda u: 1 / (1 + u * u),
}
# ∫K in n dimensions is the volume of the norm's unit ball, times these.
KERNEL_MASSES = {
    "exp(-u²/2)": lambda n: 2 ** (n / 2) * gamma(n / 2 + 1),
    "exp(-u)": lambda n: gamma(n + 1),
    "1 for u ≤ 1": lambda n: 1,
    "1 - u for u ≤ 1": lambda n: 1 / (n + 1),
    "1 - u² for u ≤ 1": lambda n: 2 / (n + 2),
}
BALL_VOLUMES = {
    "Σ d": lambda n: 2**n / gamma(n + 1),
    "√Σ d²": lambda n: pi ** (n / 2) / gamma(n / 2 + 1),
    "max d": lambda n: 2**n,
}
NORMS = {
    "Σ d": lambda *d: sum(d, Decimal(0)),
    "√Σ d²": lambda *d: sum((x * x for x in d), Decimal(0)).sqrt(),
    "max d": lambda *d: max(d, default=Decimal(0)),
}

Block = namedtuple("Block", "title rows notes")
Feature = namedtuple("Feature", "name value mean std scaled sigma axis_count")


def use_wide_exponents(function):
    @wraps(function)
    def call_in_context(*arguments):
        with localcontext(CONTEXT):
            return function(*arguments)

    return call_in_context


def parse_number(text):
    """Return the value of a printed number, power of e, percentage or imputed value."""
    if text.startswith("e^"):
        return Decimal(text[2:]).exp()
    if text.endswith("%"):
        return Decimal(text[:-1]) / 100
    return Decimal(text.removeprefix("*"))


def count_digits(text):
    """Return the number of significant digits that `text` claims."""
    _, digits, exponent = Decimal(text.removeprefix("e^").removesuffix("%")).as_tuple()
    digit_count = 1 - exponent if text.startswith("e^") else len(digits)
    return min(max(digit_count, MIN_DIGITS), MAX_DIGITS)


def parse_blocks(text):
    """Return each paragraph's title, its table as lists of cells, and its notes as one string."""
    blocks = []
    for paragraph in text.split("\n\n"):
        title, *lines = paragraph.split("\n")
        note_lines = [line for line in lines if "  " not in line[2:]]
        rows = [re.split(" {2,}", line[2:]) for line in lines if line not in note_lines]
        blocks.append(Block(title, rows, "\n".join(map(str.strip, note_lines))))
    return blocks


def check_formula(result, formula, *operands, min_scale=0):
    """Check that the printed `result` is `formula` of the printed `operands`.

    The tolerance is relative to the result, or to `min_scale` if that is larger.
    """
    expected = formula(*map(parse_number, operands))
    rounding_error = max(abs(expected), min_scale) * Decimal(10) ** (1 - count_digits(result)) / 2
    tolerance = rounding_error * (len(operands) + 1)
    assert abs(parse_number(result) - expected) <= tolerance, (result, expected, operands)


def multiply_factors(*factors):
    return prod(factors)


def add_terms(*terms):
    return sum(terms)


def add_products(others, *factors):
    """Return `others` plus the product of each consecutive pair of `factors`."""
    return others + sum(map(prod, batched(factors, 2, strict=True)))


def compute_z_score(x, mean, std):
    return (x - mean) / std


def compute_normal_density(x, mean, std):
    return (-(compute_z_score(x, mean, std) ** 2) / 2).exp() / (std * Decimal(2 * pi).sqrt())


def check_input_layer(block):
    """Check the scaled values, and return the features that are not excluded."""
    features = []
    for name, value, *cells, sigma in block.rows[1:]:
        match cells:
            case ["category", axes]:
                axis_count = int(axes.split()[0])
                features.append(Feature(name, value, "category", "1", None, sigma, axis_count))
            case [mean, std, scaled]:
                features.append(Feature(name, value, mean, std, scaled, sigma, 1))
                if mean != "rank":
                    check_formula(scaled, compute_z_score, value, mean, std, min_scale=1)
            case _:
                assert cells == ["excluded"]
    return features


def check_feature_distance(feature, neuron):
    """Check one neuron's d along one feature."""
    name, value, mean, std, scaled, sigma, _ = feature
    if neuron[name].startswith("≈"):  # between categories, so its d is only reported
        return
    if mean == "category":
        operands = str(SQRT_TWO * (neuron[name].removeprefix("*") != value)), "0", std
    elif mean == "rank":
        operands = scaled, neuron[f"scaled {name}"], "1"
    else:
        operands = value, neuron[name], std

    def compute_distance(x, position, std, sigma):
        return abs(x - position) / (std * sigma)

    check_formula(neuron[f"d {name}"], compute_distance, *operands, sigma, min_scale=1)


def check_pattern_layer(block, features):
    """Check d, u, K(u) and the shares. Return the neurons' cells, the formulas and the total K."""
    row_names, *columns = zip(*block.rows, strict=True)
    norm, kernel = re.search(r"^u = (.+?); .*K\(u\) = (.+)", block.notes, re.MULTILINE).groups()
    total = re.search(r"K\(u\) / (\S+),", block.notes)[1]
    neurons = [{"weight": "1"} | dict(zip(row_names, column)) for column in columns]
    for neuron in neurons:
        for feature in features:
            check_feature_distance(feature, neuron)
        distances = [neuron[f"d {feature.name}"] for feature in features]
        check_formula(neuron["u"], NORMS[norm], *distances)
        check_formula(neuron["K(u)"], KERNELS[kernel], neuron["u"])
        operands = neuron["weight"], neuron["K(u)"], total
        check_formula(neuron["share"], lambda w, k, total: w * k / total, *operands, min_scale=1)
    return neurons, norm, kernel, total


def check_volume(volume, notes, features, norm, kernel):
    unit_volume = re.search(r"∫K = (\S+)", notes)[1]
    axes = [
        (feature.std, feature.sigma)
        for feature in features
        for _ in range(feature.axis_count)
        if feature.sigma != "inf"
    ]
    if kernel in KERNEL_MASSES:
        expected = BALL_VOLUMES[norm](len(axes)) * KERNEL_MASSES[kernel](len(axes))
        check_formula(unit_volume, lambda: Decimal(expected))
    check_formula(volume, multiply_factors, unit_volume, *chain(*axes))


def check_posteriors(posteriors, products):
    for posterior, product in zip(posteriors, products, strict=True):
        operands = product, *products
        check_formula(
            posterior, lambda x, *terms: x / sum(terms), *operands, min_scale=MIN_POSTERIOR
        )


def check_bayes_rule(table, notes):
    """Check the posteriors against the products, or against the priors if every product is 0."""
    is_all_zero = set(table["product"]) == {"0"}
    assert is_all_zero == ("the posteriors are the priors" in notes)
    check_posteriors(table["posterior"], table["prior" if is_all_zero else "product"])


def check_decision(labels, table, block):
    """Check that the decision has the largest printed score, and alone unless it is a tie."""
    scores = table.get("posterior × loss", table["posterior"])
    for posterior, loss, score in zip(table["posterior"], table.get("loss", []), scores):
        check_formula(score, multiply_factors, posterior, loss, min_scale=MIN_POSTERIOR)
    values = list(map(parse_number, scores))
    winners = [label for label, value in zip(labels, values) if value == max(values)]
    assert block.title == f"Decision:  {winners[0]}"
    assert (len(winners) > 1) == ("tie" in block.notes)


@use_wide_exponents
def check_pnn_text(text):
    """Repeat every calculation in the printed explanation of a PNN."""
    inputs, patterns, summation, output, *_, decision = parse_blocks(text)
    features = check_input_layer(inputs)
    neurons, norm, kernel, total = check_pattern_layer(patterns, features)
    class_sums, densities = [], []
    for label, others, class_sum, count, *volume, density in summation.rows[1:]:
        terms = [
            (neuron["weight"], neuron["K(u)"]) for neuron in neurons if neuron["class"] == label
        ]
        check_formula(class_sum, add_products, others, *chain(*terms))
        if volume:
            check_volume(*volume, summation.notes, features, norm, kernel)
        check_formula(density, lambda k, *divisors: k / prod(divisors), class_sum, count, *volume)
        class_sums.append(class_sum)
        densities.append(density)
    check_formula(total, add_terms, *class_sums)
    table = {name: cells for name, *cells in zip(*output.rows, strict=True)}
    for prior, density, product in zip(table["prior"], densities, table["product"], strict=True):
        check_formula(product, multiply_factors, prior, density)
    check_bayes_rule(table, output.notes)
    check_decision(table["class"], table, decision)


@use_wide_exponents
def check_grnn_text(text):
    """Repeat every calculation in the printed explanation of a GRNN with positive targets."""
    inputs, patterns, summation, *_, estimate = parse_blocks(text)
    neurons, _, _, total = check_pattern_layer(patterns, check_input_layer(inputs))
    largest = neurons[0]["K(u)"]

    def add_relative_terms(others, largest, *factors):
        return others + add_products(0, *factors) / largest

    for (_, others, printed_sum), factor_name in zip(summation.rows[1:], ["y", "weight"]):
        terms = [(neuron[factor_name], neuron["K(u)"]) for neuron in neurons]
        check_formula(printed_sum, add_relative_terms, others, largest, *chain(*terms))
    _, (*_, numerator), (*_, denominator) = summation.rows
    check_formula(denominator, truediv, total, largest)
    check_formula(estimate.title.removeprefix("Estimate: "), truediv, numerator, denominator)


@use_wide_exponents
def check_naive_bayes_text(text):
    """Repeat every calculation in the printed explanation of naive Bayes."""
    block, decision = parse_blocks(text)
    table = {name: cells for name, *cells in block.rows}
    factor_rows = [table["prior"]]
    for row_name, cells in table.items():
        if (match := re.fullmatch("× (.+) = (.+)", row_name)) and cells[0] != "excluded":
            name, value = match.groups()
            factor_rows.append(cells)
            means, stds = table.get(f"mean of {name}", []), table.get(f"std of {name}", [])
            for likelihood, mean, std in zip(cells, means, stds):
                check_formula(likelihood, compute_normal_density, value, mean, std)
    for product, *factors in zip(table["product"], *factor_rows, strict=True):
        check_formula(product, multiply_factors, *factors)
    check_bayes_rule(table, block.notes)
    check_decision(table[""], table, decision)


@use_wide_exponents
def check_blend_text(text):
    """Repeat every calculation in the printed explanation of a blend."""
    ratios, block, _, decision = parse_blocks(text)
    table = {name: cells for name, *cells in block.rows}
    for name, weight, *log_ratios in ratios.rows[1:]:
        for term, log_ratio in zip(table[name], log_ratios, strict=True):
            check_formula(term, multiply_factors, weight, log_ratio, min_scale=1)
    term_names = [*(row[0] for row in ratios.rows[1:]), "offset", "log prior"]
    for total, *terms in zip(table["sum"], *map(table.get, term_names), strict=True):
        assert (total == "-inf") == ("-inf" in terms)
        if total != "-inf":
            check_formula(total, add_terms, *terms, min_scale=1)
    check_posteriors(table["posterior"], [f"e^{total}" for total in table["sum"]])
    check_decision(table["term"], table, decision)
