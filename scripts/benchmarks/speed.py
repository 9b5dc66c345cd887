"""The races: what is timed, and beside what."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import ensemble
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold, cross_val_score, validation_curve
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeRegressor

import bvlib
from scripts.benchmarks import peers
from scripts.benchmarks.race import Race

SINE, FRIEDMAN, BLOBS = bvlib.problems.sine(), bvlib.problems.friedman1(), bvlib.problems.blobs()
TEACHING = [
    ("sine", SINE, np.linspace(0.05, 0.95, 50)[:, None]),
    ("Friedman #1", FRIEDMAN, FRIEDMAN.sample(50, random_state=1)[0]),
]


def simulations() -> Iterator[Race]:
    grid, name = TEACHING[0][2], "polynomialfeatures__degree"
    ours: Callable[..., object]
    for degrees in ([1, 4, 15], [2, 5, 12]):
        models = [make_pipeline(PolynomialFeatures(d), LinearRegression()) for d in degrees]
        ours = partial(bvlib.sweep, models[0], SINE, param_name=name, param_range=degrees)
        loop = partial(peers.plain_loop, models, SINE, 30, 2000, grid)
        work = "Degrees {}, {} and {}, 2,000 repeats".format(*degrees)
        yield Race("simulation", work, partial(ours, X_test=grid), [loop])

    def one_by_one(n_jobs: int, models: list[Any] = models) -> None:
        for model in models:
            bvlib.decompose(model, SINE, X_test=grid, n_jobs=n_jobs)

    yield Race("simulation", "The same, in three calls of `decompose`", one_by_one, [loop])
    loop = partial(peers.plain_loop, models[:1], SINE, 30, 2000, grid)
    yield Race("simulation", "Degree 2 alone", partial(one_by_one, models=models[:1]), [loop])

    for title, problem, points in TEACHING:
        ks, options = range(1, 21), {"n_repeats": 1000, "X_test": points}
        model = KNeighborsRegressor()
        ours = partial(bvlib.sweep, model, problem, param_name="n_neighbors", param_range=ks)
        loop = partial(peers.plain_loop, [KNeighborsRegressor(k) for k in ks], problem, 30)
        work = f"k-NN for 20 values of k, {title}, 1,000 repeats"
        yield Race("simulation", work, partial(ours, **options), [partial(loop, **options)])

    for title, problem, points in TEACHING:
        ours = partial(bvlib.bagging_curve, DecisionTreeRegressor(), problem, X_test=points)
        refits = [ensemble.BaggingRegressor(n_estimators=size) for size in (1, 2, 5, 10, 20, 50)]
        loop = partial(peers.plain_loop, refits, problem, 30, 200, points)
        work = f"`bagging_curve`, 1 to 50 trees, {title}, 200 repeats"
        yield Race("simulation", work, ours, [loop])


def fast_paths_at_their_edges() -> Iterator[Race]:
    lattice = bvlib.Problem(FRIEDMAN.truth, lambda rng, n: rng.integers(3, size=(n, 5)), 1.0)
    cases: list[tuple[str, Any, Any, int, int]] = [
        (
            "500-NN, 100 classes",
            KNeighborsClassifier(500),
            bvlib.problems.blobs(n_classes=100),
            20_000,
            10,
        ),
        (
            "60-NN, 30 classes",
            KNeighborsClassifier(60),
            bvlib.problems.blobs(n_classes=30),
            80,
            200,
        ),
        ("5-NN, tied distances", KNeighborsRegressor(), lattice, 80, 200),
        ("Ridge", Ridge(), FRIEDMAN, 2000, 200),
        ("Ridge, 100 features", Ridge(), bvlib.problems.linear(coef=np.ones(100)), 200, 200),
        ("Least squares", LinearRegression(), FRIEDMAN, 50_000, 20),
    ]
    for name, model, problem, n_rows, n_repeats in cases:
        # A fast path takes exact types only, so an empty subclass goes through the plain loop.
        plain = type("Plain", (type(model),), {})(**model.get_params())
        ours, peer = (
            partial(bvlib.decompose, each, problem, n_train=n_rows, n_repeats=n_repeats)
            for each in (model, plain)
        )
        yield Race("edges", f"{name}, {n_rows:,} rows", ours, [peer], peers_take_n_jobs=True)


def _fit_and_predict(model: type, X: Any, y: Any, n_jobs: int, **options: Any) -> None:
    model(random_state=0, n_jobs=n_jobs, **options).fit(X, y).predict(X)


def _frame(problem: Any, n_rows: int) -> tuple[Any, Any]:
    X, y = problem.sample(n_rows, random_state=0)
    return pd.DataFrame(X).add_prefix("x"), pd.Series(y).map(
        "class {}".format
    ) if problem is BLOBS else y


def bagging() -> Iterator[Race]:
    wide = sparse.random(2000, 300, 0.03, "csr", random_state=0)
    cases: list[tuple[str, Any, tuple[Any, Any]]] = [
        *(
            (f"Trees, {n:,} rows", None, FRIEDMAN.sample(n, random_state=0))
            for n in (60, 1000, 20_000)
        ),
        *((f"Tree classifiers, frame of {n:,} rows", None, _frame(BLOBS, n)) for n in (60, 20_000)),
        ("Trees, 2,000 sparse rows", None, (wide, wide @ np.cos(np.arange(300)))),
        *((f"Ridge, frame of {n:,} rows", Ridge(), _frame(FRIEDMAN, n)) for n in (300, 50_000)),
        ("Extra trees, 300 rows", ExtraTreeRegressor(), FRIEDMAN.sample(300, random_state=0)),
        ("Naive Bayes, frame of 3,000 rows", GaussianNB(), _frame(BLOBS, 3000)),
        ("Discriminant, frame of 20,000 rows", LinearDiscriminantAnalysis(), _frame(BLOBS, 20_000)),
        ("Logistic regression, frame of 3,000 rows", LogisticRegression(), _frame(BLOBS, 3000)),
        (
            "Scaled k-NN, frame of 1,000 rows",
            make_pipeline(StandardScaler(), KNeighborsRegressor()),
            _frame(FRIEDMAN, 1000),
        ),
    ]
    for work, member, (X, y) in cases:
        fit = partial(_fit_and_predict, X=X, y=y, n_estimators=100)
        ours, theirs, forest = (
            bvlib.BaggedRegressor,
            ensemble.BaggingRegressor,
            ensemble.RandomForestRegressor,
        )
        if isinstance(y, pd.Series):
            ours, theirs, forest = (
                bvlib.BaggedClassifier,
                ensemble.BaggingClassifier,
                ensemble.RandomForestClassifier,
            )
        rivals = [partial(fit, theirs, estimator=member, oob_score=True)]
        rivals += [partial(fit, forest, max_features=None, oob_score=True)] * (member is None)
        yield Race(
            "bagging", work, partial(fit, ours, estimator=member), rivals, peers_take_n_jobs=True
        )


def real_data() -> Iterator[Race]:
    boosting = ensemble.GradientBoostingRegressor(n_estimators=30)
    cases: list[tuple[str, Any, Any, int]] = [
        *(("Tree", DecisionTreeRegressor(), FRIEDMAN, n) for n in (400, 4000, 20_000)),
        ("Tree classifier", DecisionTreeClassifier(), BLOBS, 400),
        ("Boosting", boosting, FRIEDMAN, 400),
        ("Support vectors", SVR(), FRIEDMAN, 1500),
        ("Logistic regression", LogisticRegression(), BLOBS, 400),
        ("Least squares", LinearRegression(), FRIEDMAN, 400),
        ("k-NN", KNeighborsRegressor(), FRIEDMAN, 4000),
    ]
    for name, model, problem, n_rows in cases:
        data = (model, *problem.sample(n_rows, random_state=0))
        ours, peer = partial(bvlib.decompose_data, *data), partial(peers.mlxtend, *data)
        yield Race("data", f"{name}, {n_rows:,} rows", ours, [peer])


def large_data() -> Iterator[Race]:
    booster = ensemble.HistGradientBoostingRegressor(max_iter=30, loss="poisson")
    cases: list[tuple[str, Any, Any, int, str | None]] = [
        ("Tree", DecisionTreeRegressor(), FRIEDMAN, 20_000, None),
        ("Tree classifier", DecisionTreeClassifier(), BLOBS, 70_000, None),
        ("Ridge", Ridge(), FRIEDMAN, 300_000, None),
        ("Logistic regression, log loss", LogisticRegression(), BLOBS, 30_000, "log"),
        ("Boosting, Poisson deviance", booster, bvlib.problems.counts(), 50_000, "poisson"),
    ]
    for name, model, problem, n_rows, loss in cases:
        data = (model, *_frame(problem, n_rows))
        ours, peer = (
            partial(bvlib.decompose_data, *data, loss=loss),
            partial(cross_val_score, *data, cv=10),
        )
        yield Race("large", f"{name}, {n_rows:,} rows", ours, [peer], peers_take_n_jobs=True)

    tree, groups = DecisionTreeRegressor(max_depth=10), np.arange(30_000) % 100
    data = (tree, *_frame(FRIEDMAN, 30_000))
    ours = partial(bvlib.decompose_data, *data, groups=groups)
    peer = partial(cross_val_score, *data, groups=groups, cv=GroupKFold(10))
    yield Race("large", "Tree, 30,000 rows in 100 groups", ours, [peer], peers_take_n_jobs=True)

    data = (DecisionTreeClassifier(max_depth=10), *_frame(BLOBS, 30_000))
    ours = partial(bvlib.decompose_data, *data, scoring="roc_auc_ovr")
    peer = partial(cross_val_score, *data, scoring="roc_auc_ovr", cv=10)
    yield Race("large", "Tree, scored by AUC, 30,000 rows", ours, [peer], peers_take_n_jobs=True)


def depth_sweeps() -> Iterator[Race]:
    depths: dict[str, Any] = {"param_name": "max_depth", "param_range": range(1, 13)}
    for n_rows in (400, 3000, 20_000):
        data = (DecisionTreeRegressor(), *FRIEDMAN.sample(n_rows, random_state=0))
        ours = partial(bvlib.sweep_data, *data, **depths)
        peer = partial(validation_curve, *data, cv=10, **depths)
        yield Race("depths", f"{n_rows:,} rows", ours, [peer], peers_take_n_jobs=True)


def races() -> Iterator[Race]:
    for group in (simulations, fast_paths_at_their_edges, bagging, real_data, large_data):
        yield from group()
    yield from depth_sweeps()
