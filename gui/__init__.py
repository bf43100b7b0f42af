"""The window, the page painter and the PDFs."""

# Qt loads the system's libexpat, which can be too old for a conda Python's: so ours goes first.
import pyexpat  # noqa: F401
