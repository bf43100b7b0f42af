import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every job is spawned")
@pytest.mark.parametrize(("first", "is_forked"), [("pass", True), ("import numpy", False)])
def test_only_a_young_process_is_forked(first, is_forked):
    script = f"""
{first}
import sys
from core.support.job import Job
usual = sys.getrecursionlimit()
sys.setrecursionlimit(usual + 1)
job = Job(sys.getrecursionlimit)
job.ask()
print(job.answer() > usual)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert printed.strip() == str(is_forked)
