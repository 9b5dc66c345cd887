"""Every random number, derived from one `random_state`."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from numbers import Integral
from typing import Any

import numpy as np

from bvlib._types import Seed


class Purpose(IntEnum):
    """Each use of randomness has its own streams, so that no two share a draw."""

    TRAINING_SET, TEST_POINTS, FRESH_TARGETS, RESAMPLE, ESTIMATOR, STANDARD_ERROR, RUNS = range(7)


def root_seed(random_state: Seed) -> int:
    """Reduce any accepted `random_state` to one integer."""
    if isinstance(random_state, Integral) and int(random_state) >= 0:
        return int(random_state)
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31 - 1))
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**63))
    raise ValueError(f"random_state is {random_state!r}. Pass None, a generator or an int ≥ 0.")


def streams(seed: int, purpose: Purpose, numbers: Iterable[int]) -> Iterator[np.random.Generator]:
    """Yield independent random streams by number, each good until the next is asked for.

    Stream i is the same whichever worker asks for it, which is why results do not depend on
    `n_jobs`. All share one Philox key and start at their own counter, so one generator serves.
    """
    rng = np.random.Generator(bits := np.random.Philox([int(purpose), seed]))
    state: Any = bits.state | {"buffer": [0] * 4}  # lists are read more quickly than arrays
    state["state"] = {"key": state["state"]["key"].tolist(), "counter": (counter := [0] * 4)}
    for number in numbers:
        counter[-1] = number
        bits.state = state
        yield rng


def stream(seed: int, purpose: Purpose, number: int = 0) -> np.random.Generator:
    return next(streams(seed, purpose, [number]))


def estimator_seeds(seed: int, fits: range) -> list[int]:
    """Return a seed for each of the numbered fits."""
    bits = np.random.PCG64([int(Purpose.ESTIMATOR), seed]).advance(fits.start)
    # 30 bits leave room for nested estimators' offsets in a signed 32-bit seed.
    return list((bits.random_raw(len(fits)) >> 34).tolist())
