"""Export or print, with a live preview: the open piece, or many from the library."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QWidget

from core.engraving.batch import BatchEngraver
from core.engraving.system import Style
from core.model.words import plural
from core.piece import open_piece
from core.readers.source import load_source
from core.store.records import EasierPhrase, NoteMarkKind
from core.store.store import Store
from core.support.errors import HardbarsError
from core.support.outputs import free_paths
from gui.common.dialogs import ask_for_folder, ask_where_to_save
from gui.common.heat import HeatView
from gui.common.widgets import column, label
from gui.common.worker import Worker
from gui.pdf.booklet import Booklet, make_booklet
from gui.pdf.form import OptionsForm
from gui.pdf.names import pdf_name
from gui.pdf.options import Fingers
from gui.pdf.output import print_booklet, write_pdf
from gui.pdf.preview import Preview
from gui.pdf.sheets import sheet_for
from gui.state.document import Document
from gui.state.sheet import Sheet


class ExportDialog(QDialog):
    told = Signal(str)

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        paths: Sequence[Path],
        style: Style,
        fingers: Fingers,
        easier: tuple[EasierPhrase, ...] | None = None,
    ) -> None:
        """With no paths, it is for the open piece, as it stands in the window.

        `easier` are the phrases on show, where they are not just those that she has kept.
        """
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Export or print {plural(len(paths), 'piece')}" if paths else "Export")
        self._load: Callable[[Path], Sheet]
        if paths:
            self._paths = list(paths)
            self._load = partial(_load_as_saved, store=document.link.store, heat=document.heat)
            self.form = OptionsForm(None, None, style, fingers)
        else:
            assert document.path is not None
            sheet = replace(  # which keeps this version of the file, should it be saved again
                document.sheet,
                player=document.user_data.player,
                own_fingers=document.user_data.record.values(NoteMarkKind.FINGER),
                easier=document.user_data.record.easier if easier is None else easier,
            )
            self._paths, self._load = [document.path], lambda _: sheet
            selected = document.bars_in_focus if document.selection else None
            self.form = OptionsForm(sheet, selected, style, fingers)
        self._previewed = cache(partial(self._load, self._paths[0]))
        self._engraver, self._worker = BatchEngraver(), Worker(self)
        self.preview, self.status = Preview(), label(quiet=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.print_button = buttons.addButton("&Print…", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button = buttons.addButton("&Save PDF…", QDialogButtonBox.ButtonRole.ActionRole)
        side = QWidget()
        side.setFixedWidth(310)
        rows = column(side, margin=0)
        rows.addWidget(self.form)
        rows.addStretch()
        rows.addWidget(self.status)
        rows.addWidget(buttons)
        layout = QHBoxLayout(self)
        layout.addWidget(side)
        layout.addWidget(self.preview, 1)
        self.save_button.setDefault(True)
        self.resize(860, min(parent.height() - 60, 820))

        self._settled = QTimer(self, singleShot=True, interval=120)
        self._settled.timeout.connect(self._refresh)
        self.form.changed.connect(self._settled.start)
        self.preview.page.valueChanged.connect(self._show_page_number)
        self._worker.failed.connect(self._fail)
        buttons.rejected.connect(self.reject)
        self.save_button.clicked.connect(self._ask_where)
        self.print_button.clicked.connect(self._ask_for_printer)
        self._refresh()

    def save(self, targets: Sequence[Path]) -> None:
        outputs = [partial(write_pdf, target=target) for target in targets]
        if len(targets) == 1:
            self._produce(outputs, lambda _: f"Saved {targets[0]}.")
        else:
            self._produce(outputs, lambda n: f"Saved {plural(n, 'PDF')} in {targets[0].parent}.")

    def print_on(self, printer: QPrinter) -> None:
        outputs = [partial(print_booklet, printer=printer)] * len(self._paths)
        self._produce(outputs, lambda count: f"Sent {plural(count, 'piece')} to the printer.")

    def done(self, result: int) -> None:
        self._settled.stop()
        self._engraver.close()
        self._worker.close()
        super().done(result)

    def _refresh(self) -> None:
        try:
            options = self.form.options()
        except HardbarsError as error:
            self._worker.cancel()
            self.preview.show_booklet(None)
            self.status.setText(str(error))
            self._allow_output(False)
            return
        self._allow_output(True)
        self.status.setText("Making the preview…")
        self._worker.run(
            lambda: make_booklet(self._previewed(), options, self._engraver), self._show
        )

    def _show(self, booklet: Booklet) -> None:
        self.preview.show_booklet(booklet)
        self._show_page_number()

    def _show_page_number(self) -> None:
        page = self.preview.page
        which = f" of {self._paths[0].name}" if len(self._paths) > 1 else ""
        self.status.setText(f"Page {page.value() + 1} of {page.maximum() + 1}{which}")

    def _allow_output(self, allowed: bool) -> None:
        self.save_button.setEnabled(allowed)
        self.print_button.setEnabled(allowed)

    def _fail(self, message: str) -> None:
        self.status.setText(message)
        self.form.setEnabled(True)
        self._allow_output(True)

    def _ask_where(self) -> None:
        is_practice = self.form.options().practice_sheet
        if len(self._paths) == 1:
            name = Path(pdf_name(self._paths[0], is_practice)).stem
            if target := ask_where_to_save(self, "Save PDF", name, {".pdf": "PDF"}):
                self.save([target])
        elif folder := ask_for_folder(self, "Folder for the PDFs"):
            self.save(free_paths(folder, [pdf_name(path, is_practice) for path in self._paths]))

    def _ask_for_printer(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageSize(self.form.options().paper)
        if QPrintDialog(printer, self).exec():
            self.print_on(printer)

    def _produce(
        self, outputs: Sequence[Callable[[Booklet], None]], report: Callable[[int], str]
    ) -> None:
        options, count = self.form.options(), len(outputs)
        self._settled.stop()
        self.form.remember()
        self.form.setEnabled(False)
        self._allow_output(False)
        failures: list[str] = []

        def work() -> Iterator[int]:
            for number, (path, output) in enumerate(zip(self._paths, outputs, strict=True)):
                yield number
                try:
                    output(make_booklet(self._load(path), options, self._engraver))
                except HardbarsError as error:
                    failures.append(str(error))
            yield count

        def advance(number: int) -> None:
            if number < count:
                self.status.setText(f"Working on {number + 1} of {count}…")
            elif len(failures) == count:
                self._fail("\n".join(failures[:5]))
            else:
                more = [f"{len(failures) - 5} more failed."] if len(failures) > 5 else []
                self.told.emit("\n".join([report(count - len(failures)), *failures[:5], *more]))
                self.accept()

        self._worker.stream(work, advance)


def _load_as_saved(path: Path, store: Store, heat: HeatView) -> Sheet:
    return sheet_for(
        open_piece(load_source(path), saved=store.load, even_unread=True),
        heat,
        store.player(),
    )
