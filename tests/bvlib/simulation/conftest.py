import dataclasses

import numpy as np
import pytest

from bvlib._fitting.loop import fit_many
from bvlib._simulation.set_up import set_up
from bvlib._simulation.terms import tally


@pytest.fixture
def many_runs():
    """Make a long row of fits once. It can then be cut into independent runs of any length."""

    def fit(model, problem, n_fits, X_test, n_train=30):
        sets, bed = set_up([model], problem, n_train, n_fits, X_test, None, None, 0)
        fits = np.vstack([each.predictions for each in fit_many([model], sets, bed.loss, n_jobs=1)])

        def runs_of(n_repeats):
            runs = enumerate(np.split(fits, n_fits // n_repeats))
            return [tally(run, 1, dataclasses.replace(bed, seed=i))[0].result() for i, run in runs]

        return runs_of

    return fit
