"""Fit the detector to labelled pages, on one core."""

import time
from collections import Counter
from pathlib import Path

import torch  # type: ignore[import-not-found, unused-ignore]

from core.readers.pdf.scan.training.crops import Cropper, make_batch
from core.readers.pdf.scan.training.network import Network, losses
from core.readers.pdf.scan.training.pages import LabelledPage

STEPS_A_CHECKPOINT = 250
WARM_UP_STEPS = 100


def fit(
    folders: dict[Path, int], minutes: float, rate: float, checkpoint: Path, weights: Path
) -> None:
    """Train for `minutes` of CPU time, from `checkpoint` if it exists.

    The checkpoint and the exported `weights` are kept up to date.
    `folders` says how many crops of each batch come from each folder of labelled pages.
    """
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    croppers = []
    for seed, (folder, count) in enumerate(folders.items(), start=round(minutes)):
        pages = [LabelledPage.load(path) for path in sorted(folder.glob("*.npz"))]
        croppers += [Cropper(pages, seed)] * count
    network = Network().to(memory_format=torch.channels_last)
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint, weights_only=True))
    optimiser = torch.optim.AdamW(
        network.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.03, fused=True
    )
    totals: Counter[str] = Counter()
    end, step, left = time.process_time() + 60 * minutes, 0, 1.0
    while left > 0:
        step += 1
        optimiser.param_groups[0]["lr"] = rate * min(step / WARM_UP_STEPS, 1, 1.3 * left)
        batch = make_batch(croppers)
        images = torch.from_numpy(batch.images).to(memory_format=torch.channels_last)
        parts = losses(network(images), batch)
        optimiser.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        left = (end - time.process_time()) / (60 * minutes)
        totals.update({name: part.item() for name, part in parts.items()})
        if step % STEPS_A_CHECKPOINT == 0 or left <= 0:
            torch.save(network.state_dict(), checkpoint)
            network.export(weights)
            means = (f"{name} {total / STEPS_A_CHECKPOINT:.3f}" for name, total in totals.items())
            print(f"step {step}, {time.process_time():.0f} s:", ", ".join(means), flush=True)
            totals.clear()
