"""Small kern scores made to order, and marks on them."""

import random

from core.model.annotation import AnnotationKind
from core.readers.read import read_score
from core.readers.source import load_source
from core.store.records import Anchor, Mark, PieceKey

RIGHT = ("c", "d", "e", "f", "g", "a", "b", "cc", "dd", "ee")
LEFT = ("C", "D", "E", "F", "G", "A")


def tune(seed, bars=16):
    """A bar is its left-hand note and its four right-hand notes."""
    pick = random.Random(seed).choice
    return [(pick(LEFT), *(pick(RIGHT) for _ in range(4))) for _ in range(bars)]


def write(path, bars, title="", composer="", qpm=100):
    lines = [f"!!!OTL: {title}"] * bool(title) + [f"!!!COM: {composer}"] * bool(composer)
    lines += ["**kern\t**kern", "*clefF4\t*clefG2", "*M4/4\t*M4/4", f"*MM{qpm}\t*MM{qpm}"]
    for number, (left, *right) in enumerate(bars, start=1):
        chord = " ".join(f"1{note}" for note in left.split())
        lines += [f"={number}\t={number}", f"{chord}\t4{right[0]}"]
        lines += [f".\t4{note}" for note in right[1:]]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([*lines, "==\t==", "*-\t*-", ""]), encoding="utf-8")
    return path


def piece_at(path):
    return PieceKey.of(load_source(path), read_score(path))


def saved(path, bars):
    return piece_at(write(path, bars))


def comment(store, piece, first, last=None, text="Slowly"):
    bars = first, first if last is None else last
    mark = Mark(
        AnnotationKind.COMMENT, Anchor(piece.fingerprint, *bars), bars, f"bar {first + 1}", text
    )
    store.change_marks(piece, [], [mark])
    return mark


def placed(store, piece):
    return {mark.text: mark.bars for mark in store.load(piece).marks}
