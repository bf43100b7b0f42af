"""How often the model agrees with editors it has not seen, and whether a hand can play it."""

import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.model.player import REACHES, Reach
from core.model.score import Score
from core.technique.fingering.fitting.checker import Checker, FaultKind
from core.technique.fingering.fitting.corpus import FingeredEdition
from core.technique.fingering.fitting.training import fit_weights
from core.technique.fingering.network import Weights
from core.technique.fingering.suggest import FingeringFitter, suggest_fingering

FOLDS = 5
_SMALL_SOURCE = 0.05  # of all fingers: such sources are held out together, to save fits
_SMALL_SOURCES = "the small sources"
# A word in an exercise's title, and what the exercise is then counted as.
_EXERCISES = (
    ("arpeggio", "Arpeggios"),
    ("broken", "Broken chords"),
    ("scale", "Scales"),
    ("", "Other exercises"),
)


@dataclass(frozen=True, eq=False)
class Match:
    """Of the fingers that one edition prints and the model was not given."""

    edition: FingeredEdition
    agreed: int
    asked: int


@dataclass
class Playability:
    """Counts at one reach. `said` are the faults that the fingering itself reports."""

    notes: int = 0
    cpu_seconds: float = 0.0
    said: Counter[FaultKind] = field(default_factory=Counter)
    unsaid: Counter[FaultKind] = field(default_factory=Counter)


def fold_of(edition: FingeredEdition) -> int:
    return zlib.crc32(edition.work.encode()) % FOLDS


def held_out(
    pieces: Sequence[FingeredEdition], group_of: Callable[[FingeredEdition], object]
) -> Iterator[tuple[FingeredEdition, Weights]]:
    """Each piece, with weights fitted to neither its group nor any work in that group."""
    for group in dict.fromkeys(map(group_of, pieces)):
        tested = [each for each in pieces if group_of(each) == group]
        works = {each.work for each in tested}
        if rest := [each.score for each in pieces if each.work not in works]:
            weights = fit_weights(rest)
            yield from ((each, weights) for each in tested)


def match(edition: FingeredEdition, weights: Weights, given_share: float = 0.0) -> Match:
    """A random share of the printed fingers is given, and the rest are asked for."""
    printed = edition.score.played.finger
    rows = np.random.default_rng(0).permutation(np.flatnonzero(printed))
    given, asked = np.split(rows, [int(len(rows) * given_share)])
    is_given = np.isin(np.arange(len(printed)), given)
    finger = FingeringFitter(edition.score, use_printed=is_given, weights=weights).fit().finger
    return Match(edition, int((finger[asked] == printed[asked]).sum()), len(asked))


def agreement_table(
    editions: Sequence[FingeredEdition], is_development: Callable[[str], bool]
) -> str:
    """A Markdown table. `is_development` tells the works on which settings were chosen."""
    pieces = [each for each in editions if not each.is_exercise]
    by_work = list(held_out(pieces, fold_of))
    rows = {
        "Pieces and duet parts, works held out": [match(*each) for each in by_work],
        "The same, given half of the fingers": [match(*each, 0.5) for each in by_work],
    }
    sources = _sources(pieces)
    by_source = [match(*each) for each in held_out(pieces, lambda each: sources[each.source])]
    rows["Each source held out whole"] = by_source
    for each in by_source:
        rows.setdefault(f"Held out: {sources[each.edition.source]}", []).append(each)
    lines = [
        _line("Match with the editors", "Fingers", "All", "Works not used to choose settings"),
        "|---|---|---|---|",
    ]
    for name, matches in rows.items():
        unseen = [each for each in matches if not is_development(each.edition.work)]
        lines.append(_line(name, _asked(matches), _share(matches), _share(unseen)))
    if exercises := [each for each in editions if each.is_exercise]:
        weights = fit_weights([each.score for each in pieces])
        for name in sorted(set(map(_exercise_name, exercises))):
            matches = [match(each, weights) for each in exercises if _exercise_name(each) == name]
            lines.append(_line(name, _asked(matches), _share(matches), ""))
    return "\n".join(lines)


def playability(scores: Iterable[Score]) -> dict[str, Playability]:
    """By the name of each reach, with the shipped model and without the printed fingers."""
    results = {name: Playability() for name in REACHES}
    for score in scores:
        checker = Checker(score)
        for name, reach in REACHES.items():
            result, start = results[name], time.process_time()
            fingering = suggest_fingering(score, Reach(reach, reach), use_printed=False)
            result.cpu_seconds += time.process_time() - start
            result.notes += len(fingering)
            for fault in checker.faults(fingering.finger.tolist(), reach):
                is_held = fault.kind is FaultKind.HELD
                is_said = (fingering.is_let_go if is_held else fingering.is_unplayable)[fault.row]
                (result.said if is_said else result.unsaid)[fault.kind] += 1
    return results


def playability_table(results: dict[str, Playability]) -> str:
    """A Markdown table. The first three counts are the model's faults, and should be 0."""
    faults = ("Impossible chords", "Impossible moves", "Not reported")
    reported = ("Reported: nothing fits", "Reported: a held key is let go")
    lines = [_line("Reach", *faults, *reported, "CPU s for 1,000 notes"), "|---" * 7 + "|"]
    for name, result in results.items():
        found = result.said + result.unsaid
        counts = (
            found[FaultKind.CHORD],
            found[FaultKind.MOVE],
            result.unsaid[FaultKind.TOO_WIDE] + result.unsaid[FaultKind.HELD],
            result.said[FaultKind.TOO_WIDE],
            result.said[FaultKind.HELD],
        )
        speed = 1000 * result.cpu_seconds / max(result.notes, 1)
        lines.append(_line(name, *(f"{count:,}" for count in counts), f"{speed:.4f}"))
    return "\n".join(lines)


def _sources(pieces: Sequence[FingeredEdition]) -> dict[str, str]:
    """The name under which each source is held out."""
    fingers: Counter[str] = Counter()
    for each in pieces:
        fingers[each.source] += int(np.count_nonzero(each.score.played.finger))
    least = _SMALL_SOURCE * fingers.total()
    return {name: name if count >= least else _SMALL_SOURCES for name, count in fingers.items()}


def _exercise_name(edition: FingeredEdition) -> str:
    kind = next(name for word, name in _EXERCISES if word in edition.title.lower())
    return f"{kind} ({edition.source})" if edition.source else kind


def _asked(matches: Sequence[Match]) -> str:
    return f"{sum(each.asked for each in matches):,}"


def _share(matches: Sequence[Match]) -> str:
    asked = sum(each.asked for each in matches)
    return f"{sum(each.agreed for each in matches) / asked:.1%}" if asked else ""


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
