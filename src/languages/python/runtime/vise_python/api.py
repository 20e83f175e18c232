"""What instrumented code calls."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from .plain_data import PlainData, plain_data_of
from .recording import recorder
from .values import is_opaque, read

Item = TypeVar("Item")

MOST_CALLS = 3


class OutOfTime(BaseException):
    """Ends a variation. The code under test catches it no sooner than an interrupt."""


ran = recorder.ran.add
_defaults: dict[str, object] = {}
#: For the running test: its parameters, and the first calls of each changed function, where those are plain data.
parameters: dict[str, PlainData] = {}
calls: dict[str, list[dict[str, PlainData]]] = {}


def default(witness: str, value: Item) -> Item:
    _defaults[witness] = value
    return value


def given(witness: str, value: object) -> None:
    if value is _defaults.get(witness):
        ran(witness)


def entered(module: str, name: str, arguments: dict[str, object]) -> None:
    known = calls.setdefault(f"{module} {name}", [])
    if len(known) < MOST_CALLS:
        known.append({key: plain_data_of(value) for key, value in arguments.items()})


def table(entries: dict[object, object], witnesses: dict[object, str]) -> dict[object, object]:
    """A dict that reports each entry that a test reads. What copies it as its module loads has used none."""

    def report(*keys: object) -> None:
        if recorder.is_on:
            recorder.ran.update(witnesses[key] for key in keys if key in witnesses)

    class Table(dict[object, object]):
        def __getitem__(self, key: object) -> object:
            report(key)
            return super().__getitem__(key)

        def __iter__(self) -> Iterator[object]:
            report(*witnesses)
            return super().__iter__()

        def __reduce__(self) -> tuple[object, ...]:
            return dict, (dict(self),)

    def reading(name: str) -> Callable[..., object]:
        def method(self: Table, *arguments: object) -> object:
            report(*(arguments[:1] or witnesses))
            return getattr(dict, name)(self, *arguments)

        return method

    for name in ("get", "items", "values", "copy"):
        setattr(Table, name, reading(name))
    Table.__name__ = "dict"
    return Table(entries)


def step(line: int, code: str) -> None:
    recorder.step = {"line": line, "code": code}


def result(name: str, value: Item) -> Item:
    recorder.observe("result", name, lambda: read(value))
    return value


def raised(name: str) -> None:
    observe_error(name, sys.exc_info()[1])


def ignore_failure() -> None:
    """For an assertion of a varied test. It is handling an error, which only the time limit may pass on."""
    error = sys.exc_info()[1]
    if isinstance(error, OutOfTime | KeyboardInterrupt):
        raise error
    if not isinstance(error, AssertionError) and type(error).__name__ != "Failed":
        observe_error(str(recorder.step["code"]), error)


def observe_error(name: str, error: BaseException | None) -> None:
    recorder.observe("result", name, lambda: {"kind": "throws", "fields": [["", read(error)]]})


def watched(name: str, function: Callable[..., Item]) -> Callable[..., Item]:
    """For a function that an assertion calls itself."""

    def call(*arguments: object, **options: object) -> Item:
        try:
            return result(name, function(*arguments, **options))
        except BaseException:
            raised(name)
            raise

    return call if callable(function) else function


def called(name: str, *arguments: object) -> None:
    recorder.observe("callback", name, lambda: read(list(arguments)))


def began(variables: dict[str, object]) -> None:
    parameters.update((name, plain_data_of(value)) for name, value in variables.items())


def state(variables: dict[str, object]) -> None:
    for name, value in list(variables.items()):
        members = getattr(value, "__dict__", {}).items() if name == "self" else [("", value)]
        for member, each in list(members):
            if not member.startswith("_") and not is_opaque(each):
                recorder.observe("state", f"{name}.{member}".rstrip("."), partial(read, each))
