import pytest

from core.model.score import TempoOrigin
from tests.core.readers.building import kern, musicxml, note, part, read, words

WHOLE = note("C4", 4)


@pytest.fixture
def tempo_of(tmp_path):
    def tempo(text, metre="4/4", header="", sound=""):
        bars = part(words(text, sound) + WHOLE, metre=metre)
        return read(tmp_path, musicxml(bars, header=header)).tempo

    return tempo


@pytest.fixture
def course(tmp_path):
    """The tempo of each section, where a section is a direction and three bars."""

    def tempos(*directions):
        bars = [bar for each in directions for bar in (each + WHOLE, WHOLE, WHOLE)]
        score = read(tmp_path, musicxml(part(*bars)))
        return score.tempo.qpm_at(score.bars.start_quarter[::3]).tolist()

    return tempos


@pytest.mark.parametrize(
    ("text", "metre", "qpm"),
    [
        ("Allegro (♩ = 120)", "4/4", 120),
        ("♩. = c. 60–66", "6/8", 94.5),
        ("♪=144", "3/8", 72),
        ("\U0001d15e = 50", "2/2", 100),
        ("Lento \ueca5\uecb7 = 40", "6/8", 60),
        ("\ue1d3 = 54", "3/4", 108),
        ("Vivace h. = 72", "3/4", 216),
        ("dotted quarter = 80", "6/8", 120),
        ("Poco mosso . = 52", "3/4", 156),
        ("Allegro ( = 80)", "6/8", 120),
        ("Moderato MM 1/4=84", "4/4", 84),
        ("3/8 = 60", "6/8", 90),
        ("M.M. 92", "4/4", 92),
        ("90 bpm", "4/4", 90),
        ("Tempo: 90", "4/4", 90),
        ("Andante ♩. 72", "6/8", 108),
        ("♩ = ± 80−84", "4/4", 82),
        ("♩＝約８０", "4/4", 80),
        ('Allegro</words><words font-family="Opus Text">h</words><words> = 72', "4/4", 144),
    ],
)
def test_a_typed_metronome_mark(tempo_of, text, metre, qpm):
    tempo = tempo_of(text, metre)
    assert (tempo.qpm[0], tempo.origin) == (qpm, TempoOrigin.MARKED)


@pytest.mark.parametrize(
    "rising",
    [
        "Grave, Adagio molto, Adagio, Andante, Moderato, Allegro moderato, Allegro, Presto",
        "Allegretto, Allegro ma non troppo, Allo., All. molto, Prestissimo",
        "Sehr langsam, Langsam, Etwas langsam, Nicht schnell, Mäßig, Lebhaft, Sehr rasch",
        "Très lent, Lent, Modéré, Assez vif, Vif, Très vite",
        "Very slow, Slowly, Not too fast, Moderately, Fast, Very quickly",
        "Sarabande, Tempo di Polacca, Tempo di Menuetto, Waltz",
    ],
)
def test_words_rise_in_order(tempo_of, rising):
    tempos = [tempo_of(text) for text in rising.split(", ")]
    assert {tempo.origin for tempo in tempos} == {TempoOrigin.WORD}
    assert [t.qpm[0] for t in tempos] == sorted(t.qpm[0] for t in tempos)


def test_words_are_read_with_the_metre(tempo_of):
    rising = [tempo_of("Allegro", metre).qpm[0] for metre in ("3/8", "4/4", "2/2")]
    assert rising[0] < rising[1] < rising[2]


@pytest.mark.parametrize(
    "text",
    [
        "dolce",
        "cantabile",
        "Fast zu ernst",
        "Op. 10 = No. 3",
        "rit.",
        "A = 440",
        "[see bar] 45",
        "♪ 3",
    ],
)
def test_other_words_leave_the_tempo_assumed(tempo_of, text):
    tempo = tempo_of(text)
    assert (tempo.qpm.tolist(), tempo.origin) == ([100], TempoOrigin.ASSUMED)


def test_the_opening_words_are_kept_without_their_number(tempo_of):
    assert tempo_of("Allegro con brio (♩ = 152)").words == "Allegro con brio"


@pytest.mark.parametrize(("title", "said"), [("Minuet in G", "Minuet"), ("Slow Boat", "")])
def test_a_title_may_imply_a_tempo(tempo_of, title, said):
    assert tempo_of("", "3/4", f"<movement-title>{title}</movement-title>").words == said


@pytest.mark.parametrize(
    ("text", "sound", "qpm"),
    [("♩ = 60", 180, 180), ("♩ = 60", 120, 60), ("h = 60", 60, 120), ("♩ = 60", 9999, 60)],
    ids=["corrects a misprint", "the default", "ignores the note", "absurd"],
)
def test_playback_tempo_against_the_printed_mark(tempo_of, text, sound, qpm):
    assert tempo_of(text, sound=sound).qpm.tolist() == [qpm]


def test_a_printed_mark_beats_any_other_playback_tempo(tempo_of):
    tempo = tempo_of("♩ = 132", sound=80)
    assert (tempo.qpm.tolist(), tempo.is_playback) == ([132], False)


@pytest.mark.parametrize(
    "bar", ['<sound tempo="120"/>' + words("Adagio"), words("Adagio", 119.9998)]
)
def test_an_editors_default_gives_way_to_a_word(tmp_path, bar):
    tempo = read(tmp_path, musicxml(part(bar + WHOLE))).tempo
    assert (tempo.qpm.tolist(), tempo.origin) == ([52], TempoOrigin.WORD)


@pytest.mark.parametrize(
    ("directions", "qpms"),
    [
        ([("♩ = 132", 120), ("a tempo", 120), ("risoluto", 120), ("", 120)], [132] * 4),
        ([("♩ = 60", 60), ("Allegro", 120), ("rit.", 120)], [60, 132, 132]),
        ([("", 144), ("rit.", 120), ("a tempo", 120)], [144, 120, 144]),
        ([("", 120), ("Adagio", 120)], [120, 52]),
        ([("Adagio", 40), ("♩ = 120", 120)], [40, 120]),
    ],
)
def test_a_default_gives_way_anywhere_but_a_chosen_120_stands(course, directions, qpms):
    assert course(*(words(*each) for each in directions)) == qpms


@pytest.mark.parametrize(("editor", "qpm"), [("MuseScore 3.6", 58), ("Dorico", 92)])
def test_musescores_stock_tempo_for_a_word_gives_way_to_the_word(tempo_of, editor, qpm):
    header = f"<identification><encoding><software>{editor}</software></encoding></identification>"
    assert tempo_of("Andante", "3/8", header, sound=92).qpm.tolist() == [qpm]


def test_a_hidden_metronome_mark_is_a_playback_tempo(tmp_path):
    mark = (
        '<direction><direction-type><metronome print-object="no"><beat-unit>half</beat-unit>'
        "<per-minute>40</per-minute></metronome></direction-type></direction>"
    )
    tempo = read(tmp_path, musicxml(part(mark + WHOLE))).tempo
    assert (tempo.qpm.tolist(), tempo.is_playback) == ([80], True)


def test_later_words_change_the_tempo_and_come_back(course):
    texts = ("Allegro ♩ = 150", "Adagio", "Allegro", "Meno mosso", "Meno mosso", "Tempo I")
    assert course(*map(words, texts)) == [150, 52, 150, 120, 120, 150]


def test_a_tempo_ends_a_slowing_or_a_short_episode(course):
    directions = (
        words("", 90),
        words("rit.", 60),
        words("a tempo"),
        words("Adagio"),
        words("a tempo"),
    )
    assert course(*directions) == [90, 60, 90, 52, 90]


@pytest.mark.parametrize(
    "text", ["lento", "Menuetto D.C.", "attacca il Presto", "Poco a poco più mosso"]
)
def test_passing_remarks_do_not_change_the_tempo(course, text):
    assert course(words("", 90), words(text)) == [90, 90]


@pytest.mark.parametrize(("mark", "qpm"), [(words("", 60), 60), (words("Adagio"), 52)])
@pytest.mark.parametrize(
    "opening",
    [note("r", 3, attributes='print-object="no"') + note("C4"), note("r", 4)],
    ids=["a pickup padded with a rest", "a silent bar"],
)
def test_the_first_full_bars_tempo_covers_what_leads_to_it(tmp_path, opening, mark, qpm):
    assert read(tmp_path, musicxml(part(opening, mark + WHOLE))).tempo.qpm.tolist() == [qpm]


@pytest.mark.parametrize(("sounds", "onset"), [("yes", 6), ("no", 4)])
def test_an_offset_delays_a_tempo_if_it_sounds(tmp_path, sounds, onset):
    mark = words("", 60).replace("<sound", f'<offset sound="{sounds}">24</offset><sound')
    tempo = read(tmp_path, musicxml(part(WHOLE, mark + WHOLE))).tempo
    assert tempo.onset_quarter.tolist() == [0, onset]


@pytest.mark.parametrize(
    ("offset", "onset"),
    [
        ('<offset sound="yes">24</offset>', 6),
        ("<offset>24</offset>", 4),
        ('<offset sound="yes">24</offset><sound dynamics="50"><offset>12</offset></sound>', 5),
    ],
)
@pytest.mark.parametrize(
    "sign", ["<dynamics><p/></dynamics>", '<wedge type="crescendo"/>', "<words>dim.</words>"]
)
def test_an_offset_delays_a_dynamic_if_it_sounds(tmp_path, sign, offset, onset):
    mark = f"<direction><direction-type>{sign}</direction-type>{offset}</direction>"
    (dynamic,) = read(tmp_path, musicxml(part(WHOLE, mark + WHOLE))).dynamics
    assert dynamic.onset_quarter == onset


@pytest.mark.parametrize(
    ("text", "qpms"),
    [
        ("!!!OMD: Adagio / **kern / 1c", [52]),
        ("!!!OMD: Adagio / **kern / *MM70 / 1c", [70]),
        ("**kern / !LO:TX:a:t=Lento M&colon;M&colon; [quarter-dot] = 40 / 1c", [60]),
        ("**kern / *MM70 / 1c / = / 1c / = / !!!OMD: Presto / 1c", [70, 168]),
        ("**kern / 1c / *- / !!!OMD: Adagio", [52]),
        ("!!!OMD: Adagio / **kern / *MM120 / 1c", [52]),
        ("!!!OMD: Allegro / **kern / *MM120 / 1c", [120]),
        ("**kern / *MM[Adagio] / 1c", [52]),
        ("**kern / *M4/4 / 1c / *MM60 / = / 1c", [100, 60]),
    ],
)
def test_kern_tempo(tmp_path, text, qpms):
    assert read(tmp_path, kern(text)).tempo.qpm.tolist() == qpms
