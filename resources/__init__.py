"""The fitted models, the icon and, once Hardbars is packaged, the manual."""

from pathlib import Path


def manual_folder() -> Path:
    """The folder that holds `README.md` and `docs/`, laid out so that their links work.

    A wheel and the download carry a copy. In a checkout it is the checkout itself.
    """
    here = Path(__file__).parent
    return here / "manual" if (here / "manual").is_dir() else here.parent
