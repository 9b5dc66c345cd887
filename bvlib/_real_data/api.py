"""Diagnose one model, a sweep or several models on the user's own rows."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from bvlib._display.report import not_reliable
from bvlib._inputs.sweeps import check_had_effect, sweep_values, variants
from bvlib._real_data.comparison import DataComparison
from bvlib._real_data.result import DataDecomposition
from bvlib._real_data.study import Study
from bvlib._types import Estimator, Seed


def decompose_data(
    estimator: Estimator,
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    sample_weight: Any = None,
    loss: str | None = None,
    scoring: Any = None,
    params: Mapping[str, Any] | None = None,
    n_repeats: int | None = None,
    random_state: Seed = 0,
    n_jobs: int | None = None,
) -> DataDecomposition:
    """Measure a model's error and variance on one data set, and forecast what would cut them.

    The result describes the model trained on nine tenths of the rows. One data set cannot tell
    bias² from noise, so they are reported together.

    Each repeat holds out a tenth and fits 12 models: two on the rest, with different seeds, six on
    its halves and four on its three-quarters. Memory is a few numbers per row, and a copy of the
    rows per worker.

    Parameters
    ----------
    estimator
        Any scikit-learn regressor, classifier or pipeline. It is not changed.
    X
        The rows. They reach the estimator in the form given.
    y
        Their targets, matched by position.
    groups
        A label for each row. Rows that share one are never split up, and a search inside the
        estimator gets the labels if it needs them. Without them, rows are held out at random, with
        their exact copies if chance cannot explain those. If neighbouring rows turn out to be
        alike, the result gives a second error and asks for `groups`.
    sample_weight
        Follows its row into each fit (a pipeline's last step) and into the loss. Rows of weight 0
        are left out.
    loss
        For a regressor, `"squared"` (the default) or `"poisson"`. For a classifier, `"zero_one"`
        (the default), `"brier"` or `"log"`. Zero-one terms are Kohavi and Wolpert's.
    scoring
        A metric to be judged by, as in `cross_val_score`: a name such as `"roc_auc"`, or a scorer.
        The score and the forecasts are then in that metric, and the split stays in `loss`. It costs
        no further fits, so the scorer may ask only for predictions at the held-out rows.
    params
        Further arguments for the estimator's `fit`, as in `cross_val_score`. One that has a value
        for each row is cut to the rows of each fit. Weights and offsets are refused here.
    n_repeats
        How many tenths are held out in turn, each with its 12 fits. By default every tenth is, but
        once 4,000 rows have had all 12, each further tenth gets the first fit alone.
    random_state
        Seeds the splits and every seed inside the estimator.
    n_jobs
        Workers, as in joblib. The result does not depend on it.

    Returns
    -------
    DataDecomposition
        The error and its parts, and the forecast gains from bagging and from more rows.

    See Also
    --------
    [`sweep_data`][bvlib.sweep_data] and [`compare_data`][bvlib.compare_data] measure several models
    on the same splits.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X, y = load_diabetes(return_X_y=True, scaled=False)
    >>> bvlib.decompose_data(DecisionTreeRegressor(max_depth=4), X, y)
    Squared loss, trained on 398 rows
      error          4,000 ± 300
      variance       1,200 ± 200  30% ± 5 of it
      bias² + noise  2,800 ± 300
      a constant     5,900 ± 300
    Forecast cut in the error, best first
      bagging         21% ± 5
      twice the rows  none clear (6% ± 4)
    Bagging means bvlib.BaggedRegressor(model).

    ```
    """
    models, rows = [estimator], (X, y, groups, sample_weight, params)
    study = Study(models, rows, loss, scoring, n_repeats, random_state)
    return _warned(study.run(models, n_jobs))[0]


def sweep_data(
    estimator: Estimator,
    X: Any,
    y: Any,
    *,
    param_name: str,
    param_range: Iterable[Any],
    groups: Any = None,
    sample_weight: Any = None,
    loss: str | None = None,
    scoring: Any = None,
    params: Mapping[str, Any] | None = None,
    n_repeats: int | None = None,
    random_state: Seed = 0,
    n_jobs: int | None = None,
) -> DataComparison:
    """Run `decompose_data` for each value of one parameter, on the same splits.

    Options not listed below are as in `decompose_data`.

    Parameters
    ----------
    param_name
        A parameter of the estimator, as `set_params` spells it.
    param_range
        Its values.

    Returns
    -------
    DataComparison
        The figures as arrays, and the whole `DataDecomposition` for each value.

    See Also
    --------
    [`decompose_data`][bvlib.decompose_data] for the other options, and [`sweep`][bvlib.sweep] for a
    known truth.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.neighbors import KNeighborsRegressor
    >>> X, y = bvlib.problems.friedman1().sample(400, random_state=0)
    >>> knn, k = KNeighborsRegressor(), [1, 5, 50]
    >>> bvlib.sweep_data(knn, X, y, param_name="n_neighbors", param_range=k)
    Squared loss, trained on 360 rows
      n_neighbors  error       variance     share  above the best
      1            17.1 ± 1.2  12.6 ± 1.5   74%    8.3 ± 1.1
      5            8.8 ± 0.6   2.7 ± 0.3    31%    0
      50           11.2 ± 0.7  0.40 ± 0.05  4%     2.4 ± 0.5
    Forecast error
      n_neighbors  bagging     twice the rows
      1            10.5 ± 0.9  15.8 ± 1.3
      5            8.4 ± 0.6   7.8 ± 0.6
      50           11.6 ± 0.9  9.5 ± 0.8
    Bagging means bvlib.BaggedRegressor(model).

    ```
    """
    models = variants(estimator, param_name, values := sweep_values(param_range))
    rows = X, y, groups, sample_weight, params
    study = Study(models, rows, loss, scoring, n_repeats, random_state)
    result = DataComparison(param_name, values, _warned(study.run(models, n_jobs)))
    check_had_effect(estimator, param_name, result.excess_error + result.half_variance)
    return result


def compare_data(
    estimators: Mapping[str, Estimator],
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    sample_weight: Any = None,
    loss: str | None = None,
    scoring: Any = None,
    params: Mapping[str, Any] | None = None,
    n_repeats: int | None = None,
    random_state: Seed = 0,
    n_jobs: int | None = None,
) -> DataComparison:
    """Run `decompose_data` for several models, on the same splits.

    Options not listed below are as in `decompose_data`.

    Parameters
    ----------
    estimators
        The models, by name.

    Returns
    -------
    DataComparison
        The figures as arrays, and the whole `DataDecomposition` under each name.

    See Also
    --------
    [`decompose_data`][bvlib.decompose_data] for the other options.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X, y = load_diabetes(return_X_y=True, scaled=False)
    >>> models = {"ridge": Ridge(), "tree": DecisionTreeRegressor(max_depth=4)}
    >>> bvlib.compare_data(models, X, y)
    Squared loss, trained on 398 rows
      model  error        variance     share  above the best
      ridge  2,980 ± 180  71 ± 14      2%     0
      tree   4,000 ± 300  1,200 ± 200  30%    1,000 ± 200
    Forecast error
      model  bagging      twice the rows
      ridge  2,980 ± 190  2,950 ± 180
      tree   3,200 ± 300  3,800 ± 300
    Bagging means bvlib.BaggedRegressor(model).

    ```
    """
    if not isinstance(estimators, Mapping) or not estimators:
        raise ValueError(f"estimators is {estimators!r}. Pass a dict from names to models.")
    models, rows = list(estimators.values()), (X, y, groups, sample_weight, params)
    study = Study(models, rows, loss, scoring, n_repeats, random_state)
    results = []
    try:
        for name in list(estimators)[1:]:
            study.check(estimators[name])
        for name in estimators:  # one at a time, so that each takes its own fast path
            results += study.run([estimators[name]], n_jobs)
    except Exception as error:
        error.add_note(f"The model was {name!r}.")
        raise
    return DataComparison("model", tuple(estimators), _warned(results))


def _warned(results: list[DataDecomposition]) -> tuple[DataDecomposition, ...]:
    if doubt := max(each._order_doubt for each in results):
        warnings.warn(not_reliable([doubt]), stacklevel=3)
    return tuple(results)
