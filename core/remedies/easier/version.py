"""A piece with some rewrites applied, as a MusicXML Source that says it is simplified."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from lxml import etree

from core.editing.editable import open_editable
from core.editing.labelling import label_as_simplified
from core.editing.patching import patch
from core.editing.rewrite import Rewrite
from core.editing.saving import save_musicxml
from core.editing.tempo_marks import fix_tempo
from core.editing.transposing import SAME_KEY, Transposition, transpose
from core.model.note_address import TICKS, NoteAddress, ticks_into_bar
from core.model.overrides import Overrides
from core.model.score import Score
from core.notation.accidentals import add_accidentals
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_source
from core.readers.source import Source
from core.remedies.easier.request import Simplification
from core.support.text import readable

_NEAR_TICKS = TICKS // 3  # how far writing a recording down can move a note


@dataclass(frozen=True)
class EasierVersion:
    source: Source
    overrides: Overrides  # with which to read it, for the same parts, hands and tempo
    changed: frozenset[int]  # the `written_id`, in `source`, of each note that is new or changed
    gone: Mapping[int, NoteAddress]  # by `written_id` in the original: each note that went or moved


def easier_version(
    source: Source,
    overrides: Overrides,
    rewrites: Iterable[Rewrite],
    restored: Iterable[NoteAddress] = (),
    transposition: Transposition = SAME_KEY,
) -> EasierVersion:
    """`source` with these rewrites, which must not overlap, and with the `restored` notes put back.

    A rewrite's notes that the file no longer has are passed over.
    """
    editable = open_editable(source, overrides)
    rewrite, restored = sum(rewrites, Rewrite()), set(restored)
    root = musicxml_root(editable.source.content.data)
    changed = set(patch(root, editable.score, rewrite, restored))
    if any(transposition):
        transpose(root, transposition)
    for index, part in enumerate(root.iterchildren("part")):
        if any(transposition) or index in editable.score.played_parts:
            add_accidentals(part)
    fix_tempo(root, editable.score)
    label_as_simplified(root, readable(source.path.stem))
    name = source.path.with_name(f"{simplified_stem(source.path)}.musicxml")
    original = editable.score if editable.source == source else read_source(source, overrides)
    rewrite = rewrite.without(restored)
    stay = {note.replaces for note in rewrite.added if note.is_in_place}
    gone = [address for address in rewrite.removed if address not in stay]
    return EasierVersion(
        Source(name, etree.tostring(root, encoding="UTF-8", xml_declaration=True)),
        _overrides(editable.overrides, rewrite, transposition),
        frozenset(place for place, note in enumerate(root.iter("note")) if note in changed),
        _written_ids(original, gone),
    )


def whole_version(
    source: Source, overrides: Overrides, simplification: Simplification
) -> EasierVersion:
    """The easier version with the rewrites of all the simplification's phrases."""
    rewrites = [phrase.rewrite for phrase in simplification.phrases]
    return easier_version(source, overrides, rewrites, (), simplification.transposition)


def simplified_stem(original: Path) -> str:
    """The name of an easier version's file, without a suffix."""
    return f"{original.stem} (simplified)"


def save_version(version: EasierVersion, target: Path) -> None:
    """Write it as plain or compressed MusicXML, by the target's suffix."""
    save_musicxml(musicxml_root(version.source.data), target)


def _overrides(overrides: Overrides, rewrite: Rewrite, by: Transposition) -> Overrides:
    removed = set(rewrite.removed)
    hands = tuple(
        (address._replace(pitch_midi=address.pitch_midi + by.semitones), hand)
        for address, hand in overrides.hands
        if address not in removed
    )
    return replace(overrides, hands=hands)


def _written_ids(score: Score, addresses: list[NoteAddress]) -> dict[int, NoteAddress]:
    notes = score.played
    ticks = ticks_into_bar(score, notes)
    rows: dict[tuple[int, int, bool], list[tuple[int, int]]] = {}
    columns = (notes.bar, notes.pitch_midi, notes.grace_order > 0, ticks, notes.written_id)
    for bar, pitch, is_grace, tick, written in np.column_stack(columns).tolist():
        rows.setdefault((bar, pitch, is_grace), []).append((tick, written))
    found = {}
    for address in addresses:
        alike = rows.get((address.bar, address.pitch_midi, address.grace_order > 0), [])
        distance, written = min(((abs(t - address.tick), w) for t, w in alike), default=(TICKS, 0))
        if distance <= _NEAR_TICKS:
            found[written] = address
    tied = zip(score.tied.written_id.tolist(), score.tied.struck_id.tolist(), strict=True)
    return found | {written: found[struck] for written, struck in tied if struck in found}
