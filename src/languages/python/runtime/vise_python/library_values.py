"""The objects of common libraries, which hide what they hold. They are known by name, so none is imported."""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import cast

Fields = list[tuple[str, object]]

#: These say when a response was made, or follow from its body.
PASSING_HEADERS = {"date", "content-length", "last-modified", "etag", "expires"}


def fields_of(value: object) -> Fields | None:
    kind: type = type(value)
    reader = _reader_of(kind)
    return reader(value) if reader else None


def _get(value: object, path: str) -> object:
    """A path such as `columns.tolist()`."""
    for name in path.split("."):
        value = operator.methodcaller(name[:-2])(value) if name.endswith("()") else getattr(value, name)
    return value


def _paths(*paths: str) -> Callable[[object], Fields]:
    return lambda value: [(f".{path}", _get(value, path)) for path in paths]


def _response(as_json: str, as_text: str, is_streamed: Callable[[object], object]) -> Callable[[object], Fields]:
    def read(response: object) -> Fields:
        headers = dict(cast(Iterable[tuple[str, str]], _get(response, "headers.items()")))
        kept = {name: text for name, text in sorted(headers.items()) if name.lower() not in PASSING_HEADERS}
        fields: Fields = [(".status_code", _get(response, "status_code")), (".headers", kept)]
        if is_streamed(response):
            return fields
        is_json = any(name.lower() == "content-type" and "json" in text for name, text in kept.items())
        for path in [*[as_json] * is_json, as_text]:
            try:
                return [*fields, (f".{path}", _get(response, path))]
            except (ValueError, AttributeError):
                continue
        return fields

    return read


def _frame(frame: object) -> Fields:
    columns = cast(Iterable[tuple[object, object]], _get(frame, "items()"))
    own = [
        (f"[{name!r}].{path}", _get(column, path)) for name, column in columns for path in ("dtype.name", "tolist()")
    ]
    return [*_paths("columns.tolist()", "index.tolist()")(frame), *own]


def _model(model: object) -> Fields:
    return [(f".{name}", item) for name, item in cast(Mapping[str, object], vars(model)).items()]


def _rows(rows: object) -> Fields:
    """Django runs a query only once it is read, and vise must not be the one that reads it."""
    return [("", _get(rows, "_result_cache"))]


READERS: dict[tuple[str, str], Callable[[object], Fields]] = {
    ("werkzeug", "Response"): _response(
        "json", "text", lambda each: _get(each, "is_streamed") and _get(each, "content_length") is None
    ),
    ("django", "HttpResponseBase"): _response("json()", "content.decode()", lambda each: _get(each, "streaming")),
    ("httpx", "Response"): _response("json()", "text", lambda each: not hasattr(each, "_content")),
    ("requests", "Response"): _response("json()", "text", lambda each: _get(each, "_content") is False),
    ("django", "QuerySet"): _rows,
    ("pydantic", "BaseModel"): _model,
    ("numpy", "ndarray"): _paths("dtype.name", "shape", "tolist()"),
    ("numpy", "generic"): _paths("dtype.name", "item()"),
    ("pandas", "DataFrame"): _frame,
    ("pandas", "Series"): _paths("name", "dtype.name", "index.tolist()", "tolist()"),
    ("pandas", "Index"): _paths("names", "tolist()"),
    ("pandas", "Timestamp"): _paths("isoformat()"),
    ("pandas", "Timedelta"): _paths("isoformat()"),
    ("click", "Result"): _paths("exit_code", "output", "exception"),
    ("typer", "Result"): _paths("exit_code", "output", "exception"),
    ("sqlalchemy", "Row"): _paths("_asdict()"),
    ("sqlite3", "Row"): lambda row: [("", list(cast(Iterable[object], row)))],
    ("subprocess", "CompletedProcess"): _paths("returncode", "stdout", "stderr"),
    ("argparse", "Namespace"): _model,
    ("_io", "StringIO"): _paths("getvalue()"),
    ("_io", "BytesIO"): _paths("getvalue()"),
    ("_pytest", "CaptureResult"): _paths("out", "err"),
    ("unittest", "NonCallableMock"): lambda _: [],
}


@cache
def _reader_of(kind: type) -> Callable[[object], Fields] | None:
    names = ((str(each.__module__).split(".")[0], each.__name__) for each in kind.__mro__)
    return next((READERS[name] for name in names if name in READERS), None)
