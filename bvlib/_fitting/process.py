"""Settings that belong to the whole process, borrowed for a run and put back after it."""

import re
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

# A warning in pieces, since one that has arguments of its own may not survive pickling.
type Heard = list[tuple[type[Warning], str, dict[str, Any]]]
_heard: ContextVar[Heard | None] = ContextVar("heard", default=None)


@dataclass
class _Shared:
    """A context that the first thread in sets up, and the last one out undoes."""

    make: Callable[[], AbstractContextManager[Any]]
    users: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)
    stack: ExitStack = field(default_factory=ExitStack)

    def __enter__(self) -> None:
        with self.lock:
            if self.users == 0:
                self.stack.enter_context(self.make())
            self.users += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.users -= 1
            if self.users == 0:
                self.stack.close()


@contextmanager
def _intercept() -> Iterator[None]:
    def show(message: Any, category: type[Warning], *where: Any) -> None:
        if (heard := _heard.get()) is None:
            usual(message, category, *where)
        else:
            heard.append((category, str(message), getattr(message, "__dict__", {})))

    with warnings.catch_warnings():
        warnings.simplefilter("always", append=True)  # the user's own filters come first
        usual, warnings.showwarning = warnings.showwarning, show  # type: ignore[assignment]
        yield


def _keep_global_generator() -> ExitStack:
    (stack := ExitStack()).callback(np.random.set_state, np.random.get_state(legacy=False))  # noqa: NPY002
    return stack


_thread_pools = cache(ThreadpoolController)
one_blas_thread = _Shared(lambda: _thread_pools().limit(limits=1, user_api="blas"))
intercepting_warnings = _Shared(_intercept)
borrowing_global_generator = _Shared(_keep_global_generator)


@contextmanager
def listening() -> Iterator[Heard]:
    """Collect this thread's warnings, unless a fit that encloses it already does."""
    heard: Heard = []
    token = _heard.set(_heard.get() if is_inside_a_fit() else heard)
    try:
        with intercepting_warnings:
            yield heard
    finally:
        _heard.reset(token)


def is_inside_a_fit() -> bool:
    return _heard.get() is not None


def warn_once_each(heard: Heard) -> None:
    """Warnings that differ only in their numbers count as one."""
    kinds: dict[tuple[type[Warning], str], Heard] = {}
    for each in heard:
        kinds.setdefault((each[0], re.sub(r"[-+]?\d[\d.]*", "", each[1])), []).append(each)
    for (category, text, state), *others in kinds.values():
        count = f" (Raised {len(others) + 1:,} times in the fits.)" if others else ""
        vars(warning := category.__new__(category, text + count)).update(state)
        warnings.warn(warning, stacklevel=2)
