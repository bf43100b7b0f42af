import pytest
from PySide6.QtCore import Qt

from core.difficulty import grades
from gui.common.level_entry import LevelEntry


@pytest.fixture
def entry(qtbot):
    entry = LevelEntry("My level")
    qtbot.addWidget(entry)
    return entry


def test_a_grade_gives_a_level(entry, qtbot):
    levels = []
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Home):
        qtbot.keyClick(entry.grade_box, key)
        levels.append(entry.level)
    assert levels == [1, grades.level_of(1), None]


def test_a_level_gives_a_grade_and_is_kept(entry):
    entry.level_box.setValue(3.1)
    assert entry.grade_box.currentText() == "About grade 4"
    entry.grade_box.activated.emit(entry.grade_box.currentIndex())
    assert entry.level == 3.1


def test_a_level_is_shown_with_its_grade(entry):
    entry.set_level(9)
    assert (entry.level, entry.grade_box.currentText()) == (9, "Well above grade 8")
