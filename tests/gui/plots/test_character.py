import pytest
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QLabel, QWidget

from core.readers.read import read_score
from gui.plots.character import CharacterPanel
from tests.core.features.music import kern
from tests.support import CASES


@pytest.fixture
def panel(qtbot):
    panel = CharacterPanel()
    qtbot.addWidget(panel)
    panel.resize(300, 600)
    panel.show()
    return panel


def spoken(panel):
    plots = (each for each in panel.findChildren(QWidget) if each.isVisible())
    return {p.accessibleName(): p.accessibleDescription() for p in plots if p.accessibleName()}


def test_the_whole_piece_then_a_bar_then_a_rest(panel):
    score = read_score(CASES / "worked-example.musicxml")

    panel.show_bars(score, 0, 3)
    assert panel.findChild(QLabel).text() == "The whole piece, 16 notes"
    assert "G major. G 43%, G♯ 0%, A 2%" in spoken(panel)["Key"]
    assert spoken(panel)["Range"] == "Right hand F4 to G5. Left hand G2 to D3"

    panel.show_bars(score, 2, 2)
    assert panel.findChild(QLabel).text() == "Bar 3, 2 notes"
    assert spoken(panel)["Melody"].startswith("100% steps, 0% leaps.")
    assert spoken(panel)["Texture"].startswith("A single line.")

    panel.show_bars(score, 3, 3)
    assert panel.findChild(QLabel).text() == "The pianist has only rests here."
    assert not spoken(panel)


def test_a_passage_has_its_own_key_and_triplets_their_written_value(panel, tmp_path):
    triplets = ["12d", "12f#", "12a", "12g", "12b", "12dd", "12a", "12cc#", "12ee", "4dd"]
    (tmp_path / "p.krn").write_text(kern("**kern", "*k[]", "*M4/4", "1c~e~g", "=", *triplets))

    panel.show_bars(read_score(tmp_path / "p.krn"), 1, 1)

    assert spoken(panel)["Key"].startswith("D major.")
    assert spoken(panel)["Note values"].startswith("Mostly eighth notes.")


def test_the_plots_take_their_colour_from_the_palette(panel):
    panel.show_bars(read_score(CASES / "worked-example.musicxml"), 0, 3)
    palette = QPalette(QColor("#222222"))
    palette.setColor(QPalette.ColorRole.Highlight, QColor("#ff8800"))
    panel.setPalette(palette)

    image = panel.grab().toImage()
    colours = [image.pixelColor(x, y).name() for x in range(0, 300, 4) for y in range(0, 600, 4)]
    assert colours.count("#ff8800") > 200
