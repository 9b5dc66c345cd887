"""What the bagging chapters say in words holds over many seeds, not only those on the pages.

Each test measures a paired difference on independent seeds, and judges its mean by a t test.
"""

import numpy as np
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_digits
from sklearn.ensemble import (
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import bvlib
from scripts.figures import choosing_a_penalty, forests
from scripts.figures._ensembles import (
    FRIEDMAN,
    mean_and_se,
    squared_error,
    train_and_test,
    unlimited_error,
)
from scripts.figures._sine import GRID, NOISE_SD, SINE
from scripts.figures._wavy import WAVY

SEEDS = range(1, 9)
TREE, STUMP = DecisionTreeRegressor(random_state=0), DecisionTreeRegressor(max_depth=1)


def t_and_limit(values):
    mean, se = mean_and_se(values)
    return mean / se, stats.t.isf(0.001, len(values) - 1)


def assert_positive(values):
    t, limit = t_and_limit(values)
    assert t > limit


def assert_near_zero(values):
    t, limit = t_and_limit(values)
    assert abs(t) < limit


def curves(learner, problem, **options):
    return [bvlib.bagging_curve(learner, problem, random_state=seed, **options) for seed in SEEDS]


def error_ratios(learner, problem, n_train, n_estimators, n_sets):
    """The bagged error over the unbagged error, on each of several data sets."""
    ratios = []
    for seed in range(n_sets):
        X, y, X_new, y_new = train_and_test(problem, n_train, seed)
        bagged = bvlib.BaggedRegressor(learner, n_estimators, random_state=seed)
        alone, together = (
            squared_error(model.fit(X, y).predict(X_new), y_new) for model in (learner, bagged)
        )
        ratios.append(together / alone)
    return np.array(ratios)


def test_resampling_costs_a_tree_something_and_averaging_more_than_repays_it():
    runs = curves(TREE, SINE, n_estimators=8, n_repeats=100, X_test=GRID)
    assert_positive([run.member_variance - run.single.variance for run in runs])
    assert_positive([run.bias2[-1] - run.single.bias2 for run in runs])
    assert_near_zero([run.bias2[-1] - run.bias2[0] for run in runs])
    assert_positive([run.single.total - run.total[-1] for run in runs])
    assert_positive([run.variance[-1] - 2 * run.member_variance / 8 for run in runs])
    for size in (1, 2, 4):
        assert_positive([run.total[size - 1] - run.total[2 * size - 1] for run in runs])


@pytest.mark.parametrize(
    ("learner", "low", "high"),
    [
        (DecisionTreeRegressor(random_state=0), 0, 0.65),
        (KNeighborsRegressor(1), 0, 0.8),
        (DecisionTreeRegressor(max_depth=1, random_state=0), 0.75, 1),
        (KNeighborsRegressor(10), 0.95, 1.05),
        (Ridge(), 0.97, 1.03),
    ],
    ids=["deep tree", "1-NN", "stump", "10-NN", "ridge"],
)
def test_bagging_helps_unstable_learners_and_barely_moves_stable_ones(learner, low, high):
    ratios = error_ratios(learner, FRIEDMAN, 100, 25, 16)
    assert_positive(ratios - low)
    assert_positive(high - ratios)


@pytest.mark.parametrize(("slope", "wins"), [(1, False), (0.2, True)])
def test_with_scarce_rows_bagging_ridge_acts_like_a_larger_penalty(slope, wins):
    wide = bvlib.problems.linear(coef=np.full(20, slope))
    runs = curves(Ridge(1), wide, n_estimators=10, n_repeats=60)
    stiffer = [bvlib.decompose(Ridge(4), wide, n_repeats=60, random_state=s).total for s in SEEDS]
    bagged = np.array([unlimited_error(run) for run in runs])
    gains = [run.single.total for run in runs] - bagged
    assert_positive(gains if wins else -gains)
    assert_positive([run.bias2[-1] - run.single.bias2 for run in runs])
    assert_positive(0.1 - abs(bagged / stiffer - 1))


def test_with_plenty_of_rows_bagging_leaves_ridge_alone():
    wide = bvlib.problems.linear(coef=np.ones(20))
    assert_positive(0.02 - abs(error_ratios(Ridge(), wide, 300, 50, 8) - 1))


@pytest.mark.parametrize(
    ("learner", "low", "high"),
    [(DecisionTreeRegressor(random_state=0), 0.45, 0.7), (Ridge(0.1), 0.98, 1.02)],
    ids=["tree", "ridge"],
)
def test_on_the_diabetes_data_bagging_helps_a_tree_and_not_ridge(learner, low, high):
    X, y = load_diabetes(return_X_y=True)
    ratios = []
    for seed in SEEDS:
        folds = KFold(3, shuffle=True, random_state=seed)
        alone, bagged = (
            squared_error(cross_val_predict(model, X, y, cv=folds), y)
            for model in (learner, bvlib.BaggedRegressor(learner, 20, random_state=seed))
        )
        ratios.append(bagged / alone)
    assert_positive(np.array(ratios) - low)
    assert_positive(high - np.array(ratios))


@pytest.mark.parametrize(
    ("problem", "low", "high"), [(bvlib.problems.sine, 0, 0.2), (bvlib.problems.friedman1, 0.8, 1)]
)
@pytest.mark.parametrize("model", [TREE, KNeighborsRegressor(1)], ids=["tree", "1-NN"])
def test_without_noise_the_variance_stays_only_on_many_features(model, problem, low, high):
    noisy, clean = (
        np.array([bvlib.decompose(model, p, n_repeats=200, random_state=s).variance for s in SEEDS])
        for p in (problem(), problem(noise_sd=0))
    )
    assert_positive(clean - low * noisy)
    assert_positive(high * noisy - clean)


def test_with_rows_to_spare_disjoint_pieces_beat_one_tree_and_the_bootstrap():
    runs = curves(TREE, SINE, n_train=480, n_estimators=5, n_repeats=10, X_test=GRID)
    gains = []
    for seed, run in zip(SEEDS, runs, strict=True):
        X, y = SINE.sample(480, random_state=seed)
        pieces = np.split(np.arange(480), 16)
        mean = np.mean([clone(TREE).fit(X[r], y[r]).predict(GRID) for r in pieces], axis=0)
        gains.append(unlimited_error(run) - squared_error(mean, SINE.truth(GRID)) - NOISE_SD**2)
    assert_positive(gains)
    assert_positive([run.single.total - unlimited_error(run) for run in runs])


def test_a_vote_of_trees_beats_one_tree():
    gains = []
    for seed in range(20):
        X, y, X_new, y_new = train_and_test(WAVY, 200, seed)
        tree = DecisionTreeClassifier(random_state=seed).fit(X, y)
        vote = bvlib.BaggedClassifier(n_estimators=25, voting="hard", random_state=seed).fit(X, y)
        gains.append(vote.score(X_new, y_new) - tree.score(X_new, y_new))
    assert_positive(gains)


def test_a_large_vote_of_nearest_neighbours_is_the_nearest_neighbour():
    X, y, X_new, _ = train_and_test(WAVY, 30, 0)
    nearest = KNeighborsClassifier(1)
    vote = bvlib.BaggedClassifier(nearest, 301, voting="hard", random_state=0)
    vote.fit(X, y)  # 63% is 4.8 se above half
    assert (vote.predict(X_new[:50]) == nearest.fit(X, y).predict(X_new[:50])).all()


def test_quarter_size_resamples_help_a_vote_of_nearest_neighbours():
    gains, nearest = [], KNeighborsClassifier(1)
    for seed in SEEDS:
        X, y, X_new, y_new = train_and_test(WAVY, 200, seed)
        vote = bvlib.BaggedClassifier(
            nearest, 25, sample_fraction=0.25, voting="hard", random_state=seed
        )
        gains.append(vote.fit(X, y).score(X_new, y_new) - nearest.fit(X, y).score(X_new, y_new))
    assert_positive(gains)


def test_oob_error_by_row_flatters_grouped_rows_and_by_group_does_not():
    flattery, gaps = [], []
    patient = np.tile(np.arange(60), 5)  # scattered, so that only `groups` can tell
    for seed in range(20):
        X, y, X_new, y_new = train_and_test(FRIEDMAN, 60, seed)
        X, y = X[patient] + np.random.default_rng(seed).normal(0, 0.01, (300, 10)), y[patient]
        model = bvlib.BaggedRegressor(n_estimators=15, random_state=seed).fit(X, y)
        flattery.append(squared_error(model.predict(X_new), y_new) / 2 - model.oob_error_)
        model.fit(X, y, groups=patient)
        gaps.append(squared_error(model.predict(X_new), y_new) - model.oob_error_)
    assert_positive(flattery)
    assert_near_zero(gaps)


def test_plain_oob_error_of_a_forest_runs_high_on_small_equal_classes():
    excess = []
    for seed in range(24):
        noise = np.random.default_rng(seed).normal(size=(20, 100))
        forest = RandomForestClassifier(150, max_features=1, oob_score=True, random_state=seed)
        excess.append(0.5 - forest.fit(noise, [0, 1] * 10).oob_score_)
    assert_positive(excess)


def test_a_copy_takes_away_over_half_of_a_features_permutation_importance():
    def importance(X, y, seed):
        forest = RandomForestRegressor(10, random_state=seed).fit(X[:300], y[:300])
        shuffled = X[300:].copy()
        np.random.default_rng(seed).shuffle(shuffled[:, 3])
        before, after = (squared_error(forest.predict(x), y[300:]) for x in (X[300:], shuffled))
        return after - before

    sets = [(*FRIEDMAN.sample(600, random_state=seed), seed) for seed in range(16)]
    assert_positive(
        [importance(X, y, s) / 2 - importance(np.c_[X, X[:, 3]], y, s) for X, y, s in sets]
    )


@pytest.mark.parametrize(
    ("name", "m", "wins"), [("Shared signal", 2, True), ("Friedman #1", 1, False)]
)
def test_fewer_features_lower_rho_and_the_floor_and_raise_bias(name, m, wins):
    options = {"n_train": 100, "n_estimators": 6, "n_repeats": 50}
    few, every = (
        curves(DecisionTreeRegressor(max_features=size), forests.PROBLEMS[name], **options)
        for size in (m, 10)
    )
    pairs = list(zip(few, every, strict=True))
    assert_positive([bagged.rho - forest.rho for forest, bagged in pairs])
    assert_positive([bagged.floor - forest.floor for forest, bagged in pairs])
    assert_positive([forest.member_variance - bagged.member_variance for forest, bagged in pairs])
    assert_positive([forest.bias2[-1] - bagged.bias2[-1] for forest, bagged in pairs])
    gains = np.array(
        [unlimited_error(bagged) - unlimited_error(forest) for forest, bagged in pairs]
    )
    assert_positive(gains if wins else -gains)


def test_on_the_digits_eight_features_beat_all_of_them():
    X, y = load_digits(return_X_y=True)

    def oob_errors(m):
        member = DecisionTreeClassifier(max_features=m)
        forests = (
            bvlib.BaggedClassifier(member, 15, voting="hard", random_state=seed) for seed in SEEDS
        )
        return np.array([forest.fit(X, y).oob_error_ for forest in forests])

    assert_positive(oob_errors(64) - oob_errors(8))


def test_smaller_resamples_lower_the_floor_and_raise_bias():
    options = {"n_estimators": 5, "n_repeats": 40, "X_test": GRID}
    whole, third = (curves(TREE, SINE, sample_fraction=share, **options) for share in (1, 1 / 3))
    assert_positive([a.floor - b.floor for a, b in zip(whole, third, strict=True)])
    assert_positive([b.bias2[-1] - a.bias2[-1] for a, b in zip(whole, third, strict=True)])


def test_boosting_trades_bias_for_variance_and_in_the_end_overfits():
    booster = GradientBoostingRegressor(max_depth=1, learning_rate=0.5, random_state=0)
    stages = np.array(
        [
            list(booster.fit(*SINE.sample(30, random_state=seed)).staged_predict(GRID))
            for seed in range(80)
        ]
    ).reshape(8, 10, 100, -1)  # (run, training set, round, point)
    variance = stages.var(axis=1, ddof=1).mean(axis=-1)
    error = ((stages - SINE.truth(GRID)) ** 2).mean(axis=(1, 3))
    bias2 = error - variance
    assert_positive(bias2[:, 0] / 10 - bias2[:, -1])
    assert_positive(variance[:, -1] - variance[:, 0])
    assert_positive(error[:, -1] - error[:, 14])


def test_bagging_stumps_lowers_their_variance_and_leaves_their_bias():
    runs = curves(STUMP, SINE, n_estimators=10, n_repeats=40, X_test=GRID)
    assert_positive([run.variance[0] - run.variance[-1] for run in runs])
    assert_near_zero([run.bias2[0] - run.bias2[-1] for run in runs])


def test_resampling_and_not_averaging_lowers_the_bias_of_a_stump():
    runs = curves(STUMP, FRIEDMAN, n_train=100, n_estimators=5, n_repeats=400)
    assert_positive([run.single.bias2 - run.bias2[0] for run in runs])
    assert_near_zero([run.bias2[0] - run.bias2[-1] for run in runs])


def test_bagging_helps_boosted_stumps():
    booster = GradientBoostingRegressor(
        max_depth=1, n_estimators=30, learning_rate=1.0, random_state=0
    )
    assert_positive(1 - error_ratios(booster, SINE, 30, 8, 24))


def test_a_penalty_trades_variance_for_bias_and_more_rows_need_no_trade():
    problem = choosing_a_penalty.PROBLEM
    plain, ridge, more = (
        [bvlib.decompose(model, problem, n_train=n, n_repeats=50, random_state=s) for s in SEEDS]
        for model, n in ((LinearRegression(), 50), (Ridge(20), 50), (LinearRegression(), 200))
    )
    for other in (ridge, more):
        assert_positive([a.variance - b.variance for a, b in zip(plain, other, strict=True)])
    assert_positive([run.bias2 for run in ridge])
    assert_near_zero([run.bias2 for run in more])


def test_cross_validation_usually_lands_near_the_minimum():
    problem, penalties = choosing_a_penalty.PROBLEM, choosing_a_penalty.PENALTIES
    expected = bvlib.sweep(
        Ridge(), problem, param_name="alpha", param_range=penalties, n_train=50, n_repeats=200
    ).total
    good = penalties[expected < 1.1 * expected.min()]
    chosen = [
        RidgeCV(alphas=penalties).fit(*problem.sample(50, random_state=seed)).alpha_
        for seed in range(1, 201)
    ]
    assert_positive(np.isin(chosen, good) - 0.75)
