"""A piece with its easier phrases applied, for the window and for printouts alike."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.model.annotation import Annotation, AnnotationKind
from core.piece import Piece, open_piece
from core.remedies.easier.version import EasierVersion, easier_version
from core.store.records import EasierPhrase
from core.support.text import capitalised


@dataclass(frozen=True)
class EasierPiece:
    phrases: tuple[EasierPhrase, ...]
    version: EasierVersion
    piece: Piece

    def annotations(self) -> tuple[Annotation, ...]:
        """For its own page: what was changed in each phrase."""
        notes = self.piece.score.notes
        changed = notes.take(np.isin(notes.written_id, list(self.version.changed)))

        def annotation(phrase: EasierPhrase) -> Annotation:
            ids = changed.written_id[np.isin(changed.bar, phrase.bars.positions)].tolist()
            return Annotation(AnnotationKind.EASIER, *phrase.bars, changes_text(phrase), tuple(ids))

        return tuple(map(annotation, self.phrases))


def easier_piece(original: Piece, phrases: Sequence[EasierPhrase]) -> EasierPiece:
    restored = [note for each in phrases for note in each.restored_notes]
    rewrites = [each.rewrite for each in phrases]
    version = easier_version(original.source, original.overrides, rewrites, restored)
    piece = open_piece(version.source, version.overrides)
    _ = piece.analysis  # now, and not on the GUI thread
    return EasierPiece(tuple(phrases), version, piece)


def changes_text(phrase: EasierPhrase) -> str:
    """A sentence for each hand."""
    by_hand: dict[str, list[str]] = defaultdict(list)
    for line in phrase.phrase.changes:
        hand, _, change = line.rpartition("hand: ")
        by_hand[hand and f"{hand}hand: "].append(change)
    return " ".join(capitalised(f"{hand}{'; '.join(each)}.") for hand, each in by_hand.items())
