import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QTableView

from core.library.last_piece import last_piece
from core.model.annotation import Annotation, AnnotationKind
from core.model.score import Hand, TempoOrigin
from core.support.folders import package_folder
from gui.score.view import Fit
from tests.gui.window.driver import Driver
from tests.support import CASES

Key, Modifier = Qt.Key, Qt.KeyboardModifier


def test_harder_bars_are_darker(user, polonaise):
    levels = user.open(polonaise).document.analysis.bar_levels
    order = levels.argsort().tolist()
    easy, middling, hard = (user.tint_of(order[n]).lightness() for n in (0, len(order) // 2, -1))
    assert easy > middling > hard


def test_clicks_and_arrows_select_bars_and_the_inspector_follows(user, polonaise):
    advice = user.open(polonaise).window.panels.tabs.pages["Advice"]
    user.click_bar(1)
    assert advice.heading.text() == f"Bar 2 · level {user.document.analysis.bar_levels[1]:.1f}"
    user.press(Key.Key_Right)
    user.click_bar(6, Modifier.ShiftModifier)
    assert advice.heading.text().startswith("Bars 3–7 ")
    user.press(Key.Key_Left, Modifier.ShiftModifier)
    assert user.document.bars_in_focus == (2, 5)
    user.press(Key.Key_Home)
    user.press(Key.Key_Down)
    assert user.view.pages.row_of(user.document.selection.end) == 1
    user.press(Key.Key_End)
    assert 31 in user.view.bars_on_show()
    user.press(Key.Key_Escape)
    assert advice.heading.text().startswith("Whole piece")


def test_the_inspector_shows_parts_that_add_up_to_the_level(user, polonaise):
    charts = user.open(polonaise).window.panels.tabs.bring_up("Charts")
    user.click_bar(5)
    shown = sum(float(cell.text()) for cell in charts.cells.values())
    assert 1 + shown == pytest.approx(user.document.analysis.bar_levels[5], abs=0.05)


def test_a_reason_highlights_its_notes(user, polonaise):
    advice = user.open(polonaise).window.panels.tabs.pages["Advice"]
    user.click_bar(5)
    user.until(lambda: not advice.worker.is_busy)
    before = user.view.viewport().grab().toImage()
    user.click(advice.reasons.buttons[0])
    notes = user.document.analysis.score.played
    assert user.document.highlighted
    landing = (notes.bar == 6) & (notes.onset_quarter == notes.onset_quarter[notes.bar == 6][0])
    assert user.document.highlighted <= set(notes.written_id[(notes.bar == 5) | landing].tolist())
    assert user.view.viewport().grab().toImage() != before


def test_the_charts_give_the_seven_features(user):
    measure = user.open(CASES / "worked-example.musicxml").window.panels.tabs.bring_up("Charts")
    user.click_bar(0)
    assert measure.values["notes"].text() == "8"
    assert measure.values["spread"].text() == "9.4"
    assert [shape.name for shape in measure.feature_radar.shapes] == ["Piece average", "Bar 1"]


def test_n_and_p_and_the_list_step_through_the_passages(user, polonaise):
    passages = user.open(polonaise).document.analysis.passages
    for key, rank in ((Key.Key_N, 0), (Key.Key_N, 1), (Key.Key_P, 0), (Key.Key_P, -1)):
        user.press(key)
        assert user.document.bars_in_focus == (passages[rank].first, passages[rank].last)
        assert passages[rank].first in user.view.bars_on_show()
    user.click(user.window.panels.piece.passages.buttons[1])
    assert user.document.selected_passage == 1


def test_the_timeline_jumps(user, polonaise):
    timeline = user.open(polonaise).window.panels.timeline
    user.click(timeline, pos=QPoint(timeline.width() - 10, 20))
    assert user.document.selection.first == 31
    assert 31 in user.view.bars_on_show()


def test_go_to_bar_takes_printed_numbers(user, polonaise, monkeypatch):
    user.open(polonaise)
    for typed in ("20-21", "99"):
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, typed=typed: (typed, True))
        user.press(Key.Key_G, Modifier.ControlModifier)
        assert user.document.bars_in_focus == (19, 20)
    assert "no bar “99”" in user.window.banner.message.text()


def test_slowing_down_cools_the_page(user, polonaise):
    before = user.open(polonaise).document.analysis
    hardest = int(before.bar_levels.argmax())
    tint = user.tint_of(hardest)
    user.qtbot.keyClick(user.window.toolbar.tempo, Key.Key_Home)
    user.until(lambda: user.document.analysis.tempo == 0.2)
    assert user.document.analysis.level < before.level
    assert user.tint_of(hardest).lightness() > tint.lightness()
    user.click(user.window.toolbar.percent)
    assert user.tint_of(hardest) == tint


def test_the_advised_tempo_brings_the_bars_to_the_level(user, polonaise):
    advice = user.open(polonaise).window.panels.tabs.pages["Advice"]
    hardest = int(user.document.analysis.bar_levels.argmax())
    target = int(user.document.analysis.bar_levels[hardest] - 0.2)
    user.click_bar(hardest)
    advice.slowing.target.setValue(target)
    user.until(lambda: not advice.slowing.worker.is_busy)
    user.click(advice.slowing.try_it)
    assert target - 0.2 < user.document.analysis.bar_levels[hardest] <= target


def test_the_users_own_tempo_is_applied_and_kept(user, polonaise, monkeypatch):
    user.open(polonaise).until(lambda: user.window.panels)
    monkeypatch.setattr(QInputDialog, "getInt", lambda *_: (57, True))
    overview = user.window.panels.tabs.pages["Advice"].overview
    user.click(overview.set_tempo)
    user.until(lambda: "Quarter = 57, as you set it" in overview.facts.text())
    user.open(CASES / "repeat.musicxml").open(polonaise)
    user.until(lambda: user.document.analysis.score.tempo.origin is TempoOrigin.USER)


def test_heat_by_feature_and_by_hand(user):
    user.open(CASES / "worked-example.musicxml")
    metrics = {action.data(): action for action in user.window.toolbar.metrics.actions()}
    metrics["accidental"].trigger()
    assert user.tint_of(2).lightness() < user.tint_of(0).lightness() < user.tint_of(1).lightness()
    metrics["level"].trigger()
    user.press(Key.Key_H)
    levels = user.document.analysis.hand_levels[1]
    assert levels[Hand.RIGHT] > levels[Hand.LEFT]
    assert user.tint_of(1).lightness() < user.tint_of(1, down=0.98).lightness()


def test_zoom_and_fit_are_remembered(user, polonaise, qtbot):
    fitted = user.open(polonaise).view.zoom
    user.press(Key.Key_2, Modifier.ControlModifier)
    assert user.view.fit is Fit.PAGE
    assert user.view.zoom < fitted
    for _ in range(14):
        user.press(Key.Key_Equal, Modifier.ControlModifier)
    user.click_bar(7)
    assert user.document.bars_in_focus == (7, 7)
    user.window.close()
    again = Driver(qtbot)
    assert again.view.zoom == pytest.approx(user.view.zoom)
    again.window.close()


def test_a_comment_gets_room_of_its_own_under_its_system(user, polonaise):
    user.open(polonaise).until(lambda: user.window.panels)
    user.click_bar(1)
    below = user.view.pages.rows[1][1].y()
    user.press(Key.Key_C)
    user.qtbot.keyClicks(user.window.focusWidget(), "Not a space, nor an n: just <b>text</b>")
    user.until(lambda: user.view.pages.rows[1][1].y() > below)
    user.until(lambda: user.document.annotations[0].text.endswith("an n: just <b>text</b>"))
    assert user.document.bars_in_focus == (1, 1)


def test_remarks_that_appear_above_do_not_move_the_selected_bar(user, polonaise):
    user.open(polonaise).click_bar(25)
    before = user.view.to_screen().mapRect(user.view.pages.bar_area(25))
    remarks = (Annotation(AnnotationKind.COMMENT, bar, bar, "Slowly\n" * 8) for bar in range(12))
    user.document.annotate("test", tuple(remarks))
    after = user.view.to_screen().mapRect(user.view.pages.bar_area(25))
    assert after.top() == pytest.approx(before.top(), abs=1)


def test_the_practice_tools_stay_out_of_sight_until_asked_for(user, polonaise):
    panels = user.open(polonaise).window.panels
    assert panels.practising.bar is None
    user.press(Key.Key_R, Modifier.ControlModifier)
    user.until(panels.practising.bar.isVisible)
    assert panels.tabs.pages["Advice"].isVisible()
    user.press(Key.Key_R, Modifier.ControlModifier)
    assert not panels.practising.bar.isVisible()


def test_a_folder_opens_the_library_and_a_row_opens_its_score(user, polonaise):
    user.window.open(polonaise.parent)
    table = user.window.library.findChild(QTableView)
    user.until(lambda: table.model().rowCount() == 1)
    assert not user.window.do.play.isEnabled()
    table.selectRow(0)
    user.qtbot.keyClick(table, Key.Key_Return)
    user.settle(polonaise)
    assert user.view.isVisible()


def test_by_hand_a_whole_bar_has_the_tint_of_its_harder_hand(user, polonaise):
    user.open(polonaise).press(Key.Key_H)
    shading = user.document.sheet.shading
    for bar, levels in enumerate(shading.analysis.hand_levels):
        assert shading.colour(bar) == shading.colour(bar, Hand(int(levels.argmax())))


@pytest.mark.parametrize("spines", [["CC", "ccc", "eee"], ["CC", "EE", "eee"], ["ccc"]])
def test_by_hand_each_staff_has_one_tint_that_of_the_hand_on_it(user, tmp_path, spines):
    rows = [["**kern"], ["*Ipiano"], ["*M4/4"], ["=1"]]
    lines = ["\t".join(row * len(spines)) for row in rows]
    lines += ["\t".join(f"8{pitch}" for pitch in spines)] * 8 + ["\t".join(["*-"] * len(spines))]
    (path := tmp_path / "staves.krn").write_text("\n".join(lines))
    user.open(path).press(Key.Key_H)
    (block, _), sheet = user.view.pages.rows[0], user.document.sheet
    hands = [hand for _, hand in block.heat_areas(block.system.boxes[0], 0, sheet)]
    assert hands == [Hand.RIGHT if pitch.islower() else Hand.LEFT for pitch in reversed(spines)]


def test_zooming_keeps_the_selected_bar_on_show(user, polonaise):
    user.open(polonaise).click_bar(0)
    for _ in range(7):
        user.window.do.zoom_in.trigger()
    middle = user.view.to_screen().map(user.view.pages.bar_area(0).center())
    assert user.view.viewport().rect().contains(middle.toPoint())


def test_an_arrow_key_starts_at_a_system_that_can_be_read(user, polonaise):
    view = user.open(polonaise).view
    sliver = view.to_screen().mapRect(view.pages.bar_area(0)).bottom() - 10
    view.verticalScrollBar().setValue(round(sliver))
    user.press(Key.Key_Right)
    assert view.pages.row_of(user.document.selection.end) == 1


def test_escape_leads_from_a_comment_back_to_the_music(user, polonaise):
    user.open(polonaise).click_bar(2)
    user.press(Key.Key_C)
    user.qtbot.keyClicks(editor := user.window.focusWidget(), "Lightly")
    user.qtbot.keyClick(editor, Key.Key_Escape)
    assert user.view.hasFocus()
    assert user.document.annotations == (Annotation(AnnotationKind.COMMENT, 2, 2, "Lightly"),)
    assert user.document.bars_in_focus == (2, 2)


def test_music_for_other_instruments_says_how_it_was_rated(user, polonaise):
    facts = user.open(polonaise).window.panels.piece.cautions
    assert "as if" not in facts.text()
    user.open(package_folder("music21") / "corpus/haydn/opus1no1/movement5.mxl")
    assert "Its four parts are rated as if played on one piano." in facts.text()


def test_tempi_are_shown_and_taken_in_the_metres_beat(user, tmp_path, monkeypatch):
    (path := tmp_path / "jig.krn").write_text(
        "**kern\n*M6/8\n*MM90\n=1\n2.c\n=2\n2.d\n=3\n*MM150\n2.e\n*-\n"
    )
    panels = user.open(path).window.panels
    assert "Dotted quarter = 60" in panels.tabs.pages["Advice"].overview.facts.text()
    user.click_bar(2)
    assert panels.tabs.pages["Advice"].slowing.tempo.text().startswith("Dotted quarter = 100")
    monkeypatch.setattr(QInputDialog, "getInt", lambda *asked: (asked[3] // 2, True))
    user.window.do.set_tempo.trigger()
    user.until(lambda: user.document.analysis.score.tempo.qpm[0] == 45)


def test_keys_set_the_tempo_in_round_steps_and_the_hand(user, polonaise):
    document = user.open(polonaise).document
    document.set_tempo(0.32)
    for key, tempo in ((Key.Key_Plus, 0.35), (Key.Key_Minus, 0.3), (Key.Key_T, 1)):
        user.press(key)
        user.until(lambda tempo=tempo: document.analysis.tempo == tempo)
    user.press(Key.Key_L, Modifier.ShiftModifier)
    assert document.user_data.record.resume.hand is Hand.LEFT
    assert user.window.status.playing.text() == "Left hand alone"


def test_a_note_is_ringed_and_cleared(user, polonaise):
    user.open(polonaise).click_note(0)
    before = user.view.viewport().grab().toImage()
    user.press(Key.Key_O)
    (ring,) = user.document.annotations
    assert ring.notes == (user.document.analysis.score.played.written_id[0],)
    assert user.view.viewport().grab().toImage() != before
    user.press(Key.Key_O)
    assert user.view.viewport().grab().toImage() == before


def test_note_values_change_their_names_at_once(user, polonaise):
    facts = user.open(polonaise).window.panels.tabs.pages["Advice"].overview.facts
    assert "Quarter = " in facts.text()
    user.window.do.note_names.actions()[0].trigger()
    user.until(lambda: "Crotchet = " in facts.text())


def test_the_last_piece_is_kept_for_the_next_launch_while_it_is_there(user, polonaise):
    assert last_piece() is None
    user.open(polonaise)
    assert last_piece() == polonaise
    polonaise.unlink()
    assert last_piece() is None


def test_a_wide_chord_that_is_only_ringed_takes_no_room_under_its_system(user, polonaise):
    below = user.open(polonaise).view.pages.rows[1][1].y()
    note = int(user.document.piece.score.played.written_id[0])
    user.document.annotate("test", (Annotation(AnnotationKind.REACH, 0, 0, notes=(note,)),))
    assert user.view.pages.rows[1][1].y() == below
