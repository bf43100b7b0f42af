"""The readers on other people's files. `python -m tests.benchmarks.corpora` reads them all."""

import csv
import re

import pytest

from core.difficulty.analysis import analyse
from core.readers.find import find_scores
from core.readers.read import read_score
from core.support.errors import HardbarsError
from tests.support import DATA, needs_data

pytestmark = needs_data


def refusals(folder):
    refused = {}
    for path in find_scores([folder]):
        try:
            assert 1 <= analyse(read_score(path)).level <= 9
        except HardbarsError as error:
            refused[path] = str(error)
    return refused


def test_the_musicxml_suite_is_analysed_or_refused_for_a_true_reason():
    for path, message in refusals(DATA / "musicxml-suite").items():
        text = path.read_bytes()
        if "no pitched notes" in message:
            assert b"<pitch" not in text
        else:
            assert "XML is damaged" in message
            assert len(re.findall(rb"<measure[ >]", text)) != text.count(b"</measure>")


def test_the_midi_suite_is_analysed_unless_it_has_no_notes():
    refused = refusals(DATA / "midi-suite")
    assert all("no pitched notes" in message for message in refused.values()), refused


def test_kern_with_broken_spines_is_analysed():
    assert refusals(DATA / "henle" / "scores" / "tavern") == {}


def test_bars_are_the_ones_that_were_labelled():
    with (DATA / "marked" / "pieces.csv").open(encoding="utf-8") as table:
        for piece in csv.DictReader(table):
            assert len(read_score(DATA / "marked" / piece["score"]).bars) == int(piece["bars"])


@pytest.mark.parametrize("name", ["mutopia/bwv789.mxl", "sapp-haydn/sonata12-2.krn"])
def test_music21_counts_the_same_notes(name):
    from tests.benchmarks.corpora import count_by_music21, count_by_us

    path = DATA / "henle" / "scores" / name
    assert count_by_us(path) == count_by_music21(path)
