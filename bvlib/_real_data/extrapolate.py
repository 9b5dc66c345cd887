"""From the disagreement between smaller fits to the variance of the whole fit.

For disjoint training sets, disagreement is exactly the variance at their size; shared rows hide
part of it. Halves show how much sharing hides, which recovers the variance at three quarters. The
two sizes then give the whole.
"""

from math import hypot

import numpy as np

from bvlib._real_data.measure import Measures, Totals
from bvlib._real_data.splits import N_FOLDS
from bvlib._resampling.tail import tail_shape

LUCK = 2.1  # the one fitted constant in the ± on the variance


def smoothness(mean: Measures[float]) -> float:
    """Alpha: fits that differ in a share u of their rows show u ** alpha of the variance.

    Overlapping halves have u = 1/2, which gives it. It is 1 for a linear model.
    """
    half, overlapping = mean.half_variance, mean.half_overlap
    return float(np.log2(half / overlapping)) if half > overlapping > 0 else 0.0


def three_quarter_variance(mean: Measures[float]) -> float:
    """Three-quarter fits differ in a third of their rows."""
    half, alpha = mean.half_variance, smoothness(mean)
    first_guess = mean.three_quarter_overlap * 3**alpha
    if first_guess < half * 2 / 3:
        # Falling faster than 1/n, the fit is settling towards an average of its rows: alpha = 1.
        alpha = 1 - (1 - alpha) * first_guess / (half * 2 / 3)
    return float(mean.three_quarter_overlap * 3**alpha)


def whole_variance(mean: Measures[float], size: float) -> float:
    """Extend the variance from 2 and 3 quarters to `size` quarters."""
    at_two, at_three = float(mean.half_variance), three_quarter_variance(mean)
    if at_three >= at_two * 2 / 3:
        # a + b/n, which is exact for a mean (a = 0) and for an interpolator (b = 0).
        return at_three + (at_three - at_two) * (1 / 3 - 1 / size) / (1 / 2 - 1 / 3)
    # b/(n - p), as for least squares. The two curves agree where the variance falls as 1/n.
    return at_two * at_three / (at_two + (at_two - at_three) * (size - 3))


def error_tail(totals: Totals) -> float:
    """The tail shape of a regressor's errors, or NaN. From 1 up, a sample misses their mean."""
    # Large errors where the fits disagree as well are only a skewed target.
    errors = totals.by_row.error / (1 + totals.by_row.spread / (totals.mean.spread or np.inf))
    return tail_shape(errors[np.isfinite(errors)]) if totals.loss.classes is None else np.nan


def training_luck(totals: Totals, variance: float) -> tuple[float, float]:
    """Two parts of the variance's standard error, from which rows there were to train on.

    The held-out rows and the splits cannot show that. The rule is calibrated: see the methods page.
    """
    mean, weight, alpha = totals.mean, totals.weights[-1], min(smoothness(totals.mean), 1)
    if not mean.half_variance * mean.error > 0:
        return 0.0, 0.0
    # A model that is mostly variance, or is still learning fast, averages the luck of many rows.
    scale = mean.spread * (1 - variance / mean.error) * (mean.error / mean.half_error) ** 2
    # The smooth share of the variance is a sum over rows, of residual² times leverage.
    pull = totals.by_row.error * totals.by_row.spread
    size = np.nansum(pull * weight) / weight.sum() or np.inf
    from_rows = totals.splits.units.se_of_mean(pull, weight) / size
    from_rows *= np.fmax(error_tail(totals), 1) ** 2
    # The rest comes from close calls, such as which split wins. The fewer that matter, the more one
    # pair of halves differs from the next, and a run of a few repeats has met only some of them.
    pairs = np.array(totals.by_repeat)[:, -3:] / mean.half_variance
    scatter = pairs.var(axis=1, ddof=1).mean()
    close_calls = LUCK * (1 - alpha) * min(scatter * max(N_FOLDS / len(pairs), 1), 1)
    return scale * LUCK * from_rows, scale * hypot(close_calls, (scatter / pairs.size) ** 0.5)
