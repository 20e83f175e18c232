"""What a test's code does to the outside: its logging, SQL, commands, requests, files, and calls of mocks."""

import contextlib
import functools
import logging
import os
import re
import sys
from collections.abc import Callable
from typing import cast

from .plan import in_project, plan
from .recording import recorder
from .values import read, without_circumstances

LARGEST_FILE = 1 << 20

_written: set[str] = set()
_watched = {os.path.basename(path) for path in plan["watched"]}


def watch() -> None:
    sys.addaudithook(_on_audit)
    _after(logging.Logger, "handle", _on_log)
    with contextlib.suppress(ImportError):
        import sqlite3

        for module in (sqlite3, sqlite3.dbapi2):
            _after(
                module,
                "connect",
                lambda connection, *_: _trace(cast(sqlite3.Connection, connection).set_trace_callback),
            )


def watch_mocks() -> None:
    from unittest import mock

    _after(mock.CallableMixin, "_increment_mock_call", _on_mock)


def observe_files() -> None:
    """As a test ends, the files that it wrote and left."""
    for path in sorted(_written):
        with contextlib.suppress(OSError):
            if os.path.isfile(path):
                recorder.observe("file", without_circumstances(path), functools.partial(_content_of, path))
    _written.clear()


def _content_of(path: str) -> str:
    with open(path, "rb") as file:
        return without_circumstances(file.read(LARGEST_FILE).decode(errors="backslashreplace"))


def _after(owner: object, name: str, listen: Callable[..., None]) -> None:
    """`listen` gets the result, and then the arguments."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapper(*arguments: object, **options: object) -> object:
        result = original(*arguments, **options)
        listen(result, arguments, options)
        return result

    setattr(owner, name, wrapper)


def _on_log(_: object, arguments: tuple[object, ...], __: object) -> None:
    record = arguments[-1]
    # A logger is named after its module, which a refactor may move.
    if isinstance(record, logging.LogRecord) and in_project(record.pathname):
        with contextlib.suppress(TypeError, ValueError):
            recorder.observe("output", "the log", lambda: read(f"{record.levelname} {record.getMessage()}"))


def _on_mock(_: object, arguments: tuple[object, ...], options: dict[str, object]) -> None:
    mock, *given = arguments
    name = getattr(mock, "_extract_mock_name", lambda: "mock")()
    recorder.observe("callback", name, lambda: read([*given, options] if options else given))


def _trace(set_callback: Callable[[Callable[[str], None]], None]) -> None:
    set_callback(lambda statement: recorder.observe("sql", "SQL", lambda: read(" ".join(statement.split()))))


def _on_audit(event: str, arguments: tuple[object, ...]) -> None:
    if event == "open" and isinstance(arguments[0], str | os.PathLike):
        _on_open(os.fsdecode(arguments[0]), cast(int, arguments[2]))
    elif event == "subprocess.Popen":
        recorder.observe("command", os.path.basename(str(arguments[0])), lambda: read(arguments[1]))
    elif event == "os.system":
        recorder.observe("command", "sh", lambda: read(arguments[0]))
    elif event == "http.client.send" and isinstance(arguments[1], bytes):
        text = re.sub(
            r"(?<=127\.0\.0\.1:)\d+|(?<=localhost:)\d+", "<port>", arguments[1].decode(errors="backslashreplace")
        )
        recorder.observe("request", "that was sent", lambda: read(text))


def _on_open(path: str, flags: int) -> None:
    if flags & (os.O_WRONLY | os.O_RDWR):
        if recorder.is_on and not path.startswith((plan["logs"], "/dev/")):
            _written.add(os.path.abspath(path))
    elif os.path.basename(path) in _watched:
        recorder.ran.add(f"read:{in_project(path)}")
