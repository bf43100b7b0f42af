import pytest
from PySide6.QtCore import QSettings


@pytest.fixture(autouse=True)
def settings(home):
    """No test sees the user's own window settings."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
