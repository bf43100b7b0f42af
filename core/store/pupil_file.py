"""A pupil's pieces as one file to take home: the scores, her marks, her progress and her list.

It is a zip archive of the score files and `pupil.json`. It is made from what she herself sees of
the store, so it holds nothing of another pupil, and like a file of marks it has no tags or paths.
"""

import json
import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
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
from core.readers.formats import Format
from core.readers.read import read_or_unread
from core.readers.source import Source, load_source
from core.readers.suffixes import PAGES, SUFFIXES
from core.store.assignments import Assignment, Assignments, Status
from core.store.exchange import (
    checked_json,
    checked_text,
    marks_from_json,
    marks_to_json,
    refusing,
)
from core.store.pupils import LONGEST_NAME
from core.store.records import Edit, Mark, PieceKey, Progress, Record, State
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
_RECEIVED = "r"  # opens the id of a mark that came in such a file. Other ids are hexadecimal
_SCORE_SUFFIXES = (*SUFFIXES, *PAGES)
_USUAL_SUFFIXES = {Format.MUSICXML: ".musicxml", Format.KERN: ".krn", Format.MIDI: ".mid"}
_UNFIT_IN_A_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]')


@dataclass(frozen=True)
class ReceivedPiece:
    key: PieceKey
    assignment: Assignment
    details: Details
    marks: tuple[Mark, ...]
    edits: tuple[Edit, ...]
    practice: tuple[Progress, ...]


@dataclass(frozen=True)
class PupilFile:
    name: str
    player: Player
    pieces: tuple[ReceivedPiece, ...]
    new_files: tuple[Path, ...]  # the unpacked scores that were not there already

    def discard(self) -> None:
        """Delete those scores, if the file is not to be adopted after all."""
        for file in self.new_files:
            with suppress(OSError):
                file.unlink()


def write_pupil_file(
    target: Path, name: str, store: Store, assignments: Sequence[Assignment]
) -> list[Assignment]:
    """For the store's owner. Gives the pieces that were left out, since they cannot be read."""
    pieces, left_out, members = [], [], dict[Path, str]()
    with replacing(target) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED) as archive:
        for each in assignments:
            check_cancelled()
            if (read := _read_listed(each, store)) is None:
                left_out.append(each)
                continue
            (source, key), (file, label) = read, place_in_book(each.path)
            if file not in members:
                members[file] = f"{len(members) + 1}/{_member_name(file, source)}"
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
    """The scores are unpacked into `folder`, beside any others that have the same names.

    If the file is refused, none of them stays.
    """
    with refusing(path, "a pupil's file"), ExitStack() as on_failure:
        limits.check_size(path.stat().st_size, _MOST_BYTES)
        files, new_files = {}, []
        with open_archive(path.read_bytes(), _MOST_BYTES) as archive:
            index = checked_json(unpack(archive, _INDEX), _FORMAT, _VERSION)
            limits.check_limit(len(index["pieces"]), _MOST_PIECES, "pieces")
            for member in dict.fromkeys(each["file"] for each in index["pieces"]):
                data = unpack(archive, member)
                target = files[member] = _place_for(member, data, folder)
                if not (target.exists() and target.stat().st_size):
                    with replacing(target) as scratch:
                        scratch.write_bytes(data)
                    on_failure.callback(target.unlink)
                    new_files.append(target)
        if not {*index["reach"]} <= {None, *REACHES.values()}:
            raise ValueError(index["reach"])
        player = Player(Reach(*index["reach"]), _within(index["level"], EASIEST, HARDEST))
        pieces = tuple(_from_json(each, files[each["file"]]) for each in index["pieces"])
        name = checked_text(index["name"])[:LONGEST_NAME]
        on_failure.pop_all()
        return PupilFile(name, player, pieces, tuple(new_files))


def adopt_pupil_file(received: PupilFile, store: Store) -> None:
    """Add it all to what the store's owner has.

    The list takes the file's statuses and notes. Her own marks, progress, details and level stay.
    """
    store.set_player(store.player().over(received.player))
    assignments = Assignments(store)
    notes = {each.id: each.note for each in assignments.all()}
    for piece in received.pieces:
        key, record, sent = piece.key, store.load(piece.key), piece.assignment
        _adopt_marks(piece, record, store)
        store.change_details(key, record.details, _filled(record.details, piece.details))
        begun = {each.bars for each in record.practice if each.is_begun}
        for progress in (each for each in piece.practice if each.bars not in begun):
            store.set_practice(key, progress)
        listed = assignments.add(key, sent)
        assignments.change(replace(sent, id=listed, note=sent.note or notes.get(listed, "")))


def _adopt_marks(piece: ReceivedPiece, record: Record, store: Store) -> None:
    """A finger, marking or easier version replaces one from an earlier file, but never her own."""
    marks, edits = record.new_among(piece.marks, piece.edits)
    new = Record(marks=tuple(marks), edits=tuple(edits))
    overruled = {
        *(mark.id for mark in new.rival_markings(filter(_is_own_work, record.marks))),
        *(edit.id for edit in new.rival_edits(filter(_is_own_work, record.edits))),
    }
    marks = [mark for mark in marks if mark.id not in overruled]
    edits = [edit for edit in edits if edit.id not in overruled]
    old_marks, old_edits = record.rival_markings(marks), record.rival_edits(edits)
    store.change_marks(piece.key, [mark for mark in old_marks if not mark.is_shared], marks)
    store.change_edits(piece.key, [edit for edit in old_edits if not edit.is_shared], edits)


def _is_own_work(written: Mark | Edit) -> bool:
    return not (written.is_shared or written.id.startswith(_RECEIVED))


def _read_score(path: Path) -> tuple[Source, PieceKey]:
    source = load_source(path)
    return source, PieceKey.of(source, read_or_unread(source, Overrides()))


def _read_listed(assignment: Assignment, store: Store) -> tuple[Source, PieceKey] | None:
    """None if its file is gone, cannot be read, or now holds other music."""
    try:
        source, key = _read_score(assignment.path)
    except HardbarsError:
        return None
    return (source, key) if Assignments(store).is_held_by(assignment, key) else None


def _member_name(file: Path, source: Source) -> str:
    """A score that was recognised by its content gains a suffix, since it needs one at home."""
    if file.suffix.lower() in _SCORE_SUFFIXES:
        return readable(file.name)
    suffix = ".pdf" if source.is_pages else _USUAL_SUFFIXES[source.content.format]
    return readable(file.name) + suffix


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
    (_, key), said = _read_score(path), given["details"]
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
    sent = marks_from_json(given, key)
    listed = Assignment(key.path, sent.title, Status(given["status"]), checked_text(given["note"]))
    marks = tuple(replace(mark, id=_RECEIVED + mark.id) for mark in sent.marks)
    edits = tuple(replace(edit, id=_RECEIVED + edit.id) for edit in sent.edits)
    return ReceivedPiece(key, listed, details, marks, edits, practice)


def _place_for(member: str, data: bytes, folder: Path) -> Path:
    """A free path, or one that holds this data already. Only a score's name is accepted."""
    name = Path(_UNFIT_IN_A_NAME.sub(" ", checked_text(member).partition("/")[2]).lstrip(". "))
    if name.suffix.lower() not in _SCORE_SUFFIXES:
        raise ValueError(member)
    folder.mkdir(parents=True, exist_ok=True)
    (target,) = free_paths(folder, [name.name], lambda there: there.read_bytes() == data)
    return target


def _within(value: Any, least: float, most: float) -> float | None:
    if value is not None and not least <= value <= most:
        raise ValueError(value)
    return None if value is None else float(value)


def _filled(own: Details, sent: Details) -> Details:
    empty = (field.name for field in fields(own) if not getattr(own, field.name))
    return replace(own, **{name: getattr(sent, name) for name in empty})
