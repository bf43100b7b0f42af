"""Signs that are built from several paths, as SCORE builds its clefs, sharps and rests."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from core.readers.pdf.symbols import HeadKind, SignKind
from core.readers.pdf.vector.drawing import Drawing, Mark, Path, sketch
from core.readers.pdf.vector.meanings import MEANINGS
from core.readers.pdf.vector.outline import BITMAP_SIDE, Outline, moved
from core.readers.pdf.vector.shapes import best_match
from core.support.cancellation import check_cancelled

_MOST_PATHS = 7
_PIXELS_A_SPACE = 24
_LIKE = 0.085
_HEAD = 2.0  # in place of a distance: a head is whole, whatever touches it
_BUILT: set[object] = {
    SignKind.G_CLEF,
    SignKind.F_CLEF,
    SignKind.C_CLEF,
    SignKind.ACCIDENTAL,
    SignKind.REST,
}
_BUILT |= {SignKind.COMMON_TIME, SignKind.CUT_TIME, SignKind.METRE_DIGIT, HeadKind.WHOLE}


class _Composite(Outline):
    """The ink of some paths together, around the first point of the first."""

    def __init__(self, paths: list[Path], space: float) -> None:
        x, y = paths[0].contours[0][0]
        self._paths = [
            path._replace(contours=[moved(c, (1, 0, 0, 1, -x, -y)) for c in path.contours])
            for path in paths
        ]
        self._scale = _PIXELS_A_SPACE / space
        inner = Outline([points for path in self._paths for points in path.contours])
        half = min(max(path.thickness for path in paths), space) / 2
        frame = [(inner.left - half, inner.top - half), (inner.right + half, inner.bottom + half)]
        super().__init__([*inner.contours, frame])

    @cached_property
    def bitmap(self) -> NDArray[np.float32]:
        scale = self._scale
        image = Image.new("L", (round(self.width * scale) + 1, round(self.height * scale) + 1))
        pen = ImageDraw.Draw(image)
        for path in self._paths:
            for points in path.contours:
                placed = moved(points, (scale, 0, 0, scale, -self.left * scale, -self.top * scale))
                if path.is_filled:
                    pen.polygon(placed, fill=255)
                pen.line(
                    placed, fill=255, width=min(round(path.thickness * scale), _PIXELS_A_SPACE)
                )
        small = image.resize((BITMAP_SIDE, BITMAP_SIDE), Image.Resampling.BOX)
        return np.asarray(small, dtype=np.float32) / np.float32(255)


def with_composites(drawing: Drawing, space: float) -> Drawing:
    """The drawing with one mark in place of each run of touching paths that makes a known sign."""
    built = Drawing(marks=[mark for mark in drawing.marks if mark.font])
    boxes = [Outline(path.contours) for path in drawing.paths]
    known: dict[tuple[object, ...], tuple[float, Outline]] = {}
    first = 0
    while first < len(boxes):
        check_cancelled()
        found = []
        for stop in range(
            first + 1, first + _touching(boxes[first : first + _MOST_PATHS], space) + 1
        ):
            paths = drawing.paths[first:stop]
            if not any(path.is_filled for path in paths):
                continue
            key = sketch([points for path in paths for points in path.contours])
            if key not in known:
                shape = _Composite(paths, space)
                known[key] = (_distance(shape, space), shape)
            if known[key][0] == _HEAD:
                break
            if known[key][0] < _LIKE:
                found.append((known[key][0] - 0.015 * len(paths), stop, known[key][1]))
        if found:
            _, stop, outline = min(found, key=lambda each: each[0])
            built.marks.append(Mark(outline, *drawing.paths[first].contours[0][0]))
            first = stop
        else:
            built.add_path(drawing.paths[first])
            first += 1
    return built


def _distance(shape: Outline, space: float) -> float:
    code, distance, _ = best_match(shape, space)
    kind, value, _ = MEANINGS[code]
    if kind in (HeadKind.BLACK, HeadKind.HALF) and distance < _LIKE:
        return _HEAD
    # A stem with its ledger lines is like the shortest rests.
    return distance if kind in _BUILT and not (kind is SignKind.REST and value > 3) else 1.0


def _touching(boxes: list[Outline], space: float) -> int:
    """How many of these, from the first on, stay together within the size of a clef."""
    left, top, right, bottom = boxes[0].left, boxes[0].top, boxes[0].right, boxes[0].bottom
    for count, box in enumerate(boxes):
        gap = max(box.left - right, left - box.right, box.top - bottom, top - box.bottom)
        left, top = min(left, box.left), min(top, box.top)
        right, bottom = max(right, box.right), max(bottom, box.bottom)
        if gap > 0.65 * space or right - left > 3.5 * space or bottom - top > 8.5 * space:
            return count
    return len(boxes)
