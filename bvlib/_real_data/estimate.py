"""Put the measured and the extrapolated figures together as a result."""

from collections.abc import Iterator
from math import hypot, log, nan

import numpy as np

from bvlib._display.numbers import UNKNOWN, Estimate
from bvlib._leaks.runs import Verdict
from bvlib._real_data import extrapolate, forecasts, measure, result, segments
from bvlib._real_data.scores import Scores, mean_of

MIN_RELIABLE_ROWS, MIN_RELIABLE_GROUPS, MIN_EQUAL_GROUPS = 50, 30, 10
MAX_ERROR_RATIO = 2.0  # of a fit on half the rows to a fit on them all
VARIANCE_RATIOS = (0.3, 1.5)  # the least and the most, of three quarters to a half
NEGLIGIBLE_SHARE = 0.02  # of the error
MAX_TAIL_SHAPE = 1.4
GO_BY_ERROR = "Go by the error alone, or collect more data"


def estimate(
    totals: measure.Totals, scores: Scores | None, in_runs: Verdict, grouping: str
) -> result.DataDecomposition:
    mean, splits, loss = totals.mean, totals.splits, totals.loss

    def figures(m: measure.Measures[float]) -> dict[str, float]:
        variance = extrapolate.whole_variance(m, splits.whole_in_quarters)
        return m._asdict() | {
            "variance": variance,
            "bias2_plus_noise": m.error - variance,
            "variance_share": variance / (m.error or np.inf),
            "half_error": m.half_error,
            "rise": m.bagged_rise / (m.error or np.inf),
            "slope": _slope(m, variance),
            "lead": m.baseline_error - m.error,
        }

    value, se, error = figures(mean), totals.se(figures), mean.error
    doubts = [totals.no_split] if totals.no_split else [*_doubts(totals, value["variance"])]
    variance = nan if totals.no_split else min(value["variance"], error)
    share = variance / (error or np.inf)
    value |= {"variance": variance, "bias2_plus_noise": error - variance, "variance_share": share}
    value |= {"half_variance": nan, "seed_variance": nan} if totals.no_split else {}
    rows, calls = extrapolate.training_luck(totals, variance)
    luck = dict.fromkeys(["variance", "half_variance", "bias2_plus_noise"], hypot(rows, calls))
    # Noisy rows raise the error with the variance, so the share feels them less.
    luck["variance_share"] = hypot(rows / 2, calls) / (error or np.inf)
    found = {name: Estimate(value[name], hypot(se[name], luck.get(name, 0))) for name in value}
    found["error_in_runs"] = in_runs.error

    errors = mean.half_error, max(error + mean.three_quarter_rise, 0), error
    outlook = forecasts.Outlook(splits.sizes, errors, se["error"], found["slope"], found["rise"])
    too_few = any(GO_BY_ERROR in doubt for doubt in doubts)
    outlook = outlook.withheld() if too_few or totals.no_split else outlook
    found["bagging_gain"], found["rows_gain"] = outlook.gains.values()
    found["bagged_error"] = outlook.after("bagging")
    if scores:
        scores = scores._replace(outlook=scores.outlook.withheld()) if too_few else scores
        found["score"], found["baseline_score"] = mean_of(scores.by_tenth), mean_of(scores.baseline)
        found["bagged_score"] = scores.outlook.after("bagging")
        found["lead"] = mean_of(scores.by_tenth - scores.baseline)

    fields = {name: found.get(name, UNKNOWN) for name in result.FIGURES}
    held = totals.weights[0] > 0
    shares = loss.encode(splits.data.y[held]), totals.prediction[held], totals.weights[0, held]
    return result.DataDecomposition(
        **{name: each.value for name, each in fields.items()},
        beats_baseline=bool(found["lead"].value > 2 * found["lead"].se + 1e-12 * error),
        se=result.DataStandardErrors(*(each.se for each in fields.values())),
        pointwise=segments.pointwise_of(totals, variance, luck["variance"] / (variance or np.inf)),
        doubts=(in_runs.doubt,) if in_runs.doubt else tuple(doubts),
        grouping=f"{grouping} {in_runs.failure}".strip(),
        loss=loss.name,
        n_train=splits.sizes[2],
        n_half=splits.sizes[0],
        _outlook=outlook,
        _variances=(mean.half_variance, extrapolate.three_quarter_variance(mean), variance),
        _scores=scores,
        _order_doubt=in_runs.doubt,
        _why_no_better="" if scores else loss.why_no_better(*shares),
    )


def _slope(mean: measure.Measures[float], variance: float) -> float:
    """How much the log of the error fell in the last doubling, as far as that can go on."""
    if min(mean.error, mean.half_error) == 0:
        return 0.0
    # The next doubling can at best halve the variance, and cut the rest as the last one did.
    rest, half_rest = max(mean.error - variance, 0), mean.half_error - mean.half_variance
    kept = (rest / half_rest if half_rest > rest else 1) ** forecasts.SHRINK
    at_best = (mean.error - rest) / 2 + rest * kept
    return min(log(mean.half_error / mean.error), log(mean.error / at_best) / forecasts.SHRINK)


def _doubts(totals: measure.Totals, variance: float) -> Iterator[str]:
    """Reasons not to trust the split of the error into its parts."""
    mean, sizes = totals.mean, totals.splits.units.sizes
    if sizes.sum() < MIN_RELIABLE_ROWS:
        yield f"{sizes.sum()} rows are too few to split. {GO_BY_ERROR}"
    elif len(sizes) < MIN_RELIABLE_GROUPS:
        yield f"{len(sizes)} groups are too few to split. {GO_BY_ERROR}"
    elif sizes.sum() ** 2 / np.square(sizes).sum() < MIN_EQUAL_GROUPS:
        yield f"one group holds {sizes.max() / sizes.sum():.0%} of the rows. Measure it apart"
    half, three_quarters = mean.half_variance, extrapolate.three_quarter_variance(mean)
    is_steady = VARIANCE_RATIOS[0] * half <= three_quarters <= VARIANCE_RATIOS[1] * half
    jumps = not is_steady and max(half, three_quarters) > NEGLIGIBLE_SHARE * mean.error
    if jumps or mean.half_error > MAX_ERROR_RATIO * mean.error:
        yield f"half the rows are too few to show how this model acts on all. {GO_BY_ERROR}"
    if extrapolate.error_tail(totals) > MAX_TAIL_SHAPE:
        yield "a few errors are so large that no ± holds. Check those rows, or model the log of y"
    if variance > mean.error:
        yield "the variance came out above the error. Treat all of the error as variance"
