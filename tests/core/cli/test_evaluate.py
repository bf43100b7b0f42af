from tests.core.difficulty.music import write_corpus, write_marked
from tests.support import hardbars


def cells(output, name):
    line = next(line for line in output.splitlines() if line.startswith(f"| {name}"))
    return [cell.strip() for cell in line.split("|")[2:-1]]


def test_every_data_set_is_measured(tmp_path):
    manifest = write_corpus(tmp_path / "graded")
    write_marked(tmp_path / "marked")
    other = write_corpus(tmp_path / "other", 6)
    other.write_text(other.read_text().replace("level", "grade"))
    plot = tmp_path / "plot.png"
    result = hardbars(
        "evaluate", manifest, "--splits=3", "--syllabus", other.parent, "--plot", plot
    )
    assert result.returncode == 0, result.stderr
    assert "Going on without --slips" in result.stderr
    mse, interval = map(float, cells(result.stdout, "Paper 1")[0].split("±"))
    assert 0 < interval < mse < 0.1  # the levels follow the tempo almost exactly
    assert cells(result.stdout, "Marked bars")[3:] == ["1.000", "1.000"]
    assert float(cells(result.stdout, "Syllabus")[-1]) > 0.9
    assert all(cells(result.stdout, "MSE, composers"))
    assert all(map(float, cells(result.stdout, "Squared error of the level")))
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_one_split_gives_no_interval(tmp_path):
    result = hardbars("evaluate", write_corpus(tmp_path), "--splits", 1)
    assert (result.returncode, result.stderr) == (1, "An interval needs at least two splits.\n")
