import dataclasses

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, ShuffleSplit
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeRegressor

import bvlib

SINE = bvlib.problems.sine()
GRID = np.linspace(0.05, 0.95, 50)[:, None]


def polynomial(degree):
    return make_pipeline(PolynomialFeatures(degree), LinearRegression())


@pytest.mark.parametrize(
    ("degree", "bias2", "bias2_rounding", "variance", "total"),
    [(1, 0.154, 5e-4, 0.020, 0.265), (4, 0.0025, 5e-5, 0.020, 0.112)],
)
def test_reference_rows(degree, bias2, bias2_rounding, variance, total):
    r = bvlib.decompose(polynomial(degree), SINE, X_test=GRID)
    assert abs(r.bias2 - bias2) < 3.5 * r.se.bias2 + bias2_rounding
    assert abs(r.variance - variance) < 3.5 * r.se.variance + 5e-4
    assert abs(r.total - total) < 3.5 * r.se.total + 5e-4
    assert r.noise == pytest.approx(0.09)
    assert 0 < abs(r.total - r.measured_error) < 3.5 * r.se.measured_error


def test_terms_equal_the_textbook_formulas_on_the_same_fits():
    r = bvlib.decompose(KNeighborsRegressor(), SINE, X_test=GRID, n_repeats=40)
    truth = np.sin(2 * np.pi * GRID[:, 0])
    variance = r.fits.var(axis=0, ddof=1)
    errors = ((r.fits - truth) ** 2).mean(axis=1) + 0.09
    np.testing.assert_allclose(r.pointwise.variance, variance)
    np.testing.assert_allclose(r.pointwise.bias2, (r.fits.mean(0) - truth) ** 2 - variance / 40)
    assert r.total == pytest.approx(errors.mean())
    assert r.median_error == pytest.approx(np.median(errors))
    worst = r.tail_shape * (1 + 5 / np.sqrt(8))
    widening = max(1, worst / (1 - worst))
    hidden = np.sqrt(widening**2 - 1) * stats.sem(
        ((r.fits - r.fits.mean(0)) ** 2).mean(1) * 40 / 39
    )
    assert r.se.total == pytest.approx(np.hypot(stats.sem(errors), hidden))


def test_bias2_has_no_overshoot_with_few_repeats():
    problem = bvlib.problems.linear()
    runs = [
        bvlib.decompose(LinearRegression(), problem, n_repeats=3, X_test=[[1, 1]], random_state=s)
        for s in range(300)
    ]
    bias2 = np.array([r.bias2 for r in runs])
    overshoot = np.mean([r.variance for r in runs]) / 3
    assert abs(bias2.mean()) < 3.5 * stats.sem(bias2) < overshoot
    assert "~0" in repr(bvlib.decompose(LinearRegression(), problem, X_test=[[1, 1]]))


@pytest.mark.parametrize(
    ("model", "closed_form", "options"),
    [
        (polynomial(2), bvlib.exact.least_squares, {"degree": 2}),
        (Ridge(alpha=2.0), bvlib.exact.ridge, {"alpha": 2.0}),
    ],
)
@pytest.mark.slow
def test_intervals_cover_the_exact_terms_on_a_fixed_design(many_runs, model, closed_form, options):
    X, points = SINE.sample(20, random_state=0)[0], GRID[::7]
    exact = closed_form(SINE, X, points, **options)
    fixed = SINE.with_fixed_inputs(X)
    covered = []
    # Over 800 runs, 92% and 98% are over three standard errors from 95%.
    for r in many_runs(model, fixed, 800 * 200, points, n_train=20)(200):
        covered.append(
            [
                abs(r.variance - exact.variance) < 1.96 * r.se.variance,
                abs(r.bias2 - exact.bias2) < 1.96 * r.se.bias2,
                abs(r.measured_error - exact.total) < 1.96 * r.se.measured_error,
            ]
        )
    assert all(0.92 <= share <= 0.98 for share in np.mean(covered, axis=0))


def test_errors_allow_for_test_points_that_were_drawn():
    # The mean of 30 targets: bias² is the variance of the sine, 1/2, over the whole population.
    runs = [
        bvlib.decompose(Ridge(alpha=1e12), SINE, n_repeats=100, random_state=s) for s in range(200)
    ]
    z = np.array([(r.bias2 - 0.5) / r.se.bias2 for r in runs])
    assert abs(z.std() - 1) < 3.5 / np.sqrt(2 * len(z))


def test_a_fixed_design_is_its_own_default_test_set():
    X = GRID[::5]
    r = bvlib.decompose(LinearRegression(), SINE.with_fixed_inputs(X), n_train=10)
    same = bvlib.decompose(LinearRegression(), SINE.with_fixed_inputs(X), n_train=10, X_test=X)
    assert r.se == same.se
    assert abs(r.variance - 0.09 * 2 / 10) < 3.5 * r.se.variance


def test_noise_may_depend_on_x():
    problem = dataclasses.replace(SINE, noise_sd=lambda X: X[:, 0])
    r = bvlib.decompose(KNeighborsRegressor(), problem)
    np.testing.assert_allclose(r.pointwise.noise, r.pointwise.X[:, 0] ** 2)
    assert r.se.noise == pytest.approx(stats.sem(r.pointwise.noise))
    assert abs(r.total - r.measured_error) < 3.5 * r.se.measured_error


def test_scikit_learns_tree_versus_bagging_example():
    # The published figures come from 50 repeats and 1,000 points, so most of the error is theirs.
    problem = bvlib.problems.two_bumps()
    options = {"n_train": 50, "n_repeats": 400, "X_test": problem.sample(1000, random_state=1)[0]}
    tree = bvlib.decompose(DecisionTreeRegressor(), problem, **options)
    bagged = bvlib.decompose(bvlib.BaggedRegressor(n_estimators=10), problem, **options)
    theirs_too = np.sqrt(1 + 400 / 50)
    for r, error, variance in ((tree, 0.0255, 0.0152), (bagged, 0.0196, 0.0092)):
        assert abs(r.total - error) < 3 * theirs_too * r.se.total
        assert abs(r.variance - variance) < 3 * theirs_too * r.se.variance
    assert bagged.variance < tree.variance - 3 * tree.se.variance


def test_sweep_is_decompose_on_the_same_training_sets():
    options = {"n_repeats": 60, "X_test": GRID}
    s = bvlib.sweep(Ridge(), SINE, param_name="alpha", param_range=np.array([9, 0.1]), **options)
    alone = bvlib.decompose(Ridge(alpha=0.1), SINE, **options)
    assert s.variance[1] == pytest.approx(alone.variance)
    assert s.se.bias2[1] == pytest.approx(alone.se.bias2)
    assert s[1].measured_error == pytest.approx(alone.measured_error)
    assert (s.best_value, len(s)) == (0.1, 2)


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(RandomForestRegressor(2, random_state=3)),
        GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [1, 2, 3]}, cv=ShuffleSplit(1)),
        DecisionTreeRegressor(splitter="random"),
        GridSearchCV(make_pipeline(Ridge()), {"ridge": [RandomForestRegressor(1)]}, cv=2),
    ],
)
def test_a_learners_own_randomness_is_seeded_and_counts_as_variance(model):
    fixed = bvlib.problems.sine(noise_sd=0).with_fixed_inputs(GRID[::2] ** 2)
    first, again, other = (
        bvlib.decompose(model, fixed, n_train=25, n_repeats=12, X_test=GRID, random_state=seed)
        for seed in (1, 1, 2)
    )
    assert first.variance == again.variance != other.variance
    assert first.variance > 1e-6


@pytest.mark.parametrize("make_seed", [np.random.default_rng, np.random.RandomState, np.int64])
def test_every_kind_of_seed_repeats(make_seed):
    a, b, c = (SINE.sample(5, random_state=make_seed(seed))[1] for seed in (1, 1, 2))
    assert a.tolist() == b.tolist() != c.tolist()


def test_threads_take_turns_at_a_draw_that_reuses_its_array():
    reused = np.empty((300, 4))
    problem = bvlib.Problem(SINE.truth, lambda rng, n: rng.random(out=reused), 0.3)
    one, two = (bvlib.decompose(Ridge(), problem, n_train=300, n_jobs=n) for n in (1, 2))
    assert one.variance == two.variance


def test_a_problem_may_draw_frames():
    problem = bvlib.Problem(
        lambda X: np.sin(2 * np.pi * X["x"]), lambda rng, n: pd.DataFrame({"x": rng.random(n)}), 0.3
    )
    expected = bvlib.decompose(Ridge(), SINE, n_repeats=5, X_test=GRID).total
    for points in (GRID, pd.DataFrame({"x": GRID[:, 0]})):
        r = bvlib.decompose(Ridge(), problem, n_repeats=5, X_test=points)
        assert r.total == pytest.approx(expected)


@pytest.mark.parametrize("points", [GRID[:, 0], GRID.tolist(), pd.DataFrame(GRID, columns=["x"])])
def test_test_points_in_another_form(points):
    expected = bvlib.decompose(Ridge(), SINE, n_repeats=5, X_test=GRID).total
    assert bvlib.decompose(Ridge(), SINE, n_repeats=5, X_test=points).total == expected


@settings(max_examples=25, deadline=None, derandomize=True)
@given(scale=st.floats(1e-6, 1e6), shift=st.floats(-100, 100), seed=st.integers(0, 1000))
def test_terms_scale_with_the_square_of_the_target(scale, shift, seed):
    moved = bvlib.Problem(lambda X: scale * (SINE.truth(X) + shift), SINE.draw_x, 0.3 * scale)
    a, b = (
        bvlib.decompose(polynomial(3), problem, n_repeats=30, X_test=GRID, random_state=seed)
        for problem in (SINE, moved)
    )
    for term in ("bias2", "variance", "noise", "measured_error"):
        assert getattr(b, term) / scale**2 == pytest.approx(getattr(a, term), rel=1e-6)
    assert a.reliable == b.reliable


def test_a_constant_model_has_no_variance_and_is_reliable():
    r = bvlib.decompose(DummyRegressor(strategy="constant", constant=0.1), SINE, n_repeats=30)
    assert r.variance < 1e-30
    assert r.reliable
