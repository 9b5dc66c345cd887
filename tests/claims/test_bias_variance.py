"""What the chapters on bias and variance say must hold for seeds other than the page's."""

import importlib

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import bvlib
from scripts.figures import interval_coverage, second_descent, settling, u_curve, wavy_classes
from scripts.figures._polynomials import DEGREE, exact_weights, polynomial, solver_weights
from scripts.figures._sine import GRID, N_TRAIN, NOISE_SD, SINE
from scripts.figures._wavy import WAVY

over_seeds = pytest.mark.parametrize("seed", [1, 2])


def clearly_above(high, low, term):
    """Whether a term of one result exceeds another's by three standard errors of the gap."""
    gap = getattr(high, term) - getattr(low, term)
    return gap > 3 * np.hypot(getattr(high.se, term), getattr(low.se, term))


def agrees(result, term, expected):
    return abs(getattr(result, term) - expected) < 4 * getattr(result.se, term)


@over_seeds
@pytest.mark.parametrize(
    "script",
    ["random_fit", "two_ways", "descent_explorer", "ridge_explorer", "neighbours_explorer"],
)
def test_the_claims_in_a_quick_script_hold(script, seed):
    plt.switch_backend("agg")
    try:
        importlib.import_module(f"scripts.figures.{script}").make(seed)
    finally:
        plt.close("all")


@over_seeds
def test_polynomials_underfit_then_overfit_and_stop_settling(seed):
    line, parabola, cubic, quartic, wild = bvlib.sweep(
        polynomial(),
        SINE,
        param_name=DEGREE,
        param_range=[1, 2, 3, 4, 15],
        n_repeats=u_curve.N_REPEATS,
        X_test=GRID,
        random_state=seed,
    ).results
    assert clearly_above(line, cubic, "bias2")
    assert clearly_above(line, cubic, "total")
    assert clearly_above(parabola, line, "total")
    # A wild fit can only raise the quartic's mean, so its wide error bar is no doubt on this side.
    assert quartic.total > cubic.total + 3 * cubic.se.total
    assert all(result.reliable for result in (line, cubic, quartic))
    assert not wild.reliable
    assert wild.total > line.total > wild.median_error


@over_seeds
def test_the_best_k_is_not_where_bias_and_variance_cross(seed):
    sweep = bvlib.sweep(
        KNeighborsRegressor(),
        SINE,
        param_name="n_neighbors",
        param_range=range(1, 19),
        X_test=GRID,
        random_state=seed,
    )
    best = sweep[int(sweep.total.argmin())]
    assert clearly_above(sweep[0], best, "total")
    assert clearly_above(sweep[17], best, "total")
    assert best.variance > 3 * best.bias2


@over_seeds
def test_neighbours_make_a_u_on_the_diabetes_data(seed):
    few, some, many = bvlib.sweep_data(
        KNeighborsRegressor(),
        *load_diabetes(return_X_y=True),
        param_name="n_neighbors",
        param_range=[1, 20, 90],
        random_state=seed,
    ).results
    assert few.error > many.error > some.error
    assert few.variance > some.variance > many.variance
    assert abs(few.variance - few.error / 2) < 3 * few.se.variance


@over_seeds
def test_more_rows_cut_the_variance_of_a_line_and_leave_its_bias(seed):
    few, many = (
        bvlib.decompose(polynomial(1), SINE, n_train=n, X_test=GRID, random_state=seed)
        for n in (30, 300)
    )
    assert clearly_above(few, many, "variance")
    assert not clearly_above(few, many, "bias2")


@pytest.mark.parametrize("degree", [1, 4, 10, 15])
def test_the_weights_in_the_scripts_are_those_of_linear_regression(degree):
    X, y = SINE.sample(N_TRAIN, random_state=degree)
    expected = polynomial(degree).fit(X, y).predict(GRID)
    assert solver_weights(X.T, degree)[0] @ y == pytest.approx(expected, abs=1e-6)


@over_seeds
def test_exact_weights_match_the_closed_form_and_obey_the_bound_in_the_proof(seed):
    degree, start, width = 5, 0.2, 0.4
    x = np.random.default_rng(seed).uniform(start, start + width, N_TRAIN)
    squares = (exact_weights(x[None], degree)[0] ** 2).sum(axis=1)
    exact = bvlib.exact.least_squares(SINE, x, GRID, degree=degree)
    assert NOISE_SD**2 * squares == pytest.approx(exact.pointwise.variance, rel=1e-6)
    assert (squares >= ((GRID[:, 0] - x.min()) / np.ptp(x)) ** (2 * degree) / N_TRAIN).all()


@over_seeds
def test_the_solver_hides_most_of_the_variance_at_degree_15(seed):
    solver, exact = (
        settling.running_variance(weights, 15, 100 + seed)[-1]
        for weights in (solver_weights, exact_weights)
    )
    assert exact > 100 * solver


@over_seeds
def test_degree_15_settles_on_evenly_spaced_inputs(seed):
    even = SINE.with_fixed_inputs(np.linspace(0, 1, N_TRAIN))
    assert bvlib.decompose(polynomial(15), even, X_test=GRID, random_state=seed).reliable


@over_seeds
def test_importance_sampling_agrees_with_plain_simulation_where_that_settles(seed):
    variance, se = interval_coverage.true_variance(1, seed)
    plain = bvlib.decompose(polynomial(1), SINE, X_test=GRID, n_repeats=8000, random_state=seed)
    assert abs(variance - plain.variance) < 4 * np.hypot(se, plain.se.variance)


@over_seeds
def test_knn_has_variance_noise_over_k_on_fixed_inputs_and_more_on_random_ones(seed):
    fixed = SINE.with_fixed_inputs(SINE.sample(N_TRAIN, random_state=seed)[0])
    given, random = (
        bvlib.decompose(KNeighborsRegressor(5), problem, X_test=GRID, random_state=seed)
        for problem in (fixed, SINE)
    )
    assert agrees(given, "variance", NOISE_SD**2 / 5)
    assert clearly_above(random, given, "variance")


@over_seeds
def test_the_ridge_formulas_as_printed(seed):
    beta, x0, penalty = np.array([1.5, 0.5]), np.array([1.0, 0.0]), 2.0
    problem = bvlib.problems.linear(coef=beta, correlation=0.98)
    X, _ = problem.sample(N_TRAIN, random_state=seed)
    s, u = np.linalg.eigh(X.T @ X)
    bias = -np.sum(penalty * (x0 @ u) * (beta @ u) / (s + penalty))
    variance = np.sum(s * (x0 @ u) ** 2 / (s + penalty) ** 2)
    model = Ridge(penalty, fit_intercept=False)
    result = bvlib.decompose(model, problem.with_fixed_inputs(X), X_test=[x0], random_state=seed)
    assert agrees(result, "bias2", bias**2)
    assert agrees(result, "variance", variance)


@over_seeds
def test_the_two_accounts_of_zero_one_error_share_the_blame_differently(seed):
    result = bvlib.decompose(
        KNeighborsClassifier(63),
        WAVY,
        n_train=100,
        n_repeats=300,
        X_test=wavy_classes.GRID,
        random_state=seed,
    )
    at, other = result.pointwise, result.kohavi_wolpert
    q = 1 - at.mean_prediction[np.arange(len(at.X)), at.truth.argmax(axis=1)]
    assert at.total == pytest.approx(0.1 + 0.8 * q)
    assert at.noise == pytest.approx((1 - 2 * q) * 0.1)
    assert at.variance[at.bias2 == 1].mean() < 0
    assert result.bias2 - result.variance > 3 * (result.se.bias2 + result.se.variance)
    assert other.variance > other.bias2
    assert agrees(result, "measured_error", other.total)


@over_seeds
def test_double_descent_follows_its_formulas_and_ridge_removes_the_peak(seed):
    plain, ridge = second_descent.simulate(0, seed), second_descent.simulate(10, seed)
    for p in (5, 15, 45, 60):
        result = plain[second_descent.SIMULATED.index(p)]
        bias2, variance = second_descent.exact_terms(p)
        assert agrees(result, "variance", variance)
        assert agrees(result, "total", bias2 + variance + second_descent.NOISE)
    assert clearly_above(ridge[0], ridge[second_descent.SIMULATED.index(30)], "total")


def test_the_model_in_the_double_descent_script_is_scikit_learns():
    X, y = bvlib.problems.linear(coef=second_descent.BETA).sample(N_TRAIN, random_state=0)
    for p in (10, 50):
        for alpha, model in ((0, LinearRegression()), (10, Ridge(10))):
            theirs = model.set_params(fit_intercept=False).fit(X[:, :p], y)
            ours = second_descent.FirstFeatures(p, alpha).fit(X, y)
            assert ours.coef_ == pytest.approx(theirs.coef_)
