"""Time bvlib and its peers by turns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

N_RUNS = 5
LONG_RACE = 20  # seconds, after which the timings are steady enough without another turn


@dataclass(frozen=True)
class Race:
    group: str
    work: str
    ours: Callable[..., object]  # takes n_jobs
    peers: Sequence[Callable[..., object]]  # the fastest counts
    peers_take_n_jobs: bool = False

    def run(self) -> dict[str, Any]:
        """Median seconds with one worker and with two. The contenders take turns."""
        contenders = [[partial(self.ours, n_jobs=n_jobs)] for n_jobs in (1, 2)]
        contenders[1][0]()  # starts the worker processes, which joblib then keeps
        if self.peers_take_n_jobs:
            contenders += [[partial(peer, n_jobs=n) for peer in self.peers] for n in (1, 2)]
        else:
            contenders += [[partial(peer) for peer in self.peers]]
        runs: list[list[list[float]]] = []
        start = perf_counter()
        while len(runs) < N_RUNS and perf_counter() - start < LONG_RACE:
            runs.append([[seconds(call) for call in calls] for calls in contenders])
        best = [min(map(median, zip(*each, strict=True))) for each in zip(*runs, strict=True)]
        return {
            "group": self.group,
            "work": self.work,
            "ours": best[:2],
            "peer": [best[2], best[-1]],
        }


def seconds(call: Callable[[], object]) -> float:
    """Time a call. A quick one is repeated for a while, since one timing of it is mostly luck."""
    timings: list[float] = []
    while sum(timings) < 0.5:
        start = perf_counter()
        call()
        timings.append(perf_counter() - start)
    return median(timings)
