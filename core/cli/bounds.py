"""Numeric options that must lie in a range."""

import argparse
from collections.abc import Callable


def bounded(
    kind: Callable[[str], float], least: float, most: float, wanted: str
) -> Callable[[str], float]:
    """An argparse `type` for numbers from `least` to `most`. `wanted` names them in its error."""

    def convert(text: str) -> float:
        refusal = argparse.ArgumentTypeError(f"{text!r} is not {wanted}")
        try:
            value = kind(text)
        except ValueError:
            raise refusal from None
        if not least <= value <= most:
            raise refusal
        return value

    return convert
