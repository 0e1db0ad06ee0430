"""A closer look at an exercise that failed: what is wrong, on what input, and on which line.

`Reviewer.examine` diagnoses the fault and makes its case small. `Reviewer.mend` then searches for
an edit. All of a file's exercises are examined before any is mended, because a search may send
pieces of the solution to the student's process, and nothing that it says afterwards may be shown.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from mlgrade.cases.likeness import alike
from mlgrade.cases.store import StoredMistake
from mlgrade.cases.suite import Suite
from mlgrade.grading.checks import Fault, Run, run_trial
from mlgrade.grading.diagnosis.diagnose import diagnose, from_globals
from mlgrade.grading.diagnosis.evidence import Diagnosis
from mlgrade.grading.display import can_paste
from mlgrade.grading.follow_through import ExerciseRun, FollowThrough
from mlgrade.grading.lender import Lender
from mlgrade.grading.limits import Limits
from mlgrade.grading.search.bench import Bench, GaveUp, counting_steps
from mlgrade.grading.search.drafts import Change, Draft, draft_of, is_one_change
from mlgrade.grading.search.finding import Effort, Search
from mlgrade.grading.shrinking import shrunk
from mlgrade.loader.edits.code import Rank
from mlgrade.loader.loaded import Raised
from mlgrade.sandbox import repair
from mlgrade.sandbox.calls import NONE, Budget, Call, Reply, Sandbox, SandboxError, Session, Stopped
from mlgrade.submission import Source

_SECONDS_TO_SHRINK, _SECONDS_TO_CONFIRM, _SECONDS_TO_EDIT = 0.5, 0.25, 5.0
_STEPS_THAT_SEEM_ENDLESS = 3000
_FULL_EFFORT = Effort(Rank.SUGGESTED, 2_000_000, 900_000)
_EFFORT_FOR_A_POINTER = Effort(Rank.SUGGESTED, 350_000, 280_000)
"""No grade depends on it: a student is checking their work, or the checks gave enough already."""
_EFFORT_FOR_A_NAMED_MISTAKE = Effort(Rank.SLIP, 100_000, 0)
"""The build found no one edit for it, but this student may have written it otherwise."""
WORK_FOR_MORE_EDITS = 200_000
"""This is for a whole file, since several edits earn no points."""
_BREAKS_A_RULE = ("ForbiddenImport", "ForbiddenUse")


@dataclass
class Review:
    fault: Fault | None = None
    """The fault to show, on its smallest case."""
    diagnosis: Diagnosis | None = None
    repeats: bool = True
    """Whether the student would see the same, if they made the call themselves."""
    changes: tuple[Change, ...] = ()
    """Small edits that together make the exercise pass."""
    is_slip: bool = False
    is_unsure: bool = False
    """Whether the search was cut short, so that a slip may have been missed."""


@dataclass
class Reviewer:
    suite: Suite
    source: Source
    sandbox: Sandbox
    session: Session
    clean_session: Callable[[], Session]
    """Gives a process that has run no student's code."""
    runs: FollowThrough
    lender: Lender
    limits: Limits
    _work_for_more: float = WORK_FOR_MORE_EDITS

    @property
    def is_own_work(self) -> bool:
        """A student who checks their own work has nobody to deceive, and is spared processes."""
        return self.suite.solution is None and self.sandbox.confinement == NONE

    def examine(self, name: str, *, shrink: bool) -> Review:
        run = self.runs.run_of(name)
        if run.attempt is None or run.attempt.first_to_fix is None or run.attempt.is_unwritten:
            return Review()
        review = Review(fault := run.attempt.first_to_fix)
        # A faulty helper can make a right function look like any mistake.
        if not self.runs.fix_first(name):
            code = self.source.text.rpartition(f"def {name}(")[2].partition("\ndef ")[0]
            review.diagnosis = diagnose(self.suite, name, run.attempt, code)
        named = self._named(review)
        review.is_slip = bool(named and named.slip and not run.attempt.is_placeholder)
        if not shrink:
            return review
        # The values are a student's, and no surprise in them may turn a score into a grader error.
        with _only_feedback():
            fully = named is None or fault.trial.hidden
            review.fault = fault = self._shrunk(name, run, fault, fully=fully)
        with _only_feedback():
            review.repeats = self._repeats(name, fault)
        self.session.take_printed()
        return review

    def mend(self, name: str, review: Review, *, thoroughly: bool = True) -> None:
        """Look for an edit. Unless `thoroughly`, only for one that earns points."""
        run = self.runs.run_of(name)
        failed = run.attempt
        if not failed or failed.passed or failed.is_unwritten:
            return
        if review.is_slip or self.runs.fix_first(name):
            return
        if any(getattr(fault.cause, "kind", "") in _BREAKS_A_RULE for fault in failed.faults):
            return
        is_named = self._named(review) is not None
        may_gain = failed.share < self.suite.slip_credit
        if is_named and not may_gain:
            return
        try:
            if self.limits.is_spent:
                raise GaveUp
            draft = draft_of(self.suite, name, self.source.text, self.session.loaded, self._tool)
            if draft is None:
                return
            if not is_named:
                review.diagnosis = self._use_of_a_global(name, draft) or review.diagnosis
            effort = _FULL_EFFORT if self.suite.solution and may_gain else _EFFORT_FOR_A_POINTER
            effort = _EFFORT_FOR_A_NAMED_MISTAKE if is_named else effort
            more = self._work_for_more if thoroughly and not is_named else 0
            review.changes = self._search(name, run, draft, effort._replace(for_more_edits=more))
            if run.runner_up and not is_one_change(review.changes):
                review.changes = self._search(name, run.runner_up, draft, effort) or review.changes
        except GaveUp:
            review.is_unsure = may_gain
        review.is_slip = is_one_change(review.changes)

    def _named(self, review: Review) -> StoredMistake | None:
        """The course's mistake that explains all of the failure."""
        found = review.diagnosis
        return self.suite.mistakes.get(found.name) if found and found.is_all else None

    def _search(
        self, name: str, run: ExerciseRun, draft: Draft, effort: Effort
    ) -> tuple[Change, ...]:
        failed = run.attempt
        assert failed
        # The solution must not supply what a placeholder lacks.
        is_helped = effort.worst_rank == Rank.SUGGESTED and not failed.is_placeholder
        solution = (self.suite.solution or "") if is_helped else ""
        budget = Budget(0)
        stand_ins = self.runs.stand_ins(run.helpers, budget)

        def run_batch(calls: Sequence[Call]) -> list[Reply]:
            if self.limits.is_spent:
                raise GaveUp
            with self.limits.extra(bench.seconds_for_a_batch, budget):
                return self.session.run(calls, budget, counted)

        verify = partial(self._passes_afresh, name, run)
        bench = Bench(
            self.suite,
            name,
            failed,
            run_batch,
            self._tool,
            verify,
            solution,
            has_stand_ins=bool(stand_ins),
            # A new process is slow to start, but only loading a file shows what is forbidden.
            is_trusted=self.is_own_work and not self.suite.rules.forbidden,
        )
        counted = {key: partial(bench.counted, each) for key, each in stand_ins.items()}
        search = Search(bench, effort)
        try:
            return search.find(draft)
        except Exception as error:
            if search.work_for_one is None or isinstance(error, SandboxError):
                raise
            return ()  # No one edit works, and only that would have earned points.
        finally:
            spent = bench.work - (search.work_for_one or bench.work)
            self._work_for_more = max(0, self._work_for_more - spent)
            if solution:  # The process has seen pieces of it.
                self.session.close()

    def _passes_afresh(self, name: str, run: ExerciseRun, draft: Draft) -> bool:
        """Grade the edited file in a new process, as if it had been handed in."""
        source = draft.put_into(self.source)
        functions = list(self.suite.exercises)
        with closing(self.sandbox.open(source, functions, self.suite.rules)) as session:
            found = session.loaded.functions.get(name)
            if found is None or found.broken or found.blank:
                return False
            timer = self.limits.timer(name, session)
            timer.stand_ins = self.runs.stand_ins(run.helpers, timer.budget, session)
            return timer.attempt(self.suite, name).passed

    def _tool(self, name: str, *arguments: object) -> Any:
        editor = self.session if self.is_own_work else self.clean_session()
        try:
            with self.limits.extra(_SECONDS_TO_EDIT) as budget:
                (reply,) = editor.run([Call(name, arguments)], budget)
        except Stopped:
            raise GaveUp from None
        if isinstance(reply, Raised):
            raise GaveUp(reply.message)
        return reply.value

    def _use_of_a_global(self, name: str, draft: Draft) -> Diagnosis | None:
        outside, unused = self._tool(repair.GLOBALS, draft.text, name)
        return from_globals(self.source, outside, unused)

    def _shrunk(self, name: str, run: ExerciseRun, fault: Fault, *, fully: bool) -> Fault:
        if self.limits.is_spent:
            return fault
        with self.limits.extra(_SECONDS_TO_SHRINK) as budget:
            stand_ins = self.runs.stand_ins(run.helpers, budget)
            call: Run = partial(self.session.run, budget=budget, stand_ins=stand_ins)
            right = partial(self.lender.reply_to, budget=budget) if self.suite.solution else None
            if not isinstance(fault.cause, Stopped):
                return shrunk(self.suite, fault, call, right, fully)
            if not fault.cause.timed_out:
                return fault
            # Waiting for each smaller case would take too long, so a count of steps stands in.
            counted = counting_steps(call, _STEPS_THAT_SEEM_ENDLESS)
            seeming = run_trial(fault.trial, counted, None).fault
            if not seeming or getattr(seeming.cause, "kind", "") != repair.OUT_OF_STEPS:
                return fault
            small = shrunk(self.suite, seeming, counted, right, fully)
        with self.limits.extra(_SECONDS_TO_CONFIRM, budget):
            real = None if small is seeming else run_trial(small.trial, call, None).fault
        return real if real and isinstance(real.cause, Stopped) else fault

    def _repeats(self, name: str, fault: Fault) -> bool:
        """Make the call twice more, with the student's own helpers, as the snippet would."""
        replies = []
        if not can_paste(fault.call):
            return True
        if not (
            isinstance(fault.cause, Stopped) or self.runs.may_hang(name) or self.limits.is_spent
        ):
            with suppress(Stopped), self.limits.extra(_SECONDS_TO_SHRINK) as budget:
                replies = self.session.run([fault.call] * 2, budget)
        if not replies:
            return not self.runs.run_of(name).helpers.replaced
        if isinstance(fault.cause, Raised):
            return all(getattr(reply, "kind", "") == fault.cause.kind for reply in replies)
        return all(_is_same(getattr(reply, "value", reply), fault.value) for reply in replies)


def _is_same(one: object, other: object) -> bool:
    return alike(one, other) or repr(one) == repr(other)


@contextmanager
def _only_feedback() -> Iterator[None]:
    try:
        yield
    except SandboxError:
        raise
    except Exception:
        return
