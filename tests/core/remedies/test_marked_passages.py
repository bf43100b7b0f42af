from core.difficulty.analysis import analyse
from core.difficulty.passages import Kind
from core.library.samples import opening_sample
from core.model.annotation import Annotation, AnnotationKind
from core.model.bar_range import BarRange
from core.piece import open_piece
from core.readers.source import load_source
from core.remedies.marked_passages import landing, partial_repeats, sheet_passages, shown_passages
from tests.core.difficulty.music import CALM, SCALE, piece
from tests.core.technique.tunes import tune

OCTAVES = [(key, key + 12) for key in SCALE]
# Scales in bars 6-9 and again in 23-26, and octaves in bar 16.
ANALYSIS = analyse(
    piece([*[CALM] * 6, *[SCALE] * 4, *[CALM] * 6, OCTAVES, *[CALM] * 6, *[SCALE] * 4], qpm=132)
)


def places(passages):
    return [list(passage.places) for passage in passages]


def shown(kind, first, last):
    return shown_passages(ANALYSIS, [Annotation(AnnotationKind[kind], first, last)])


def test_without_marks_the_found_passages_are_shown():
    assert places(shown_passages(ANALYSIS, [])) == [[(16, 16)], [(6, 9), (23, 26)]]


def test_not_hard_removes_a_passage_from_all_its_places():
    assert places(shown("NOT_HARD", 23, 26)) == places(shown("NOT_HARD", 5, 8)) == [[(16, 16)]]


def test_not_hard_on_the_end_of_a_passage_shortens_it():
    assert places(shown("NOT_HARD", 9, 11))[1] == [(6, 8), (23, 25)]


def test_bars_marked_hard_come_first_with_a_reason_and_replace_what_they_cover():
    own, other = shown("HARD", 15, 17)
    assert (own.bars, own.kind, own.short) == ((15, 17), Kind.MARKED, "octaves")
    assert other.bars == (6, 9)


def test_a_marked_passage_keeps_its_words_and_follows_the_tempo_in_its_level():
    marks = [Annotation(AnnotationKind.HARD, 5, 7)]
    fast, slow = (shown_passages(ANALYSIS.at_tempo(factor), marks)[0] for factor in (1, 0.4))
    assert slow.reason == fast.reason
    assert slow.level < fast.level


def test_commented_bars_are_offered_for_the_sheet_once_and_get_no_bracket():
    marks = [Annotation(AnnotationKind.COMMENT, bar, bar, "Softer") for bar in (2, 7, 2)]
    offered = sheet_passages(ANALYSIS, marks)
    assert [(each.bars, each.kind) for each in offered[2:]] == [((2, 2), Kind.COMMENTED)]
    assert shown_passages(ANALYSIS, marks) == offered[:2]


def test_no_sheet_is_empty():
    (opening,) = sheet_passages(analyse(piece([[None], *[CALM] * 8])), [])
    assert (opening.bars, opening.kind) == ((1, 4), Kind.OPENING)
    assert sheet_passages(ANALYSIS, [Annotation(AnnotationKind.NOT_HARD, 0, 99)])


def test_a_run_lands_on_the_next_bar_and_a_long_note_does_not():
    score = tune("C4 D4 E4 F4 | G4 A4 G4 - | C5", "C3 | E3 | C3")
    found = landing(score, BarRange(0, 0))
    assert (found.bar, found.end_quarter) == (1, 5)
    assert score.played.pitch_midi[found.notes].tolist() == [52, 67]
    assert landing(score, BarRange(0, 1)) is landing(score, BarRange(2, 2)) is None


def test_a_hard_run_that_partly_repeats_a_passage_is_found_unless_it_is_marked_not_hard():
    analysis = open_piece(load_source(opening_sample())).analysis
    passages = shown_passages(analysis, [])
    assert places(passages) == [[(4, 7)]]
    assert partial_repeats(analysis, passages, []) == [(0, (16, 19))]
    assert not partial_repeats(analysis, passages, [Annotation(AnnotationKind.NOT_HARD, 16, 19)])
    assert not partial_repeats(ANALYSIS, shown_passages(ANALYSIS, []), [])
