"""Maps a function over files in spawned worker processes.

Each worker holds one file at a time, so the file that takes a worker down is always known.
`ProcessPoolExecutor` can neither tell that nor stop a running task.
"""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, Generic, TypeVar

from core.support.cancellation import POLL_SECONDS, check_cancelled
from core.support.errors import HardbarsError
from core.support.garbage import sweep
from core.support.job import Job, JobDied, JobFault

T = TypeVar("T")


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
    suspects: list[Path] = []
    outcomes: Iterator[Done[T] | Failed | Path]
    outcome: Done[T] | Failed | Path
    with closing(_run(function, iter(paths), jobs or usable_cores(), cancelled)) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, Path):
                suspects.append(outcome)
            else:
                yield outcome
    # The system may have killed a worker for memory that another was using: try again, alone.
    with closing(_run(function, iter(suspects), 1, cancelled)) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, Path):
                yield Failed(outcome, f"Cannot read {outcome}: it crashed the reader twice.")
            else:
                yield outcome


def _run(
    function: Callable[[Path], T], paths: Iterator[Path], jobs: int, cancelled: Callable[[], bool]
) -> Generator[Done[T] | Failed | Path, None, None]:
    """Yield outcomes, and the bare path of each file whose worker died."""
    workers: list[Job] = []
    busy: dict[object, tuple[Job, Path]] = {}

    def fill() -> None:
        while len(busy) < jobs and (path := next(paths, None)) is not None:
            worker = next((idle for idle in workers if idle.pipe not in busy), None)
            if worker is None:
                workers.append(worker := Job(partial(_after_sweeping, function)))
            busy[worker.pipe] = worker, path
            worker.ask(path)

    try:
        if not cancelled():
            fill()
        while busy and not cancelled():
            check_cancelled()
            for pipe in wait([worker.pipe for worker, _ in busy.values()], POLL_SECONDS)[:1]:
                worker, path = busy.pop(pipe)
                outcome: Done[T] | Failed | Path = _outcome(worker, path)
                if isinstance(outcome, Path):
                    workers.remove(worker)
                fill()
                yield outcome
    finally:
        for worker in workers:
            worker.kill()


def _after_sweeping(function: Callable[[Path], T], path: Path) -> T:
    sweep()  # the last file's analysis lies in a cycle
    return function(path)


def _outcome(worker: Job, path: Path) -> Done[Any] | Failed | Path:
    try:
        return Done(path, worker.answer())
    except HardbarsError as error:
        return Failed(path, str(error))
    except JobFault as fault:
        return Failed(path, f"Cannot process {path} ({fault}).")
    except JobDied:
        return path
