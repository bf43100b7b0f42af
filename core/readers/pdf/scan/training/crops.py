"""Cut distorted squares from labelled pages, with the answers that the detector should give."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from core.readers.pdf.scan.outputs import CELL, RIM, Mark, Trait
from core.readers.pdf.scan.training.pages import FIRST_TRAIT, MARK, UNKNOWN, LabelledPage, X, Y

SIDE = 160  # pixels
CELLS = SIDE // CELL
_AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Batch:
    images: Floats  # crop, 1, y, x
    presence: Floats  # crop, mark, row, column
    weights: Floats  # of each cell of `presence`
    cells: NDArray[np.int64]  # those close to a mark: crop, mark, row, column
    offsets: Floats  # from each such cell to its mark: x, y
    traits: NDArray[np.int64]  # of that mark


class Cropper:
    """Crops lie about marks, and about the rarer kinds of mark more often than their share."""

    def __init__(self, pages: list[LabelledPage], seed: int) -> None:
        self._pages = pages
        self._images = [Image.fromarray(page.ink) for page in pages]
        self._chance = np.random.default_rng(seed)
        marks = np.concatenate([page.marks for page in pages])
        self._places = marks[:, [X, Y]]
        self._page_of = np.repeat(range(len(pages)), [len(page.marks) for page in pages])
        telling = (Trait.HEAD_KIND, Trait.IS_SMALL, Trait.TIP_BEAMS, Trait.SIGN, Trait.IS_THICK)
        columns = [MARK, *(FIRST_TRAIT + trait for trait in telling)]
        kinds = (marks[:, columns].astype(np.int64) + 1) @ 64 ** np.arange(len(columns))
        _, kind_of, counts = np.unique(kinds, return_inverse=True, return_counts=True)
        self._shares = np.cumsum((counts[kind_of] + 100.0) ** -0.6)

    def crop(self) -> tuple[Floats, Floats, Floats, Floats]:
        """An image, and its marks, staves and doubts in cells, where a cell's centre is whole."""
        chance = self._chance
        chosen = np.searchsorted(self._shares, chance.uniform(0, self._shares[-1]))
        page = self._pages[self._page_of[chosen]]
        scale = np.diag((chance.uniform(0.9, 1.17), 1)) * chance.uniform(0.94, 1.06)
        lean = chance.normal(0, 0.012)
        to_page = scale + np.array([[0, chance.normal(0, 0.015) - lean], [lean, 0]])
        origin = self._places[chosen] + chance.uniform(-55, 55, 2) - to_page @ (SIDE / 2, SIDE / 2)
        image = self._images[self._page_of[chosen]].transform(
            (SIDE, SIDE),
            Image.Transform.AFFINE,
            np.column_stack([to_page, origin]).ravel().tolist(),
            Image.Resampling.BICUBIC,
        )

        def in_cells(places: Floats) -> Floats:
            moved: Floats = (places - origin) @ np.linalg.inv(to_page).T / CELL - 0.5
            return moved

        marks, doubts = page.marks.copy(), page.doubts.reshape(-1, 5).copy()
        marks[:, [X, Y]] = in_cells(marks[:, [X, Y]])
        doubts[:, 1:] = in_cells(doubts[:, 1:].reshape(-1, 2)).reshape(-1, 4)
        doubts = doubts[(doubts[:, 1:3] < CELLS).all(axis=1) & (doubts[:, 3:] > 0).all(axis=1)]
        staves = in_cells(page.staves.reshape(-1, 2)).reshape(-1, 4)
        return self._photographed(image), _inside(marks), staves, doubts

    def _photographed(self, image: Image.Image) -> Floats:
        chance = self._chance
        if chance.random() < 0.3:
            image = image.filter(ImageFilter.GaussianBlur(chance.uniform(0.3, 0.9)))
        ink = (np.asarray(image, np.float32) / 255) ** chance.uniform(0.7, 1.4)
        if chance.random() < 0.4:
            ink = ink * chance.uniform(0.7, 1.15) + chance.uniform(-0.05, 0.1)
            ink += chance.standard_normal(ink.shape, np.float32) * chance.uniform(0, 0.06)
        return np.clip(ink, 0, 1).astype(np.float32)


def _inside(table: Floats) -> Floats:
    places = table[:, [X, Y]]
    inside: Floats = table[((places > 0.6) & (places < CELLS - 1.6)).all(axis=1)]
    return inside


def make_batch(croppers: list[Cropper]) -> Batch:
    """One crop from each of `croppers`."""
    images, cells, offsets, traits = [], [], [], []
    presence = np.zeros((len(croppers), len(Mark), CELLS, CELLS), np.float32)
    weights = np.ones_like(presence)
    within_rim = np.pad(np.ones((CELLS - 2 * RIM,) * 2, bool), RIM)
    for number, cropper in enumerate(croppers):
        image, marks, staves, doubts = cropper.crop()
        images.append(image[None])
        for mark, left, top, right, bottom in np.rint(np.maximum(doubts, 0)).astype(int):
            weights[number, mark, top : bottom + 1, left : right + 1] = 0
        # A head's beams serve to label real scans, and are too far from it to be learnt.
        marks[marks[:, MARK] == Mark.HEAD, FIRST_TRAIT + Trait.TIP_BEAMS] = UNKNOWN
        marks = np.concatenate([marks, _along_staves(staves)])
        kind, column, row, offset = _neighbours(marks)
        weights[number, kind, row, column] = 1
        is_staff = kind == Mark.STAFF
        offset[is_staff, 0] = 0
        distance = np.hypot(*offset.T)
        np.maximum.at(presence[number], (kind, row, column), np.exp(-((distance / 0.95) ** 4)))
        # A middle line has so many cells that a few of them teach its offset.
        close = (distance < 0.9) & (~is_staff | (column % 8 == 0))
        close &= within_rim[row, column]
        cells.append(np.column_stack([np.full_like(kind, number), kind, row, column])[close])
        offsets.append(offset[close])
        traits.append(np.repeat(marks[:, FIRST_TRAIT:], len(_AROUND), axis=0)[close])
    return Batch(
        np.stack(images),
        presence,
        weights * within_rim,
        np.concatenate(cells),
        np.concatenate(offsets).astype(np.float32),
        np.concatenate(traits).astype(np.int64),
    )


def _neighbours(
    table: Floats,
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
    """The nine cells about each mark: its kind, their columns and rows, and the way back to it."""
    places = table[:, None, [X, Y]]
    cells = np.rint(places).astype(np.int64) + _AROUND
    column, row = cells.reshape(-1, 2).T
    kind = np.repeat(table[:, MARK].astype(np.int64), len(_AROUND))
    return kind, column, row, (places - cells).reshape(-1, 2)


def _along_staves(staves: Floats) -> Floats:
    """A mark in each column of cells that a middle line crosses."""
    left, left_y, right, right_y = staves.T[:, :, None]
    x = np.arange(CELLS) + 0 * left
    y = left_y + (right_y - left_y) * (x - left) / np.maximum(right - left, 1e-3)
    on_staff = (left <= x) & (x <= right)
    marks = np.full((on_staff.sum(), FIRST_TRAIT + len(Trait)), UNKNOWN, np.float32)
    marks[:, MARK], marks[:, X], marks[:, Y] = Mark.STAFF, x[on_staff], y[on_staff]
    return _inside(marks)
