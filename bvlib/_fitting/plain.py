"""The plain loop over a batch, and the protocol that a fast path overrides parts of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import prod

import numpy as np

from bvlib._fitting.plan import Batch
from bvlib._fitting.recipe import Recipe
from bvlib._fitting.scheduling import Pace
from bvlib._inputs.features import count_rows, take_rows
from bvlib._losses import Loss
from bvlib._types import Estimator, Features, Floats, Rows

type Shortcuts = Iterator[tuple[Floats, Iterable[Sequence[int]]]]


class Plain:
    """Predictions are made as each of the `losses` reads them, and laid side by side."""

    makes_models = True
    checked: Batch | None = None  # the batch in a fast path's own form, if it has that form

    def __init__(self, recipes: Sequence[Recipe], batch: Batch, losses: Sequence[Loss]) -> None:
        self.recipes, self.batch, self.losses = recipes, self.checked or batch, losses
        self.templates = [recipe.template for recipe in recipes]
        self.grown = self.to_grow()

    def to_grow(self) -> list[int]:
        """The estimators that must equal scikit-learn's own fits. Any others are cut from them."""
        return list(range(len(self.recipes)))

    @staticmethod
    def accepts(estimator: Estimator) -> bool:
        return True

    @staticmethod
    def pace(n_fits: int, shape: tuple[int, int], models: Sequence[Estimator]) -> Pace:
        """How to share out fits whose training sets each have so many rows and features."""
        return min(16, n_fits // 64, 1_000_000 // prod(shape)), "processes"

    @staticmethod
    def predictor(X: Features, loss: Loss) -> Callable[[Estimator], Floats]:
        """A function that gives any fitted model's predictions at X."""
        rows = np.arange(count_rows(X))
        return lambda model: loss.check(loss.predict(model, take_rows(X, rows)))

    def shortcuts(self, seeds: Sequence[int]) -> Shortcuts:
        """Each stack's predictions, and the pairs of a fit and an estimator still to be made."""
        n_models, width = len(self.recipes), sum(loss.width for loss in self.losses)
        for trains, test in self.batch.stacks:
            blank = np.empty((len(trains), n_models, len(test), width))
            yield blank, np.ndindex(blank.shape[:2])

    def fit(self, index: int, rows: Rows, seed: int) -> Estimator:
        return self.recipes[index].fit(self.batch.data, rows, seed, self.losses[0].classes)

    def predict(self, model: Estimator, rows: Rows) -> Floats:
        X, losses = self.batch.X_test, self.losses
        return np.hstack([loss.check(loss.predict(model, take_rows(X, rows))) for loss in losses])

    def from_mean_target(self, means: Floats) -> Floats:
        return np.concatenate([loss.from_mean_target(means) for loss in self.losses], axis=-1)

    def finish(self, model: Estimator) -> Estimator:
        """Make a model that is to be kept as if it had been fitted on the user's own X."""
        return model
