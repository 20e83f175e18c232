"""Makes a test file tell vise what it does. No call gains a frame, so the code under test cannot tell."""

import ast
import re
from collections import Counter
from typing import cast

from .counters import api_call
from .source import Function, Source, expects_error, is_assertion, is_docstring, names_in

#: Followed by the variation's position, and the case of the original test that it stands for.
VARIATION = re.compile(r"test_vise_variation_(\d+)_(\d+)$")
#: What these give is the runner's or the system's, and not the project's.
TOOLS = {"pytest", "mock", "patch", "monkeypatch", "mocker", "request", "super", "print", "Mock", "MagicMock"}
TOOLS |= {"os", "sys", "time", "random", "tempfile", "uuid", "secrets", "id", "hash", "locals", "vars", "dir"}


def instrumented(source: Source) -> ast.Module:
    _Module(source).visit(source.tree)
    return source.tree


def is_observed(call: ast.Call) -> bool:
    names = names_in(call)
    return names[0] not in TOOLS and not names[-1].startswith("assert")


class _Module(ast.NodeTransformer):
    def __init__(self, source: Source) -> None:
        self._source = source

    def visit_FunctionDef(self, node: Function) -> ast.AST:
        first = int(is_docstring(node.body[0]))
        body = _Body(self._source, is_varied=VARIATION.match(node.name) is not None)
        is_test = node.name.startswith("test")
        steps: list[ast.stmt] = []
        for statement in node.body[first:]:
            shown = statement.value if isinstance(statement, ast.Assign) else statement
            mark = api_call("step", statement.lineno, self._source.code(shown))
            steps += [*[ast.copy_location(ast.Expr(mark), statement)] * is_test, cast(ast.stmt, body.visit(statement))]
        if is_test and steps:
            began, ended = (
                ast.copy_location(ast.Expr(api_call(name, ast.Call(ast.Name("locals", ast.Load()), [], []))), node)
                for name in ("began", "state")
            )
            steps = [began, ast.copy_location(ast.Try(steps, [], [], [ended]), node)]
        node.body[first:] = steps
        return node

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST:
        return self.visit_FunctionDef(node)


class _Body(ast.NodeTransformer):
    """For the statements of one function."""

    def __init__(self, source: Source, is_varied: bool) -> None:
        self._source = source
        self._is_varied = is_varied
        self._uses: Counter[str] = Counter()

    def visit(self, node: ast.AST) -> ast.AST:
        is_off = self._is_varied and (is_assertion(node) or expects_error(node))
        made: ast.AST = super().visit(node)
        if not is_off or not isinstance(made, ast.stmt):
            return made
        # It still runs, since what it is about is observed.
        return _guarded([made], ast.Expr(api_call("ignore_failure")), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        last = names_in(node)[-1]
        if re.match(r"raises$|assertRaises", last) and len(node.args) > 1 + last.endswith("Regex"):
            at = 1 + last.endswith("Regex")
            name = self._name_of(node)
            self.generic_visit(node)
            node.args[at] = ast.copy_location(api_call("watched", name, node.args[at]), node)
            return node
        if last.startswith("assert"):
            node.args = [self._subject(each) for each in node.args]
            return node
        return self._observed(node) if is_observed(node) else self.generic_visit(node)

    def visit_Await(self, node: ast.Await) -> ast.AST:
        return self._observed(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.test = self._subject(node.test)
        return node

    def visit_With(self, node: ast.With | ast.AsyncWith | ast.Try) -> ast.AST:
        name = self._name_of(node.body[-1])
        self.generic_visit(node)
        node.body = [_guarded(node.body, ast.Expr(api_call("raised", name)), node, ast.Raise())]
        return node

    def visit_AsyncWith(self, node: ast.AsyncWith) -> ast.AST:
        return self.visit_With(node)

    def visit_Try(self, node: ast.Try) -> ast.AST:
        return self.visit_With(node)

    def visit_FunctionDef(self, node: Function) -> ast.AST:
        report = ast.copy_location(ast.Expr(self._report(node.name, node.args)), node)
        first = int(is_docstring(node.body[0]))
        node.body[first:] = [report, *(cast(ast.stmt, self.visit(each)) for each in node.body[first:])]
        return node

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST:
        return self.visit_FunctionDef(node)

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        report = self._report(self._name_of(node), node.args)
        self.generic_visit(node)
        node.body = ast.copy_location(ast.BoolOp(ast.Or(), [report, node.body]), node.body)
        return node

    def _report(self, name: str, arguments: ast.arguments) -> ast.Call:
        own = [*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]
        return api_call(
            "called", name, *(ast.Name(each.arg, ast.Load()) for each in own if each and each.arg != "self")
        )

    def _subject(self, node: ast.expr) -> ast.expr:
        """What an assertion is about, unless that is observed where it is made."""
        if isinstance(node, ast.Compare):
            node.left, node.comparators = self._subject(node.left), [self._subject(each) for each in node.comparators]
        elif isinstance(node, ast.BoolOp):
            node.values = [self._subject(each) for each in node.values]
        elif isinstance(node, ast.UnaryOp):
            node.operand = self._subject(node.operand)
        elif isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.BinOp):
            return self._observed(node)
        else:
            made = self.visit(node)
            return made if isinstance(made, ast.expr) else node
        return node

    def _observed(self, node: ast.expr) -> ast.expr:
        name = self._name_of(node)
        self.generic_visit(node)
        return ast.copy_location(api_call("result", name, node), node)

    def _name_of(self, node: ast.expr | ast.stmt) -> str:
        code = self._source.code(node)
        self._uses[code] += 1
        return code if self._uses[code] == 1 else f"{code} ({self._uses[code]})"


def _guarded(body: list[ast.stmt], handler: ast.stmt, place: ast.AST, *more: ast.stmt) -> ast.stmt:
    catch = ast.ExceptHandler(ast.Name("BaseException", ast.Load()), None, [handler, *more])
    return ast.copy_location(ast.Try(body, [ast.copy_location(catch, place)], [], []), place)
