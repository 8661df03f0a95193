"""libergo, through ctypes. core/bind/bind.h documents each call."""

import ctypes
import functools
import json
import os
import shutil
from ctypes import c_char_p, c_float, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from ergo_train.errors import UserError


class _Error(ctypes.Structure):
    _fields_ = (
        ("status", c_int),
        ("pointer", ctypes.c_char * 96),
        ("message", ctypes.c_char * 640),
    )


_CURE = (
    "install ergo (`make install` in its source, or its Debian package) with `ergo` on PATH, "
    "or set ERGO_LIBRARY to a libergo.so"
)


def _library_path() -> Path:
    """ERGO_LIBRARY, else this checkout's build, else the one beside the `ergo` that is on PATH."""
    if named := os.environ.get("ERGO_LIBRARY"):
        return Path(named)
    folders = [Path(__file__).parents[2] / "build"]
    if program := shutil.which("ergo"):
        folders.append(Path(program).resolve().parent)
    for folder in folders:
        if (path := folder / "libergo.so").is_file():
            return path
    raise UserError(f"cannot find libergo; {_CURE}")


def shipped_model(name: str) -> Path:
    """The folder of a model that came with libergo: installed beside it, or in its checkout."""
    library = _library_path().resolve()
    for place in (
        library.parent / "../../share/ergo",
        *library.parents[1:3],
        Path(__file__).parents[2],
    ):
        if (folder := place / "models" / name).is_dir():
            return folder.resolve()
    raise UserError(f"cannot find the shipped {name} near {library}; name one with --start-from")


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(_library_path()))
    except OSError as error:
        raise UserError(f"cannot load libergo ({error}); {_CURE}") from error


def function(name: str) -> Any:
    """libergo's ergo_<name>."""
    library = _library()
    try:
        return getattr(library, f"ergo_{name}")
    except AttributeError as error:
        raise UserError(f"{error}; install ergo and ergo-train from one version") from error


def call(name: str, *arguments: object) -> Any:
    """Call ergo_bind_<name> and decode its reply. Strings, lists and dicts go as text."""

    def convert(value: object) -> object:
        if isinstance(value, dict | list):
            value = json.dumps(value)
        return c_char_p(value.encode()) if isinstance(value, str) else value

    bound = function(f"bind_{name}")
    bound.restype = c_void_p
    address = bound(*map(convert, arguments))
    if not address:
        raise MemoryError(name)
    reply = json.loads(ctypes.string_at(address))
    _library().ergo_bind_release(c_void_p(address))
    if isinstance(reply, dict) and "error" in reply:
        raise UserError(reply["error"])
    return reply


def release(kind: str, pointer: c_void_p) -> None:
    function(f"{kind}_free")(pointer)


class Handle:
    """An object that libergo loads from a file with ergo_<kind>_load and frees with _free."""

    def __init__(self, kind: str, path: Path) -> None:
        self.pointer = c_void_p()
        error = _Error()
        load = function(f"{kind}_load")
        self._free = function(f"{kind}_free")
        if load(os.fsencode(path), ctypes.byref(self.pointer), ctypes.byref(error)):
            raise UserError(error.message.decode())

    def __del__(self) -> None:
        if self.pointer:
            self._free(self.pointer)


class Tokenizer(Handle):
    def __init__(self, path: Path) -> None:
        super().__init__("tokenizer", path)

    def encode(self, text: str) -> list[int]:
        ids: list[int] = call("tokenize", self.pointer, text)
        return ids

    def choice_layout(self, row: dict[str, Any], max_tokens: int, delta: float) -> dict[str, Any]:
        layout: dict[str, Any] = call(
            "choice_layout", self.pointer, row, c_size_t(max_tokens), c_float(delta)
        )
        return layout
