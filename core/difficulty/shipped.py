"""The trained models as JSON: the file that ships, and those that `hardbars train` writes."""

import json
import re
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import resources
from core.difficulty.demands import DEMANDS
from core.difficulty.model import Model
from core.difficulty.paper import Linear, PaperModels

SHIPPED = Path(resources.__file__).with_name("difficulty.json")
_FORMAT = 1
_KEYS = [demand.key for demand in DEMANDS]
_BY_DEMAND = ("scales", "weights")


@dataclass(frozen=True, eq=False)
class Models:
    hardbars: Model
    paper: PaperModels


@cache
def shipped_models() -> Models:
    return from_json(SHIPPED.read_text(encoding="utf-8"))


def to_json(models: Models) -> str:
    document = {"format": _FORMAT, **asdict(models)}
    hardbars = document["hardbars"]
    for name in _BY_DEMAND:
        hardbars[name] = dict(zip(_KEYS, hardbars[name].round(7), strict=True))
    return json.dumps(document, indent=1, default=lambda array: array.round(7).tolist()) + "\n"


def from_json(text: str) -> Models:
    document = json.loads(text, object_hook=_with_arrays)
    hardbars, paper = document["hardbars"], document["paper"]
    for name in _BY_DEMAND:
        hardbars[name] = np.array([hardbars[name][key] for key in _KEYS])
    limits = paper.pop("radar_limits")
    linear = {name: Linear(**fields) for name, fields in paper.items()}
    return Models(Model(**hardbars), PaperModels(**linear, radar_limits=limits))


def is_model_file(path: Path) -> bool:
    with path.open("rb") as file:
        return re.match(rb'{\s*"format": \d+,\s*"hardbars":', file.read(100)) is not None


def _with_arrays(fields: dict[str, Any]) -> dict[str, Any]:
    return {k: np.array(v) if isinstance(v, list) else v for k, v in fields.items()}
