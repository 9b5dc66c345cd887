"""Fast paths take exact types only, so an empty subclass goes through the plain loop."""

import io
import re
import sys
from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, RadiusNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeRegressor
from sklearn.utils import all_estimators
from tqdm import tqdm

import bvlib
from bvlib._fitting import linear, loop, neighbors, plain, scheduling, trees
from bvlib._fitting.arrays import BLIND_TO_NAMES


@pytest.fixture(autouse=True)
def never_steps_aside(request, monkeypatch):
    """Or else a wrong fast path would pass these tests, by way of the plain loop."""
    if "steps_aside" not in request.node.name:
        monkeypatch.setattr(loop._PathDiffersError, "__init__", lambda _: pytest.fail("it differs"))


SINE, FRIEDMAN, BLOBS = bvlib.problems.sine(), bvlib.problems.friedman1(), bvlib.problems.blobs()
ON_A_LATTICE = bvlib.Problem(lambda X: X[:, 0], lambda rng, n: rng.integers(4, size=(n, 2)), 1.0)
ALMOST_CONSTANT = bvlib.Problem(SINE.truth, lambda rng, n: 1 + 1e-15 * rng.random(n), 1.0)
CONSTANT = bvlib.Problem(SINE.truth, lambda rng, n: np.full((n, 2), rng.choice([0.1, 0.7])), 1.0)
COLLINEAR = bvlib.problems.linear(correlation=1.0)


def slow(estimator):
    if isinstance(estimator, Pipeline):
        return Pipeline([*estimator.steps[:-1], ("last", slow(estimator[-1]))])
    copy = clone(estimator)
    copy.__class__ = type("Plain", (type(estimator),), {})
    return copy


def polynomial(degree, *steps):
    return make_pipeline(PolynomialFeatures(degree), *steps)


@pytest.mark.parametrize(
    ("model", "problem", "options"),
    [
        *((polynomial(degree, LinearRegression()), SINE, {}) for degree in (0, 1, 4, 15)),
        (polynomial(8, LinearRegression(tol=1e-3)), SINE, {}),
        (polynomial(3, LinearRegression(fit_intercept=False)), SINE, {}),
        (polynomial(2, LinearRegression()), FRIEDMAN, {}),
        (polynomial(9, StandardScaler(), Ridge(0.01)), SINE, {}),
        (polynomial(3, StandardScaler(), Ridge(fit_intercept=False)), SINE, {}),
        (polynomial(3, StandardScaler(with_mean=False), Ridge(fit_intercept=False)), SINE, {}),
        (polynomial(12, Ridge(1e-12)), SINE, {}),
        (make_pipeline(StandardScaler(), Ridge()), ALMOST_CONSTANT, {}),
        (LinearRegression(), COLLINEAR, {}),
        (LinearRegression(), CONSTANT, {}),
        (polynomial(2, LinearRegression()), CONSTANT, {}),
        (KNeighborsClassifier(50), bvlib.problems.blobs(n_classes=40), {"n_train": 70}),
        (LinearRegression(positive=True), SINE, {}),
        (Ridge(3), FRIEDMAN, {"n_train": 5}),
        (Ridge(solver="sag"), SINE, {}),
        (KNeighborsRegressor(3), FRIEDMAN, {}),
        (KNeighborsRegressor(30), SINE, {}),
        (KNeighborsRegressor(4), FRIEDMAN, {"n_train": 200}),
        (KNeighborsRegressor(3), ON_A_LATTICE, {}),
        (KNeighborsRegressor(3, weights="distance"), SINE, {}),
        (KNeighborsRegressor(3, p=1), FRIEDMAN, {}),
        (KNeighborsClassifier(4), BLOBS, {}),
        (KNeighborsClassifier(4), BLOBS, {"loss": "brier", "n_train": 5}),
        (DecisionTreeRegressor(), FRIEDMAN, {}),
        (ExtraTreeRegressor(), FRIEDMAN, {}),
        (DecisionTreeRegressor(max_features=2, ccp_alpha=0.1), FRIEDMAN, {}),
        (DecisionTreeClassifier(class_weight="balanced"), BLOBS, {}),
        (DecisionTreeClassifier(max_depth=2), BLOBS, {"loss": "brier", "n_train": 4}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*ill-conditioned")
def test_fast_path_equals_the_plain_loop(model, problem, options):
    fast, loop = (
        bvlib.decompose(m, problem, n_repeats=25, **options) for m in (model, slow(model))
    )
    np.testing.assert_allclose(fast.fits, loop.fits, rtol=1e-7, atol=1e-8)


@pytest.mark.parametrize(
    ("model", "name", "values"),
    [
        (KNeighborsRegressor(), "n_neighbors", [7, 1, 20]),
        (Ridge(), "alpha", [0.1, 10]),
        (Ridge(), "fit_intercept", [True, False]),
        (polynomial(1, Ridge()), "polynomialfeatures__degree", [3, 1]),
        (DecisionTreeRegressor(), "max_depth", [1, None]),
    ],
)
def test_fast_sweeps_equal_the_plain_loop(model, name, values):
    X, y = SINE.sample(60, random_state=0)
    options = {"param_name": name, "param_range": values, "n_repeats": 4}
    fast, loop = (bvlib.sweep(m, SINE, **options) for m in (model, slow(model)))
    np.testing.assert_allclose(fast.total, loop.total)
    fast, loop = (bvlib.sweep_data(m, X, y, **options) for m in (model, slow(model)))
    np.testing.assert_allclose(fast.variance, loop.variance)


@pytest.mark.parametrize("last", [[LinearRegression()], [StandardScaler(), Ridge(0.1)]])
@pytest.mark.parametrize(
    ("settings", "problem", "n_train", "degrees"),
    [
        ({}, SINE, 30, [15, 0, 1, 4, 4]),
        ({}, SINE, 5, [2, 4, 7]),
        ({}, SINE, 30, [(2, 3), (1, 4), 2]),
        ({"include_bias": False}, SINE, 30, [1, 6]),
        ({"interaction_only": True}, COLLINEAR, 30, [1, 2, 3]),
        ({}, FRIEDMAN, 30, [1, 2, 3]),
        ({}, CONSTANT, 30, [1, 2]),
    ],
)
def test_degrees_that_share_a_factor_equal_the_plain_loop(
    last, settings, problem, n_train, degrees
):
    model = make_pipeline(PolynomialFeatures(**settings), *last)
    options = {"param_name": "polynomialfeatures__degree", "n_train": n_train, "n_repeats": 10}
    fast, loop = (
        bvlib.sweep(m, problem, param_range=degrees, **options) for m in (model, slow(model))
    )
    for ours, theirs in zip(fast.results, loop.results, strict=True):
        np.testing.assert_allclose(ours.fits, theirs.fits, rtol=1e-7, atol=1e-8)


@pytest.mark.parametrize(
    "model", [polynomial(15, LinearRegression()), KNeighborsRegressor(), DecisionTreeRegressor()]
)
def test_fast_paths_are_taken(model, monkeypatch):
    calls, fit = [], plain.Plain.fit
    monkeypatch.setattr(plain.Plain, "fit", lambda *args: calls.append(1) or fit(*args))
    bvlib.decompose(model, SINE, n_repeats=50)
    assert len(calls) <= 1


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize(
    ("model", "owner", "name"),
    [
        (Ridge(), linear._StackedFits, "predict"),
        (KNeighborsRegressor(), neighbors.Neighbors, "from_mean_target"),
        (DecisionTreeRegressor(), trees, "_means"),
    ],
)
def test_a_fast_path_that_differs_from_scikit_learn_steps_aside(
    model, owner, name, n_jobs, monkeypatch
):
    right = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: 1.001 * right(*args))
    with joblib.parallel_config("threading"):
        fast, own = (
            bvlib.decompose(m, SINE, n_repeats=9, n_jobs=n_jobs) for m in (model, slow(model))
        )
    np.testing.assert_array_equal(fast.fits, own.fits)


@pytest.mark.parametrize(
    ("tree", "problem", "loss", "n_grown"),
    [
        (DecisionTreeRegressor(min_samples_leaf=3), SINE, None, 1),
        (DecisionTreeRegressor(min_samples_leaf=15), FRIEDMAN, None, 1),
        (DecisionTreeClassifier(criterion="entropy", min_samples_leaf=25), BLOBS, "brier", 1),
        (DecisionTreeRegressor(ccp_alpha=0.01), SINE, None, 4),
        (DecisionTreeRegressor(max_leaf_nodes=5), SINE, None, 4),
    ],
)
def test_one_deep_tree_holds_every_depth_unless_it_is_pruned(
    tree, problem, loss, n_grown, monkeypatch
):
    grown, fit = [], trees.Trees.fit
    monkeypatch.setattr(trees.Trees, "fit", lambda *args: grown.append(1) or fit(*args))
    options = {
        "param_name": "max_depth",
        "param_range": [3, None, 1, 2],
        "n_repeats": 8,
        "loss": loss,
    }
    fast, own = (bvlib.sweep(m, problem, n_train=150, **options) for m in (tree, slow(tree)))
    assert len(grown) == 8 * n_grown
    for ours, theirs in zip(fast.results, own.results, strict=True):
        np.testing.assert_allclose(ours.fits, theirs.fits)


@pytest.mark.parametrize("model", [polynomial(3, Ridge()), KNeighborsRegressor()])
@pytest.mark.parametrize("dtype", ["float64", "float32", "Int64", "uint8"])
@pytest.mark.filterwarnings("ignore:.*ill-conditioned")
def test_frames_of_any_number_type_equal_the_plain_loop(model, dtype):
    X, y = SINE.sample(60, random_state=0)
    frame = pd.DataFrame((20 * np.c_[X, X[::-1]]).round(), columns=["a", "b"]).astype(dtype)
    for data in (frame, frame.to_numpy()):
        fast, loop = (bvlib.decompose_data(m, data, y, n_repeats=2) for m in (model, slow(model)))
        assert fast.variance == pytest.approx(loop.variance)


@pytest.mark.parametrize(
    ("member", "convert"),
    [
        (Ridge(), partial(pd.DataFrame, columns=list("abcdefghij"))),
        (make_pipeline(StandardScaler(), SVR()), partial(pd.DataFrame, columns=list("abcdefghij"))),
        (DecisionTreeRegressor(max_depth=3), partial(pd.DataFrame, columns=list("abcdefghij"))),
        (DecisionTreeRegressor(max_depth=3), sparse.csr_array),
        (
            make_pipeline(StandardScaler(), Ridge()).set_output(transform="pandas"),
            partial(pd.DataFrame, columns=list("abcdefghij")),
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_members_are_as_if_fitted_on_the_users_own_x(member, convert):
    X, y = FRIEDMAN.sample(600, random_state=0)
    X = convert(X)
    fast, loop = (
        bvlib.BaggedRegressor(m, 3, random_state=0).fit(X, y) for m in (member, slow(member))
    )
    np.testing.assert_allclose(fast.predict(X), loop.predict(X))
    np.testing.assert_allclose(fast.estimators_[0].predict(X), loop.estimators_[0].predict(X))
    assert fast.oob_error_ == pytest.approx(loop.oob_error_)


QUICK_CLASSIFIERS = [
    *(
        kind()
        for _, kind in all_estimators("classifier")
        if re.match(BLIND_TO_NAMES, kind.__module__)
    ),
    LogisticRegression(class_weight={"b": 5}),
    DummyClassifier(strategy="constant", constant="c"),
    RadiusNeighborsClassifier(outlier_label="c"),
    make_pipeline(LinearDiscriminantAnalysis(), GaussianNB()),
]


@pytest.mark.parametrize("member", QUICK_CLASSIFIERS, ids=repr)
@pytest.mark.filterwarnings("ignore")
def test_a_member_fitted_on_codes_is_the_one_that_the_labels_give(member):
    X, y = BLOBS.sample(90, random_state=0)
    X, labels = abs(X).round(1), np.array(["c", "a", "b"])[y]
    model = bvlib.BaggedClassifier(member, 2, random_state=0).fit(X, labels)
    ours, rows = model.estimators_[1], model.estimators_samples_[1]
    own = clone(ours).fit(X[rows], labels[rows])
    np.testing.assert_array_equal(ours.predict(X), own.predict(X))
    last = (each[-1] if isinstance(each, Pipeline) else each for each in (ours, own))
    assert len({re.sub(r"0x\w+", "", repr(vars(each))) for each in last}) == 1


@pytest.mark.unseeded  # SVR draws a seed that it never uses
def test_fits_are_plain_scikit_learn_fits_on_the_problems_samples():
    X, y = FRIEDMAN.sample(30, random_state=5)
    r = bvlib.decompose(SVR(), FRIEDMAN, n_repeats=2, random_state=5)
    np.testing.assert_array_equal(r.fits[0], SVR().fit(X, y).predict(r.pointwise.X))


@pytest.mark.parametrize("n_rows", [60, 600])
@pytest.mark.parametrize(
    "tree", [DecisionTreeRegressor(), DecisionTreeRegressor(min_samples_leaf=5)]
)
def test_bagged_trees_equal_trees_on_the_repeated_rows(tree, n_rows):
    X, y = SINE.sample(n_rows, random_state=0)
    model = bvlib.BaggedRegressor(tree, 3, random_state=0).fit(X, y)
    for member, rows in zip(model.estimators_, model.estimators_samples_, strict=True):
        np.testing.assert_allclose(
            member.predict(X), clone(member).fit(X[rows], y[rows]).predict(X)
        )


@pytest.mark.parametrize(
    ("bagged", "problem"), [(bvlib.BaggedRegressor, FRIEDMAN), (bvlib.BaggedClassifier, BLOBS)]
)
def test_large_bagged_trees_equal_trees_weighted_by_their_counts(bagged, problem):
    X, y = problem.sample(600, random_state=0)
    weight = np.random.default_rng(0).integers(1, 4, 600)
    model = bagged(n_estimators=3, random_state=0).fit(X, y, sample_weight=weight)
    for member, rows in zip(model.estimators_, model.estimators_samples_, strict=True):
        reference = clone(member).fit(X, y, sample_weight=weight * np.bincount(rows, minlength=600))
        np.testing.assert_allclose(member.predict(X), reference.predict(X))


@pytest.mark.parametrize("model", [Ridge(alpha=-1), DecisionTreeRegressor(max_depth=-1)])
def test_fast_paths_refuse_what_scikit_learn_refuses(model):
    with pytest.raises(ValueError, match="must be"):
        bvlib.decompose(model, SINE)


@pytest.mark.parametrize(("terminal", "bars"), [(True, 1), (False, 0)])
def test_only_an_outermost_interactive_run_has_a_delayed_progress_bar(monkeypatch, terminal, bars):
    made, stream = [], io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(scheduling, "tqdm", lambda **kw: made.append(tqdm(**kw)) or made[-1])
    bvlib.decompose(bvlib.BaggedRegressor(n_estimators=2), SINE, n_repeats=3)
    assert [(bar.n, bar.delay) for bar in made if hasattr(bar, "delay")] == [(3, 2)] * bars
