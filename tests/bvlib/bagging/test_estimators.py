import pickle

import numpy as np
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import bvlib
from bvlib import BaggedClassifier, BaggedRegressor, problems

X, Y = problems.friedman1().sample(60, random_state=0)
BLOBS, LABELS = problems.blobs().sample(60, random_state=0)
WEIGHTS_ARE_NOT_REPEATS = "a row of weight 2 is drawn as one row, and two copies are drawn apart"


@parametrize_with_checks(
    [
        BaggedRegressor(n_estimators=5),
        BaggedClassifier(n_estimators=5),
        BaggedClassifier(n_estimators=5, voting="soft", stratify=True),
    ],
    expected_failed_checks=lambda _: {
        f"check_sample_weight_equivalence_on_{form}_data": WEIGHTS_ARE_NOT_REPEATS
        for form in ("dense", "sparse")
    },
)
@pytest.mark.unseeded
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)


def test_pipeline_grid_search_and_pickle():
    pipeline = make_pipeline(StandardScaler(), BaggedRegressor(Ridge(), 4, random_state=0))
    grid = {"baggedregressor__estimator__alpha": [1e6, 1]}
    search = GridSearchCV(pipeline, grid, cv=2).fit(X, Y)
    restored = pickle.loads(pickle.dumps(search.best_estimator_))
    assert restored[-1].estimator.alpha == 1
    np.testing.assert_array_equal(restored.predict(X), search.predict(X))
    assert restored[-1].forecast_error(9) == search.best_estimator_[-1].forecast_error(9)


def out_of_bag_table(model, predict):
    """Each member's predictions, NaN where it saw the row."""
    table = np.array([predict(member) for member in model.estimators_], dtype=float)
    for predictions, rows in zip(table, model.estimators_samples_, strict=True):
        predictions[rows] = np.nan
    return np.ma.masked_invalid(table)


def test_out_of_bag_figures_by_hand():
    weight = np.random.default_rng(0).random(60)
    model = BaggedRegressor(n_estimators=4, random_state=0).fit(X, Y, sample_weight=weight)
    table = out_of_bag_table(model, lambda member: member.predict(X))
    votes, mean = table.count(axis=0), table.mean(axis=0)
    w = np.ma.average(table.var(axis=0, ddof=1), weights=weight)
    limit = np.ma.average((mean - Y) ** 2 - w / votes.clip(min=1), weights=weight)
    assert (votes == 0).any()
    np.testing.assert_array_equal(model.oob_votes_, votes)
    np.testing.assert_allclose(model.oob_prediction_, mean.filled(np.nan))
    member_errors = np.ma.average((table - Y) ** 2, axis=1, weights=weight)
    np.testing.assert_allclose(model.oob_member_errors_, member_errors)
    assert model.oob_error_ == pytest.approx(limit + w / 4)
    assert model.forecast_error([1, np.inf]) == pytest.approx([limit + w, limit])
    needed = model.members_needed(0.02)
    assert model.forecast_error(needed) <= 1.02 * limit < model.forecast_error(needed - 1)
    np.testing.assert_allclose(
        model.predict(X), np.mean([m.predict(X) for m in model.estimators_], 0)
    )


@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_classifier_votes_by_hand(voting):
    def vote(member):
        soft = member.predict_proba(BLOBS)
        return soft if voting == "soft" else np.eye(3)[soft.argmax(axis=1)]

    model = BaggedClassifier(DecisionTreeClassifier(max_depth=2), 5, voting=voting, random_state=0)
    model.fit(BLOBS, LABELS)
    table = out_of_bag_table(model, vote)
    left_out, same_class = ~table.mask[..., 0], LABELS[:, None] == LABELS
    weights = np.broadcast_to(1 / (1 * left_out @ same_class).clip(min=1)[..., None], table.shape)
    shares, voted = np.ma.average(table, axis=0, weights=weights), model.oob_votes_ > 0
    np.testing.assert_allclose(
        model.predict_proba(BLOBS), np.mean([*map(vote, model.estimators_)], 0)
    )
    np.testing.assert_allclose(model.oob_proba_, shares.filled(np.nan))
    np.testing.assert_array_equal(np.isnan(model.oob_prediction_), ~voted)
    called = shares[voted, model.oob_prediction_[voted].astype(int)]
    np.testing.assert_allclose(called, shares[voted].max(axis=1))
    wrong = np.ma.array(table.argmax(axis=2) != LABELS, mask=table.mask[..., 0])
    np.testing.assert_allclose(model.oob_member_errors_, wrong.mean(axis=1))


@pytest.mark.slow
def test_out_of_bag_error_and_forecast_are_within_5_percent_of_the_test_error():
    problem, estimates, errors = problems.friedman2(), [], []
    for seed in range(100):
        data = problem.sample(200, random_state=seed)
        X_test = problem.sample(300, random_state=1000 + seed)[0]
        models = [
            BaggedRegressor(None, size, random_state=seed).fit(*data) for size in (5, 10, 25, 50)
        ]
        estimates.append([m.oob_error_ for m in models[:3]] + [models[1].forecast_error(50)])
        errors.append([np.mean((m.predict(X_test) - problem.truth(X_test)) ** 2) for m in models])
    ratio = np.mean(estimates, axis=0) / (np.mean(errors, axis=0) + problem.noise_sd**2)
    np.testing.assert_allclose(ratio, 1, atol=0.05)


def test_by_default_the_members_probabilities_are_averaged_where_they_have_them():
    tree = DecisionTreeClassifier(max_depth=2)
    for member, voting in (tree, "soft"), (RidgeClassifier(), "hard"):
        default, told = (
            BaggedClassifier(member, 7, random_state=0, **o) for o in ({}, {"voting": voting})
        )
        assert default.fit(BLOBS, LABELS).oob_error_ == told.fit(BLOBS, LABELS).oob_error_
        np.testing.assert_array_equal(default.predict_proba(BLOBS), told.predict_proba(BLOBS))
        np.testing.assert_array_equal(default.predict(BLOBS), told.predict(BLOBS))


class Eager(LogisticRegression):
    def predict(self, X):
        return 1 * (self.predict_proba(X)[:, 1] > 0.1)


@pytest.mark.parametrize(
    "member",
    [
        Eager(),
        FixedThresholdClassifier(LogisticRegression(), threshold=0.1),
        make_pipeline(
            StandardScaler(), FixedThresholdClassifier(LogisticRegression(), threshold=0.1)
        ),
    ],
)
def test_a_members_own_threshold_survives(member):
    X, y = problems.blobs(n_classes=2, radius=0.7).sample(200, random_state=0)
    default, hard, soft = (
        BaggedClassifier(member, 7, voting=voting, random_state=0).fit(X, y)
        for voting in ("auto", "hard", "soft")
    )
    assert default.predict(X).mean() > soft.predict(X).mean() + 0.2
    np.testing.assert_array_equal(default.predict(X), hard.predict(X))
    np.testing.assert_array_equal(default.oob_prediction_, hard.oob_prediction_)
    np.testing.assert_array_equal(default.predict_proba(X), soft.predict_proba(X))
    assert (default.oob_error_, default.forecast_error(9)) == (
        hard.oob_error_,
        soft.forecast_error(9),
    )


def test_classes_of_equal_size_do_not_bias_the_out_of_bag_error():
    # On noise the truth is 1/2. Members that know only the class shares are the worst case: plain
    # out-of-bag votes call every row wrongly.
    member, rng, shares = DummyClassifier(), np.random.default_rng(0), []
    for seed in range(20):
        model = BaggedClassifier(member, 100, random_state=seed)
        shares.append(
            model.fit(rng.normal(size=(40, 1)), np.arange(40) % 2).oob_proba_[::2, 0].mean()
        )
    assert abs(np.mean(shares) - 0.5) < 3.5 * stats.sem(shares) < 0.5 / 40


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_classifiers_forecast_is_of_brier_loss(n_classes):
    problem, gaps = problems.blobs(n_classes=n_classes, radius=1), []
    for seed in range(30):
        X, y = problem.sample(700, random_state=seed)
        model = BaggedClassifier(n_estimators=6, random_state=seed).fit(X[:200], y[:200])
        gaps.append(
            model.forecast_error(6) - brier_score_loss(y[200:], model.predict_proba(X[200:]))
        )
    assert abs(np.mean(gaps)) < 3.5 * stats.sem(gaps)


@pytest.mark.parametrize(("number", "published"), [(1, 6.1), (2, 22_100), (3, 0.0242)])
def test_breimans_bagged_friedman_errors(number, published):
    problem = getattr(problems, f"friedman{number}")()
    points = problem.sample(5000, random_state=1)[0]
    model = BaggedRegressor(n_estimators=25)
    r = bvlib.decompose(model, problem, n_train=200, n_repeats=80, X_test=points)
    assert r.total == pytest.approx(published, rel=0.1)


def test_members_are_fitted_on_bootstrap_samples():
    samples = bvlib.bootstrap_indices(60, n_samples=2000, random_state=3)
    model = BaggedRegressor(n_estimators=4, random_state=3).fit(X, Y)
    np.testing.assert_array_equal(model.estimators_samples_, samples[:4])
    shares = [len(set(rows)) / 60 for rows in samples]
    assert abs(np.mean(shares) - bvlib.exact.unique_share(60)) < 3.5 * stats.sem(shares)
    assert stats.chisquare(np.bincount(samples.ravel(), minlength=60)).pvalue > 1e-4


def test_subsamples_have_no_repeats():
    model = BaggedRegressor(n_estimators=3, sample_fraction=0.25, replace=False, random_state=0)
    model.fit(X, Y)
    assert [(len(rows), len(set(rows))) for rows in model.estimators_samples_] == [(15, 15)] * 3


def test_stratified_samples_keep_the_class_counts():
    model = BaggedClassifier(n_estimators=3, stratify=True, random_state=0).fit(BLOBS, LABELS)
    for rows in model.estimators_samples_:
        np.testing.assert_array_equal(np.bincount(LABELS[rows]), np.bincount(LABELS))


def test_groups_of_any_size_are_drawn_whole():
    groups = np.random.default_rng(0).integers(12, size=60)
    model = BaggedRegressor(n_estimators=5, random_state=0).fit(X, Y, groups=groups)
    for rows in model.estimators_samples_:
        counts = np.bincount(rows, minlength=60)
        per_group = [set(counts[groups == group]) for group in np.unique(groups)]
        assert all(len(counts) == 1 for counts in per_group)
        assert sum(map(max, per_group)) == len(per_group)


def test_one_member_has_an_error_but_no_forecast():
    model = BaggedRegressor(n_estimators=1, random_state=0).fit(X, Y)
    assert model.oob_error_ == pytest.approx(np.nanmean((model.oob_prediction_ - Y) ** 2))
    with pytest.raises(ValueError, match="Fit more members"):
        model.forecast_error(10)


def test_with_no_row_left_out_there_is_no_out_of_bag_error():
    assert np.isnan(
        BaggedRegressor(n_estimators=3, replace=False, random_state=0).fit(X, Y).oob_error_
    )


@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_a_class_with_one_row_and_resamples_with_one_class(voting):
    labels = np.array(["a"] + ["b"] * 11)
    model = BaggedClassifier(LogisticRegression(), 12, voting=voting, random_state=0)
    model.fit(BLOBS[:12], labels)
    assert any(0 not in rows for rows in model.estimators_samples_)
    assert model.oob_proba_[0].tolist() == [0, 1]
    np.testing.assert_allclose(model.predict_proba(BLOBS).sum(axis=1), 1)


def test_a_pickle_holds_nothing_per_row_but_the_out_of_bag_attributes():
    X, y = problems.linear().sample(100_000, random_state=0)
    model = BaggedRegressor(Ridge(), 3, random_state=0).fit(X, y)
    saved = pickle.dumps(model)
    assert len(saved) < model.oob_prediction_.nbytes + model.oob_votes_.nbytes + 10_000
    np.testing.assert_array_equal(
        pickle.loads(saved).estimators_samples_, model.estimators_samples_
    )
