"""Lay out a simulation: its fresh training sets, and its test points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import hypot
from typing import Any

import numpy as np

from bvlib._fitting.plan import Batch, Plan, Stack
from bvlib._inputs.dataset import Dataset, as_params
from bvlib._inputs.estimators import check_arguments
from bvlib._inputs.features import as_inputs, as_test_points
from bvlib._inputs.options import check_count, check_size
from bvlib._losses import Loss, choose_loss
from bvlib._resampling.means import standard_error
from bvlib._resampling.streams import Purpose, streams
from bvlib._simulation.problem import DRAWN, MAX_TRAINING_NUMBERS, KnownTruth
from bvlib._types import Estimator, Features, Floats

N_TEST_POINTS = 500
N_RESAMPLES = 200  # for the standard errors of signed terms
MAX_FITS = MAX_NUMBERS_IN_A_REPEAT = 10_000_000


@dataclass(frozen=True)
class TestBed:
    """What predictions are judged against."""

    problem: KnownTruth
    X: Features
    points_are_drawn: bool
    truth: Floats  # (points, width)
    noise: Floats  # (points,)
    loss: Loss
    n_train: int
    seed: int

    def se(self, by_repeat: Floats, by_point: Floats, hidden: float = 0.0) -> float:
        """The standard error of a mean over repeats and test points, from its means over each."""
        return hypot(standard_error(by_repeat), self.se_of_points(by_point), hidden)

    def se_of_points(self, by_point: Floats) -> float:
        return standard_error(by_point) if self.points_are_drawn and np.ptp(by_point) != 0 else 0.0


@dataclass(frozen=True)
class FreshSets(Plan):
    """A plan with one fit on each fresh training set."""

    problem: KnownTruth
    X_test: Features
    params: Mapping[str, Any]

    def batch(self, fits: range) -> Batch:
        X, y = self.problem._draw_sets(self.seed, fits, self.shape[0])
        stack = Stack(np.arange(len(y)).reshape(len(fits), -1), np.arange(len(self.X_test)))
        return Batch(Dataset(X, y, params=self.params), self.X_test, [stack])


def set_up(
    estimators: Sequence[Estimator],
    problem: KnownTruth,
    n_train: int,
    n_repeats: int,
    X_test: Any,
    loss: Any,
    params: Any,
    seed: int,
    fits_per_repeat: int = 1,
) -> tuple[FreshSets, TestBed]:
    """Check a simulation's options, and lay out its training sets and its test points."""
    if not isinstance(problem, KnownTruth):
        raise TypeError(
            f"problem is a {type(problem).__name__}. Pass a Problem, such as "
            "bvlib.problems.sine(); for a data set of your own, call decompose_data."
        )
    loss_type = choose_loss(estimators, loss, problem._estimator_type)
    if loss_type.estimator_type != problem._estimator_type:
        raise ValueError(
            f"problem is a {type(problem).__name__}, which does not go with {loss_type.name} loss. "
            "Pair a regressor with a Problem, and a classifier with a ClassificationProblem."
        )
    check_count("n_train", n_train, 1)
    check_count("n_repeats", n_repeats, 2)

    check_arguments(estimators, None, params := as_params(params))
    if points_are_drawn := X_test is None:
        rngs = streams(seed, Purpose.TEST_POINTS, range(2))
        X_test, again = (as_inputs(DRAWN, problem.draw_x(rng, N_TEST_POINTS)) for rng in rngs)
        points_are_drawn = not np.array_equal(X_test, again)  # a fixed design draws nothing
    X_test = as_inputs("X_test", X_test)
    check_size(MAX_TRAINING_NUMBERS, n_train=n_train, features=X_test.shape[1])
    check_size(MAX_FITS, n_repeats=n_repeats, fits_per_repeat=fits_per_repeat)
    check_size(n_repeats=n_repeats, fits_per_repeat=fits_per_repeat, test_points=len(X_test))
    X_test = as_test_points(X_test, problem._draw_sets(seed, range(1), n_train)[0])
    loss = problem._loss(loss_type, X_test[:1])
    sides = {"fits_per_repeat": fits_per_repeat, "test_points": len(X_test), "classes": loss.width}
    check_size(MAX_NUMBERS_IN_A_REPEAT, **sides)
    check_size(**sides, n_repeats=max(n_repeats, N_RESAMPLES * loss.has_signed_terms))

    shape, (truth, noise) = (n_train, X_test.shape[1]), problem._moments(X_test, loss)
    sets = FreshSets(seed, n_repeats, shape, len(X_test), problem, X_test, params)
    return sets, TestBed(problem, X_test, points_are_drawn, truth, noise, loss, n_train, seed)
