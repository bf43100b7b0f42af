"""A pupil's pieces as one file to take home: the scores, her marks, her progress and her list.

It is a zip archive of the score files and `pupil.json`. It is made from what she herself sees of
the store, so it holds nothing of another pupil, and like a file of marks it has no tags or paths.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields, replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from core.difficulty.henle import EASIEST, HARDEST
from core.model.annotation import Details
from core.model.metre import FASTEST, FASTEST_QPM, SLOWEST, SLOWEST_QPM
from core.model.overrides import Overrides
from core.model.player import REACHES, Player, Reach
from core.readers.archive import open_archive, unpack
from core.readers.books import piece_path, place_in_book
from core.readers.read import read_or_unread
from core.readers.source import load_source
from core.readers.suffixes import PAGES, SUFFIXES
from core.store.assignments import Assignment, Assignments, Status
from core.store.exchange import (
    MarksFile,
    checked_json,
    checked_text,
    marks_from_json,
    marks_to_json,
    refusing,
)
from core.store.records import PieceKey, Progress, State
from core.store.store import Store
from core.support import limits
from core.support.cancellation import check_cancelled
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.outputs import free_paths
from core.support.text import readable

_FORMAT, _VERSION, _INDEX = "Hardbars pupil", 1, "pupil.json"
_MOST_BYTES = 2_000 * limits.MEGABYTE
_MOST_PIECES = 1_000
_UNFIT_IN_A_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]')


@dataclass(frozen=True)
class ReceivedPiece:
    key: PieceKey
    status: Status
    note: str
    details: Details
    marks: MarksFile
    practice: tuple[Progress, ...]


@dataclass(frozen=True)
class PupilFile:
    name: str
    player: Player
    pieces: tuple[ReceivedPiece, ...]


def write_pupil_file(
    target: Path, name: str, store: Store, assignments: Sequence[Assignment]
) -> list[Assignment]:
    """For the store's owner. Gives the pieces that were left out, since they cannot be read."""
    pieces, left_out, members = [], [], dict[Path, str]()
    with replacing(target) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED) as archive:
        for each in assignments:
            check_cancelled()
            if (key := _readable_key(each)) is None:
                left_out.append(each)
                continue
            file, label = place_in_book(each.path)
            if file not in members:
                members[file] = f"{len(members) + 1}/{readable(file.name)}"
                archive.writestr(members[file], file.read_bytes())
            pieces.append({"file": members[file], "label": label, **_to_json(each, key, store)})
        player = store.player()
        index = {
            "format": _FORMAT,
            "version": _VERSION,
            "name": name,
            "level": player.level,
            "reach": [player.reach.right, player.reach.left],
            "pieces": pieces,
        }
        archive.writestr(_INDEX, json.dumps(index, indent=1))
        if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
            megabytes = _MOST_BYTES // limits.MEGABYTE
            raise HardbarsError(f"Cannot write {target}: its scores come to over {megabytes} MB.")
    return left_out


def read_pupil_file(path: Path, folder: Path) -> PupilFile:
    """The scores are unpacked into `folder`, beside any others that have the same names."""
    with refusing(path, "a pupil's file"):
        limits.check_size(path.stat().st_size, _MOST_BYTES)
        with open_archive(path.read_bytes(), _MOST_BYTES) as archive:
            index = checked_json(unpack(archive, _INDEX), _FORMAT, _VERSION)
            limits.check_limit(len(index["pieces"]), _MOST_PIECES, "pieces")
            members = dict.fromkeys(each["file"] for each in index["pieces"])
            files = {name: _unpacked(name, unpack(archive, name), folder) for name in members}
        if not {*index["reach"]} <= {None, *REACHES.values()}:
            raise ValueError(index["reach"])
        player = Player(Reach(*index["reach"]), _within(index["level"], EASIEST, HARDEST))
        pieces = tuple(_from_json(each, files[each["file"]]) for each in index["pieces"])
        return PupilFile(checked_text(index["name"]), player, pieces)


def adopt_pupil_file(received: PupilFile, store: Store) -> None:
    """Add it all to what the store's owner has.

    The list takes the file's statuses and notes. Her own marks, progress, details and level stay.
    """
    store.set_player(store.player().over(received.player))
    assignments = Assignments(store)
    for piece in received.pieces:
        key, record = piece.key, store.load(piece.key)
        marks, edits = record.new_among(piece.marks.marks, piece.marks.edits)
        store.change_marks(key, [], marks)
        store.change_edits(key, [], edits)
        store.change_details(key, record.details, _filled(record.details, piece.details))
        begun = {each.bars for each in record.practice}
        for progress in (each for each in piece.practice if each.bars not in begun):
            store.set_practice(key, progress)
        listed = Assignment(key.path, piece.marks.title, piece.status, piece.note)
        assignments.change(replace(listed, id=assignments.add(key, listed)))


def _key_of(path: Path) -> PieceKey:
    source = load_source(path)
    return PieceKey.of(source, read_or_unread(source, Overrides()))


def _readable_key(assignment: Assignment) -> PieceKey | None:
    try:
        return None if assignment.is_missing else _key_of(assignment.path)
    except HardbarsError:
        return None


def _to_json(assignment: Assignment, key: PieceKey, store: Store) -> dict[str, Any]:
    record = store.load(key)
    return {
        "status": assignment.status.value,
        "note": assignment.note,
        "details": vars(record.details),
        "practice": [astuple(each) for each in record.practice],
        **marks_to_json(key, assignment.title, record),
    }


def _from_json(given: Any, file: Path) -> ReceivedPiece:
    check_cancelled()
    path = piece_path(file, given["label"]) if given["label"] else file
    key, said = _key_of(path), given["details"]
    details = Details(
        checked_text(said["title"]),
        checked_text(said["composer"]),
        _within(said["level"], EASIEST, HARDEST),
        _within(said["qpm"], SLOWEST_QPM, FASTEST_QPM),
        tuple(range(key.parts).index(part) for part in said["parts"]),
    )
    place = range(key.edition.bar_count).index
    practice = tuple(
        Progress(
            place(first), place(max(first, last)), State(state), _within(tempo, SLOWEST, FASTEST)
        )
        for first, last, state, tempo in given["practice"]
    )
    status, note = Status(given["status"]), checked_text(given["note"])
    return ReceivedPiece(key, status, note, details, marks_from_json(given, key), practice)


def _unpacked(member: str, data: bytes, folder: Path) -> Path:
    """Only the last part of the member's name is used, and only if it is a score's."""
    name = Path(_UNFIT_IN_A_NAME.sub(" ", checked_text(member).partition("/")[2]).lstrip(". "))
    if name.suffix.lower() not in (*SUFFIXES, *PAGES):
        raise ValueError(member)
    folder.mkdir(parents=True, exist_ok=True)
    (target,) = free_paths(folder, [name.name], lambda there: there.read_bytes() == data)
    with replacing(target) as scratch:
        scratch.write_bytes(data)
    return target


def _within(value: Any, least: float, most: float) -> float | None:
    if value is not None and not least <= value <= most:
        raise ValueError(value)
    return None if value is None else float(value)


def _filled(own: Details, sent: Details) -> Details:
    empty = (field.name for field in fields(own) if not getattr(own, field.name))
    return replace(own, **{name: getattr(sent, name) for name in empty})
