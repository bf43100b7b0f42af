"""Opens the text files in which users give settings and labels."""

from pathlib import Path

from core.support.errors import HardbarsError


def read_text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise HardbarsError(f"Cannot read {file}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise HardbarsError(f"Cannot read {file}: save it as UTF-8 text.") from error
