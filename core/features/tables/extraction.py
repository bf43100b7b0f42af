"""From one file to its rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from math import nan
from pathlib import Path
from typing import Any

import numpy as np

from core.features.context.instruments import KEYBOARD, Instrument, find_instruments
from core.features.context.numerals import with_keys_named
from core.features.context.view import Excerpt, View, Work
from core.features.context.windows import bar_windows, second_windows
from core.features.families.catalogue import families_named
from core.features.families.declaration import NAMED_BY_THE_SCORE, TEXT, Family, Feature, Scope
from core.features.tables.plugins import Plugins, RowSoFar, plugins_of_worker
from core.features.tables.rows import Cell, Rows
from core.features.tables.settings import Recipe
from core.model.repeats import unfolded
from core.model.score import Hand, Score
from core.readers.read import read_score
from core.readers.source import naming
from core.support.errors import HardbarsError

Members = tuple[Instrument, ...] | Hand


def describe_file(path: Path, recipe: Recipe) -> Rows:
    plugins = plugins_of_worker(recipe.plugins)
    score = read_score(path)
    with naming(path):
        work = prepare(plugins.change(score), recipe.parts, recipe.unfold)
        if not (recipe.parts or recipe.unfold or plugins.hooks):
            work = replace(work, file=path)
        return describe_work(work, recipe, plugins)


def prepare(score: Score, parts: Sequence[str] = (), unfold: bool = False) -> Work:
    """Keep the chosen parts, and leave hands to keyboard players alone."""
    instruments = find_instruments(score)
    if parts:
        instruments = _chosen(score, instruments, parts)
    kept = [instrument.part for instrument in instruments]
    keyboards = [instrument.part for instrument in instruments if instrument.family == KEYBOARD]
    played = tuple(part for part in score.played_parts if part in keyboards)
    notes = score.notes.take(np.isin(score.notes.part, kept)) if parts else score.notes
    if played != score.played_parts:
        notes = replace(notes, hand=np.where(np.isin(notes.part, played), notes.hand, Hand.NONE))
    score = replace(
        score,
        notes=notes,
        played_parts=played,
        dynamics=tuple(mark for mark in score.dynamics if mark.part in kept),
        lyrics=tuple(mark for mark in score.lyrics if mark.part in kept),
        harmonies=with_keys_named(score.harmonies),
    )
    return Work(unfolded(score) if unfold else score, instruments)


def _chosen(
    score: Score, instruments: tuple[Instrument, ...], parts: Sequence[str]
) -> tuple[Instrument, ...]:
    def names(instrument: Instrument) -> set[str]:
        written = score.parts[instrument.part].name.casefold()
        return {
            instrument.name,
            instrument.kind,
            instrument.family,
            str(instrument.part + 1),
            written,
        }

    wanted = {name.casefold() for name in parts}
    chosen = tuple(instrument for instrument in instruments if names(instrument) & wanted)
    if not chosen:
        present = ", ".join(instrument.name for instrument in instruments)
        raise HardbarsError(f"it has no part called {' or '.join(parts)}, only {present}")
    return chosen


def describe_work(work: Work, recipe: Recipe, plugins: Plugins) -> Rows:
    families, scopes = families_named(recipe.families), _scopes(work)
    windows = None
    if recipe.window:
        windows = bar_windows(work, recipe.window, recipe.overlap)
    elif recipe.window_seconds:
        windows = second_windows(work, recipe.window_seconds, recipe.overlap_seconds)
    rows: list[Rows] = []
    for number, excerpt in enumerate(windows or [work.whole()], start=1):
        row = _Row()
        row.texts.update(title=work.score.title or None, composer=work.score.composer or None)
        if windows:
            row.add_cells(_position(excerpt, number))
        _describe(excerpt, scopes, families, row)
        if plugins.features:
            so_far = RowSoFar(row.cells(), partial(_cells_of_family, excerpt, scopes))
            row.add_cells(plugins.describe(excerpt.score, so_far))
        finished = row.finished()
        if rows and finished.number_columns == rows[-1].number_columns:  # names outweigh values
            finished = replace(finished, number_columns=rows[-1].number_columns)
        rows.append(finished)
    return Rows.stacked(rows)


def _position(excerpt: Excerpt, number: int) -> dict[str, Cell]:
    whole, labels = excerpt.work.score, excerpt.score.bars.label
    start_quarter = whole.bars.start_quarter[excerpt.first_bar] + excerpt.start_quarter
    start = float(whole.tempo.seconds_at(start_quarter))
    return {
        "window": number,
        "first_bar": str(labels[0]),
        "last_bar": str(labels[-1]),
        "start_seconds": start,
        "end_seconds": start + excerpt.seconds,
    }


def _scopes(work: Work) -> list[tuple[Scope, str, Members]]:
    instruments, notes = work.instruments, work.score.notes
    scopes: list[tuple[Scope, str, Members]] = [(Scope.SCORE, "score", instruments)]
    if work.score.played_parts:
        scopes += [(Scope.HAND, hand.name.lower(), hand) for hand in (Hand.RIGHT, Hand.LEFT)]
    sounding = [instrument for instrument in instruments if (notes.part == instrument.part).any()]
    if len(sounding) > 1:
        sounding.sort(
            key=lambda instrument: -notes.pitch_midi[notes.part == instrument.part].mean()
        )
        scopes += [(Scope.OUTER, "top", (sounding[0],)), (Scope.OUTER, "bottom", (sounding[-1],))]
    for scope, field in (
        (Scope.FAMILY, "family"),
        (Scope.INSTRUMENT, "kind"),
        (Scope.PART, "name"),
    ):
        for name in dict.fromkeys(getattr(instrument, field) for instrument in instruments):
            members = tuple(
                instrument for instrument in instruments if getattr(instrument, field) == name
            )
            scopes.append((scope, f"{scope}_{name}", members))
    return scopes


def view_of(excerpt: Excerpt, members: Members) -> View:
    notes, instruments = excerpt.score.notes, excerpt.work.instruments
    if isinstance(members, Hand):
        pianists = tuple(each for each in instruments if each.part in excerpt.score.played_parts)
        return View(excerpt, notes.take(notes.hand == members), pianists[:1])
    if members != instruments:
        notes = notes.take(np.isin(notes.part, [instrument.part for instrument in members]))
    return View(excerpt, notes, members)


class _Row:
    def __init__(self) -> None:
        self.columns: list[str] = []
        self.numbers: list[Any] = []
        self.texts: dict[str, str | None] = {}

    def add(self, prefix: str, feature: Feature, value: Any) -> None:
        if feature.bins is NAMED_BY_THE_SCORE:
            self.add_cells({f"{prefix}{feature.name}.{key}": value[key] for key in value or ()})
            return
        columns = [prefix + column for column in feature.columns]
        if value is None or not feature.bins:
            value = [value] * len(columns)
        if feature.unit == TEXT:
            self.texts.update(zip(columns, value, strict=True))
        else:
            assert len(value) == len(columns), feature.name
            self.columns += columns
            self.numbers.extend(value.tolist() if isinstance(value, np.ndarray) else value)

    def add_cells(self, cells: Mapping[str, Cell]) -> None:
        for column, cell in cells.items():
            if isinstance(cell, str):
                self.texts[column] = cell
            else:
                self.columns.append(column)
                self.numbers.append(cell)

    def cells(self) -> dict[str, Cell]:
        numbers = self.finished().numbers[0].tolist()
        return {**dict(zip(self.columns, numbers, strict=True)), **self.texts}

    def finished(self) -> Rows:
        numbers = np.array([self.numbers], dtype=np.float64)  # None becomes NaN
        numbers[np.isinf(numbers)] = nan
        return Rows(self.columns, numbers, {name: [text] for name, text in self.texts.items()})


def _describe(
    excerpt: Excerpt,
    scopes: list[tuple[Scope, str, Members]],
    families: tuple[Family, ...],
    row: _Row,
) -> None:
    # A solo piano is at once the score, a family, an instrument and a part: one view serves all.
    for members in dict.fromkeys(members for *_, members in scopes):
        view = view_of(excerpt, members)
        sharing = [(scope, name) for scope, name, each in scopes if each == members]
        for family in families:
            for prefix, feature, value in _values(view, family, sharing):
                row.add(prefix, feature, value)


def _cells_of_family(
    excerpt: Excerpt, scopes: list[tuple[Scope, str, Members]], family: Family
) -> dict[str, Cell]:
    row = _Row()
    _describe(excerpt, scopes, (family,), row)
    return row.cells()


def _values(
    view: View, family: Family, scopes: list[tuple[Scope, str]]
) -> Iterator[tuple[str, Feature, Any]]:
    scopes = [(scope, name) for scope, name in scopes if scope in family.scopes]
    applies = bool(scopes) and family.applies(view)
    value = cache(lambda feature: feature.function(view) if applies else None)
    for scope, name in scopes:
        if applies or scope is Scope.SCORE:
            for feature in family.features:
                if scope in feature.scopes:
                    yield f"{name}.{family.name}.", feature, value(feature)
