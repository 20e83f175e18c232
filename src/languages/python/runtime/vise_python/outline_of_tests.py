"""The tests of a file, with the places in each that a search can edit. Offsets are those of the whole text."""

import ast
from collections.abc import Iterator

from .instrument_test import is_observed
from .source import Function, Source, expects_error, is_assertion, is_docstring, names_in

#: Their first argument finds something, and another would only find nothing.
SELECTS = {"patch", "object", "setattr", "getattr", "setenv", "delenv", "reverse", "url_for", "open", "sleep", "skip"}
#: The last argument of these is what the code will find.
SETS = {"setattr", "setenv"}


def tests_in(text: str) -> list[dict[str, object]]:
    try:
        source = Source(text)
    except (SyntaxError, ValueError):
        return []
    constants = {
        node.targets[0].id: node.value
        for node in source.tree.body
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name) and _is_data(node.value)
    }
    return [_outline(source, test, constants) for test in functions_of_tests(source.tree) if steps_of(test)]


def functions_of_tests(owner: ast.Module | ast.ClassDef) -> Iterator[Function]:
    for node in owner.body:
        if isinstance(node, ast.ClassDef):
            yield from functions_of_tests(node)
        elif isinstance(node, Function) and node.name.startswith("test"):
            yield node


def first_line_of(test: Function) -> int:
    return min([test.lineno, *(each.lineno for each in test.decorator_list)])


def steps_of(test: Function) -> list[ast.stmt]:
    """None for a test on one line, which has no room for more."""
    return [each for each in test.body if not is_docstring(each) and each.lineno > test.lineno]


def _outline(source: Source, test: Function, constants: dict[str, ast.expr]) -> dict[str, object]:
    steps = steps_of(test)
    inputs = [each for step in steps for each in _inputs_in(step, [])]
    calls = [node for node, _ in inputs if isinstance(node, ast.Call) and is_observed(node)]
    used = {node.id for node, _ in inputs if isinstance(node, ast.Name)}
    return {
        "name": test.name,
        "lines": [first_line_of(test), test.lineno],
        "start": source.offset(first_line_of(test), 0),
        "end": source.span(test)["end"],
        "used": sorted(used),
        "steps": [_step(source, step) for step in _without_contexts(steps)],
        "leaves": list(_leaves(source, inputs, 0)),
        "lists": [
            {**source.span(node), "items": [source.text(item) for item in node.elts], "labels": labels}
            for node, labels in inputs
            if isinstance(node, ast.List) and node.elts and isinstance(node.ctx, ast.Load)
        ],
        "calls": [_call(source, call) for call in calls],
        "tables": [
            {**source.span(node), "entries": [f"{source.text(key)}: {source.text(item)}" for key, item in pairs]}
            for node, _ in inputs
            if isinstance(node, ast.Dict)
            and (pairs := [(key, item) for key, item in zip(node.keys, node.values, strict=True) if key])
            and len(pairs) == len(node.keys)
        ],
        "constants": {
            name: {
                "code": source.text(node),
                "leaves": list(_leaves(source, list(_inputs_in(node, [name])), source.span(node)["start"])),
            }
            for name, node in constants.items()
            if name in used
        },
    }


def _without_contexts(steps: list[ast.stmt]) -> Iterator[ast.stmt]:
    """A test often does all its work inside a `with`."""
    for step in steps:
        if isinstance(step, ast.With | ast.AsyncWith) and not expects_error(step) and step.body[0].lineno > step.lineno:
            yield from _without_contexts(step.body)
        else:
            yield step


def _acts(node: ast.AST) -> bool:
    is_item = isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load)
    return is_item or (isinstance(node, ast.Call) and is_observed(node))


def _step(source: Source, step: ast.stmt) -> dict[str, object]:
    names = [each for each in ast.walk(step) if isinstance(each, ast.Name)]
    return {
        **source.span(step),
        "line": step.lineno,
        "code": source.code(step),
        "isAssertion": is_assertion(step),
        "acts": any(map(_acts, ast.walk(step))),
        "reads": [each.id for each in names if isinstance(each.ctx, ast.Load)],
        "writes": [each.id for each in names if isinstance(each.ctx, ast.Store)],
    }


def _call(source: Source, call: ast.Call) -> dict[str, object]:
    return {
        **source.span(call),
        "name": names_in(call)[-1],
        "callee": source.text(call.func),
        "arguments": [source.text(each) for each in call.args],
        "options": [[each.arg or "", source.text(each)] for each in call.keywords],
    }


def _leaves(source: Source, inputs: list[tuple[ast.AST, list[str]]], origin: int) -> Iterator[dict[str, object]]:
    for node, labels in inputs:
        if isinstance(node, ast.Constant) and type(node.value) in (str, int, float, bool) and _is_json(node.value):
            span = {key: offset - origin for key, offset in source.span(node).items()}
            yield {**span, "value": node.value, "isFloat": type(node.value) is float, "labels": labels}


def _inputs_in(node: ast.AST, labels: list[str]) -> Iterator[tuple[ast.AST, list[str]]]:
    """What the test gives the code, each with the names by which it calls that. What it expects is left out."""
    if is_assertion(node):
        for child in ast.iter_child_nodes(node.value if isinstance(node, ast.Expr) else node):
            yield from _inputs_in_assertion(child)
        return
    yield node, labels
    children: list[tuple[ast.AST, list[str]]]
    if isinstance(node, ast.Call):
        name = names_in(node)[-1]
        arguments = [(each, [name]) for each in _given_by(name, node.args)]
        children = [(node.func, []), *arguments, *((each.value, [name, each.arg or ""]) for each in node.keywords)]
    elif isinstance(node, ast.Dict):
        children = [(item, [str(getattr(key, "value", ""))]) for key, item in zip(node.keys, node.values, strict=True)]
    elif isinstance(node, ast.Assign):
        keys = [(each.slice, labels) for each in node.targets if isinstance(each, ast.Subscript)]
        children = [*keys, (node.value, names_in(node.targets[0])[-1:])]
    elif isinstance(node, ast.With) and expects_error(node):
        children = [(each, []) for each in node.body]
    elif isinstance(node, ast.Subscript):
        children = [(node.value, labels)]
    elif isinstance(node, ast.JoinedStr):
        children = [(each.value, labels) for each in node.values if isinstance(each, ast.FormattedValue)]
    else:
        children = [(each, labels) for each in ast.iter_child_nodes(node)]
    for child, own in children:
        yield from _inputs_in(child, own)


def _given_by(name: str, arguments: list[ast.expr]) -> list[ast.expr]:
    if name in SETS:
        return arguments[-1:]
    # The name of a file that the test makes is an input too.
    if name == "open" and any("w" in str(getattr(each, "value", "")) for each in arguments[1:2]):
        return arguments[:1]
    return [] if name in SELECTS else arguments


def _inputs_in_assertion(node: ast.AST) -> Iterator[tuple[ast.AST, list[str]]]:
    if isinstance(node, ast.Call) and is_observed(node):
        yield from _inputs_in(node, [])
    else:
        for child in ast.iter_child_nodes(node):
            yield from _inputs_in_assertion(child)


def _is_data(node: ast.expr) -> bool:
    return not any(isinstance(each, ast.Call | ast.Name | ast.Lambda) for each in ast.walk(node))


def _is_json(value: object) -> bool:
    return not isinstance(value, int | float) or abs(value) < 2**53
