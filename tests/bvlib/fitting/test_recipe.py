"""The model that is fitted is the model that was given, and its own errors come through."""

import copy
import warnings

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMRegressor
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeRegressor
from xgboost import XGBClassifier

import bvlib
from bvlib._fitting.recipe import Recipe
from bvlib._inputs.dataset import Dataset

X, Y = bvlib.problems.friedman1().sample(600, random_state=0)
LABELS = 1 * (Y > 15)
DRAWN = bvlib.bootstrap_indices(600, random_state=0)[0]


class OwnError(Exception):
    pass


class Failing(GaussianNB):
    def fit(self, X, y):
        raise OwnError(y.dtype.kind)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_models_own_error_comes_as_it_is_with_a_note(n_jobs):
    with pytest.raises(ValueError, match="not in class_weight") as caught:
        bvlib.decompose_data(
            LogisticRegression(class_weight={0: 1, 1: 50}), X, LABELS + 1, n_jobs=n_jobs
        )
    assert type(caught.value) is ValueError
    assert "split 1 of 10" in caught.value.__notes__[0]


def test_a_fit_that_fails_is_not_tried_with_other_labels(run):
    with pytest.raises(OwnError, match=r"^U\nFailing\(\) failed on"):
        run(Failing(), X, np.array(["a", "b"])[LABELS])


@pytest.mark.parametrize("names", [[-1, 1], ["no", "yes"], [1, 2]])
def test_an_eval_set_is_recoded_with_the_labels(run, names):
    booster = XGBClassifier(n_estimators=6, max_depth=2, early_stopping_rounds=1, n_jobs=1)

    def figures(labels):
        params = {"eval_set": [(X[100:], labels[100:])], "verbose": False}
        return run(booster, X[:100], labels[:100], params=params)

    assert figures(np.array(names)[LABELS]) == pytest.approx(figures(LABELS))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *((name, "offset.*y / exposure") for name in ("base_margin", "model__init_score")),
        *((name, "as sample_weight") for name in ("sample_weight", "ridge__sample_weight")),
    ],
)
def test_offsets_and_weights_in_params_are_refused(run, name, message):
    with pytest.raises(ValueError, match=message):
        run(Ridge(), X, Y, params={name: np.ones(600)})


class Booster(RegressorMixin, BaseEstimator):
    """Like CatBoost, it hands out copies of its settings."""

    def __init__(self, cat_features=None, eval_fraction=None, probability=False):
        vars(self).update(
            cat_features=cat_features, eval_fraction=eval_fraction, probability=probability
        )

    def get_params(self, deep=True):
        return copy.deepcopy(super().get_params(deep))

    def fit(self, X, y):
        self.mean_ = len(self.cat_features or ())
        return self

    def predict(self, X):
        return np.full(len(X), self.mean_)


@pytest.mark.parametrize("wrap", [lambda model: model, make_pipeline])
def test_a_model_that_scikit_learn_cannot_clone(run, wrap):
    with pytest.raises(RuntimeError, match="Cannot clone"):
        clone(wrap(Booster([0, 1])))
    level = DummyRegressor(strategy="constant", constant=2)
    assert run(wrap(Booster([0, 1]).fit(X, -Y)), X, Y) == run(level, X, Y)


@pytest.mark.parametrize(
    ("member", "n_rows", "gets_copies"),
    [
        (HistGradientBoostingRegressor(max_iter=1), 10_000, True),
        (HistGradientBoostingRegressor(max_iter=1), 10_001, False),
        (HistGradientBoostingRegressor(max_iter=1, early_stopping=True), 200, False),
        (Booster(), 200, True),
        (Booster(eval_fraction=0.2), 200, False),
        (Booster(probability=True), 200, False),
    ],
)
def test_only_a_member_that_validates_on_its_own_rows_is_spared_copies(
    member, n_rows, gets_copies, monkeypatch
):
    seen, fit = [], type(member).fit
    monkeypatch.setattr(type(member), "fit", lambda m, X, y: seen.append(y) or fit(m, X, y))
    X, y = bvlib.problems.sine().sample(n_rows, random_state=0)
    (rows,) = bvlib.BaggedRegressor(member, 1, random_state=0).fit(X, y).estimators_samples_
    assert seen[0].tolist() == y[rows].tolist()
    assert (len(set(rows)) < len(rows)) == gets_copies


@pytest.mark.parametrize(
    "model",
    [
        LinearRegression(),
        *(GaussianNB(), BernoulliNB(), MultinomialNB()),
        *(Ridge(30, solver=solver) for solver in ("auto", "cholesky", "svd")),
        *(LogisticRegression(solver=solver) for solver in ("lbfgs", "newton-cholesky")),
        *(DecisionTreeRegressor(criterion=c, max_depth=3) for c in ("squared_error", "poisson")),
        DecisionTreeRegressor(ccp_alpha=0.3, min_weight_fraction_leaf=0.02, max_leaf_nodes=12),
        *(DecisionTreeClassifier(criterion=c, max_depth=3) for c in ("gini", "entropy")),
        ExtraTreeRegressor(max_depth=3),
    ],
)
@pytest.mark.unseeded  # a recipe seeds the global generator, which only the loop puts back
def test_counts_are_given_as_weights_where_they_equal_repeated_rows(model):
    is_classifier = hasattr(model, "predict_proba")
    recipe, data = Recipe(model), Dataset(X, LABELS if is_classifier else Y)
    assert len(recipe.training_set(data, DRAWN).y) < 600
    counted = recipe.fit(data, DRAWN, 0, None)
    repeated, method = (
        clone(counted).fit(X[DRAWN], data.y[DRAWN]),
        "predict" + "_proba" * is_classifier,
    )
    np.testing.assert_allclose(getattr(counted, method)(X), getattr(repeated, method)(X), atol=1e-8)


@pytest.mark.parametrize(
    ("model", "features"),
    [
        *((Ridge(solver=solver), X) for solver in ("sag", "saga", "lsqr")),
        *((LogisticRegression(solver=solver), X) for solver in ("saga", "liblinear")),
        (Ridge(), sparse.csr_array(X)),
        (DecisionTreeRegressor(), np.where(X < 0.1, np.nan, X)),
        (DecisionTreeRegressor(min_samples_leaf=2), X),
        (DecisionTreeRegressor(criterion="absolute_error"), X),
    ],
)
def test_every_other_model_gets_the_repeated_rows(model, features):
    assert len(Recipe(model).training_set(Dataset(features, LABELS), DRAWN).y) == 600


@pytest.mark.parametrize("row", [["1", "2", "3"], [1.0] * 11])
def test_rows_of_the_wrong_length_are_refused(row):
    model = bvlib.BaggedRegressor(n_estimators=2, random_state=0).fit(X.astype(str).tolist(), Y)
    with pytest.raises(ValueError, match="features"):
        model.predict([row])


@pytest.mark.parametrize(
    ("spoil", "message"), [(lambda p: 2 * p, "outside 0 to 1"), (lambda p: p[:, 1], "the shape")]
)
def test_what_are_not_probabilities_are_refused(spoil, message):
    class Spoilt(GaussianNB):
        def predict_proba(self, X):
            return spoil(super().predict_proba(X))

    with pytest.raises(bvlib.FitError, match=f"predict_proba gave.*{message}"):
        bvlib.decompose_data(Spoilt(), X, LABELS, loss="brier")
    with pytest.raises(bvlib.FitError, match=f"predict_proba gave.*{message}"):
        bvlib.BaggedClassifier(Spoilt(), random_state=0).fit(X, LABELS)


def test_single_precision_probabilities_are_clipped_as_in_scikit_learn():
    class Sure(GaussianNB):
        def predict_proba(self, X):
            return np.float32(np.c_[X[:, 3] < 0.5, X[:, 3] >= 0.5])

    found = bvlib.decompose_data(Sure(), X, LABELS, loss="log")
    assert found.error == pytest.approx(log_loss(LABELS, Sure().predict_proba(X)), rel=1e-5)
    assert "exactly 0" in found.doubts[0]


def test_a_sweep_that_an_alias_overrides_is_said_to_change_nothing():
    booster = LGBMRegressor(n_estimators=2, min_data_in_leaf=5, n_jobs=1, verbose=-1)
    options = {"param_name": "min_child_samples", "param_range": [2, 50], "n_repeats": 2}
    with pytest.warns(UserWarning, match="min_child_samples changed nothing"):
        bvlib.sweep_data(booster, X[:100], Y[:100], **options)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_warning_with_arguments_of_its_own_is_passed_on(n_jobs):
    class Old(Ridge):
        def fit(self, X, y):
            versions = {"current_sklearn_version": "2", "original_sklearn_version": "1"}
            warnings.warn(
                InconsistentVersionWarning(estimator_name="Old", **versions), stacklevel=1
            )
            return super().fit(X, y)

    with pytest.warns(InconsistentVersionWarning, match="estimator Old") as caught:
        bvlib.decompose_data(Old(), X, Y, n_repeats=2, n_jobs=n_jobs)
    assert len(caught) == 1


def test_a_text_column_that_the_model_cannot_take_gets_the_next_step(run):
    frame = pd.DataFrame({"x": X[:, 0], "kind": np.array(["u", "v"])[LABELS]})
    with pytest.raises(ValueError, match=r"OneHotEncoder\(\), \['kind'\]"):
        run(Ridge(), frame, Y)
