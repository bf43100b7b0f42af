"""A small page of piano music, drawn with Pillow so that every place on it is known."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw

SPACE = 20  # pixels
LEFT, RIGHT = 100, 1300
MIDDLES = (200, 440)
BARLINES = (700, RIGHT)
# The staff, x, step and beams of each note. Those with beams are joined in pairs.
NOTES = (
    *((0, 260 + 110 * n, step, 0) for n, step in enumerate((-6, -3, 2, 7))),
    *((0, 780 + 70 * n, step, 1) for n, step in enumerate((-4, -3, -2, -1))),
    *((0, 1080 + 55 * n, step, 2) for n, step in enumerate((-1, -2, -3, -4))),
    *((1, 260 + 110 * n, step, 0) for n, step in enumerate((-2, 1, 6, 3))),
    *((1, 780 + 140 * n, step, 0) for n, step in enumerate((-7, 4, 0))),
)


def place(staff, step):
    return MIDDLES[staff] - step * SPACE / 2


@cache
def page():
    image = Image.new("L", (1400, 640), 255)
    pen = ImageDraw.Draw(image)
    for staff in (0, 1):
        for step in range(-4, 5, 2):
            pen.line((LEFT, place(staff, step), RIGHT, place(staff, step)), 0, 3)
    for x in (LEFT, *BARLINES):
        pen.line((x, place(0, 4), x, place(1, -4)), 0, 3)
    tips = []
    for staff, x, step, beams in NOTES:
        y, side = place(staff, step), 1 if step < 0 else -1
        turns = np.linspace(0, 2 * np.pi, 40)
        outline = (13 * np.cos(turns) + 9.5j * np.sin(turns)) * np.exp(-0.45j)
        pen.polygon([(x + point.real, y + point.imag) for point in outline], 0)
        for line in range(6, abs(step) + 1, 2):
            pen.line((x - 19, place(staff, -side * line), x + 19, place(staff, -side * line)), 0, 3)
        tip = (x + 11 * side, y - 3.5 * SPACE * side)
        pen.line((tip[0], y, *tip), 0, 3)
        tips += [(*tip, beams)] * (beams > 0)
    for (x, y, beams), (next_x, next_y, _) in zip(tips[::2], tips[1::2], strict=True):
        for top in range(0, 15 * beams, 15):
            edge = [(x, y + top), (next_x, next_y + top)]
            pen.polygon([*edge, (next_x, next_y + top + 10), (x, y + top + 10)], 0)
    return np.asarray(image)
