"""Runs the core's tests, the demo and `install` on Windows Python under Wine: `python -m tests.windows`.

It needs Debian as root, and micromamba. Further arguments go to pytest in place of the core's tests.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from tests.support import ROOT, SHARED

HOME = ROOT / ".toolchain" / "windows"
PYTHON = HOME / "python"
PACKAGES = PYTHON / "Lib" / "site-packages"
CORE_TESTS = [
    "checks",
    "contract",
    "gate",
    "geometry",
    "guard",
    "models",
    "reports",
    "samples",
    "sources",
    "sturdiness",
]
FOR_TESTS = (
    "colorama hypothesis jsonschema markdown-it-py opencv-python-headless pytest scipy xlsxwriter xlwt"
)
ENVIRONMENT = os.environ | {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDEBUG": "-all",
    # numpy crashes on Wine's own C runtime.
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;ucrtbase=n,b",
    "LC_ALL": "C.UTF-8",
}
# Wheels built from Rust import this one function, which Wine 8 lacks.
RANDOM_SOURCE = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport)
BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
"""


def call(*command, text="", cwd=ROOT):
    # Windows Python cannot start on Wine's handles for a closed input or a redirected file, so all are pipes.
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(list(map(str, command)), cwd=cwd, env=ENVIRONMENT, **streams) as process:
        process.stdin.write(text.encode())
        process.stdin.close()
        while chunk := process.stdout.read1():
            sys.stdout.buffer.write(chunk)
            sys.stdout.flush()
    if process.returncode:
        sys.exit(f"Exit {process.returncode} from: {' '.join(map(str, command))}")


def windows(*arguments, cwd=ROOT):
    call("wine", PYTHON / "python.exe", *arguments, cwd=cwd)


def set_up():
    compiler = "x86_64-w64-mingw32-gcc"
    if not (shutil.which("wine") and shutil.which(compiler)):
        call("apt-get", "update", "-qq")
        call(
            "apt-get",
            "install",
            "-yqq",
            "--no-install-recommends",
            "wine",
            "wine64",
            "gcc-mingw-w64-x86-64-win32",
        )
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--upgrade",
        "--no-compile",
        "--target",
        PACKAGES,
    ]
    ready = HOME / f"ready-{zlib.crc32(FOR_TESTS.encode() + (ROOT / 'pyproject.toml').read_bytes())}"
    if not ready.exists():
        shutil.rmtree(HOME, ignore_errors=True)
        call(
            "micromamba",
            "create",
            "-qy",
            "-p",
            PYTHON,
            "--platform",
            "win-64",
            "--override-channels",
            "-c",
            "conda-forge",
            "python=3.11",
        )
        for library in (PYTHON / "Library" / "bin").glob("*.dll"):
            shutil.copy(library, PYTHON)
        call(
            compiler,
            "-shared",
            "-xc",
            "-",
            "-o",
            PYTHON / "bcryptprimitives.dll",
            "-ladvapi32",
            text=RANDOM_SOURCE,
        )
        call(
            *pip,
            "--platform",
            "win_amd64",
            "--python-version",
            "3.11",
            "--only-binary=:all:",
            ROOT,
            *FOR_TESTS.split(),
        )
        call("wine", "wineboot", "-i")
        call("wine", "winecfg", "-v", "win10")
        ready.touch()
    call(*pip, "--no-deps", ROOT)


def main(pytest_arguments):
    set_up()
    with tempfile.TemporaryDirectory(prefix="터널 ") as folder:
        windows("-m", "sectiongate", "demo", "--out", "made", cwd=folder)
        windows("-m", "sectiongate", "approve", "made/sound", "--by", "Checker", cwd=folder)
        print("Verifying on Linux what was checked and approved on Windows.", flush=True)
        call(sys.executable, "-m", "sectiongate", "verify", "made/sound", "--approved", cwd=folder)
        if (SHARED / "example").is_dir():
            shutil.copytree(SHARED / "example", Path(folder, "example"))
            windows("-m", "sectiongate", "check", "example", cwd=folder)
            call(sys.executable, "-m", "sectiongate", "verify", "example", cwd=folder)
        for host in ("dynamo", "revit"):
            windows("-m", "sectiongate", "install", host, "--to", host, cwd=folder)
    windows(
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        *(pytest_arguments or [f"tests/{name}" for name in CORE_TESTS]),
    )


if __name__ == "__main__":
    main(sys.argv[1:])
