"""The page's state: its points and model settings, parsed and validated once."""

import json
from functools import cache, cached_property, lru_cache
from itertools import repeat
from statistics import pstdev

from minipnn import PNN, Blend, NaiveBayes, get_kernel
from minipnn.data.table_rows import GroupedRow, NamedRows

MAX_POINTS = 500  # of training points and of query points, which together bound a request's cost
MAX_CLASSES = 8  # the number of colours and markers that remain distinguishable

get_cached_kernel = cache(get_kernel)  # an entry-point lookup is slower than rendering the map


class Scene:
    """The training points and model settings that `scene_json` encodes."""

    def __init__(self, scene_json: str) -> None:
        fields = json.loads(scene_json)
        points = [[float(x1), float(x2)] for x1, x2 in fields["X"]]
        # As in the rows of `read_table`, a position affects the folds but never the fitted model.
        rows = map(
            GroupedRow,
            points,
            fields["groups"] or repeat(None),
            fields["positions"] or repeat(None),
        )
        self.X = NamedRows(rows, fields["features"], fields["features"])
        self.y = list(map(str, fields["y"]))
        self.model_name = fields["model"]
        self.neurons = fields["neurons"]
        self.sigma = float(fields["sigma"])
        self.priors = fields["priors"]
        self.losses = fields["losses"]
        # Strip the kernel's arguments, so that a request cannot pass any to a plugin.
        self.kernel_name = fields["kernel"].partition(":")[0]
        self.norm = float(fields["norm"])

        class_count = len(set(self.y))
        if class_count < 2:
            raise ValueError("Add points of at least two classes to fit a classifier.")
        if len(self.X) > MAX_POINTS or class_count > MAX_CLASSES:
            raise ValueError(
                f"The map supports at most {MAX_POINTS} points and {MAX_CLASSES} classes."
            )
        self.feature_stdevs = list(map(pstdev, zip(*points)))

    @cached_property
    def model(self) -> PNN | NaiveBayes | Blend:
        """The selected model, fitted on all the points."""
        output_params = {"priors": self.priors, "losses": self.losses or None}
        if self.model_name == "naive-bayes":
            return NaiveBayes(**output_params).fit(self.X, self.y)
        kernel = get_cached_kernel(self.kernel_name, norm=self.norm)
        pnn = PNN(kernel, self.sigma, neurons=self.neurons, **output_params)
        model = Blend(pnn) if self.model_name == "blend" else pnn
        return model.fit(self.X, self.y)


# Rendering the map takes many requests. With this cache they share one fitted model.
parse_scene = lru_cache(maxsize=4)(Scene)
