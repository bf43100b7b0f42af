"""The figures, each declared once: how it is found, what it is called, and how to practise it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, Flag, auto

from core.technique.figures import descriptions as say
from core.technique.figures import rhythm_finders as rhythm
from core.technique.figures import wording as tell
from core.technique.figures.finders import FigureFinder
from core.technique.figures.runs import Runs


class Method(Enum):
    """A way of practising. `core.remedies` puts each in words, and makes its exercise."""

    PLACE_HAND = auto()
    STOP_ON_THUMBS = auto()
    DOTTED_RHYTHMS = auto()
    MOVING_NOTES_ALONE = auto()
    BLOCK = auto()
    BASS_ALONE = auto()
    THERE_AND_BACK = auto()
    THUMBS_ALONE = auto()
    BURSTS = auto()
    EACH_VOICE = auto()
    CHORD_TO_CHORD = auto()
    CHANGE_FINGERS = auto()
    STAY_IN_KEYS = auto()
    MEASURED_TRILL = auto()
    HOLD_AND_MOVE = auto()
    CROSS_SILENTLY = auto()
    TAP_AGAINST_BEAT = auto()
    COUNT_SMALLEST = auto()
    COUNT_TRIPLETS = auto()
    JOINT_RHYTHM = auto()
    WITHOUT_ORNAMENTS = auto()
    NAME_ACCIDENTALS = auto()
    MOVE_EARLY = auto()
    OPEN_AND_CLOSE = auto()
    HANDS_APART = auto()


class Form(Flag):
    PLAIN = 0
    LINE = auto()  # its notes are single ones, and not those held beside them
    GESTURE = auto()  # it is one movement, which a barline does not cut short


@dataclass(frozen=True, eq=False)
class Figure:
    key: str  # as in the JSON
    name: str  # for a filter or a bracket, and for several of them: "scales"
    find: Callable[[FigureFinder], Runs]
    describe: say.Describe  # one of them in full: "a two-octave C major scale"
    wording: tell.Tell  # all that a hand has in some bars
    catch: str  # what makes it hard, to follow those words and a comma
    methods: tuple[Method, ...]
    skills: tuple[str, ...]  # keys of the skills that it calls on, the chief one first
    weight: float  # how much it tells a teacher about a bar, beside the others
    form: Form = Form.PLAIN
    fewest: int = 3  # strokes that still show it; 1 for a figure that is over in a moment


M, LINE, GESTURE = Method, Form.LINE, Form.GESTURE

# fmt: off
FIGURES = (
    Figure("five-finger", "five-finger patterns", lambda f: f.five_finger,
           say.called("a five-finger pattern"), tell.five_finger,
           "where every finger has to keep exact time",
           (M.PLACE_HAND, M.DOTTED_RHYTHMS), ("speed", "fingering"), 0.8, LINE | GESTURE),
    Figure("scale", "scales", lambda f: f.scale, say.scale, tell.run,
           "so the fingers have to cross without a bump",
           (M.STOP_ON_THUMBS, M.DOTTED_RHYTHMS), ("fingering", "speed"), 1.6, LINE | GESTURE),
    Figure("chromatic", "chromatic runs", lambda f: f.chromatic, say.chromatic, tell.run,
           "where the fingers are crowded and easily tangle",
           (M.STOP_ON_THUMBS, M.DOTTED_RHYTHMS), ("fingering", "speed", "reading"), 1.8,
           LINE | GESTURE),
    Figure("arpeggio", "arpeggios", lambda f: f.arpeggio, say.arpeggio, tell.run,
           "so the arm has to carry the hand along",
           (M.BLOCK, M.DOTTED_RHYTHMS), ("fingering", "speed", "stretch"), 1.6, LINE | GESTURE),
    Figure("broken-chord", "broken chords", lambda f: f.broken_chord, say.broken_chord,
           tell.broken_chords, "so the hand has to find the shape before it plays",
           (M.BLOCK, M.DOTTED_RHYTHMS), ("fingering", "stretch", "speed"), 1.0, LINE),
    Figure("alberti", "Alberti bass", lambda f: f.alberti, say.alberti, tell.pattern,
           "which has to stay even and light",
           (M.BLOCK, M.BURSTS), ("speed", "fingering", "coordination"), 1.4, LINE, fewest=4),
    Figure("stride", "bass and chords", lambda f: f.stride, say.stride, tell.stride,
           "so each bass note has to be found in time",
           (M.BASS_ALONE, M.THERE_AND_BACK), ("leaps", "chords", "stretch"), 1.4, fewest=2),
    Figure("leap", "leaps", lambda f: f.leap, say.leap, tell.leaps, "so look before you jump",
           (M.THERE_AND_BACK,), ("leaps",), 1.4, GESTURE, fewest=1),
    Figure("octaves", "octaves", lambda f: f.octaves, say.called("octaves"), tell.texture,
           "so the hand stays open and the wrist must stay loose",
           (M.THUMBS_ALONE, M.BURSTS), ("chords", "stretch", "speed", "leaps"), 1.6),
    Figure("broken-octaves", "broken octaves", lambda f: f.broken_octaves,
           say.called("broken octaves"), tell.broken_octaves, "which keep the hand wide open",
           (M.BLOCK, M.BURSTS), ("stretch", "leaps", "speed", "fingering"), 1.7, LINE, fewest=4),
    Figure("tremolo", "tremolos", lambda f: f.tremolo, say.tremolo, tell.tremolos,
           "where a tight arm soon tires",
           (M.BLOCK, M.BURSTS), ("speed", "stretch", "fingering", "chords"), 1.8, fewest=4),
    Figure("thirds", "thirds", lambda f: f.thirds, say.called("thirds"), tell.texture,
           "where both notes have to sound exactly together",
           (M.EACH_VOICE,), ("chords", "speed"), 1.5),
    Figure("sixths", "sixths", lambda f: f.sixths, say.called("sixths"), tell.texture,
           "where both notes have to sound exactly together",
           (M.EACH_VOICE,), ("chords", "stretch", "speed"), 1.5),
    Figure("chords", "chords", lambda f: f.chords, say.chords, tell.texture,
           "so each new shape has to be ready in the air",
           (M.CHORD_TO_CHORD, M.EACH_VOICE), ("chords", "stretch"), 1.1),
    Figure("repeated-notes", "repeated notes", lambda f: f.repeated_notes, say.repeated_notes,
           tell.repeats, "so the key has to come up in time to sound again",
           (M.CHANGE_FINGERS,), ("speed",), 1.0, LINE),
    Figure("repeated-chords", "repeated chords", lambda f: f.repeated_chords, say.repeated_chords,
           tell.repeats, "which easily turn heavy and stiff",
           (M.STAY_IN_KEYS, M.BURSTS), ("chords", "speed", "stretch"), 1.1),
    Figure("trill", "trills", lambda f: f.trill, say.trill, tell.trills,
           "which must not hold up the beat",
           (M.MEASURED_TRILL,), ("speed",), 1.8, GESTURE, fewest=1),
    Figure("voices", "two voices in one hand", lambda f: f.voices,
           say.called("two voices in one hand"), tell.voices, "",
           (M.HOLD_AND_MOVE,), ("coordination", "stretch", "chords"), 0.8, GESTURE, fewest=2),
    Figure("crossing", "crossed hands", lambda f: f.crossing, say.called("crossed hands"),
           tell.crossing, "so the arms must keep out of each other's way",
           (M.CROSS_SILENTLY,), ("coordination", "leaps"), 2.0, fewest=1),
    Figure("syncopation", "syncopation", lambda f: rhythm.syncopation(f.motion),
           say.called("syncopation"), tell.syncopation,
           "so you have to feel a beat that you do not play",
           (M.TAP_AGAINST_BEAT,), ("rhythm", "coordination"), 1.7, fewest=1),
    Figure("dotted", "dotted rhythms", lambda f: rhythm.dotted(f.motion),
           say.called("a dotted rhythm"), tell.dotted, "where the short note must not come early",
           (M.COUNT_SMALLEST,), ("rhythm",), 1.2, GESTURE, fewest=1),
    Figure("triplets", "triplets", lambda f: rhythm.triplets(f.motion), say.called("triplets"),
           tell.triplets, "where all three notes have to be equal",
           (M.COUNT_TRIPLETS,), ("rhythm", "speed"), 0.6),
    Figure("cross-rhythm", "cross-rhythms", lambda f: rhythm.cross_rhythm(f.motion),
           say.cross_rhythm, tell.cross_rhythms, "so each hand has to keep its own even pace",
           (M.JOINT_RHYTHM,), ("rhythm", "coordination"), 2.0, GESTURE, fewest=1),
)
# fmt: on

FIGURE_NAMED = {figure.key: figure for figure in FIGURES}
