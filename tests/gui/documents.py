"""Opens a file into a Document as the window does, without waiting for its engraving."""

from core.piece import open_piece
from core.readers.source import load_source


def open_in(document, path):
    document.open(open_piece(load_source(path), saved=document.link.store.load))
