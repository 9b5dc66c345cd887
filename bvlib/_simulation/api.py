"""Fit on fresh training sets from a known truth, and decompose the error."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import Any

from bvlib._fitting.loop import fit_many
from bvlib._inputs.sweeps import check_had_effect, sweep_values, variants
from bvlib._resampling.streams import root_seed
from bvlib._simulation.problem import ClassificationProblem, CountProblem, Problem
from bvlib._simulation.result import Decomposition, Sweep
from bvlib._simulation.set_up import FreshSets, TestBed, set_up
from bvlib._simulation.terms import tally
from bvlib._types import Estimator, Seed


def decompose(
    estimator: Estimator,
    problem: Problem | CountProblem | ClassificationProblem,
    *,
    n_train: int = 30,
    n_repeats: int = 2000,
    X_test: Any = None,
    loss: str | None = None,
    params: Mapping[str, Any] | None = None,
    random_state: Seed = 0,
    n_jobs: int | None = None,
) -> Decomposition:
    """Split a model's expected error into bias², variance and noise, by simulation.

    A fresh copy of the estimator, with a seed of its own, is fitted on each of `n_repeats` fresh
    training sets. The sets and the predictions are made in batches and dropped.

    Parameters
    ----------
    estimator
        Any scikit-learn regressor, classifier or pipeline. It is not changed.
    problem
        Where the data come from.
    n_train
        Rows in each training set.
    n_repeats
        Training sets. Four times as many halve the standard errors.
    X_test
        The points to average over, shape (points, features). By default 500 are drawn from the
        problem, and the standard errors then allow for that draw too.
    loss
        For a regressor, `"squared"` (the default) or, on counts, `"poisson"`. For a classifier,
        `"zero_one"` (the default), `"brier"` or `"log"`.
    params
        Further arguments for the estimator's `fit`, by name.
    random_state
        Seeds the data and every seed inside the estimator.
    n_jobs
        Workers, as in joblib. The result does not depend on it.

    Returns
    -------
    Decomposition
        The three terms with their standard errors, averaged and at each test point.

    See Also
    --------
    [`sweep`][bvlib.sweep] repeats it over a setting, and [`decompose_data`][bvlib.decompose_data]
    needs no known truth.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.linear_model import LinearRegression
    >>> bvlib.decompose(LinearRegression(), bvlib.problems.sine())
    Squared loss, 2,000 training sets of 30 rows
      bias²           0.188 ± 0.008
      variance        0.0226 ± 0.0007
      noise           0.09
      total           0.300 ± 0.008
      measured error  0.301 ± 0.008

    ```
    """
    seed = root_seed(random_state)
    sets, bed = set_up([estimator], problem, n_train, n_repeats, X_test, loss, params, seed)
    return decompose_each([estimator], sets, bed, n_jobs)[0]


def sweep(
    estimator: Estimator,
    problem: Problem | CountProblem | ClassificationProblem,
    *,
    param_name: str,
    param_range: Iterable[Any],
    n_train: int = 30,
    n_repeats: int = 2000,
    X_test: Any = None,
    loss: str | None = None,
    params: Mapping[str, Any] | None = None,
    random_state: Seed = 0,
    n_jobs: int | None = None,
) -> Sweep:
    """Run `decompose` for each value of one parameter, on the same training sets.

    Options not listed below are as in `decompose`.

    Parameters
    ----------
    param_name
        A parameter of the estimator, as `set_params` spells it, or `"n_train"` for a learning
        curve, in which each value has training sets of its own.
    param_range
        Its values.

    Returns
    -------
    Sweep
        The terms as arrays, and the whole `Decomposition` for each value.

    See Also
    --------
    [`decompose`][bvlib.decompose] for the other options, and [`sweep_data`][bvlib.sweep_data] for
    your own rows.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.neighbors import KNeighborsRegressor
    >>> bvlib.sweep(
    ...     KNeighborsRegressor(),
    ...     bvlib.problems.sine(),
    ...     param_name="n_neighbors",
    ...     param_range=[1, 4, 20],
    ...     n_repeats=200,
    ... )
    Squared loss, 200 training sets of 30 rows
      n_neighbors  bias²            variance         noise  total          measured error
      1            0.0015 ± 0.0004  0.096 ± 0.002    0.09   0.188 ± 0.002  0.186 ± 0.002
      4            0.0095 ± 0.0014  0.0339 ± 0.0011  0.09   0.133 ± 0.002  0.133 ± 0.002
      20           0.194 ± 0.008    0.036 ± 0.003    0.09   0.320 ± 0.008  0.321 ± 0.008

    ```
    """
    values, results = sweep_values(param_range), list[Decomposition]()
    runs = [([estimator], value) for value in values]
    if param_name != "n_train":
        runs = [(variants(estimator, param_name, values), n_train)]
    shared = n_repeats, X_test, loss, params, root_seed(random_state), len(values)
    laid_out = [(models, *set_up(models, problem, rows, *shared)) for models, rows in runs]
    for models, sets, bed in laid_out:
        results += decompose_each(models, sets, bed, n_jobs)
    result = Sweep(param_name, values, tuple(results))
    if param_name != "n_train":
        check_had_effect(estimator, param_name, result.measured_error)
    return result


def decompose_each(
    estimators: list[Estimator], plan: FreshSets, bed: TestBed, n_jobs: int | None
) -> list[Decomposition]:
    with closing(fit_many(estimators, plan, bed.loss, n_jobs=n_jobs)) as fits:
        tallies = tally((*stack.predictions for stack in fits), len(estimators), bed)
    return [each.result() for each in tallies]
