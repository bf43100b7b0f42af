"""Values worked out on paper, for what no other tool can confirm."""

import math
import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from core.difficulty.analysis import analyse
from core.features.families.catalogue import FAMILIES
from core.features.families.reference import reference_page
from core.features.tables.extraction import describe_work, prepare
from core.features.tables.plugins import Plugins
from core.features.tables.settings import Recipe
from core.readers.read import read_score
from tests.core.features.music import DUO, kern, melody, picked, row_of, rows_of
from tests.support import CASES, DATA, ROOT, needs_data

WORKED = CASES / "worked-example.musicxml"


def duet(*lines):
    return kern("**kern **kern", "*Icello *Ivioln", "*M4/4", *lines)


def described(score):
    rows = describe_work(prepare(score), Recipe(), Plugins((), ()))
    return dict(zip(rows.number_columns, rows.numbers[0], strict=True))


def test_the_reference_page_is_current():
    page = (ROOT / "docs" / "feature-reference.md").read_text(encoding="utf-8")

    assert page == reference_page()


def test_no_two_features_share_a_column():
    names = [f"{f.name}.{c}".lower() for f in FAMILIES for each in f.features for c in each.columns]

    assert len(names) == len(set(names))


def test_a_piano_is_described_by_hand_with_its_chords():
    row = row_of(WORKED)

    assert (row["score.core.notes"], row["part_piano_1.core.notes"]) == (16, 16)
    assert (row["right.core.notes"], row["left.core.notes"]) == (12, 4)
    assert (row["right.core.chords"], row["left.core.chords"]) == (2, 1)
    assert row["right.ambitus.highest_note"] == "G5"
    assert row["left.vertical.span.max"] == 7
    assert row["left.melody.rising.sum"] == 7  # from the bottom of its chord


def test_difficulty_is_the_analysis_and_only_for_keyboards():
    analysis, row, duo = analyse(read_score(WORKED)), row_of(WORKED), row_of(DUO)

    assert row["score.difficulty.level"] == analysis.level
    assert row["score.difficulty.dm.move"] == approx((11 + 24.75) / 4)
    assert math.isnan(duo["score.difficulty.level"])
    assert "right.core.notes" not in duo
    window = rows_of(WORKED, window=2)[1]
    assert window["score.difficulty.passage_level"] == approx(analysis.level_between(2, 3))


def test_parts_add_up_to_instruments_and_families():
    row = row_of(kern("**kern **kern **kern", "*Icello *Ivioln *Ivioln", "2C 2ee 2g", "2D 2ff 2r"))

    assert row["score.scoring.parts"] == "violin_1, violin_2, cello_1"
    assert [row[f"part_violin_{n}.core.notes"] for n in (1, 2)] == [1, 2]
    assert (row["instrument_violin.core.notes"], row["family_strings.core.notes"]) == (3, 5)
    assert (row["top.ambitus.highest_note"], row["bottom.ambitus.highest_note"]) == ("F5", "D3")


def test_what_cannot_be_computed_is_nan_and_what_is_absent_is_zero():
    row = row_of(melody("4c 4d"))

    for name in (
        *("dynamics.weighted_level", "velocity.range", "lyrics.syllables", "harmony.per_bar"),
        *("tempo.qpm.first", "melody.size.sd", "melody.falling.mean", "vertical.class.7"),
        "counterpoint.motion.parallel",
    ):
        assert math.isnan(row[f"score.{name}"]), name
    assert row["score.melody.kind.leap_all"] == 0


def test_intervals_are_told_apart_by_spelling():
    row = row_of(melody("4c 4f# 4c 4g- | 4B# 4c 4c# 4c"))

    assert picked(row, "score.melody.interval") == approx(
        {
            **dict.fromkeys(["augmented_4_up", "augmented_4_down", "diminished_5_up"], 1 / 7),
            **dict.fromkeys(
                ["augmented_1_up", "augmented_1_down", "other_up", "other_down"], 1 / 7
            ),
        }
    )


def test_melodic_shape():
    row = row_of(melody("4c 4d 4e 4c | 4d 4e 4c 4a | 1g"))

    assert row["score.melody.arc.intervals"] == approx(8 / 6)
    assert row["score.melody.succession.step_up_then_third_down"] == approx(2 / 7)
    assert row["score.melody.after_leap.step_back"] == 1
    assert row["score.melody.return"] == 3
    assert row["score.melody.recurrence.2"] == approx(2 / 7)


def test_degrees_of_a_minor_key_count_along_the_natural_minor():
    row = row_of(melody("4a 4cc 4ee 4g# | 1a"))

    assert row["score.key.name"] == "A minor"
    assert picked(row, "score.scale.degree") == approx(
        {"1_natural": 0.4, "3_natural": 0.2, "5_natural": 0.2, "7_sharp": 0.2}
    )


def test_a_pickup_is_counted_back_from_its_barline():
    row = row_of(melody("8c | 4.d 4e 8f | 4g 4a 4r", metre="6/8"))

    assert picked(row, "score.rhythm.place") == approx(
        {"downbeat": 2 / 6, "beat": 1 / 6, "third_of_beat": 3 / 6}
    )
    assert row["score.rhythm.held_over.beat"] == approx(1 / 6)
    assert (row["score.metre.class"], row["score.metre.beats"]) == ("compound duple", 2)


def test_ties_tuplets_and_rests():
    row = row_of(melody("12c 12d 12e 4r [2f | 4f] 4g 2r"))

    assert row["score.core.notes"] == 5
    assert row["score.rhythm.duration.max"] == 3
    assert row["score.rhythm.tuplets"] == approx(3 / 5)
    assert row["score.rhythm.held_over.barline"] == approx(1 / 5)
    assert row["score.rhythm.silence.share"] == approx(1 / 6)


def test_the_pulse_is_found_in_seconds_and_at_the_standard_tempo():
    row = row_of(melody("*MM90 " + "4c 4d 4e 4f | " * 4))

    assert row["score.timing.pulse.first_rate"] == 90
    assert row["score.rhythm.pulse.first_rate"] == 120


def test_chords_are_weighted_by_time():
    row = row_of(kern("**kern **kern", "2C 2e~g", "4BB 4d~f~g", "4r 4r", "=", "4C 4c", "4AA 4c~e"))

    assert picked(row, "score.vertical.chord") == approx(
        {"major_triad": 0.4, "dominant_seventh": 0.2, "one_class": 0.2, "minor_triad": 0.2}
    )
    assert picked(row, "score.vertical.bass") == approx({"root": 0.75, "third": 0.25})
    assert picked(row, "score.vertical.root_move") == approx({"7": 0.5, "2": 0.5})
    assert row["score.vertical.semitones.12"] == approx(1 / 16)


def test_motion_between_two_lines():
    row = row_of(duet("4C 4g", "4D 4a", "4C 4cc", "4C 4ee", "=", "1D 1bb"))

    assert set(picked(row, "score.counterpoint.motion").values()) == {0.25}
    assert set(picked(row, "score.counterpoint.arrival")) == {
        "parallel_fifth",
        "contrary_octave",
        "oblique_third",
        "similar_sixth",
    }


@pytest.mark.parametrize(
    ("lines", "treatment"),
    [
        (["2E 2.cc", "2D .", ". 4b"], "suspension"),
        (["1C 4e", ". 4f", ". 2g"], "passing"),
        (["1C 4e", ". 4f", ". 2e"], "neighbour"),
        (["2C 2e", "2D 2e"], "struck_together"),
        (["1C 4e", ". 4b", ". 2g"], "other"),
    ],
)
def test_the_treatment_of_a_dissonance(lines, treatment):
    assert picked(row_of(duet(*lines)), "score.counterpoint.treatment") == {treatment: 1}


def test_a_canon_is_all_imitation():
    canon = duet("4r 4c", "4C 4e", "4E 4d", "4D 4g", "=", "4G 4f", "4F 4r", "2r 2r")

    assert row_of(canon)["score.counterpoint.imitation.4"] == 1
    assert row_of(DUO)["score.counterpoint.imitation.8"] == 0


DYNAMIC = kern("**kern **dynam", "*M4/4", "1c p", "=", "2d .", "2d sfz", "=", "1e f", "=", "1f .")


def test_an_accent_leaves_the_dynamic_level_as_it_was():
    row = row_of(DYNAMIC)

    assert picked(row, "score.dynamics.time") == {"p": 0.5, "f": 0.5}
    assert row["score.dynamics.change.gradient"] == (88 - 49) / 8
    assert row["score.dynamics.signs.accent"] == 1 / 4


def test_a_window_opens_under_the_dynamic_in_force():
    levels = [row["score.dynamics.weighted_level"] for row in rows_of(DYNAMIC, window=1)]

    assert levels == [49, 49, 88, 88]


def test_lyrics():
    row = row_of(kern("**kern **text", "*M2/4", "4e Ky-", "4d .", "=", "2c -rie", "=", "2r ."))

    assert row["score.scoring.voices"] == "voice_1"
    assert picked(row, "score.lyrics") == approx(
        {"syllables": 2, "notes_per_syllable": 1.5, "sung_bars": 2 / 3, "tessitura": 2}
    )


def test_a_recording_has_velocities_and_seconds_but_no_written_rhythm():
    score = read_score(DUO)
    velocity = np.where(score.notes.part == 0, 90, 60)
    row = described(
        replace(score, notes=replace(score.notes, velocity_midi=velocity), is_live=True)
    )

    assert (row["score.velocity.range"], row["score.velocity.change"]) == (30, 0)
    assert row["score.texture.strand.loudest_velocity"] == 90 / 75
    assert row["score.density.per_second"] == approx(48 / 14)
    for name in ("rhythm.duration.mean", "density.per_beat", "metre.beats", "core.bars"):
        assert math.isnan(row[f"score.{name}"]), name


ANALYSED = kern(
    "**kern **dcml",
    "*M4/4",
    *("2c c.i{", "2B V65(4)-V6", "=", "2e- III.I", "2a Ger", "=", "2f V7/V", "2b- V|HC}", "="),
    "1c i.i",
)


def test_roman_numerals():
    row = row_of(ANALYSED)

    assert (row["score.key.name"], row["score.harmony.chords"]) == ("C minor", 7)
    assert picked(row, "score.harmony.function") == approx({"tonic": 3 / 7, "dominant": 4 / 7})
    assert picked(row, "score.harmony.type") == approx(
        {"minor": 2 / 7, "major": 2 / 7, "dominant_seventh": 2 / 7, "german": 1 / 7}
    )
    assert picked(row, "score.harmony.key_group") == approx(
        {
            "time_tonic": 0.5,
            "time_relative": 0.5,
            "sections_tonic": 2 / 3,
            "sections_relative": 1 / 3,
        }
    )
    assert row["score.harmony.applied"] == row["score.harmony.change.suspension"] == approx(1 / 7)
    assert picked(row, "score.harmony.cadences") == {"hc": 1}


def test_a_window_knows_the_local_key_named_before_it():
    third = rows_of(ANALYSED, window=1)[2]

    assert picked(third, "score.local_scale.degree") == {"2_natural": 0.5, "5_natural": 0.5}
    assert picked(third, "score.scale.degree") == {"4_natural": 0.5, "7_natural": 0.5}


def test_numerals_in_another_notation_are_not_half_read():
    row = row_of(kern("**kern **harm", "2c I", "2B V7b"))

    assert math.isnan(row["score.harmony.chords"])


@needs_data
def test_nearly_every_label_of_a_real_analysis_is_read():
    path = DATA / "henle/scores/dcml/chopin_mazurkas_BI73.mxl"

    assert row_of(path)["score.harmony.chords"] > 0.9 * len(read_score(path).harmonies) > 0


@given(st.sampled_from([DUO, WORKED]), st.sets(st.integers(0, 15), max_size=6), st.booleans())
def test_any_few_notes_give_every_score_column_without_complaint(path, rows, as_graces):
    score = read_score(path)
    notes = score.notes.take(np.array(sorted(rows), dtype=np.int64))
    if as_graces:
        notes = replace(notes, flags=notes.flags | 1, duration_quarter=notes.duration_quarter * 0)
    with warnings.catch_warnings(action="error"):
        row = described(replace(score, notes=notes))

    assert row["score.core.notes"] == (0 if as_graces else len(rows))
    assert all(
        f"score.{family.name}.{column}" in row
        for family in FAMILIES[:-1]
        for feature in family.features
        for column in feature.columns
        if "score" in family.scopes and "score" in feature.scopes and feature.unit != "text"
    )


@pytest.mark.parametrize(
    ("words", "term", "kind"),
    [("Allegro con brio", "allegro", "fast"), ("Sehr langsam", "langsam", "slow")],
)
def test_tempo_words(words, term, kind):
    row = row_of(f"!!!OMD: {words}\n" + melody("1c"))

    assert (row["score.tempo.term"], row["score.tempo.class"]) == (term, kind)
