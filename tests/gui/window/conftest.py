import multiprocessing
import shutil

import pytest

from core.library.samples import samples
from core.readers.conversion.convert import idle_converters
from gui.window.application import configure
from tests.gui.window.driver import Driver


@pytest.fixture
def user(qtbot, home):
    configure()
    before = set(multiprocessing.active_children())
    driver = Driver(qtbot)
    yield driver
    assert driver.window.close()
    driver.window.deleteLater()
    qtbot.wait(1)
    while idle_converters:
        idle_converters.pop().kill()
    assert set(multiprocessing.active_children()) <= before


@pytest.fixture
def polonaise(tmp_path):
    sample = next(each for each in samples() if each.path.name == "polonaise_op1n2.mxl")
    return shutil.copy(sample.path, tmp_path) and tmp_path / sample.path.name
