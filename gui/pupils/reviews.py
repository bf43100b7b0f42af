"""The level of each piece on a player's list, and its verdict for her."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.piece import Piece, open_piece
from core.readers.source import load_source
from core.remedies.verdict import Verdict, find_verdict
from core.store.assignments import Assignment, Assignments
from core.store.store import Store
from core.support.errors import HardbarsError


@dataclass(frozen=True)
class Review:
    level: float | None = None  # the user's own, if she has given one
    verdict: Verdict | None = None
    trouble: str = ""  # why the piece cannot be opened


def open_assignment(assignment: Assignment, store: Store) -> Piece:
    if not assignment.is_missing:
        piece = open_piece(load_source(assignment.path), saved=store.load, even_unread=True)
        if Assignments(store).is_held_by(assignment, piece.key):
            return piece
    raise HardbarsError(
        f"This piece is no longer at {assignment.path}. Open it where it is now, and it is "
        "found again."
    )


def reviews(
    assignments: Sequence[Assignment], store: Store, name: str
) -> Iterator[tuple[str, Review]]:
    """Each with its assignment's id. `name` is that of the store's owner, if she is a pupil."""
    player = store.player()
    for each in assignments:
        try:
            piece = open_assignment(each, store)
        except HardbarsError as error:
            yield each.id, Review(trouble=str(error))
        else:
            own = piece.record.details.level
            level = own or (piece.analysis.level if piece.score.can_be_rated else None)
            yield each.id, Review(level, find_verdict(piece.analysis, player, own, name))
