"""Which rows a bootstrap sample repeats, and which it leaves out."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

import bvlib
from scripts import explorer as ex
from scripts.figures._headings import heading
from scripts.figures._sine import Floats
from scripts.outputs import Output, Table, claim

SIZES, N_SAMPLES = [5, 10, 20, 40], 40
SIZE, SAMPLE = 2, 7  # which of each is shown first
LIMIT = 1 - np.exp(-1)


def stacks(counts: np.ndarray) -> tuple[Floats, Floats, Floats]:
    """Where to put a dot for each draw (x and y), and a ring for each row left out (x)."""
    x = np.linspace(0.05, 0.95, len(counts), dtype=np.float64)
    heights = np.concatenate([np.arange(1.0, count + 1) for count in counts])
    return np.repeat(x, counts.astype(int)), heights, x[counts == 0]


def starts(values: Floats) -> list[Floats]:
    """The first value, the first two, and so on."""
    return [values[: stop + 1] for stop in range(len(values))]


def picture(counts: Floats) -> list[Figure]:
    """`counts` is (sample, row): how often each sample drew each row."""
    (latest, left), (history, right) = plt.subplots(), plt.subplots()
    x, heights, out = stacks(counts[-1])
    left.plot(x, heights, "o", label="drawn")
    left.plot(out, 0 * out, "o", color=bvlib.COLORS["accent"], mfc="none", label="out-of-bag")
    left.set(xlabel="row of the data set", ylabel="times drawn", yticks=range(6))
    left.set_xticks([0.05, 0.95], ["first", "last"])
    heading(left, "This sample")

    drawn, shares = np.arange(1, len(counts) + 1), 100 * (counts > 0).mean(axis=1)
    exact = 100 * bvlib.exact.unique_share(counts.shape[1])
    right.plot(drawn, shares, "o", color=bvlib.COLORS["noise"])
    right.axhline(exact, linestyle="--", color=bvlib.COLORS["truth"], label="exact mean")
    right.plot(drawn, shares.cumsum() / drawn, label="running mean")
    right.set(xlabel="samples drawn", ylabel="rows in the sample (%)", ylim=(15, 105))
    heading(right, "All samples so far")
    return [latest, history]


def make() -> dict[str, Output]:
    counts = []  # (size, sample, row)
    for n in SIZES:
        samples = bvlib.bootstrap_indices(n, n_samples=N_SAMPLES, random_state=0)
        counts.append(np.array([np.bincount(rows, minlength=n) for rows in samples]))
    shares = np.array([100 * (each > 0).mean(axis=1) for each in counts])
    drawn = np.arange(1.0, N_SAMPLES + 1)
    running = shares.cumsum(axis=1) / drawn
    exact = np.array([100 * bvlib.exact.unique_share(n) for n in SIZES])
    se = shares.std(axis=1, ddof=1) / np.sqrt(N_SAMPLES)
    claim((abs(running[:, -1] - exact) < 4 * se).all(), "the mean share nears the exact one")

    x, y, out = (
        [[stacks(sample)[part] for sample in each] for each in counts] for part in range(3)
    )
    zeros = [[np.zeros_like(rings) for rings in each] for each in out]
    means = [starts(each) for each in running]
    both, so_far = ("n", "sample"), ex.By(drawn.astype(int), "sample")
    rows = ex.Panel(
        "This sample",
        ex.Axis("row of the data set", (0, 1), ticks={0.05: "first", 0.95: "last"}),
        ex.Axis("times drawn", (-0.5, max(each.max() for each in counts) + 0.5), ticks=range(7)),
        [
            ex.Points(ex.By(x, *both), ex.By(y, *both), label="drawn"),
            ex.Points(
                ex.By(out, *both),
                ex.By(zeros, *both),
                hollow=True,
                color="accent",
                label="out-of-bag",
            ),
        ],
    )
    history = ex.Panel(
        "All samples so far",
        ex.Axis("samples drawn", (0, N_SAMPLES + 1)),
        ex.Axis("rows in the sample (%)", (15, 105)),
        [
            ex.Points(drawn, ex.By(shares, "n"), first=so_far, color="noise", label="each"),
            ex.Rule(y=ex.By(exact, "n"), color="truth", label="exact mean"),
            ex.Line(ex.By(starts(drawn), "sample"), ex.By(means, *both), label="running mean"),
        ],
    )
    percent = np.vectorize("{:.1f}%".format)
    controls: list[ex.Slider | ex.Button] = [
        ex.Slider("n", "Rows, n", SIZES, start=SIZE),
        ex.Button("sample", "Draw a sample", count=N_SAMPLES, start=SAMPLE, again="Start again"),
    ]
    panels = [rows, history]
    readouts = [
        ex.Readout("Rows in this sample", ex.By(percent(shares).tolist(), *both)),
        ex.Readout("Mean so far", ex.By(percent(running).tolist(), *both)),
        ex.Readout("Exact mean", ex.By(percent(exact).tolist(), "n"), color="truth"),
    ]
    still = picture(counts[SIZE][: SAMPLE + 1].astype(float))
    limits = {f"{n:,}": bvlib.exact.unique_share(n) for n in (2, 5, 10, 30, 100, 1000)}
    table = [[n, f"{s:.1%}", f"{1 - s:.1%}"] for n, s in (limits | {"The limit": LIMIT}).items()]
    return {
        "explorer": ex.Explorer(controls, panels, readouts, still=still),
        "shares": Table(["Rows, $n$", "In the bag", "Out-of-bag"], table),
    }
