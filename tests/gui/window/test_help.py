"""The manual in the window, and the keys that it lists."""

import re

import pytest
from PySide6.QtCore import Qt, QUrl

from gui.window.manual import anchor_of
from resources import manual_folder

PAGES = [*manual_folder().glob("*.md"), *(manual_folder() / "docs").glob("*.md")]


def test_every_key_is_listed_and_no_two_commands_share_one(user, polonaise):
    menus = user.open(polonaise).window.menuBar().actions()

    def commands(actions):
        for action in actions:
            yield from commands(action.menu().actions()) if action.menu() else [action]

    actions = [each for each in dict.fromkeys(commands(menus)) if each.shortcuts()]
    keys = [key.toString() for each in actions for key in each.shortcuts()]
    assert len(keys) == len(set(keys)) > 30
    cells = re.findall(r"^\| (.+?) \|", (manual_folder() / "docs/keys.md").read_text("utf-8"), re.M)
    listed = {key for cell in cells for key in re.split(", | or ", cell)}
    assert [e.text() for e in actions if not listed & {k.toString() for k in e.shortcuts()}] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in map(anchor_of, headings), name


def test_help_shows_the_manual_and_follows_only_its_own_links(user):
    user.press(Qt.Key.Key_F1)
    page = user.window.manual.page
    assert "Pupils" in page.toPlainText()
    for link in ("keys.md#pieces-and-pupils", "https://example.org/keys.md"):
        page.anchorClicked.emit(QUrl(link))
        assert page.source().toLocalFile().endswith("docs/keys.md")
    assert page.verticalScrollBar().value() > 0
