from PySide6.QtCore import QLocale

from core.model import note_names
from core.model.note_names import Terms
from gui.state import note_terms
from gui.window.application import configure


def test_the_setting_outlasts_a_launch_and_overrules_the_locale(qapp, monkeypatch):
    def launched():
        monkeypatch.delenv(note_names.VARIABLE)
        note_terms.restore_note_terms()
        return note_names.current_terms()

    configure()
    monkeypatch.setattr(note_terms, "QLocale", lambda: QLocale("en_NZ"))
    assert launched() is Terms.BRITISH
    note_terms.set_note_terms(Terms.AMERICAN)
    assert launched() is Terms.AMERICAN
