"""A metric of the user's own, against scikit-learn's on the same splits."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import bvlib
from bvlib import problems

pytestmark = pytest.mark.filterwarnings("error")
MAE = "neg_mean_absolute_error"
NUMBERS = problems.friedman1().sample(200, random_state=0)
TWO, THREE = (problems.blobs(n_classes=k, radius=1).sample(200, random_state=0) for k in (2, 3))
TEXT = TWO[0], np.array(["no", "yes"])[TWO[1]]


def splits_of(model, X, y, **options):
    """The splits of the whole fits, as a model of the same kind sees them."""
    number, splits = {row.tobytes(): i for i, row in enumerate(X)}, {}

    class Spy(DummyRegressor if y.dtype.kind == "f" else GaussianNB):
        def predict(self, X):
            test = [number[row.tobytes()] for row in X]
            splits[test[0]] = np.setdiff1d(np.arange(len(y)), test), np.array(test)
            return super().predict(X)

    bvlib.decompose_data(Spy(), X, y, **options)
    return list(splits.values())


def worst_miss(model, X, y):
    return -np.max(abs(model.predict(X) - y) * X[:, 0])


@pytest.mark.parametrize(
    ("model", "data", "scoring"),
    [
        *((Ridge(), NUMBERS, name) for name in (MAE, "r2")),
        (Ridge(), NUMBERS, worst_miss),
        (
            PoissonRegressor(),
            problems.counts().sample(200, random_state=0),
            "neg_mean_poisson_deviance",
        ),
        *((LogisticRegression(), TWO, name) for name in ("roc_auc", "f1", "neg_log_loss")),
        (KNeighborsClassifier(), TWO, "average_precision"),
        (DecisionTreeClassifier(max_depth=2, random_state=0), TEXT, "roc_auc"),
        (LinearSVC(random_state=0), TEXT, "roc_auc"),
        (GaussianNB(), TEXT, metrics.make_scorer(metrics.recall_score, pos_label="no")),
        (GaussianNB(), THREE, "roc_auc_ovr"),
        (LinearSVC(random_state=0), THREE, "top_k_accuracy"),
        (KNeighborsClassifier(), THREE, "balanced_accuracy"),
    ],
)
def test_the_score_is_scikit_learns_on_the_same_splits(model, data, scoring):
    plain = cross_val_score(model, *data, cv=splits_of(model, *data), scoring=scoring)
    found = bvlib.decompose_data(model, *data, scoring=scoring)
    assert found.score == pytest.approx(plain.mean())
    assert found.se.score == pytest.approx(plain.std(ddof=1) / np.sqrt(10))
    assert found.score_at(found.n_train) == pytest.approx(found.score)
    assert "and not of the score" in str(found)


@pytest.mark.parametrize("model", [KNeighborsClassifier(), LinearSVC(random_state=0)])
def test_a_score_leaves_the_split_as_it_was(model):
    scored, plain = (bvlib.decompose_data(model, *TEXT, scoring=s) for s in ("roc_auc", None))
    assert scored.variance == plain.variance


def test_groups_and_weights_reach_the_score():
    (X, y), weight, groups = TEXT, np.linspace(0.2, 3, 200), np.arange(200) % 40
    scores = []
    for train, test in splits_of(GaussianNB(), X, y, groups=groups):
        model = GaussianNB().fit(X[train], y[train], sample_weight=weight[train])
        chances = model.predict_proba(X[test])[:, 1]
        scores.append(metrics.roc_auc_score(y[test], chances, sample_weight=weight[test]))
    options = {"groups": groups, "sample_weight": weight, "scoring": "roc_auc"}
    assert bvlib.decompose_data(GaussianNB(), X, y, **options).score == pytest.approx(
        np.mean(scores)
    )


@pytest.mark.parametrize("n_rare", [2, 6])
@pytest.mark.parametrize(
    ("scoring", "metric", "method"),
    [("roc_auc", metrics.roc_auc_score, "decision_function"), ("f1", metrics.f1_score, "predict")],
)
def test_where_a_tenth_lacks_a_class_the_predictions_are_pooled(scoring, metric, method, n_rare):
    X, model = TWO[0], LogisticRegression(class_weight="balanced")
    y = 1 * (X[:, 0] >= np.sort(X[:, 0])[-n_rare])
    pooled = cross_val_predict(model, X, y, cv=splits_of(model, X, y), method=method)
    found = bvlib.decompose_data(model, X, y, scoring=scoring)
    assert found.score == pytest.approx(metric(y, pooled))
    assert np.isfinite(found.se.score)


def test_the_constant_suits_the_metric():
    X, y = NUMBERS[0], np.exp(NUMBERS[1] / 4)
    found = bvlib.decompose_data(Ridge(), X, y, scoring=MAE)
    assert found.baseline_score == pytest.approx(-np.mean(abs(y - np.median(y))))
    assert bvlib.decompose_data(GaussianNB(), *TWO, scoring="roc_auc").baseline_score == 0.5
    rare = 1 * (
        TWO[0][:, 0] >= np.sort(TWO[0][:, 0])[-40]
    )  # always calling it has a precision of 1/5
    found = bvlib.decompose_data(GaussianNB(), TWO[0], rare, scoring="f1")
    assert found.baseline_score == pytest.approx(1 / 3)


def test_squared_error_as_a_score_gives_the_forecasts_of_the_loss():
    found = bvlib.decompose_data(
        DecisionTreeRegressor(), *NUMBERS, scoring="neg_mean_squared_error"
    )
    assert (found.score, found.bagged_score) == pytest.approx((-found.error, -found.bagged_error))
    assert found.score_at(found.n_half) == pytest.approx(-found.half_error)
    assert found.score_at(2 * found.n_train) > found.score


def test_a_score_costs_no_further_fit():
    class Counted(GaussianNB):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    fits = []
    bvlib.decompose_data(Counted(), *TWO, scoring="roc_auc", n_repeats=2)
    assert len(fits) == 24


def test_a_comparison_is_paired_and_ranked_by_the_score():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 2))
    y = X[:, 0] + 20 * (rng.random(400) < 0.1)  # the mean and the median lie far apart
    median = DecisionTreeRegressor(criterion="absolute_error", max_depth=2, min_samples_leaf=20)
    models = {"line": LinearRegression(), "median": median}
    both = bvlib.compare_data(models, X, y, scoring=MAE)
    assert (both.best_value, both.error.argmin()) == ("median", 0)
    cv = splits_of(median, X, y)
    line, tree = (
        cross_val_score(
            clone(m).set_params(**({"random_state": 0} if m is median else {})),
            X,
            y,
            cv=cv,
            scoring=MAE,
        )
        for m in models.values()
    )
    assert both.excess_error == pytest.approx([np.mean(tree - line), 0])
    assert both.excess_error_se[0] == pytest.approx(np.std(tree - line, ddof=1) / np.sqrt(10))
    assert pd.DataFrame(both.to_dict())["bagged_score_se"].tolist() == both.se.bagged_score.tolist()
    assert both["line"]._estimate("bagged_score").text() in str(both)


def test_a_sweep_scores_each_value():
    options = {"param_name": "n_neighbors", "param_range": [1, 25], "scoring": "roc_auc"}
    swept = bvlib.sweep_data(KNeighborsClassifier(), *TWO, **options)
    alone = bvlib.decompose_data(KNeighborsClassifier(25), *TWO, scoring="roc_auc")
    assert (swept.best_value, swept.score[1]) == (25, pytest.approx(alone.score))


def test_a_ranking_without_probabilities_gets_no_forecast_for_bagging():
    found = bvlib.decompose_data(LinearSVC(), *TWO, scoring="roc_auc", n_repeats=2)
    assert np.isnan(found.bagged_score)
    assert "agging" not in str(found)


@pytest.mark.parametrize(
    ("model", "scoring", "message"),
    [
        (GaussianNB(), lambda model, X, y: model.theta_.sum(), "<lambda>, which cannot.*theta_"),
        (GaussianNB(), lambda model, X, y: model.predict(2 * X).mean(), "at other rows"),
        (LinearSVC(), "neg_log_loss", "neg_log_loss, which cannot.*predict_proba"),
        (GaussianNB(), "auc", "'auc' is not a valid"),
        (GaussianNB(), ["f1", "roc_auc"], "one name"),
    ],
)
def test_a_scorer_that_cannot_be_served_is_refused_before_any_fit(
    model, scoring, message, monkeypatch
):
    monkeypatch.setattr(type(model), "fit", lambda *_: pytest.fail("fitted"))
    with pytest.raises((ValueError, TypeError), match=message):
        bvlib.decompose_data(model, *TWO, scoring=scoring)


def test_a_metric_given_as_the_loss_points_to_scoring():
    with pytest.raises(ValueError, match='scoring="neg_mean_absolute_error"'):
        bvlib.decompose_data(Ridge(), *NUMBERS, loss="mae")
    with pytest.raises(ValueError, match="Pass scoring"):
        bvlib.decompose_data(Ridge(), *NUMBERS, n_repeats=2).score_at(200)


@pytest.mark.parametrize("wrap", [OneVsRestClassifier, lambda model: GridSearchCV(model, {}, cv=2)])
def test_a_wrapper_has_only_the_methods_of_the_model_inside(wrap):
    wrapped, plain = (
        bvlib.decompose_data(m, *TWO, scoring="roc_auc", n_repeats=2)
        for m in (wrap(GaussianNB()), GaussianNB())
    )
    assert wrapped.score == pytest.approx(plain.score)
    shares = (
        bvlib.BaggedClassifier(wrap(LinearSVC()), 2, random_state=0).fit(*TWO).predict_proba(TWO[0])
    )
    assert set(shares.round(6).flat) <= {0, 0.5, 1}


def test_between_classes_of_equal_size_the_constant_may_be_either():
    found = bvlib.decompose_data(
        GaussianNB(), TWO[0], np.random.default_rng(0).permutation(200) % 2, scoring="f1"
    )
    assert (found.baseline_score, found.beats_baseline) == (pytest.approx(2 / 3), False)


def test_labels_are_scored_even_if_a_class_is_never_held_out():
    y = np.where(np.arange(200) == 199, 2, TWO[1])
    found = bvlib.decompose_data(KNeighborsClassifier(), TWO[0], y, scoring="accuracy", n_repeats=3)
    assert found.score == pytest.approx(1 - found.error)


def test_a_sweep_that_moves_only_the_score_has_changed_something():
    y = TWO[0][:, 0] > 2
    options = {"param_name": "var_smoothing", "param_range": [1e4, 1e2], "n_repeats": 2}
    swept = bvlib.sweep_data(GaussianNB(), TWO[0], y, scoring="neg_log_loss", **options)
    assert (np.ptp(swept.error), swept.best_value) == (0, 1e2)
