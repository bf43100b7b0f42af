"""Check the straightened page for a line of ink between two places."""

import numpy as np

from core.readers.pdf.scan.straighten import Ink

INKED = 0.22  # a hairline in a coarse scan is no darker than this


def inked_share(
    ink: Ink, x: float, top: float, bottom: float, bottom_x: float | None = None
) -> float:
    """How much of a nearly upright line, from (x, top) down, has ink within a pixel of it."""
    rows = np.arange(max(int(top), 0), min(int(bottom) + 1, len(ink)))
    if not len(rows):
        return 0.0
    columns = np.linspace(x, x if bottom_x is None else bottom_x, len(rows)).astype(int)
    beside = np.clip(columns[:, None] + (-1, 0, 1), 0, ink.shape[1] - 1)
    return float((ink[rows[:, None], beside].max(axis=1) > INKED).mean())
