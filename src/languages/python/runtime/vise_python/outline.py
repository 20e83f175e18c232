"""A module as named units of tokens, without comments, layout, and the types and docstrings that nothing reads."""

import ast
from typing import TypedDict

from .counters import Counters
from .source import Function, Source, is_docstring, names_in

#: These read neither the annotations nor the docstring of what they decorate.
PLAIN_DECORATORS = {"property", "setter", "staticmethod", "classmethod", "abstractmethod", "override", "overload"}
PLAIN_DECORATORS |= {"cache", "lru_cache", "cached_property", "contextmanager", "asynccontextmanager", "wraps"}


class Token(TypedDict):
    text: str
    line: int
    #: None at the top level, where only the code that uses it can show it.
    counter: int | None
    #: The name, operator or constant that it stands for.
    word: str | float | None
    isName: bool


class Unit(TypedDict):
    #: With the classes around it. It is empty at the end for statements that give nothing a name.
    name: str
    #: Whether nothing can tell that it is there but code which uses its name.
    isInert: bool
    isImport: bool
    #: For a function, the counter that tells that it was called, and its parameters that have a default.
    entry: int | None
    options: list[str]
    signature: str
    tokens: list[Token]


def outline_of(text: str) -> list[Unit] | None:
    """None where it does not parse."""
    try:
        tree = Source(text).tree
    except (SyntaxError, ValueError):
        return None
    outline = _Outline(Counters(tree))
    outline.read(tree.body, "", is_read_by_others=False)
    return list(outline.units.values())


class _Outline:
    def __init__(self, counters: Counters) -> None:
        self.units: dict[str, Unit] = {}
        self._counters = counters

    def read(self, statements: list[ast.stmt], owner: str, is_read_by_others: bool) -> None:
        """`is_read_by_others` is true in a class whose base or decorator may use a member without naming it."""
        for node in statements:
            if is_docstring(node) or isinstance(node, ast.Pass) or _is_for_type_checkers(node):
                continue
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._read_import(node, owner)
            elif isinstance(node, ast.ClassDef):
                self._read_class(node, owner)
            else:
                name = _name_of(node)
                is_special = not name or name.startswith("__") or is_read_by_others
                unit = self._unit(owner + name, not is_special and _is_inert(node))
                if isinstance(node, Function):
                    arguments = node.args
                    optional = arguments.args[len(arguments.args) - len(arguments.defaults) :]
                    unit["entry"] = self._counters.entered[node]
                    unit["options"] = [each.arg for each in [*optional, *arguments.kwonlyargs]]
                    unit["signature"] = " ".join(each.arg for each in ast.walk(arguments) if isinstance(each, ast.arg))
                self._add(unit["tokens"], node, "", None, node.lineno, has_types=is_read_by_others)

    def _read_import(self, node: ast.Import | ast.ImportFrom, owner: str) -> None:
        source = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            unit = self._unit(owner + (alias.asname or alias.name.split(".")[0]).replace("*", ""), alias.name != "*")
            unit["isImport"] = alias.name != "*"
            unit["tokens"].append(_token(f"import {source} {alias.name}", node.lineno, None, alias.name, True))

    def _read_class(self, node: ast.ClassDef, owner: str) -> None:
        is_read_by_others = bool(node.bases or node.decorator_list or node.keywords)
        unit = self._unit(owner + node.name, not node.decorator_list)
        unit["tokens"].append(_token("class", node.lineno, None))
        for part in [*node.decorator_list, *node.bases, *node.keywords]:
            self._add(unit["tokens"], part, "", None, node.lineno, has_types=True)
        # The order of a dataclass's fields is that of its arguments.
        fields = [each for each in node.body if isinstance(each, ast.Assign | ast.AnnAssign) and is_read_by_others]
        unit["tokens"] += [_token(f"field {_name_of(each)}", each.lineno, None) for each in fields]
        self.read(node.body, f"{owner}{node.name}.", is_read_by_others)

    def _unit(self, name: str, is_inert: bool) -> Unit:
        empty = Unit(name=name, isInert=True, isImport=False, entry=None, options=[], signature="", tokens=[])
        unit = self.units.setdefault(name, empty)
        unit["isInert"] &= is_inert
        return unit

    def _add(
        self, tokens: list[Token], node: ast.AST, role: str, counter: int | None, line: int, has_types: bool
    ) -> None:
        counters = self._counters
        if isinstance(node, ast.ExceptHandler | ast.match_case):
            counter = counters.ran.get(node.body[0], counter)
        for numbers in (counters.ran, counters.entered, counters.defaults, counters.entries):
            counter = numbers.get(node, counter)
        line = getattr(node, "lineno", line)
        if isinstance(node, Function):
            has_types = not _is_inert(node)
        if isinstance(node, ast.AnnAssign) and not has_types:
            if node.value:
                self._add(tokens, ast.Assign([node.target], node.value, lineno=line), role, counter, line, False)
            return
        tokens.append(_token_of(node, role, line, counter))
        for field, value in ast.iter_fields(node):
            if field in ("annotation", "returns", "type_params") and not has_types:
                continue
            for at, child in enumerate(value if isinstance(value, list) else [value]):
                if not isinstance(child, ast.AST) or isinstance(child, ast.expr_context):
                    continue
                # A key is used with its value.
                own = counters.entries.get(node.values[at], counter) if isinstance(node, ast.Dict) else counter
                if has_types or not is_docstring(child):
                    self._add(tokens, child, field, own, line, has_types and field != "body")
            if isinstance(value, list) and value and field in ("body", "orelse", "args", "elts", "values"):
                tokens.append(_token(f"end of {field}", tokens[-1]["line"], counter))


def _token(text: str, line: int, counter: int | None, word: str | float | None = None, is_name: bool = False) -> Token:
    return Token(text=text, line=line, counter=counter, word=word, isName=is_name)


def _token_of(node: ast.AST, role: str, line: int, counter: int | None) -> Token:
    kind = type(node).__name__
    if isinstance(node, ast.Constant):
        value = node.value
        is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 2**53
        constant = value if isinstance(value, str | int | float) and (is_number or isinstance(value, str)) else None
        return _token(f"{role} {value!r}", line, counter, constant)
    facts = [
        value
        for field, value in ast.iter_fields(node)
        if field != "type_comment" and value and (isinstance(value, str | int) or field in ("names", "kwd_attrs"))
    ]
    name = next((each for each in facts if isinstance(each, str)), None)
    word = name or (kind if isinstance(node, ast.boolop | ast.unaryop | ast.cmpop) else None)
    plain = [each for each in facts if not isinstance(each, list) or isinstance(each[0], str)]
    return _token(f"{role} {kind} {plain}", line, counter, word, isinstance(node, ast.Name | ast.Attribute))


def _name_of(node: ast.stmt) -> str:
    if isinstance(node, Function):
        return node.name
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    return target.id if isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(target, ast.Name) else ""


def _is_inert(node: ast.stmt) -> bool:
    if isinstance(node, Function):
        return all(names_in(each)[-1] in PLAIN_DECORATORS for each in node.decorator_list)
    pure = {"compile", "frozenset", "getLogger", "TypeVar", "tuple", "dict", "set", "object", "Decimal"}
    return all(names_in(each)[-1] in pure for each in ast.walk(node) if isinstance(each, ast.Call))


def _is_for_type_checkers(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and names_in(node.test)[-1] == "TYPE_CHECKING" and not node.orelse
