"""How close `decompose_data` comes to known truths, from the record of `make calibrate`."""

import json
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

import bvlib
from scripts import ROOT
from scripts.outputs import Output, Table

RECORD = json.loads((ROOT / "scripts/calibration/record.json").read_text(encoding="utf-8"))
# Squared loss goes without saying, and a Poisson model's name gives its loss.
LOSS_NAMES = {"zero_one": ["zero-one"], "brier": ["Brier"], "log": ["log loss"]}
BANDS = {"bagging": 0.05, "rows": 0.1, "score_bagging": 0.05, "score_rows": 0.1}
Rows = list[dict[str, Any]]


def rows_of(kind: str, **wanted: bool) -> Rows:
    return [row for row in RECORD if row["kind"] == kind and wanted.items() <= row.items()]


def name(row: dict[str, Any]) -> list[str]:
    problem, model, loss, n_rows = row["case"]
    details = LOSS_NAMES.get(loss, []) + [f"{n_rows:,} rows"] * (n_rows not in (400, 600))
    return [f"{problem}: " + ", ".join([model, *details]), "yes" if row["held_out"] else "no"]


def share(rows: Rows, part: str, whole: str) -> str:
    n, total = (sum(row[key] for row in rows) for key in (part, whole))
    return f"{n:,} of {total:,} ({n / total:.1%})"


def typical(misses: Any, unit: str = "%") -> str:
    """The median over the cases, and the worst case."""
    median = round(100 * float(np.median(misses)))
    unit = unit.removesuffix("s") if median == 1 else unit
    return f"{median}{unit} (up to {100 * max(misses):.0f})"


def accuracy(variances: Rows, remedies: Rows) -> Table:
    clear = [row for row in remedies if abs(row["bagging"][0] - row["rows"][0]) >= 0.1]
    misses = {key: typical([row[key][2] for row in remedies], " points") for key in BANDS}
    rows = [
        ["The variance", typical([row["miss"] for row in variances])],
        ["Gain from bagging", misses["bagging"]],
        ["Gain from twice the rows", misses["rows"]],
        ["Gain from bagging, in absolute error or AUC", misses["score_bagging"]],
        ["Gain from twice the rows, in those", misses["score_rows"]],
        ["Better remedy named, of two 10 points apart", share(clear, "named", "forecast")],
    ]
    theirs = [typical([row["bootstrap"]["miss"] for row in variances])]
    theirs += [typical([row["bootstrap"] for row in remedies], " points"), *["none"] * 4]
    cells = [[*row, other] for row, other in zip(rows, theirs, strict=True)]
    return Table(["On one data set", "bvlib", "The bootstrap"], cells)


def error_bars(variances: Rows, remedies: Rows) -> list[str]:
    widths = [row["se"] / row["rms_miss"] for row in variances]
    of_error = [row["error_width"] for row in variances]
    real, hurt = (
        [r for r in variances if r["real"]],
        [r for r in remedies if r["bagging"][0] < -0.02],
    )
    return [
        share(variances, "covered", "reliable"),
        f"{min(row['covered'] / row['reliable'] for row in variances):.0%}",
        f"{np.median(widths):.2f} (up to {max(widths):.2f})",
        share(real, "reliable", "sets"),
        f"{np.median(of_error):.2f} (down to {min(of_error):.2f})",
        share(remedies, "bagging_held", "forecast"),
        share(remedies, "rows_held", "forecast"),
        share(hurt, "warned", "forecast") if hurt else "no such case",
        share([row for row in remedies if row["bagging"][0] > 0], "warned", "forecast"),
    ]


def error_bar_table() -> Table:
    names = [
        "The variance is within two ± of the truth",
        "The same, in the worst case",
        "Its ± over its true root mean square miss",
        "Runs on real tables marked reliable",
        "The ± on the error, over its true spread",
        "The gain from bagging is within two ±",
        "The range for twice the rows holds",
        '"May hurt" is printed, where it costs over 2%',
        '"May hurt" is printed, where it helps',
    ]
    new, old = (
        error_bars(rows_of("variance", held_out=flag), rows_of("remedies", held_out=flag))
        for flag in (True, False)
    )
    return Table(
        ["What was checked", "Held out", "Tuned on"],
        [*map(list, zip(names, new, old, strict=True))],
    )


def variance_table(rows: Rows) -> Table:
    cells = [
        [
            *name(row),
            f"{row['ratio']:.2f}",
            f"{row['miss']:.0%}",
            f"{row['se'] / row['rms_miss']:.2f}",
            f"{row['covered']}/{row['reliable']}",
        ]
        for row in rows
    ]
    return Table(["Case", "Held out", "Mean", "Miss", "Width", "Covered"], cells)


def remedy_table(rows: Rows) -> Table:
    def gain(true: float, forecast: float, _: float) -> str:
        return f"{100 * forecast:z.0f}\N{NO-BREAK SPACE}({100 * true:z.0f})".replace("-", "−")

    cells = [[*name(row), *(gain(*row[key]) for key in BANDS)] for row in rows]
    return Table(["Case", "Held out", "Bagging", "Rows", "Score: bagging", "Score: rows"], cells)


def beside_the_bootstrap(rows: Rows) -> Figure:
    figure, ax = plt.subplots()
    ours, theirs = 100 * np.array([(row["miss"], row["bootstrap"]["miss"]) for row in rows]).T
    ends = [0, 1.05 * max(*ours, *theirs)]
    ax.plot(ends, ends, ":", color=bvlib.COLORS["noise"])
    ax.scatter(theirs, ours, color=bvlib.COLORS["variance"], s=24)
    ax.set(xlabel="the bootstrap's typical miss, %", ylabel="bvlib's, %", xlim=ends, ylim=ends)
    return figure


def against_the_truth(title: str, rows: Rows, key: str) -> Figure:
    figure, ax = plt.subplots()
    gains, band = 100 * np.array([row[key][:2] for row in rows]), 100 * BANDS[key]
    ends = np.array([gains.min() - band, gains.max() + band])
    ax.fill_between(ends, ends - band, ends + band, color=bvlib.COLORS["truth"], alpha=0.15, lw=0)
    ax.scatter(gains[:, 0], gains[:, 1], color=bvlib.COLORS["accent"], s=18)
    ax.set(title=title, xlabel="true gain, %", ylabel="mean forecast, %", xlim=ends, ylim=ends)
    return figure


def make() -> dict[str, Output]:
    variances, remedies = rows_of("variance", held_out=True), rows_of("remedies", held_out=True)
    close = {k: sum(abs(r[k][0] - r[k][1]) <= band for r in remedies) for k, band in BANDS.items()}
    ratios = [row["ratio"] for row in rows_of("variance") if row["reliable"] > row["sets"] / 2]
    every = variances + rows_of("variance", held_out=False)
    outside = [
        r for r in every if r["covered"] < 0.8 * r["reliable"] or r["se"] > 2 * r["rms_miss"]
    ]
    sorts = rows_of("order", dependent=False)
    return {
        "accuracy": accuracy(variances, remedies),
        "error_bars": error_bar_table(),
        "figure": beside_the_bootstrap(variances),
        "forecasts": [
            against_the_truth("Bagging", remedies, "bagging"),
            against_the_truth("Twice the rows", remedies, "rows"),
        ],
        "variances": variance_table(every),
        "outside": variance_table(outside),
        "n_cases": str(len(every)),
        "remedies": remedy_table(remedies + rows_of("remedies", held_out=False)),
        "n_variances": str(len(variances)),
        "n_remedies": str(len(remedies)),
        "bagging_close": str(close["bagging"]),
        "rows_close": str(close["rows"]),
        "score_bagging_close": str(close["score_bagging"]),
        "score_rows_close": str(close["score_rows"]),
        "lowest": f"{1 - min(ratios):.0%}",
        "highest": f"{max(ratios) - 1:.0%}",
        "false_alarms": share(sorts, "flagged", "tables"),
        "moved": f"{max(row['moved'] for row in sorts):.1f}",
        "caught": share(rows_of("order", dependent=True), "flagged", "tables"),
    }
