"""Choosing how to run each exercise, so that nobody pays twice for one mistake.

An exercise is first run as the student wrote it. If it fails, and it calls other exercises, it is
run again with stand-ins for them, and the best run counts:

- A helper that passed may have answered in a form that its checks forgive, such as floats for
  labels. It is called as it is, and its result is converted to the form that the stub promises.
- For a helper that failed, the reference's is borrowed. That needs the solution, so
  `mlgrade check` cannot do it.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from mlgrade.cases.suite import ReadyCheck, Suite
from mlgrade.grading.checks import Attempt, judge
from mlgrade.grading.lender import Lender, converting, needs_converting
from mlgrade.grading.limits import Limits
from mlgrade.sandbox.calls import Budget, Returned, Session, StandIns

_SHARE_FOR_STUCK_CODE = 0.2
"""Of an exercise's time, when it calls code that has already run out of time."""

_SHARE_FOR_A_GLANCE, _CASES_IN_A_GLANCE = 0.15, 2


class Helpers(NamedTuple):
    """Which helpers an attempt runs with. The default is the student's own, as they are."""

    converted: tuple[str, ...] = ()
    borrowed: tuple[str, ...] = ()
    in_own_form: bool = False
    """Whether the borrowed ones answer in the form that the student's own did."""

    @property
    def replaced(self) -> tuple[str, ...]:
        return (*self.converted, *self.borrowed)


_OWN = Helpers()


@dataclass(frozen=True)
class ExerciseRun:
    attempt: Attempt | None
    """None when there is no function to run."""
    helpers: Helpers = _OWN
    printed: str = ""
    timed_out: bool = False
    """Whether any attempt ran out of time, which may not be the one that counts."""
    runner_up: "ExerciseRun | None" = None
    """One that did as well with its helpers in another form. A slip may show only there."""

    @property
    def passed(self) -> bool:
        return self.attempt is not None and self.attempt.passed

    @property
    def share(self) -> float:
        return self.attempt.share if self.attempt else 0

    @property
    def first_fault(self) -> str:
        fault = self.attempt and self.attempt.first_to_fix
        return str(fault.cause) if fault else ""

    @property
    def sample(self) -> object:
        """Something that the function returned, if it ever did."""
        replies = (first.reply for first in self.attempt.first_calls) if self.attempt else ()
        return next((reply.value for reply in replies if isinstance(reply, Returned)), None)


class FollowThrough:
    """One student's exercises, each run once, when first asked for."""

    def __init__(self, suite: Suite, session: Session, lender: Lender, limits: Limits) -> None:
        self._suite = suite
        self._session = session
        self._lender = lender
        self._limits = limits
        self._runs: dict[str, ExerciseRun] = {}
        self._stuck: set[str] = set()

    def run_of(self, name: str) -> ExerciseRun:
        if name not in self._runs:
            # Two exercises may call each other. While one runs, it counts as failing.
            self._runs[name] = ExerciseRun(None)
            try:
                self._runs[name] = self._best_run(name)
            except BaseException:
                del self._runs[name]
                raise
        return self._runs[name]

    def fix_first(self, name: str) -> tuple[str, ...]:
        """The faulty exercises that may be why this one fails."""
        run = self.run_of(name)
        if run.passed or run.attempt is None:
            return ()
        faulty = [other for other in self._faulty(name) if other not in run.helpers.borrowed]
        roots = [other for other in faulty if not self._faulty(other)]
        return tuple(roots or faulty)

    def may_hang(self, name: str, borrowed: tuple[str, ...] = ()) -> bool:
        """Whether the exercise, or code that it calls, has already run out of time."""
        return bool(self._stuck.intersection([name, *self._reaches(name)]).difference(borrowed))

    def stand_ins(
        self, helpers: Helpers, budget: Budget, session: Session | None = None
    ) -> StandIns:
        """For the student's process, or for another `session` of their file."""
        like = {each: self.run_of(each).sample for each in helpers.borrowed if helpers.in_own_form}
        stand_ins = dict(self._lender.stand_ins(helpers.borrowed, budget, like))
        for name in helpers.converted:
            inner = self.stand_ins(self.run_of(name).helpers, budget, session)
            stand_ins[name] = converting(self._suite, name, session or self._session, budget, inner)
        return stand_ins

    def _best_run(self, name: str) -> ExerciseRun:
        definition = self._session.loaded.functions.get(name)
        if definition is None or definition.blank or definition.broken:
            return ExerciseRun(None)
        borrowed = self._to_borrow(name)
        # The student's own helpers go first, unless they are stuck or soon spoil the result.
        is_stuck = bool(self._stuck.intersection(borrowed))
        own_goes_last = is_stuck or (bool(borrowed) and self._fails_at_once(name))
        tried = [] if own_goes_last else [self._run(name, _OWN)]
        if tried and tried[0].passed:
            return tried[0]
        converted = self._to_convert(name)
        # A caller may rely on its helper's form, so converting is only ever one more choice.
        choices = [Helpers((), borrowed, own) for own in (False, True) if borrowed]
        choices += [Helpers(converted, borrowed)] if converted else []
        choices += [Helpers(converted)] if converted and borrowed and not is_stuck else []
        for helpers in choices + [_OWN] * own_goes_last:
            if tried and tried[-1].timed_out and self._limits.is_spent:
                break
            tried.append(self._run(name, helpers))
            if tried[-1].passed:
                return tried[-1]
        best, *rest = sorted(tried, key=_worse)
        rivals = (run for run in rest if run.helpers.borrowed == best.helpers.borrowed)
        runner_up = next((run for run in rivals if run.first_fault != best.first_fault), None)
        timed_out = any(run.timed_out for run in tried if run is best or not is_stuck)
        return ExerciseRun(best.attempt, best.helpers, best.printed, timed_out, runner_up)

    def _fails_at_once(self, name: str) -> bool:
        """A glance at a few small cases, which spares a whole run that could not count."""
        timer = self._limits.timer(name, self._session, _SHARE_FOR_A_GLANCE)
        verdict = judge(_first_cases(self._suite.checks[name][0]), timer.public)
        self._session.take_printed()
        return verdict.fault is not None and not verdict.timeout

    def _run(self, name: str, helpers: Helpers) -> ExerciseRun:
        share = _SHARE_FOR_STUCK_CODE if self.may_hang(name, helpers.borrowed) else 1
        timer = self._limits.timer(name, self._session, share)
        timer.stand_ins = self.stand_ins(helpers, timer.budget)
        result = timer.attempt(self._suite, name)
        if result.timeout:
            self._stuck.update([name, *result.timeout.stack])
        return ExerciseRun(result, helpers, self._session.take_printed(), bool(result.timeout))

    def _to_borrow(self, name: str) -> tuple[str, ...]:
        allowed = set(self._suite.helpers_of(name)) if self._suite.solution else set()
        helpers = (other for other in self._calls(name) if other in allowed)
        return tuple(other for other in helpers if not self.run_of(other).passed)

    def _to_convert(self, name: str) -> tuple[str, ...]:
        runs = {other: self.run_of(other) for other in self._calls(name)}
        return tuple(
            other
            for other, run in runs.items()
            if run.attempt and run.passed and needs_converting(self._suite, other, run.attempt)
        )

    def _faulty(self, name: str) -> list[str]:
        return [other for other in self._calls(name) if not self.run_of(other).passed]

    def _calls(self, name: str) -> list[str]:
        reaches = self._reaches(name)
        return [other for other in self._suite.exercises if other in reaches and other != name]

    def _reaches(self, name: str) -> tuple[str, ...]:
        definition = self._session.loaded.functions.get(name)
        return definition.reaches if definition else ()


@lru_cache(maxsize=500)
def _first_cases(ready: ReadyCheck) -> ReadyCheck:
    return replace(ready, trials=ready.trials[:_CASES_IN_A_GLANCE])


def _worse(run: ExerciseRun) -> tuple[float, bool, bool]:
    """On a tie the borrowing run is the better guide, since its fault is this function's own."""
    return -run.share, not run.helpers.borrowed, bool(run.helpers.converted)
