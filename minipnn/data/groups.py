"""Rows that must be held out together: those of one subject, and duplicates.

A held-out row whose duplicate remains in training is predicted from itself. That leakage inflates
a score and drives σ to 0, so tuning and cross-validation both hold out entire groups.
"""

from collections import Counter
from collections.abc import Sequence

from minipnn.core.types import Label, Row
from minipnn.data import checks
from minipnn.data.duplicates import assign_duplicate_ids


def assign_group_ids(
    rows: Sequence[Row], groups: object, targets: Sequence[Label] = ()
) -> list[int]:
    """Return each row's group ID. A row that is alone in its group joins a duplicate's.

    Groups that are all different, such as range(n), disable all grouping.

    >>> assign_group_ids([[1], [2], [3], [4]], ["a", None, "a", None])
    [0, 1, 0, 3]
    """
    duplicate_ids = assign_duplicate_ids(rows, targets)
    if groups is None:
        return duplicate_ids
    first_index: dict[object, int] = {}
    group_ids = [
        index if checks.is_missing(group) else first_index.setdefault(group, index)
        for index, group in enumerate(checks.validate_column(groups, len(rows), "groups"))
    ]
    if len(first_index) == len(rows):
        return group_ids
    sizes = Counter(group_ids)
    id_pairs = list(zip(duplicate_ids, group_ids))
    shared_group_ids = {first: group_id for first, group_id in id_pairs if sizes[group_id] > 1}
    return [
        group_id if sizes[group_id] > 1 else shared_group_ids.get(first, first)
        for first, group_id in id_pairs
    ]
