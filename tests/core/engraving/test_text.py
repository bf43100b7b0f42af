import pytest
from lxml import etree
from PySide6.QtGui import QFontMetricsF

from core.engraving.text import SVG, flatten
from gui.pages.text import font, register_score_font


@pytest.mark.parametrize("slant", ["normal", "italic"])
@pytest.mark.parametrize("weight", ["normal", "bold"])
@pytest.mark.parametrize("words", ["Violoncello", "Andante", "una corda 1234", "ADAGIO"])
def test_text_that_is_set_to_the_right_ends_at_its_anchor(qapp, words, weight, slant):
    register_score_font()
    style = {"font-size": "100px", "font-weight": weight, "font-style": slant}
    text = etree.Element(f"{SVG}text", {"x": "2000", "y": "0", "text-anchor": "end", **style})
    text.text = words
    (drawn,) = flatten(text, page_width=5000)
    face = font(100, bold=weight == "bold", italic=slant == "italic", serif=True)
    end = float(drawn.get("x")) + QFontMetricsF(face).horizontalAdvance(words)
    assert end == pytest.approx(2000, abs=25)
