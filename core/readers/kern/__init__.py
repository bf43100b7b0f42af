"""The reader of Humdrum kern."""

from core.readers.kern.reader import read_kern

__all__ = ["read_kern"]
