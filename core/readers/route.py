"""The order in which bars are played where a da capo, a dal segno or an expansion list sets it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from core.model.repeats import MOST_PLAYS, playing_order
from core.model.score import Bars
from core.readers.guesses import Guess, Guesses

_MOST_JUMPS = 8
_SLACK_QUARTER = 1e-6


class Sign(Enum):
    DA_CAPO = auto()
    MOVEMENT_DA_CAPO = auto()  # "Menuetto da capo", which a trio saved on its own also says
    DAL_SEGNO = auto()
    TO_CODA = auto()
    FINE = auto()
    TRIO = auto()  # where a minuet ends that has no "Fine"
    SEGNO = auto()
    CODA = auto()  # the word or the symbol; the symbol also marks where to leave for it


_OPENS_A_BAR = (Sign.TRIO, Sign.SEGNO, Sign.CODA)
_WORDS = (
    # A remark such as "on D.C." speaks of a jump that stands somewhere else.
    (None, r"(?i)\b(senza|without|no|ohne|on|after|nel|beim) (the )?(d\. ?[cs]\b|da capo)"),
    (Sign.DAL_SEGNO, r"\bD\. ?S\b|\bDS al\b|(?i:\bda?['l]l? ?segno\b|\bdal s\b)"),
    (
        Sign.MOVEMENT_DA_CAPO,
        r"(?i)^(?=.*\b(m[ei]n(u\w*)?|scherzo|maggiore)\b).*\b(d\. ?c|da capo)\b",
    ),
    (Sign.DA_CAPO, r"\bD\. ?C\b|\bDC al\b|\bd\. ?c\. ?(al|senza)|(?i:\bda ?capo\b)"),
    (Sign.TO_CODA, r"(?i)^\W*(to|al|alla|zur) (the )?(coda|[𝄌\ue048⊕])\W*$"),
    (Sign.FINE, r"(?i)^\W*fine?\W*$"),
    (Sign.TRIO, r"(?i)^\W*trio\W*$"),
    (Sign.SEGNO, r"^\s*[𝄋\ue047]\s*$"),
    (Sign.CODA, r"(?i)^\W*(coda|[𝄌\ue048⊕])\W*$"),
)
_MAY_BE_A_SIGN = re.compile(
    r"(?i)d\. ?[cs]|d[cs] al|segno|dal s|capo|coda|fin|trio|[𝄋𝄌\ue047\ue048⊕]"
)


@lru_cache(maxsize=4096)
def sign_in(text: str) -> Sign | None:
    """The sign that words such as "D.C. al Fine" or "To Coda" stand for."""
    if not _MAY_BE_A_SIGN.search(text):
        return None
    return next((sign for sign, pattern in _WORDS if re.search(pattern, text)), None)


def route_of_sections(
    names: Sequence[str], starts: Mapping[str, tuple[int, float]], bars: Bars
) -> tuple[int, ...]:
    """From kern's list of sections, and the bar and offset at which each starts.

    Empty where the list forgets an ending, or names a section that is missing or starts in a bar.
    """
    first = {}
    for name, (bar, offset) in starts.items():
        if offset and offset < bars.length_quarter[bar] - _SLACK_QUARTER:
            return ()
        first[name] = min(bar + bool(offset), len(bars))
    if not names or not first.keys() >= set(names):
        return ()
    edges = [*first.values(), len(bars)]
    sections = dict(zip(first, (range(*pair) for pair in pairwise(edges)), strict=True))
    if sum(len(sections[name]) for name in names) > MOST_PLAYS * len(bars):
        return ()
    route = (*range(edges[0]), *(bar for name in names for bar in sections[name]))
    return () if bars.ending_passes[list(set(range(len(bars))) - set(route))].any() else route


def route_of_signs(
    signs: Iterable[tuple[int, float, Sign]], bars: Bars, guesses: Guesses
) -> tuple[int, ...]:
    """From each sign's bar and offset. Empty if there is no jump.

    After a jump, repeats are not taken again and the last of alternative endings is played.
    """
    at: dict[Sign, set[int]] = {sign: set() for sign in Sign}
    leaving = set()  # the bars after which a coda symbol would leave for the coda
    for bar, offset, sign in signs:
        bar = min(bar, len(bars) - 1)
        is_late = offset > bars.length_quarter[bar] - _SLACK_QUARTER
        at[sign].add(bar + int(is_late and sign in _OPENS_A_BAR))
        if sign is Sign.CODA:
            leaving.add(bar if offset else bar - 1)
    jumps = sorted(at[Sign.DA_CAPO] | at[Sign.MOVEMENT_DA_CAPO] | at[Sign.DAL_SEGNO])
    # The words may be printed twice: in both endings, or in each part a bar apart.
    jumps = [bar for bar in jumps if bar + 1 not in jumps][:_MOST_JUMPS]
    if not jumps:
        return ()
    order: list[int] = playing_order(bars).tolist()
    last_time = {bar: index for index, bar in enumerate(order)}
    route: list[int] = []
    done = opening = 0  # how much of `order` is played, and the bar to which a da capo goes
    for jump in jumps:
        if last_time[jump] < done:
            continue
        if not any(opening <= bar < jump for bar in at[Sign.FINE]):
            opening = 0  # a second trio, and not another piece with an end of its own
        segnos = [bar for bar in at[Sign.SEGNO] if bar <= jump]
        if jump in at[Sign.DAL_SEGNO] and not segnos:
            guesses.add(Guess.NO_SEGNO, [jump])
            continue
        start = max(segnos) if jump in at[Sign.DAL_SEGNO] else opening
        stop, coda = _end_of_return(at, leaving, range(start, jump), len(bars))
        if stop == jump and jump in at[Sign.MOVEMENT_DA_CAPO]:
            continue
        route += order[done : last_time[jump] + 1]
        done = last_time[jump] + 1
        route += _straight_through(order, last_time, start, stop)
        if coda is not None and coda in order[done:]:
            done = order.index(coda, done)
        opening = jump + 1
    return (*route, *order[done:])


def _end_of_return(
    at: Mapping[Sign, set[int]], leaving: set[int], again: range, count: int
) -> tuple[int, int | None]:
    """The last bar that is played again, and the first of the coda if it leads to one."""
    if again.stop + 1 < count:
        exits = [bar for bar in at[Sign.TO_CODA] or leaving if bar in again]
        coda = min((bar for bar in at[Sign.CODA] if bar > again.stop), default=None)
        if exits and (coda is not None or at[Sign.TO_CODA]):
            return max(exits), coda
    ends = [bar for bar in at[Sign.FINE] if bar in again]
    ends = ends or [bar - 1 for bar in at[Sign.TRIO] if bar - 1 in again]
    return min(ends, default=again.stop), None


def _straight_through(
    order: Sequence[int], last_time: Mapping[int, int], start: int, stop: int
) -> list[int]:
    """From `start` to `stop`, leaving each bar as `order` does for the last time."""
    bars = [start]
    while (bar := bars[-1]) < stop:
        following = order[min(last_time[bar] + 1, len(order) - 1)]
        bars.append(following if bar < following <= stop else bar + 1)
    return bars
