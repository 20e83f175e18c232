"""Makes random numbers, UUIDs and temporary names the same on both sides, from the start of each test."""

import random
import tempfile
import uuid

from .plan import plan

_ids = random.Random()


def install() -> None:
    setattr(uuid, "uuid4", lambda: uuid.UUID(int=_ids.getrandbits(128), version=4))  # noqa: B010
    setattr(getattr(tempfile, "_RandomNameSequence"), "rng", property(lambda _: _ids))  # noqa: B009, B010
    reset("")


def reset(test: str) -> None:
    random.seed(f"{plan['seed']} {test}")
    _ids.seed(f"{plan['seed']} {test} ids")


def draws() -> int:
    """Equal on both sides where they drew the same numbers."""
    return hash((random.getstate()[1], _ids.getstate()[1])) % 2**31
