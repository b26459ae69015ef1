"""Imputation. A pattern needs every coordinate, so a training row's missing values are sampled.

Imputing the mean instead would put a spike in the density of the class with most missing values.
"""

from collections.abc import Sequence
from functools import cache
from random import Random

from minipnn.core.bayes import group_indices_by_label
from minipnn.core.types import Label, Row, Value

PSEUDOCOUNT = 1  # the weight of the entire column, beside 1 for each value of the row's stratum


def impute_missing_values(
    rows: Sequence[Row], strata: Sequence[Label], random: Random
) -> list[Row]:
    """Return the rows, with each missing value sampled from its column within the row's stratum.

    Sampling from the entire column would put one class's patterns among another's.
    """
    indices_by_stratum = group_indices_by_label(strata)

    @cache
    def get_present_values(column: int, stratum: Label | None) -> list[Value]:
        indices = indices_by_stratum.get(stratum, range(len(rows)))
        return [value for index in indices if (value := rows[index][column]) is not None]

    def sample_value(column: int, stratum: Label) -> Value:
        values = get_present_values(column, stratum)
        index = random.randrange(len(values) + PSEUDOCOUNT)
        if index < len(values):
            return values[index]
        return random.choice(get_present_values(column, None) or [None])

    return [
        [sample_value(column, stratum) if x is None else x for column, x in enumerate(row)]
        if None in row
        else row
        for row, stratum in zip(rows, strata)
    ]
