"""What a bar's new tones change, as a Rewrite that can be stored."""

from collections.abc import Callable, Hashable, Mapping

from core.editing.rewrite import NewNote, Rewrite
from core.model.note_address import TICKS, NoteAddress
from core.model.score import Hand, NoteFlag
from core.notation.grid import QUARTER
from core.remedies.easier.bars import Tone, Tones

_SIGNS = int(NoteFlag.TRILL | NoteFlag.ORNAMENT | NoteFlag.ROLLED)
# What an old note and a new one may have in common, from the closest likeness down.
_LIKENESSES: tuple[Callable[[Tone], Hashable], ...] = (
    lambda tone: (tone.start, tone.pitch),
    lambda tone: (tone.start, tone.hand, tone.pitch_class),
    lambda tone: (tone.hand, tone.pitch),
    lambda tone: (tone.start, tone.hand),
)


def rewrite_of(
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
