"""The skills among which a bar's level is shared out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Skill:
    key: str
    name: str
    meaning: str


SPEED = Skill("speed", "Speed", "Playing many notes a second, ornaments included.")
FINGERING = Skill(
    "fingering", "Fingering", "Finding a way through runs and figures that leave one hand position."
)
LEAPS = Skill("leaps", "Leaps", "Moving the hand far along the keyboard in little time.")
STRETCH = Skill("stretch", "Stretch", "Opening the hand for wide chords, solid or broken.")
CHORDS = Skill("chords", "Chords", "Striking chords, octaves and double notes in succession.")
COORDINATION = Skill(
    "coordination", "Coordination", "Keeping the two hands, or two voices in one hand, independent."
)
RHYTHM = Skill("rhythm", "Rhythm", "Placing uneven note values and cross-rhythms exactly.")
READING = Skill(
    "reading", "Reading", "Taking in black keys, chromatic notes and music that keeps changing."
)

SKILLS = (SPEED, FINGERING, LEAPS, STRETCH, CHORDS, COORDINATION, RHYTHM, READING)
SKILL_NAMED = {skill.key: skill for skill in SKILLS}
