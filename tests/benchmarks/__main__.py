"""Every speed benchmark, one after another. Run it on a machine that is otherwise idle.

xvfb-run -a -s "-screen 0 1280x720x24 -noreset" python -m tests.benchmarks [--musif VENV/bin/python]
"""

import subprocess
import sys

from tests.support import DATA, ROOT


def main():
    if not DATA.is_dir():
        sys.exit(f"The benchmarks need the research corpora in {DATA}.")
    runs = [["reading"], ["analysis"], ["commands"], ["tools"], ["window"], ["library"]]
    runs += [["playback"], ["fingering"], ["easier"], ["features", "--scaling"]]
    if sys.argv[1:]:
        runs.append(["features", *sys.argv[1:]])
    for name, *options in runs:
        print(f"\n== {name}", flush=True)
        command = [sys.executable, "-m", f"tests.benchmarks.{name}", *options]
        subprocess.run(command, cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
