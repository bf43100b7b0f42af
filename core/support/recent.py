"""Results for the last few scores that were opened, kept on disk from one launch to the next.

They are pickled, which suits a private cache that is emptied whenever the code changes. A cache
that is damaged or cannot be written costs only time.
"""

import hashlib
import os
import pickle
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import TypeVar

from core.support.cache import versioned_folder
from core.support.errors import HardbarsError
from core.support.files import replacing

T = TypeVar("T")

KEPT = 12  # results of each kind
_OPENING, _PAUSE_SECONDS = 8, 0.4


def recent(kind: str, key: str, compute: Callable[[], T], shared: Sequence[object] = ()) -> T:
    """What `compute` gives. `key` must differ whenever that would.

    The result may refer to the objects in `shared`, which are not copied into it.
    """
    file = _file(kind, key)
    if kept := _load(file):
        result: T = _Unpickler(BytesIO(kept), shared).load()
        return result
    result, data = compute(), BytesIO()
    with suppress(pickle.PicklingError, AttributeError, TypeError):  # such as for a closure
        _Pickler(data, shared).dump(result)
        _save(file, data.getvalue())
    return result


def recent_stream(kind: str, key: str, compute: Callable[[], Iterator[T]]) -> Iterator[T]:
    """What `compute` yields, each as it comes. It is kept only if it is followed to its end.

    Recalled, it pauses after its opening, so that a window can show that before it is swamped.
    """
    file = _file(kind, key)
    if kept := _load(file):
        for place, each in enumerate(pickle.loads(kept)):
            if place == _OPENING:
                time.sleep(_PAUSE_SECONDS)
            yield pickle.loads(zlib.decompress(each))
        return
    packed = []
    for item in compute():
        yield item
        packed.append(zlib.compress(pickle.dumps(item), 1))
    _save(file, pickle.dumps(packed))


class _Pickler(pickle.Pickler):
    def __init__(self, file: BytesIO, shared: Sequence[object]) -> None:
        super().__init__(file, protocol=5)  # under which read-only arrays stay so
        self._places = {id(each): place for place, each in enumerate(shared)}

    def persistent_id(self, obj: object) -> int | None:
        return self._places.get(id(obj))


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: BytesIO, shared: Sequence[object]) -> None:
        super().__init__(file)
        self._shared = shared

    def persistent_load(self, pid: int) -> object:
        return self._shared[pid]


def _file(kind: str, key: str) -> Path:
    return versioned_folder(kind) / hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _load(file: Path) -> bytes | None:
    with suppress(OSError):
        whole = file.read_bytes()
        if whole[:4] == _checksum(data := whole[4:]):
            _mark_as_used(file)
            return data
    return None


def _save(file: Path, data: bytes) -> None:
    with suppress(HardbarsError, OSError):
        with replacing(file) as scratch:
            scratch.write_bytes(_checksum(data) + data)
        _mark_as_used(file)
        for old in sorted(file.parent.iterdir(), key=lambda each: each.stat().st_mtime_ns)[:-KEPT]:
            old.unlink()


def _mark_as_used(file: Path) -> None:
    os.utime(file, ns=(time.time_ns(),) * 2)  # the file system's own clock ticks too seldom
