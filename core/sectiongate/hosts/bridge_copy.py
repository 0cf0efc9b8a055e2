"""The copy of the bridge that each installed adapter carries."""

import sys
from pathlib import Path

from sectiongate.files import read_bytes


def bridge_files() -> dict[str, bytes]:
    """By path from the adapter's library folder. The copy starts the Python that is running now."""
    folder = Path(__file__).parents[2] / "sectiongate_bridge"
    files = {path.name: read_bytes(path) for path in sorted(folder.glob("*.py"))}
    files["core_python.txt"] = sys.executable.encode()
    return {f"{folder.name}/{name}": content for name, content in files.items()}
