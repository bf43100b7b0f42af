"""The shape of the detector: a small U-Net. Training and reading both build it from this table."""

from typing import NamedTuple

from core.readers.pdf.scan.outputs import CHANNEL_COUNT


class Layer(NamedTuple):
    """A convolution of the layer before it, then a ReLU in all but the last layer."""

    name: str
    channels: int
    kernel: int = 3
    stride: int = 1
    adds: str | None = None  # an earlier layer, added before the ReLU
    doubles: bool = False  # its width and height, before that addition

    @property
    def padding(self) -> int:
        return (self.kernel - self.stride + 1) // 2


LAYERS = (
    Layer("half", 16, kernel=4, stride=2),
    Layer("cell", 32, kernel=4, stride=2),
    Layer("cell_2", 32, adds="cell"),
    Layer("eighth", 64, kernel=2, stride=2),
    Layer("eighth_2", 64),
    Layer("eighth_3", 64, adds="eighth"),
    Layer("sixteenth", 96, kernel=2, stride=2),
    Layer("sixteenth_2", 96),
    Layer("sixteenth_3", 96, adds="sixteenth"),
    Layer("eighth_4", 64, kernel=1, adds="eighth_3", doubles=True),
    Layer("eighth_5", 64, adds="eighth_4"),
    Layer("cell_3", 32, kernel=1, adds="cell_2", doubles=True),
    Layer("cell_4", 64),
    Layer("cell_5", 96, kernel=1),
    Layer("output", CHANNEL_COUNT, kernel=1),
)
COARSEST_STRIDE = 16  # an image's sides must be multiples of this
