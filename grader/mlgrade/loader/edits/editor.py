"""All the small edits of a student's code, likeliest first."""

import ast
import re
from functools import lru_cache

from mlgrade.loader.edits.code import (
    BEYOND_A_SLIP,
    CHANGES_AN_ARGUMENT,
    RETURNS_NOTHING,
    Code,
    Edit,
    Function,
    Rank,
    Trace,
    does_work,
    functions_in,
    is_builtin,
)
from mlgrade.loader.edits.expressions import expression_edits
from mlgrade.loader.edits.rewrites import rewritten_lines
from mlgrade.loader.edits.spread import repeated_edits, spread_edits
from mlgrade.loader.edits.statements import statement_edits
from mlgrade.loader.edits.suggestions import suggested_edits

_MENDS = {RETURNS_NOTHING: ("return", "result", "place"), CHANGES_AN_ARGUMENT: ("copy",)}


def edits_of(
    text: str, trace: Trace, solution: str, ranks: range, *, is_further: bool = False
) -> list[Edit]:
    """The edits of the functions and classes in `text`. There are none for a placeholder.

    Where the text has been edited already, and an error or a missing result hides the rest, only
    the lines that may be to blame for that are edited.
    """
    functions = list(functions_in(ast.parse(text)))
    if not any(map(does_work, functions)):
        return []
    edits: list[Edit] = []
    for function in functions:
        code = Code(text, function, trace)
        if not any(map(code.ran, code.body)):
            continue
        if is_further and (trace.crashed_at or trace.symptom):
            code.keep_to(_suspects(code))
        if Rank.OPERATOR in ranks:
            edits += (*expression_edits(code), *statement_edits(code), *spread_edits(code))
        if ranks[-1] >= Rank.SUGGESTED and (right := _functions_of(solution).get(function.name)):
            edits += (rewritten_lines if Rank.REWRITTEN in ranks else suggested_edits)(code, right)
    # A variable that is set on a path which was not taken may be set after any edit.
    if (name := trace.unknown_name) and not _is_set_above(name, functions, trace.crashed_at):
        edits = [edit for edit in edits if _may_define(name, text, edit, trace.crashed_at)]
        # A function that was never written cannot be made up for, but its name may be misspelt.
        if re.search(rf"\b{re.escape(name)}\(", text):
            edits = [edit for edit in edits if edit.kind in ("call", "operator", "extra")]
    if is_further and trace.symptom and Rank.OPERATOR in ranks:
        return [edit for edit in edits if edit.kind in _MENDS[trace.symptom]]
    if Rank.COMMON in ranks and not is_further:
        edits += repeated_edits(text, edits)
    edits = [edit for edit in edits if edit.rank <= ranks[-1] + (edit.line == trace.crashed_at)]
    edits.sort(key=lambda edit: (edit.rank + (edit.line != trace.crashed_at), edit.rank))
    # One change earns points, so it must not give way to a wider one with the same result.
    distinct = {text: edits[0]} if edits else {}
    for edit in sorted(edits, key=lambda edit: edit.kind in BEYOND_A_SLIP and not is_further):
        distinct.setdefault(edit.applied_to(text), edit)
    return list(distinct.values())[1:]


def _suspects(code: Code) -> set[int]:
    """The line at which the run ended, and those that set the variables which it reads."""
    last = code.trace.crashed_at or max(code.trace.lines)
    read = {name.id for name in code.names if name.lineno == last and code.trace.crashed_at}
    setting = (name for name in code.names if isinstance(name.ctx, ast.Store))
    return {last, *(name.lineno for name in setting if name.id in read)}


def globals_read(text: str, name: str) -> tuple[list[str], list[str]]:
    """The names that a function takes from outside, and the parameters that it ignores."""
    for function in (each for each in functions_in(ast.parse(text)) if each.name == name):
        code = Code(text, function, Trace([], {}))
        read = dict.fromkeys(each.id for each in code.names if isinstance(each.ctx, ast.Load))
        outside = [each for each in read if each not in code.variables and not is_builtin(each)]
        return outside, [each for each in code.parameters if each not in read]
    return [], []


def _is_set_above(name: str, functions: list[Function], line: int) -> bool:
    names = (node for each in functions for node in ast.walk(each) if isinstance(node, ast.Name))
    return any(n.id == name and isinstance(n.ctx, ast.Store) and n.lineno < line for n in names)


def _may_define(name: str, text: str, edit: Edit, crashed_at: int) -> bool:
    """Whether the edit could end a NameError, by setting the name or by not reading it."""
    word = re.compile(rf"\b{re.escape(name)}\b")
    before, after = len(word.findall(text, edit.start, edit.end)), len(word.findall(edit.text))
    if edit.kind == "name" and edit.line == crashed_at:
        return before > after
    return before != after or edit.kind == "guard" or (edit.kind == "place" and before > 0)


@lru_cache(maxsize=4)
def _functions_of(solution: str) -> dict[str, Function]:
    return {function.name: function for function in functions_in(ast.parse(solution))}
