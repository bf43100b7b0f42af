"""The user's setting for the names of note values."""

import os

from PySide6.QtCore import QLocale, QSettings

from core.model.note_names import VARIABLE, Terms, terms_of_locale, use_terms

_KEY = "note_names"


def restore_note_terms() -> None:
    """At launch. A choice on the command line comes first, then the setting, then the locale."""
    if VARIABLE not in os.environ:
        saved = str(QSettings().value(_KEY, "", str))
        # Qt knows the locale even where no variable names it, as on macOS.
        use_terms(Terms(saved) if saved in tuple(Terms) else terms_of_locale(QLocale().name()))


def set_note_terms(terms: Terms) -> None:
    """Use and remember them. A piece that is open must be opened again to show them."""
    QSettings().setValue(_KEY, terms.value)
    use_terms(terms)
