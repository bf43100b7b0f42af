"""The names of note values, in British or American terms. Every sentence takes them from here.

The choice is kept in an environment variable, so that worker processes inherit it.
"""

import locale
import os
import re
import sys
from enum import StrEnum

VARIABLE = "HARDBARS_NOTE_NAMES"


class Terms(StrEnum):
    BRITISH = "british"
    AMERICAN = "american"


_NAMES = {  # by length in quarter notes, in the order of Terms
    4: ("semibreve", "whole"),
    2: ("minim", "half"),
    1: ("crotchet", "quarter"),
    0.5: ("quaver", "eighth"),
    0.25: ("semiquaver", "sixteenth"),
    0.125: ("demisemiquaver", "32nd"),
    0.0625: ("hemidemisemiquaver", "64th"),
}
_BRITISH_LOCALE = re.compile(
    r"(en|cy|ga|gd|mi|mt)[_-](GB|IE|AU|NZ|ZA|IN|SG|MY|HK|MT|CY|PK|LK|BD|NG|KE|GH|UG|TZ|ZW|ZM|BW|NA"
    r"|MU|JM|TT|BB|FJ|GI|IM|JE|GG)\b"
)


def terms_of_locale(name: str) -> Terms:
    """For a name such as "en_GB.UTF-8"."""
    return Terms.BRITISH if _BRITISH_LOCALE.match(name) else Terms.AMERICAN


def current_terms() -> Terms:
    """Those chosen, or else the locale's."""
    chosen = os.environ.get(VARIABLE, "").lower()
    return Terms(chosen) if chosen in tuple(Terms) else terms_of_locale(_locale_name())


def use_terms(terms: Terms) -> None:
    """For sentences made from now on. An analysis keeps those that it has already made."""
    os.environ[VARIABLE] = terms


def value(quarters: float) -> str:
    """As in a metronome mark: "minim" or "dotted half". Empty if no note has that length."""
    for dot, plain in (("", quarters), ("dotted ", quarters / 1.5)):
        if names := _NAMES.get(plain):
            return dot + names[current_terms() is Terms.AMERICAN]
    return ""


def notes(quarters: float) -> str:
    """Such as "semiquavers" or "sixteenth notes". Empty if no note has that length."""
    name = value(quarters)
    return name and name + ("s" if current_terms() is Terms.BRITISH else " notes")


def triplets(quarters: float) -> str:
    """Such as "semiquaver triplets" or "sixteenth-note triplets", by their written value."""
    return f"{value(quarters)}{'-note' * (current_terms() is Terms.AMERICAN)} triplets"


def reworded(text: str) -> str:
    """A unit that is declared in American terms, such as "quarters a minute", in those chosen."""
    return text.replace("quarters", notes(1))


def _locale_name() -> str:
    if name := next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), ""):
        return name
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultLCID(), "")
    return ""
