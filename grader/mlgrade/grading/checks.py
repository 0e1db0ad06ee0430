"""How an exercise's checks are run against a student's function, and what they earn.

A check is a function of the course's that calls the student's function and judges what comes
back. It runs here, in the grader, once for each stored case; each such run is a trial. The first
call of a trial is the same for every student, so a check's first calls are sent to the sandbox in
one batch. Later calls are sent one at a time, since their arguments may give earlier answers away.

`run_trial` runs one trial. `judge` runs a check and gives a `Verdict`. `attempt` runs all the
checks of an exercise.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from mlgrade.cases.store import Fingerprint
from mlgrade.cases.suite import ReadyCheck, Trial
from mlgrade.course.model import Exercise
from mlgrade.course.student import Student
from mlgrade.expect import Mismatch
from mlgrade.grading.display import can_paste, changed_names
from mlgrade.grading.placeholders import is_placeholder
from mlgrade.grading.transcripts import Transcript
from mlgrade.loader.loaded import Raised
from mlgrade.sandbox import wire
from mlgrade.sandbox.calls import Call, Familiar, Reply, Returned, Stopped
from mlgrade.sandbox.plain import copied

Run = Callable[[Sequence[Call]], list[Reply]]

SHARE_KEPT_AFTER_CHANGING_AN_ARGUMENT = 0.8


class BrokenCheck(Exception):
    """The course is at fault, not the student."""


class Changed(NamedTuple):
    """The call changed the arguments at these positions."""

    positions: tuple[int, ...]


class Fault(NamedTuple):
    trial: Trial
    call: Call
    cause: Mismatch | Raised | Stopped | Changed
    value: Any = None
    """What the call returned, if it did."""


class FirstCall(NamedTuple):
    """A trial's first call and the student's reply, which diagnosis works from."""

    trial: Trial
    call: Call
    reply: Reply

    @property
    def wanted(self) -> Any:
        """The reference's reply, if it was stored."""
        return value_of(self.trial.stored.right)


@dataclass
class Verdict:
    """The outcome of one check."""

    ready: ReadyCheck
    fault: Fault | None = None
    """Why the check failed, if it did."""
    change: Fault | None = None
    """The first call that changed an argument. That is priced apart from the check."""
    first_calls: list[FirstCall] = field(default_factory=list)

    @property
    def timeout(self) -> Stopped | None:
        cause = self.fault.cause if self.fault else None
        return cause if isinstance(cause, Stopped) and cause.timed_out else None


@dataclass(frozen=True)
class Attempt:
    """The outcome of all the checks of one exercise."""

    verdicts: list[Verdict]
    """There are none for the checks that came after the time ran out."""
    checks: list[ReadyCheck]

    @cached_property
    def faults(self) -> list[Fault]:
        return [verdict.fault for verdict in self.verdicts if verdict.fault]

    @cached_property
    def change(self) -> Fault | None:
        return next((verdict.change for verdict in self.verdicts if verdict.change), None)

    @cached_property
    def first_calls(self) -> list[FirstCall]:
        return [first for verdict in self.verdicts for first in verdict.first_calls]

    @property
    def passed(self) -> bool:
        return not self.faults and not self.change

    @property
    def timeout(self) -> Stopped | None:
        return self.verdicts[-1].timeout

    @cached_property
    def is_placeholder(self) -> bool:
        with np.errstate(all="ignore"):
            if not (self.faults and is_placeholder([each[1:] for each in self.first_calls])):
                return False
            # The right answer may be constant too, as it is for a function that works in place.
            known = [each for each in self.first_calls if each.trial.stored.right]
            return not is_placeholder([(each.call, Returned(each.wanted)) for each in known])

    @cached_property
    def is_unwritten(self) -> bool:
        """Whether it is a class whose methods are still the stub's."""
        kinds = {getattr(fault.cause, "kind", "") for fault in self.faults}
        has_steps = any(fault.call.steps for fault in self.faults)
        return has_steps and kinds == {"NotImplementedError"} and not self.share

    @cached_property
    def share(self) -> float:
        """The part of the exercise's points that the checks award."""
        # Zeros meet some properties by accident.
        if self.is_placeholder:
            return 0.0
        won = sum(verdict.ready.check.weight for verdict in self.verdicts if not verdict.fault)
        weights = [ready.check.weight for ready in self.checks]
        if self.faults and not any(fault.trial.check.weight for fault in self.faults):
            # A check with no weight of its own must still keep wrong work from full marks.
            won -= min(filter(None, weights))
        return self.after_changes(won / sum(weights))

    def after_changes(self, share: float) -> float:
        return share * SHARE_KEPT_AFTER_CHANGING_AN_ARGUMENT if self.change else share

    @cached_property
    def first_to_fix(self) -> Fault | None:
        """The first check's fault, unless a later one is public or small enough to show."""
        if self.timeout:
            return self.faults[-1]
        return min(
            self.faults,
            key=lambda fault: (fault.trial.hidden, not can_paste(fault.call)),
            default=self.change,
        )


def attempt(
    exercise: Exercise,
    checks: list[ReadyCheck],
    run: Run,
    run_hidden: Run | None = None,
    known: Mapping[Trial, Reply] | None = None,
) -> Attempt:
    """Hidden cases have their own time limit, and so may have their own way to `run`.

    `known` holds the replies to first calls that have been made already.
    """
    verdicts: list[Verdict] = []
    for ready in checks:
        verdicts.append(judge(ready, run, run_hidden, exercise, known))
        if verdicts[-1].timeout:
            return Attempt(verdicts, checks)
    if any(verdict.fault or verdict.change for verdict in verdicts):
        # Calls that pass callbacks were not sent ahead, and diagnosis needs their replies too.
        with suppress(Stopped):
            for verdict in verdicts:
                rest = verdict.ready.trials[len(verdict.first_calls) :]
                if rest and not rest[0].opening:
                    calls = [each.first_call() for each in rest]
                    verdict.first_calls += map(FirstCall, rest, calls, (run_hidden or run)(calls))
    return Attempt(verdicts, checks)


def judge(
    ready: ReadyCheck,
    run: Run,
    run_hidden: Run | None = None,
    exercise: Exercise | None = None,
    known: Mapping[Trial, Reply] | None = None,
) -> Verdict:
    """Run the check's trials in order, up to the first that fails."""
    if ready.broken:
        raise BrokenCheck(f"the reference fails {ready.name}: {ready.broken}")
    verdict, runs = Verdict(ready), (run, run_hidden or run)
    for trials, calls in first_calls_of(ready):
        try:
            replies = map(known.__getitem__, trials) if known else runs[trials[0].hidden](calls)
            verdict.first_calls += map(FirstCall, trials, calls, replies)
        except Stopped as stopped:
            position = stopped.position if 0 <= stopped.position < len(calls) else 0
            verdict.fault = Fault(trials[position], calls[position], stopped)
            return verdict
    sent_ahead = [first.reply for first in verdict.first_calls]
    with np.errstate(all="ignore"):
        for position, trial in enumerate(ready.trials):
            ahead = sent_ahead[position] if sent_ahead else None
            if type(ahead) is Familiar and ahead.then is None:
                continue
            ran = _run_unless_known(trial, runs[trial.hidden], exercise, ahead)
            verdict.fault, verdict.change = ran.fault, verdict.change or ran.change
            if ran.replies and not sent_ahead:
                verdict.first_calls.append(FirstCall(trial, ran.calls[0], ran.replies[0]))
            if ran.fault:
                break
    return verdict


def _run_unless_known(
    trial: Trial, run: Run, exercise: Exercise | None, ahead: Reply | None
) -> "TrialRun":
    if exercise is None or ahead is None or trial.opening is None:
        return run_trial(trial, run, exercise, ahead)
    transcript = Transcript(run, trial.opening, ahead)
    if transcript.follows_a_passing_way():
        return _NOTHING_WRONG
    ran = run_trial(trial, transcript.run, exercise, ahead)
    if not (ran.fault or ran.change):
        transcript.passed()
    return ran


@lru_cache(maxsize=2000)
def first_calls_of(ready: ReadyCheck) -> list[tuple[list[Trial], list[Call]]]:
    """The public first calls and then the hidden ones, if they can all be sent ahead."""
    if not all(trial.opening for trial in ready.trials):
        return []
    kinds = ([each for each in ready.trials if each.hidden == hidden] for hidden in (False, True))
    return [(each, [t.opening for t in each if t.opening]) for each in kinds if each]


@dataclass(slots=True)
class TrialRun:
    """What happened in one trial."""

    calls: list[Call]
    replies: list[Reply]
    fault: Fault | None = None
    change: Fault | None = None


_NOTHING_WRONG = TrialRun([], [])


class _StudentRaised(Exception):
    pass


def run_trial(
    trial: Trial, run: Run, exercise: Exercise | None, ahead: Reply | None = None
) -> TrialRun:
    """`ahead` is the reply to the trial's first call, if that has been made already."""
    ran = TrialRun([], [])

    def ask(call: Call) -> Any:
        if call.function != trial.check.exercise:
            raise BrokenCheck(
                f'the check "{trial.check.title}" calls the student\'s {call.function}, so a '
                "fault there would cost points here too: use student.recorded"
            )
        ran.calls.append(call)
        reply = ahead if ahead and len(ran.calls) == 1 else run([call])[0]
        ran.replies.append(reply)
        if isinstance(reply, Raised):
            raise _StudentRaised(call, reply)
        if reply.changed and (positions := _not_allowed(call, reply.changed, exercise)):
            ran.change = ran.change or Fault(trial, call, Changed(positions), reply.value)
        return copied(reply.value) if type(reply) is Familiar else reply.value

    try:
        trial.check.run(Student(ask, trial.playback()), trial.case)
    except Stopped as stopped:
        ran.fault = Fault(trial, ran.calls[-1], stopped.with_traceback(None))
    except Mismatch as mismatch:
        value = getattr(ran.replies[-1], "value", None)
        ran.fault = Fault(trial, ran.calls[-1], mismatch.with_traceback(None), value)
    except _StudentRaised as raised:
        ran.fault = Fault(trial, *raised.args)
    return ran


def _not_allowed(
    call: Call, changed: Collection[int], exercise: Exercise | None
) -> tuple[int, ...]:
    """The positions of the changed arguments that the exercise does not allow to change."""
    if exercise is None or not exercise.may_change:
        return tuple(changed)
    parameters = _parameters(exercise.stub)
    return tuple(
        position
        for position in changed
        if set(changed_names(call, parameters, [position])).isdisjoint(exercise.may_change)
    )


@lru_cache(maxsize=500)
def _parameters(stub: Any) -> list[str]:
    return Exercise(stub, points=0).parameters


def value_of(recorded: Fingerprint | None) -> Any:
    return _decoded(recorded.value) if recorded and recorded.value else None


@lru_cache(maxsize=20_000)
def _decoded(value: bytes) -> Any:
    return wire.decode_own(value)
