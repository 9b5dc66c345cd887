"""What the guides say of the diamonds, on other samples of them."""

import numpy as np
import pandas as pd
import pytest
from plotnine.data import diamonds
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import bvlib

two_seeds = pytest.mark.parametrize("seed", [1, 2])


def test_the_booster_wants_rows_and_more_leaves():
    table = diamonds.sample(1000, random_state=1)
    X = table[["cut", "color", "clarity", "carat", "depth", "table"]]
    booster = HistGradientBoostingRegressor(max_iter=20, learning_rate=0.3)
    setting = {"param_name": "max_leaf_nodes", "param_range": [2, 4, 12]}
    leaves = bvlib.sweep_data(booster, X, table["price"], n_repeats=5, **setting)
    assert (np.diff(leaves.error) < 0).all()
    assert leaves[1].rows_gain > leaves[1].bagging_gain
    assert leaves[1].bagging_gain < 2 * leaves[1].se.bagging_gain
    assert leaves[1].by(pd.cut(X["carat"], [0, 0.5, 1, 1.5, 6])).variance.argmax() == 3


@two_seeds
def test_the_tree_gains_from_bagging_under_brier_loss(seed):
    table = diamonds.sample(4000, random_state=seed)
    codes = {name: table[name].cat.codes for name in ("cut", "clarity")}
    X = table[["carat", "depth", "table", "price"]].assign(**codes)
    result = bvlib.decompose_data(
        DecisionTreeClassifier(min_samples_leaf=10), X, table["color"] == "J", loss="brier"
    )
    assert result.error < result.baseline_error
    assert result.bagging_gain > 2 * result.se.bagging_gain


@two_seeds
def test_a_tree_beats_ridge_on_absolute_error_and_would_gain_from_bagging(seed):
    table = diamonds.sample(1000, random_state=seed)
    X = pd.get_dummies(table[["cut", "color", "clarity", "carat", "depth", "table"]], dtype=float)
    models = {"ridge": Ridge(), "tree": DecisionTreeRegressor()}
    both = bvlib.compare_data(models, X, table["price"], scoring="neg_mean_absolute_error")
    assert both.best_value == "tree"
    assert np.diff(both.bagged_score) > np.diff(both.score)


@two_seeds
@pytest.mark.parametrize("member", [DecisionTreeRegressor(), LinearRegression()])
def test_out_of_bag_residuals_cover_on_average_and_not_for_large_stones(seed, member):
    table = diamonds.sample(6000, random_state=seed)
    grades = {name: table[name].cat.codes for name in ("cut", "color", "clarity")}
    X, y = table[["carat", "depth", "table"]].assign(**grades).to_numpy(), table["price"].to_numpy()
    model = bvlib.BaggedRegressor(member, random_state=seed).fit(X[:1000], y[:1000])
    low, high = np.quantile(y[:1000] - model.oob_prediction_, [0.05, 0.95])
    residuals = y[1000:] - model.predict(X[1000:])
    covered = (low <= residuals) & (residuals <= high)
    assert abs(covered.mean() - 0.9) < 3.5 * np.sqrt(0.09 / 1000 + 0.09 / 5000)
    assert covered[X[1000:, 0] > 1.2].mean() < 0.75
