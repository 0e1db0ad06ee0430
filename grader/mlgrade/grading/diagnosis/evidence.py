"""The student's replies to the checks' first calls, beside the recorded ones."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from numpy import ndarray

from mlgrade.cases.likeness import alike, error_of, in_canonical_form
from mlgrade.cases.store import Fingerprint
from mlgrade.course.model import Exercise
from mlgrade.grading.checks import Attempt, FirstCall, Verdict, value_of
from mlgrade.sandbox import wire
from mlgrade.sandbox.calls import Call, Reply, Returned

ONE_STEP_SHORT = "one_step_short"
ONE_STEP_LONG = "one_step_long"
_MOST_PROBES = 16
"""Of one check. A cheap function has hundreds of cases, and the rest would tell nothing new."""


class Diagnosis(NamedTuple):
    name: str
    hint: str
    is_all: bool = True
    """False if the function may have another fault besides."""


@dataclass(frozen=True)
class Probe:
    """One first call, with what the student, the reference and each named mistake replied."""

    check: str
    call: Call
    reply: Reply
    right: Fingerprint
    wrong: dict[str, Fingerprint]

    @cached_property
    def is_right(self) -> bool:
        return self.gave(self.right)

    @cached_property
    def error(self) -> str:
        return error_of(self.reply)

    @cached_property
    def _encoded(self) -> bytes | None:
        """An array that is the recorded one to the last bit needs no slow comparison."""
        return wire.encode(self.value) if isinstance(self.value, ndarray | float) else None

    @property
    def value(self) -> Any:
        return self.reply.value if isinstance(self.reply, Returned) else None

    @property
    def changed(self) -> tuple[int, ...]:
        return tuple(self.reply.changed) if isinstance(self.reply, Returned) else ()

    def gave(self, recorded: Fingerprint) -> bool:
        if self.error or recorded.error:
            return self.error == recorded.error
        return self._encoded == recorded.value or alike(self.value, value_of(recorded))


def probes_of(exercise: Exercise, attempt: Attempt) -> list[Probe]:
    return [
        Probe(
            verdict.ready.name,
            call,
            in_canonical_form(exercise, reply),
            trial.stored.right,
            trial.stored.wrong,
        )
        for verdict in attempt.verdicts
        for trial, call, reply in _spread(verdict)
        if trial.stored.right
    ]


def _spread(verdict: Verdict) -> list[FirstCall]:
    """Some of a check's first calls, of every size, and the one that failed among them."""
    known = [first for first in verdict.first_calls if first.trial.stored.right]
    stride = len(known) // _MOST_PROBES + 1
    failed = verdict.fault.trial if verdict.fault else None
    return [each for n, each in enumerate(known) if n % stride == 0 or each.trial is failed]
