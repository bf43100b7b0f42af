"""Everything that a reason can be about: the figures, then the events."""

from core.difficulty import events
from core.difficulty import general_remarks as general
from core.difficulty.observations import Topic, figure_topic
from core.technique.figures import FIGURES
from core.technique.figures.catalogue import Method as M

# fmt: off
EVENTS = (
    Topic("rolls", events.rolls, "where the notes have to ripple in one movement",
          (M.BLOCK,), ("speed", "fingering", "stretch", "chords"), 1.6),
    Topic("graces", events.graces, "which must not hold up the beat",
          (M.WITHOUT_ORNAMENTS,), ("speed",), 1.1, is_brief=True),
    Topic("ornaments", events.ornaments, "which must not hold up the beat",
          (M.WITHOUT_ORNAMENTS,), ("speed",), 1.2, is_brief=True),
    Topic("loop", events.loop, "which has to stay even as the fingers tire",
          (M.BURSTS, M.DOTTED_RHYTHMS), ("speed", "fingering"), 1.15),
    Topic("pivot", events.pivot, "so the forearm has to rock from side to side",
          (M.MOVING_NOTES_ALONE, M.BURSTS), ("speed", "fingering", "stretch"), 1.45),
    Topic("run", events.long_run, "so the fingering has to be the same every time",
          (M.BURSTS, M.DOTTED_RHYTHMS), ("speed", "fingering"), 0.78),
    Topic("quick-notes", events.quick_notes, "while the beat stays the same",
          (M.BURSTS,), ("speed", "rhythm"), 0.75),
    Topic("wide-chord", events.wide_chord, "so the hand has to open in good time",
          (M.OPEN_AND_CLOSE,), ("stretch", "chords"), 1.2, is_brief=True),
    Topic("open-hand", events.open_hand, "so the hand has to open out",
          (M.OPEN_AND_CLOSE,), ("stretch",), 0.4, is_brief=True),
    Topic("jump", events.jump, "so look ahead to where it lands",
          (M.THERE_AND_BACK,), ("leaps", "fingering", "stretch"), 0.7, is_brief=True),
    Topic("position", events.position_changes, "so get ready a note early",
          (M.MOVE_EARLY,), ("fingering", "leaps"), 0.6, is_brief=True),
    Topic("thick", events.thick, "where the keys have to go down together",
          (M.CHORD_TO_CHORD,), ("chords",), 0.45),
    Topic("accidentals", events.accidentals, "which the key signature does not give you",
          (M.NAME_ACCIDENTALS,), ("reading",), 0.6, is_brief=True),
    Topic("black-keys", events.black_keys, "so the hand has to play further in",
          (), ("reading",), 0.3),
    Topic("other-hand", events.with_other_hand, "so the hands have to keep exactly together",
          (M.HANDS_APART,), ("coordination",), 0.8),
    Topic("metre", events.metre, "so keep counting", (M.COUNT_SMALLEST,), ("rhythm",), 1.0),

    Topic("compass", general.compass, "", (), ("fingering", "leaps", "stretch"), 0.04,
          is_general=True),
    Topic("note-lengths", general.note_lengths, "", (M.COUNT_SMALLEST,), ("rhythm",), 0.04,
          is_general=True),
    Topic("own-part", general.own_part, "", (M.HANDS_APART,), ("coordination",), 0.04,
          is_general=True),
    Topic("note-count", general.note_count, "", (), ("reading", "speed", "fingering"), 0.002,
          is_general=True),
)
# fmt: on

TOPICS = (*map(figure_topic, FIGURES), *EVENTS)
