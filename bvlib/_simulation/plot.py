"""Plots of `decompose` and `sweep`."""

import numpy as np
from matplotlib.collections import LineCollection

from bvlib._display import axes as draw
from bvlib._display.colors import COLORS
from bvlib._losses import LOSSES
from bvlib._simulation.result import Decomposition, Sweep
from bvlib._types import Axes, Floats, Rows

TERMS = ("bias2", "variance", "noise")


def plot_decomposition(result: Decomposition, ax: Axes | None, kind: str | None) -> Axes:
    n_features = result.pointwise.X.shape[1]
    allowed = ["fits", "bars", "terms"][result.fits.ndim - 2 :] if n_features == 1 else ["bars"]
    if kind is not None and kind not in allowed:
        raise ValueError(
            f"kind is {kind!r}. With {n_features} feature(s) and {result.loss} loss, "
            f"use one of {allowed}."
        )
    ax = draw.axes_or_new(ax)
    if (kind := kind or allowed[0]) == "bars":
        draw.stacked_bars(ax, [""], {term: getattr(result, term) for term in TERMS}, result.loss)
        draw.finish(ax)
    else:
        x = np.asarray(result.pointwise.X)[:, 0]
        (_fan if kind == "fits" else _terms_along_x)(result, ax, np.sort(x), x.argsort())
    if not result.reliable:
        draw.flag_unreliable(ax, f"Not reliable (median error {result.median_error:.2g})")
    return ax


def _fan(result: Decomposition, ax: Axes, x: Floats, order: Rows) -> None:
    at = result.pointwise
    lines = [np.column_stack([x, fit[order]]) for fit in result.fits]
    ax.add_collection(LineCollection(lines, color=COLORS["variance"], alpha=0.25, linewidth=0.8))
    ax.plot([], [], color=COLORS["variance"], linewidth=0.8, label="fits")
    ax.plot(x, at.truth[order], color=COLORS["truth"], linewidth=2.5, label="truth")
    ax.plot(x, at.mean_prediction[order], "--", color=COLORS["bias2"], lw=2, label="average fit")
    # A few wild fits must not flatten the rest.
    low, high = np.quantile(result.fits, [0.02, 0.98])
    low, high = min(low, at.truth.min()), max(high, at.truth.max())
    margin = 0.25 * (high - low) or 1.0
    draw.finish(ax, xlabel="x", ylabel="prediction", ylim=(low - margin, high + margin))


def _terms_along_x(result: Decomposition, ax: Axes, x: Floats, order: Rows) -> None:
    for term in (*TERMS, "total"):
        ax.plot(x, getattr(result.pointwise, term)[order], **draw.term_style(term, result.loss))
    draw.finish(ax, xlabel="x", ylabel=LOSSES[result.loss].label)


def plot_sweep(sweep: Sweep, ax: Axes | None) -> Axes:
    ax, loss = draw.axes_or_new(ax), sweep[0].loss
    x = draw.setting_axis(ax, sweep._short_name(), sweep.param_range)
    order = x.argsort()
    x, reliable = x[order], sweep.reliable[order]
    for term in (*TERMS, "total"):
        values = np.where(reliable | (term == "noise"), getattr(sweep, term)[order], np.nan)
        style = draw.term_style(term, loss) | {"marker": "" if term == "noise" else "o"}
        draw.line_with_band(ax, x, values, getattr(sweep.se, term)[order], term, **style)

    typical = np.where(reliable, sweep.total[order], sweep.median_error[order])
    top = min(float(np.fmax.reduce(sweep.total, initial=typical.max())), 20 * typical.max())
    if not LOSSES[loss].is_bounded and top > 15 * typical.min() > 0:
        draw.log_axis(ax, "y")
        ax.set_ylim(typical.min() / 100, 1.5 * top)
    if not reliable.all():
        draw.shade_unreliable(ax, x, reliable)
        total, on_chart = sweep.total[order], sweep.total[order] <= top
        marks = ("o", on_chart, "this run"), ("^", ~on_chart, "off the chart")
        for marker, shown, label in marks:
            if (unsettled := shown & ~reliable).any():
                at = x[unsettled], np.minimum(total[unsettled], top)
                ax.plot(*at, marker, color=draw.ink(), fillstyle="none", ms=5, label=label)
        median = sweep.median_error[order]
        ax.plot(x, median, "-.", color=COLORS["accent"], label="median error", zorder=1)
    return draw.finish(ax, ylabel=LOSSES[loss].label)
