"""Where a definition is another tool's, so is the value."""

import math

import pytest

from tests.core.features.music import DUO, row_of, rows_of

# What musif 1.3.0 gives for the duo, under our names.
MUSIF = {
    "score.core.notes": 48,
    "score.core.notes_per_part": 24,
    "score.core.sounding_bars_per_part": 7,
    "score.core.bars": 7,
    "score.ambitus.range": 36,
    "score.ambitus.lowest_note": "G2",
    "score.ambitus.highest_note": "G5",
    "score.density.per_part_and_beat": 0.857143,
    "score.metre.signature": "4/4",
    "score.metre.beats": 4,
    "score.melody.signed.mean": -0.26087,
    "score.melody.signed.sd": 3.996859,
    "score.melody.signed.skewness": -0.744676,
    "score.melody.signed.kurtosis": 1.809828,
    "score.melody.size.mean": 3.043478,
    "score.melody.size.kurtosis": 4.894034,
    "score.melody.trimmed_signed.sd": 2.277979,
    "score.melody.trimmed_size.mean": 2.605263,
    "score.melody.trimmed_size.shift": 0.438215,
    "score.melody.trimmed_size.shift_ratio": 0.143985,
    "score.melody.rising.sd": 1.961535,
    "score.melody.falling.mean": -3.166667,
    "score.melody.falling.sum": -76,
    "score.melody.direction.up": 0.456522,
    "score.melody.direction.repeat": 0.021739,
    "score.melody.extreme_name.largest": "m-9",
    "score.melody.extreme_name.largest_up": "m6",
    "score.melody.extreme_name.smallest_down": "m-2",
    "score.melody.mean_name": "m3",
    "score.melody.kind.step_down": 0.369565,
    "score.melody.kind.leap_all": 0.347826,
    "score.melody.reach.beyond_octave_down": 0.021739,
    "score.melody.quality.perfect_all": 0.152174,
    "score.melody.quality.minor_down": 0.195652,
    "score.melody.quality.augmented_up": 0.021739,
    "score.melody.interval.major_2_down": 0.282609,
    "score.melody.interval.perfect_4_up": 0.065217,
    "score.scale.degree.1_natural": 0.229167,
    "score.scale.degree.4_sharp": 0.020833,
    "score.scale.degree.3_flat": 0.020833,
    "score.rhythm.duration.mean": 1.145833,
    "score.instruments.note_ratio.flute_1_to_cello_1": 1.4,
    "part_flute_1.density.per_sounding_beat": 1,
    "part_flute_1.rhythm.intensity": 0.964286,
    "part_flute_1.rhythm.figures.dotted": 0.035714,
    "part_flute_1.motion.speed.8th": 2.961538,
    "part_flute_1.motion.acceleration.half": 2.575,
    "part_flute_1.motion.run.8th_2_up": 5.5,
    "part_flute_1.motion.run.quarter_4_down": 2.166667,
    "part_flute_1.motion.moving.32nd_16_down": 0.579439,
}
MUSIC21 = {
    "average_melodic_interval": "melody.size.mean",
    "most_common_melodic_interval": "melody.peaks.top",
    "relative_strength_of_most_common_intervals": "melody.peaks.second_to_top",
    "number_of_common_melodic_intervals": "melody.peaks.common",
    "amount_of_arpeggiation": "melody.sized.arpeggiation",
    "chromatic_motion": "melody.semitones.1",
    "stepwise_motion": "melody.sized.tone_or_semitone",
    "melodic_thirds": "melody.sized.third",
    "direction_of_motion": "melody.rising_share",
    "woodwinds_fraction": "instruments.family_notes.woodwind",
    "note_density": "density.per_second",
    "average_note_duration": "timing.duration.mean",
    "minimum_note_duration": "timing.duration.min",
    "average_time_between_attacks": "timing.gap.mean",
    "initial_tempo": "tempo.qpm.first",
    "duration": "core.seconds",
    "maximum_number_of_independent_voices": "texture.lines.max",
    "most_common_pitch": "pitch.peaks.top",
    "most_common_pitch_class_prevalence": "pitch.class_peaks.top_share",
    "relative_strength_of_top_pitches": "pitch.peaks.second_to_top",
    "pitch_variety": "pitch.peaks.variety",
    "range": "ambitus.range",
    "primary_register": "pitch.height.mean",
    "importance_of_bass_register": "pitch.register.bass",
    "importance_of_high_register": "pitch.register.high",
    "basic_pitch_histogram_67": "pitch.midi.67",
}


def test_values_are_musifs():
    row = row_of(DUO)

    assert {name: row[name] for name in MUSIF} == pytest.approx(MUSIF, abs=1e-6)


def test_values_are_music21s():
    row = row_of(DUO, families="all")

    theirs = {ours: row[f"score.music21.jsymbolic.{name}"] for name, ours in MUSIC21.items()}
    assert {ours: row[f"score.{ours}"] for ours in theirs} == pytest.approx(theirs)


def test_music21_sees_only_the_chosen_part_and_window():
    first, last = rows_of(DUO, families="music21", parts="cello", window=4)

    assert first["score.music21.jsymbolic.range"] == 14  # A2 to B3
    assert last["score.music21.jsymbolic.most_common_pitch_class"] == 7


def test_an_extractor_that_fails_gives_nan_and_not_zero(monkeypatch):
    from music21.features import jSymbolic

    monkeypatch.setattr(jSymbolic.RangeFeature, "process", lambda self: 1 / 0)
    row = row_of(DUO, families="music21")

    assert math.isnan(row["score.music21.jsymbolic.range"])
    assert row["score.music21.jsymbolic.pitch_variety"] == 20
