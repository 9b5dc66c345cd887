"""What bagging and more rows would do to an error, or to a score's shortfall from perfect."""

from math import hypot
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bvlib._display.numbers import UNKNOWN, Estimate

BAGGING_SPREAD = 0.02  # of the error: how far the bootstrap's gain strays from that of our ten fits
HARM_KEPT = 0.25  # of the harm that smaller fits do, as a bootstrap sample keeps its size
# Each doubling of the rows cuts the log of the error by this share of what the last one did.
SHRINK = 0.8
SLOPE_SPREAD = 0.25  # of the slope: how far from that rule real curves stray
MAX_FACTOR = 4


class Outlook(NamedTuple):
    rows: tuple[int, ...]  # from half of the training rows to all
    errors: tuple[float, ...]
    error_se: float
    slope: Estimate  # how much the log of the error fell in the last doubling
    rise: Estimate  # as a share of the error, in an ensemble of the smaller fits
    perfect: float | None = None  # the best score, if the errors are shortfalls from it

    def at(self, n_rows: ArrayLike) -> tuple[Any, Any]:
        """The error at each size, and the standard error of its log."""
        sizes, least, n_train = np.asarray(n_rows), self.rows[0], self.rows[-1]
        most = round(MAX_FACTOR * (n_train + 1) / 0.9)
        if sizes.dtype.kind not in "iuf" or not ((least <= sizes) & (sizes <= most)).all():
            raise ValueError(
                f"n_rows is {n_rows!r}. Pass numbers from {least:,} to {most:,}: "
                "the curve is not measured below that, nor forecast beyond it."
            )
        fall, fall_se = self._fall(np.log2(sizes / n_train))
        error = np.interp(np.log(sizes), np.log(self.rows), self.errors) * np.exp(-fall)
        return error[()], np.hypot(self.error_se / (self.errors[-1] or np.inf), fall_se)[()]

    @property
    def gains(self) -> dict[str, Estimate]:
        """The share of the error that each remedy would remove."""
        (rise, rise_se, _), harm = self.rise, HARM_KEPT * max(self.rise.value, 0)
        bagging = Estimate(min(max(-rise, -harm), 1), hypot(rise_se, BAGGING_SPREAD, harm))
        fall, fall_se = self._fall(1)
        rows = Estimate(float(-np.expm1(-fall)), float(np.exp(-fall) * fall_se))
        return {"bagging": bagging, "twice the rows": rows}

    def after(self, remedy: str) -> Estimate:
        """The error that a remedy would leave, or the score."""
        (gain, gain_se, _), error = self.gains[remedy], self.errors[-1]
        left = error * (1 - gain) if self.perfect is None else self.perfect - error * (1 - gain)
        return Estimate(left, hypot(self.error_se * (1 - gain), error * gain_se))

    def withheld(self) -> Outlook:
        return self._replace(slope=UNKNOWN, rise=UNKNOWN)

    def _fall(self, doublings: Any) -> Any:
        """How far the log of the error falls, and the standard error of that."""
        reach, (slope, se, _) = SHRINK * (1 - SHRINK**doublings) / (1 - SHRINK), self.slope
        slope = max(slope, 0)  # a rise with more rows is nearly always luck
        return (np.where(reach > 0, reach * v, 0) for v in (slope, hypot(se, SLOPE_SPREAD * slope)))
