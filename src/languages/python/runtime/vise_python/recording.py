"""Collects what one test shows, and writes it to this process's log."""

import hashlib
import json
import os
import sys
import threading
from collections import Counter
from collections.abc import Callable

from .plan import plan
from .values import Value

#: Tells a process that a test has started it.
TEST_VARIABLE = "VISE_PYTHON_TEST"
#: What a loop shows after so many turns is only hashed.
MOST_OF_ONE_NAME = 200


class Recorder:
    def __init__(self) -> None:
        #: The witnesses since the last test began.
        self.ran: set[str] = set()
        self.step: dict[str, str | int] = {"line": 1, "code": ""}
        self.is_on = False
        self._observations: list[dict[str, object]] = []
        self._counts: Counter[tuple[str, str]] = Counter()
        self._rests: dict[tuple[str, str], str] = {}
        self._reading = threading.local()
        self._pid = os.getpid()

    def begin(self, line: int = 1) -> None:
        self.step = {"line": line, "code": ""}
        self._observations, self._counts, self._rests = [], Counter(), {}
        self.is_on = True

    def observe(self, boundary: str, name: str, read: Callable[[], Value]) -> None:
        # Reading a value may itself open a file or log.
        if not self.is_on or getattr(self._reading, "is_on", False):
            return
        self._reading.is_on = True
        try:
            value = read()
        finally:
            self._reading.is_on = False
        key = (boundary, name)
        self._counts[key] += 1
        if self._counts[key] > MOST_OF_ONE_NAME:
            self._rests[key] = _digest(json.dumps([self._rests.get(key), value]))
        else:
            self._observations.append({"boundary": boundary, "name": name, "step": self.step, "value": value})

    def end(self, entry: dict[str, object]) -> None:
        for (boundary, name), digest in list(self._rests.items()):
            self._observations.append(
                {"boundary": boundary, "name": f"{name}, later", "step": self.step, "value": digest}
            )
        self.is_on = False
        digest = _digest(json.dumps([(each["name"], each["value"]) for each in self._observations]))
        self.write({**entry, "digest": digest, "ran": self.take_witnesses()}, json.dumps(self._observations))

    def end_part_of(self, test: str) -> None:
        self.end({"partOf": test, "child": " ".join(sys.orig_argv[1:])})

    def take_witnesses(self) -> list[str]:
        ran = list(self.ran)
        self.ran.clear()
        return ran

    def write(self, entry: object, observations: str = "", suffix: str = ".log") -> None:
        # A forked process would say it all again.
        if os.getpid() != self._pid:
            return
        # A test may have replaced `open`.
        file = _open(f"{plan['logs']}/{self._pid}{suffix}", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        _write(file, f"{json.dumps(entry)}{observations and chr(9)}{observations}\n".encode())
        _close(file)


_open, _write, _close = os.open, os.write, os.close


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


recorder = Recorder()
