"""Runs the benchmarks, each in a process of its own: `python -m tests.benchmarks [NAME...]`."""

import os
import pkgutil
import platform
import subprocess
import sys
from pathlib import Path

NAMES = sorted(
    {module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])} - {"__main__", "timing"}
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(NAMES)}.")
print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
failed = []
for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}\n", flush=True)
    if subprocess.call([sys.executable, "-m", f"tests.benchmarks.{name}"]):
        failed.append(name)
sys.exit(f"These failed: {', '.join(failed)}." if failed else 0)
