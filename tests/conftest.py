import os

import pytest
from hypothesis import settings

from core.model import note_names
from core.readers.conversion import convert

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ[note_names.VARIABLE] = "american"  # whatever the machine's locale

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's own library, settings or cache."""
    monkeypatch.setenv("HARDBARS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv(note_names.VARIABLE, "american")  # undoes a test's own choice
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def no_idle_converter():
    """No test inherits another's process."""
    yield
    while convert.idle_converters:
        convert.idle_converters.pop().kill()
