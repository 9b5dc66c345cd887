import dataclasses
import tracemalloc

import numpy as np
import pytest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import bvlib
from bvlib import BaggedClassifier, BaggedRegressor, decompose, decompose_data, problems

SINE, BLOBS = problems.sine(), problems.blobs()
X, Y = SINE.sample(60, random_state=0)
LABELS = Y > 0


def with_problem(**changes):
    return lambda: decompose(Ridge(), dataclasses.replace(SINE, **changes))


def swept(name, values):
    return lambda: bvlib.sweep(make_pipeline(Ridge()), SINE, param_name=name, param_range=values)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: decompose(Ridge, SINE), r"the class Ridge. Pass an instance: Ridge\(\)"),
        (lambda: decompose_data(Ridge, X, Y), "the class Ridge"),
        (lambda: BaggedRegressor(Ridge).fit(X, Y), "the class Ridge"),
        (lambda: decompose("ridge", SINE), "fit and predict"),
        (lambda: decompose(Ridge(), problems.sine), "problem is a function"),
        (lambda: decompose(Ridge(), BLOBS), "Pair a regressor"),
        (lambda: decompose(LinearSVC(), SINE), "Pair a regressor"),
        (lambda: decompose(LinearSVC(), BLOBS, loss="brier"), "no predict_proba"),
        (lambda: decompose(Ridge(), SINE, loss="mse"), "loss is 'mse'"),
        (lambda: decompose_data(Ridge(), X, LABELS, loss="zero_one"), "Ridge is a regressor"),
        (lambda: decompose_data(LinearSVC(), X, LABELS, loss="squared"), "is a classifier"),
        (lambda: decompose_data(LinearSVC(), X, ["a"] * 60), "only the class 'a'"),
        (lambda: BaggedRegressor(LinearSVC()).fit(X, Y), "is a classifier"),
        (lambda: bvlib.compare_data([Ridge()], X, Y), "Pass a dict"),
        (lambda: bvlib.compare_data({"a": Ridge(), "b": LinearSVC()}, X, Y), "is a classifier"),
        (lambda: decompose(Ridge(), SINE, n_repeats=1), "n_repeats is 1.*at least 2"),
        (lambda: decompose_data(Ridge(), X, Y, n_repeats=1), "n_repeats is 1.*at least 2"),
        (lambda: decompose(Ridge(), SINE, n_train=2.5), "n_train is 2.5"),
        (lambda: decompose(Ridge(), SINE, random_state=-1), "random_state is -1"),
        (lambda: decompose(Ridge(), SINE, X_test=[[1, 2]]), r"X_test has shape \(1, 2\)"),
        (lambda: bvlib.bagging_curve(Ridge(), SINE, n_estimators=1), "n_estimators is 1"),
        (with_problem(truth=lambda X: np.c_[X, X]), r"truth returned shape \(30, 2\)"),
        (with_problem(truth=lambda X: np.inf + X), "truth returned NaN or infinity"),
        (with_problem(truth=3), "truth is 3"),
        (with_problem(noise_sd=-1), "noise_sd is -1"),
        (with_problem(noise_sd=lambda X: -X), "must not be negative"),
        (with_problem(draw_x=lambda rng, n: X), "n_train=60"),
        (lambda: dataclasses.replace(BLOBS, probabilities=np.abs).sample(9), "sum to 1"),
        (lambda: decompose_data(FrozenEstimator(Ridge().fit(X, Y)), X, Y), "never refitted"),
        (lambda: BaggedRegressor().fit(X, Y, np.ones(60)), "positional"),
        (swept("ridge__random_state", [1, 2]), "sets anew"),
        (swept("alpha", [1]), "ridge__alpha"),
        (swept("ridge__alpha", []), "empty"),
        (swept("ridge__alpha", 3), "param_range is 3"),
        (lambda: BaggedRegressor(sample_fraction=30).fit(X, Y), "sample_fraction is 30"),
        (lambda: BaggedRegressor().fit(X, Y).forecast_error(0), "n_estimators is 0"),
        (lambda: BaggedClassifier(voting="mean").fit(X, LABELS), "voting is 'mean'"),
        (
            lambda: BaggedClassifier(stratify=True).fit(X, LABELS, groups=[0, 1] * 30),
            "more than one class",
        ),
        (lambda: bvlib.exact.knn(SINE, X, X, n_neighbors=61), "n_neighbors is 61"),
        (lambda: bvlib.exact.ridge(SINE, X, X, alpha=-1), "alpha is -1"),
        (lambda: bvlib.exact.ridge(problems.friedman1(), X, X), "problem has 10 features"),
        (lambda: bvlib.exact.ridge(SINE, X, X, fit_intercept="no"), "fit_intercept is 'no'"),
        (lambda: BaggedRegressor(replace="False").fit(X, Y), "replace is 'False'"),
        (lambda: BaggedClassifier(stratify=LABELS).fit(X, LABELS), "stratify is array"),
        (lambda: decompose(Ridge(), SINE, X_test=[0.5, np.nan]), "X_test holds NaN"),
        (lambda: decompose(Ridge(), SINE, params=[1]), "params is a list"),
        (lambda: decompose(Ridge(), SINE, loss="poisson"), "Use a CountProblem"),
        (lambda: decompose_data(Ridge(), X, Y, loss="poisson"), "needs counts"),
        (lambda: decompose(Ridge(), problems.counts(), loss="poisson"), "predicted -"),
        (lambda: decompose_data(Ridge(), X, Y).error_at(10**4), "Pass numbers from 26 to"),
        (lambda: decompose_data(Ridge(), X, Y).by([1, 2]), "labels has 2"),
        (lambda: problems.linear(correlation=2), "correlation is 2"),
    ],
)
@pytest.mark.unseeded
def test_a_bad_option_is_refused_with_the_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


MANY_ROWS = SINE.sample(6000, random_state=0)


@pytest.mark.parametrize(
    "call",
    [
        lambda: decompose(Ridge(), SINE, n_train=10**7, n_repeats=10**7),
        lambda: decompose(Ridge(), problems.friedman1(), n_train=10**8),
        lambda: decompose(DecisionTreeClassifier(), BLOBS, n_repeats=200_000),
        lambda: bvlib.bagging_curve(Ridge(), SINE, n_estimators=10**5),
        lambda: BaggedRegressor(n_estimators=10**7).fit(X, Y),
        lambda: decompose_data(Ridge(), X, Y, n_repeats=10**6),
        lambda: decompose_data(Ridge(), *MANY_ROWS, scoring="r2", n_repeats=10_000),
        lambda: bvlib.bootstrap_indices(10**6, n_samples=10**6),
        lambda: SINE.sample(10**10),
        lambda: bvlib.exact.ridge(SINE, X, X, degree=10**7),
        lambda: bvlib.exact.knn(SINE, np.zeros(15_000), np.zeros(15_000)),
    ],
)
def test_a_huge_request_is_refused_before_anything_is_allocated(call):
    tracemalloc.start()
    with pytest.raises(ValueError, match="past the limit"):
        call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_training_sets_are_not_all_held_at_once():
    tracemalloc.start()
    decompose(Ridge(), SINE, n_train=5000, n_repeats=1000, X_test=[0.5])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000 * 1000 * 2 * 8 / 5


def test_predictions_are_not_all_held_at_once():
    tracemalloc.start()
    decompose(Ridge(), SINE, n_repeats=10_000, X_test=np.linspace(0, 1, 5000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000 * 5000 * 8 / 2
