"""Times a fresh process as a user meets it, start-up included. It needs wait4, which Windows lacks."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a bare interpreter starts it.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silent), 0)
print(status, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""
_BYTECODE = tempfile.TemporaryDirectory()


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float  # with that of the processes that it started
    peak_mb: float  # of the largest of them


def cost(*arguments, folder=None, cache=None, prepare=None, runs=3):
    """The quickest of some runs of `python ARGUMENTS`, each with an empty cache unless one is given."""
    costs = []
    for _ in range(runs):
        if prepare:
            prepare()
        with tempfile.TemporaryDirectory() as empty_cache:
            environment = os.environ | {
                "SECTIONGATE_CACHE": str(cache or empty_cache),
                # An installed package has its bytecode, so nobody is timed compiling.
                "PYTHONDONTWRITEBYTECODE": "",
                "PYTHONPYCACHEPREFIX": str(Path(_BYTECODE.name)),
            }
            command = [sys.executable, "-ISc", _LAUNCHER, sys.executable, *map(str, arguments)]
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        status, *figures = done.stdout.split()
        if status != "0":
            raise SystemExit(f"python {' '.join(map(str, arguments))[:200]} failed:\n{done.stderr}")
        costs.append(Cost(*map(float, figures)))
    return min(costs)


def print_table(header, rows):
    """As Markdown, to go into the manual as it is."""
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
