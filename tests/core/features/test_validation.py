import numpy as np
import pandas as pd
import pytest

from core.features.classify import classification, validation
from core.features.classify.labels import read_examples
from core.support.errors import HardbarsError

GROUPS = np.repeat(np.arange(20), 3)
LABELS = GROUPS % 2


def accuracy(values, reduce=False):
    predicted = validation.predictions([values], LABELS, GROUPS, 3, 0, reduce)
    return validation.balanced_accuracy(LABELS, predicted)


def test_knowing_the_work_does_not_tell_the_label():
    fingerprints = np.random.default_rng(0).normal(size=(20, 300))[GROUPS]

    assert accuracy(fingerprints) < 0.75  # any leak between folds makes this 1


def test_a_real_difference_is_found_through_gaps_and_components():
    random = np.random.default_rng(0)
    values = random.normal(size=(60, 40)) + 1.5 * LABELS[:, None]
    values[random.random(values.shape) < 0.2] = np.nan

    assert accuracy(values, reduce=True) > 0.95


def test_a_test_row_has_no_say_in_the_prediction_for_another():
    values = np.random.default_rng(0).normal(size=(60, 30))
    _, test = validation.split(LABELS, GROUPS, 3, 0)[0]
    changed = values.copy()
    changed[test[: len(test) // 2]] = 1000

    before, after = (
        validation.predictions([v], LABELS, GROUPS, 3, 0, True) for v in (values, changed)
    )
    assert list(before[test[len(test) // 2 :]]) == list(after[test[len(test) // 2 :]])


def test_each_class_counts_equally():
    assert validation.balanced_accuracy(np.array([0, 0, 0, 1]), np.zeros(4, int)) == 0.5


def test_names_of_pieces_are_never_features():
    table = pd.DataFrame({"composer": ["A", "B"], "x": [1, 2], "key": ["C", "D"], "y": np.nan})

    assert classification.as_set(table).every.tolist() == [[1, 1, 0], [2, 0, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "path,label,group\nm/a.krn,Dvořák,op. 1\n",
        "\ufeffMy pieces;;\r\n;;\r\nGroup;Label ;Path\r\nop. 1; Dvořák;m\\a.krn\r\n;;\r\n",
        'path\tlabel\tgroup\tnote\n"m/a.krn"\tDvořák\top. 1\n',
    ],
)
def test_labels_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "l.csv").write_bytes(text.encode())

    (example,) = read_examples(tmp_path / "l.csv")
    assert (example.path, example.label, example.group) == (tmp_path / "m/a.krn", "Dvořák", "op. 1")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"file,class\na,b\n", "no line names the columns path and label"),
        (b"path,label\na,\n", "line 2 has no label"),
        (b"path,label\na,x\n./a,y\n", "line 3 gives ./a a second label"),
        (b"path,label\na,Bach, J. S.\n", "line 2 has more cells"),
        (b'path,label\na,"x\nb,y\n', "quote"),
        ("path,label\na,x\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_unclear_labels_name_their_cause(tmp_path, data, cause):
    (tmp_path / "l.csv").write_bytes(data)

    with pytest.raises(HardbarsError, match=cause):
        read_examples(tmp_path / "l.csv")
