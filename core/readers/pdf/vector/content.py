"""An interpreter of content streams that keeps the ink and ignores everything else."""

import math
import re
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from core.readers.pdf.document import MAX_PAGE_SECONDS
from core.readers.pdf.symbols import IDENTITY, Matrix
from core.readers.pdf.vector.drawing import Drawing, Mark, Path
from core.readers.pdf.vector.fonts import Font, entry, matrix_of
from core.readers.pdf.vector.outline import Outline, moved, then
from core.readers.pdf.vector.tokens import PATH, PICTURE, operations, path_contours
from core.support.cancellation import check_cancelled
from core.support.limits import MEGABYTE, check_limit, check_size

MAX_PAGE_ITEMS = 300_000  # lines and glyphs; a crowded page has 10,000
MAX_PATH_BYTES = 20 * MEGABYTE
_MAX_DEPTH = 12
_MAX_SAVED = 1_000
_FILLS = {b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*"}
_STROKES = {b"S", b"s", b"B", b"B*", b"b", b"b*"}
_TEXT_SETTINGS = {b"Tc": "letter_gap", b"Tw": "word_gap", b"Tz": "stretch", b"TL": "leading"}
_TEXT_SETTINGS |= {b"Ts": "rise", b"Tr": "text_mode", b"w": "thickness"}
_IGNORED = {b"ET", b"gs", b"cs", b"CS", b"j", b"J", b"M", b"W", b"W*", b"BDC", b"EMC", b"ri"}
_CURVED = re.compile(rb"[cvy]")
_NO_INK = Outline([])
_THINNEST_PICTURE = 4.0  # points; TeX draws its lines as pictures of one pixel
_FAR = 1e6


class _State(NamedTuple):
    matrix: Matrix
    thickness: float = 1.0
    is_dashed: bool = False
    fills_white: bool = False
    strokes_white: bool = False
    font: Font | None = None
    size: float = 1.0
    letter_gap: float = 0.0
    word_gap: float = 0.0
    stretch: float = 100.0
    leading: float = 0.0
    rise: float = 0.0
    text_mode: float = 0.0


class Interpreter:
    """Paints streams into `drawing`. Raises HardbarsError for a page beyond the limits."""

    def __init__(self, matrix: Matrix, font_of: Callable[[Any], Font]) -> None:
        self.drawing = Drawing()
        self._font_of = font_of
        self._state = _State(matrix)
        self._path: list[bytes] = []
        self._line = self._pen = IDENTITY
        self._last_filled: tuple[bytes, Matrix] | None = None
        self._placed: dict[Any, tuple[Outline, float, float]] = {}
        self._started = time.thread_time()
        self._steps = 0

    def run(self, stream: bytes, resources: Any, depth: int = 0) -> None:
        saved: list[_State] = []
        for operator, operands in operations(stream):
            self._count_step()
            if operator == PATH:
                self._path += operands
            elif operator in _IGNORED:
                continue
            elif operator == b"q":
                saved = [*saved[-_MAX_SAVED:], self._state]
            elif operator == b"Q":
                self._state = saved.pop() if saved else self._state
            else:
                try:
                    self._apply(operator, operands, resources, depth)
                except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
                    continue  # as viewers do, pass over an operator with the wrong operands

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps % 256 == 0:
            check_cancelled()
            check_limit(time.thread_time() - self._started, MAX_PAGE_SECONDS, "seconds for a page")
            items = sum(len(part) for part in vars(self.drawing).values() if isinstance(part, list))
            check_limit(items, MAX_PAGE_ITEMS, "things drawn on one page")

    def _apply(self, operator: bytes, operands: list[Any], resources: Any, depth: int) -> None:
        state = self._state
        if operator == b"cm":
            self._set_matrix(_matrix(operands))
        elif operator in _FILLS or operator in _STROKES or operator == b"n":
            path, self._path = b" ".join(self._path), []
            check_size(len(path), MAX_PATH_BYTES, "has a path of")
            self._paint(path, operator)
        elif operator in _TEXT_SETTINGS:
            setting: dict[str, Any] = {_TEXT_SETTINGS[operator]: float(operands[0] + 0.0)}
            self._state = state._replace(**setting)
        elif operator in (b"g", b"rg", b"k", b"sc", b"scn"):
            if _is_white(operator, operands) != state.fills_white:
                self._state = state._replace(fills_white=not state.fills_white)
        elif operator in (b"G", b"RG", b"K", b"SC", b"SCN"):
            if _is_white(operator.lower(), operands) != state.strokes_white:
                self._state = state._replace(strokes_white=not state.strokes_white)
        elif operator == b"d":
            self._state = state._replace(is_dashed=len(operands) > 1 and operands[-2] > 0)
        elif operator == b"Tf":
            font = self._font_of(resources["/Font"].raw_get(operands[0]))
            self._state = state._replace(font=font, size=operands[1] + 0.0)
        elif operator == b"Do":
            self._place(resources["/XObject"][operands[0]], resources, depth)
        elif operator == PICTURE:
            self._add_picture()
        else:
            self._apply_to_text(operator, operands)

    def _set_matrix(self, matrix: Matrix) -> None:
        matrix = then(matrix, self._state.matrix)
        if max(map(abs, matrix)) < _FAR:
            self._state = self._state._replace(matrix=matrix)

    def _apply_to_text(self, operator: bytes, operands: list[Any]) -> None:
        if operator == b"BT":
            self._line = self._pen = IDENTITY
        elif operator == b"Tm":
            self._line = self._pen = _matrix(operands)
        elif operator in (b"Td", b"TD"):
            self._line = self._pen = then(_matrix([1, 0, 0, 1, *operands]), self._line)
            if operator == b"TD":
                self._state = self._state._replace(leading=-operands[1])
        elif operator in (b"T*", b"'", b'"'):
            self._line = self._pen = then((1, 0, 0, 1, 0, -self._state.leading), self._line)
            self._show(operands[-1:])
        elif operator in (b"Tj", b"TJ"):
            self._show(operands)

    def _show(self, items: list[Any]) -> None:
        state, font = self._state, self._state.font
        if font is None:
            return
        stretch = state.stretch / 100
        em = (state.size * stretch, 0, 0, state.size, 0, state.rise)
        a, b, c, d, x, y = then(then(em, self._pen), state.matrix)
        size, ems = math.hypot(c, d), 0.0
        is_hidden = state.text_mode == 3 or state.fills_white
        if not math.hypot(a, b, c, d, x, y) < _FAR:
            return
        for item in items:
            if not isinstance(item, bytes):
                ems -= item / 1000
                continue
            for code in font.codes(item):
                self._count_step()
                glyph = font.glyph(code)
                outline = _NO_INK if is_hidden else font.outline(code, a, b, c, d)
                place = (x + a * ems, y + b * ems)
                self.drawing.marks.append(
                    Mark(outline, *place, font.name, glyph.text, glyph.name, size, glyph.width * a)
                )
                gap = state.letter_gap + state.word_gap * (code == 32 and not font.is_wide)
                ems += glyph.width + gap / state.size
        self._pen = then((1, 0, 0, 1, ems * state.size * stretch, 0), self._pen)

    def _paint(self, path: bytes, operator: bytes) -> None:
        state = self._state
        fills = operator in _FILLS and not state.fills_white
        strokes = operator in _STROKES and not state.strokes_white
        if not path or not (fills or strokes):
            return
        a, b, c, d, e, f = state.matrix
        thickness = state.thickness * math.sqrt(abs(a * d - b * c)) if strokes else 0.0
        if fills and (placed := self._placed.get((path, a, b, c, d))):
            self.drawing.marks.append(Mark(placed[0], placed[1] + e, placed[2] + f))
        elif not fills and self._last_filled == (path, state.matrix):
            self.drawing.paths[-1] = self.drawing.paths[-1]._replace(thickness=thickness)
        elif contours := [moved(points, state.matrix) for points in path_contours(path)]:
            if operator == b"s":
                contours[-1].append(contours[-1][0])
            is_curved, is_even_odd = bool(_CURVED.search(path)), operator.endswith(b"*")
            mark = self.drawing.add_path(
                Path(contours, is_curved, fills, is_even_odd, thickness, state.is_dashed)
            )
            self._last_filled = (path, state.matrix) if mark else None
            if mark and is_curved:
                self._placed[path, a, b, c, d] = (mark.outline, mark.x - e, mark.y - f)

    def _place(self, thing: Any, resources: Any, depth: int) -> None:
        if entry(thing, "/Subtype") == "/Image":
            self._add_picture()
        elif entry(thing, "/Subtype") == "/Form" and depth < _MAX_DEPTH:
            before = self._state
            if "/Matrix" in thing:
                self._set_matrix(matrix_of(thing["/Matrix"]))
            try:
                self.run(thing.get_data(), entry(thing, "/Resources", resources), depth + 1)
            finally:
                self._state = before

    def _add_picture(self) -> None:
        (x0, y0), (x1, y1) = moved([(0, 0), (1, 1)], self._state.matrix)
        width, height = abs(x1 - x0), abs(y1 - y0)
        self.drawing.picture_area += width * height
        if min(width, height) < _THINNEST_PICTURE:
            self.drawing.add_box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def _matrix(operands: list[Any]) -> Matrix:
    a, b, c, d, e, f = (value + 0.0 for value in operands)
    return a, b, c, d, e, f


def _is_white(operator: bytes, operands: list[Any]) -> bool:
    if not operands or not all(isinstance(value, float) for value in operands):
        return False
    if len(operands) == 4:
        return bool(max(operands) < 0.05)
    # One number after "scn" is as often the tint of a black ink as a grey.
    return min(operands) > 0.95 and (len(operands) == 3 or operator != b"scn")
