"""The .NET SDK and the Python 3.9 that the stand-in hosts run on.

`python -m tests.hosts.toolchain` installs both under .toolchain/ with micromamba. Without micromamba the
tests use the .NET SDK on PATH and this interpreter, and they are skipped where there is no SDK either.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock

FOLDER = Path(__file__).parents[2] / ".toolchain"
ENVIRONMENT = FOLDER / "env"

_DESCRIBE = """
import json, site, sys, sysconfig, pythonnet
from pathlib import Path
if sys.platform == "win32":
    library = Path(sys.base_prefix, "python%d%d.dll" % sys.version_info[:2])
else:
    library = Path(sysconfig.get_config_var("LIBDIR"), "libpython%d.%d.so" % sys.version_info[:2])
print(json.dumps([str(library), sys.base_prefix, str(Path(pythonnet.__file__).parents[1])]))
"""


class Python(NamedTuple):
    executable: Path
    library: Path  # what a C# host embeds
    home: Path
    packages: Path  # holds pythonnet

    @property
    def runtime_assembly(self):
        return self.packages / "pythonnet" / "runtime" / "Python.Runtime.dll"


def _installed():
    return any(ENVIRONMENT.glob("lib/python3.9/site-packages/pythonnet-*.dist-info"))


def install():
    """Says whether .toolchain/ is complete afterwards."""
    if not _installed() and sys.platform == "linux" and shutil.which("micromamba"):
        FOLDER.mkdir(exist_ok=True)
        with FileLock(FOLDER / "install.lock"):
            if not _installed():
                shutil.rmtree(ENVIRONMENT, ignore_errors=True)
                create = ["micromamba", "create", "-qy", "-p", ENVIRONMENT, "--override-channels"]
                _run([*create, "-c", "conda-forge", "dotnet-sdk=8", "python=3.9", "pip"])
                _run([ENVIRONMENT / "bin" / "python", "-m", "pip", "install", "-q", "pythonnet==3.0.5"])
    return _installed()


def _run(command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **options)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


@cache
def dotnet():
    """The `dotnet` program of an SDK. Skips the test where there is none."""
    found = shutil.which("dotnet", path=ENVIRONMENT / "lib" / "dotnet" if install() else None)
    if not found or not any(Path(found).resolve().parent.glob("sdk/*/Roslyn")):
        pytest.skip("the stand-in hosts need micromamba (Linux), or the .NET SDK 8 or later on PATH")
    return Path(found).resolve()


@cache
def python(oldest=True):
    """Python 3.9 with pythonnet 3.0.5; this interpreter if not `oldest`, or where 3.9 is not installed."""
    executable = ENVIRONMENT / "bin" / "python" if oldest and install() else Path(sys.executable)
    return Python(executable, *map(Path, json.loads(_run([executable, "-c", _DESCRIBE]))))


def environment():
    """Variables for a process that starts .NET, or in which `import clr` should load it."""
    return os.environ | {
        "DOTNET_ROOT": str(dotnet().parent),
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "PYTHONNET_RUNTIME": "coreclr",
    }


def _newest(pattern):
    return max(dotnet().parent.glob(pattern), key=lambda path: int(path.name.split(".")[0]))


def compile_csharp(name, sources, references=(), defines=(), program=False):
    """Builds `name`.dll, once for each content, in a folder that also holds its references."""
    framework = _newest("packs/Microsoft.NETCore.App.Ref/*")
    content = b"".join(Path(path).read_bytes() for path in (*sources, *references))
    key = hashlib.sha256(content + repr((defines, program, framework.name)).encode()).hexdigest()[:16]
    folder = FOLDER / "built" / f"{name}-{key}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            draft = folder.with_name(f"{folder.name}.draft")
            draft.mkdir(exist_ok=True)
            for reference in references:
                shutil.copy(reference, draft)
            runtime = {"name": "Microsoft.NETCore.App", "version": f"{framework.name.split('.')[0]}.0.0"}
            settings = json.dumps({"runtimeOptions": {"framework": runtime}})
            (draft / f"{name}.runtimeconfig.json").write_text(settings, encoding="utf-8")
            arguments = [
                f"-target:{'exe' if program else 'library'}",
                f'-out:"{draft / name}.dll"',
                *(f"-define:{symbol}" for symbol in defines),
                *(f'-r:"{path}"' for path in (*framework.glob("ref/*/*.dll"), *references)),
                *(f'"{path}"' for path in sources),
            ]
            # The references alone would overflow a Windows command line.
            (draft / "arguments").write_text("\n".join(arguments), encoding="utf-8")
            compiler = _newest("sdk/[0-9]*") / "Roslyn" / "bincore" / "csc.dll"
            options = ["-nologo", "-optimize", "-deterministic", f"@{draft / 'arguments'}"]
            _run([dotnet(), compiler, *options], env=environment())
            draft.rename(folder)
    return folder / f"{name}.dll"


if __name__ == "__main__":
    print(
        "The stand-in hosts will run on .NET 8 and Python 3.9."
        if install()
        else "No micromamba for Linux: the stand-in hosts will use the .NET SDK on PATH, or be skipped."
    )
