"""The detector in PyTorch, its loss, and its weights in the form that Hardbars ships."""

from pathlib import Path

import numpy as np
import torch  # type: ignore[import-not-found, unused-ignore]
from torch import Tensor, nn
from torch.nn import functional  # type: ignore[import-not-found, unused-ignore]

from core.readers.pdf.scan.layers import LAYERS
from core.readers.pdf.scan.outputs import TRAIT_CHANNELS, Mark, Trait, offset_channel
from core.readers.pdf.scan.training.crops import Batch

TRAIT_WEIGHTS = {
    Trait.SIGN: 1.0,
    Trait.TIP_BEAMS: 1.0,
    Trait.HEAD_KIND: 0.8,
    Trait.IS_SMALL: 0.6,
    Trait.ON_LINE: 0.5,
}
USUAL_TRAIT_WEIGHT = 0.3


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.convolutions, self.norms = nn.ModuleDict(), nn.ModuleDict()
        channels = 1
        for layer in LAYERS:
            is_last = layer is LAYERS[-1]
            self.convolutions[f"to_{layer.name}"] = nn.Conv2d(
                channels, layer.channels, layer.kernel, layer.stride, layer.padding, bias=is_last
            )
            channels = layer.channels
            self.norms[f"to_{layer.name}"] = nn.Identity() if is_last else nn.BatchNorm2d(channels)
        nn.init.constant_(self.convolutions["to_output"].bias[: len(Mark)], -4)  # marks are rare

    def forward(self, image: Tensor) -> Tensor:
        outputs: dict[str, Tensor] = {}
        for layer in LAYERS:
            image = self.norms[f"to_{layer.name}"](self.convolutions[f"to_{layer.name}"](image))
            if layer.doubles:
                image = functional.interpolate(image, scale_factor=2)
            if layer.adds:
                image = image + outputs[layer.adds]
            if layer is not LAYERS[-1]:
                image = outputs[layer.name] = functional.relu(image, inplace=True)
        return image

    def export(self, path: Path) -> None:
        """Write each layer's kernel (rows, columns, in, out) and bias, with its norm folded in."""
        arrays = {}
        for layer in LAYERS:
            convolution = self.convolutions[f"to_{layer.name}"]
            norm = self.norms[f"to_{layer.name}"]
            kernel, bias = convolution.weight.permute(2, 3, 1, 0), convolution.bias
            if bias is None:
                gain = norm.weight / torch.sqrt(norm.running_var + norm.eps)
                kernel, bias = kernel * gain, norm.bias - gain * norm.running_mean
            arrays[f"{layer.name}.kernel"] = kernel.detach().numpy().astype(np.float16)
            arrays[f"{layer.name}.bias"] = bias.detach().numpy().astype(np.float16)
        np.savez_compressed(path, **arrays)


def losses(output: Tensor, batch: Batch) -> dict[str, Tensor]:
    """The parts of the loss, by name."""
    presence, weights = torch.from_numpy(batch.presence), torch.from_numpy(batch.weights)
    logits = output[:, : len(Mark)].contiguous()
    errors = functional.binary_cross_entropy_with_logits(logits, presence, reduction="none")
    # A focal loss: the many cells that are already right count for little.
    errors = (errors * weights * (torch.sigmoid(logits) - presence).abs()).sum(dim=(0, 2, 3))
    # Marks in a typical crop, drawn together so that the rare ones are learnt too.
    typical = torch.tensor((6.0, 6.0, 3.0, 2.0, 2.0, 40.0)) * len(output)
    parts = {mark.name: errors[mark] / typical[mark] for mark in Mark}

    crop, mark, row, column = torch.from_numpy(batch.cells).T
    answers = output.permute(0, 2, 3, 1)[crop, row, column]
    channels = offset_channel(mark[:, None]) + torch.arange(2)
    offsets = torch.from_numpy(batch.offsets)
    misses = functional.smooth_l1_loss(
        answers.gather(1, channels), offsets, beta=0.1, reduction="none"
    )
    parts["offsets"] = 2 * misses.sum() / max(len(offsets), 1)
    for trait in Trait:
        values = torch.from_numpy(batch.traits[:, trait])
        error = functional.cross_entropy(
            answers[:, TRAIT_CHANNELS[trait]], values, ignore_index=-1, reduction="sum"
        )
        weight = TRAIT_WEIGHTS.get(trait, USUAL_TRAIT_WEIGHT)
        parts[f"trait {trait.name}"] = weight * error / (values >= 0).sum().clamp(min=30)
    return parts
