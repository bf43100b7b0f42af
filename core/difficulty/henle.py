"""G. Henle Verlag's scale of difficulty, on which Hardbars estimates its levels."""

EASIEST, HARDEST = 1, 9
SCALE = f"{EASIEST} to {HARDEST}"
_BANDS = ("easy", "medium", "difficult")


def band(level: float) -> str:
    """One of "easy" (1-3), "medium" (4-6) and "difficult" (7-9)."""
    # Rounded as it is shown, so that "3.5" never stands beside the band of level 3.
    nearest = min(max(int(round(level, 1) + 0.5), EASIEST), HARDEST)
    return _BANDS[(nearest - EASIEST) // 3]


def share_of_scale(level: float) -> float:
    """0 for the easiest level, and 1 for the hardest."""
    return (level - EASIEST) / (HARDEST - EASIEST)
