"""How a model is fitted: on which rows, counts and labels, and with which seeds and arguments.

All of it is decided here, before the fit. A fit that fails is never tried in another way.
"""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.tree import BaseDecisionTree

from bvlib._inputs import dataset, parts
from bvlib._types import Array, Estimator, Features, Floats, Rows

# On fewer rows, checking the weights costs more than skipping the repeated rows saves.
MIN_ROWS_FOR_COUNTS = 500
COUNTING = (LinearRegression, LogisticRegression, Ridge, BernoulliNB, GaussianNB, MultinomialNB)
EXACT_SOLVERS = ("auto", "cholesky", "svd", "lbfgs", "newton-cholesky")
BY_CLASS = ("class_weight", "priors", "class_prior")


class Recipe:
    def __init__(self, template: Estimator) -> None:
        self.template, found = template, parts.parts_of(template)
        self.seeded = [(each[0], names) for each in found if (names := parts.seed_settings(*each))]
        self.validates_from = min(parts.validates_from(settings) for _, settings in found)
        bases = type(parts.final_model(template)).__mro__
        self.libraries = {base.__module__.partition(".")[0] for base in bases}

    def rows(self, drawn: Rows) -> Rows:
        """A model that validates on rows of its own would be fooled by copies, so it gets none."""
        distinct = np.unique(drawn) if len(drawn) >= self.validates_from else drawn
        return distinct if len(distinct) < len(drawn) else drawn

    def training_set(self, data: dataset.Dataset, drawn: Rows) -> dataset.Dataset:
        """The rows, or each once and weighted by its count where that is the same and quicker."""
        rows = self.rows(drawn)
        may_count = len(rows) >= MIN_ROWS_FOR_COUNTS and _weighs_as_it_counts(self.template, data)
        if may_count and (counts := np.bincount(rows)).max() > 1:
            data = data.take(distinct := np.flatnonzero(counts))
            return replace(data, weight=counts[distinct] * data.weight_or_ones)
        return data.take(rows)

    def fit(
        self, data: dataset.Dataset, drawn: Rows, seed: int, classes: Array | None
    ) -> Estimator:
        model, data = self._copy(seed), self.training_set(data, drawn)
        if classes is None:
            return _fit(model, data)
        missing = classes[[not (data.y == label).any() for label in classes]]
        if len(missing) == len(classes) - 1:  # many refuse this, though the only answer is plain
            return DummyClassifier().fit(data.X, data.y)
        if len(missing) and self.libraries & parts.BOOSTERS:  # they must meet every class
            data = _padded(data, missing)
        elif len(missing):
            _drop_classes(model, classes, missing)
        if "xgboost" in self.libraries and classes.tolist() != list(range(len(classes))):
            return Recoded(_fit(model, _numbered(data, classes)), classes)
        return _fit(model, data)

    def _copy(self, seed: int) -> Estimator:
        # Copied together, so the parts are the copy's own. This is far quicker than clone.
        model, seeded = deepcopy((self.template, self.seeded))
        for own_seed, (part, names) in enumerate(seeded, start=seed):
            for name in names:
                if hasattr(part, "set_params"):
                    part.set_params(**{name: own_seed})
                elif isinstance(generator := getattr(part, name), parts.GENERATORS):
                    setattr(part, name, type(generator)(np.random.PCG64(own_seed)))
                else:
                    setattr(part, name, own_seed)
        np.random.seed(seed + 2**31)  # noqa: NPY002 (for a step that takes no seed of its own)
        return model


@dataclass
class Recoded:
    """A classifier that was fitted on the numbers of its classes, and answers with their labels."""

    estimator: Estimator
    classes_: Array

    def predict(self, X: Features) -> Array:
        return self.classes_[np.asarray(self.estimator.predict(X), dtype=np.intp)]

    def predict_proba(self, X: Features) -> Floats:
        return np.asarray(self.estimator.predict_proba(X))


def _fit(model: Estimator, data: dataset.Dataset) -> Estimator:
    by_name: dict[str, Any] = {}
    if data.weight is not None:
        if not (names := parts.keywords_for(model, "sample_weight", parts.takes_weights)):
            raise ValueError("sample_weight was given, but the model's fit does not take it.")
        by_name = dict.fromkeys(names, data.weight)
    if data.groups is not None:
        names = parts.keywords_for(model, "groups", parts.takes_groups)
        by_name |= dict.fromkeys(names, data.groups)
    model.fit(data.X, data.y, **by_name | deepcopy(dict(data.params)))
    return model


def _weighs_as_it_counts(model: Estimator, data: dataset.Dataset) -> bool:
    """Each case that passes is held to repeated rows by a test. X must have no gaps."""
    settings = vars(model)
    if settings.get("class_weight") is not None or settings.get("positive"):
        return False
    if isinstance(model, BaseDecisionTree) and type(model).__module__.startswith("sklearn"):
        counts_rows = (model.min_samples_leaf, model.min_samples_split) != (1, 2)
        return not (counts_rows or model.criterion == "absolute_error" or data.X_for_trees is None)
    is_exact = type(model) in COUNTING and settings.get("solver", "svd") in EXACT_SOLVERS
    return is_exact and data.X_float is not None


def _padded(data: dataset.Dataset, missing: Array) -> dataset.Dataset:
    """The data with a row of next to no weight for each missing class."""
    padded = data.take(np.r_[np.arange(len(data.y)), np.zeros(len(missing), dtype=np.intp)])
    weight = np.r_[data.weight_or_ones, np.full(len(missing), 1e-6 * data.weight_or_ones.mean())]
    return replace(padded, y=np.r_[data.y, missing], weight=weight)


def _numbered(data: dataset.Dataset, classes: Array) -> dataset.Dataset:
    """The data with classes from 0 up, in y and in any `eval_set`."""

    def numbers(labels: Any) -> Rows:
        if len(unknown := np.setdiff1d(labels, classes)):
            raise ValueError(f"eval_set holds the label {unknown[0]}. Use those of y: {classes}.")
        return np.searchsorted(classes, np.ravel(labels))

    sets = {name: pairs for name, pairs in data.params.items() if name.endswith("eval_set")}
    sets = {name: [(X, numbers(y)) for X, y in pairs or ()] for name, pairs in sets.items()}
    return replace(data, y=numbers(data.y), params={**data.params, **sets})


def _drop_classes(model: Estimator, classes: Array, missing: Array) -> None:
    """Cut the missing classes from the settings that go class by class."""
    for part, settings in parts.parts_of(model):
        for setting in BY_CLASS if hasattr(part, "set_params") else ():
            value: Any = settings.get(setting)
            if isinstance(value, dict):
                part.set_params(**{setting: {k: v for k, v in value.items() if k not in missing}})
            elif np.shape(value) == classes.shape:
                shares = np.asarray(value)[~np.isin(classes, missing)]
                part.set_params(**{setting: (shares * np.sum(value) / shares.sum()).tolist()})
