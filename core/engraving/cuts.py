"""Cuts a few measures out of MEI, since Verovio lays out every note that it is given."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from copy import deepcopy

from lxml import etree

from core.engraving.downbeat import keep_downbeat
from core.engraving.mei import ID, MEI, staff_number
from core.support.markup import Element

_MEASURE = f"{MEI}measure"
_LASTING = tuple(f"{MEI}{name}" for name in ("clef", "keySig", "meterSig"))
_EVENTS = tuple(f"{MEI}{name}" for name in ("note", "chord", "rest", "mRest", "space"))


class Cutter:
    """Notes may be changed between cuts, but not measures, clefs or lines."""

    def __init__(self, mei: Element) -> None:
        self._mei, self._measures = mei, list(mei.iter(_MEASURE))
        self.ids = [measure.get(ID, "") for measure in self._measures]
        self._holders = {above for each in self._measures for above in each.iterancestors()}
        self._lines = list(_lines(self._measures))
        # The places of the measures that change something, for each thing that stays changed.
        self._changes: dict[tuple[object, str], list[int]] = defaultdict(list)
        self._pedals: list[int] = []
        for place, measure in enumerate(self._measures):
            for sign in measure.iter(*_LASTING):
                staff = next(sign.iterancestors(f"{MEI}staff"), None) is not None
                self._changes[
                    sign.tag, sign.get("staff", staff_number(sign) if staff else "")
                ].append(place)
            self._pedals += [place] * (measure.find(f"{MEI}pedal") is not None)

    def cut(self, shown: Collection[str], landing: str = "") -> Element:
        """A copy in which the measures with these ids are drawn as in the whole.

        It also has their neighbours, the measures that set their clefs and keys, and those that
        their slurs, 8vas and pedal lines begin and end in. The measure `landing` keeps only
        its first notes.
        """
        places = {place for place, name in enumerate(self.ids) if name in shown}
        kept = {place + step for place in places for step in (-1, 0, 1)}
        kept.update(*(needed for span, needed in self._lines if not places.isdisjoint(span)))
        for place in places:
            for changes in self._changes.values():
                kept.update(changes[: bisect_left(changes, place)][-1:])
            after = bisect_left(self._pedals, place)
            kept.update(self._pedals[max(after - 1, 0) : after + 2])
        measures = [each for place, each in enumerate(self._measures) if place in kept]
        wanted = {each for measure in measures for each in (measure, *measure.iterancestors())}
        copy = self._copy(self._mei, wanted, measures[-1])
        for measure in copy.iter(_MEASURE):
            if measure.get(ID) == landing:
                keep_downbeat(measure, copy)
        return copy

    def _copy(self, holder: Element, wanted: set[Element], last: Element) -> Element:
        copy = etree.Element(holder.tag, holder.attrib, holder.nsmap)  # type: ignore[arg-type]
        for child in holder:
            if child in self._holders:
                if child in wanted:
                    copy.append(self._copy(child, wanted, last))
                elif child.tag != f"{MEI}mdiv":  # an ending or a section may change the key
                    copy.extend(map(deepcopy, child.iter(f"{MEI}scoreDef")))
            elif child.tag not in (_MEASURE, f"{MEI}expansion") or child in wanted:
                copy.append(deepcopy(child))
            if child is last or (child in wanted and child in last.iterancestors()):
                break
        return copy


def _lines(measures: list[Element]) -> Iterator[tuple[range, Collection[int]]]:
    """For each slur, hairpin or 8va: the measures that it runs through, and those that it needs."""
    homes = {
        f"#{event.get(ID)}": place
        for place, measure in enumerate(measures)
        for event in measure.iter(*_EVENTS)
    }
    for place, measure in enumerate(measures):
        for line in measure:
            ahead = line.get("tstamp2", "").partition("m")[0]  # such as "2m+1.5"
            first = homes.get(line.get("startid", ""), place)
            last = homes.get(line.get("endid", ""), place + int(ahead if ahead.isdecimal() else 0))
            if first != last:
                span = range(min(first, last, place), max(first, last, place) + 1)
                yield span, span if ahead else (first, last, place)  # `ahead` counts measures
