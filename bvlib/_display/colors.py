"""One colour for each term, legible on light and dark grounds and to colour-blind readers."""

_TERMS = {"bias2": "#D55E00", "variance": "#2B8CD6", "noise": "#8C929B"}
COLORS = frozendict(_TERMS | {"truth": "#009E73", "accent": "#CC79A7"})
"""The colours of bvlib's plots, under `bias2`, `variance`, `noise`, `truth` and `accent`."""
