"""Mechanical mutants of a solution: one small change each.

The mutation libraries rewrite files and run a test command for each mutant, and know nothing of
axes or transposes. Here a mutant is only text for the sandbox.
"""

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from mlgrade.authoring.stubs import solution_blocks
from mlgrade.loader.edits.slips import nodes_in, slips_of
from mlgrade.text import shortened


class Mutant(NamedTuple):
    name: str
    """It has no line number, so that it outlasts edits elsewhere in the file."""
    function: str
    """The top-level function or class that is changed."""
    definition: str
    """Its changed text."""


def mutants_of(solution: str) -> Iterator[Mutant]:
    """Of what students must write, and of its private helpers. Given code is left alone."""
    blocks = solution_blocks(solution, "the solution")
    marked = {line for block in blocks for line in range(block.first, block.last)}
    seen: Counter[str] = Counter()
    for definition in ast.parse(solution).body:
        if not isinstance(definition, ast.FunctionDef | ast.ClassDef):
            continue
        lines = set(range(definition.lineno, (definition.end_lineno or 0) + 1))
        is_helper = definition.name.startswith("_") or not marked
        texts = {ast.unparse(definition)}
        for statement, changed, text in _mutations(definition, lines if is_helper else marked):
            if text not in texts:
                texts.add(text)
                name = f"{definition.name}: {statement} → {changed}"
                seen[name] += 1
                name += f" #{seen[name]}" if seen[name] > 1 else ""
                yield Mutant(name, definition.name, text)


def _mutations(
    function: ast.FunctionDef | ast.ClassDef, lines: set[int]
) -> Iterator[tuple[str, str, str]]:
    body = function.body[1:] if ast.get_docstring(function) else function.body
    for node, parent in nodes_in(body, function):
        if getattr(node, "lineno", 0) not in lines:
            continue
        # The context makes the name tell one constant from another.
        context = parent if isinstance(node, ast.Constant) else node
        for replacement in slips_of(node):
            with _swapped(parent, node, replacement):
                changed = _brief(replacement if context is node else context)
                text = ast.unparse(function)
            yield _brief(context), changed, text


@contextmanager
def _swapped(parent: ast.AST, node: ast.AST, replacement: ast.AST) -> Iterator[None]:
    """Copying the tree for each mutant would take most of the time."""
    fields = dict(ast.iter_fields(parent))
    for name, value in fields.items():
        if value is node:
            setattr(parent, name, replacement)
        elif isinstance(value, list):
            setattr(parent, name, [replacement if each is node else each for each in value])
    try:
        yield
    finally:
        vars(parent).update(fields)


def _brief(node: ast.AST) -> str:
    return shortened(ast.unparse(node).split("\n")[0].replace('"', "'"), 70)
