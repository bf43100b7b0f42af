from PySide6.QtWidgets import QFileDialog

from gui.common.dialogs import ask_where_to_save


def test_saving_adds_the_suffix_and_starts_where_it_last_did(qapp, tmp_path, monkeypatch):
    starts, kinds = [], {".wav": "Sound", ".mid": "MIDI"}

    def answer(_parent, _title, start, _filters):
        starts.append(start)
        return str(tmp_path / "op. 10 no. 3"), "MIDI (*.mid)"

    monkeypatch.setattr(QFileDialog, "getSaveFileName", answer)
    assert ask_where_to_save(None, "Save", "Air", kinds) == tmp_path / "op. 10 no. 3.mid"
    ask_where_to_save(None, "Save", "Air: 3/4", kinds)
    assert starts[1] == str(tmp_path / "Air 3 4.wav")
