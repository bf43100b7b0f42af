"""Which instrument plays each part, so that like parts of different scores share columns."""

import re
from collections import Counter
from dataclasses import dataclass

from core.model.score import Score

KEYBOARD, VOICE, UNKNOWN = "keyboard", "voice", "unknown"
INSTRUMENT_FAMILIES = (
    "woodwind", "brass", "percussion", KEYBOARD, "plucked", VOICE, "strings", "electronic", UNKNOWN,
)  # fmt: skip

# Name, family, the starts of words that name it (kern codes too), General MIDI programs.
# The first match wins: "bass clarinet" is a clarinet, and "violoncello" is not a violin.
_INSTRUMENTS = (
    ("harpsichord", KEYBOARD, r"harpsi|cemb|clavicemb|clavecin|virginal|spinet", (6,)),
    ("piano", KEYBOARD, r"pian|pno|pft?\b|klavier|clavi|fortep|forte\b|keyb|fl.gel\b", range(8)),
    ("organ", KEYBOARD, r"org|harmonium", range(16, 21)),
    ("accordion", KEYBOARD, r"accord|akkord|bandon", (21, 23)),
    ("celesta", KEYBOARD, r"celest", (8,)),
    ("piccolo", "woodwind", r"picco?\b|piccolo$|ottavino", (72,)),
    ("recorder", "woodwind", r"recorder|blockfl|flauto dolce|fl.te . bec", (74,)),
    ("flute", "woodwind", r"fl[uûoö]t|flaut|flt?\b|travers", (73, *range(75, 80))),
    ("english_horn", "woodwind", r"english h|cor anglais|corno ingl|englischh|cangl", (69,)),
    ("oboe", "woodwind", r"obo|hautb|hobo|ob\b", (68,)),
    ("clarinet", "woodwind", r"\w*[ck]larinet|cl\b|clars?\b|basset", (71,)),
    ("bassoon", "woodwind", r"\w*bassoon|\w*fagot|\w*basson|bsn|fg\b|fag\b", (70,)),
    ("saxophone", "woodwind", r"\w*sax", range(64, 68)),
    ("trumpet", "brass", r"trump|tromb[ae]\b|tromp|tpt|cornet|clarin[oi]\b|fl.gelh", (56, 59)),
    ("horn", "brass", r"\w*horn|corn[oi]\b|cors?\b|hn\b", (60,)),
    ("trombone", "brass", r"trombon|tromt|\w*posaun|tbn|sackbut", (57,)),
    ("tuba", "brass", r"\w*tuba|euphon", (58,)),
    ("brass", "brass", r"brass", (61, 62, 63)),
    ("timpani", "percussion", r"timp|pauk|timbal", (47,)),
    ("mallets", "percussion", r"glock|vibra|marim|xylo|bells", range(9, 16)),
    ("percussion", "percussion", r"perc|drum", range(112, 120)),
    ("harp", "plucked", r"harp|harfe|arpa", (46,)),
    ("bass_guitar", "plucked", r"bass guit|(electric|acoustic|fretless) bass", range(32, 40)),
    ("guitar", "plucked", r"guit|gitar|chitar|gtr", range(24, 32)),
    ("lute", "plucked", r"lute|laute|liut|theorb|mandol|banjo|ukul|sitar", range(104, 109)),
    ("cello", "strings", r"\w*cell[oi]|violonc|vl?c\b", (42,)),
    (
        "double_bass",
        "strings",
        r"(double|string|contra|contre|kontra) ?bb?ass|violone|cb(ass)?\b",
        (43,),
    ),
    ("viol", "strings", r"viols?\b|viola da gamba|gamb", ()),
    ("viola", "strings", r"viol[ae]s?\b|bratsch|vla\b|va\b", (41,)),
    ("violin", "strings", r"violin|violon|violn|geige|fiddle|vl?n?\b(?<!v)", (40, 110)),
    ("strings", "strings", r"strings|streich|archi\b|(basso )?continuo", (44, 45, *range(48, 52))),
    ("mezzo_soprano", VOICE, r"mezzo", ()),
    ("soprano", VOICE, r"sopr|superius|cantus|discant|treble\b(?! (clef|staff))", ()),
    ("alto", VOICE, r"alt(o|us)?\b|contra|countert|calto", ()),
    ("tenor", VOICE, r"tenor", ()),
    ("baritone", VOICE, r"barit|baryt", ()),
    ("bass", VOICE, r"bass(o|us|e)?\b(?! (clef|staff))", ()),
    ("voice", VOICE, r"vo[ci]|vox|canto|chant|sing|gesang|cho(ir|r)|coro|quintus", (52, 53, 54)),
    ("synthesiser", "electronic", r"synth", range(80, 104)),
)
_FAMILY = {name: family for name, family, *_ in _INSTRUMENTS} | {UNKNOWN: UNKNOWN}


@dataclass(frozen=True)
class Instrument:
    part: int  # index into Score.parts
    kind: str  # such as "violin"
    family: str
    number: int  # among the parts of that instrument, from 1

    @property
    def name(self) -> str:
        return f"{self.kind}_{self.number}"


def find_instruments(score: Score) -> tuple[Instrument, ...]:
    kinds = [_instrument(score, part) for part in range(len(score.parts))]
    singers = {lyric.part for lyric in score.lyrics}
    families = {_FAMILY[name] for name in kinds if name not in ("alto", "bass")}
    seen: Counter[str] = Counter()
    instruments = []
    for part, name in enumerate(kinds):
        if part in singers and name == UNKNOWN:
            name = "voice"
        elif part not in singers and VOICE not in families and families - {UNKNOWN, KEYBOARD}:
            # Among instruments, these are the French viola and the band's or orchestra's bass.
            name = {"alto": "viola", "bass": "double_bass"}.get(name, name)
        seen[name] += 1
        instruments.append(Instrument(part, name, _FAMILY[name], seen[name]))
    return tuple(instruments)


def _instrument(score: Score, index: int) -> str:
    part = score.parts[index]
    for text in filter(None, (part.name, part.instrument)):
        words = re.sub(r"[\W\d_]+", " ", text.casefold()).strip()
        for name, _, starts, _ in _INSTRUMENTS:
            if re.search(rf"\b({starts})", words):
                return name
    # Editors give every part the piano's sound by default, so program 0 says nothing.
    for name, _, _, programs in _INSTRUMENTS:
        if part.program_midi and part.program_midi in programs:
            return name
    is_sung = any(lyric.part == index for lyric in score.lyrics)
    is_hands = index in score.played_parts and len(score.played_parts) <= 2 and not is_sung
    return "piano" if len(part.staves) > 1 or is_hands else UNKNOWN
