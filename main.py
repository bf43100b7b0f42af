"""Reads the command line, then opens the window or runs a command."""

import argparse
import importlib
import io
import os
import signal
import sys

from core.support.errors import HardbarsError
from core.support.garbage import collect_garbage_seldom

COMMANDS = {
    "analyze": ("core.cli.analyze", "report levels and hard passages"),
    "export": ("gui.cli.export", "write an annotated PDF or a practice sheet"),
    "render": ("core.cli.render", "write a passage as WAV or MIDI"),
    "finger": ("gui.cli.finger", "write a score with suggested fingering"),
    "simplify": ("gui.cli.simplify", "write an easier version of a score"),
    "convert": ("core.cli.convert", "write a score as MusicXML"),
    "features": ("core.cli.features", "write a table of descriptive features"),
    "classify": ("core.cli.classify", "test how well feature sets predict labels"),
    "train": ("core.cli.train", "fit the difficulty, tempo and fingering models"),
    "evaluate": ("core.cli.evaluate", "measure the models on held-out works"),
}


def main() -> int:
    # NumPy's thread pool costs more to start than it ever saves on tables of this size.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a title need not fit the terminal's encoding
    words = sys.argv[1:]
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        module, summary = COMMANDS[name]
        _unwind_when_terminated()
        parser = argparse.ArgumentParser(prog=f"hardbars {name}", description=summary)
    else:
        module = "gui.cli.window"
        listing = (f"  {name:10}{summary}" for name, (_, summary) in COMMANDS.items())
        parser = argparse.ArgumentParser(
            prog="hardbars",
            description="Shows pianists where a piece is hard, and why.",
            epilog="\n".join(["commands (each takes --help):", *listing]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    command = importlib.import_module(module)
    command.add_arguments(parser)
    try:
        return int(command.run(parser.parse_args(words)))
    except HardbarsError as error:
        print(error, file=sys.stderr)
        return 1
    except argparse.ArgumentError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _unwind_when_terminated() -> None:
    """So that a half-written file is removed, as it is after Ctrl+C."""
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))


if __name__ == "__main__":
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    sys.exit(main())
