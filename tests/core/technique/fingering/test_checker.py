import pytest

from core.technique.fingering.fitting.checker import Checker, FaultKind
from tests.core.playback.scores import score_of
from tests.core.technique.fingering.lines import line


@pytest.mark.parametrize(
    ("notes", "fingers", "kind"),
    [
        ("c+e+g", [1, 3, 5], None),
        ("c+e", [3, 3], FaultKind.CHORD),
        ("c+e", [3, 1], FaultKind.CHORD),
        ("c+a", [3, 4], FaultKind.CHORD),
        ("c+dd", [1, 5], FaultKind.TOO_WIDE),
        ("e f", [3, 1], None),
        ("e f", [3, 2], FaultKind.MOVE),
        ("e f", [5, 1], FaultKind.MOVE),
        ("e f", [2, 2], FaultKind.MOVE),
        ("c a", [4, 5], FaultKind.MOVE),
        ("c' a", [4, 5], None),
    ],
)
def test_faults_of_a_hand_that_reaches_an_octave(notes, fingers, kind):
    faults = Checker(line(notes)).faults(fingers, 12)
    assert [fault.kind for fault in faults] == ([kind] if kind else [])


def test_a_finger_cannot_leave_a_held_key():
    checker = Checker(score_of("2r | 4c 2g; . | 4d"))
    assert checker.faults([1, 5, 2], 12) == []
    assert [(each.kind, each.row) for each in checker.faults([1, 5, 5], 12)] == [
        (FaultKind.HELD, 1)
    ]
