"""Running edited code in the student's process, judging it, and counting the work that took."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import log
from typing import Any, NamedTuple

from msgspec import ValidationError, convert

from mlgrade.cases.suite import Suite, Trial
from mlgrade.expect import Mismatch
from mlgrade.grading.checks import Attempt, Changed, Fault, Run, attempt, run_trial
from mlgrade.grading.display import size_of
from mlgrade.grading.search.drafts import Draft, Tool
from mlgrade.loader.edits.code import ARRAY, CHANGES_AN_ARGUMENT, RETURNS_NOTHING, Edit, Rank, Trace
from mlgrade.loader.loaded import Raised
from mlgrade.sandbox import repair, wire
from mlgrade.sandbox.callbacks import encoded_arguments
from mlgrade.sandbox.calls import Call, Reply, Returned, Stopped

# A unit of work takes about a microsecond on the machine in docs/speed.md.
_PER_REQUEST, _PER_CALL, _PER_CHARACTER, _PER_EDIT_LISTED, _PER_STAND_IN = 150, 80, 0.45, 30, 200
_PER_PLAIN_STEP, _PER_ARRAY_STEP, _PER_REMOTE_STEP = 0.4, 3.0, 25.0
_LEAST_STEPS, MOST_STEPS = 400, 100_000
_MOST_PROBES, _MOST_VERIFIED, _MOST_CRASHES = 8, 4, 4
_BATCH, _WORK_IN_A_BATCH = 24, 100_000
_UNKNOWN_NAME = re.compile(r"(?:name|variable) '(\w+)'")

_Report = tuple[int, list[int], dict[str, str], list[str], int]


class GaveUp(Exception):
    """The search met the clock or kept crashing, so it cannot say that there is no edit."""


class Outcome(NamedTuple):
    """What one text did on one trial."""

    fault: Fault | None
    behaviour: object = None


class Witness(NamedTuple):
    """A case that a draft fails, on which its edits are tried first."""

    fault: Fault
    behaviour: object
    trace: Trace
    steps: int
    """How many an edit may take on it."""

    @property
    def tells_where(self) -> bool:
        """Whether the fault leaves few edits to choose from, as an error does."""
        return bool(self.trace.crashed_at or self.trace.symptom)


@dataclass
class Bench:
    suite: Suite
    name: str
    failed: Attempt
    run: Run
    """Makes calls in the student's process, with whatever stand-ins the attempt had."""
    tool: Tool
    verify: Callable[[Draft], bool]
    solution: str = ""
    has_stand_ins: bool = False
    is_trusted: bool = False
    """Whether passing every case in the student's process is proof enough."""
    work: float = 0
    probes: list[Trial] = field(init=False)
    _known: dict[tuple[Trial, object], Outcome] = field(default_factory=dict)
    _verified: int = 0
    _crashes: int = 0
    _per_step: float = _PER_PLAIN_STEP

    def __post_init__(self) -> None:
        self.probes = _probes(self.failed)
        if self.has_stand_ins or not all(trial.opening for trial in self.probes):
            self._per_step = _PER_REMOTE_STEP

    @property
    def is_plain(self) -> bool:
        """Whether the code works on Python's own values alone, as far as it has been seen to."""
        return self._per_step == _PER_PLAIN_STEP

    @property
    def seconds_for_a_batch(self) -> float:
        """The backstop: ten times and more what the steps of one request can take."""
        return 0.4 if self.is_plain and self._known else 1.5

    def counted(self, stand_in: Callable[..., object], /, *given: Any, **named: Any) -> object:
        self.work += _PER_STAND_IN
        return stand_in(*given, **named)

    def work_of(self, steps: int) -> float:
        """Calls of stand-ins are counted as they come, so the steps between are ordinary ones."""
        return steps * (_PER_ARRAY_STEP if self.has_stand_ins else self._per_step)

    def batch_size(self, steps: int) -> int:
        return max(1, min(_BATCH, int(_WORK_IN_A_BATCH / (steps * self._per_step))))

    def watch(self, draft: Draft) -> Witness | None:
        """Find a case that the draft fails, and see what it does there."""
        most = min(MOST_STEPS, int(3 * _WORK_IN_A_BATCH / self._per_step))
        most //= 20 if draft.changes or self.failed.timeout else 1
        self.work += _PER_CHARACTER * len(draft.text)
        for trial in self.probes:
            fault, behaviour = self._trial(trial, self._edited(draft.text, most, watched=True))
            steps, lines, sorts, empty, last = self._report()
            if not fault:
                continue
            if ARRAY in sorts.values() or "np." in draft.text:
                self._per_step = max(self._per_step, _PER_ARRAY_STEP)
            crashed_at = last * has_crashed(fault)
            trace = Trace(
                lines,
                sorts,
                empty,
                crashed_at,
                unknown_name(fault),
                draft.functions,
                _symptom(fault),
            )
            # Code that ends early tells little of how long the right code takes.
            guess = _LEAST_STEPS + 20 * size_of(fault.call)
            allowed = guess if ran_out(fault) else max(guess, 2 * steps)
            return Witness(fault, behaviour, trace, allowed)
        return None

    def edits(self, draft: Draft, witness: Witness, ranks: tuple[Rank, Rank]) -> list[Edit]:
        """Those from the first rank to the last. A draft with changes gets fewer."""
        first, last = map(int, ranks)
        trace, is_further = list(witness.trace), bool(draft.changes)
        listed = self.tool(repair.EDITS, draft.text, trace, self.solution, first, last, is_further)
        self.work += _PER_EDIT_LISTED * len(listed) + 5 * len(draft.text)
        return [Edit(*each) for each in listed]

    def try_out(self, texts: Sequence[str], trial: Trial, steps: int) -> list[Outcome]:
        """What each of these new texts does on one trial."""
        self.work += _PER_CHARACTER * sum(map(len, texts))
        return self.outcomes([(text, trial) for text in texts], steps)

    def outcomes(self, pairs: Sequence[tuple[str, Trial]], steps: int) -> list[Outcome]:
        ahead = [_request(trial.opening, text, steps) for text, trial in pairs if trial.opening]
        replies = iter(self._batch(ahead))
        outcomes = [
            self._trial(trial, self._edited(text, steps), next(replies) if trial.opening else None)
            for text, trial in pairs
        ]
        if pairs:
            self._report()
        return outcomes

    def passes_all(self, draft: Draft, steps: int) -> bool:
        """Try every case here, which is cheap, and then in a process of its own."""
        run, exercise = self._edited(draft.text, 20 * steps), self.suite.exercises[self.name]
        is_sure = self.is_trusted
        for ready in self.suite.checks[self.name]:
            result = attempt(exercise, [ready], run)
            self._report()
            if fault := next(iter(result.faults), result.change):
                if ran_out(fault):
                    is_sure = False
                    break
                if fault.trial not in self.probes:
                    self.probes = [fault.trial, *self.probes][: _MOST_PROBES + 4]
                return False
        self._verified += 1
        return is_sure or (self._verified <= _MOST_VERIFIED and self.verify(draft))

    def _trial(self, trial: Trial, run: Run, ahead: Reply | None = None) -> Outcome:
        """Most edits do what another did, so a trial of one call is judged once for each reply."""
        behaviour = _behaviour(ahead)
        if known := self._known.get((trial, behaviour)):
            return known
        try:
            ran = run_trial(trial, run, self.suite.exercises[self.name], ahead)
        except (ArithmeticError, ValueError, TypeError, LookupError, AttributeError):
            # The check was not written for so strange an answer, which is surely wrong.
            return Outcome(Fault(trial, trial.first_call(), Mismatch("")), behaviour)
        outcome = Outcome(ran.fault or ran.change, _behaviour(ran.replies[-1]))
        if ahead and len(ran.calls) == 1:
            self._known[trial, behaviour] = outcome
        return outcome

    def _edited(self, text: str, steps: int, *, watched: bool = False) -> Run:
        return counting_steps(self._batch, steps, text, watched=watched)

    def _batch(self, calls: Sequence[Call]) -> list[Reply]:
        """An edit that kills or stalls the process has failed, and the rest are run again."""
        self.work += _PER_REQUEST * bool(calls) + _PER_CALL * len(calls)
        try:
            return self.run(calls) if calls else []
        except Stopped as stopped:
            self._crashes += 1
            if self._crashes > _MOST_CRASHES:
                raise GaveUp from None
            at = stopped.position
            return [*self._batch(calls[:at]), Raised("Stopped", ""), *self._batch(calls[at + 1 :])]

    def _report(self) -> _Report:
        """What the student's process says that it ran. A false report harms only its own search."""
        report: _Report = (0, [], {}, [], 0)
        (reply,) = self._batch([Call(repair.REPORT, ())])
        with suppress(ValidationError):
            report = convert(getattr(reply, "value", None), _Report)
        self.work += self.work_of(max(0, report[0]))
        return report


def counting_steps(run: Run, steps: int, text: str = "", *, watched: bool = False) -> Run:
    """Calls that raise `OutOfSteps` after so many lines, with the definitions in `text`."""
    return lambda calls: run([_request(call, text, steps, watched) for call in calls])


def _request(call: Call, text: str, steps: int, watched: bool = False) -> Call:
    name = repair.run_request(call.function, text, steps, watched=watched)
    return Call(name, call.arguments, call.keywords, call.steps, encoded=encoded_arguments(call))


def _probes(failed: Attempt) -> list[Trial]:
    """A few cases to sift edits with. Tiny ones let too many through, and large ones are slow."""
    faults = [*failed.faults, *filter(None, [failed.change])]
    sizes = {fault.trial: size_of(fault.call) for fault in faults}
    for ready in failed.checks:
        for trial in ready.trials[:: len(ready.trials) // 4 + 1]:
            sizes.setdefault(trial, size_of(trial.opening) if trial.opening else 20)
    ranked = sorted(sizes, key=lambda trial: abs(log((sizes[trial] + 1) / 9)))
    known = [trial for trial in ranked if any(fault.trial is trial for fault in faults)][:3]
    return [each for n, each in enumerate(ranked) if each in known or n < _MOST_PROBES - len(known)]


def _behaviour(reply: Reply | None) -> object:
    if isinstance(reply, Returned):
        return wire.encode(reply.value), reply.changed
    if reply is None or reply.kind == repair.OUT_OF_STEPS:
        return reply and reply.kind
    return reply.kind, reply.message, reply.line


def ran_out(fault: Fault) -> bool:
    return isinstance(fault.cause, Raised) and fault.cause.kind == repair.OUT_OF_STEPS


def has_crashed(fault: Fault) -> bool:
    return isinstance(fault.cause, Raised) and not ran_out(fault)


def is_mute(fault: Fault) -> bool:
    """Whether the call returned nothing, which hides all that it worked out."""
    return isinstance(fault.cause, Mismatch) and fault.value is None


def _symptom(fault: Fault) -> str:
    if isinstance(fault.cause, Changed):
        return CHANGES_AN_ARGUMENT
    return RETURNS_NOTHING if is_mute(fault) else ""


def unknown_name(fault: Fault) -> str:
    cause = fault.cause
    if isinstance(cause, Raised) and cause.kind in ("NameError", "UnboundLocalError"):
        return "".join(_UNKNOWN_NAME.findall(cause.message)[:1])
    return ""
