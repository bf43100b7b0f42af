"""The steps of a build, with its programs imitated."""

import runpy

import pytest

from tests.support import ROOT


@pytest.fixture
def slimming():
    return runpy.run_path(ROOT / "packaging" / "slimming.py")


def test_a_mac_bundle_is_signed_then_checked_and_named_for_its_processor(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    build = runpy.run_path(ROOT / "packaging" / "build.py")["main"].__globals__
    steps = []
    (tmp_path / "Hardbars.app").mkdir()
    build.update(BUILD=tmp_path, DIST=tmp_path, collect_licences=lambda _: steps.append("licences"))
    build.update(check=lambda program: steps.append(program.relative_to(tmp_path).as_posix()))
    monkeypatch.setattr("subprocess.run", lambda command, **_: steps.append(command[0]))
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    monkeypatch.setattr("sys.platform", "darwin")
    build["main"]()
    assert steps[1:] == ["licences", "codesign", "Hardbars.app/Contents/MacOS/hardbars-cli"]
    assert (tmp_path / "Hardbars-macos-arm64.tar.gz").exists()


def test_only_a_true_copy_becomes_a_link(tmp_path, slimming):
    files = [tmp_path / name for name in ("first", "same size", "inner/copy")]
    (tmp_path / "inner").mkdir()
    for file, letter in zip(files, (b"a", b"b", b"a"), strict=True):
        file.write_bytes(letter * 200_000)
    slimming["link_copies"](files)
    assert [file.is_symlink() for file in files] == [False, False, True]
    assert files[2].readlink().as_posix() == "../first"


def test_icus_files_are_packed_on_boundaries_of_sixteen_bytes(slimming):
    header = (32).to_bytes(2, "little") + bytes(10) + b"CmnD" + bytes(16)
    packed = slimming["pack_icu"](header, {"icu/a.res": b"first", "icu/b.res": b"second"})
    files = {"icu/a.res": b"first" + bytes(11), "icu/b.res": b"second"}
    assert slimming["unpack_icu"](b"code before it" + packed) == (header, files)
    assert packed.index(b"first") % 16 == 0
