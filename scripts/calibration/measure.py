"""One case: its truth, from plain scikit-learn fits on fresh rows, and bvlib's estimates of it."""

import re
import sys
from typing import Any

import numpy as np
from scipy.special import kl_div, softmax
from sklearn import metrics
from sklearn.base import clone, is_classifier

import bvlib
from scripts.calibration.cases import Case
from scripts.calibration.populations import TEST_SEED

FRESH_SEEDS = 10_000  # far from those of the data sets that bvlib is given
FIRST_SEED = 1001
N_MEMBERS = 50


def constants() -> dict[str, Any]:
    """Every named number in the modules that the record describes."""
    found: dict[str, Any] = {}
    for name, module in sorted(sys.modules.items()):
        if re.match(r"bvlib\._(real_data\.|leaks\.|resampling\.tail)", name):
            numbers = {k: v for k, v in vars(module).items() if type(v) in (int, float, tuple)}
            found |= {key: value for key, value in numbers.items() if key.isupper()}
    return dict(sorted(found.items()))


def run(case: Case, seed: int, scoring: str | None = None) -> bvlib.DataDecomposition:
    data = case.draw(case.n_rows, seed)
    return bvlib.decompose_data(
        case.model, *data, loss=case.loss, scoring=scoring, random_state=seed
    )


def fit(case: Case, n_rows: int, seed: int) -> Any:
    model = clone(case.model)
    if "random_state" in model.get_params():
        model.set_params(random_state=seed)
    return model.fit(*case.draw(n_rows, FRESH_SEEDS + seed))


def bag(case: Case, n_members: int, seed: int) -> Any:
    """The ensemble that a printed forecast names."""
    if not is_classifier(case.model):
        return bvlib.BaggedRegressor(case.model, n_members, random_state=seed)
    voting: Any = "hard" if case.loss == "zero_one" else "auto"
    return bvlib.BaggedClassifier(case.model, n_members, voting=voting, random_state=seed)


def predict(case: Case, model: Any, X: Any) -> Any:
    return model.predict_proba(X) if case.loss in ("brier", "log") else model.predict(X)


def true_variance(case: Case, n_fits: int) -> float:
    X_test = case.draw(5000, TEST_SEED)[0]
    fits = np.array([predict(case, fit(case, case.n_train, s), X_test) for s in range(n_fits)])
    if case.loss == "log":
        return float(kl_div(softmax(np.log(fits).mean(axis=0), axis=1), fits).sum(axis=2).mean())
    if case.loss == "poisson":
        return float(2 * kl_div(np.exp(np.log(fits).mean(axis=0)), fits).mean())
    if case.loss == "zero_one":
        return float(
            sum((fits == label).var(axis=0, ddof=1).mean() for label in np.unique(fits)) / 2
        )
    variance = fits.var(axis=0, ddof=1)
    return float(variance.mean() * (3 if variance.shape[1:] == (3,) else 1))


def bootstrap_variance(case: Case, seed: int) -> float:
    """The variance between fits on bootstrap samples, at rows that they never saw."""
    bagged = bag(case, N_MEMBERS, seed).fit(*case.draw(case.n_train, seed))
    one, unlimited = bagged.forecast_error([1, np.inf])
    return float(one - unlimited) / (
        2 if case.loss == "zero_one" and len(bagged.classes_) > 2 else 1
    )


def variance_of(case: Case, with_bootstrap: bool) -> dict[str, Any]:
    """Misses and standard errors are shares of the truth, over the runs marked reliable."""
    n_sets, n_fits = (30, 200) if case.is_slow else (100, 1000)
    if case.population in ("Doctors' visits", "Wild noise"):  # whose means settle slowly
        n_sets, n_fits = 400, 10_000 if case.name == "ridge" else 1000
    truth, seeds = true_variance(case, n_fits), FIRST_SEED + np.arange(n_sets)
    results = [run(case, seed) for seed in seeds.tolist()]
    kept = np.array([each.reliable for each in results])
    ratio, se = np.array([(r.variance, r.se.variance) for r in results])[kept].T / truth
    errors, error_se = np.array([(r.error, r.se.error) for r in results]).T
    record = {
        "truth": truth,
        "sets": n_sets,
        "reliable": len(ratio),
        "covered": int(np.sum(abs(ratio - 1) < 2 * se)),
        "ratio": ratio.mean(),
        "miss": np.median(abs(ratio - 1)),
        "rms_miss": np.sqrt(np.mean((ratio - 1) ** 2)),
        "se": np.median(se),
        "error_width": np.median(error_se) / errors.std(ddof=1),
        "first": variance_figures(results[0]),
    }
    if with_bootstrap:
        theirs = np.array([bootstrap_variance(case, seed) for seed in seeds[kept].tolist()]) / truth
        record["bootstrap"] = {"ratio": theirs.mean(), "miss": np.median(abs(theirs - 1))}
    return record


def variance_figures(result: bvlib.DataDecomposition) -> list[float]:
    return [result.variance, result.se.variance]


def scoring_of(case: Case) -> str:
    if not is_classifier(case.model):
        return "neg_mean_absolute_error"
    return "roc_auc" if len(np.unique(case.draw(400, 0)[1])) == 2 else "roc_auc_ovr"


def errors_on_new_rows(case: Case, model: Any, X: Any, y: Any) -> list[float]:
    """A model's error in the case's loss, and its absolute error or 1 - AUC."""
    loss = {
        "squared": metrics.mean_squared_error,
        "zero_one": metrics.zero_one_loss,
        "brier": metrics.brier_score_loss,
    }[case.loss](y, predicted := predict(case, model, X))
    if not is_classifier(model):
        return [loss, metrics.mean_absolute_error(y, predicted)]
    if case.loss == "zero_one":  # an AUC is forecast for the mean of the members' probabilities
        members = model.estimators_ if getattr(model, "voting", "") == "hard" else [model]
        predicted = np.mean([member.predict_proba(X) for member in members], axis=0)
    scores = predicted[:, 1] if predicted.shape[1] == 2 else predicted
    return [loss, 1 - metrics.roc_auc_score(y, scores, multi_class="ovr")]


def true_gains(case: Case, n_sets: int) -> tuple[Any, float]:
    """The gains, as (loss and score, bagging and rows), and the error with twice the rows."""
    test = case.draw(5000, TEST_SEED)
    single, doubled = (
        np.array([errors_on_new_rows(case, fit(case, n_rows, seed), *test) for seed in range(60)])
        for n_rows in (case.n_train, 2 * case.n_train)
    )
    sets = (case.draw(case.n_train, FRESH_SEEDS + seed) for seed in range(n_sets))
    ensembles = (bag(case, N_MEMBERS, seed).fit(*data) for seed, data in enumerate(sets))
    bagged = np.mean([errors_on_new_rows(case, each, *test) for each in ensembles], axis=0)
    left = [bagged / single[:n_sets].mean(axis=0), doubled.mean(axis=0) / single.mean(axis=0)]
    return 1 - np.transpose(left), float(doubled[:, 0].mean())


def out_of_bag_error(case: Case, seed: int) -> float:
    """What one learns by going ahead and bagging, on the data set of that seed."""
    bagged = bag(case, N_MEMBERS, seed).fit(*case.draw(case.n_rows, seed))
    return float(bagged.forecast_error(np.inf, loss=case.loss))


def forecast_gains(result: bvlib.DataDecomposition) -> list[list[float]]:
    """As shares of the error, and of what the score falls short of perfect."""
    short = (result.score > 0) - result.score or np.nan
    scores = result.bagged_score, result.score_at(2 * result.n_train)
    return [[result.bagging_gain, result.rows_gain], [(s - result.score) / short for s in scores]]


def remedy_figures(result: bvlib.DataDecomposition) -> list[float]:
    low, high = result.error_range(2 * result.n_train)
    return [*np.ravel(forecast_gains(result)), result.se.bagging_gain, low, high]


def remedies_of(case: Case, with_bootstrap: bool) -> dict[str, Any]:
    """Gains are shares of the error. Runs that give no forecast are left out, and counted."""
    n_sets = 8 if case.is_slow else 20
    truth, doubled = true_gains(case, n_sets)
    every = {s: run(case, s, scoring_of(case)) for s in range(FIRST_SEED, FIRST_SEED + n_sets)}
    results = {s: each for s, each in every.items() if np.isfinite(forecast_gains(each)).all()}
    gains = np.array([*map(forecast_gains, results.values())]).reshape(-1, 2, 2)
    low, high = np.reshape([r.error_range(2 * case.n_train) for r in results.values()], (-1, 2)).T
    se = np.array([each.se.bagging_gain for each in results.values()])
    record: dict[str, Any] = {
        "sets": n_sets,
        "forecast": len(results),
        "rows_held": int(np.sum((low <= doubled) & (doubled <= high))),
        "bagging_held": int(np.sum(abs(gains[:, 0, 0] - truth[0, 0]) < 2 * se)),
        "warned": int(np.sum(gains[:, 0, 0] <= -0.01)),  # as the printed result has it
        "named": int(np.sum(gains[:, 0].argmax(axis=1) == truth[0].argmax())),
        "first": remedy_figures(every[FIRST_SEED]),
    }
    # For each: the truth, the mean forecast, and the median miss on one data set.
    summary = np.stack([truth, gains.mean(axis=0), np.median(abs(gains - truth), axis=0)], axis=-1)
    names = "bagging", "rows", "score_bagging", "score_rows"
    record |= dict(zip(names, summary.reshape(4, 3).tolist(), strict=True))
    if with_bootstrap:
        theirs = np.array([1 - out_of_bag_error(case, s) / r.error for s, r in results.items()])
        record["bootstrap"] = np.median(abs(theirs - truth[0, 0]))
    return record
