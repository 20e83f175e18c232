"""The pytest plugin: it chooses the tests that run, and makes each of them a scenario."""

import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from . import api, effects, pins
from .instrument_test import VARIATION
from .plan import in_project, plan, without_secrets
from .recording import TEST_VARIABLE, recorder
from .values import read

if TYPE_CHECKING:
    from pluggy import Result

#: A test that takes this long has probably waited for something.
TIMED_SECONDS = 0.2

_clock = time.perf_counter
_skipped = set(plan["skipped"])
#: For each test, which case of its function it is.
_cases: dict[pytest.Item, int] = {}
_failures: list[dict[str, object]] = []
_endings: set[str] = set()
_exit: list[int] = []


def pytest_configure() -> None:
    if plan["isObserved"]:
        effects.watch_mocks()


@pytest.hookimpl(tryfirst=True)
def pytest_ignore_collect(collection_path: Path) -> bool | None:
    return in_project(str(collection_path)) in _skipped or None


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, "Result[pytest.CollectReport]", None]:
    file = in_project(str(collector.path))
    is_module = isinstance(collector, pytest.Module) and not isinstance(collector, pytest.Package)
    if not (plan["isObserved"] and is_module and file):
        yield
        return
    recorder.write({"ran": recorder.take_witnesses(), "isLoading": True, "isInRunner": True})
    recorder.write({"started": {"id": file, "file": file, "line": 1, "title": "", "role": "loading"}})
    report = (yield).get_result()
    # What a module does as it loads is no part of any test, and shows in those that use it.
    recorder.write({"ran": recorder.take_witnesses(), "isLoading": True, "isInRunner": True})
    recorder.begin()
    recorder.end({"ended": file, "outcome": "fails" if report.failed else "passes", "isTimed": False, "draws": 0})


@pytest.hookimpl(hookwrapper=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> Iterator[None]:
    counts: Counter[str] = Counter()
    for item in items:
        function = item.nodeid.split("[")[0]
        _cases[item] = counts[function]
        counts[function] += 1
    # After `-k` and `-m`, which know nothing of variations.
    varied = [item for item in items if _title_of(item) in (plan["variations"] or {})]
    yield
    if plan["variations"] is not None:
        items[:] = varied
    elif plan["only"] is not None:
        only = set(plan["only"])
        items[:] = [item for item in items if _id_of(item) in only]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Iterator[None]:
    if not plan["isObserved"]:
        yield
        return
    identity, title = _id_of(item), _title_of(item)
    scenario = {"id": identity, "file": identity.split("::")[0], "line": (item.location[1] or 0) + 1, "title": title}
    recorder.write({"started": {**scenario, "role": "test"}})
    for collected in (_failures, _endings, api.parameters, api.calls):
        collected.clear()
    pins.reset(identity)
    recorder.ran.update(f"name:{name}" for name in _names_used_by(item))
    recorder.begin((item.location[1] or 0) + 1)
    began, threads = _clock(), threading.active_count()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(TEST_VARIABLE, identity)
        yield
    seconds = _clock() - began
    if "skipped" in _endings:
        recorder.ran.clear()
        recorder.write({"started": {**scenario, "role": "hook"}})
    home = {
        "id": identity,
        "file": in_project(str(item.config.rootpath / item.location[0])),
        "case": _cases.get(item, 0),
    }
    seen = {**home, "parameters": api.parameters, "calls": api.calls}
    if plan["side"] == "new" and plan["only"] is None and plan["variations"] is None:
        recorder.write(seen, suffix=".seen")
    recorder.end(
        {
            "ended": identity,
            "outcome": "does not end" if "late" in _endings else "fails" if _failures else "passes",
            **({"failure": _failures[0]} if _failures else {}),
            "milliseconds": 1000 * seconds,
            "isTimed": seconds > TIMED_SECONDS or threading.active_count() > threads,
            "draws": pins.draws(),
        }
    )


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_runtest_setup(item: pytest.Item) -> Iterator[None]:
    yield from _limit_time(item)


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_runtest_call(item: pytest.Item) -> Iterator[None]:
    yield from _limit_time(item)


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_runtest_teardown(item: pytest.Item) -> Iterator[None]:
    yield from _limit_time(item)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call: "pytest.CallInfo[None]") -> Generator[None, "Result[pytest.TestReport]", None]:
    report = (yield).get_result()
    if not plan["isObserved"]:
        return
    error = call.excinfo and call.excinfo.value
    if isinstance(error, api.OutOfTime):
        _endings.add("late")
    elif report.skipped and not hasattr(report, "wasxfail"):
        _endings.add("skipped")
    elif report.failed:
        message = f"{type(error).__name__}: {error}".removesuffix(": ") if error else str(report.longrepr)
        _failures.append({"message": without_secrets(message).split("\n")[0], "step": recorder.step})
    if error and not _endings and not isinstance(error, AssertionError):
        api.observe_error("the error that ends the test", error)
    if call.when != "call":
        return
    effects.observe_files()
    for name, text in (("stdout", report.capstdout), ("stderr", report.capstderr)):
        if text:
            recorder.observe("output", name, partial(read, text))


def pytest_unconfigure() -> None:
    if plan["isObserved"] and _exit:
        # vise ends the run once it reads this.
        sys.stdout.flush()
        recorder.write({"runnerExit": _exit[0]})


def pytest_sessionfinish(exitstatus: int) -> None:
    _exit.append(0 if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED else int(exitstatus))


def _id_of(item: pytest.Item) -> str:
    return f"{in_project(str(item.path))}::{item.nodeid.partition('::')[2]}"


def _title_of(item: pytest.Item) -> str:
    found = VARIATION.match(item.name.split("[")[0])
    title = f"vise variation {found[1]}." if found and int(found[2]) == _cases.get(item) else ""
    if plan["owners"].get(title) == _id_of(item).split("[")[0].rpartition("::")[0]:
        return title
    return item.nodeid.partition("::")[2].replace("::", " > ")


def _names_used_by(item: pytest.Item) -> set[str]:
    code = getattr(getattr(item, "function", None), "__code__", None)
    return set(getattr(code, "co_names", ())) & set(plan["names"])


def _limit_time(item: pytest.Item) -> Iterator[None]:
    """Only a test's own phases are limited. An interrupt anywhere else would end all of pytest."""

    def interrupt(*_: object) -> None:
        raise api.OutOfTime

    seconds = (plan["variations"] or {}).get(_title_of(item), 0) / 1000
    if seconds:
        signal.signal(signal.SIGALRM, interrupt)
        # It comes again, for code that catches everything.
        signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        if seconds:
            signal.setitimer(signal.ITIMER_REAL, 0)
