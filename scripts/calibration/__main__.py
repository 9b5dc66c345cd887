"""Measure every case and rewrite record.json. Given some text, only print the cases it matches."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed

from scripts.calibration import cases, measure, order
from scripts.calibration.held_out import HELD_OUT

Job = tuple[dict[str, Any], Callable[[], dict[str, Any]]]


def jobs() -> Iterator[Job]:
    for kind, listed, function in (
        ("variance", cases.VARIANCE, measure.variance_of),
        ("remedies", cases.REMEDIES, measure.remedies_of),
    ):
        for case in listed:
            held_out = case.population in HELD_OUT
            about = {"kind": kind, "case": case, "held_out": held_out}
            about["real"] = case.population in cases.REAL
            yield about, partial(function, case, with_bootstrap=held_out)
    for name in (*order.INDEPENDENT, *order.DEPENDENT):
        yield {"kind": "order", "case": name}, partial(order.order_of, name)
    yield {"kind": "constants"}, lambda: {"values": measure.constants()}


def line(about: dict[str, Any], run: Callable[[], dict[str, Any]]) -> str:
    rounded = json.loads(json.dumps(about | run()), parse_float=lambda x: float(f"{float(x):.4g}"))
    print(text := json.dumps(rounded), flush=True)
    return text


def main(pattern: str = "") -> None:
    lines = Parallel(-1)(delayed(line)(*job) for job in jobs() if pattern in str(job[0]))
    if not pattern:
        text = "[\n" + ",\n".join(lines) + "\n]\n"
        Path(__file__).with_name("record.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
