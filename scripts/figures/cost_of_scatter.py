"""What three fits lose by their scatter, as the truth moves, under log loss and absolute error."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.special import expit, logit

import bvlib
from scripts.figures._headings import heading
from scripts.figures._sine import Floats
from scripts.outputs import Output, claim

PROBABILITIES = np.array([0.5, 0.8, 0.99])
NUMBERS = np.array([1.0, 2.0, 6.0])


def log_loss(truth: Floats, predicted: Floats | float) -> Floats:
    return -truth * np.log(predicted) - (1 - truth) * np.log(1 - predicted)


def make() -> dict[str, Output]:
    truth = np.linspace(0, 1, 11)
    of_fits = log_loss(truth[:, None], PROBABILITIES).mean(axis=1)
    plain = of_fits - log_loss(truth, PROBABILITIES.mean())
    odds = of_fits - log_loss(truth, expit(logit(PROBABILITIES).mean()))
    claim(np.ptp(odds) < 1e-12 < np.ptp(plain), "only the mean log-odds gives a flat line")
    log, ax = plt.subplots()
    ax.plot(truth, plain, "--", label="mean probability")
    ax.plot(truth, odds, color=bvlib.COLORS["variance"], label="mean log-odds")
    ax.set(xlabel="true probability of class 1", ylabel="log loss saved", ylim=(0, None))
    heading(ax, "")

    y = np.linspace(-1, 8, 19)
    of_fits = abs(y[:, None] - NUMBERS).mean(axis=1)
    absolute, ax = plt.subplots()
    for name, centre, style in (
        ("mean", NUMBERS.mean(), "--"),
        ("median", np.median(NUMBERS), "-"),
    ):
        saved = of_fits - abs(y - centre)
        claim(np.ptp(saved) > 1, f"what the {name} saves depends on the target")
        ax.plot(y, saved, style, label=name)
    ax.axhline(0, color=bvlib.COLORS["noise"], linewidth=0.8)
    ax.set(xlabel="target", ylabel="absolute error saved")
    heading(ax, "")
    return {"log": log, "absolute": absolute}
