import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import bvlib

GRID = np.linspace(0.05, 0.95, 20)
FLAT = bvlib.Problem(lambda X: 0 * X[:, 0], lambda rng, n: rng.random((n, 1)), 1.0)
SAMPLE_MEAN = Ridge(alpha=1e15)  # no slope is left, and it has a fast path


def test_bagging_the_sample_mean_gains_nothing_and_the_errors_are_honest():
    n, options = 5, {"n_estimators": 4, "n_repeats": 100, "X_test": [0.5]}
    curves = [
        bvlib.bagging_curve(SAMPLE_MEAN, FLAT, n_train=n, random_state=seed, **options)
        for seed in range(150)
    ]
    for name, truth in (("rho", n / (2 * n - 1)), ("floor", 1 / n), ("member_variance", 9 / 25)):
        values = [getattr(curve, name) for curve in curves]
        claimed_se = np.mean([getattr(curve.se, name) for curve in curves])
        assert abs(np.mean(values) - truth) < 3.5 * stats.sem(values)
        assert abs(claimed_se / np.std(values) - 1) < 3.5 / np.sqrt(2 * len(curves))


def test_the_floor_is_unbiased_with_two_members_and_three_repeats():
    options = {"n_train": 5, "n_estimators": 2, "n_repeats": 3, "X_test": [0.5]}
    floors = [
        bvlib.bagging_curve(SAMPLE_MEAN, FLAT, random_state=seed, **options).floor
        for seed in range(250)
    ]
    # Dividing by the number of repeats, and not by one less, would lower it by about 0.09.
    assert abs(np.mean(floors) - 1 / 5) < 3.5 * stats.sem(floors) < 0.09


def test_subsamples_of_half_the_rows_correlate_by_a_half():
    c = bvlib.bagging_curve(SAMPLE_MEAN, FLAT, X_test=[0.5], sample_fraction=0.5, replace=False)
    assert abs(c.rho - 0.5) < 3.5 * c.se.rho


@pytest.mark.parametrize(
    ("tree", "problem", "points"),
    [
        (DecisionTreeRegressor(), bvlib.problems.sine(), GRID),
        (DecisionTreeClassifier(), bvlib.problems.blobs(), np.c_[GRID, -GRID]),
    ],
)
def test_the_measured_curve_follows_the_formula(tree, problem, points):
    c = bvlib.bagging_curve(tree, problem, n_estimators=15, X_test=points)
    formula = c.rho * c.member_variance + (1 - c.rho) * c.member_variance / c.n_estimators
    np.testing.assert_allclose(c.predicted_variance, formula)
    assert (np.abs(c.variance - formula) < 3.5 * c.se.variance).all()
    assert c.variance[-1] > 3 * c.member_variance / 15


def test_the_curve_agrees_with_the_bagged_estimator_and_the_single_fit():
    tree, sine = DecisionTreeRegressor(), bvlib.problems.sine()
    c = bvlib.bagging_curve(tree, sine, n_estimators=5, X_test=GRID)
    bagged = bvlib.decompose(bvlib.BaggedRegressor(tree, 3), sine, n_repeats=200, X_test=GRID)
    assert abs(c.total[2] - bagged.total) < 3.5 * bagged.se.total
    assert c.single.total == bvlib.decompose(tree, sine, n_repeats=200, X_test=GRID).total
