"""Closed forms, to check a simulation against.

Least squares, ridge and k-NN each predict a weighted sum of the training targets, with weights
that depend on the inputs alone. Given the training inputs, then, the mean prediction is the same
sum of the truth, and its variance is the sum of squared weights times the noise.
"""

import sys
from math import comb
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.preprocessing import PolynomialFeatures

from bvlib._inputs import features, options
from bvlib._losses import Squared
from bvlib._simulation.problem import Problem
from bvlib._simulation.result import Pointwise, Terms
from bvlib._types import Features, Floats

__all__ = ["knn", "least_squares", "ridge", "unique_share"]
MAX_WEIGHTS = 100_000_000


def least_squares(
    problem: Problem, X_train: Any, X_test: Any, *, degree: int = 1, fit_intercept: bool = True
) -> Terms:
    """The terms of least squares, given the training inputs.

    With constant noise the variance at x₀ is σ² x₀ᵀ(XᵀX)⁻¹x₀. Where the columns are dependent,
    this is the solution of smallest norm. Unlike `LinearRegression`, it drops only the singular
    values that are zero to rounding. The parameters are as in `ridge`.

    Returns
    -------
    Terms
        Bias², variance and noise, averaged over `X_test` and at each of its points.

    Examples
    --------
    At its own inputs, a fit with p coefficients on n rows has a variance of σ²p/n.

    ```pycon
    >>> import bvlib
    >>> problem = bvlib.problems.sine(noise_sd=1.0)
    >>> X, _ = problem.sample(20, random_state=0)
    >>> round(bvlib.exact.least_squares(problem, X, X, degree=4).variance, 6)
    0.25

    ```
    """
    return ridge(problem, X_train, X_test, alpha=0.0, degree=degree, fit_intercept=fit_intercept)


def ridge(
    problem: Problem,
    X_train: Any,
    X_test: Any,
    *,
    alpha: float = 1.0,
    degree: int = 1,
    fit_intercept: bool = True,
) -> Terms:
    """The terms of ridge regression, given the training inputs.

    Parameters
    ----------
    problem
        Supplies the truth and the noise.
    X_train
        The fixed training inputs.
    X_test
        The points to average over.
    alpha
        The penalty, as in scikit-learn's `Ridge`. The intercept is not penalised.
    degree
        Fit on `PolynomialFeatures(degree)` of the inputs.
    fit_intercept
        Whether the model has a constant term.

    Returns
    -------
    Terms
        Bias², variance and noise, averaged over `X_test` and at each of its points.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> problem = bvlib.problems.sine()
    >>> X, _ = problem.sample(20, random_state=0)
    >>> bvlib.exact.ridge(problem, X, X, alpha=0.01, degree=5)
    Averaged over 20 test points
      bias²     0.0418
      variance  0.0146
      noise     0.09
      total     0.146

    ```
    """
    options.check_count("degree", degree, 1)
    options.check_flag("fit_intercept", fit_intercept)
    if not 0 <= alpha < np.inf:
        raise ValueError(f"alpha is {alpha!r}. Pass a number from 0 up.")
    expand = PolynomialFeatures(degree, include_bias=False).fit_transform
    X_train, X_test = _checked(problem, X_train, X_test)
    n_columns = comb(X_train.shape[1] + degree, degree)
    options.check_size(MAX_WEIGHTS, rows=len(X_train) + len(X_test), polynomial_terms=n_columns)
    train, test = expand(np.asarray(X_train)), expand(np.asarray(X_test))
    centre = train.mean(axis=0) if fit_intercept else 0.0
    U, s, Vt = np.linalg.svd(train - centre, full_matrices=False)
    kept = s > s[0] * max(train.shape) * np.finfo(np.float64).eps
    gain = np.divide(s, s**2 + alpha, out=np.zeros_like(s), where=kept)
    weights = ((test - centre) @ Vt.T * gain) @ U.T  # (points, training rows)
    if fit_intercept:
        weights += (1 - weights.sum(axis=1, keepdims=True)) / len(train)
    return _terms_of(problem, X_train, X_test, weights)


def knn(problem: Problem, X_train: Any, X_test: Any, *, n_neighbors: int = 5) -> Terms:
    """The terms of k-nearest-neighbour regression, given the training inputs.

    With constant noise the variance is σ²/k. The bias is the neighbours' mean truth less the
    truth at the point. Of rows at the same distance, the earlier counts as nearer.

    Returns
    -------
    Terms
        Bias², variance and noise, averaged over `X_test` and at each of its points.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> problem = bvlib.problems.sine(noise_sd=1.0)
    >>> X, _ = problem.sample(20, random_state=0)
    >>> round(bvlib.exact.knn(problem, X, [[0.5]], n_neighbors=4).variance, 6)
    0.25

    ```
    """
    options.check_count("n_neighbors", n_neighbors, 1)
    X_train, X_test = _checked(problem, X_train, X_test)
    if n_neighbors > len(X_train):
        raise ValueError(f"n_neighbors is {n_neighbors}. Use at most the {len(X_train)} rows.")
    nearest = cdist(X_test, X_train).argsort(axis=1, kind="stable")[:, :n_neighbors]
    weights = np.zeros((len(X_test), len(X_train)))
    np.put_along_axis(weights, nearest, 1 / n_neighbors, axis=1)
    return _terms_of(problem, X_train, X_test, weights)


def unique_share(n_rows: int) -> float:
    """The expected share of the rows that a bootstrap sample contains: 1 - (1 - 1/n)ⁿ.

    Returns
    -------
    float
        From 1, for one row, down to about 0.632.

    Examples
    --------
    ```pycon
    >>> import bvlib
    >>> [round(bvlib.exact.unique_share(n), 3) for n in (5, 10**6)]
    [0.672, 0.632]

    ```
    """
    options.check_count("n_rows", n_rows, 1, sys.maxsize)
    return 1.0 if n_rows == 1 else float(-np.expm1(n_rows * np.log1p(-1 / n_rows)))


def _checked(problem: Problem, X_train: Any, X_test: Any) -> tuple[Features, Features]:
    if not isinstance(problem, Problem):
        raise TypeError(f"problem is {problem!r}. The closed forms need a bvlib.Problem.")
    X_train = features.as_inputs("X_train", X_train)
    if X_train.shape[1] != (width := problem._n_features()):
        raise ValueError(f"X_train has shape {X_train.shape}. The problem has {width} features.")
    X_test = features.as_test_points(X_test, X_train)
    options.check_size(MAX_WEIGHTS, training_rows=len(X_train), test_points=len(X_test))
    return X_train, X_test


def _terms_of(problem: Problem, X_train: Features, X_test: Features, weights: Floats) -> Terms:
    """The terms of a prediction that is a weighted sum of the training targets."""
    loss = Squared()
    train_truth, train_noise = problem._moments(X_train, loss)
    truth, noise = problem._moments(X_test, loss)
    mean = weights @ train_truth
    variance = weights**2 @ train_noise
    bias2 = loss.divergence(truth, mean)
    return Terms.averaging(Pointwise(bias2, variance, noise, X_test, truth[:, 0], mean[:, 0]))
