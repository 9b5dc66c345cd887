"""How a listing shows its output. The build copies these into each one that needs them."""

import re
from html.entities import html5

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from scripts.outputs import Table


def show(output: Figure | list[Figure]) -> None:
    """Show these figures, and close any others that the experiment drew."""
    for figure in map(plt.figure, plt.get_fignums()):
        if figure not in (output if isinstance(output, list) else [output]):
            plt.close(figure)
    plt.show()


def plain(cell: str) -> str:
    """Write a cell's Markdown and TeX as plain text."""
    cell = re.sub(r"\\([a-zA-Z]+)", lambda name: html5.get(f"{name[1]};", name[1]), cell)  # ρ, ±
    return re.sub(r"[$`{}\\]|\*\*", "", cell)


def print_table(table: Table) -> None:
    rows = [[plain(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
