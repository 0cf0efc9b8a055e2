"""The command line as a process of its own, with an ordinary user's rights and a cap on memory and time."""

import ctypes
import os
import subprocess
import sys

CAP_SECONDS = 30
_DROP_CAPABILITY, _OVERRIDE_PERMISSIONS = 24, (1, 2)


def sectiongate(folder, *arguments, console="utf-8", cap_mb=1024, cache=None):
    """The exit code and all that was printed. On Windows only the time limit holds."""

    def restrict():
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (cap_mb * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS,) * 2)
        # Root could write into a read-only folder.
        for capability in _OVERRIDE_PERMISSIONS if os.geteuid() == 0 else ():
            ctypes.CDLL(None).prctl(_DROP_CAPABILITY, capability, 0, 0, 0)

    settings = {"PYTHONIOENCODING": console, "PYTHONUTF8": "0", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-m", "sectiongate", *map(str, arguments)],
        cwd=folder,
        env=os.environ | settings | ({"SECTIONGATE_CACHE": str(cache)} if cache else {}),
        capture_output=True,
        timeout=6 * CAP_SECONDS,
        preexec_fn=restrict if sys.platform == "linux" else None,
    )
    said = (done.stdout + done.stderr).decode(console)
    assert "Traceback" not in said, said
    return done.returncode, said


def refusal(folder, *arguments, **options):
    code, said = sectiongate(folder, *arguments, **options)
    assert code == 2, said
    return said
