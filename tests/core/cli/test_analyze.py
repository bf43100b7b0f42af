import json
import os
import shutil

import pytest

from tests.core.playback.scores import kern
from tests.support import CASES, hardbars

EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
EXAMPLE = CASES / "worked-example.musicxml"


def analysed(*arguments):
    result = hardbars("analyze", "--json", *arguments)
    return result.returncode, [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture(scope="module")
def cases():
    status, lines = analysed(*(CASES / name for name in EXPECTED))
    assert status == 0
    return dict(zip(EXPECTED, lines, strict=True))


def column(piece, key):
    if key in ("left", "right"):
        return [bar[key]["notes"] for bar in piece["bars"]]
    return [bar[key] if key in bar else bar["dm"][key] for bar in piece["bars"]]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_case_gives_its_expected_values(cases, name):
    piece, expected = cases[name], dict(EXPECTED[name])
    if "tempo_source" in expected:
        assert piece["tempo_source"] == expected.pop("tempo_source")
    for key, values in expected.items():
        for found, value in zip(column(piece, key), values, strict=True):
            if isinstance(value, dict):
                assert value["from"] <= found <= value["to"]
            else:
                assert found == pytest.approx(value, abs=0.001), key


def test_json_has_the_documented_form(cases):
    piece = cases[EXAMPLE.name]
    assert piece["file"] == str(EXAMPLE)
    assert piece["seconds"] == pytest.approx(13 * 60 / 90, abs=0.001)
    assert piece["dm"]["notes"] == 4
    assert {passage["kind"] for passage in piece["passages"]} == {"trickiest"}
    assert column(piece, "index") == [0, 1, 2, 3]
    assert piece["level_range"][0] <= piece["level"] <= piece["level_range"][1]
    assert sum(piece["level_terms"].values()) == pytest.approx(piece["level"], abs=0.001)
    for bar in piece["bars"]:
        shares = [*bar["left"]["skills"].values(), *bar["right"]["skills"].values()]
        assert bar["level"] == pytest.approx(1 + sum(shares), abs=0.001)
    assert cases["ottava.musicxml"]["bars"][0]["right"].keys() >= {"notes", "span", "level"}


def test_bad_files_are_named_and_the_rest_go_on(tmp_path):
    empty, folder = tmp_path / "empty.mxl", tmp_path / "bare"
    empty.touch()
    folder.mkdir()
    given = [empty, EXAMPLE, tmp_path / "gone.krn", folder]
    status, lines = analysed(*given)
    assert status == 1
    assert [line["file"] for line in lines] == [str(path) for path in given]
    assert ["error" in line for line in lines] == [True, False, True, True]

    result = hardbars("analyze", *given)
    assert result.returncode == 1
    assert "Level" in result.stdout
    assert [p.name in result.stderr for p in given] == [True, False, True, True]


def test_a_folder_is_searched(tmp_path):
    (tmp_path / "inner").mkdir()
    copies = [shutil.copy(EXAMPLE, tmp_path / name) for name in ("a.xml", "inner/b.musicxml")]
    (tmp_path / "notes.txt").write_text("Practise daily.")
    status, lines = analysed(tmp_path)
    assert (status, [line["file"] for line in lines]) == (0, [str(copy) for copy in copies])


def test_half_tempo_and_the_users_own_tempo_agree(cases):
    (half,), (own,) = analysed(EXAMPLE, "--tempo", 0.5)[1], analysed(EXAMPLE, "--qpm", 45)[1]
    assert (half["tempo_source"], own["tempo_source"]) == ("marked", "user")
    assert half["dm"]["qpm"] == own["dm"]["qpm"] == 45
    assert half["bars"] == own["bars"]
    assert half["level"] < cases[EXAMPLE.name]["level"]


def test_parts_are_counted_from_one():
    two_parts = CASES / "two-parts.musicxml"
    assert analysed(two_parts, "--part", 2)[1][0]["dm"]["notes"] == 1
    assert "no part 3" in analysed(two_parts, "--part", 3)[1][0]["error"]


@pytest.mark.parametrize("option", ["--tempo=80", "--tempo=nan", "--qpm=0", "--part=0"])
def test_a_senseless_option_is_refused(option):
    result = hardbars("analyze", EXAMPLE, option)
    assert (result.returncode, result.stdout) == (2, "")
    assert "is not" in result.stderr


def test_the_report_survives_a_plain_terminal(tmp_path):
    score = tmp_path / "air.krn"
    score.write_text("!!!OTL: Für \x1b[2JElise\n**kern\n4c\n*-\n", encoding="utf-8")
    result = hardbars("analyze", score, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert result.returncode == 0
    assert "Elise" in result.stdout
    assert "\x1b" not in result.stdout
    assert "Quarter = 100, assumed" in result.stdout


def test_reach_and_own_level(tmp_path, cases):
    assert not cases[EXAMPLE.name].keys() & {"beyond_reach", "above_my_level"}
    (path := tmp_path / "tenth.krn").write_text(kern("=1; 1r | 1r; =2; 1C 1e | 1ggg"))
    options = ("--reach", "ninth", "--my-level", "1", path)
    _, (piece,) = analysed(*options)
    chord = {"bar": 1, "start": 4, "hand": "left", "span": 16, "remedy": "roll"}
    assert piece["beyond_reach"] == [chord | {"suggestion": "roll it"}]
    assert piece["above_my_level"] == [1]
    text = hardbars("analyze", *options).stdout
    assert "  bar 2     left hand, a tenth: roll it\n" in text
    assert text.endswith("Bars above level 1: 1 of 2\n  2\n")


def test_the_report_lists_a_repeated_wide_chord_once_and_the_json_each_time(tmp_path):
    tenth = "2C 2e | 2ggg"
    music = f"=1; {tenth}; {tenth}; =2; 1C 1f | 1ggg; =3; {tenth}; 2r | 2r"
    (path := tmp_path / "tenths.krn").write_text(kern(music))
    _, (piece,) = analysed("--reach", "ninth", path)
    assert [chord["bar"] for chord in piece["beyond_reach"]] == [0, 0, 1, 2]
    assert hardbars("analyze", "--reach", "ninth", path).stdout.splitlines()[-3:] == [
        "Chords beyond your reach",
        "  bar 1     left hand, a tenth: roll it; again in bar 3",
        "  bar 2     left hand, an eleventh: roll it",
    ]
