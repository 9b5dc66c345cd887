"""Whether a simulation's standard errors can be believed, and how far to widen them.

A run that misses a heavy tail has both a low mean and a low standard error. The constants are
calibrated for coverage among the runs that pass: see the methods page.
"""

import numpy as np

from bvlib._resampling.means import standard_error
from bvlib._resampling.tail import MIN_TAIL_LENGTH, tail_length, tail_shape
from bvlib._types import Floats

MAX_RELATIVE_SE = 0.2
WILDEST_POINT_WEIGHT = 0.7
SHAPE_MARGIN = 5
MAX_SHAPE = 0.95


def judge(spread: Floats, at_wildest: Floats, *, is_bounded: bool) -> tuple[float, float, bool]:
    """Judge each repeat's spread: its mean over the test points, and where the fits vary most.

    Return the tail's shape, the factor on the standard error, and whether the mean has settled.
    """
    shape, length = np.nan, tail_length(len(spread))
    if not is_bounded:
        # A heavy tail shows first at one point, where it also looks heavier than it proves.
        shape = np.fmax(tail_shape(spread), WILDEST_POINT_WEIGHT * tail_shape(at_wildest))
    worst = float(np.nan_to_num(shape) * (1 + SHAPE_MARGIN / np.sqrt(max(length, 1))))
    # A Pareto tail hides shape / (1 - shape) standard errors of its mean beyond the largest value.
    widening = max(1, worst / (1 - worst)) if worst < MAX_SHAPE else 1
    is_precise = standard_error(spread) <= MAX_RELATIVE_SE * float(spread.mean())
    return float(shape), widening, length >= MIN_TAIL_LENGTH and worst < MAX_SHAPE and is_precise
