"""Export or print, with a live preview: the open piece, or many from the library."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QWidget

from core.engraving.system import Style
from core.model.words import plural
from core.store.records import EasierPhrase, NoteMarkKind
from core.support.errors import HardbarsError
from core.support.outputs import free_paths
from gui.common.dialogs import ask_for_folder, ask_where_to_save
from gui.pdf.form import OptionsForm
from gui.pdf.names import pdf_name
from gui.pdf.options import Fingers, PrintOptions
from gui.pdf.output import send_to_printer, write_pdf
from gui.pdf.piece import make_printout
from gui.pdf.preview_dialog import PreviewDialog, with_failures
from gui.pdf.printout import Printout
from gui.pdf.sheets import saved_sheet
from gui.state.document import Document
from gui.state.sheet import Sheet


class ExportDialog(PreviewDialog):
    def __init__(
        self,
        parent: QWidget,
        document: Document,
        paths: Sequence[Path],
        style: Style,
        fingers: Fingers,
        easier: tuple[EasierPhrase, ...] | None = None,
        pupil: str = "",
    ) -> None:
        """With no paths, it is for the open piece, as it stands in the window.

        `easier` are the phrases on show, where they are not just those that she has kept.
        """
        start = PrintOptions(
            heat=not document.heat.is_off, pupil=pupil, fingers=fingers, style=style
        )
        load: Callable[[Path], Sheet]
        if paths:
            title, form = f"Export or print {plural(len(paths), 'piece')}", OptionsForm(start)
            load = partial(saved_sheet, store=document.link.store, heat=document.heat)
        else:
            assert document.path is not None
            sheet = replace(  # which keeps this version of the file, should it be saved again
                document.sheet,
                player=document.user_data.player,
                own_fingers=document.user_data.record.values(NoteMarkKind.FINGER),
                easier=document.user_data.record.easier if easier is None else easier,
            )
            selected = document.bars_in_focus if document.selection else None
            title, form = "Export", OptionsForm(start, sheet, selected)
            paths, load = [document.path], lambda _: sheet
        super().__init__(parent, title, form)
        self._paths, self._load = list(paths), lru_cache(maxsize=1)(load)

    def save(self, targets: Sequence[Path]) -> None:
        outputs = [partial(write_pdf, target=target) for target in targets]
        if len(targets) == 1:
            self._send(outputs, lambda _: f"Saved {targets[0]}.")
        else:
            self._send(outputs, lambda n: f"Saved {plural(n, 'PDF')} in {targets[0].parent}.")

    def print_on(self, printer: QPrinter) -> None:
        outputs = [partial(send_to_printer, printer=printer)] * len(self._paths)
        self._send(outputs, lambda count: f"Sent {plural(count, 'piece')} to the printer.")

    def _pages(self, options: PrintOptions, number: int) -> Printout:
        return make_printout(self._load(self._paths[number]), options, self._engraver)

    def _show_page_number(self) -> None:
        super()._show_page_number()
        if len(self._paths) > 1:
            self.status.setText(f"{self.status.text()} of {self._paths[0].name}")

    def _ask_where(self) -> None:
        is_practice = self.form.options().practice_sheet
        if len(self._paths) == 1:
            name = Path(pdf_name(self._paths[0], is_practice)).stem
            if target := ask_where_to_save(self, "Save PDF", name, {".pdf": "PDF"}):
                self.save([target])
        elif folder := ask_for_folder(self, "Folder for the PDFs"):
            self.save(free_paths(folder, [pdf_name(path, is_practice) for path in self._paths]))

    def _send(
        self, outputs: Sequence[Callable[[Printout], None]], report: Callable[[int], str]
    ) -> None:
        """`report` words how many pieces have gone to their outputs."""

        def work(options: PrintOptions) -> Iterator[str]:
            failures, count = [], len(outputs)
            for number, output in enumerate(outputs):
                yield f"Working on {number + 1} of {count}…"
                try:
                    output(self._make(options, number))
                except HardbarsError as error:
                    failures.append(str(error))
            if len(failures) == count:
                raise HardbarsError(with_failures("", failures))
            yield with_failures(report(count - len(failures)), failures)

        self._produce(work)
