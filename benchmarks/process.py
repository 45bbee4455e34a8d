"""Whole-process time and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

WORK = Path(os.environ.get("GISTMAP_BENCHMARK_DIR", Path(__file__).parent / ".work"))
GISTMAP = [sys.executable, "-m", "gistmap"]

# Linux carries a parent's peak memory into its child, so a small go-between does the waiting.
_WAITER = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[2:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
open(sys.argv[1], "w").write(f"{used.ru_maxrss} {used.ru_utime + used.ru_stime}")
sys.exit(code)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float
    cpu_seconds: float
    """Summed over the cores. On a busy machine it is steadier than `seconds`."""


def measure(command: Sequence[object]) -> Cost:
    """Run a command to its end. The peak is that of its largest process."""
    with tempfile.TemporaryDirectory() as folder:
        peak = Path(folder) / "peak"
        words = [sys.executable, "-S", "-c", _WAITER, str(peak), *map(str, command)]
        started = time.perf_counter()
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - started
        if done.returncode:
            raise RuntimeError(f"{words[5:]} failed:\n{done.stderr[-2000:]}")
        per_mb = 2**20 if sys.platform == "darwin" else 2**10
        largest, cpu_seconds = map(float, peak.read_text().split())
        return Cost(seconds, largest / per_mb, cpu_seconds)
