"""The menus that list things: samples, recent files, parts, notations and themes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QMenu

from core.engraving.system import Style
from core.library.samples import samples
from core.model.note_names import Terms, current_terms
from gui.common.theme import Theme, apply_theme
from gui.common.widgets import literal, make_action
from gui.state.document import Document
from gui.state.note_terms import set_note_terms
from gui.window.actions import fill_choices

_MOST_RECENT = 10


def recent_files() -> list[Path]:
    stored = QSettings().value("recent", [], list)
    assert isinstance(stored, list)
    return [Path(name) for name in stored]


def remember(path: Path) -> None:
    if path not in (sample.path for sample in samples()):
        paths = dict.fromkeys([path, *recent_files()])
        QSettings().setValue("recent", [str(each) for each in paths][:_MOST_RECENT])


def offer_recent(menu: QMenu, open_path: Callable[[Path], None]) -> None:
    def fill() -> None:
        menu.clear()
        for path in recent_files():
            name = literal(f"{path.name}  ({path.parent.name})")
            menu.addAction(make_action(menu, name, partial(open_path, path)))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    menu.aboutToShow.connect(fill)


def offer_samples(menu: QMenu, open_path: Callable[[Path], None]) -> None:
    for sample in samples():
        name = f"{sample.composer}: {sample.title}"
        menu.addAction(make_action(menu, name, partial(open_path, sample.path)))


def offer_parts(menu: QMenu, document: Document, choose: Callable[[tuple[int, ...]], None]) -> None:
    """Each part is ticked or not by itself, so that any of them can be rated together."""

    def fill() -> None:
        score = document.sheet.analysis.score
        played, sounding = set(score.played_parts), set(score.notes.part.tolist())
        menu.clear()
        usual = menu.addAction("Let Hardbars choose")
        usual.setCheckable(True)
        usual.setChecked(not document.details.parts)
        usual.triggered.connect(lambda: choose(()))
        menu.addSeparator()
        for index, part in enumerate(score.parts):
            action = menu.addAction(literal(part.name) or f"Part {index + 1}")
            action.setCheckable(True)
            action.setChecked(index in played)
            action.setEnabled(index in sounding and played != {index})
            parts = tuple(sorted(played ^ {index}))
            action.triggered.connect(lambda _=False, parts=parts: choose(parts))

    menu.aboutToShow.connect(fill)


def offer_notations(menu: QMenu, choose: Callable[[Style], None]) -> None:
    group = fill_choices(menu, [style.value for style in Style], 0)
    group.triggered.connect(lambda action: choose(list(Style)[action.data()]))


def offer_themes(menu: QMenu) -> None:
    """Also applies the remembered theme."""

    def current() -> Theme:
        return Theme.__members__.get(str(QSettings().value("theme")), Theme.SYSTEM)

    def choose(theme: Theme) -> None:
        QSettings().setValue("theme", theme.name)
        apply_theme(theme)

    group = fill_choices(menu, list(Theme), list(Theme).index(current()))
    group.triggered.connect(lambda action: choose(list(Theme)[action.data()]))
    QApplication.styleHints().colorSchemeChanged.connect(lambda: apply_theme(current()))
    apply_theme(current())


def offer_note_names(menu: QMenu, changed: Callable[[], None]) -> None:
    def choose(terms: Terms) -> None:
        set_note_terms(terms)
        changed()

    names = ["British: crotchet, quaver", "American: quarter note, eighth note"]
    group = fill_choices(menu, names, list(Terms).index(current_terms()))
    group.triggered.connect(lambda action: choose(list(Terms)[action.data()]))
