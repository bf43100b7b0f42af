"""The library's small windows."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from core.library.catalogue import File
from core.library.snapshot import Entry
from core.model.words import plural
from gui.common.dialogs import closing_buttons
from gui.common.widgets import column, label
from gui.marks.dialogs import split_tags

_Check = Qt.CheckState


class TagsDialog(QDialog):
    """A tag that only some of the pieces have is left as it is, unless she clicks it."""

    def __init__(self, parent: QWidget, known: Sequence[str], entries: Sequence[Entry]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Tags")
        self.setMinimumWidth(380)
        self._known, self._entries = known, entries
        self.new = QLineEdit(placeholderText="New tag, such as Christmas")
        self.new.setAccessibleName("New tags, with commas between them")
        self.listing = QListWidget()
        self.listing.setAccessibleName("Your tags")
        held = [{tag.casefold() for tag in entry.tags} for entry in entries]
        for tag in known:
            count = sum(tag.casefold() in tags for tags in held)
            state = {0: _Check.Unchecked, len(entries): _Check.Checked}
            item = QListWidgetItem(tag, self.listing)
            item.setCheckState(state.get(count, _Check.PartiallyChecked))
        buttons = closing_buttons(self, "Save")
        whose = entries[0].title if len(entries) == 1 else plural(len(entries), "piece")
        layout = column(self, margin=16, spacing=10)
        for widget in (label(whose, bold=True), self.new, self.listing, buttons):
            layout.addWidget(widget)
        self.listing.setVisible(bool(known))

    @property
    def added(self) -> list[str]:
        """The tags ticked or typed, in the spelling that the library has already, if any."""
        spelling = {tag.casefold(): tag for tag in self._known}
        typed = (spelling.get(tag.casefold(), tag) for tag in split_tags(self.new.text()))
        return [*self._in_state(_Check.Checked), *typed]

    @property
    def removed(self) -> set[str]:
        """The tags unticked, and every spelling of those added, which the added replace."""
        going = {tag.casefold() for tag in (*self._in_state(_Check.Unchecked), *self.added)}
        return {tag for entry in self._entries for tag in entry.tags if tag.casefold() in going}

    def _in_state(self, state: Qt.CheckState) -> list[str]:
        items = map(self.listing.item, range(self.listing.count()))
        return [item.text() for item in items if item.checkState() is state]


class FailuresDialog(QDialog):
    """Lists the files that could not be read. It is accepted if the user asks for another try."""

    def __init__(self, parent: QWidget, failures: Sequence[File]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Not in the library")
        self.resize(760, 380)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("Files that could not be read, and why")
        self.text.setPlainText("\n\n".join(f"{file.failure}\n{file.path}" for file in failures))
        layout = column(self, margin=16, spacing=10)
        layout.addWidget(label("These could not be read. Each is tried again when it changes."))
        layout.addWidget(self.text)
        layout.addWidget(closing_buttons(self, "Try again now", "Close"))
