"""The check on the order of the rows: false alarms on sorted tables, misses on dependent ones."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from plotnine import data as ggplot
from scipy.signal import lfilter
from sklearn import datasets
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from statsmodels import datasets as stats_tables

import bvlib
from bvlib import problems

Rng = np.random.Generator
MIN_RATIO = 1.5  # of the error on new units to the scattered one, for a table to count


def numbers(frame: Any, target: str, *dropped: str) -> tuple[Any, Any]:
    frame = frame.drop(columns=list(dropped)).dropna()
    coded = frame.apply(lambda c: c if c.dtype.kind in "if" else c.astype("category").cat.codes)
    return coded.drop(columns=target).to_numpy(float), coded[target].to_numpy()


def made(problem: Any) -> Callable[[], tuple[Any, Any]]:
    return partial(problem.sample, 5000, random_state=0)


# Each has whether its target is a class.
INDEPENDENT: dict[str, tuple[Callable[[], tuple[Any, Any]], bool]] = {
    "Iris": (partial(datasets.load_iris, return_X_y=True), True),
    "Wine": (partial(datasets.load_wine, return_X_y=True), True),
    "Breast cancer": (partial(datasets.load_breast_cancer, return_X_y=True), True),
    "Diabetes": (partial(datasets.load_diabetes, return_X_y=True), False),
    "Digits": (partial(datasets.load_digits, return_X_y=True), True),
    "Diamonds": (lambda: numbers(ggplot.diamonds, "price"), False),
    "Penguins": (lambda: numbers(ggplot.penguins, "species"), True),
    "Voters": (lambda: numbers(stats_tables.anes96.load_pandas().data, "vote"), True),
    "Friedman #1": (made(problems.friedman1()), False),
    "Friedman #2": (made(problems.friedman2()), False),
    "Sine": (made(problems.sine()), False),
    "Collinear": (made(problems.linear(coef=[2, -1, 1], correlation=0.9)), False),
    "Blobs": (made(problems.blobs(n_classes=6, n_features=4, radius=3)), True),
    "Wavy": (made(problems.wavy_boundary()), True),
}


def drift(rng: Rng, *shape: int) -> Any:
    memory = rng.choice([0.9, 0.97, 0.99])
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=shape), axis=0)


def blocks(n_rows: int) -> Any:
    return np.arange(n_rows) * 20 // n_rows


def walk(rng: Rng, n: int) -> tuple[Any, ...]:
    return np.arange(n)[:, None], rng.normal(size=n).cumsum() + rng.normal(size=n), blocks(n)


def series(rng: Rng, n: int) -> tuple[Any, ...]:
    X = drift(rng, n, 6)
    return X[:, 1:], X[:, 1] + X[:, 0] + 0.3 * rng.normal(size=n), blocks(n)


def stays(rng: Rng, n: int) -> tuple[Any, ...]:
    length = min(int(rng.choice([2, 4, 10, 30, 100])), n // 12)
    who = np.repeat(np.arange(n), 1 + rng.poisson(length - 1, n))[:n]
    X = np.c_[rng.normal(size=(n, 3))[who] + 0.05 * rng.normal(size=(n, 3)), rng.normal(size=n)]
    return X, X[:, 0] + rng.normal(size=n)[who] + 0.3 * rng.normal(size=n), who


def diagnoses(rng: Rng, n: int) -> tuple[Any, ...]:
    X, y, who = stays(rng, n)
    return X, y > 0.5, who


def panel(rng: Rng, n: int) -> tuple[Any, ...]:
    """Shops in order of date, with the day's weather and a shock that all of them share."""
    day, shop = np.divmod(np.arange(n), rng.choice([5, 12, 25]))
    X = np.c_[rng.normal(size=(n, 2))[day], rng.normal(size=25)[shop]]
    return X, 0.5 * X[:, 2] + rng.normal(size=n)[day] + 0.3 * rng.normal(size=n), day


def stations(rng: Rng, n: int) -> tuple[Any, ...]:
    """Several series, whose readings take turns."""
    X = drift(rng, n, int(rng.integers(2, 6)), 5).reshape(-1, 5)[:n]
    return X[:, 1:], X[:, 0] + 0.2 * rng.normal(size=n), blocks(n)


def hourly_counts(rng: Rng, n: int) -> tuple[Any, ...]:
    day, hour = np.divmod(np.arange(n), 24)
    rate = np.exp(3 + 0.3 * np.sin(hour / 4) + 0.6 * rng.normal(size=n)[day])
    return np.c_[hour / 24, rng.normal(size=(n, 2))[day]], 1.0 * rng.poisson(rate), day


def carbon_dioxide(rng: Rng, n: int) -> tuple[Any, ...]:
    weeks = stats_tables.co2.load_pandas().data.dropna()
    start = rng.integers(len(weeks) - n)
    return np.arange(n)[:, None], weeks.co2.to_numpy()[start : start + n], blocks(n)


def house_prices(rng: Rng, n: int) -> tuple[Any, ...]:
    """Months in Texan cities, city by city."""
    months = ggplot.txhousing.dropna()
    months = months[months.year.between(first := rng.integers(2001, 2012), first + n // 500)]
    X = np.log(months[["sales", "listings", "inventory"]].to_numpy(float) + 1)
    return X, months["median"].to_numpy(float), months.city.to_numpy(str)


DEPENDENT = {
    "Random walk": walk,
    "Slow drift": series,
    "Stays in hospital": stays,
    "Diagnoses": diagnoses,
    "Shops by date": panel,
    "Stations by turns": stations,
    "Hourly counts": hourly_counts,
    "Carbon dioxide": carbon_dioxide,
    "House prices": house_prices,
}


def diagnose(model: Any, X: Any, y: Any, groups: Any = None) -> bvlib.DataDecomposition:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Not reliable")
        return bvlib.decompose_data(model, scale(1.0 * X), y, groups=groups)


def is_flagged(result: bvlib.DataDecomposition) -> bool:
    return any("neighbouring" in doubt for doubt in result.doubts)


def models(has_classes: bool) -> list[Any]:
    if has_classes:
        return [DecisionTreeClassifier(), KNeighborsClassifier(), GaussianNB()]
    return [DecisionTreeRegressor(), KNeighborsRegressor(), LinearRegression()]


def sorted_table(name: str, seed: int) -> tuple[bool, float]:
    """Whether one sort is flagged, and how far it moves the error, in standard errors."""
    (load, has_classes), rng = INDEPENDENT[name], np.random.default_rng(seed)
    X, y = load()
    rows = rng.permutation(len(y))[: rng.choice([200, 500, 1200])]
    X, y, model = X[rows], y[rows], models(has_classes)[seed % 3]
    keys = [*rng.permutation(X.T)[: rng.integers(1, 4)]]
    if rng.random() < 0.5:
        keys[rng.integers(len(keys))] = y
    order = np.lexsort([rng.choice([-1, 1]) * key for key in keys])
    shuffled, found = diagnose(model, X, y), diagnose(model, X[order], y[order])
    return is_flagged(found), abs(found.error - shuffled.error) / np.hypot(
        found.se.error, shuffled.se.error or np.inf
    )


def dependent_table(name: str, seed: int) -> bool | None:
    """Whether one table is flagged. None if its rows are too little alike to count."""
    rng = np.random.default_rng(seed)
    X, y, units = DEPENDENT[name](rng, int(rng.choice([300, 800, 2000])))
    model = models(y.dtype == bool)[seed % 2]
    found = diagnose(model, X, y)
    counts = diagnose(model, X, y, units).error >= MIN_RATIO * found.error
    return is_flagged(found) if counts else None


def order_of(name: str, first_seed: int = 1000) -> dict[str, Any]:
    seeds = range(first_seed, first_seed + 15)
    if name in DEPENDENT:
        found = [each for seed in seeds if (each := dependent_table(name, seed)) is not None]
        return {"dependent": True, "tables": len(found), "flagged": sum(found)}
    flagged, moved = np.transpose([sorted_table(name, seed) for seed in seeds])
    return {"dependent": False, "tables": 15, "flagged": int(flagged.sum()), "moved": moved.max()}
