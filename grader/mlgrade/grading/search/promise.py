"""How likely an edit that did not work is to be the first of several that do.

Nothing here decides a score. It only orders the drafts that are edited again.
"""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from keyword import iskeyword
from typing import Any

import numpy as np

from mlgrade.cases.likeness import alike
from mlgrade.expect import Mismatch
from mlgrade.expect.forms import as_numbers
from mlgrade.grading.checks import Fault, value_of
from mlgrade.grading.search.bench import (
    Outcome,
    Witness,
    has_crashed,
    is_mute,
    ran_out,
    unknown_name,
)
from mlgrade.grading.search.drafts import Draft
from mlgrade.loader.edits.code import Edit, Rank, is_builtin
from mlgrade.loader.loaded import Raised
from mlgrade.sandbox import repair

_PROGRESS, _SOME_PROGRESS, _POOR = 0.8, 0.55, 0.3
_WORD = re.compile(r"\w+")
_VARIABLE = re.compile(r"#[^\n]*|(?<![.\w])([A-Za-z_]\w*)")


def is_hidden(fault: Fault | None) -> bool:
    """Whether an error or a missing result hides how good the rest of the code is."""
    return fault is not None and (has_crashed(fault) or is_mute(fault))


def first_look(edit: Edit, fault: Fault | None, witness: Witness, draft: Draft) -> float:
    """From 0 to 1, by what the edit of the draft did on the witness alone."""
    if edit.rank == Rank.SURE:
        return max(_PROGRESS, _nearness(fault))
    if fault is None or not is_hidden(fault):
        return _nearness(fault)
    if not isinstance(fault.cause, Raised):
        return _PROGRESS * has_crashed(witness.fault)
    before = witness.fault.cause
    if not isinstance(before, Raised) or fault.cause.kind in (repair.UNREADABLE, "Stopped"):
        return 0
    if ran_out(witness.fault):
        return _SOME_PROGRESS
    missing = unknown_name(fault)
    touched = _WORD.findall(f"{draft.text[edit.start : edit.end]} {edit.text}")
    if missing and (missing in touched or missing == witness.trace.unknown_name):
        return 0
    # Mending one error can let the next one show.
    line, earlier = draft.edited(edit).line_of(fault.cause.line), draft.line_of(before.line)
    is_other = (fault.cause.kind, fault.cause.message) != (before.kind, before.message)
    if missing or (witness.trace.unknown_name and line >= earlier):
        return _PROGRESS
    if line == draft.line_of(edit.line):
        return _POOR * (line == earlier and is_other)
    return _PROGRESS if line > earlier else _SOME_PROGRESS * (is_other or line != earlier)


def closer_look(outcomes: Sequence[Outcome]) -> float:
    """From 0 to 1, by what a draft did on several cases."""
    faults = [each.fault for each in outcomes]
    # A constant is right by luck, if at all.
    is_constant = len({each.behaviour for each in outcomes}) == 1 and not is_hidden(faults[0])
    return _POOR if is_constant else sum(map(_nearness, faults)) / len(faults)


def oddness(edit: Edit, text: str) -> float:
    """How unlike a real mend the edit is. It is below 0 where it clears up a sure fault."""
    old = text[edit.start : edit.end]
    before, after = _WORD.findall(old), _WORD.findall(edit.text)
    dropped = max(0, len(before) - len(after) - 1, len(set(before) - set(after)) - 1)
    is_respelt = old.isidentifier() and SequenceMatcher(None, old, edit.text).ratio() > 0.65
    lone = _lone_names(edit.applied_to(text)) - _lone_names(text)
    is_padding = edit.kind in ("extra", "start")
    return 0.03 * edit.rank + 0.06 * min(dropped, 5) + 0.1 * (lone + is_padding) - 0.1 * is_respelt


@lru_cache(maxsize=16)
def _lone_names(text: str) -> int:
    """A variable that is written only once is either never used or never set."""
    counts = Counter(_VARIABLE.findall(text))
    return sum(not (iskeyword(k) or is_builtin(k)) for k, n in counts.items() if k and n == 1)


def _nearness(fault: Fault | None) -> float:
    if fault and isinstance(fault.cause, Raised):
        return _POOR
    if fault is None or not isinstance(fault.cause, Mismatch):
        return 1
    if any(type(each) is list and alike(each, fault.value) for each in fault.call.arguments):
        return _POOR  # A list that is handed back untouched has all the right items.
    return 0.2 + 0.7 * _likeness(fault.value, value_of(fault.trial.stored.right))


def _likeness(got: Any, wanted: Any) -> float:
    if isinstance(got, list | tuple) and isinstance(wanted, list | tuple):
        if any(isinstance(each, np.ndarray) for each in wanted):
            return sum(map(_likeness, got, wanted)) / len(wanted)
        mine, right = list(map(repr, got[:50])), list(map(repr, wanted[:50]))
        longest = max(len(mine), len(right), 1)
        shared = (Counter(mine) & Counter(right)).total() / longest
        placed = max(sum(map(str.__eq__, each, right)) for each in (mine, mine[::-1])) / longest
        return 0.1 + 0.1 * (type(got) is type(wanted)) + 0.4 * shared + 0.4 * placed
    one, other = as_numbers(got), as_numbers(wanted)
    if one is None or other is None or got is None:
        return 0.3 * (type(got) is type(wanted))
    if one.size != other.size or not one.size:
        return 0.05
    error = abs(one.ravel() - other.ravel()) / (abs(other.ravel()) + 1)
    return 0.15 + 0.6 * float((error < 1e-6).mean())
