"""The questions that several parts of the window ask. Each file dialog opens where it last did."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget


def ask_where_to_save(
    parent: QWidget | None, title: str, name: str, kinds: dict[str, str]
) -> Path | None:
    """`kinds` are descriptions by suffix. The answer always has one of those suffixes."""
    filters = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    name = "".join(" " if letter in '/\\:*?"<>|' else letter for letter in name)
    start = _last_folder(title) / (" ".join(name.split())[:80] + next(iter(kinds)))
    answer, chosen = QFileDialog.getSaveFileName(parent, title, str(start), ";;".join(filters))
    if not answer:
        return None
    target = Path(answer)
    if target.suffix.lower() not in kinds:
        target = Path(answer + filters.get(chosen, start.suffix))
        if target.exists() and not confirm(parent, f"{target.name} already exists.", "Replace it"):
            return None
    _remember_folder(title, target.parent)
    return target


def ask_what_to_open(
    parent: QWidget | None,
    title: str,
    kind: str,
    suffixes: Iterable[str],
    start: Path | None = None,
) -> Path | None:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in suffixes)
    answer, _ = QFileDialog.getOpenFileName(
        parent,
        title,
        str(start or _last_folder(title)),
        f"{kind} ({patterns});;All files (*)",
        "",
        QFileDialog.Option.HideNameFilterDetails,
    )
    if not answer:
        return None
    _remember_folder(title, Path(answer).parent)
    return Path(answer)


def ask_for_folder(parent: QWidget | None, title: str) -> Path | None:
    if not (answer := QFileDialog.getExistingDirectory(parent, title, str(_last_folder(title)))):
        return None
    _remember_folder(title, Path(answer))
    return Path(answer)


def confirm(parent: QWidget | None, text: str, verb: str) -> bool:
    cancel = QMessageBox.StandardButton.Cancel
    box = QMessageBox(QMessageBox.Icon.Warning, "Hardbars", text, cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(cancel)
    go_on = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    box.exec()
    return box.clickedButton() is go_on


def closing_buttons(dialog: QDialog, accept: str, reject: str = "Cancel") -> QDialogButtonBox:
    box = QDialogButtonBox()
    box.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
    box.addButton(reject, QDialogButtonBox.ButtonRole.RejectRole)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


def _last_folder(title: str) -> Path:
    folder = Path(str(QSettings().value(f"folders/{title}", str(Path.home()))))
    return folder if folder.is_dir() else Path.home()


def _remember_folder(title: str, folder: Path) -> None:
    QSettings().setValue(f"folders/{title}", str(folder))
