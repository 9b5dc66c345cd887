"""The error of a bagged ensemble at every size, from one set of fits."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import batched
from typing import Any

import numpy as np

from bvlib._bagging.result import BaggingCurve, CurveStandardErrors
from bvlib._fitting.loop import Fitted, fit_many
from bvlib._fitting.plan import Batch, Plan, Stack
from bvlib._inputs.options import check_count
from bvlib._losses import Brier
from bvlib._resampling.streams import root_seed
from bvlib._resampling.units import Resampler, Units
from bvlib._simulation import api, terms
from bvlib._simulation.problem import ClassificationProblem, CountProblem, Problem
from bvlib._simulation.set_up import FreshSets, set_up
from bvlib._types import Estimator, Floats, Seed


def bagging_curve(
    estimator: Estimator,
    problem: Problem | CountProblem | ClassificationProblem,
    *,
    n_train: int = 30,
    n_estimators: int = 50,
    n_repeats: int = 200,
    X_test: Any = None,
    sample_fraction: float = 1.0,
    replace: bool = True,
    params: Mapping[str, Any] | None = None,
    random_state: Seed = 0,
    n_jobs: int | None = None,
) -> BaggingCurve:
    """Measure bias², variance and error for every ensemble size up to `n_estimators`.

    On each fresh training set, `n_estimators` members are fitted to resamples. The ensemble of
    size B is the average of the first B. A tree with `max_features` set makes it a random forest.
    A classifier's probabilities are averaged and scored by Brier loss. Options not listed below
    are as in `decompose`.

    Parameters
    ----------
    estimator
        One member, not the ensemble.
    n_estimators
        The largest ensemble, at least 2.
    sample_fraction
        The size of each resample, as a share of the rows.
    replace
        Whether to draw with replacement.

    Returns
    -------
    BaggingCurve
        The terms at each size, the variance floor, and the terms without bagging.

    See Also
    --------
    [`BaggedRegressor.forecast_error`][bvlib.BaggedRegressor.forecast_error] gives the error at each
    size on your own rows.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> tree, sine = DecisionTreeRegressor(), bvlib.problems.sine()
    >>> bvlib.bagging_curve(tree, sine, n_estimators=5)
    Squared loss, 200 training sets of 30 rows
      members     bias²            variance         total
      no bagging  0.0015 ± 0.0004  0.096 ± 0.002    0.188 ± 0.002
      1           0.0037 ± 0.0008  0.102 ± 0.003    0.196 ± 0.003
      2           0.0037 ± 0.0007  0.075 ± 0.002    0.169 ± 0.002
      5           0.0036 ± 0.0007  0.0604 ± 0.0018  0.154 ± 0.002
    rho is 0.449 ± 0.010, and the variance floor is 0.0485 ± 0.0017.

    ```
    """
    check_count("n_estimators", n_estimators, 2)
    loss = Brier.name if isinstance(problem, ClassificationProblem) else None
    seed = root_seed(random_state)
    sets, bed = set_up(
        [estimator], problem, n_train, n_repeats, X_test, loss, params, seed, n_estimators
    )
    resampler = Resampler(Units(n_train), sample_fraction, replace)
    n_fits = n_repeats * n_estimators
    plan = _ResampledSets(sets.seed, n_fits, sets.shape, sets.n_test, sets, resampler, n_estimators)

    sizes = np.arange(1, n_estimators + 1)[:, None, None]
    # The variance between members that share a training set, for each repeat and at each point.
    within, within_at = [], np.zeros(len(bed.truth))

    def ensembles(fits: Iterator[Fitted]) -> Iterator[Floats]:
        for repeat in batched((*f.predictions[:, 0] for f in fits), n_estimators, strict=True):
            means = (members := np.array(repeat)).cumsum(axis=0) / sizes
            spread = bed.loss.divergence(means[-1], members).sum(axis=0) / (n_estimators - 1)
            within.append(spread.mean())
            within_at[:] += spread / n_repeats
            yield means

    with closing(fit_many([estimator], plan, bed.loss, n_jobs=n_jobs)) as fits:
        tallies = terms.tally(ensembles(fits), n_estimators, bed)
    results = tuple(each.result() for each in tallies)

    # A one-way analysis of variance, on the repeats' means followed by the points' means.
    between = np.r_[tallies[-1].variance_by_repeat, results[-1].pointwise.variance]
    floor = between - np.r_[within, within_at] / n_estimators
    member_variance = floor + np.r_[within, within_at]
    covariance, v = float(floor[n_repeats:].mean()), float(member_variance[n_repeats:].mean())
    rho = covariance / (v or np.nan)
    pull_on_rho = (floor - rho * member_variance) / (v or np.nan)  # the delta method for a ratio
    parts = pull_on_rho, floor, member_variance
    others = (bed.se(each[:n_repeats], each[n_repeats:]) for each in parts)
    se = CurveStandardErrors._make([*np.array([each.se for each in results]).T, *others])
    (single,) = api.decompose_each([estimator], sets, bed, n_jobs)
    return BaggingCurve(results, v, covariance, rho, se, single)


@dataclass(frozen=True)
class _ResampledSets(Plan):
    """A plan with `n_members` resamples of each fresh training set."""

    sets: FreshSets
    resampler: Resampler
    n_members: int

    def batch(self, fits: range) -> Batch:
        repeats = np.array(fits) // self.n_members
        whole = self.sets.batch(range(repeats[0], repeats[-1] + 1))
        resamples = np.array([*self.resampler.draw(self.seed, fits)])
        first_rows = (repeats - repeats[0]) * self.shape[0]
        return replace(whole, stacks=[Stack(first_rows[:, None] + resamples, whole.stacks[0].test)])

    def describe(self, fit: int) -> str:
        return f"resample {fit % self.n_members + 1} of {self.sets.describe(fit // self.n_members)}"
