"""Telling the words that set loudness from other directions."""

import re
from functools import lru_cache

_DYNAMIC = (
    r"\b(p{1,6}|f{1,6}|m[pf]|s?f+[pz]+|sf+|rf+z?|pf|dolc(?:e|issimo)|(?:sotto|mezza) voce"
    r"|(?:de)?cresc|dim(?=in|\b)|smorz|morendo|calando|rinf)(?:endo|inuendo|in|ando)?\b"
)


@lru_cache(maxsize=4096)
def dynamics_in(text: str) -> tuple[str, ...]:
    """("p", "dolce") for "p e dolce"."""
    return tuple(re.findall(_DYNAMIC, text.lower()))
