"""What only the screen shows on the music: the selection, highlighted notes and playback cursor."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gui.common.theme import ACCENT, LEFT_HAND, RIGHT_HAND
from gui.score.pages import Pages
from gui.state.shown_score import ShownScore

_HIGHLIGHT = QColor(20, 100, 255, 110)


def paint_overlay(painter: QPainter, area: QRectF, pages: Pages, shown: ShownScore) -> None:
    by_hand = _selected_notes(shown)
    for block, corner in pages.rows_in(area):
        if selection := shown.selection:
            outline = block.span(selection.first, selection.last)
            if not outline.isNull():
                painter.setPen(QPen(ACCENT, 5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(outline.translated(corner), 7, 7)
        if shown.highlighted:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_HIGHLIGHT)
            for head in block.heads(shown.highlighted):
                painter.drawEllipse(head + corner, 17, 15)
        for colour, notes in by_hand.items():
            painter.setPen(QPen(QColor(colour), 4))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for head in block.heads(notes):
                painter.drawRoundedRect(QRectF(-19, -16, 38, 32).translated(head + corner), 7, 7)
    if line := cursor_line(pages, shown):
        painter.setPen(QPen(_HIGHLIGHT, 22, c=Qt.PenCapStyle.FlatCap))
        painter.drawLine(line)


def cursor_line(pages: Pages, shown: ShownScore) -> QLineF | None:
    """Through the notes last struck; in a silent bar, at the time's share of its width."""
    if shown.analysis is None or (quarter := shown.cursor_quarter) is None:
        return None
    score = shown.analysis.score
    bar = max(int(score.bars.start_quarter.searchsorted(quarter, "right")) - 1, 0)
    row, area = pages.row_of(bar), pages.bar_area(bar)
    if row is None or area is None:
        return None
    block, corner = pages.rows[row]
    notes = score.played
    struck = (notes.bar == bar) & (notes.onset_quarter <= quarter)
    struck &= notes.onset_quarter == notes.onset_quarter[struck].max(initial=-1.0)
    heads = block.heads(frozenset(notes.written_id[struck].tolist()))
    share = (quarter - score.bars.start_quarter[bar]) / max(score.bars.length_quarter[bar], 1e-6)
    x = max((h.x() + corner.x() for h in heads), default=area.left() + area.width() * min(share, 1))
    return QLineF(x, area.top(), x, area.bottom())


def _selected_notes(shown: ShownScore) -> dict[str, frozenset[int]]:
    """Their written ids, by the colour of their hand."""
    if not (shown.piece and shown.selected_notes):
        return {}
    import numpy as np  # loaded by now, though not for the first page

    score, rows = shown.piece.score, np.array(shown.selected_notes)
    return {
        colour.name(): score.written_ids(rows[score.played.hand[rows] == hand])
        for hand, colour in enumerate((RIGHT_HAND, LEFT_HAND))
    }
