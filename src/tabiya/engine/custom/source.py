"""Runs a user's file, after rewriting its functions so that they can neither hang nor overflow the stack."""

import ast
import contextlib
import graphlib
import sys
import traceback
from typing import Any

from tabiya.support.errors import InputError

MOST_TURNS = 100_000
MARK_LINE = "_tabiya_mark_line"
_SHORT = "_tabiya_short"
_SHORT_SOURCE = f"""
def {_SHORT}(numbers):
    if len(numbers) > {MOST_TURNS}: raise RuntimeError("this loop has more than {MOST_TURNS:,} turns")
    return numbers
"""


class _Rewriter(ast.NodeTransformer):
    def __init__(self, marks_lines: bool, limits_every_loop: bool) -> None:
        self._marks_lines, self._limits_every_loop = marks_lines, limits_every_loop
        self._shared_turns: str | None = None
        """With ``limits_every_loop``, inner loops count their turns with the outermost's."""

    def visit(self, node: ast.AST) -> Any:
        result = super().visit(node)
        if not (self._marks_lines and isinstance(node, ast.stmt)):
            return result
        mark = _statements(f"{MARK_LINE}({node.lineno})", node)
        if isinstance(node, ast.While | ast.For):
            node.body[:0] = mark
        return [*mark, *(result if isinstance(result, list) else [result])]

    def visit_While(self, node: ast.While | ast.For) -> list[ast.stmt]:
        outer = self._shared_turns
        turns, complaint = outer or f"_turns_{node.lineno}", f"this loop has not ended after {MOST_TURNS:,} turns"
        self._shared_turns = turns if self._limits_every_loop else None
        self.generic_visit(node)
        self._shared_turns = outer
        node.body[:0] = _statements(f"{turns} += 1\nif {turns} > {MOST_TURNS}: raise RuntimeError({complaint!r})", node)
        return [node] if outer else [*_statements(f"{turns} = 0", node), node]

    def visit_For(self, node: ast.For) -> Any:
        return self.visit_While(node) if self._limits_every_loop else self.generic_visit(node)

    def visit_comprehension(self, node: ast.comprehension) -> ast.comprehension:
        """It has no room for a statement that counts, so a range is measured beforehand."""
        self.generic_visit(node)
        if self._limits_every_loop and ast.unparse(node.iter).startswith("range("):
            name = ast.copy_location(ast.Name(_SHORT, ast.Load()), node.iter)
            node.iter = ast.copy_location(ast.Call(name, [node.iter], []), node.iter)
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.ListComp:
        """Numba compiles ``sum([...])``, but not ``sum(...)``."""
        self.generic_visit(node)
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)


def _statements(text: str, place: ast.AST) -> list[ast.stmt]:
    module = ast.parse(text)
    for node in ast.walk(module):
        ast.copy_location(node, place)
    return module.body


def _refuse_recursion(functions: list[ast.FunctionDef], path: str) -> None:
    calls = {
        function.name: {
            node.func.id
            for node in ast.walk(function)
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        }
        for function in functions
    }
    try:
        graphlib.TopologicalSorter(calls).prepare()
    except graphlib.CycleError as error:
        first = next(function for function in functions if function.name in error.args[1])
        raise InputError(f"{path}:{first.lineno}: {first.name} calls itself; write it as a loop") from None


def run_file(path: str, source: str, mark_line: object, limits_every_loop: bool) -> dict[str, Any]:
    """The file's names. With ``mark_line``, its functions call that with the line of each statement they reach."""
    try:
        tree = ast.parse(source, path)
        functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        for function in functions:
            _Rewriter(mark_line is not None, limits_every_loop).generic_visit(function)
        code = compile(tree, path, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise InputError(f"{path}:{error.lineno or 1}: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"{path}: this is not Python source, or is nested too deeply") from None
    _refuse_recursion(functions, path)
    names = {"__name__": __name__, "__file__": path, MARK_LINE: mark_line}
    exec(_SHORT_SOURCE, names)
    try:
        # Standard output carries results and protocols.
        with contextlib.redirect_stdout(sys.stderr):
            exec(code, names)
    except (Exception, SystemExit) as error:
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
        raise InputError(f"{path}:{lines[-1]}: {type(error).__name__}: {error}") from None
    return names
