import numpy as np
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeRegressor

import bvlib
from bvlib import problems

X, Y = problems.friedman1().sample(200, random_state=0)


class Spy(DummyRegressor):
    """Notes the rows of each fit, given their numbers as the only feature."""

    fits = None

    def fit(self, X, y, sample_weight=None):
        self.rows_ = X[:, 0]
        return super().fit(X, y, sample_weight)

    def predict(self, X):
        Spy.fits.append((self.rows_, X[:, 0]))
        return super().predict(X)


def spy_on(y, **options):
    Spy.fits = []
    rows = np.arange(len(y))
    return bvlib.decompose_data(Spy(), rows[:, None], y, **{"groups": rows} | options), Spy.fits


def test_measurements_by_hand():
    weight = np.random.default_rng(0).random(200)
    d, fits = spy_on(Y, sample_weight=weight)
    losses, half_losses, gaps = np.zeros((3, 200))
    for start in range(0, 120, 12):
        train, test = zip(*fits[start : start + 12], strict=True)
        means, test = np.array([np.average(Y[t], weights=weight[t]) for t in train]), test[0]
        disjoint = [
            (i, j) for i in range(1, 7) for j in range(1, i) if not {*train[i]} & {*train[j]}
        ]
        assert [len(rows) for rows in train] == [180] + [90] * 6 + [135] * 4 + [180]
        assert len(disjoint) == 3
        losses[test] += (means[0] - Y[test]) ** 2
        half_losses[test] += ((means[1:7, None] - Y[test]) ** 2).mean(axis=0)
        gaps[test] += np.mean([(means[i] - means[j]) ** 2 / 2 for i, j in disjoint])
    assert (d.n_train, d.n_half) == (180, 90)
    assert d.error == pytest.approx(np.average(losses, weights=weight))
    assert d.se.error == pytest.approx(stats.sem(weight * (losses - d.error)) / weight.mean())
    assert d.half_error == pytest.approx(np.average(half_losses, weights=weight))
    assert d.half_variance == pytest.approx(np.average(gaps, weights=weight))
    np.testing.assert_allclose(d.pointwise.error, losses)
    assert np.average(d.pointwise.variance, weights=weight) == pytest.approx(d.variance)
    assert d.variance + d.bias2_plus_noise == pytest.approx(d.error)
    assert d.variance_share == pytest.approx(d.variance / d.error)


@pytest.mark.parametrize("n_rows", [200, 57])
def test_the_variance_of_a_mean_scales_exactly_as_one_over_n(n_rows):
    d = bvlib.decompose_data(DummyRegressor(), X[:n_rows], Y[:n_rows])
    assert d.variance == pytest.approx(d.half_variance * d.n_half / (0.9 * n_rows))
    assert d.baseline_error == pytest.approx(d.error)
    assert d.seed_variance == 0


def test_each_ten_repeats_hold_out_other_tenths():
    _, fits = spy_on(Y, n_repeats=20)
    assert len({frozenset(test) for _, test in fits}) == 20


def test_groups_are_never_split():
    groups = np.random.default_rng(0).integers(40, size=200)
    _, fits = spy_on(Y, groups=groups)
    for train, test in fits:
        assert not set(groups[train]) & set(groups[test])
        assert np.isin(groups, groups[train]).sum() == len(train)


@pytest.mark.slow
def test_with_many_features_the_variance_is_within_20_percent_of_the_simulated_truth():
    model, problem = LinearRegression(), problems.linear(coef=np.ones(60))
    points = problem.sample(2000, random_state=999)[0]
    simulated = bvlib.decompose(model, problem, n_train=360, n_repeats=400, X_test=points)
    runs = [
        bvlib.decompose_data(model, *problem.sample(400, random_state=s), random_state=s)
        for s in range(25)
    ]
    assert np.mean([d.variance for d in runs]) == pytest.approx(simulated.variance, rel=0.2)
    assert np.mean([d.reliable for d in runs]) > 0.8
    errors = [d.error for d in runs]
    assert abs(np.mean(errors) - simulated.total) < 3.5 * np.hypot(
        stats.sem(errors), 0.02 * simulated.total
    )


@pytest.mark.parametrize("model", [Ridge(), DecisionTreeRegressor(max_depth=4)])
def test_standard_errors_match_the_spread_between_data_sets(model):
    runs = [
        bvlib.decompose_data(model, *problems.friedman1().sample(200, random_state=seed))
        for seed in range(100)
    ]
    luck = 3.5 / np.sqrt(2 * len(runs))
    # The variance's ± is wider than its spread here, where the noise has a light tail. That is the
    # price of one rule that also covers heavy tails. The methods page gives each case's width.
    widths = dict.fromkeys(["variance", "variance_share", "bias2_plus_noise", "half_variance"], 1.5)
    for name, width in (widths | {"error": 1, "baseline_error": 1}).items():
        claimed = np.median([getattr(d.se, name) for d in runs])
        assert 1 - luck < claimed / np.std([getattr(d, name) for d in runs]) < width * (1 + luck)


@pytest.mark.parametrize(
    ("n_rows", "group_size", "n_repeats"),
    [(4000, 1, 10), (10_000, 1, 4), (50_000, 1, 2), (30_000, 300, 3)],
)
def test_on_large_data_every_tenth_gets_a_whole_fit_and_a_few_the_others(
    n_rows, group_size, n_repeats
):
    y = np.random.default_rng(0).normal(size=n_rows)
    d, fits = spy_on(y, groups=np.arange(n_rows) // group_size)
    assert len(fits) == 10 + 11 * n_repeats
    assert d.error == pytest.approx(np.mean((d.pointwise.prediction - y) ** 2))
    assert np.isfinite(d.pointwise.variance).sum() == n_rows * n_repeats // 10
    assert np.nanmean(d.pointwise.variance) == pytest.approx(d.variance)
    assert abs(d.half_error - d.error) < d.se.error  # paired, so the luck of the rows cancels


def test_a_row_that_was_never_held_out_has_no_figures():
    at = spy_on(Y, n_repeats=3)[0].pointwise
    assert at.held_out.sum() == 60
    for field in (at.prediction, at.error, at.variance):
        np.testing.assert_array_equal(np.isnan(field), ~at.held_out)


@pytest.mark.parametrize(("n_classes", "n_each"), [(3, 50), (2, 25), (4, 13)])
def test_among_classes_of_equal_size_a_constant_is_right_once_in_as_many(n_classes, n_each):
    y, rng = np.repeat(np.arange(n_classes), n_each), np.random.default_rng(0)
    runs = [
        bvlib.decompose_data(
            KNeighborsClassifier(), rng.normal(size=(len(y), 2)), y, random_state=seed
        )
        for seed in range(20)
    ]
    assert [d.baseline_error for d in runs] == pytest.approx([1 - 1 / n_classes] * 20)
    assert sum(d.beats_baseline for d in runs) <= stats.binom.isf(0.001, 20, 0.05)


@pytest.mark.parametrize(
    ("model", "rows", "options", "doubt"),
    [
        (DecisionTreeRegressor(), 40, {}, "40 rows are too few"),
        (DecisionTreeRegressor(), 200, {"groups": np.arange(200) % 12}, "12 groups are too few"),
        (Ridge(), 200, {"groups": np.arange(200).clip(min=120)}, "one group holds 60% of the rows"),
        (DecisionTreeRegressor(min_samples_leaf=50), 200, {}, "half the rows are too few"),
    ],
)
def test_too_little_data_gets_a_reason_and_no_split(model, rows, options, doubt):
    d = bvlib.decompose_data(model, X[:rows], Y[:rows], **options)
    assert not d.reliable
    assert doubt in d.doubts[0]
    assert "variance       unknown" in repr(d)
    assert "of it" not in repr(d)
    assert ". " in d.doubts[0]  # the reason, and then what to do
    if "error alone" in d.doubts[0]:
        assert np.isnan([d.bagging_gain, d.rows_gain, d.error_at(2 * d.n_train)]).all()
        assert d.error_at(d.n_train) == d.error
        assert "Forecast" not in repr(d)


def test_halves_with_about_as_many_rows_as_features_are_not_trusted():
    data = problems.linear(coef=np.ones(40)).sample(100, random_state=0)
    assert "half the rows" in bvlib.decompose_data(LinearRegression(), *data).doubts[0]


def test_a_variance_above_the_error_is_capped_and_doubted():
    # With no noise and no bias the two are equal, so chance puts the estimate above half the time.
    problem = problems.linear(noise_sd=0, coef=np.ones(5))

    class Jittery(LinearRegression):
        def predict(self, X):
            return super().predict(X) + rng.standard_normal(len(X))

    rng = np.random.default_rng(0)
    runs = [bvlib.decompose_data(Jittery(), *problem.sample(60, random_state=s)) for s in range(8)]
    capped = [d for d in runs if "above the error" in str(d.doubts)]
    assert capped
    assert all((d.variance_share, d.bias2_plus_noise) == (1, 0) for d in capped)


@pytest.mark.parametrize(("sigma", "is_wild"), [(0.3, False), (2, True)])
def test_only_a_tail_too_heavy_for_any_error_bar_is_doubted(sigma, is_wild):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 3))
    for _ in range(8):
        d = bvlib.decompose_data(Ridge(), X, X[:, 0] + rng.lognormal(0, sigma, 1000))
        assert ("a few errors are so large" in str(d)) == is_wild != d.reliable


def test_no_variance_at_either_size_gives_zero():
    constant = bvlib.decompose_data(
        DummyClassifier(strategy="constant", constant=1), X, 1 * (Y > 15)
    )
    perfect = bvlib.decompose_data(LinearRegression(), X, X[:, 0])
    assert (constant.variance, constant.reliable) == (0, True)
    assert (perfect.error, perfect.variance, perfect.reliable) == (0, 0, True)


def test_models_are_compared_on_the_same_splits():
    models = {"tree": DecisionTreeRegressor(), "ridge": Ridge(), "twin": Ridge(1.001)}
    both = bvlib.compare_data(models, X, Y)
    alone = bvlib.decompose_data(DecisionTreeRegressor(), X, Y)
    assert (both.error[0], both.se.variance[0]) == (alone.error, alone.se.variance)
    assert both["ridge"] is both[1]
    with pytest.raises(KeyError, match="twin"):
        both["lasso"]
    assert both.best_value != "tree"
    assert both.excess_error[0] == pytest.approx(both.error[0] - both.error[1:].min())
    assert both.excess_error_se[1:].max() < both.se.error[1] / 100 < both.excess_error_se[0]
    swept = bvlib.sweep_data(Ridge(), X, Y, param_name="alpha", param_range=[1, 1.001])
    np.testing.assert_allclose(swept.variance, both.variance[1:])
