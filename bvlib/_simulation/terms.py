"""From predictions to terms, a block of repeats at a time. Blocks are (repeats, points, width)."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from bvlib._resampling.means import standard_error
from bvlib._resampling.streams import Purpose, stream
from bvlib._simulation.reliability import judge
from bvlib._simulation.result import Decomposition, Pointwise, StandardErrors, Terms
from bvlib._simulation.set_up import N_RESAMPLES, TestBed
from bvlib._types import Floats

UNSETTLED = "the means have not settled. Try more repeats, or go by the median of the fits' errors"
N_FITS_KEPT = 50
MAX_NUMBERS_IN_A_BLOCK = 2_000_000  # for one model, and ten times that for all


def tally(repeats: Iterable[Floats], n_models: int, bed: TestBed) -> list[Tally]:
    """Tally each model, from each repeat's predictions of shape (models, points, width)."""
    tallies, repeats = [Tally(bed) for _ in range(n_models)], iter(repeats)
    rng = stream(bed.seed, Purpose.FRESH_TARGETS)
    size = max(2, int(MAX_NUMBERS_IN_A_BLOCK / bed.truth.size / max(1, n_models / 10)))
    while block := list(islice(repeats, size)):
        fresh = bed.loss.encode(bed.problem._fresh_targets(rng, bed.X, len(block)))
        for each, predictions in zip(tallies, np.array(block).swapaxes(0, 1), strict=True):
            each.add(predictions, fresh)
    return tallies


class Tally:
    """One model's running totals at each point, and its means over the points for each repeat."""

    def __init__(self, bed: TestBed) -> None:
        self.bed, self.n_repeats, self.no_split = bed, 0, ""
        self.centre = bed.truth
        self.spread_sum, self.measured_sum = np.zeros((2, len(bed.truth)))
        self.by_repeat: list[Floats] = []
        self.fits: list[Floats] = []
        self.resampled_sums: Any = 0.0
        self.rng = stream(bed.seed, Purpose.STANDARD_ERROR)

    def add(self, predictions: Floats, fresh_targets: Floats) -> None:
        loss, n_old, n_new = self.bed.loss, self.n_repeats, len(predictions)
        old, self.centre = self.centre, loss.centre(predictions)
        if n_old:
            self.centre = loss.centre(np.array([old, self.centre]), [n_old, n_new])
            self.spread_sum += n_old * loss.divergence(self.centre, old)
        spread = loss.divergence(self.centre, predictions)  # (repeats, points), as are the next two
        excess = loss.divergence(self.bed.truth, predictions)
        measured = loss.divergence(fresh_targets, predictions)
        self.spread_sum += spread.sum(axis=0)
        self.measured_sum += measured.sum(axis=0)
        if not n_old:
            self.wildest_point = self.spread_sum.argmax()  # where a heavy tail shows first
        means = [each.mean(axis=1) for each in (spread, excess, measured)]
        self.by_repeat.append(np.array([*means, spread[:, self.wildest_point]]))

        self.n_repeats += n_new
        self.fits += list(predictions[: N_FITS_KEPT - len(self.fits)].copy())
        self.no_split = self.no_split or loss.why_no_split(predictions, self.bed.truth)
        if loss.has_signed_terms:
            counts = self.rng.multinomial(n_new, np.full(n_new, 1 / n_new), N_RESAMPLES)
            self.resampled_sums += np.tensordot(counts.astype(np.float64), predictions, axes=1)

    @property
    def variance_by_repeat(self) -> Floats:
        spread = np.concatenate([block[0] for block in self.by_repeat])
        return spread * (1 + self.bed.loss.unseen_share(self.n_repeats))

    def result(self) -> Decomposition:
        bed, loss, n_repeats = self.bed, self.bed.loss, self.n_repeats
        spread, excess, measured, wildest = np.concatenate(self.by_repeat, axis=1)
        unseen = loss.unseen_share(n_repeats)
        seen = np.full_like(bed.noise, np.nan) if self.no_split else self.spread_sum / n_repeats
        bias2 = loss.divergence(bed.truth, self.centre) - unseen * seen
        truth, centre = loss.decode(bed.truth), loss.decode(self.centre)
        at = Pointwise(bias2, (1 + unseen) * seen, bed.noise, bed.X, truth, centre)

        shape, widening, has_settled = judge(spread, wildest, is_bounded=loss.is_bounded)
        # What a heavy tail hides lies in the variance, and so in the two figures that include it.
        hidden = np.sqrt(widening**2 - 1) * standard_error(self.variance_by_repeat)
        se = StandardErrors(
            bias2=bed.se(excess - spread, bias2),  # each repeat's pull, by the delta method
            variance=bed.se(self.variance_by_repeat, at.variance, hidden),
            noise=bed.se_of_points(bed.noise),
            total=bed.se(excess, at.total, hidden),
            measured_error=bed.se(measured, self.measured_sum / n_repeats, hidden),
        )
        has_settled |= bool(spread.mean() <= loss.rounding(self.centre))
        doubt = self.no_split or ("" if has_settled else UNSETTLED)

        if kohavi_wolpert := Terms.averaging(at) if loss.has_signed_terms else None:
            at, se = self._signed(at, se)
        return Decomposition(
            **vars(Terms.averaging(at)),
            measured_error=float(measured.mean()),
            se=se,
            doubts=(doubt,) if doubt else (),
            median_error=float(np.median(excess)) + float(bed.noise.mean()),
            tail_shape=shape,
            fits=loss.decode(np.array(self.fits)),
            kohavi_wolpert=kohavi_wolpert,
            bayes_error=float(1 - truth.max(axis=1).mean()) if truth.ndim == 2 else None,
            loss=loss.name,
            n_train=bed.n_train,
            n_repeats=n_repeats,
        )

    def _signed(self, at: Pointwise, se: Any) -> tuple[Pointwise, StandardErrors[float]]:
        """Domingos's terms. His bias jumps between 0 and 1, so its errors come from resampling."""
        terms_of = partial(self.bed.loss.signed_terms, truth=self.bed.truth)
        terms = terms_of(self.centre)
        shares = self.resampled_sums / self.n_repeats
        from_repeats = np.std([terms_of(share).mean(axis=1) for share in shares], axis=0)
        errors = np.hypot(from_repeats, [*map(self.bed.se_of_points, terms)]).tolist()
        at = replace(at, bias2=terms[0], variance=terms[1], noise=terms[2])
        return at, se._replace(bias2=errors[0], variance=errors[1], noise=errors[2])
