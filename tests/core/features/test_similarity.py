from dataclasses import replace

import numpy as np

from core.features.similarity import SIGNATURE_LENGTH, nearest, signature
from core.readers.read import read_score
from tests.core.features.music import kern
from tests.support import CASES


def piece(tmp_path, *lines):
    path = tmp_path / "piece.krn"
    path.write_text(kern("**kern **kern", "*M4/4", *lines * 2))
    return signature(read_score(path))


def test_runs_are_nearest_to_runs_and_chords_to_chords(tmp_path):
    signatures = np.array(
        [
            piece(tmp_path, "4C 16c", ". 16d", ". 16e", ". 16f"),
            piece(tmp_path, "2C~G 2c~e~g", "2FF~F 2c~f~a"),
            piece(tmp_path, "4A 16ee", ". 16dd", ". 16cc#", ". 16b"),
            piece(tmp_path, "2D~A 2d~f~a", "2AA~A 2c#~e~a"),
        ]
    )

    assert [nearest(signatures, row)[0] for row in range(4)] == [2, 3, 0, 1]
    assert sorted(nearest(signatures, 1)) == [0, 2, 3]


def test_a_signature_is_whole_however_few_the_notes():
    score = read_score(CASES / "worked-example.musicxml")
    for count in (0, 1, 2):
        values = signature(replace(score, notes=score.notes.take(slice(count))))

        assert (values.shape, values.dtype) == ((SIGNATURE_LENGTH,), np.float32)
        assert np.isfinite(values).all()
