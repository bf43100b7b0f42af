"""Save or print a pupil's pieces as one booklet, with a live preview."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QWidget

from gui.common.dialogs import ask_where_to_save
from gui.pdf.booklet import BookletEntry, booklet_title, make_booklet
from gui.pdf.form import OptionsForm
from gui.pdf.options import PrintOptions
from gui.pdf.output import send_to_printer, write_pdf
from gui.pdf.preview_dialog import PreviewDialog, with_failures
from gui.pdf.printout import Printout


class BookletDialog(PreviewDialog):
    def __init__(
        self, parent: QWidget, pupil: str, entries: Sequence[BookletEntry], heat: bool = True
    ) -> None:
        """`pupil` is empty for the user's own pieces. `heat` is how that choice starts."""
        form = OptionsForm(PrintOptions(pupil=pupil, heat=heat), is_booklet=True)
        super().__init__(parent, "Booklet", form)
        self._entries = [replace(entry, load=cache(entry.load)) for entry in entries]

    def save(self, target: Path) -> None:
        self._send(partial(write_pdf, target=target), f"Saved {target}.")

    def print_on(self, printer: QPrinter) -> None:
        self._send(partial(send_to_printer, printer=printer), "Sent the booklet to the printer.")

    def _pages(self, options: PrintOptions, number: int) -> Printout:
        return make_booklet(self._entries, options, self._engraver)

    def _ask_where(self) -> None:
        name = booklet_title(self.form.options().pupil)
        if target := ask_where_to_save(self, "Save PDF", name, {".pdf": "PDF"}):
            self.save(target)

    def _send(self, output: Callable[[Printout], None], report: str) -> None:
        def work(options: PrintOptions) -> Iterator[str]:
            yield "Making the booklet…"
            booklet = self._make(options)
            output(booklet)
            yield with_failures(report, booklet.left_out)

        self._produce(work)
