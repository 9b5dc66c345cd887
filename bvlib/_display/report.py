"""Results as short tables, in text and in HTML."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from bvlib._display.numbers import Estimate, format_column
from bvlib._types import Array


@dataclass(frozen=True)
class Report:
    title: str
    rows: Sequence[Sequence[str | Estimate]]
    header: Sequence[str] = ()
    notes: Sequence[str] = ()
    then: Sequence[Report] = ()

    @property
    def cells(self) -> list[tuple[str, ...]]:
        return list(zip(*map(format_column, zip(*self.rows, strict=True)), strict=True))

    def text(self) -> str:
        table = [self.header, *self.cells] if self.header else self.cells
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths, strict=True)) for row in table]
        notes = [textwrap.fill(note, 76) for note in self.notes if note]
        rest = map(Report.text, self.then)
        return "\n".join([self.title, *map(str.rstrip, lines), *notes, *rest])

    def html(self) -> str:
        header = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in self.header)
        row = '<tr><th scope="row">{}</th>' + "<td>{}</td>" * (len(self.rows[0]) - 1) + "</tr>"
        body = "".join(row.format(*map(escape, cells)) for cells in self.cells)
        head = f"<thead><tr>{header}</tr></thead>" if header else ""
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes if note)
        table = f"<table><caption>{escape(self.title)}</caption>{head}<tbody>{body}</tbody></table>"
        rest = "".join(map(Report.html, self.then))
        # These classes stop a notebook from reading dollar signs in users' text as maths.
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>{rest}'


class Printable:
    def _report(self) -> Report:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._report().text()

    def _repr_html_(self) -> str:
        return self._report().html()


class Across:
    """A field of a series: the field of that name in each of its results, as an array."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, series: Any, owner: type) -> Array:
        return np.array([getattr(each, self.name) for each in getattr(series, "results", ())])


@dataclass(frozen=True, eq=False, repr=False)
class Series[Result](Printable):
    """A result for each value of one setting."""

    param_name: str
    param_range: tuple[Any, ...]
    results: tuple[Result, ...]

    def __getitem__(self, key: int | str) -> Result:
        if not isinstance(key, str):
            return self.results[key]
        if key not in self.param_range:
            raise KeyError(f"There is no {key!r}. Use a position, or one of {self.param_range}.")
        return self.results[self.param_range.index(key)]

    def __len__(self) -> int:
        return len(self.results)

    def _short_name(self) -> str:
        return self.param_name.split("__")[-1]

    def to_dict(self) -> dict[str, list[Any]]:
        """A row of plain columns for each value, for `pandas.DataFrame`."""
        rows = [result.to_dict() for result in self.results]  # type: ignore[attr-defined]
        table = {name: [row[name][0] for row in rows] for name in rows[0]}
        return {self.param_name: list(self.param_range)} | table


def columns(result: Any, *names: str) -> dict[str, list[Any]]:
    """The named fields of a result, each followed by its standard error if it has one."""
    table = {}
    for name in names:
        table[name] = _as_list(getattr(result, name))
        if hasattr(getattr(result, "se", None), name):
            table[f"{name}_se"] = _as_list(getattr(result.se, name))
    return table


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, tuple):  # sentences
        return [". ".join(value)]
    if isinstance(value, np.ndarray) and value.dtype.kind in "mM":  # or they would be integers
        return list(value)
    plain = value.tolist() if hasattr(value, "tolist") else value
    return plain if isinstance(plain, list) else [plain]


def not_reliable(doubts: Sequence[str]) -> str:
    return " ".join(f"Not reliable: {doubt}." for doubt in doubts)
