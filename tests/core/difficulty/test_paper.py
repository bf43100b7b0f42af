import pytest

from core.difficulty import paper
from tests.core.difficulty.music import piece

MOVE = [feature.key for feature in paper.PAPER_FEATURES].index("move")


@pytest.mark.parametrize(
    ("bar", "move"),
    [
        ([60, 67, None, None], 7),
        ([(55, 62, 72), 60, None, None], 2),
        ([60, (55, 63, 72), None, None], 3),
        ([(48, 60, 64), (50, 69), None, None], 2 + 5),
        ([60, 67, *[None] * 6], 14),
        ([60, 67], 0),
    ],
)
def test_move_between_notes_and_chords(bar, move):
    assert paper.measure(piece([bar]))[0, MOVE] == move


def test_move_stops_at_the_barline():
    assert not paper.measure(piece([[None, None, None, 60], [72]]))[:, MOVE].any()
