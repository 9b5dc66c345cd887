import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from joblib.externals.loky.process_executor import TerminatedWorkerError
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor
from threadpoolctl import threadpool_info

import bvlib

LAMBDAS = bvlib.Problem(lambda X: X[:, 0] ** 2, lambda rng, n: rng.random((n, 10)), 0.3)
X, Y = LAMBDAS.sample(2000, random_state=0)


def everything(model, n_jobs):
    options = {"n_jobs": n_jobs, "n_train": 100, "X_test": X[:5]}
    bagged = bvlib.BaggedRegressor(model, 4, random_state=0, n_jobs=n_jobs).fit(X, Y)
    return [
        *bvlib.decompose(model, LAMBDAS, n_repeats=70, **options).pointwise.variance,
        *bvlib.bagging_curve(model, LAMBDAS, n_estimators=7, n_repeats=10, **options).variance,
        bvlib.decompose_data(model, X[:500], Y[:500], n_repeats=2, n_jobs=n_jobs).variance,
        bagged.oob_error_,
        *bagged.predict(X)[::500],
    ]


@pytest.mark.parametrize(
    "model",
    [Ridge(), KNeighborsRegressor(), DecisionTreeRegressor(max_features=3), ExtraTreeRegressor()],
)
def test_the_result_is_the_same_for_any_n_jobs(model):
    assert everything(model, 2) == everything(model, None)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_backend_that_cannot_stream_its_results():
    with joblib.parallel_config(backend="multiprocessing"):
        shared = bvlib.decompose_data(Ridge(), X, Y, n_repeats=2, n_jobs=2)
    assert shared.variance == bvlib.decompose_data(Ridge(), X, Y, n_repeats=2).variance


def reporting(report):
    """A model that predicts whatever `report` finds in the process that fits it."""

    class Reporter(DummyRegressor):
        def predict(self, X):
            return np.full(len(X), report())

    return Reporter()


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_workers_do_not_oversubscribe_blas(backend):
    model = reporting(
        lambda: max(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
    )
    with joblib.parallel_config(backend=backend):
        threads = bvlib.decompose(model, LAMBDAS, n_repeats=4, n_jobs=2).fits.max()
    assert threads <= max(1, joblib.cpu_count() // 2)


def test_the_configured_number_of_workers_is_obeyed_where_threads_are_preferred():
    threads = set()

    def draw_x(rng, n):
        threads.add(threading.get_ident())
        return rng.random(n)

    with joblib.parallel_config(n_jobs=2):
        bvlib.decompose(
            Ridge(), bvlib.Problem(LAMBDAS.truth, draw_x, 1), n_train=10**4, n_repeats=1000
        )
    assert len(threads) > 1


def test_calls_from_several_threads_put_back_what_they_borrow():
    before = threadpool_info(), warnings.showwarning
    with ThreadPoolExecutor(3) as pool:
        runs = pool.map(
            lambda n: bvlib.decompose(Ridge(), LAMBDAS, n_repeats=n, n_jobs=2), [600, 2000, 900] * 2
        )
    assert len({run.variance for run in runs}) == 3
    assert (threadpool_info(), warnings.showwarning) == before


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_a_warning_from_the_workers_comes_once(backend):
    model = reporting(lambda: warnings.warn("careful", stacklevel=1) or 0)
    with (
        pytest.warns(UserWarning, match="careful .Raised 6 times") as caught,
        joblib.parallel_config(backend),
    ):
        bvlib.decompose(model, LAMBDAS, n_repeats=6, n_jobs=2)
    assert len(caught) == 1


def test_a_killed_worker_is_an_error():
    with pytest.raises(TerminatedWorkerError):
        bvlib.decompose(reporting(lambda: os._exit(1)), LAMBDAS, n_repeats=4, n_jobs=2)


INTERRUPTED = """
import sys, bvlib
from sklearn.tree import *
def draw_x(rng, n):
    open(sys.argv[1], "a").write(".")
    return rng.random((n, 5))
problem = bvlib.Problem(lambda X: X[:, 0], draw_x, 1.0)
try:
    bvlib.decompose({model}(), problem, n_train=2000, n_repeats=10**6, X_test=[[0] * 5], n_jobs=2)
except KeyboardInterrupt:
    print("stopped", flush=True)
    input()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("model", ["DecisionTreeRegressor", "ExtraTreeRegressor"])
def test_ctrl_c_leaves_no_work_running(model, tmp_path):
    log = tmp_path / "fits"
    log.touch()
    code = "import signal; signal.signal(2, signal.default_int_handler)" + INTERRUPTED
    command = [sys.executable, "-c", code.format(model=model), log]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        while log.stat().st_size < 20 and run.poll() is None:
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        assert run.stdout.readline() == b"stopped\n"
        time.sleep(0.5)
        started = log.stat().st_size
        time.sleep(0.5)
        assert log.stat().st_size == started
        run.communicate(b"\n")


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as local, Client(local) as client:
        yield client


def test_dask(cluster, tmp_path):
    models = [DecisionTreeRegressor(max_features=3), ExtraTreeRegressor(), Ridge()]
    serial = [everything(model, None) for model in models]
    log = tmp_path / "sent"

    class Counted(np.ndarray):
        def __reduce_ex__(self, protocol):
            return arrives, (np.asarray(self),)

    def arrives(array):
        with log.open("a") as file:
            file.write(".")
        return array

    class Table:
        """Rows that note each time they are unpacked."""

        columns, shape = range(10), X.shape

        def __iter__(self):
            return iter(np.asarray(self.values).T)

        def __init__(self):
            self.values = X.view(Counted)

        def take(self, rows):
            return np.asarray(self.values)[rows]

    with joblib.parallel_config(backend="dask"):
        assert [everything(model, None) for model in models] == serial
        pids = bvlib.decompose(reporting(os.getpid), LAMBDAS, n_repeats=20).fits
        bvlib.decompose_data(Ridge(), Table(), Y)
    assert set(pids.ravel()) <= set(cluster.run(os.getpid).values())
    assert 1 <= log.stat().st_size <= 4  # of 120 fits
