"""Run a plan: choose the path, check it, seed each fit, and name the one that fails."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np
from sklearn import config_context

from bvlib._fitting.arrays import Arrays
from bvlib._fitting.linear import Linear
from bvlib._fitting.neighbors import Neighbors
from bvlib._fitting.plain import Plain
from bvlib._fitting.plan import Plan
from bvlib._fitting.process import borrowing_global_generator
from bvlib._fitting.recipe import Recipe
from bvlib._fitting.scheduling import run_in_batches
from bvlib._fitting.trees import Trees
from bvlib._inputs.estimators import advice_on_text, unfitted
from bvlib._losses import Loss
from bvlib._resampling.streams import estimator_seeds
from bvlib._types import Estimator, Floats, Rows

PATHS: list[type[Plain]] = [Linear, Neighbors, Trees, Arrays, Plain]
MAX_PREDICTIONS_IN_A_BATCH = 2_000_000


class Fitted(NamedTuple):
    """The fits of one stack."""

    predictions: Floats  # (fits, estimators, points, losses × width)
    test: Rows
    models: Sequence[Estimator]
    path: type[Plain]  # by which the models may predict


class _PathDiffersError(Exception):
    """A fast path's first fit is not scikit-learn's."""


def fit_many(
    models: list[Estimator], plan: Plan, *losses: Loss, n_jobs: int | None, keep: bool = False
) -> Generator[Fitted]:
    """Fit every model on each of the plan's training sets, and yield the stacks in order.

    With `keep`, the fitted models come too.
    """
    recipes = [Recipe(unfitted(each)) for each in models]
    n_predictions = len(recipes) * plan.n_test * len(losses) * losses[0].width

    def run(path: type[Plain]) -> Generator[Fitted]:
        size, workers = path.pace(plan.n_fits, plan.shape, models)
        pace = min(size, MAX_PREDICTIONS_IN_A_BATCH // n_predictions), workers
        return run_in_batches(_Job(path, recipes, plan, losses, keep), plan.n_fits, pace, n_jobs)

    usable = (path for path in PATHS if path.makes_models or not keep)
    try:
        yield from run(next(path for path in usable if all(map(path.accepts, models))))
    except _PathDiffersError:  # which comes before any fit is yielded
        yield from run(Plain)


@dataclass(frozen=True, eq=False)
class _Job:
    path: type[Plain]
    recipes: list[Recipe]
    plan: Plan
    losses: Sequence[Loss]
    keep: bool

    def __sizeof__(self) -> int:
        # Dask sends an argument that it takes to be large once, and not with every task.
        return 8 * prod(self.plan.shape) + 2_000

    def __call__(self, fits: range) -> list[Fitted]:
        batch = self.plan.batch(fits)
        path = (Plain if batch.data.params else self.path)(self.recipes, batch, self.losses)
        with borrowing_global_generator:
            if fits.start:  # the first fit has checked the settings
                with config_context(skip_parameter_validation=isinstance(path, Arrays) or None):
                    return list(self._fit(path, fits))
            grown = [self.recipes[index] for index in path.grown]
            (own,) = self._fit(Plain(grown, batch, self.losses), fits)
            (fast,) = self._fit(path, fits) if path.checked else [own]
        ours, theirs = fast.predictions[:, path.grown], own.predictions
        if theirs.size and not np.allclose(ours, theirs, rtol=1e-9, atol=1e-5 * theirs.std()):
            raise _PathDiffersError
        return [own if len(grown) == len(self.recipes) else fast]

    def _fit(self, path: Plain, fits: range) -> Iterator[Fitted]:
        seeds, n_done = estimator_seeds(self.plan.seed, fits), 0
        each_stack = zip(path.batch.stacks, path.shortcuts(seeds), strict=True)
        for (trains, test), (predictions, missing) in each_stack:
            kept = []
            for fit, index in missing:
                try:
                    model = path.fit(index, trains[fit], seeds[n_done + fit])
                    predictions[fit, index] = path.predict(model, test) if len(test) else 0
                except Exception as error:
                    model, name = path.templates[index], self.plan.describe(fits[n_done + fit])
                    advice, n_rows = advice_on_text(model, path.batch.data.X), trains.shape[1]
                    error.add_note(f"{model!r} failed on {name} ({n_rows:,} rows).{advice}")
                    raise
                kept += [path.finish(model)] if self.keep else []
            n_done += len(trains)
            yield Fitted(predictions, test, kept, self.path)
