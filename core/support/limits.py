"""How large a score may be. Each limit is above any real piano work."""

from core.support.errors import HardbarsError

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 100 * MEGABYTE
MAX_PDF_BYTES = 1_000 * MEGABYTE
MAX_UNPACKED_BYTES = 100 * MEGABYTE
# The converters of MEI and ABC are slow.
MAX_MEI_BYTES = 10 * MEGABYTE
MAX_MEI_EVENTS = 25_000  # notes, rests and bars
MAX_MEI_EVENTS_A_BAR = 1_000  # a bar's time grows with the square of these
MAX_ABC_BYTES = 250_000
MAX_KERN_BYTES = 10 * MEGABYTE
MAX_XML_TOKENS = 8_000_000  # tags and attributes: these, not bytes, are what takes memory
MAX_BARS = 20_000
MAX_DRAWN_NOTES_A_BAR = 1_200  # Verovio never breaks a bar, and takes the square of these in time
MAX_NOTES = 500_000
MAX_QUARTERS = 200_000
MAX_STAVES = 200
CONVERSION_SECONDS = 120


def check_limit(count: float, limit: int, unit: str) -> None:
    """Refuse a score that has more than `limit` of `unit`, such as "bars"."""
    if not count <= limit:
        raise HardbarsError(f"it has more than the limit of {limit:,} {unit}")


def check_size(size_bytes: int, limit: int, verb: str = "is") -> None:
    if size_bytes > limit:
        raise HardbarsError(f"it {verb} more than the limit of {limit // MEGABYTE} MB")
