"""What every dialog for printing has: choices, a live preview, and Print and Save."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QWidget

from core.engraving.batch import BatchEngraver
from core.support.errors import HardbarsError
from gui.common.widgets import column, label
from gui.common.worker import Worker
from gui.pdf.form import OptionsForm
from gui.pdf.options import PrintOptions
from gui.pdf.preview import Preview
from gui.pdf.printout import Printout

_MOST_FAILURES = 5  # that are named


class PreviewDialog(QDialog):
    """A subclass makes the pages, and says where they go. All of that work is on a worker."""

    told = Signal(str)

    def __init__(self, parent: QWidget, title: str, form: OptionsForm) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.form, self._worker = form, Worker(self)
        self._engraver = BatchEngraver()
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

        self._settled = QTimer(self, singleShot=True)
        self._settled.timeout.connect(self._refresh)
        self.form.changed.connect(lambda: self._settled.start(120))
        self.preview.page.valueChanged.connect(self._show_page_number)
        self._worker.failed.connect(self._fail)
        buttons.rejected.connect(self.reject)
        self.save_button.clicked.connect(self._ask_where)
        self.print_button.clicked.connect(self._ask_for_printer)
        self._settled.start(0)  # once the subclass is ready

    def print_on(self, printer: QPrinter) -> None:
        raise NotImplementedError

    def done(self, result: int) -> None:
        self._settled.stop()
        self._worker.close()
        self._engraver.close()
        super().done(result)

    def _ask_where(self) -> None:
        raise NotImplementedError

    def _pages(self, options: PrintOptions, number: int) -> Printout:
        """Of one of the dialog's printouts. The first is the one in the preview."""
        raise NotImplementedError

    def _make(self, options: PrintOptions, number: int = 0) -> Printout:
        """For the worker."""
        printout = self._pages(options, number)
        self._engraver.rest()
        return printout

    def _produce(self, work: Callable[[PrintOptions], Iterator[str]]) -> None:
        """`work` yields what it is doing. The last that it yields is told, as the dialog closes."""
        options = self.form.options()
        self._settled.stop()
        self.form.remember()
        self.form.setEnabled(False)
        self._allow_output(False)

        def steps() -> Iterator[str | None]:
            yield from work(options)
            yield None

        def advance(step: str | None) -> None:
            if step is None:
                self.told.emit(self.status.text())
                self.accept()
            else:
                self.status.setText(step)

        self._worker.stream(steps, advance)

    def _refresh(self) -> None:
        try:
            options = self.form.options()
        except HardbarsError as error:
            self._worker.cancel()
            self.preview.show_printout(None)
            self.status.setText(str(error))
            self._allow_output(False)
            return
        self._allow_output(True)
        self.status.setText("Making the preview…")
        self._worker.run(lambda: self._make(options), self._show)

    def _show(self, printout: Printout) -> None:
        self.preview.show_printout(printout)
        self._show_page_number()

    def _show_page_number(self) -> None:
        page = self.preview.page
        self.status.setText(f"Page {page.value() + 1} of {page.maximum() + 1}")

    def _allow_output(self, allowed: bool) -> None:
        self.save_button.setEnabled(allowed)
        self.print_button.setEnabled(allowed)

    def _fail(self, message: str) -> None:
        self.status.setText(message)
        self.form.setEnabled(True)
        self._allow_output(True)

    def _ask_for_printer(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageSize(self.form.options().paper)
        if QPrintDialog(printer, self).exec():
            self.print_on(printer)


def with_failures(report: str, failures: Sequence[str]) -> str:
    """A line for each of the first few failures, under the report if there is one."""
    more = len(failures) - _MOST_FAILURES
    lines = [report, *failures[:_MOST_FAILURES], f"{more} more failed." * (more > 0)]
    return "\n".join(filter(None, lines))
