"""What holds for every easier version, on real pieces. No level is fixed: the model changes."""

import re
from functools import cache

import numpy as np
import pytest

from core.difficulty.analysis import analyse
from core.difficulty.skills import CHORDS, SKILLS
from core.model.bar_range import BarRange
from core.model.overrides import Overrides
from core.model.player import Reach
from core.model.score import Hand
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_source
from core.readers.source import load_source
from core.remedies.easier.request import Hold, Request
from core.remedies.easier.simplify import simplify
from core.remedies.easier.version import whole_version
from core.support.cancellation import Cancelled, cancellable
from core.support.errors import HardbarsError
from tests.benchmarks import easier_measures as measures
from tests.core.remedies.easier.pieces import eased, piece, played, sample
from tests.support import CASES, DATA, needs_data

PIECES = ("maple_leaf_rag", "movement1_exposition", "polonaise_op1n1")
RAG = sample("maple_leaf_rag")


@cache
def rating_of(stem):
    return analyse(read_source(sample(stem)))


@cache
def version_of(stem, less):
    return eased(sample(stem), Request(max(rating_of(stem).level - less, 1)))


def notes_of(score, where):
    notes = score.played.take(where(score.played))
    return sorted(
        zip(
            *(
                measures.moments(c)
                for c in (notes.onset_quarter, notes.duration_quarter, notes.pitch_midi)
            ),
            strict=True,
        )
    )


@pytest.mark.parametrize("less", [1.5, 3])
@pytest.mark.parametrize("stem", PIECES)
def test_the_music_survives_and_the_level_is_true(stem, less):
    before, (result, easier) = rating_of(stem), version_of(stem, less)
    after = analyse(easier)
    assert after.level == pytest.approx(result.level, abs=0.1)
    assert (result.level > result.target + 0.05) == bool(result.shortfall)
    assert result.target - 0.7 < result.level < before.level
    assert after.paper_level < before.paper_level
    assert measures.has_same_bars(before.score, easier)
    assert measures.new_silences_and_clashes(before.score, easier) == ([], [])
    assert all(measures.bass_kept(before.score, easier))
    assert all(phrase.changes for phrase in result.phrases)


@pytest.mark.parametrize("stem", PIECES)
def test_a_lower_target_is_never_harder(stem):
    source, top = sample(stem), rating_of(stem).level
    targets = np.linspace(top + 0.1, 1, 6)
    levels = [simplify(source, Overrides(), Request(target)).level for target in targets]
    # Two targets that are both out of reach may end a hair apart, since other bars may change.
    assert np.diff(levels).max() < 0.02
    assert levels[-1] < levels[1] < levels[0]
    assert levels[0] == pytest.approx(top)


@pytest.mark.parametrize("stem", PIECES)
def test_equal_bars_get_equal_rewrites(stem):
    original, easier = rating_of(stem).score, version_of(stem, 1.5)[1]
    rewritten = {}
    for bar in range(len(original.bars)):
        notes = original.played.take(original.played.bar == bar)
        start = original.bars.start_quarter[bar]
        columns = (
            notes.onset_quarter - start,
            notes.duration_quarter,
            notes.pitch_midi,
            notes.flags,
        )
        new = [played(easier, bar, hand) for hand in (Hand.RIGHT, Hand.LEFT)]
        assert rewritten.setdefault(np.round(columns, 3).tobytes(), new) == new


def test_bars_that_are_easy_enough_stay():
    calm, busy = ("2C 2G", "2ee 2dd"), ("8CC+8C 8G+8c+8e " * 4, "8e+8g+8ee 8f+8a+8ff " * 4)
    source = piece(calm, busy, calm, busy)
    result, easier = eased(source, Request(analyse(read_source(source)).level - 0.5))
    assert {address.bar for each in result.phrases for address in each.rewrite.removed} == {1, 3}
    assert played(easier, 2, Hand.LEFT) == "C3 G3"


def test_a_selection_reaches_its_own_level_and_nothing_else_changes():
    before, bars = rating_of("maple_leaf_rag"), BarRange(18, 25)
    target = before.level_between(*bars) - 1.2
    result, easier = eased(RAG, Request(target, (bars,)))
    assert target - 0.7 < analyse(easier).level_between(*bars) <= target + 0.1
    assert all(bars.first <= p.bars.first and p.bars.last <= bars.last for p in result.phrases)

    def is_outside(notes):
        return (notes.bar < bars.first) | (notes.bar > bars.last)

    assert notes_of(easier, is_outside) == notes_of(before.score, is_outside)


@pytest.mark.parametrize("level", [None, 3.5])
@pytest.mark.parametrize("span", [9, 11, 12])
def test_every_chord_is_within_reach(span, level):
    source = sample("polonaise_op1n1") if level else RAG
    assert analyse(read_source(source)).hand_spans.max() > 11
    result, easier = eased(source, Request(level, reach=Reach(span, span)))
    assert analyse(easier).hand_spans.max() <= span
    assert "reach:" not in result.shortfall


def test_fitting_to_the_reach_changes_only_bars_with_wide_chords():
    result = simplify(RAG, Overrides(), Request(reach=Reach(11, 11)))
    changed = {address.bar for phrase in result.phrases for address in phrase.rewrite.removed}
    assert changed == set(np.flatnonzero(rating_of("maple_leaf_rag").hand_spans.max(axis=1) > 11))


@pytest.mark.parametrize(("hold", "hand"), [(Hold.RIGHT, Hand.RIGHT), (Hold.LEFT, Hand.LEFT)])
def test_a_held_hand_is_unchanged_even_if_out_of_reach(hold, hand):
    result, easier = eased(RAG, Request(2, reach=Reach(11, 11), hold=frozenset([hold])))
    original = rating_of("maple_leaf_rag").score
    assert notes_of(easier, lambda n: n.hand == hand) == notes_of(
        original, lambda n: n.hand == hand
    )
    assert result.phrases
    assert "Still out of reach" in result.shortfall


def test_a_held_melody_keeps_its_runs():
    source, original = sample("movement1_exposition"), rating_of("movement1_exposition").score
    free, held = (eased(source, Request(1, hold=frozenset(h)))[1] for h in ([], [Hold.MELODY]))
    assert played(held, 6, Hand.RIGHT) == played(original, 6, Hand.RIGHT)
    assert played(free, 6, Hand.RIGHT) != played(original, 6, Hand.RIGHT)


def test_one_skill_is_eased_alone():
    result, easier = eased(RAG, Request(skill=CHORDS))
    before = rating_of("maple_leaf_rag")
    old, new = (
        r.contributions.sum(axis=(0, 1))[SKILLS.index(CHORDS)] for r in (before, analyse(easier))
    )
    assert new < 0.8 * old
    assert not any("longer" in line for phrase in result.phrases for line in phrase.changes)


def test_a_target_out_of_reach_names_a_tempo_that_does_the_rest():
    floor = simplify(RAG, Overrides(), Request(1)).level
    result, easier = eased(RAG, Request(floor - 0.5))
    tempo = int(re.search(r"(\d+)% of the tempo", result.shortfall)[1]) / 100
    assert analyse(easier, tempo).level <= result.target + 0.05
    assert analyse(easier, tempo + 0.1).level > result.target


def test_a_practice_tempo_needs_fewer_changes():
    level = rating_of("maple_leaf_rag").level - 1.5
    slow = eased(RAG, Request(level, tempo=0.7))[1]
    assert len(slow.played) > len(version_of("maple_leaf_rag", 1.5)[1].played)
    assert slow.tempo.qpm[0] == pytest.approx(read_source(RAG).tempo.qpm[0], rel=0.01)


def test_an_estimated_tempo_is_not_estimated_again_from_fewer_notes():
    source = piece(*[("16C 16G 16E 16G " * 4, "16cc 16dd 16ee 16ff " * 4)] * 8)
    start, end = source.data.index(b"<direction"), source.data.index(b"</direction>")
    source = type(source)(source.path, source.data[:start] + source.data[end + 12 :])
    version = whole_version(source, Overrides(), simplify(source, Overrides(), Request(1)))
    qpm = read_source(source).tempo.qpm[0]
    assert read_source(version.source).tempo.qpm[0] == pytest.approx(qpm, rel=0.01)


def test_another_key_moves_every_note_and_the_signature():
    result, easier = eased(RAG, Request(key="G"))
    original = rating_of("maple_leaf_rag").score
    assert result.key == "G major"
    assert (easier.played.pitch_midi == original.played.pitch_midi - 1).all()
    assert (easier.played.spelling_fifths == original.played.spelling_fifths + 5).all()
    assert set(easier.bars.key_fifths.tolist()) == {1, 0}
    assert abs(eased(RAG, Request(key="easiest"))[1].bars.key_fifths[0]) <= 2


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        (Request(), "Say what to make easier"),
        (Request(12), "level must be"),
        (Request(2, (BarRange(80, 500),)), "no such bars"),
        (Request(key="H"), "is not a key"),
        (Request(key="G minor"), "stays major"),
        (Request(2, (BarRange(0, 3),), key="G"), "Only a whole piece"),
    ],
)
def test_a_wrong_request_gets_a_sentence(asked, message):
    with pytest.raises(HardbarsError, match=message):
        simplify(RAG, Overrides(), asked)


def test_it_can_be_cancelled():
    with cancellable(lambda: True), pytest.raises(Cancelled):
        simplify(RAG, Overrides(), Request(2))


def check_odd_file(path):
    source = load_source(path)
    result = simplify(source, Overrides(), Request(1, reach=Reach(11, 11), tempo=2))
    version = whole_version(source, Overrides(), result)
    unchanged = whole_version(source, Overrides(), simplify(source, Overrides(), Request(9)))
    original, easier = (read_source(each.source, each.overrides) for each in (unchanged, version))
    assert measures.has_same_bars(original, easier)
    assert measures.new_silences_and_clashes(original, easier) == ([], [])
    uneven = [
        measures.uneven_bars(musicxml_root(each.source.data)) for each in (version, unchanged)
    ]
    assert uneven[0] <= uneven[1]


@pytest.mark.parametrize(
    "path",
    sorted(CASES.glob("*.musicxml")) + sorted(CASES.glob("*.mid")),
    ids=lambda path: path.name,
)
def test_odd_notation_keeps_its_bars(path):
    check_odd_file(path)


@needs_data
@pytest.mark.parametrize(
    "name", ["clair-de-lune.mxl", "chopin-nocturne-9-2.mxl", "entertainer.xml"]
)
def test_everyday_files_keep_their_bars(name):
    check_odd_file(DATA / "everyday" / name)
