"""Check the options of a call on real data, lay out its splits, and run them."""

from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from bvlib._fitting.loop import fit_many
from bvlib._inputs import dataset, estimators, options
from bvlib._leaks import copies, runs
from bvlib._losses import ZeroOne, choose_loss
from bvlib._real_data import estimate, measure, result, scores
from bvlib._real_data.splits import FITS_PER_REPEAT, N_FOLDS, Splits
from bvlib._resampling.streams import root_seed
from bvlib._resampling.units import Units
from bvlib._types import Estimator, Seed

MAX_REPEATS = 10_000
ENOUGH_HELD_OUT = 4_000  # rows, past which the default makes no more of the smaller fits


class Study:
    def __init__(
        self, models: list[Any], rows: Any, loss: Any, scoring: Any, n_repeats: Any, seed: Seed
    ) -> None:
        """All is as the user passed it. `rows` holds X, y, groups, weights and params."""
        kind, seed, self.scoring = choose_loss(models, loss), root_seed(seed), scoring
        n_tenths = N_FOLDS if n_repeats is None else n_repeats
        options.check_count("n_repeats", n_tenths, 2, MAX_REPEATS)
        has_classes = kind.estimator_type == "classifier"
        given = dataset.as_dataset(*rows, labels=has_classes)
        estimators.check_arguments(models, given.X, given.params)
        self._loss = loss = kind.for_targets(given.y[Units.of(given).rows])
        if has_classes and loss.width < 2:
            raise ValueError(f"y holds only the class {loss.classes.item()!r}. Pass two.")
        data, self.grouping = copies.group_copies(given, "they were held out together")
        if len(units := Units.of(data)) < N_FOLDS:
            raise ValueError(f"X has only {len(units)} {units.name}. At least 10 are needed.")
        self.runs = runs.runs_in(data, loss, seed) if given.groups is None else None

        in_groups = given.groups is not None and units.name == "groups"
        enough = -(-ENOUGH_HELD_OUT * N_FOLDS // len(units.rows))
        n_full = n_repeats or min(N_FOLDS, max(enough, 2 + in_groups))
        n_fits = FITS_PER_REPEAT * n_full + n_tenths - n_full
        # A scorer needs every fit's predictions, read in up to three ways.
        kept = loss.width * (3 * n_fits // N_FOLDS if scoring else 1) + measure.NUMBERS_PER_ROW
        options.check_size(rows=len(data.y), models=len(models), numbers_per_row=kept)
        strata = dataset.numbered(data.y[units.rows[units.starts]]) if has_classes else None
        plan = seed, n_fits, data.shape, len(data.y) // N_FOLDS
        self.splits = Splits(*plan, data, units, n_full, strata, in_groups)

    def check(self, model: Estimator) -> None:
        """Make one fit, so that a bad setting need not wait for its turn."""
        self._scorer([model])
        list(fit_many([model], replace(self.splits, n_fits=1), self._loss, n_jobs=1))

    def run(self, models: list[Estimator], n_jobs: int | None) -> list[result.DataDecomposition]:
        splits, loss, scorer = self.splits, self._loss, self._scorer(models)
        totals, tests, kept = [measure.Totals(splits, loss) for _ in models], [], []
        y, weight = splits.data.y, splits.data.weight_or_ones
        target_sum, readings = weight @ loss.encode(y), scorer.readings if scorer else [loss]
        with closing(fit_many(models, splits, *readings, n_jobs=n_jobs)) as fits:
            for tenth, (whole, test, *_) in enumerate(fits):
                rest = islice(fits, (FITS_PER_REPEAT - 1) * (tenth < splits.n_repeats))
                by_model = np.vstack([whole, *(each.predictions for each in rest)]).swapaxes(0, 1)
                # Among classes of equal size, one row more or less must not choose the constant.
                held = weight[test] * (not isinstance(loss, ZeroOne))
                mean = (target_sum - held @ loss.encode(y[test])) / (weight.sum() - held.sum())
                for each, own in zip(totals, by_model, strict=True):
                    each.add(test, own[..., : loss.width], loss.from_mean_target(mean))
                tests.append(test)
                kept += [by_model] if scorer else []

        scattered, results = [each.by_row.error for each in totals], []
        for index, verdict in enumerate(runs.judge(self.runs, models, loss, scattered, n_jobs)):
            scored = scorer.scores(tests, [each[index] for each in kept]) if scorer else None
            results.append(estimate.estimate(totals[index], scored, verdict, self.grouping))
        return results

    def _scorer(self, models: list[Estimator]) -> scores.Scorer | None:
        return self.scoring and scores.Scorer(self.scoring, models, self.splits, self._loss)
