"""Every version of the bars that may change, and the music that a choice among them makes.

A choice is a table of rungs, with a row for each kind of bar and a column for each hand.
"""

import numpy as np

from core.model.score import Bools, Hand, Ints, Score
from core.remedies.easier.bars import Tones
from core.remedies.easier.joins import Ends, ends_of, free_shifts, smoothest_shifts
from core.remedies.easier.ladder import Version, versions
from core.remedies.easier.reach import fit_to_reach
from core.remedies.easier.request import Request
from core.remedies.easier.texture import Texture, as_table, ticks
from core.support.cancellation import check_cancelled
from core.technique.strokes import HANDS


class Arrangement:
    def __init__(
        self, texture: Texture, request: Request, is_asked: Bools, may_ease: Bools
    ) -> None:
        """All bars that are asked for are fitted to the reach, even if they may not ease."""
        self.texture = texture
        self.positions = np.flatnonzero(is_asked & texture.is_writable).tolist()
        kinds = sorted({texture.kinds[position] for position in self.positions})
        easing = {texture.kinds[position] for position in self.positions if may_ease[position]}
        row_of = {kind: row for row, kind in enumerate(kinds)}
        self.rows = [row_of[texture.kinds[position]] for position in self.positions]
        self.versions: list[list[list[Version]]] = []  # by row, hand and rung
        self._fitting: list[list[tuple[int, str]]] = []
        self._held = [hand for hand in HANDS if request.holds(hand)]
        self._bars = [texture.bar(kind) for kind in kinds]
        self._places: list[list[int]] = [[] for _ in kinds]
        for position, row in zip(self.positions, self.rows, strict=True):
            self._places[row].append(position)
        self._ends = [ends_of(tones) for tones in texture.tones]
        self._joints: dict[Version, tuple[Ends | None, list[int]]] = {}
        for kind, bar in zip(kinds, self._bars, strict=True):
            check_cancelled()
            tones, fitting = fit_to_reach(bar, request.reach, self._held)
            asked = request if kind in easing else Request()
            self._fitting.append(fitting)
            self.versions.append(
                [versions(bar, hand, [t for t in tones if t.hand == hand], asked) for hand in HANDS]
            )
        score, bars = texture.score, texture.score.bars
        beats = [
            np.arange(start, start + length, beat)
            for start, length, beat in zip(
                texture.starts, ticks(bars.length_quarter), ticks(bars.beat_quarter), strict=True
            )
        ]
        self._beats = np.concatenate(beats)
        self._beats = self._beats[_is_sounding(score, self._beats)]

    def unchanged(self) -> Ints:
        return np.zeros((len(self.versions), len(HANDS)), dtype=np.int64)

    def rough_score(self, choice: Ints, shown: Bools | None = None) -> Score:
        """The score of a choice, good only for comparing: joins may leap and beats be silent."""
        return self._score([self._chosen(*each) for each in enumerate(choice.tolist())], shown)

    def music(self, choice: Ints) -> tuple[dict[int, Tones], Score]:
        """The tones of the bars that may change, by position, and the whole score with them."""
        chosen = self._joined(choice)
        tones = {
            position: [tone for version in chosen[row] for tone in version.tones]
            for position, row in zip(self.positions, self.rows, strict=True)
        }
        score = self._score(chosen)
        silent = self._beats[~_is_sounding(score, self._beats)].tolist()
        for beat in silent:
            self._fill(tones, beat)
        if silent:
            score = self.texture.score_with([(bar, as_table(own)) for bar, own in tones.items()])
        return tones, score

    def changes(self, choice: Ints, position: int) -> list[tuple[int, str]]:
        """What is done in a bar, each with its hand."""
        row = self.rows[self.positions.index(position)]
        chosen = self._chosen(row, choice[row].tolist())
        return self._fitting[row] + [(h, c) for h, each in enumerate(chosen) for c in each.changes]

    def _score(self, chosen: list[tuple[Version, Version]], shown: Bools | None = None) -> Score:
        places = zip(self.positions, self.rows, strict=True)
        tables = [(position, each.table) for position, row in places for each in chosen[row]]
        return self.texture.score_with(tables, shown)

    def _joined(self, choice: Ints) -> list[tuple[Version, Version]]:
        chosen = [self._chosen(*each) for each in enumerate(choice.tolist())]
        ends, movable = list(self._ends), []
        for row, (_, left) in enumerate(chosen):
            if left not in self._joints:
                is_new = left.changes and left is not self.versions[row][Hand.LEFT][0]
                shifts = free_shifts(self._bars[row], left.tones) if is_new else []
                self._joints[left] = ends_of(left.tones), shifts
            own, shifts = self._joints[left]
            for position in self._places[row]:
                ends[position] = own
            movable.append((self._places[row], shifts))
        shifts = smoothest_shifts(self._ends, ends, movable)
        return [(right, left.moved(by)) for (right, left), by in zip(chosen, shifts, strict=True)]

    def _chosen(self, row: int, rungs: list[int]) -> tuple[Version, Version]:
        rights, lefts = self.versions[row]
        right, left = rights[rungs[Hand.RIGHT]], lefts[rungs[Hand.LEFT]]
        is_figure_gone = len(left.tones) < len(lefts[0].tones) and Hand.RIGHT not in self._held
        return right.unshared if is_figure_gone else right, left

    def _fill(self, tones: dict[int, Tones], beat: int) -> None:
        """Bring back the lowest of the notes last struck before a beat that has fallen silent."""
        starts = self.texture.starts
        for position in range(int(np.searchsorted(starts, beat, "right")) - 1, -1, -1):
            tick = beat - int(starts[position])
            lost = [tone for tone in self.texture.tones[position] if tone.sounds_at(tick)]
            if not lost or position not in tones:
                continue
            if not any(tone.sounds_at(tick) for tone in tones[position]):
                tone = max(lost, key=lambda tone: (tone.start, -tone.pitch))
                together = [
                    t for t in tones[position] if t.start == tone.start and t.hand == tone.hand
                ]
                # The hand may have moved, so the note that it now has there lasts longer instead.
                alike = [t for t in together if t.pitch_class == tone.pitch_class and not t.grace]
                is_far = any(
                    abs(t.pitch - tone.pitch) > self._bars[0].reach[tone.hand] for t in together
                )
                gone = alike[:1] or (together if is_far else [])
                tone = alike[0]._replace(end=tone.end) if alike else tone
                tones[position] = [*(t for t in tones[position] if t not in gone), tone]
            return


def _is_sounding(score: Score, moments: Ints) -> Bools:
    notes = score.played
    onsets = ticks(notes.onset_quarter)
    reached = np.maximum.accumulate(ticks(notes.onset_quarter + notes.duration_quarter))
    return np.asarray(np.append(0, reached)[np.searchsorted(onsets, moments, "right")] > moments)
