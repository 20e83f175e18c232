"""What vise asks of this run."""

import json
import os
from typing import TypedDict

VARIABLE = "VISE_PYTHON_PLAN"
#: Each form of a secret, with what stands for it. The plan is a file that is kept, so these are not in it.
_MASKS: list[list[str]] = json.loads(os.environ.get("VISE_PYTHON_MASKS", "[]"))


class Plan(TypedDict):
    side: str
    #: Git's top level as the tests see it, and the user's own. All other paths are from there.
    top: str
    userTop: str
    #: The folders of installed packages, which may lie inside the project.
    environment: list[str]
    logs: str
    isObserved: bool
    #: Test files that do not run this time.
    skipped: list[str]
    only: list[str] | None
    #: The time limit of each variation in milliseconds, by its title.
    variations: dict[str, int] | None
    #: For each, the file and class of its test. Other classes may inherit that test too.
    owners: dict[str, str]
    seed: int
    counted: list[str]
    ofTests: list[str]
    #: Data files whose reading is reported, and names whose use by a test is.
    watched: list[str]
    names: list[str]


with open(os.environ[VARIABLE], encoding="utf-8") as _file:
    plan: Plan = json.load(_file)


def without_secrets(text: str) -> str:
    for secret, mask in _MASKS:
        text = text.replace(secret, mask)
    return text


def in_project(path: str) -> str | None:
    """The path from the top level, where it is one of the project's own files."""
    real = os.path.realpath(path)
    is_installed = any(real.startswith(folder + os.sep) for folder in plan["environment"])
    return real[len(plan["top"]) + 1 :] if real.startswith(plan["top"] + os.sep) and not is_installed else None
