"""Set up `.venv` on first use, then run the example, the tests or the benchmark in it.

python3 dev.py example | test [PYTEST ARGUMENTS] | benchmark CORPUS_FOLDER
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXAMPLE = "gistmap cluster examples/hotel-reviews.csv --score rating --date date --group trip"
TASKS = {
    "example": (".", EXAMPLE),
    "test": (".[dev]", "pytest -q -n auto --dist loadfile"),
    "benchmark": (".[plot]", "benchmarks"),
}


def install(requirement: str) -> None:
    stamp = ROOT / ".venv" / f"installed{requirement}.toml"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv (first use only)", flush=True)
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", requirement], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("gistmap needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    needs, command = TASKS[sys.argv[1]]
    install(needs)
    sys.exit(subprocess.call([PYTHON, "-m", *command.split(), *sys.argv[2:]], cwd=ROOT))
