import pytest
import verovio

from core.support.folders import package_folder


@pytest.fixture(autouse=True)
def _verovio_finds_its_fonts_afterwards():
    """The engraver sets a relative path, as it expects a process of its own."""
    yield
    verovio.setDefaultResourcePath(str(package_folder("verovio") / "data"))
