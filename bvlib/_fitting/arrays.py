"""scikit-learn's own models on numbers, which are converted and checked once for all the fits."""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import copy, replace
from math import prod

import numpy as np
from sklearn import get_config
from sklearn.pipeline import Pipeline

from bvlib._fitting.plain import Plain, Shortcuts
from bvlib._fitting.plan import Batch
from bvlib._fitting.recipe import Recipe
from bvlib._fitting.scheduling import Pace
from bvlib._inputs import dataset, features
from bvlib._losses import Loss
from bvlib._types import Estimator, Features, Floats, Rows

# Nothing in these modules picks out a column by its name or its type.
BLIND_TO_NAMES = (
    r"sklearn\.(linear_model|neighbors|svm|naive_bayes|kernel_ridge|discriminant|neural_network"
    r"|preprocessing\._(data|polynomial)|decomposition|dummy)"
)


class Arrays(Plain):
    def __init__(self, recipes: Sequence[Recipe], batch: Batch, losses: Sequence[Loss]) -> None:
        self.checked = batch.converted(self.form)
        super().__init__(recipes, batch, losses)
        self.names = features.feature_names(batch.data.X) if self.checked else None
        # A classifier sorts its labels several times, which is slow for text.
        self.classes, self.coded = losses[0].classes, self.batch.data
        if self.classes is not None:
            self.coded = replace(self.coded, y=np.searchsorted(self.classes, batch.data.y))

    @classmethod
    def form(cls, data: dataset.Dataset) -> Features | None:
        is_slow_as_given = features.is_frame(data.X) or data.y.dtype.kind == "U"
        return data.X_float if is_slow_as_given or not cls.makes_models else None

    @staticmethod
    def pace(n_fits: int, shape: tuple[int, int], models: Sequence[Estimator]) -> Pace:
        return min(100, n_fits // 8, 4_000_000 // prod(shape)), "processes"

    @staticmethod
    def accepts(estimator: Estimator) -> bool:
        # A function or a transformer that puts out frames would see the difference.
        return get_config()["transform_output"] == "default" and all(
            re.match(BLIND_TO_NAMES, type(step).__module__)
            and not any(callable(v) or "output_config" in name for name, v in vars(step).items())
            for step in _steps(estimator)
        )

    @staticmethod
    def predictor(X: Features, loss: Loss) -> Callable[[Estimator], Floats]:
        if (array := features.as_finite_array(X)) is None:
            return Plain.predictor(X, loss)
        return lambda model: loss.check(loss.predict(_without_names(model), array.copy(order="F")))

    def fit(self, index: int, rows: Rows, seed: int) -> Estimator:
        has_text = self.checked and self.batch.data.y.dtype.kind == "U"
        if not (has_text and all(map(_is_blind_to_labels, _steps(self.templates[index])))):
            return super().fit(index, rows, seed)
        codes = np.arange(len(self.classes))
        return self.with_labels(self.recipes[index].fit(self.coded, rows, seed, codes))

    def with_labels(self, model: Estimator) -> Estimator:
        """Make a model that was fitted on `coded` rows answer in the user's labels."""
        for step in _steps(model):
            if "classes_" in vars(step):
                step.classes_ = self.classes[step.classes_]
        return model

    def finish(self, model: Estimator) -> Estimator:
        if self.names is not None:
            _steps(model)[0].feature_names_in_ = self.names
        return model


def _steps(model: Estimator) -> list[Estimator]:
    return [step for _, step in model.steps] if type(model) is Pipeline else [model]


def _is_blind_to_labels(step: Estimator) -> bool:
    """Whether no setting names a class, and a fit keeps the labels in `classes_` alone."""
    named = (vars(step).get(name) for name in ("class_weight", "constant", "outlier_label"))
    keeps_more = re.search("MLP|Ridge|CV", type(step).__name__)
    return not keeps_more and all(each in (None, "balanced") for each in named)


def _without_names(model: Estimator) -> Estimator:
    model = copy(model)
    if type(model) is Pipeline:
        (name, first), *rest = model.steps
        model.steps = [(name, _without_names(first)), *rest]
    model.__dict__.pop("feature_names_in_", None)
    return model


class Stacked(Arrays):
    """A path that predicts for a whole stack of training sets, without making a model."""

    makes_models = False

    def predict_stacks(self, batch: Batch) -> Iterable[Floats]:
        """For each stack, predictions (fits, estimators, points, width). NaN where unsure."""
        raise NotImplementedError

    def shortcuts(self, seeds: Sequence[int]) -> Shortcuts:
        dense = self.batch.data.weight is None and self.checked
        # scikit-learn computes on float32 as it is, so its rounding would differ.
        if not (dense and dense.data.X.dtype == dense.X_test.dtype == np.float64):
            return super().shortcuts(seeds)
        stacks, can_judge = self.predict_stacks(dense), self.losses[0].can_judge
        return ((each, np.argwhere(~can_judge(each).all(axis=(2, 3)))) for each in stacks)
