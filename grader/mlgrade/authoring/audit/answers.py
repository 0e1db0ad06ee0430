"""Grading answers that are known to be right or wrong."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from mlgrade.authoring.audit.findings import Findings, Room
from mlgrade.authoring.variants import with_body, with_mistake
from mlgrade.cases.suite import Suite
from mlgrade.course.catalog import TopicFiles
from mlgrade.course.student import Student
from mlgrade.expect.values import reporting_errors
from mlgrade.grading.grader import Grader
from mlgrade.python_text import defined_names
from mlgrade.results import ExerciseResult, Outcome, TopicResult
from mlgrade.submission import Source
from mlgrade.text import shortened

# Right answers must leave room for slower machines.
_SHARE_OF_THE_TIME = 1 / 3
_REFERENCE = "the reference"
_PLACEHOLDERS = ("pass", "return 0", "return 1.5", "return []")
_QUOTED_VALUES = re.compile(r",? \[.*\],?")


class AnswerAudit:
    def __init__(
        self,
        files: TopicFiles,
        grader: Grader,
        findings: Findings,
        mistakes: list[str],
        changed: list[str],
    ) -> None:
        """`changed` names the exercises whose conventions a teacher has changed."""
        self._changed = changed
        self._files = files
        self._grader = grader
        self._findings = findings
        solution = files.solution.read_text(encoding="utf-8")
        self._right = {_REFERENCE: solution} | {
            path.name: path.read_text(encoding="utf-8") for path in files.alternatives()
        }
        self._wrong = {
            name: (mistake.exercise, with_mistake(solution, mistake))
            for name, mistake in files.mistakes().items()
            if name in mistakes
        }
        self._check = ""

    def run(self, suite: Suite, draw: str) -> None:
        """`draw` says which cases these are, for the report."""
        self._watch(suite)
        misses = [*self._right_answers(suite), *self._stubs(suite), *self._mistakes(suite)]
        misses += self._placeholders(suite)
        self._findings.misses += [f"{miss} ({draw})" for miss in misses]

    def _right_answers(self, suite: Suite) -> Iterator[str]:
        for label, text in self._right.items():
            # Another right answer may leave the lab out.
            left_out = {each.name for each in suite.topic.lab}.difference(defined_names(text))
            only = [name for name in suite.exercises if name not in left_out]
            with self._errors() as errors:
                result = self._grade(suite, text, only=only, patience=_SHARE_OF_THE_TIME)
            lost = {n: e for n, e in result.exercises.items() if e.outcome != Outcome.PASSED}
            if label != _REFERENCE and (aside := [n for n in self._changed if lost.pop(n, None)]):
                self._findings.notes.append(f"set aside {label} in {', '.join(aside)}")
            else:
                for room, error in errors:
                    room.worst_right = max(room.worst_right, error)
            self._findings.right.add(not lost)
            yield from (f"grader error on {label}: {error}" for error in result.errors)
            for name, exercise in lost.items():
                if exercise.outcome != Outcome.GRADER_ERROR:
                    yield f"{label} loses points in {name}: {_why(exercise)}"

    def _stubs(self, suite: Suite) -> Iterator[str]:
        result = self._grade(suite, suite.rules.stub, only=list(suite.exercises))
        for name, exercise in result.exercises.items():
            if exercise.score != 0:
                yield f"the stub of {name} earns points as it stands"

    def _placeholders(self, suite: Suite) -> Iterator[str]:
        """Graded in full, so this also shows that none of them is one edit from credit."""
        for name, exercise in suite.exercises.items():
            bodies = list(_PLACEHOLDERS)
            if not inspect.isclass(exercise.stub):
                bodies += [f"return {parameter}" for parameter in exercise.parameters]
            for body in bodies:
                text = with_body(suite.solution or "", name, body)
                result = self._grade(suite, text, only=[name], shrink=False).exercises[name]
                if result.score:
                    yield f"`{body}` earns {result.score:g} of {result.max:g} in {name}"

    def _mistakes(self, suite: Suite) -> Iterator[str]:
        for name, (exercise, text) in self._wrong.items():
            with self._errors() as errors:
                graded = self._grade(suite, text, only=[exercise])
            for room, error in errors:
                if error > 1:
                    room.nearest_wrong = min(room.nearest_wrong, error)
            result = graded.exercises[exercise]
            if exercise in self._changed and result.mistake != name:
                self._findings.notes.append(
                    f"set aside the mistake {name}: it is no longer recognised"
                )
                continue
            penalised = self._findings.penalised.add(result.score not in (None, result.max))
            diagnosed = self._findings.diagnosed.add(result.mistake == name)
            if graded.errors:
                yield f"grader error on the mistake {name}: {graded.errors[0]}"
            elif not penalised:
                yield f"the mistake {name} gets full marks"
            elif not diagnosed:
                yield f"the mistake {name} is diagnosed as {result.mistake}: {_why(result)}"

    def _grade(self, suite: Suite, text: str, **options: Any) -> TopicResult:
        source = Source(file=f"{suite.name}.py", text=text)
        return self._grader.grade(suite, source, **options)

    @contextmanager
    def _errors(self) -> Iterator[list[tuple[Room, float]]]:
        """Afterwards, the largest error at each tolerance, which is the one that decides."""
        largest: dict[str, float] = defaultdict(float)

        def note(what: str, error: float) -> None:
            key = f"{self._check}: {_QUOTED_VALUES.sub('', what)}"
            largest[key] = max(largest[key], error)

        errors: list[tuple[Room, float]] = []
        with reporting_errors(note):
            yield errors
        rooms = self._findings.rooms
        errors += [(rooms.setdefault(key, Room()), error) for key, error in largest.items()]

    def _watch(self, suite: Suite) -> None:
        """Make the checks say which of them is running."""
        for ready in chain.from_iterable(suite.checks.values()):
            check = replace(ready.check, run=partial(self._run_check, ready.name, ready.check.run))
            for trial in ready.trials:
                trial.check = check

    def _run_check(self, name: str, run: Any, student: Student, case: Any) -> None:
        self._check = name
        run(student, case)


def _why(exercise: ExerciseResult) -> str:
    failure = exercise.failure
    if failure is None:
        return exercise.message
    facts = [failure.got and f"got {failure.got}", failure.wanted and f"wanted {failure.wanted}"]
    details = "; ".join(filter(None, [*facts, *failure.inputs]))
    return shortened(f"“{failure.check}” {failure.problem} {details}", 600)
