"""The variance of bagged trees at every size, and the part that never averages away."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeRegressor

import bvlib
from scripts import explorer as ex
from scripts.figures._ensembles import TERMS, seeds, term_cells
from scripts.figures._headings import heading
from scripts.figures._sine import CURVE, GRID, SINE, Floats, sine_panel
from scripts.outputs import Output, Table, claim, plus_minus

SIZES = np.array([1, 2, 5, 10, 25, 50])
N_SETS, N_RUNS, N_SHOWN = 6, 6, 5
START, AT = 2, 40  # the size that is shown first, and the point of CURVE that is x₀ = 0.5
COLUMNS = np.arange(1, N_SETS + 1)[:, None] + np.linspace(-0.2, 0.2, N_RUNS)


def bag(X: Floats, y: Floats) -> Floats:
    """Bag each training set several times. The result is (set, run, member, point)."""
    members = np.empty((N_SETS, N_RUNS, SIZES[-1], len(CURVE)))
    for (d, run), seed in zip(np.ndindex(N_SETS, N_RUNS), seeds(0, N_SETS * N_RUNS), strict=True):
        model = bvlib.BaggedRegressor(n_estimators=int(SIZES[-1]), random_state=seed)
        model.fit(X[d], y[d])
        members[d, run] = [tree.predict(CURVE) for tree in model.estimators_]
    return members


def picture(X: Floats, y: Floats, members: Floats) -> list[Figure]:
    ensembles = members.mean(axis=2)
    one, ax = sine_panel("")
    ax.plot(CURVE, members[0, 0].T, color=bvlib.COLORS["accent"], lw=0.8, alpha=0.6)
    ax.plot(X[0], y[0], ".", color=bvlib.COLORS["noise"])
    ax.plot(CURVE, ensembles[0, 0], color="C0", label="ensemble")
    ax.set_xticks([0, 0.5, 1], ["0", "x₀", "1"])
    heading(ax, f"One ensemble of {members.shape[2]}")

    every, ax = plt.subplots()
    ax.axhline(0, linestyle="--", color=bvlib.COLORS["truth"])
    ax.scatter(
        COLUMNS, ensembles[..., AT], 16, bvlib.COLORS["variance"], label="one run of bagging"
    )
    ax.set(xlabel="training set", ylabel="prediction at x₀", xticks=range(1, N_SETS + 1))
    heading(ax, "Every ensemble, at x₀")
    return [one, every]


def explore(
    X: Floats, y: Floats, members: Floats, curve: bvlib.BaggingCurve
) -> tuple[list[ex.Slider | ex.Button], list[ex.Panel], list[ex.Readout]]:
    x = CURVE[:, 0]
    means = members.cumsum(axis=2)[:, :, SIZES - 1] / SIZES[:, None]  # (set, run, size, point)
    at_x0 = means[..., AT]

    state, reach = ("set", "run", "B"), 1.15 * abs(at_x0).max()
    fit = ex.Panel(
        "One ensemble",
        ex.Axis("x", (0, 1), ticks={0: "0", 0.5: "x₀", 1: "1"}),
        ex.Axis("y", (-2, 2)),
        [
            ex.Rule(x=x[AT], color="noise"),
            ex.Line(
                x,
                ex.By(members[:, :, :N_SHOWN], "set", "run"),
                first=ex.By(np.minimum(SIZES, N_SHOWN), "B"),
                color="accent",
                width=1,
                opacity=0.6,
                label="members",
            ),
            ex.Points(ex.By(X[..., 0], "set"), ex.By(y, "set"), color="noise", size=2.5),
            ex.Line(x, SINE.truth(x[:, None]), color="truth", dashed=True, label="truth"),
            ex.Line(x, ex.By(means, *state), label="ensemble"),
        ],
    )
    spread = ex.Panel(
        "Every ensemble, at x₀",
        ex.Axis("training set", (0.5, N_SETS + 0.5), ticks=range(1, N_SETS + 1)),
        ex.Axis("prediction at x₀", (-reach, reach)),
        [
            ex.Rule(y=0, color="truth"),
            ex.Points(
                COLUMNS.ravel(),
                ex.By(at_x0.reshape(-1, len(SIZES)).T, "B"),
                color="variance",
                size=3,
                label="one run of bagging",
            ),
            ex.Points(
                ex.By(COLUMNS, "set", "run"),
                ex.By(at_x0, *state),
                size=7,
                hollow=True,
                label="shown",
            ),
        ],
    )
    w = curve.member_variance - curve.floor
    controls: list[ex.Slider | ex.Button] = [
        ex.Slider("B", "Members, B", SIZES.tolist(), start=START),
        ex.Button("run", "New bootstrap", count=N_RUNS),
        ex.Button("set", "New training set", count=N_SETS),
    ]
    panels = [fit, spread]
    readouts = [
        ex.Readout("Prediction at x₀", ex.By(ex.texts(at_x0, 2), *state)),
        ex.Readout("Correlation of members, ρ", f"{curve.rho:.2f}", color="accent"),
        ex.Readout(
            "Variance from the bootstrap, (1 − ρ)v/B",
            ex.By(ex.texts(w / SIZES, 3), "B"),
            color="variance",
        ),
        ex.Readout(
            "From the training set: the variance floor, ρv",
            f"{curve.floor:.3f}",
            color="variance",
        ),
    ]
    return controls, panels, readouts


def make() -> dict[str, Output]:
    curve = bvlib.bagging_curve(
        DecisionTreeRegressor(),
        SINE,
        n_estimators=50,
        n_repeats=1000,
        X_test=GRID,
        random_state=0,
    )
    gap = abs(curve.variance - curve.predicted_variance)
    claim((gap < 4 * curve.se.variance).all(), "the measured variance follows the formula")
    claim(curve.variance[-1] > 10 * curve.member_variance / 50, "it stays far above v / B")
    claim(curve.member_variance > curve.single.variance, "a member varies more than a plain tree")
    claim(curve.single.bias2 < curve.bias2[-1] < 0.1 * curve.variance[-1], "bias² rises a little")
    drift = abs(curve.bias2 - curve.bias2[-1])
    claim((drift < 4 * curve.se.bias2).all(), "bias² does not change with B")

    X, y = SINE.sample(N_SETS * 30, random_state=0)
    X, y = X.reshape(N_SETS, 30, 1), y.reshape(N_SETS, 30)
    members = bag(X, y)
    still = picture(X, y, members[:, :, : SIZES[START]])

    figure, ax = plt.subplots()
    curve.plot(ax=ax)
    rows = [["No bagging", *term_cells(curve.single)]]
    rows += [[f"$B = {size}$", *term_cells(curve, size)] for size in (1, 5, 50)]
    return {
        "explorer": ex.Explorer(*explore(X, y, members, curve), still=still),
        "curve": figure,
        "table": Table(["Model", *TERMS], rows),
        "rho": plus_minus(curve.rho, curve.se.rho),
        "v": plus_minus(curve.member_variance, curve.se.member_variance),
        "floor": plus_minus(curve.floor, curve.se.floor),
    }
