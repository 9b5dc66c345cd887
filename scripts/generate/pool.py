"""Run jobs on every core, in the order given: ``python -m scripts.generate.pool JOB...``.

Each stores its own entry as it finishes, so an interrupted build keeps the work that it did.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from scripts import ROOT
from scripts.generate.jobs import is_lab, keys
from scripts.generate.store import write_entry

# Imported once, then inherited by the process that is forked for each job.
PRELOAD = ["sklearn.ensemble", "sklearn.neighbors", "sklearn.pipeline", "scripts.generate.render"]
CONTEXT: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")


def main(jobs: list[Path]) -> None:
    _exit_after(lambda: os.read(sys.stdin.fileno(), 1))
    multiprocessing.set_forkserver_preload(PRELOAD)
    running: dict[Any, tuple[Path, Any]] = {}
    for job, key in keys(jobs).items():
        if len(running) == (os.cpu_count() or 1):
            _finish_one(running)
        # One process for each job, so that no result depends on what ran before it.
        process = CONTEXT.Process(target=_work, args=(job, key))
        process.start()
        running[process.sentinel] = job, process
    while running:
        _finish_one(running)


def _finish_one(running: dict[Any, tuple[Path, Any]]) -> None:
    job, process = running.pop(wait(running)[0])
    process.join()
    if process.exitcode:
        write_entry(job, {"error": f"Its process ended with exit code {process.exitcode}."})


def _work(job: Path, key: str) -> None:
    _exit_after(CONTEXT.parent_process().join)
    start = time.perf_counter()
    try:
        result = _result(job)
    except Exception, SystemExit:
        write_entry(job, {"error": traceback.format_exc()})
        return
    seconds = time.perf_counter() - start
    # A result whose sources were edited while it ran belongs to neither key.
    unchanged = keys([job])[job] == key
    write_entry(job, {"result": result, "seconds": seconds, "key": key if unchanged else None})
    print(f"{seconds:7.1f} s  {job.relative_to(ROOT)}", flush=True)


def _result(job: Path) -> Any:
    # Imported here to spare the process that only hands out the jobs.
    if is_lab(job):
        from scripts.generate.lab import execute

        return execute(job)
    from scripts.generate.render import render_plots, render_script

    return render_plots(job) if job.suffix == ".md" else render_script(job)


def _exit_after(parent_ends: Callable[[], object]) -> None:
    """Tie this process's life to its parent's, and leave Ctrl-C for the parent to act on."""

    def watch() -> None:
        parent_ends()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
