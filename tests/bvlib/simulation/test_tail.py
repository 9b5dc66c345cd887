from itertools import cycle

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import bvlib
from bvlib._resampling.tail import tail_shape

SINE, GRID = bvlib.problems.sine(), np.linspace(0.05, 0.95, 50)


def polynomial(degree):
    return make_pipeline(PolynomialFeatures(degree), LinearRegression())


def run(degree, seed, n_repeats=2000):
    return bvlib.decompose(
        polynomial(degree), SINE, X_test=GRID, n_repeats=n_repeats, random_state=seed
    )


def true_variance(degree, n_sets=60_000):
    """Importance sampling, with the rare narrow designs made common. It does not use bvlib."""
    rng = np.random.default_rng(0)
    width = rng.beta(5, 1.3, (n_sets, 1))
    weight = (stats.beta.pdf(width, 29, 2) / stats.beta.pdf(width, 5, 1.3))[:, 0]
    inside = np.c_[np.zeros(n_sets), np.ones(n_sets), rng.random((n_sets, 28))]
    x = rng.random((n_sets, 1)) * (1 - width) + width * inside
    y = np.sin(2 * np.pi * x) + 0.3 * rng.standard_normal(x.shape)
    powers = np.arange(1, degree + 1)
    design = x[..., None] ** powers
    centre = design.mean(axis=1, keepdims=True)
    coef = np.linalg.pinv(design - centre, rcond=1e-6) @ (y - y.mean(1, keepdims=True))[..., None]
    fits = ((GRID[:, None] ** powers - centre) @ coef)[..., 0] + y.mean(1, keepdims=True)
    mean = np.average(fits, axis=0, weights=weight)
    return np.average(((fits - mean) ** 2).mean(axis=1), weights=weight)


@pytest.mark.parametrize("shape", [0.2, 0.7, 1.5])
def test_the_tail_fit_recovers_a_known_shape(shape):
    rng = np.random.default_rng(0)
    shapes = [
        tail_shape(stats.pareto.rvs(1 / shape, size=20_000, random_state=rng)) for _ in range(20)
    ]
    assert abs(np.mean(shapes) - shape) < 3.5 * stats.sem(shapes)


def test_degree_15_is_never_reliable_and_degree_1_always_is():
    for seed in range(10):
        assert run(1, seed).reliable
        assert not run(15, seed).reliable
        assert not run(15, seed, n_repeats=200).reliable


def assert_that_reliable_runs_cover(runs, truth, must_pass):
    """Where too few pass to judge their coverage, few of all the runs may pass and miss."""
    missed = [abs(r.variance - truth) >= 2 * r.se.variance for r in runs if r.reliable]
    assert len(missed) >= must_pass * len(runs)
    are_few = len(missed) < max(10, 0.05 * len(runs))
    assert sum(missed) <= (0.05 * len(runs) if are_few else 0.15 * len(missed))
    return len(missed) / len(runs)


@pytest.mark.slow
@pytest.mark.parametrize("degree", [3, 4, 5, 6])
def test_reliable_polynomials_cover_the_truth_at_each_degree(many_runs, degree):
    runs_of, truth = many_runs(polynomial(degree), SINE, 100_000, GRID), true_variance(degree)
    for n_repeats in (200, 2000):
        must_pass = 0.9 if degree < 4 and n_repeats == 2000 else 0
        passed = assert_that_reliable_runs_cover(runs_of(n_repeats), truth, must_pass)
        assert degree < 5 or passed <= 0.1


# A slope through the origin, from one row, has the variance σ² / x². Each family draws that
# variance from a distribution whose mean is known. Only the first had a part in the constants.
TAILS = [
    *(stats.invgamma(index) for index in (1.1, 1.3, 2, 8)),
    *(stats.lognorm(sigma) for sigma in (0.5, 1.5, 2, 3)),
    *(stats.weibull_min(power) for power in (0.2, 0.4)),
]


@pytest.mark.slow
@pytest.mark.parametrize("tail", TAILS, ids=lambda tail: f"{tail.dist.name}{tail.args}")
def test_reliable_slopes_cover_the_truth_at_each_weight_of_tail(many_runs, tail):
    inputs = cycle(tail.rvs((100_000, 1, 1), random_state=0) ** -0.5)
    problem = bvlib.Problem(lambda X: 0 * X[:, 0], lambda rng, n: next(inputs), 1)
    runs_of = many_runs(LinearRegression(fit_intercept=False), problem, 100_000, [1], n_train=1)
    is_light = tail.std() < 0.6 * tail.mean()
    for n_repeats in (200, 2000):
        assert_that_reliable_runs_cover(runs_of(n_repeats), tail.mean(), must_pass=0.7 * is_light)


def test_too_few_repeats_to_see_a_tail_are_not_reliable():
    assert not run(1, 0, n_repeats=24).reliable
