"""What the size of each member's sample does to bagged trees."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from scipy.special import comb
from sklearn.tree import DecisionTreeRegressor

import bvlib
from scripts.figures._ensembles import FRIEDMAN
from scripts.figures._headings import heading
from scripts.figures._sine import CURVE, GRID, SINE, Floats, sine_panel, truth
from scripts.outputs import Output, Table, claim, plus_minus

N = 100
SIZES = np.array([4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 63, 80, 100])


def unlimited(x: Floats, y: Floats, points: Floats, sizes: np.ndarray) -> Floats:
    """The mean of full trees over every subsample, as (sets, points, sizes).

    On one feature a full tree copies the nearest row of its sample. That is the j-th nearest of
    all the rows when the sample holds it and s - 1 of the n - j further ones.
    """
    weights = comb(N - np.arange(1, N + 1)[:, None], sizes - 1) / comb(N, sizes)
    by_distance = abs(x[:, None, :] - points).argsort()
    return np.asarray(np.take_along_axis(y[:, None, :], by_distance, axis=2) @ weights)


def on_the_sine(seed: int) -> dict[str, Output]:
    x, y = (part.reshape(-1, N) for part in SINE.sample(1000 * N, random_state=seed))
    fans: list[Figure] = []
    for size in (80, 16, 4):
        figure, ax = sine_panel(f"{size} rows each")
        fits = unlimited(x[:10], y[:10], CURVE, np.array([size]))[..., 0]
        ax.plot(CURVE, fits.T, color=bvlib.COLORS["variance"], lw=0.8, alpha=0.5)
        fans.append(figure)

    fits = unlimited(x, y, GRID, SIZES)
    bias2 = ((fits.mean(axis=0) - truth(GRID)) ** 2).mean(axis=0)
    floor = fits.var(axis=0, ddof=1).mean(axis=0)
    excess = bias2 + floor
    best = int(excess.argmin())
    claim(10 <= SIZES[best] <= 20, "the best sample is a small share of the rows")
    claim(excess[best] < 0.15 * excess[-1], "it removes most of what one tree adds to the noise")
    claim(bias2[0] > 3 * floor[0], "the smallest samples are mostly bias")
    claim((np.diff(floor[best:]) > 0).all(), "the variance floor falls down to the best size")

    figure, ax = plt.subplots()
    ax.plot(SIZES, bias2, "--", color=bvlib.COLORS["bias2"], label="bias²")
    ax.plot(SIZES, floor, color=bvlib.COLORS["variance"], label="variance floor")
    ax.plot(SIZES, excess, "o", markersize=3.5, label="their sum")
    ax.set(xscale="log", xlabel="rows in each sample, s", ylabel="squared error")
    ax.set_xticks([4, 10, 25, 50, 100], ["4", "10", "25", "50", "100"])
    ax.minorticks_off()
    heading(ax, "", columns=3)
    return {"fans": fans, "terms": figure}


def half_beside_bootstrap(seed: int) -> Table:
    schemes = {"Bootstrap": (1.0, True), "Half": (0.5, False), "A fifth": (0.2, False)}
    X_test, _ = FRIEDMAN.sample(200, random_state=seed + 1)
    curves = [
        bvlib.bagging_curve(
            DecisionTreeRegressor(),
            FRIEDMAN,
            n_train=N,
            n_estimators=15,
            n_repeats=100,
            X_test=X_test,
            sample_fraction=fraction,
            replace=replace,
            random_state=seed,
        )
        for fraction, replace in schemes.values()
    ]
    bootstrap, half, fifth = curves
    claim(abs(half.floor / bootstrap.floor - 1) < 0.2, "halves have about the bootstrap's floor")
    claim(1 < half.total[-1] / bootstrap.total[-1] < 1.15, "halves have a little more error")
    claim(fifth.floor < half.floor and fifth.total[-1] > 1.2 * half.total[-1], "fifths lose")
    rows = [
        [
            name,
            plus_minus(curve.bias2[-1], curve.se.bias2[-1]),
            plus_minus(curve.floor, curve.se.floor),
            plus_minus(curve.total[-1], curve.se.total[-1]),
        ]
        for name, curve in zip(schemes, curves, strict=True)
    ]
    return Table(["Sample", "Bias²", "Variance floor", "Error"], rows)


def make(seed: int = 0) -> dict[str, Output]:
    return {**on_the_sine(seed), "table": half_beside_bootstrap(seed)}
