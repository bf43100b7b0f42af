"""The steps of a macOS build, with its programs imitated."""

import runpy

from tests.support import ROOT


def test_a_mac_bundle_is_signed_last_and_named_for_its_processor(tmp_path, monkeypatch):
    build = runpy.run_path(ROOT / "packaging" / "build.py")["main"].__globals__
    steps = []
    (tmp_path / "Hardbars.app").mkdir()
    build.update(BUILD=tmp_path, DIST=tmp_path, collect_licences=lambda _: steps.append("licences"))
    monkeypatch.setattr("subprocess.run", lambda command, **_: steps.append(command[0]))
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    monkeypatch.setattr("sys.platform", "darwin")
    build["main"]()
    assert steps[1:] == ["licences", "codesign"]
    assert (tmp_path / "Hardbars-macos-arm64.tar.gz").exists()
