"""A value that can be written as a literal, with the parts of it that a search can vary."""

import math
from collections.abc import Iterator
from typing import TypedDict

from .plan import without_secrets

MOST_PARTS = 60
LONGEST = 2000


class Leaf(TypedDict):
    #: Where it stands in the literal.
    start: int
    end: int
    value: str | float | bool | None
    isFloat: bool
    labels: list[str]


class Written(TypedDict):
    code: str
    leaves: list[Leaf]


PlainData = Written | None


def plain_data_of(value: object) -> PlainData:
    """None for anything else, for what is too large to read in a test, and for what holds a secret."""
    written = Written(code="", leaves=[])
    try:
        for count, (text, leaf, label) in enumerate(_pieces(value, "")):
            if count > 3 * MOST_PARTS or len(written["code"]) + len(text) > LONGEST:
                return None
            start = len(written["code"])
            if label is not None and (leaf is None or isinstance(leaf, str | int | float)):
                own = Leaf(start=start, end=start + len(text), value=leaf, isFloat=type(leaf) is float, labels=[label])
                written["leaves"].append(own)
            written["code"] += text
    except ValueError:
        return None
    return written if without_secrets(written["code"]) == written["code"] else None


def _pieces(value: object, label: str) -> Iterator[tuple[str, object, str | None]]:
    """Each with its text, and for a leaf its value and the key that it stands under."""
    if type(value) is dict:
        yield "{", None, None
        for at, (key, item) in enumerate(value.items()):
            yield ", " * bool(at) + "".join(text for text, _, _ in _pieces(key, "")) + ": ", None, None
            yield from _pieces(item, str(key))
        yield "}", None, None
    elif type(value) is list or type(value) is tuple:
        yield "[" if type(value) is list else "(", None, None
        for at, item in enumerate(value):
            yield ", " * bool(at), None, None
            yield from _pieces(item, label)
        yield "]" if type(value) is list else ",)" if len(value) == 1 else ")", None, None
    elif type(value) in (str, bytes, bool, type(None)) or (type(value) in (int, float) and _is_small(value)):
        # In ASCII, offsets are the same in every unit.
        yield ascii(value), value, label
    else:
        raise ValueError("no literal")


def _is_small(number: object) -> bool:
    return isinstance(number, int | float) and abs(number) < 2**53 and math.isfinite(number)
