"""A function in a process of its own, which can be killed at any moment.

This is for code that holds the GIL, may crash or hang, or cannot be interrupted. The process
ends with its parent.
"""

import faulthandler
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from types import GeneratorType, ModuleType
from typing import Any

from core.support.cancellation import POLL_SECONDS, check_cancelled
from core.support.errors import HardbarsError
from core.support.garbage import collect_garbage_seldom

_starting = threading.Lock()


class JobDied(Exception):
    """The process crashed, or was killed."""


class JobTimedOut(JobDied):
    """The process went for longer than its patience without an answer."""


class JobFault(Exception):
    """The function raised something other than a HardbarsError. The process lives on."""


class _Message(Enum):
    ANSWER = auto()
    FINISHED = auto()
    FAILED = auto()


class Job:
    """The process starts at once, and waits to be asked. Any thread may kill it.

    `function` is a function of an importable module, or a `functools.partial` of one. It is called
    with `inherited` and then the arguments of `ask`. `inherited` is for queues, which can be handed
    over only as a process starts. A `quiet` job's output goes nowhere.
    """

    def __init__(
        self,
        function: Callable[..., object],
        *inherited: object,
        patience_seconds: float | None = None,
        quiet: bool = False,
    ) -> None:
        forks = _can_fork()
        context: Any = multiprocessing.get_context("fork" if forks else "spawn")
        self.pipe, far_end = context.Pipe()
        self._patience_seconds = patience_seconds
        self._heard_at = time.monotonic()
        self._lock = threading.Lock()
        arguments = (far_end, pickle.dumps(function), inherited, patience_seconds, quiet)
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        with far_end, nullcontext() if forks else _main_hidden():
            self._process.start()

    @property
    def is_alive(self) -> bool:
        with self._lock:
            return bool(self._process.is_alive())

    def ask(self, *arguments: object) -> None:
        """Have the function called. This does not wait, even for the process to start."""
        self._heard_at = time.monotonic()
        threading.Thread(target=self._send, args=(pickle.dumps(arguments),), daemon=True).start()

    def answers(self) -> Iterator[Any]:
        """What the function yields, or else what it returns. Cancelling kills the process."""
        while True:
            kind, value = self._receive()
            if kind is _Message.FAILED:
                raise value
            if kind is _Message.FINISHED:
                return
            yield value

    def answer(self) -> Any:
        (value,) = self.answers()
        return value

    def kill(self) -> None:
        with self._lock:
            self._process.kill()
            self._process.join()

    def _send(self, data: bytes) -> None:
        with suppress(OSError):  # a dead process shows as the end of its pipe
            self.pipe.send_bytes(data)

    def _receive(self) -> tuple[_Message, Any]:
        try:
            while not self.pipe.poll(POLL_SECONDS):
                check_cancelled()
            message: tuple[_Message, Any] = self.pipe.recv()
        except (EOFError, OSError):
            self.kill()
            silence = time.monotonic() - self._heard_at
            is_late = self._patience_seconds is not None and silence >= self._patience_seconds
            raise (JobTimedOut if is_late else JobDied) from None
        except BaseException:  # cancelled or interrupted, with an answer still owed
            self.kill()
            raise
        self._heard_at = time.monotonic()
        return message


def _can_fork() -> bool:
    """Only a process that has barely begun: one thread, and no library that has state of its own.

    That spares the first engraver a second start of Python, which is a third of its time.
    """
    is_young = threading.active_count() == 1 and not {"numpy", "PySide6"} & sys.modules.keys()
    return sys.platform == "linux" and is_young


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


def _serve(
    pipe: Connection,
    pickled: bytes,
    inherited: tuple[object, ...],
    patience: float | None,
    quiet: bool,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to act on
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    multiprocessing.current_process().daemon = False  # so that it may start a job of its own
    # Jobs already fill the cores. This is why the function arrives pickled: NumPy reads the
    # setting as it is imported.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    collect_garbage_seldom()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2) if quiet else ():
        os.dup2(nowhere, stream)

    def renew_patience() -> None:
        # This watchdog needs no GIL, and also ends a hung job whose parent was killed.
        if patience is not None:
            faulthandler.dump_traceback_later(patience, exit=True, file=nowhere)

    function = None
    with suppress(EOFError, OSError):
        while True:
            request = pipe.recv_bytes()
            renew_patience()
            try:
                function = function or pickle.loads(pickled)
                result = function(*inherited, *pickle.loads(request))
                for answer in result if isinstance(result, GeneratorType) else [result]:
                    pipe.send((_Message.ANSWER, answer))
                    renew_patience()
                pipe.send((_Message.FINISHED, None))
            except HardbarsError as error:
                pipe.send((_Message.FAILED, error))
            except Exception as error:  # noqa: BLE001 - the edge of a worker
                pipe.send((_Message.FAILED, JobFault(f"{type(error).__name__}: {error}")))
            faulthandler.cancel_dump_traceback_later()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
