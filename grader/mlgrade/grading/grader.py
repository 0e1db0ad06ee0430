"""The one way from a student's file to a result, for every front end.

A `Grader` owns a sandbox, which serves file after file. For each file it loads the student's code
there, runs each exercise's checks (`checks`), and runs them again with right helpers where the
student's own are faulty (`follow_through`). What still fails is diagnosed, shrunk and searched for
a slip (`review`). Then the outcome gets its score (`scores`) and its words (`explain`).

A sandbox that dies is our fault, so it is replaced and the file is graded again. Any other fault
of ours or of the course becomes a grader error, which has no score.
"""

import dataclasses
import traceback
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import product
from math import inf
from typing import NamedTuple, Self, TypedDict, Unpack

import numpy as np
from msgspec.structs import replace

from mlgrade.cases.suite import Suite
from mlgrade.course.model import Topic
from mlgrade.grading.checks import Attempt
from mlgrade.grading.explain import Explainer
from mlgrade.grading.follow_through import ExerciseRun, FollowThrough
from mlgrade.grading.lender import Lender
from mlgrade.grading.limits import Limits
from mlgrade.grading.review import Review, Reviewer
from mlgrade.plain_text import exercise_message, in_prose
from mlgrade.results import ExerciseResult, Outcome, Status, TopicResult
from mlgrade.sandbox.calls import Sandbox, SandboxError, Session
from mlgrade.sandbox.choose import for_others
from mlgrade.submission import Source

_NOT_A_ZERO = "The grader failed here. That is not your fault, and it is not a zero."


class Options(TypedDict, total=False):
    only: Collection[str]
    """The exercises to grade, if not all."""
    patience: float
    """Multiplies the time limits."""
    deadline: float
    """A reading of `time.monotonic` by which to finish. What is not run by then has timed out."""
    explain: bool
    """False runs the checks alone: there is no failure to show, and no search for a slip."""
    shrink: bool
    """False shows a failing case as it is stored, which changes no score."""


class GradingReport(NamedTuple):
    """A result, with the evidence that a debugger needs."""

    result: TopicResult
    attempts: dict[str, Attempt | None]
    """The attempt that counts for each exercise. It is None where there was nothing to run."""
    explainer: Explainer | None


class Grader:
    """Grades files in a sandbox that it starts, keeps, and replaces if it dies.

    The sandbox starts in the background, unless the caller passes one that is `ready`.
    """

    def __init__(self, start: Callable[[], Sandbox], ready: Sandbox | None = None) -> None:
        self._start = start
        self._background = ThreadPoolExecutor(1)
        self._sandbox: Future[Sandbox] = self._background.submit(lambda: ready or start())
        self._lender: Lender | None = None
        self._editor: Session | None = None

    @classmethod
    def confined(cls, allowed_imports: Collection[str] = (), *, trust: bool = False) -> Self:
        """A grader for other people's code. With `trust`, it runs even if it cannot be confined."""
        return cls(partial(for_others, allowed_imports=allowed_imports, trust=trust))

    @property
    def sandbox(self) -> Sandbox:
        """Waits for it to start. Raises `UsageError` or `SandboxError` if it cannot."""
        return self._sandbox.result()

    def grade(self, suite: Suite, source: Source, **options: Unpack[Options]) -> TopicResult:
        return self.report(suite, source, **options).result

    def report(self, suite: Suite, source: Source, **options: Unpack[Options]) -> GradingReport:
        """Like `grade`, but keeps the evidence."""
        limits = Limits(
            suite, source.text, options.get("patience", 1), options.get("deadline", inf)
        )
        first = self._report_with_retry(suite, source, limits, options)
        if not first.explainer or not first.explainer.may_need_main_block(first.result.exercises):
            return first
        as_script = dataclasses.replace(suite, rules=replace(suite.rules, as_script=True))
        second = self._report_with_retry(as_script, source, limits, options)
        return max(first, second, key=lambda each: each.result.score or 0.0)

    def _report_with_retry(
        self, suite: Suite, source: Source, limits: Limits, options: Options
    ) -> GradingReport:
        chosen = options.get("only") or [exercise.name for exercise in suite.topic.exercises]
        names = [name for name in suite.exercises if name in chosen]
        with suppress(SandboxError):
            return self._report(suite, source, names, limits, options)
        self._close_sandbox()
        self._sandbox = self._background.submit(self._start)
        try:
            return self._report(suite, source, names, limits, options)
        except SandboxError as error:
            failed = {name: _grader_error(suite, name) for name in names}
            errors = (f"{suite.name}: {_describe(error)}",)
            return GradingReport(_topic_result(suite, source, failed, (), errors), {}, None)

    def is_slip(self, suite: Suite, source: Source, name: str) -> bool:
        """Whether one small edit makes this exercise right. For the build, of a named mistake."""
        # The verdict must hold for any share that an assignment may give a slip.
        unnamed = dataclasses.replace(suite, mistakes={}, slip_credit=1)
        with self._reviewing(unnamed, source, Limits(unnamed, source.text)) as reviewer:
            reviewer.mend(name, review := Review(), thoroughly=False)
        return review.is_slip

    def close(self) -> None:
        self._close_sandbox()
        self._background.shutdown()

    def _report(
        self, suite: Suite, source: Source, names: list[str], limits: Limits, options: Options
    ) -> GradingReport:
        explains, shrinks = options.get("explain", True), options.get("shrink", True)
        reviews: dict[str, Review] = {}
        exercises: dict[str, ExerciseResult] = {}
        errors: dict[str, str] = {}
        with self._reviewing(suite, source, limits) as reviewer, np.errstate(all="ignore"):
            runs, explainer = reviewer.runs, Explainer(suite, source, reviewer.session.loaded)

            def examine(name: str) -> None:
                reviews[name] = reviewer.examine(name, shrink=shrinks) if explains else Review()

            def write_up(name: str) -> None:
                if explains:
                    reviewer.mend(name, reviews[name])
                result = explainer.result(
                    name, runs.run_of(name), reviews[name], runs.fix_first(name)
                )
                message, bonus = exercise_message(name, result), suite.exercises[name].bonus
                exercises[name] = replace(result, message=message, bonus=bonus)

            for step, name in product((runs.run_of, examine, write_up), names):
                try:
                    if name not in errors:
                        step(name)
                except SandboxError:
                    raise
                except Exception as error:
                    errors[name] = f"{suite.name}.{name}: {_describe(error)}"
        finished = {name: runs.run_of(name) for name in exercises}
        doubts = (*_doubts(exercises, finished, reviews), *explainer.doubts(exercises))
        exercises = {name: exercises.get(name) or _grader_error(suite, name) for name in names}
        topic = _topic_result(suite, source, exercises, explainer.notes(), tuple(errors.values()))
        attempts = {name: run.attempt for name, run in finished.items()}
        return GradingReport(replace(topic, doubts=doubts), attempts, explainer)

    @contextmanager
    def _reviewing(self, suite: Suite, source: Source, limits: Limits) -> Iterator[Reviewer]:
        with closing(self.sandbox.open(source, list(suite.exercises), suite.rules)) as session:
            lender = self._lender_for(suite)
            runs = FollowThrough(suite, session, lender, limits)
            yield Reviewer(
                suite, source, self.sandbox, session, self._clean_session, runs, lender, limits
            )

    def _clean_session(self) -> Session:
        self._editor = self._editor or self.sandbox.open(Source(file="editor", text=""), [])
        return self._editor

    def _lender_for(self, suite: Suite) -> Lender:
        # Only the latest topic's lender is kept, since each one holds a process.
        if self._lender is None or self._lender.suite.checks is not suite.checks:
            self._close_lender()
            self._lender = Lender(suite, self.sandbox)
        return self._lender

    def _close_lender(self) -> None:
        if self._lender:
            self._lender.close()
            self._lender = None

    def _close_sandbox(self) -> None:
        self._close_lender()
        if self._editor:
            self._editor.close()
            self._editor = None
        if not self._sandbox.exception():
            self.sandbox.close()


def ungraded(
    topic: Topic, status: Status, notes: tuple[str, ...] = (), errors: tuple[str, ...] = ()
) -> TopicResult:
    """A topic's result where no code was run."""
    score = 0.0 if status == Status.MISSING else None
    outcome = Outcome.NOT_ATTEMPTED if status == Status.MISSING else Outcome.GRADER_ERROR
    exercises = {
        each.name: ExerciseResult(
            score=score, max=float(each.points), outcome=outcome, bonus=each.bonus
        )
        for each in topic.exercises
        if status != Status.UNREADABLE
    }
    return TopicResult(
        score=score,
        max=topic.points,
        status=status,
        title=topic.title,
        exercises=exercises,
        notes=notes,
        errors=errors,
    )


def _doubts(
    results: dict[str, ExerciseResult], runs: dict[str, ExerciseRun], reviews: dict[str, Review]
) -> Iterator[str]:
    lost = [name for name, each in results.items() if each.score != each.max]
    # Code that one edit mends was wrong, and not just slow.
    if slow := [name for name in lost if runs[name].timed_out and not reviews[name].is_slip]:
        yield f"{in_prose(slow)} lost points to the time limit, and may be slow but right."
    if unsure := [name for name in lost if reviews[name].is_unsure and name not in slow]:
        yield f"The search for a slip in {in_prose(unsure)} was cut short, and a slip keeps points."


def _topic_result(
    suite: Suite,
    source: Source,
    exercises: dict[str, ExerciseResult],
    notes: tuple[str, ...],
    errors: tuple[str, ...],
) -> TopicResult:
    return TopicResult(
        score=None if errors else round(sum(each.score or 0.0 for each in exercises.values()), 2),
        max=round(sum(each.max for each in exercises.values() if not each.bonus), 2),
        status=Status.GRADER_ERROR if errors else Status.GRADED,
        title=suite.topic.title,
        exercises=exercises,
        notes=notes,
        errors=errors,
        file=source.file,
        sha256=source.sha256,
        submitted_at=source.submitted_at,
        late=source.late,
        cases=suite.cases_hash,
    )


def _grader_error(suite: Suite, name: str) -> ExerciseResult:
    points = float(suite.exercises[name].points)
    return ExerciseResult(score=None, max=points, outcome=Outcome.GRADER_ERROR, message=_NOT_A_ZERO)


def _describe(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    course = [frame for frame in frames if frame.filename.endswith(("checks.py", "problems.py"))]
    frame = (course or frames)[-1]
    return f"{type(error).__name__}: {error} ({frame.filename}, line {frame.lineno})"
