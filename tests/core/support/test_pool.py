import itertools
import multiprocessing
import subprocess
import sys
from pathlib import Path

from core.support.pool import Done, Failed, map_paths
from tests.core.support.pool_tasks import act
from tests.support import ROOT

SCRIPT = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from pathlib import Path
from core.support.pool import map_paths
from tests.core.support.pool_tasks import act
print("started", flush=True)
for outcome in map_paths(act, [Path(sys.argv[1])], cancelled=lambda: CANCELLED):
    print(outcome.value)
"""


def test_every_path_gets_one_outcome_whatever_its_neighbours_do(tmp_path):
    names = ["a", "refuse", "crash", "b", "bug", "crash-once", "c"]
    outcomes = list(map_paths(act, [tmp_path / name for name in names], jobs=2))

    assert sorted(outcome.path.name for outcome in outcomes) == sorted(names)
    done = {outcome.value for outcome in outcomes if isinstance(outcome, Done)}
    assert done == {"A", "B", "C", "CRASH-ONCE"}
    failed = {each.path.name: each.message for each in outcomes if isinstance(each, Failed)}
    assert failed["refuse"] == "Not a score."
    assert "KeyError" in failed["bug"]
    assert f"{tmp_path / 'crash'}: it crashed" in failed["crash"]
    assert not multiprocessing.active_children()


def test_paths_are_taken_only_as_workers_fall_free():
    numbers = itertools.count()
    outcomes = map_paths(act, (Path(str(number)) for number in numbers), jobs=2)
    next(outcomes)
    outcomes.close()

    assert next(numbers) == 3
    assert not multiprocessing.active_children()


def test_cancelling_kills_a_worker_in_the_middle_of_a_file(tmp_path):
    hang = tmp_path / "hang"

    assert list(map_paths(act, [hang, tmp_path / "a"], jobs=1, cancelled=hang.exists)) == []
    assert not multiprocessing.active_children()


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT.replace("CANCELLED", "False"))

    run = subprocess.run([sys.executable, script, "a"], capture_output=True, text=True, check=True)

    assert run.stdout.split() == ["started", "A"]


def test_workers_exit_when_their_parent_is_killed(tmp_path):
    code = SCRIPT.replace("CANCELLED", "Path(sys.argv[1]).exists() and print('busy', flush=True)")
    command = [sys.executable, "-c", code, tmp_path / "hang"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as parent:
        assert [parent.stdout.readline(), parent.stdout.readline()] == ["started\n", "busy\n"]
        parent.kill()
        # The worker shares this pipe, so it ends only when the worker has gone too.
        parent.communicate(timeout=30)
