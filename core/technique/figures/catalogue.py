"""The figures, each declared once: how it is found, what it is called, and how to practise it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from core.technique.figures import descriptions as say
from core.technique.figures import rhythm_finders as rhythm
from core.technique.figures.finders import KeyFinder
from core.technique.figures.runs import Runs


class Method(Enum):
    """A way of practising. `core.remedies` puts each in words, and makes its exercise."""

    PLACE_HAND = auto()
    STOP_ON_THUMBS = auto()
    DOTTED_RHYTHMS = auto()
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


@dataclass(frozen=True, eq=False)
class Figure:
    key: str  # as in the JSON
    name: str  # for a filter or a bracket, and for several of them: "scales"
    find: Callable[[KeyFinder], Runs]
    describe: say.Describe  # one of them in full: "a two-octave C major scale"
    catch: str  # what makes it hard; it follows a colon
    methods: tuple[Method, ...]
    skills: tuple[str, ...]  # keys of the skills that it calls on, the chief one first
    weight: float  # how much it tells a teacher about a bar, beside the others
    fewest: int = 3  # strokes that still show it, where a barline cuts it short
    is_line: bool = False  # its notes are single ones, and not those held beside them
    is_gesture: bool = False  # it is one movement, which is never cut short


M = Method

# fmt: off
FIGURES = (
    Figure("five-finger", "five-finger patterns", lambda f: f.five_finger,
           say.called("a five-finger pattern"), "every finger has to keep exact time",
           (M.PLACE_HAND, M.DOTTED_RHYTHMS), ("speed", "fingering"), 0.7,
           is_line=True, is_gesture=True),
    Figure("scale", "scales", lambda f: f.scale, say.scale,
           "the thumb crossings must not bump",
           (M.STOP_ON_THUMBS, M.DOTTED_RHYTHMS), ("fingering", "speed"), 1.6,
           is_line=True, is_gesture=True),
    Figure("chromatic", "chromatic runs", lambda f: f.chromatic, say.chromatic,
           "the fingers are crowded, so the fingering has to be sure",
           (M.STOP_ON_THUMBS, M.DOTTED_RHYTHMS), ("fingering", "speed", "reading"), 1.8,
           is_line=True, is_gesture=True),
    Figure("arpeggio", "arpeggios", lambda f: f.arpeggio, say.arpeggio,
           "the arm has to carry the hand along",
           (M.BLOCK, M.DOTTED_RHYTHMS), ("fingering", "speed", "stretch"), 1.6,
           is_line=True, is_gesture=True),
    Figure("broken-chord", "broken chords", lambda f: f.broken_chord, say.broken_chord,
           "the hand has to find each shape before it plays it",
           (M.BLOCK, M.DOTTED_RHYTHMS), ("stretch", "fingering", "speed"), 0.9, is_line=True),
    Figure("alberti", "Alberti bass", lambda f: f.alberti, say.alberti,
           "it has to stay even and light",
           (M.BLOCK, M.BURSTS), ("speed", "fingering", "coordination"), 1.3, 4, is_line=True),
    Figure("stride", "bass and chords", lambda f: f.stride, say.stride,
           "each bass note has to be found in time",
           (M.BASS_ALONE, M.THERE_AND_BACK), ("leaps", "chords", "stretch"), 1.3, 2),
    Figure("leap", "leaps", lambda f: f.leap, say.leap, "look before you jump",
           (M.THERE_AND_BACK, M.MOVE_EARLY), ("leaps",), 1.5, 1, is_gesture=True),
    Figure("octaves", "octaves", lambda f: f.octaves, say.called("octaves"),
           "the wrist has to stay loose while the hand stays open",
           (M.THUMBS_ALONE, M.BURSTS), ("chords", "stretch", "speed", "leaps"), 1.5),
    Figure("broken-octaves", "broken octaves", lambda f: f.broken_octaves,
           say.called("broken octaves"), "the hand stays wide open, and soon tires",
           (M.BLOCK, M.BURSTS), ("stretch", "leaps", "speed", "fingering"), 1.7, 4, is_line=True),
    Figure("tremolo", "tremolos", lambda f: f.tremolo, say.tremolo,
           "the arm soon tires if it is tight",
           (M.BLOCK, M.BURSTS), ("speed", "stretch", "fingering", "chords"), 1.8, 4),
    Figure("thirds", "thirds", lambda f: f.thirds, say.called("thirds"),
           "both notes have to sound exactly together",
           (M.EACH_VOICE, M.DOTTED_RHYTHMS), ("chords", "speed"), 1.5),
    Figure("sixths", "sixths", lambda f: f.sixths, say.called("sixths"),
           "both notes have to sound exactly together",
           (M.EACH_VOICE, M.DOTTED_RHYTHMS), ("chords", "stretch", "speed"), 1.5),
    Figure("chords", "chords", lambda f: f.chords, say.chords,
           "each new shape has to be ready in the air",
           (M.CHORD_TO_CHORD, M.EACH_VOICE), ("chords", "stretch"), 1.1, 2),
    Figure("repeated-notes", "repeated notes", lambda f: f.repeated_notes, say.repeated_notes,
           "the key has to come up in time to sound again",
           (M.CHANGE_FINGERS, M.BURSTS), ("speed",), 1.0, is_line=True),
    Figure("repeated-chords", "repeated chords", lambda f: f.repeated_chords, say.repeated_chords,
           "they easily turn heavy and stiff",
           (M.STAY_IN_KEYS, M.CHORD_TO_CHORD), ("chords", "speed", "stretch"), 1.1),
    Figure("trill", "trills", lambda f: f.trill, say.trill, "the beat must not wait for it",
           (M.MEASURED_TRILL, M.WITHOUT_ORNAMENTS), ("speed",), 2.0, 1, is_gesture=True),
    Figure("voices", "two voices in one hand", lambda f: f.voices,
           say.called("two voices in one hand"), "some fingers hold while the others move",
           (M.HOLD_AND_MOVE,), ("coordination", "stretch", "chords"), 0.9, 2, is_gesture=True),
    Figure("crossing", "crossed hands", lambda f: f.crossing, say.called("crossed hands"),
           "the arms must keep out of each other's way",
           (M.CROSS_SILENTLY,), ("coordination", "leaps"), 2.0, 1),
    Figure("syncopation", "syncopation", lambda f: rhythm.syncopation(f.motion),
           say.called("syncopation"), "the long notes come between the beats",
           (M.TAP_AGAINST_BEAT,), ("rhythm", "coordination"), 1.7, 1),
    Figure("dotted", "dotted rhythms", lambda f: rhythm.dotted(f.motion),
           say.called("a dotted rhythm"), "the short note must come late, and lead on",
           (M.COUNT_SMALLEST,), ("rhythm",), 1.0, 2, is_gesture=True),
    Figure("triplets", "triplets", lambda f: rhythm.triplets(f.motion), say.called("triplets"),
           "all three notes have to be equal",
           (M.COUNT_TRIPLETS,), ("rhythm", "speed"), 0.6),
    Figure("cross-rhythm", "cross-rhythms", lambda f: rhythm.cross_rhythm(f.motion),
           say.cross_rhythm, "each hand has to stay even while their notes fall apart",
           (M.JOINT_RHYTHM, M.HANDS_APART), ("rhythm", "coordination"), 2.0, 2, is_gesture=True),
)
# fmt: on

FIGURE_NAMED = {figure.key: figure for figure in FIGURES}
