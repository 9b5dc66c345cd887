"""Models that are not fresh, not seeded in the usual way, or particular about their labels."""

import warnings
from functools import partial

import numpy as np
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor, early_stopping
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import GradientBoostingRegressor, VotingRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import (
    Lasso,
    LassoCV,
    LinearRegression,
    LogisticRegression,
    Ridge,
    RidgeCV,
)
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor, KNeighborsTransformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler, TargetEncoder
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier, XGBRegressor

import bvlib

FRIEDMAN = bvlib.problems.friedman1()
X, Y = FRIEDMAN.sample(80, random_state=0)
FIXED = bvlib.problems.friedman1(noise_sd=0).with_fixed_inputs(X)
SMALL = {"n_estimators": 3, "n_jobs": 1}
QUIET = {"verbose": -1, "min_child_samples": 3, **SMALL}


class CarriesOn:
    """Like a bare neural network: `fit` starts from the present weights."""

    def __init__(self, start=None):
        self.start, self.weights = start, start if start is None else np.full(10, start)

    def fit(self, X, y):
        now = np.zeros(10) if self.weights is None else self.weights
        self.weights = now + np.linalg.lstsq(X, y - X @ now)[0]
        return self

    def predict(self, X):
        return X @ self.weights


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (VotingRegressor([("old", FrozenEstimator(Ridge().fit(X, Y)))]), "FrozenEstimator"),
        (make_pipeline(FrozenEstimator(StandardScaler().fit(X)), Ridge()), "FrozenEstimator"),
        (make_pipeline(FunctionTransformer(SVR().fit(X, Y).predict), Ridge()), "SVR"),
        (make_pipeline(FunctionTransformer(partial(SVR.predict, SVR().fit(X, Y))), Ridge()), "SVR"),
        (CarriesOn().fit(X, Y), "CarriesOn"),
        (CarriesOn(0.0).fit(X, Y), "CarriesOn"),
    ],
)
def test_what_cloning_leaves_fitted_is_refused_by_name(model, name):
    for call in (
        lambda: bvlib.decompose_data(model, X, Y, loss="squared"),
        lambda: bvlib.decompose(model, FRIEDMAN),
        lambda: bvlib.BaggedRegressor(model).fit(X, Y),
    ):
        with pytest.raises(ValueError, match=f"{name} that is already fitted"):
            call()


@pytest.mark.parametrize("start", [None, 0.0])
def test_an_unfitted_model_that_cannot_be_cloned_starts_afresh(start):
    ours = bvlib.decompose_data(CarriesOn(start), X, Y, loss="squared")
    plain = bvlib.decompose_data(LinearRegression(fit_intercept=False), X, Y)
    assert ours.error == pytest.approx(plain.error)


def test_a_fitted_booster_is_reset(run):
    assert run(XGBRegressor(**SMALL).fit(X, -Y), X, Y) == run(XGBRegressor(**SMALL), X, Y)
    assert run(LGBMRegressor(**QUIET).fit(X, -Y), X, Y) == run(LGBMRegressor(**QUIET), X, Y)


@pytest.mark.parametrize(
    "model",
    [
        TransformedTargetRegressor(KNeighborsRegressor(metric="precomputed")),
        VotingRegressor([("kernel", SVR(kernel="precomputed"))]),
        GridSearchCV(SVR(), {"kernel": ["precomputed"]}),
    ],
)
def test_a_precomputed_matrix_is_refused_at_any_depth(run, model):
    with pytest.raises(ValueError, match="takes a precomputed matrix"):
        run(model, X @ X.T, Y)


def test_distances_computed_inside_a_pipeline_are_fine():
    model = make_pipeline(KNeighborsTransformer(), KNeighborsRegressor(metric="precomputed"))
    inside, plain = (
        bvlib.decompose_data(m, X, Y, n_repeats=2) for m in (model, KNeighborsRegressor())
    )
    assert inside.error == pytest.approx(plain.error)


class Unlisted(RegressorMixin, BaseEstimator):
    """Like CatBoost, it lists only the settings that were given."""

    def __init__(self, depth=None, random_seed=None):
        self.depth, self.random_seed = depth, random_seed

    def get_params(self, deep=True):
        return {name: value for name, value in vars(self).items() if value is not None}

    def set_params(self, **settings):
        vars(self).update(settings)
        return self

    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.full(len(X), np.random.default_rng(self.random_seed or 0).normal(self.depth or 0))


class OwnGenerator:
    def __init__(self):
        self.rng = np.random.default_rng(0)

    def fit(self, X, y):
        self.level = self.rng.normal()

    def predict(self, X):
        return np.full(len(X), self.level)


class GlobalGenerator(OwnGenerator):
    def fit(self, X, y):
        self.level = np.random.normal()  # noqa: NPY002


@pytest.mark.parametrize(
    "model", [Unlisted(), Unlisted(random_seed=3), OwnGenerator(), GlobalGenerator()]
)
def test_each_fit_has_its_own_seed_and_the_run_repeats(model):
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    first, again = (bvlib.decompose(model, FIXED, n_train=80, n_repeats=200) for _ in range(2))
    assert abs(first.variance - 1) < 3.5 * np.sqrt(2 / 200)
    assert first.variance == again.variance
    np.testing.assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002


@pytest.mark.parametrize(
    ("booster", "settings", "seed"),
    [
        (XGBRegressor, SMALL, "seed"),
        (LGBMRegressor, QUIET, "seed"),
        (LGBMRegressor, QUIET, "random_seed"),
        (LGBMRegressor, QUIET, "feature_fraction_seed"),
    ],
)
def test_a_boosters_seed_under_another_name(booster, settings, seed):
    named, plain = (
        bvlib.decompose(
            booster(colsample_bytree=0.3, **settings, **more), FIXED, n_train=80, n_repeats=60
        )
        for more in ({seed: 1}, {})
    )
    assert abs(named.variance - plain.variance) < 3.5 * np.hypot(
        named.se.variance, plain.se.variance
    )
    assert named.variance > plain.variance / 2  # with one seed for all, there would be none


@pytest.mark.parametrize(
    "member",
    [
        RidgeCV(),
        make_pipeline(StandardScaler(), LassoCV(alphas=3, cv=2)),
        GradientBoostingRegressor(n_estimators=3, n_iter_no_change=1, subsample=1.0, max_depth=1),
    ],
)
def test_a_member_that_splits_its_own_rows_gets_each_once(member, monkeypatch):
    seen, fit = [], type(member).fit
    monkeypatch.setattr(type(member), "fit", lambda m, X, y: seen.append(y) or fit(m, X, y))
    model = bvlib.BaggedRegressor(member, 2, random_state=0).fit(X, Y)
    drawn = bvlib.bootstrap_indices(80, n_samples=2, random_state=0)
    for y, rows, reported in zip(seen, drawn, model.estimators_samples_, strict=True):
        assert y.tolist() == Y[np.unique(rows)].tolist() == Y[reported].tolist()
    bvlib.bagging_curve(member, FRIEDMAN, n_estimators=2, n_repeats=2)
    assert all(len(set(y)) == len(y) for y in seen)


def test_an_eval_set_reaches_a_booster(run):
    contrary = {"eval_set": [(X, -Y)], "verbose": False}  # so the first round is the best
    stopped = run(XGBRegressor(early_stopping_rounds=1, n_jobs=1), X, Y, params=contrary)
    assert stopped[0] > 1.2 * run(XGBRegressor(n_estimators=10, n_jobs=1), X, Y)[0]


@pytest.mark.filterwarnings("ignore:.*eval_set")
def test_params_reach_a_simulation():
    params = {"eval_set": [(X, 30 - Y)], "callbacks": [early_stopping(1, verbose=False)]}
    stopped = bvlib.decompose(LGBMRegressor(**QUIET), FRIEDMAN, n_repeats=3, params=params)
    one_round = bvlib.decompose(LGBMRegressor(**QUIET | {"n_estimators": 1}), FRIEDMAN, n_repeats=3)
    assert stopped.total == pytest.approx(one_round.total)


@pytest.mark.filterwarnings("ignore:.*eval_set")
def test_an_eval_set_may_hold_a_class_that_a_training_set_lacks(run):
    labels = np.where(np.arange(80) == 0, "rare", np.where(X[:, 0] > 0.5, "high", "low"))
    assert run(LGBMClassifier(**QUIET), X, labels, params={"eval_set": [(X, labels)]})[0] < 0.25


def test_a_setting_that_fit_changes_in_place(run):
    tree = DecisionTreeClassifier(monotonic_cst=np.int8([1]))
    assert run(tree, X[:, :1], X[:, 0] > 0.5)[0] < 0.1
    assert tree.monotonic_cst.tolist() == [1]


@pytest.mark.parametrize("names", [[0, 1, 2], ["common", "rare", "usual"]])
@pytest.mark.parametrize(
    "make",
    [
        lambda names: XGBClassifier(**SMALL),
        lambda names: XGBClassifier(objective="multi:softprob", num_class=3, **SMALL),
        lambda names: LGBMClassifier(objective="multiclass", **QUIET),
        lambda names: LGBMClassifier(class_weight={names[1]: 5}, learning_rate=0.4, **QUIET),
        lambda names: LogisticRegression(alpha=0.01, class_weight={names[1]: 5}),
        lambda names: DecisionTreeClassifier(class_weight={names[1]: 5}),
        lambda names: OneVsRestClassifier(LGBMClassifier(learning_rate=0.4, **QUIET)),
        lambda names: GaussianNB(priors=[0.45, 0.1, 0.45]),
    ],
)
def test_a_rare_class_may_be_missing_from_a_training_set(run, make, names):
    codes = 2 * (X[:, 0] > 0.5)
    codes[0] = 1
    assert run(make(names), X[:, :1], np.array(names)[codes])[0] < 0.25


@pytest.mark.parametrize(
    "call",
    [lambda m, **o: bvlib.sweep(m, FRIEDMAN, **o), lambda m, **o: bvlib.sweep_data(m, X, Y, **o)],
)
def test_a_sweep_takes_what_a_booster_takes_and_refuses_a_misspelling(call):
    booster, options = LGBMRegressor(**QUIET), {"param_range": [2, 8], "n_repeats": 2}
    for model, name in [
        (booster, "max_bin"),
        (make_pipeline(booster), "lgbmregressor__max_bin"),
        (Unlisted(), "depth"),
    ]:
        assert len(call(model, param_name=name, **options)) == 2
        with pytest.raises(ValueError, match=f"param_name is '{name}x'"):
            call(model, param_name=f"{name}x", **options)


def test_each_distinct_warning_comes_once_with_its_count():
    with pytest.warns(UserWarning, match="Raised 24 times") as caught:
        bvlib.decompose_data(Lasso(1e-6, max_iter=1), X, Y, n_repeats=2)
    assert len(caught) == 1


def test_reseeding_causes_no_warning(run):
    with warnings.catch_warnings(action="error"):
        assert run(make_pipeline(TargetEncoder(), Ridge()), (5 * X[:, 3:5]).astype(int), Y)[0] > 0


def test_a_bad_last_model_is_named_before_the_others_are_measured():
    class Counted(Ridge):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    fits = []
    with pytest.raises(ValueError, match=r"(?s)alpha.*was 'typo'"):
        bvlib.compare_data({"a": Counted(), "b": Counted(), "typo": Ridge(-1)}, X, Y)
    assert len(fits) <= 2
