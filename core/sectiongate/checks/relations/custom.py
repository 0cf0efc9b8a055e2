"""Users' own checks in Python. Only a real answer can pass."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from math import isfinite
from numbers import Real
from pathlib import Path
from traceback import extract_tb
from typing import TypeGuard

import numpy as np

from sectiongate.checks.relations.linework import Found
from sectiongate.checks.relations.scenes import Scene
from sectiongate.contract.relations import Relation
from sectiongate.contract.schema import Gate
from sectiongate.files import read_bytes
from sectiongate.models.worker import loaded

CustomCheck = Callable[[Scene, float], tuple[Found]]


@contextmanager
def custom_check(gate: Gate, terms: Relation) -> Iterator[CustomCheck]:
    path = gate.file(terms.python_file)
    read_bytes(path)  # A file that is not there is a mistake in the contract, and so a GateError.
    # Standard output may be carrying JSON to a host.
    with redirect_stdout(sys.stderr), ExitStack() as stack:
        try:
            function = stack.enter_context(loaded(path, str(terms.python).rpartition(":")[2]))
        except (Exception, SystemExit) as error:
            failure = _raised(error, path)
            yield lambda _scene, _figure: (failure,)
            return

        names, wants_number = (str(terms.part), *terms.others), terms.figure is not None

        def run(scene: Scene, _figure: float) -> tuple[Found]:
            parts = {name: scene.parts[name] for name in names if name not in scene.absent}
            try:
                return (_understood(function(parts, scene.parameters()), wants_number),)
            except (Exception, SystemExit) as error:
                return (_raised(error, path),)

        yield run


def _broken(note: str) -> Found:
    return Found(None, note=note, code="CUSTOM_CHECK_BROKEN")


def _raised(error: BaseException, path: Path) -> Found:
    lines = [step.lineno for step in extract_tb(error.__traceback__) if step.filename == str(path)]
    place = f"{path.name}, line {lines[-1]}" if lines else path.name
    return _broken(f"{place} raised {type(error).__name__}: {str(error)[:200]}")


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, Real) and not isinstance(value, bool) and isfinite(value)


def _understood(result: object, wants_number: bool) -> Found:
    at = None
    match result:
        case (answer, (x, y)) if _is_number(x) and _is_number(y):
            result, at = answer, complex(x, y)
    if _is_number(result) if wants_number else isinstance(result, bool | np.bool_):
        return Found(float(result), at)  # type: ignore[arg-type]
    # The text of another kind of object may hold a memory address, which would differ on a replay.
    shown = str(result) if result is None or isinstance(result, Real) else f"a {type(result).__name__}"
    if wants_number:
        return _broken(f"It returned {shown}, and must return a finite number.")
    return _broken(f"It returned {shown}, and must return True or False. For a number, state its limit.")
