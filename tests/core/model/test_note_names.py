import json
import re

import pytest

from core.features.character import character
from core.model import note_names
from core.model.note_names import Terms
from core.readers.read import read_score
from tests.support import CASES, hardbars

AMERICAN = re.compile(r"quarter|eighth|sixteenth|32nd|half.note|whole.note", re.IGNORECASE)


@pytest.mark.parametrize(
    ("locale", "terms"),
    [
        *((name, Terms.BRITISH) for name in ("en_GB.UTF-8", "en_AU", "en-IN", "en_IE@euro")),
        *((name, Terms.AMERICAN) for name in ("en_US.UTF-8", "en_CA", "de_DE", "C")),
    ],
)
def test_the_locale_decides_unless_terms_are_chosen(monkeypatch, locale, terms):
    monkeypatch.setenv("LC_ALL", locale)
    assert note_names.current_terms() is Terms.AMERICAN
    monkeypatch.delenv(note_names.VARIABLE)
    assert note_names.current_terms() is terms


@pytest.mark.parametrize(
    ("terms", "names"),
    [
        (Terms.BRITISH, ["dotted crotchet", "semiquavers", "semiquaver triplets", ""]),
        (Terms.AMERICAN, ["dotted quarter", "sixteenth notes", "sixteenth-note triplets", ""]),
    ],
)
def test_names(terms, names):
    note_names.use_terms(terms)
    value, notes, triplets = note_names.value, note_names.notes, note_names.triplets
    assert [value(1.5), notes(0.25), triplets(0.25), notes(5)] == names


def test_a_british_report_has_no_american_word():
    american = hardbars("analyze", CASES / "figures").stdout
    british = hardbars("analyze", CASES / "figures", "--note-names", "british").stdout
    assert {"quarter", "eighth"} <= set(AMERICAN.findall(american))
    assert "crotchet = " in british
    assert "quavers" in british
    assert not AMERICAN.findall(british)


def test_json_keeps_its_keys():
    path = CASES / "worked-example.musicxml"
    outputs = (hardbars("analyze", "--json", path, "--note-names", each) for each in Terms)
    british, american = (json.loads(output.stdout) for output in outputs)
    assert british.keys() == american.keys()
    assert british["bars"] == american["bars"]


def test_the_chart_of_note_values():
    note_names.use_terms(Terms.BRITISH)
    chart = character(read_score(CASES / "worked-example.musicxml"), 0, 1).values
    assert chart.columns[-1].name == "semibreves or longer"
