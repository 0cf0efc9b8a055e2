"""Sets up .venv on first use, then runs the tests or any sectiongate command. Needs only Python 3.11.

python run.py demo
python run.py test [pytest's arguments]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments: str, cwd: "Path | None" = None) -> None:
    if status := subprocess.call([PYTHON, *arguments], cwd=cwd):
        sys.exit(status)


def set_up(extra: str) -> None:
    stamp = VENV / f"installed{extra}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return
    print(f"Setting up {VENV} ...", flush=True)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    python("-m", "pip", "install", "--quiet", "--editable", f".{extra}", cwd=ROOT)
    stamp.write_text(wanted, encoding="ascii")


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("sectiongate needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        set_up("[dev]")
        python("-m", "tests.hosts.toolchain", cwd=ROOT)
        python("-m", "tests.browser", cwd=ROOT)
        python("-m", "pytest", "--numprocesses=auto", "--dist=loadfile", *arguments[1:], cwd=ROOT)
    else:
        set_up("")
        python("-m", "sectiongate", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
