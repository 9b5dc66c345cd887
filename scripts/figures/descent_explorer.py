"""Double descent as a picture: fits to 15 points, made of more and more random waves."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

import bvlib
from scripts import explorer as ex
from scripts.figures._headings import heading
from scripts.figures._sine import NOISE_SD, Floats, sine_panel, truth
from scripts.outputs import Output, claim

N, N_SETS = 15, 200
SIZES = np.array([1, 2, 4, 6, 8, 10, 12, 14, 15, 18, 22, 30, 50, 100, 300])
START = 4  # the size that is shown first
TOP = 1.2


def fits_panel(x: Floats, y: Floats, grid: Floats, fits: Floats) -> Figure:
    """The first of `fits` was made from the points `x` and `y`."""
    figure, ax = sine_panel("")
    ax.plot(grid, fits[1:].T, color=bvlib.COLORS["variance"], lw=0.8, alpha=0.4)
    ax.plot(grid, fits[0], color=bvlib.COLORS["variance"], label="fit")
    ax.plot(x, y, "o", color="C0", label="rows")
    heading(ax, f"Five fits of {SIZES[START]} waves", columns=3)
    return figure


def error_panel(training: Floats, error: Floats) -> Figure:
    figure, ax = plt.subplots()
    ax.axvline(int(SIZES[START]), color=bvlib.COLORS["accent"], lw=1)
    ax.plot(SIZES, training, "--", color=bvlib.COLORS["noise"], label="training set")
    ax.plot(SIZES, error, label="new targets")
    ax.set(xscale="log", xlabel="waves, p", ylabel="squared error", ylim=(-0.02, TOP))
    ax.set_xticks([1, 4, N, 100, 300], ["1", "4", f"n = {N}", "100", "300"])
    heading(ax, "Median error")
    return figure


def make(seed: int = 0) -> dict[str, Output]:
    rng = np.random.default_rng(seed)
    x: Floats = (np.arange(N) + rng.uniform(0.2, 0.8, (N_SETS, N))) / N  # a row in each fifteenth
    y = truth(x) + rng.normal(0, NOISE_SD, x.shape)
    grid = np.linspace(0, 1, 121)
    frequency = rng.normal(0, 20, (N_SETS, 1, SIZES[-1]))
    phase = rng.uniform(0, 2 * np.pi, frequency.shape)
    train, test = (np.cos(at[..., None] * frequency + phase) for at in (x, grid))

    fits = np.empty((len(SIZES), N_SETS, len(grid)))
    residuals = np.empty((len(SIZES), N_SETS, N))
    for i, p in enumerate(SIZES):
        weights = np.linalg.pinv(train[..., :p]) @ y[..., None]  # the smallest of the best fits
        fits[i] = (test[..., :p] @ weights)[..., 0]
        residuals[i] = (train[..., :p] @ weights)[..., 0] - y
    # Medians, since near p = n a few wild fits would decide a mean.
    error = np.median(((fits - truth(grid)) ** 2).mean(axis=2), axis=1) + NOISE_SD**2
    training = np.median((residuals**2).mean(axis=2), axis=1)
    first_low = error[SIZES < N].min()
    claim(first_low < error[0] / 2, "the error falls at first")
    claim(N <= SIZES[error.argmax()] <= 18 and error.max() > 10 * first_low, "it peaks near p = n")
    claim(error[-1] < 1.3 * first_low, "it falls again, to about its first low")
    claim((training[SIZES >= N] < 1e-5).all(), "from p = n on, the fit passes through every point")
    swing = abs(fits[SIZES == N][0]).max(axis=1)
    claim(np.median(swing) > 3, "at p = n the usual fit swings off the chart")

    sets = swing.argsort()[np.array([5, 7, 3, 9, 1]) * N_SETS // 10]  # from the usual one outwards
    shown = fits[:, sets]
    data = [
        ex.Line(grid, ex.By(shown, "p"), color="variance", opacity=0.4, width=1),
        ex.Line(grid, truth(grid), color="truth", dashed=True, label="truth"),
        ex.Points(ex.By(x[sets], "set"), ex.By(y[sets], "set"), label="training set"),
        ex.Line(grid, ex.By(shown, "p", "set"), color="variance", label="its fit"),
    ]
    curves = [
        ex.Rule(x=ex.By(SIZES, "p"), color="accent", dashed=False),
        ex.Line(SIZES, training, color="noise", dashed=True, label="training set"),
        ex.Line(SIZES, error, label="new targets"),
        ex.Arrows(SIZES[error > TOP]),
    ]
    ticks: dict[float, str] = {1: "1", 4: "4", N: f"n = {N}", 100: "100", 300: "300"}
    waves = ex.Axis("waves, p", (0.9, 330), scale="log", ticks=ticks)
    controls: list[ex.Slider | ex.Button] = [
        ex.Slider("p", "Waves, p", SIZES.tolist(), start=START),
        ex.Button("set", "New training set", len(sets)),
    ]
    panels = [
        ex.Panel("Five fits", ex.Axis("x", (0, 1)), ex.Axis("y", (-3, 3)), data),
        ex.Panel("Median error", waves, ex.Axis("squared error", (0, TOP)), curves),
    ]
    readouts = [
        ex.Readout("On the training set", ex.By(ex.texts(training, 2), "p"), "noise"),
        ex.Readout("On new targets", ex.By(ex.texts(error, 2), "p")),
    ]
    still = [
        fits_panel(x[sets[0]], y[sets[0]], grid, shown[START]),
        error_panel(training, error),
    ]
    return {"explorer": ex.Explorer(controls, panels, readouts, still=still)}
