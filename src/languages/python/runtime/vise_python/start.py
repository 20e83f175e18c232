"""Prepares a process, before any of the project's code is imported."""

import ast
import atexit
import builtins
import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from types import CodeType

from . import api, effects, pins
from .counters import API, with_counters
from .instrument_test import instrumented
from .plan import in_project, plan
from .recording import TEST_VARIABLE, recorder
from .source import Source


def start() -> None:
    # An editable install names the user's tree, and would make both sides the same code.
    own = plan["userTop"]
    for at, folder in enumerate(sys.path):
        is_installed = any((folder + os.sep).startswith(each + os.sep) for each in plan["environment"])
        if (folder + os.sep).startswith(own + os.sep) and not is_installed:
            sys.path[at] = plan["top"] + folder[len(own) :]
    if not plan["isObserved"]:
        return
    setattr(builtins, API, api)
    _rewrite_imports()
    effects.watch()
    pins.install()
    parent = os.environ.get(TEST_VARIABLE)
    if parent:
        recorder.begin()
        atexit.register(recorder.end_part_of, parent)


def _rewrite_imports() -> None:
    compile_plainly = SourceFileLoader.get_code
    counted, of_tests = set(plan["counted"]), set(plan["ofTests"])

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = in_project(loader.path)
        if path not in counted and path not in of_tests:
            return compile_plainly(loader, name)
        text = decode_source(loader.get_data(loader.path))
        try:
            source = Source(text)
        except SyntaxError:
            return compile_plainly(loader, name)
        prefix = f"{plan['side']}:{path}#"
        tree = with_counters(source.tree, prefix, name) if path in counted else instrumented(source)
        return compile(ast.fix_missing_locations(tree), loader.path, "exec", dont_inherit=True)

    setattr(SourceFileLoader, "get_code", get_code)  # noqa: B010
