"""A file's text, and the places of its nodes in the units that JavaScript counts."""

import ast
import re
from itertools import accumulate

Function = ast.FunctionDef | ast.AsyncFunctionDef
Located = ast.expr | ast.stmt | ast.keyword

LONGEST_CODE = 160


class Source:
    def __init__(self, text: str) -> None:
        self.tree = ast.parse(text.removeprefix("\ufeff"))
        self._lines = text.removeprefix("\ufeff").encode().splitlines(keepends=True)
        self._starts = list(accumulate(map(_units, self._lines), initial=int(text.startswith("\ufeff"))))

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + _units(self._lines[line - 1][:column])

    def span(self, node: Located) -> dict[str, int]:
        end = self.offset(node.end_lineno or 1, node.end_col_offset or 0)
        return {"start": self.offset(node.lineno, node.col_offset), "end": end}

    def text(self, node: Located) -> str:
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"".join(lines)[node.col_offset :].decode()

    def code(self, node: Located) -> str:
        """On one line, and short enough to name an observation."""
        text = re.sub(r"(?<=[(\[{])\s*\n\s*|,?\s*\n\s*(?=[)\]}.])", "", self.text(node))
        line = re.sub(r"\s*\n\s*", " ", text)
        return line if len(line) <= LONGEST_CODE else line[: LONGEST_CODE - 1] + "…"


def names_in(node: ast.AST) -> list[str]:
    """The names in `a.b().c`, from the left. The first is empty where the chain starts with anything else."""
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.Attribute):
        return [*names_in(node.value), node.attr]
    if isinstance(node, ast.Call):
        return names_in(node.func)
    return names_in(node.value) if isinstance(node, ast.Subscript | ast.Await) else [""]


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_assertion(node: ast.AST) -> bool:
    """Also unittest's, a mock's, and those of NumPy and pandas."""
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call | ast.Await)
    return isinstance(node, ast.Assert) or (
        isinstance(node, ast.Expr) and is_call and names_in(node.value)[-1].startswith("assert")
    )


def expects_error(node: ast.AST) -> bool:
    return isinstance(node, ast.With) and any(
        re.match(r"raises$|warns$|assert", names_in(item.context_expr)[-1]) for item in node.items
    )


def _units(line: bytes) -> int:
    return len(line.decode().encode("utf-16-le")) // 2
