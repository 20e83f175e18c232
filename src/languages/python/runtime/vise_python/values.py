"""Reads any object as what a caller may rely on. The name of each field is the code that leads to it."""

import dataclasses
import datetime
import enum
import hashlib
import os
import re
import sys
import time
import types
from collections import deque
from collections.abc import Iterable, Mapping
from functools import cache

from .library_values import fields_of
from .plan import in_project, plan, without_secrets

Value = str | int | dict[str, object]

DEEPEST = 10
MOST_PARTS = 20_000
LONGEST_TEXT = 100_000
#: These modules' objects say all about themselves in their `repr`.
SELF_DESCRIBING = {"decimal", "fractions", "datetime", "uuid", "pathlib", "re", "ipaddress", "zoneinfo"}
#: Python's own words for a value of the wrong kind. They quote the program's names, which a refactor may change.
ENGINE_WORDS = re.compile(
    r"has no attribute|is not (callable|iterable|subscriptable|defined)|(positional|keyword) argument"
    r"|unsupported operand|not supported between|can only concatenate"
    r"|must be (str|int|a string|real)|has no len|unhashable|local variable"
    r"|object cannot be interpreted|expected (str|bytes)|indices must be|cannot unpack|does not support item"
)
WORDED_BY_PYTHON = "<in Python's own words>"

_MOMENT = re.compile(r"20\d\d-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?")
_TEMPORARY = os.environ.get("TMPDIR", "/tmp")
_now = time.time
#: When the process began. A moment since then is the clock's, and differs in every run.
_BEGAN = _now()


def read(value: object) -> Value:
    return _Reader().read(value, 0)


def is_opaque(value: object) -> bool:
    """Whether it is a function, a class or a module, none of which a test changes."""
    return isinstance(value, type | types.ModuleType | types.FunctionType | types.MethodType)


def without_circumstances(text: str) -> str:
    """Secrets, addresses, the present time, and the folders that only tell the sides apart."""
    plain = (
        _MOMENT.sub(_without_present, without_secrets(text))
        .replace(plan["top"], "<top>")
        .replace(os.path.dirname(plan["logs"]), "<vise>")
    )
    return re.sub(r"(?<= at )0x[0-9a-f]+|(?<=id=')\d{9,}", "<address>", plain.replace(_TEMPORARY, "/tmp"))


def _without_present(found: re.Match[str]) -> str:
    """Its form stays, since a caller may parse that."""
    try:
        moment = datetime.datetime.fromisoformat(found[0][:19]).timestamp()
    except ValueError:
        return found[0]
    return re.sub(r"\d", "0", found[0]) if _BEGAN - 1 <= moment <= _now() else found[0]


def _literal(text: str) -> Value:
    return {"literal": _short(without_circumstances(text))}


def _short(text: str) -> str:
    if len(text) <= LONGEST_TEXT:
        return text
    return f"{text[:LONGEST_TEXT]}… {hashlib.sha256(text.encode(errors='replace')).hexdigest()[:16]}"


class _Reader:
    def __init__(self) -> None:
        self._left = MOST_PARTS
        self._open: set[int] = set()

    def read(self, value: object, depth: int) -> Value:
        self._left -= 1
        if type(value) is str:
            return _short(without_circumstances(value))
        if type(value) is int and abs(value) < 2**53:
            return value
        if id(value) in self._open or depth > DEEPEST:
            return _literal("<…>")
        self._open.add(id(value))
        try:
            return self._read(value, depth)
        except Exception:  # noqa: BLE001
            return _literal(f"<{_kind_of(value)}>")
        finally:
            self._open.discard(id(value))

    def _read(self, value: object, depth: int) -> Value:
        # `isinstance` would ask a lazy object for its class, and so load it.
        kind, name = type(value), _kind_of(value)
        if issubclass(kind, enum.Enum):
            return _literal(f"{name}.{getattr(value, 'name', '')} = {getattr(value, 'value', '')!r}")
        if kind is datetime.datetime and isinstance(value, datetime.datetime) and _BEGAN <= value.timestamp() <= _now():
            return _literal(f"<now in {value.tzinfo}>")
        if kind is float and isinstance(value, float) and _BEGAN <= value <= _now():
            return _literal("<now>")
        library = fields_of(value)
        if library is not None:
            return self._record(name, library, depth)
        is_scalar = issubclass(kind, str | bytes | bytearray | int | float | complex | range | slice | type(None))
        if is_scalar or kind.__module__.split(".")[0] in SELF_DESCRIBING:
            return _literal(repr(value))
        if issubclass(kind, type):
            return _literal(f"<class {getattr(value, '__name__', '')}>")
        if issubclass(kind, types.FunctionType | types.MethodType):
            return _literal("<function>")
        if issubclass(kind, BaseException):
            is_engines = kind.__module__ == "builtins" and ENGINE_WORDS.search(str(value))
            own = [] if is_engines else _attributes_of(value)
            return self._record(name, [(".message", WORDED_BY_PYTHON if is_engines else str(value)), *own], depth)
        if issubclass(kind, tuple) and hasattr(value, "_fields"):
            return self._record(
                name, [(f".{field}", getattr(value, field)) for field in getattr(value, "_fields", ())], depth
            )
        is_standard = kind.__module__ in ("builtins", "collections")
        if (issubclass(kind, dict) or (is_standard and issubclass(kind, Mapping))) and isinstance(value, Mapping):
            pairs = dict.items(value) if isinstance(value, dict) else value.items()
            return self._record(
                "" if name == "dict" else name, [(f"[{_key(key)}]", item) for key, item in pairs], depth
            )
        is_view = is_standard and name in ("dict_keys", "dict_values", "dict_items")
        if (is_view or issubclass(kind, list | tuple | deque | set | frozenset)) and isinstance(value, Iterable):
            items = [self.read(item, depth + 1) if self._left > 0 else _brief(item) for item in value]
            ordered = sorted(items, key=str) if issubclass(kind, set | frozenset) else items
            return {"items": ordered} if kind is list else {"kind": name, "items": ordered}
        if dataclasses.is_dataclass(kind) or kind is types.SimpleNamespace or any(map(_is_own, kind.__mro__)):
            return {**self._record(name, _attributes_of(value) or _description_of(value), depth), "isUnordered": True}
        return _literal("<iterator>" if hasattr(kind, "__next__") else f"<{name}>")

    def _record(self, kind: str, fields: Iterable[tuple[str, object]], depth: int) -> dict[str, object]:
        own = [[name, self.read(item, depth + 1) if self._left > 0 else _brief(item)] for name, item in fields]
        return {"kind": kind, "fields": own} if kind else {"fields": own}


def _kind_of(value: object) -> str:
    """A private class may be renamed."""
    kind = type(value)
    return next(each.__name__ for each in kind.__mro__ if not each.__name__.startswith("_"))


@cache
def _is_own(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return file is not None and in_project(file) is not None


def _attributes_of(value: object) -> list[tuple[str, object]]:
    """Properties are left alone, since reading one may do anything."""
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ()) if hasattr(value, name)]
    pairs = [*getattr(value, "__dict__", {}).items(), *((name, getattr(value, name)) for name in slots)]
    cached = {name for name, _ in pairs if type(getattr(type(value), name, None)).__name__ == "cached_property"}
    return [(f".{name}", item) for name, item in pairs if not name.startswith("_") and name not in cached]


def _description_of(value: object) -> list[tuple[str, object]]:
    """For an object whose state is all private."""
    has_own = any("__repr__" in vars(kind) for kind in type(value).__mro__ if _is_own(kind))
    return [(".__repr__()", repr(value))] if has_own else []


def _key(key: object) -> str:
    is_plain = isinstance(key, str) and key.isprintable() and not re.search(r'["\\]', key)
    return without_circumstances(f'"{key}"' if is_plain else repr(key))


def _brief(value: object) -> Value:
    return _literal(repr(value) if type(value) in (str, int, float, bool) else f"<{_kind_of(value)}>")
