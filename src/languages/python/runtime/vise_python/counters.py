"""Numbers the pieces of a module that can run or not, and makes each report that it has."""

import ast
from collections.abc import Iterator

from .source import Function, is_docstring

API = "__vise__"


class Counters:
    """The same text gets the same numbers, where it is outlined and where it runs."""

    def __init__(self, tree: ast.Module) -> None:
        self._count = 0
        self.ran: dict[ast.AST, int] = {}
        self.entered: dict[ast.AST, int] = {}
        self.defaults: dict[ast.AST, int] = {}
        #: By the value of each entry of a table at the top level.
        self.entries: dict[ast.AST, int] = {}
        self.tables = [table for table in map(_table_in, tree.body) if table]
        for table in self.tables:
            self.entries.update((value, self._next()) for value in table.values)
        self._number(tree, is_in_function=False)

    def _next(self) -> int:
        self._count += 1
        return self._count

    def _number(self, node: ast.AST, is_in_function: bool) -> None:
        if isinstance(node, ast.stmt) and is_in_function and not is_docstring(node):
            self.ran[node] = self._next()
        if isinstance(node, Function):
            self.entered[node] = self._next()
            self.defaults.update((default, self._next()) for _, default in defaults_of(node))
        for branch in _branches_of(node) if is_in_function or isinstance(node, ast.Lambda) else []:
            self.ran[branch] = self._next()
        for field, value in ast.iter_fields(node):
            is_inside = is_in_function or (field == "body" and isinstance(node, Function | ast.Lambda))
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    self._number(child, is_inside)


def defaults_of(function: Function) -> Iterator[tuple[str, ast.expr]]:
    arguments = function.args
    positional = [*arguments.posonlyargs, *arguments.args]
    yield from zip((each.arg for each in reversed(positional)), reversed(arguments.defaults), strict=False)
    for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        if default:
            yield each.arg, default


def api_call(name: str, *arguments: ast.expr | str | int) -> ast.Call:
    function = ast.Attribute(ast.Name(API, ast.Load()), name, ast.Load())
    return ast.Call(function, [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments], [])


def with_counters(tree: ast.Module, prefix: str, module: str) -> ast.Module:
    """Each counter reports its number after `prefix`. A function of the top level also reports its arguments."""
    _Counting(tree, prefix, module).generic_visit(tree)
    return tree


class _Counting(ast.NodeTransformer):
    def __init__(self, tree: ast.Module, prefix: str, module: str) -> None:
        self._counters = Counters(tree)
        self._top_level = set(tree.body)
        self._prefix = prefix
        self._module = module

    def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
        counters = self._counters
        on_entry = list(self._on_entry(node)) if isinstance(node, Function) else []
        entries = self._entries_of(node) if isinstance(node, ast.Dict) and node in counters.tables else None
        self.generic_visit(node)
        if isinstance(node, Function):
            first = int(is_docstring(node.body[0]))
            node.body[first:first] = [ast.copy_location(ast.Expr(call), node) for call in on_entry]
        if isinstance(node, ast.stmt) and node in counters.ran:
            return [ast.copy_location(ast.Expr(api_call("ran", self._name(counters.ran[node]))), node), node]
        if not isinstance(node, ast.expr):
            return node
        made = api_call("table", node, entries) if entries else node
        if node in counters.ran:
            made = ast.BoolOp(ast.Or(), [api_call("ran", self._name(counters.ran[node])), made])
        if node in counters.defaults:
            made = api_call("default", self._name(counters.defaults[node]), made)
        return ast.copy_location(made, node)

    def _on_entry(self, function: Function) -> Iterator[ast.Call]:
        yield api_call("ran", self._name(self._counters.entered[function]))
        for name, default in defaults_of(function):
            yield api_call("given", self._name(self._counters.defaults[default]), ast.Name(name, ast.Load()))
        arguments = function.args
        is_plain = not (function.decorator_list or arguments.vararg or arguments.kwarg or arguments.kwonlyargs)
        if function in self._top_level and isinstance(function, ast.FunctionDef) and is_plain:
            names = [each.arg for each in [*arguments.posonlyargs, *arguments.args]]
            pairs = ast.Dict([ast.Constant(name) for name in names], [ast.Name(name, ast.Load()) for name in names])
            yield api_call("entered", self._module, function.name, pairs)

    def _entries_of(self, table: ast.Dict) -> ast.Dict:
        names = [self._name(self._counters.entries[value]) for value in table.values]
        return ast.Dict(list(table.keys), [ast.Constant(name) for name in names])

    def _name(self, number: int) -> str:
        return f"{self._prefix}{number}"


def _branches_of(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.BoolOp):
        return node.values[1:]
    if isinstance(node, ast.IfExp):
        return [node.body, node.orelse]
    if isinstance(node, ast.Lambda):
        return [node.body]
    if isinstance(node, ast.ListComp | ast.SetComp | ast.GeneratorExp):
        return [node.elt]
    if isinstance(node, ast.DictComp):
        return [node.key, node.value]
    if isinstance(node, ast.Assert):
        return [node.msg] if node.msg else []
    return node.ifs if isinstance(node, ast.comprehension) else []


def _table_in(statement: ast.stmt) -> ast.Dict | None:
    value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
    is_table = isinstance(value, ast.Dict) and all(isinstance(key, ast.Constant | ast.Attribute) for key in value.keys)
    return value if isinstance(value, ast.Dict) and is_table and value.keys else None
