"""Share out batches of fits: workers, warnings and the progress bar."""

import sys
from collections.abc import Callable, Generator
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from typing import Any, Literal

from joblib import effective_n_jobs
from joblib.parallel import get_active_backend
from sklearn.utils.parallel import Parallel, delayed
from tqdm import tqdm

from bvlib._fitting import process

# How many fits make a batch, and which workers suit them: None if one would only be in the way.
# It does not depend on the number of workers, so neither does any rounding.
type Pace = tuple[int, Literal["threads", "processes"] | None]


def run_in_batches[Fit](
    job: Callable[[range], list[Fit]], n_fits: int, pace: Pace, n_jobs: int | None
) -> Generator[Fit]:
    """Yield the fits in order. The first goes alone, so that a bad setting fails at once."""
    size, workers = pace
    batches = [range(*ends) for ends in pairwise([0, *range(1, n_fits, max(1, size)), n_fits])]
    backend = get_active_backend(prefer=workers or "threads")[0]
    on_threads = getattr(backend, "uses_threads", False)
    n_jobs = effective_n_jobs(n_jobs)  # joblib forgets its configured number if asked for threads
    heard: process.Heard = []
    with ExitStack() as cleanup:
        cleanup.enter_context(process.intercepting_warnings)  # for as long as any thread may listen
        if n_jobs == 1 or (on_threads and workers is None):
            results = (_run(job, fits) for fits in batches)
        else:
            if on_threads:  # joblib and Dask set this limit themselves in worker processes
                cleanup.enter_context(process.one_blas_thread)
            return_as = "generator" if backend.supports_return_generator else "list"
            parallel = Parallel(n_jobs, prefer=workers, return_as=return_as)
            # `delayed` would copy a function's lazy annotations, which plain pickle refuses.
            results = parallel(delayed(partial(_run))(job, fits) for fits in batches)
        if isinstance(results, Generator):
            cleanup.callback(results.close)  # an interrupt cancels what is still queued
        progress = cleanup.enter_context(_progress(n_fits))
        for fits, (fitted, warned) in zip(batches, results, strict=True):
            heard += warned
            yield from fitted
            progress.update(len(fits))
    process.warn_once_each(heard)


def _run[Fit](job: Callable[[range], list[Fit]], fits: range) -> tuple[list[Fit], process.Heard]:
    with process.listening() as heard:
        return job(fits), heard


def _progress(n_fits: int) -> Any:
    # A notebook leaves a red stripe where stderr was written to.
    stream = sys.stdout if (in_notebook := "ipykernel" in sys.modules) else sys.stderr
    hide = process.is_inside_a_fit() or not (in_notebook or (stream and stream.isatty()))
    return tqdm(total=n_fits, unit=" fits", delay=2, leave=False, file=stream, disable=hide)
