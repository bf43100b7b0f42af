"""Light and dark looks. Widgets take their colours from the palette that is set here."""

from enum import StrEnum

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

# These read on paper and on both themes, and stay apart from the heat's yellows and reds.
ACCENT = QColor("#2f6fd0")
RIGHT_HAND = QColor("#2f7fd8")
LEFT_HAND = QColor("#1d9c84")
# Text on paper, and on the heat.
INK = QColor("#1b1b1b")
QUIET = QColor("#5b5b5b")

_Role = QPalette.ColorRole
_COLOURS = {  # light, dark
    _Role.Window: ("#f6f5f2", "#26272b"),
    _Role.WindowText: ("#202124", "#e9e8e4"),
    _Role.Base: ("#ffffff", "#1c1d20"),
    _Role.AlternateBase: ("#f1efea", "#2e2f34"),
    _Role.Text: ("#202124", "#e9e8e4"),
    _Role.PlaceholderText: ("#69665f", "#a4a49f"),
    _Role.Button: ("#fbfaf8", "#35363c"),
    _Role.ButtonText: ("#202124", "#e9e8e4"),
    _Role.Light: ("#ffffff", "#45464d"),
    _Role.Midlight: ("#e9e6e0", "#3a3b41"),
    _Role.Mid: ("#d5d2ca", "#4a4b52"),
    _Role.Dark: ("#dedbd4", "#161719"),  # the desk that pages lie on
    _Role.Highlight: ("#2f6fd0", "#3f7ad6"),
    _Role.Accent: ("#2f6fd0", "#3f7ad6"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.Link: ("#245fb8", "#86b4f7"),
    _Role.ToolTipBase: ("#ffffff", "#35363c"),
    _Role.ToolTipText: ("#202124", "#e9e8e4"),
}


class Theme(StrEnum):
    SYSTEM = "Follow the system"
    LIGHT = "Light"
    DARK = "Dark"


def apply_theme(theme: Theme) -> None:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if theme is Theme.SYSTEM else theme is Theme.DARK
    palette = QPalette(QColor(_COLOURS[_Role.Button][dark]), QColor(_COLOURS[_Role.Window][dark]))
    for role, colours in _COLOURS.items():
        palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#8f8e8a"))
    QApplication.setPalette(palette)
    # Fusion outlines check boxes in a darker shade of the window's colour, which is lost at night.
    palette.setColor(_Role.Window, QColor(_COLOURS[_Role.Window][False]))
    for widget_class in ("QCheckBox", "QListWidget"):
        QApplication.setPalette(palette, widget_class)  # type: ignore[arg-type]
