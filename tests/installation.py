"""Installs a wheel and the git URL into clean environments, and uses each as a newcomer would.

python -m tests.installation PYTHON...
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests.support import ROOT


def call(*command, cwd=None):
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def open_studio(sectiongate, folder):
    command = [sectiongate, "studio", "demo/sound", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as studio:
        try:
            address = next(found[0] for line in studio.stdout if (found := re.search(r"http://127\S+", line)))
            with build_opener(ProxyHandler({})).open(address, timeout=20) as page:
                assert b"sectiongate" in page.read()
        finally:
            studio.terminate()


def try_out(python, source):
    with tempfile.TemporaryDirectory() as folder:
        programs = Path(folder, "venv", "Scripts" if os.name == "nt" else "bin")
        call(python, "-m", "venv", programs.parent)
        call(programs / "python", "-m", "pip", "install", "--quiet", source)
        call(programs / "sectiongate", "demo", "--out", "demo", cwd=folder)
        open_studio(programs / "sectiongate", folder)
        for host, made in (("dynamo", "*.dyf"), ("revit", "*script.py")):
            call(programs / "sectiongate", "install", host, "--to", host, cwd=folder)
            assert any(Path(folder, host).rglob(made))


def main(pythons):
    with tempfile.TemporaryDirectory() as wheels:
        call(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", wheels, ROOT)
        for python in pythons:
            for source in (*Path(wheels).glob("*.whl"), f"git+{ROOT.as_uri()}"):
                try_out(python, source)
                print(f"{python}: the demo, the studio and both installs ran from {source}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or [sys.executable])
