"""Maps a function over files in spawned worker processes.

Each worker holds one file at a time, so the file that takes a worker down is always known.
`ProcessPoolExecutor` can neither tell that nor stop a running task.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from types import ModuleType
from typing import Generic, TypeVar

from core.support.errors import HardbarsError

T = TypeVar("T")

CANCEL_POLL_SECONDS = 0.05
_starting = threading.Lock()


@dataclass(frozen=True)
class Done(Generic[T]):
    path: Path
    value: T


@dataclass(frozen=True)
class Failed:
    path: Path
    message: str  # a sentence for the user, which names the file


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_paths(
    function: Callable[[Path], T],
    paths: Iterable[Path],
    jobs: int | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Generator[Done[T] | Failed, None, None]:
    """Yield one outcome a path, as each finishes.

    `function` is a function of an importable module, or a `functools.partial` of one. `paths` is
    read only as workers fall free, and at most `jobs` workers start (by default, one a core).
    When `cancelled()` turns true, or the generator is closed, the workers are killed.
    """
    task = pickle.dumps(function)
    suspects: list[Path] = []
    outcomes: Iterator[Done[T] | Failed | Path]
    outcome: Done[T] | Failed | Path
    with closing(_run(task, iter(paths), jobs or usable_cores(), cancelled)) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, Path):
                suspects.append(outcome)
            else:
                yield outcome
    # The system may have killed a worker for memory that another was using: try again, alone.
    with closing(_run(task, iter(suspects), 1, cancelled)) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, Path):
                yield Failed(outcome, f"Cannot read {outcome}: it crashed the reader twice.")
            else:
                yield outcome


def _run(
    task: bytes, paths: Iterator[Path], jobs: int, cancelled: Callable[[], bool]
) -> Generator[Done[T] | Failed | Path, None, None]:
    """Yield outcomes, and the bare path of each file whose worker died."""
    workers: list[_Worker] = []
    busy: dict[object, tuple[_Worker, Path]] = {}

    def fill() -> None:
        while len(busy) < jobs and (path := next(paths, None)) is not None:
            worker = next((idle for idle in workers if idle.pipe not in busy), None)
            if worker is None:
                workers.append(worker := _Worker(task))
            busy[worker.pipe] = worker, path
            with suppress(OSError):  # a dead worker shows as the end of its pipe
                worker.pipe.send(path)

    try:
        if not cancelled():
            fill()
        while busy and not cancelled():
            pipes = [worker.pipe for worker, _ in busy.values()]
            for pipe in wait(pipes, CANCEL_POLL_SECONDS)[:1]:
                worker, path = busy.pop(pipe)
                try:
                    outcome = worker.pipe.recv()
                except (EOFError, OSError):
                    outcome = path
                    workers.remove(worker)
                    worker.kill()
                fill()
                yield outcome
    finally:
        for worker in workers:
            worker.kill()


class _Worker:
    def __init__(self, task: bytes) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, task), daemon=True)
        with far_end, _main_hidden():
            self._process.start()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


@contextmanager
def _main_hidden() -> Iterator[None]:
    """A spawned process runs its parent's script again, which users' scripts do not expect."""
    with _starting:
        script = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = script


def _serve(pipe: Connection, task: bytes) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to act on
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # The workers already fill the cores. This is why the task arrives pickled: NumPy reads the
    # setting as it is imported.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    function = None
    with suppress(EOFError, OSError):
        while True:
            path = pipe.recv()
            try:
                function = function or pickle.loads(task)
                reply = pickle.dumps(Done(path, function(path)))
            except HardbarsError as error:
                reply = pickle.dumps(Failed(path, str(error)))
            except Exception as error:  # noqa: BLE001 - one file must not end the whole run
                reason = f"{type(error).__name__}: {error}"
                reply = pickle.dumps(Failed(path, f"Cannot process {path} ({reason})."))
            pipe.send_bytes(reply)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
