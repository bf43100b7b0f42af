"""What a choice changes in each phrase: as a Rewrite that can be stored, and in words."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from core.difficulty.analysis import Analysis
from core.editing.rewrite import NewNote, Rewrite
from core.editing.transposing import Transposition
from core.model.bar_range import BarRange
from core.model.note_address import TICKS, NoteAddress, addresses_of
from core.model.score import Hand, Ints, NoteFlag
from core.notation.grid import QUARTER
from core.remedies.easier.arrangement import Arrangement
from core.remedies.easier.bars import Tone, Tones
from core.remedies.easier.request import Phrase
from core.technique.figures import FIGURES
from core.technique.figures.naming import hand_name

# For each general word in an operation's sentence, what to say instead for each figure.
_NAMES = {
    "the accompaniment": {
        "alberti": "the Alberti bass",
        "stride": "the bass-and-chord pattern",
        "arpeggio": "the arpeggio",
        "broken-chord": "the broken chord",
        "tremolo": "the tremolo",
        "repeated-chords": "the repeated chord",
        "repeated-notes": "the repeated note",
    },
    "runs": {"scale": "scales", "chromatic": "chromatic runs", "arpeggio": "arpeggios"},
    "chords and inner voices": {"thirds": "thirds", "sixths": "sixths"},
}
_TELLING_SHARE = 0.6  # of the hand's strokes in the bars that change
_SIGNS = int(NoteFlag.TRILL | NoteFlag.ORNAMENT | NoteFlag.ROLLED)
# What an old note and a new one may have in common, from the closest likeness down.
_LIKENESSES: tuple[Callable[[Tone], Hashable], ...] = (
    lambda tone: (tone.start, tone.pitch),
    lambda tone: (tone.start, tone.hand, tone.pitch_class),
    lambda tone: (tone.hand, tone.pitch),
    lambda tone: (tone.start, tone.hand),
)


def changed_phrases(
    arrangement: Arrangement,
    choice: Ints,
    phrases: Sequence[BarRange],
    original: Analysis,
    by: Transposition,
) -> tuple[Phrase, ...]:
    """The phrases that a choice changes. Rewrites are in the key of `original`, before `by`."""

    def back(moved: Tones) -> Tones:
        return [
            t._replace(pitch=t.pitch - by.semitones, spelling=t.spelling - by.fifths) for t in moved
        ]

    addresses = addresses_of(original.score, original.score.played)
    voices = {(*each[:3], each.grace_order): each.voice for each in addresses}
    old, new = arrangement.texture.tones, arrangement.music(choice)[0]
    changed = []
    for phrase in phrases:
        rewrite = Rewrite()
        changes: dict[tuple[int, str], list[int]] = {}
        for bar in (bar for bar in phrase.positions if bar in new):
            if own := _rewrite(bar, back(old[bar]), back(new[bar]), voices):
                rewrite += own
                for change in arrangement.changes(choice, bar):
                    changes.setdefault(change, []).append(bar)
        by_hand = sorted(changes.items(), key=lambda each: each[0][0])
        lines = []
        for (hand, text), bars in by_hand:
            is_everywhere = all(set(bars) >= set(b) for (h, _), b in by_hand if h == hand)
            lines.append(
                _line(original, hand, text, bars)
                + ("" if is_everywhere else _where(original, bars))
            )
        if rewrite:
            changed.append(Phrase(phrase, tuple(lines), rewrite))
    return tuple(changed)


def _line(original: Analysis, hand: int, change: str, bars: list[int]) -> str:
    """Such as "left hand: the Alberti bass moves in longer notes"."""
    for word, names in _NAMES.items():
        if change.startswith(word):
            shares = original.figures.bar_shares[bars, hand].mean(axis=0).tolist()
            telling = {
                f.key for f, share in zip(FIGURES, shares, strict=True) if share >= _TELLING_SHARE
            }
            change = change.replace(word, next((names[k] for k in names if k in telling), word), 1)
    return f"{hand_name(Hand(hand))}: {change}"


def _where(original: Analysis, bars: list[int]) -> str:
    labels = original.score.bars.label[bars].tolist()
    return f" (bar{'s' * (len(labels) > 1)} {', '.join(labels)})"


def _rewrite(
    bar: int, old: Tones, new: Tones, voices: Mapping[tuple[int, int, int, int], int]
) -> Rewrite:
    """`voices` has each old note's voice, by its bar, stored tick, pitch and grace order."""

    def essence(tone: Tone) -> Hashable:
        return (*tone[:5], tone.flags & _SIGNS, tone.grace)

    def address(tone: Tone) -> NoteAddress:
        tick = _stored(tone.start)
        voice = voices.get((bar, tick, tone.pitch, tone.grace), 0)
        return NoteAddress(bar, tick, tone.pitch, voice, tone.grace)

    before, after = set(map(essence, old)), set(map(essence, new))
    removed = [tone for tone in old if essence(tone) not in after]
    added = sorted(tone for tone in new if essence(tone) not in before and not tone.grace)
    origins = _origins([tone for tone in removed if not tone.grace], added)
    return Rewrite(
        tuple(map(address, removed)),
        tuple(
            NewNote(
                bar=bar,
                tick=_stored(tone.start),
                length=_stored(tone.end) - _stored(tone.start),
                pitch_midi=tone.pitch,
                spelling_fifths=tone.spelling,
                hand=Hand(tone.hand),
                replaces=address(origins[tone]) if tone in origins else None,
                keeps_signs=bool(tone.flags & _SIGNS),
            )
            for tone in added
        ),
    )


def _origins(removed: Tones, added: Tones) -> dict[Tone, Tone]:
    """For each new note, the old one that it is most like. No old one serves twice."""
    origins: dict[Tone, Tone] = {}
    spare = list(removed)
    for likeness in _LIKENESSES:
        for tone in (tone for tone in added if tone not in origins):
            alike = [
                old for old in spare if likeness(old) == likeness(tone) and old.start >= tone.start
            ]
            if alike and alike[0].start < tone.end:
                origins[tone] = alike[0]
                spare.remove(alike[0])
    return origins


def _stored(ticks: int) -> int:
    return round(ticks * TICKS / QUARTER)
