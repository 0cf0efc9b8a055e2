"""Runs a user's `build` function in a process of its own.

It is started by its path and imports nothing of the gate, so it starts quickly. It reads one JSON request
a line, and answers each with a line that says how it went and how many bytes of packed snapshot follow.
"""

import json
import os
import site
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import msgspec

_LIBRARIES = tuple(
    os.path.normcase(Path(str(folder))) + os.sep
    for folder in (
        Path(os.__file__).parent,
        Path(__file__).parents[1],
        *(folder for folder in site.getsitepackages() if folder not in (sys.prefix, sys.exec_prefix)),
        site.getusersitepackages(),
    )
)


class Parameters(dict[str, Any]):
    """What `build` is given: one frame's values, with its name and station."""

    frame: str
    station: float | None


def _is_users(path: str) -> bool:
    return not os.path.normcase(path).startswith(_LIBRARIES)


@contextmanager
def loaded(path: Path, name: str) -> Iterator[Callable[..., Any]]:
    """The function `name` of a user's file, which may import the files beside it."""
    get_code, search_path, before = SourceFileLoader.get_code, sys.path[:], set(sys.modules)

    def from_source(loader: SourceFileLoader, fullname: str) -> CodeType | None:
        # Cached bytecode is trusted on size and whole seconds, so a quick edit would go unseen.
        if _is_users(loader.path):
            return compile(Path(loader.path).read_bytes(), loader.path, "exec", dont_inherit=True)
        return get_code(loader, fullname)

    SourceFileLoader.get_code = from_source  # type: ignore[method-assign, assignment]
    sys.path.insert(0, str(path.parent))
    try:
        # A file called json.py must not take the place of the module of that name.
        module = ModuleType(f"_user_{path.stem}" if path.stem in sys.modules else path.stem)
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), module.__dict__)
        if not callable(function := getattr(module, name, None)):
            raise LookupError(f'{path.name} has no function "{name}".')
        yield function
    finally:
        SourceFileLoader.get_code = get_code  # type: ignore[method-assign]
        sys.path[:] = search_path
        for added in set(sys.modules) - before:
            if (file := getattr(sys.modules[added], "__file__", None)) and _is_users(file):
                del sys.modules[added]


def _plain(value: Any) -> Any:
    """Arrays, generators and foreign types of number or text as plain data."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, str):
        return str.__str__(value)
    if hasattr(value, "__iter__"):
        return list(value)
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"the function returned a {type(value).__name__}. Give each curve as [x, y] points.")


_pack = msgspec.msgpack.Encoder(enc_hook=_plain, decimal_format="number").encode


def _frame(build: Callable[..., Any], name: str, station: float | None, values: Any) -> msgspec.Raw:
    parameters = Parameters(values)
    parameters.frame, parameters.station = name, station
    parts = build(parameters)
    if not isinstance(parts, Mapping) or not all(isinstance(part, str) for part in parts):
        raise TypeError(f"the function must return {{part name: curves}}, and returned {parts!r:.80}.")
    # Packed at once, since the model may reuse its lists for the next frame.
    return msgspec.Raw(_pack({"station": station, "parts": parts}))


def _describe(error: BaseException, frame: str) -> str:
    import traceback

    trace = traceback.extract_tb(error.__traceback__)
    places = [
        f"{Path(step.filename).name}, line {step.lineno}: {step.line}"
        for step in trace
        if _is_users(step.filename) and not step.filename.startswith("<")
    ]
    said = "".join(traceback.format_exception_only(error)).strip()
    return "\n".join([*places[-5:], said + (f" (in the frame {frame})" if frame else "")])


def _serve(path: Path, name: str) -> None:
    # The model's prints and input() must not reach the pipes.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    read: set[str] = set()
    written: set[str] = set()

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | Path):
            file = os.path.abspath(arguments[0])  # noqa: PTH100 (resolve() would follow links)
            if _is_users(file):
                (written if arguments[2] & (os.O_WRONLY | os.O_RDWR) else read).add(file)

    def answer(frames: dict[str, msgspec.Raw], error: str = "") -> None:
        snapshot = _pack({"units": "mm", "frames": frames})
        status = {"read": [*read], "written": [*written], "error": error, "bytes": len(snapshot)}
        answers.writelines([json.dumps(status).encode(), b"\n", snapshot])
        answers.flush()

    sys.addaudithook(watch)
    # As if it had been started by hand: no arguments, and its numbers.py is not the one that msgspec loaded.
    sys.argv = [str(path)]
    for sibling in set(path.parent.glob("*.py")) - {path, path.with_name("__main__.py")}:
        sys.modules.pop(sibling.stem, None)
    try:
        with loaded(path, name) as build:
            for line in requests:
                frames, frame = {}, ""
                try:
                    for frame, station, values in msgspec.json.decode(line):
                        frames[frame] = _frame(build, frame, station, values)
                except BaseException as error:  # sys.exit(0) is a crash too
                    answer({}, _describe(error, frame))
                else:
                    answer(frames)
    except BaseException as error:
        for _ in requests:
            answer({}, _describe(error, ""))


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), sys.argv[2])
