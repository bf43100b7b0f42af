"""The manual, read in a window of its own with no network."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QKeySequence,
    QShortcut,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrame,
    QTextTable,
)
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QTextBrowser, QWidget

from gui.common.widgets import column, named
from resources import manual_folder

_WIDTH, _PICTURE_WIDTH = 900, 800


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Hardbars manual")
        self.resize(_WIDTH, parent.height() - 40)
        self.page = named(_Page(), "Manual")
        self.search = named(QLineEdit(placeholderText="Find on this page"), "Find on this page")
        back, contents = QPushButton("&Back"), QPushButton("&Contents")
        back.setEnabled(False)
        top = QHBoxLayout()
        top.addWidget(back)
        top.addWidget(contents)
        top.addStretch()
        top.addWidget(self.search)
        layout = column(self)
        layout.addLayout(top)
        layout.addWidget(self.page)
        back.clicked.connect(self.page.backward)
        contents.clicked.connect(lambda: self.turn_to("README"))
        self.page.backwardAvailable.connect(back.setEnabled)
        self.search.returnPressed.connect(self._find)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        QShortcut(QKeySequence.StandardKey.Cancel, self, self.close)

    def turn_to(self, name: str) -> None:
        self.page.setSource(QUrl.fromLocalFile(manual_folder() / "docs" / f"{name}.md"))
        self.show()
        self.raise_()
        self.activateWindow()
        self.page.setFocus()

    def _find(self) -> None:
        if not self.page.find(self.search.text()):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())


class _Page(QTextBrowser):
    """Qt reads Markdown, but gives it no margins, no anchors, and pictures at their full size."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(24)
        self.anchorClicked.connect(self._follow)
        self.sourceChanged.connect(self._set_out)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture, ratio = QImage(self.source().resolved(name).toLocalFile()), self.devicePixelRatio()
        width = min(picture.width(), _PICTURE_WIDTH) * ratio
        picture = picture.scaledToWidth(round(width), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def _follow(self, link: QUrl) -> None:
        target = self.source().resolved(link)
        if target.isLocalFile() and Path(target.toLocalFile()).is_file():
            self.setSource(target, QTextDocument.ResourceType.MarkdownResource)

    def _set_out(self, source: QUrl) -> None:
        document, cursor = self.document(), QTextCursor(self.document())
        cursor.beginEditBlock()
        for number in range(document.blockCount()):
            cursor.setPosition((block := document.findBlockByNumber(number)).position())
            if not cursor.currentTable():
                look = block.blockFormat()
                is_line = bool(block.textList()) or look.nonBreakableLines()
                look.setTopMargin(20 if look.headingLevel() else 1 if is_line else 8)
                cursor.setBlockFormat(look)
                _name_heading(cursor)
        for frame in document.rootFrame().childFrames():
            _rule_table(frame, self)
        cursor.endEditBlock()
        self.scrollToAnchor(source.fragment())


def _name_heading(cursor: QTextCursor) -> None:
    if cursor.blockFormat().headingLevel():
        look = QTextCharFormat()
        look.setAnchor(True)
        look.setAnchorNames([anchor_of(cursor.block().text())])
        cursor.movePosition(QTextCursor.MoveOperation.Right, QTextCursor.MoveMode.KeepAnchor)
        cursor.mergeCharFormat(look)


def anchor_of(heading: str) -> str:
    """As links to it are written."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _rule_table(frame: QTextFrame, page: QWidget) -> None:
    if isinstance(frame, QTextTable):
        look = frame.format()
        look.setBorderCollapse(True)
        look.setBorder(1)
        look.setBorderBrush(page.palette().mid())
        look.setCellPadding(6)
        look.setTopMargin(8)
        look.setBottomMargin(8)
        frame.setFormat(look)
