"""A test as a person would write it for one difference: the steps that lead to it, and what the old side gave."""

import ast
import re
import textwrap

from .instrument_test import is_observed
from .outline_of_tests import functions_of_tests, steps_of
from .source import Function, Source, expects_error, is_assertion, names_in


def drafts_of(
    text: str,
    name: str,
    title: str,
    boundary: str,
    observed: str,
    expectations: list[dict[str, str]],
    parameters: dict[str, str],
) -> list[str]:
    """`text` has the test as it was varied, under `name`. The likeliest draft comes first."""
    source = Source(text)
    test = next(each for each in functions_of_tests(source.tree) if each.name == name)
    steps = steps_of(test)
    numbered = re.fullmatch(r"(.*) \((\d+)\)", observed, re.DOTALL)
    code, count = (numbered[1], int(numbered[2])) if numbered else (observed, 1)
    found = [
        (at, node)
        for at, step in enumerate(steps)
        for node in ast.walk(step)
        if isinstance(node, ast.expr | ast.stmt) and not isinstance(node, ast.Expr) and source.code(node) == code
    ][count - 1 :]

    def checks(subject: str) -> list[str]:
        return [_check(subject, each["path"], each["value"]) for each in expectations]

    endings: list[tuple[int, list[str]]] = []
    if boundary == "outcome":
        endings.append((len(steps), []))
    elif boundary == "state":
        endings.append((len(steps), checks(observed)))
    elif boundary == "result" and found:
        at, node = found[0]
        value = source.text(node) if isinstance(node, ast.stmt) else f"result = {_on_one_line(source, node)}"
        caught = ["try:", f"    {value}", "except Exception as error:", "    result = error"]
        plain, failing = [value, *checks("result")], ["result = None", *caught, *checks("result")]
        endings += [(at, lines) for lines in ([failing] if expects_error(steps[at]) else [plain, failing])]
    if not expectations and boundary != "outcome":
        return []
    return [_function(source, test, title, parameters, steps[:at], lines) for at, lines in endings]


def _check(subject: str, path: str, value: str) -> str:
    actual = f"str({subject}{path[: -len('.message')]})" if path.endswith(".message") else subject + path
    if path.endswith(".length"):
        actual = f"len({subject}{path[: -len('.length')]})"
    return f"assert {actual} {'is' if value in ('None', 'True', 'False') else '=='} {value}"


def _function(
    source: Source, test: Function, title: str, parameters: dict[str, str], steps: list[ast.stmt], ending: list[str]
) -> str:
    """A case of a table becomes a test of its own, with its values written out."""
    tables = [each for each in test.decorator_list if names_in(each)[-1] == "parametrize"]
    tabled = {
        name for each in tables if isinstance(each, ast.Call) for name in re.findall(r"\w+", source.text(each.args[0]))
    }
    arguments = ", ".join(each.arg for each in test.args.args if each.arg not in tabled)
    statements = [line for step in steps for line in _without_assertion(source, step)]
    used = set(re.findall(r"\w+", "\n".join([*statements, *ending])))
    assigned = {name for step in steps[:1] if isinstance(step, ast.Assign) for name in names_in(step.targets[0])}
    values = [f"{name} = {code}" for name, code in parameters.items() if name in (tabled & used) - assigned]
    outer = " " * test.col_offset
    head = [
        *(f"@{source.text(each)}" for each in test.decorator_list if each not in tables),
        f"{'async ' * isinstance(test, ast.AsyncFunctionDef)}def {title}({arguments}):",
    ]
    inner = " " * test.body[0].col_offset
    body = [inner + line for line in [*values, *statements]] + [textwrap.indent(line, inner) for line in ending]
    return "\n".join([*(outer + line for line in head), *body])


def _without_assertion(source: Source, step: ast.stmt) -> list[str]:
    """What an assertion is about may be a step that the later ones need."""
    if not is_assertion(step):
        return [source.text(step)]
    calls = (
        each
        for each in ast.walk(step)
        if isinstance(each, ast.Await) or (isinstance(each, ast.Call) and is_observed(each))
    )
    return [_on_one_line(source, each) for each in calls][:1]


def _on_one_line(source: Source, node: ast.expr) -> str:
    return source.text(node) if node.lineno == node.end_lineno else ast.unparse(node)
