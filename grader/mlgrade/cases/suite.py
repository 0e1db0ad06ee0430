"""A topic that is ready to grade: its exercises, their checks and the stored cases, joined."""

import dataclasses
import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import msgpack
from msgspec.structs import replace

from mlgrade.cases.store import Store, StoredCase, StoredMistake, read_store
from mlgrade.course.catalog import CASES_FILE, TopicFiles
from mlgrade.course.comparing import Invocation
from mlgrade.course.dependencies import digest, hash_in_package
from mlgrade.course.model import Check, Exercise, Topic
from mlgrade.course.student import Student
from mlgrade.errors import UsageError
from mlgrade.loader.loaded import NO_RULES, Rules
from mlgrade.results import TopicResult
from mlgrade.sandbox import wire
from mlgrade.sandbox.calls import Call
from mlgrade.sandbox.live import live


class _FirstCall(BaseException):
    """Not an Exception, which a check may catch."""


@dataclass(eq=False)
class Trial:
    """One check on one case."""

    check: Check[Any]
    stored: StoredCase
    hidden: bool = False

    @cached_property
    def case(self) -> Any:
        fields = _frozen(wire.decode(self.stored.fields))
        # A comparison only passes its arguments on, so it needs no pandas or torch to hold them.
        if self.check.case_type is not Invocation:
            fields = live(fields, getattr(self.check.run, "__globals__", {}))
        return self.check.case_type(*fields) if self.check.case_type else fields[0]

    @cached_property
    def recorded(self) -> list[Any]:
        return [_frozen(wire.decode(answer)) for answer in self.stored.recorded]

    @cached_property
    def opening(self) -> Call | None:
        """The first call, which is the same for every student and so can be sent ahead.

        Later calls are not: their arguments may give away the answers to earlier ones.
        """
        call = self.first_call()
        return None if any(map(callable, call.arguments)) else call

    def first_call(self) -> Call:
        def stop(call: Call) -> None:
            raise _FirstCall(call)

        try:
            self.check.run(Student(stop, self.playback()), self.case)
        except _FirstCall as first:
            return first.args[0]
        raise RuntimeError("the check never calls the student's function")

    def playback(self) -> Any:
        answers = iter(self.recorded)
        return lambda _call: next(answers)


@dataclass(frozen=True, eq=False)
class ReadyCheck:
    name: str
    check: Check[Any]
    trials: tuple[Trial, ...]
    """Public ones first, and each kind smallest first."""
    broken: str = ""


@dataclass(frozen=True, eq=False)
class Suite:
    name: str
    topic: Topic
    checks: dict[str, list[ReadyCheck]]
    """By exercise."""
    mistakes: dict[str, StoredMistake]
    cases_hash: str
    solution: str | None
    """For follow-through credit. None when only the public checks are to run."""
    rules: Rules = NO_RULES
    slip_credit: float = 0

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        return {exercise.name: exercise for exercise in (*self.topic.exercises, *self.topic.lab)}

    def helpers_of(self, name: str) -> tuple[str, ...]:
        return self._helpers[name]

    @cached_property
    def _helpers(self) -> dict[str, tuple[str, ...]]:
        return {name: tuple(self.topic.helpers_of(name)) for name in self.exercises}


def public_suite(files: TopicFiles) -> Suite:
    """What a student can run."""
    return assemble(files, _built_store(files, files.public / CASES_FILE))


def full_suite(files: TopicFiles, pinned: Path | None = None) -> Suite:
    """All checks on all cases. The hidden ones come from the course, or from a pinned copy."""
    return assemble(files, *_both_stores(files, pinned))


def public_cases(files: TopicFiles, pinned: Path | None) -> list[Path]:
    """Where the public cases may lie. They are pinned too while the course's own are stale."""
    own = files.public / CASES_FILE
    return [own, pinned.with_suffix(".public.bin")] if pinned else [own]


def assemble(files: TopicFiles, public: Store, hidden: Store | None = None) -> Suite:
    stores = [public] if hidden is None else [public, hidden]
    checks = files.public_checks() | ({} if hidden is None else files.private_checks())
    topic = _with_changes_allowed(files.topic(), stores)
    ready: dict[str, list[ReadyCheck]] = {each.name: [] for each in (*topic.exercises, *topic.lab)}
    fields = hashlib.sha256()
    for name, check in checks.items():
        if check.exercise not in ready:
            continue
        stored = [(store.checks[name], store is hidden) for store in stores if name in store.checks]
        trials = tuple(
            Trial(check, case, is_hidden) for entry, is_hidden in stored for case in entry.cases
        )
        broken = max(entry.broken for entry, _ in stored)
        ready[check.exercise].append(ReadyCheck(name, check, trials, broken))
        for trial in trials:
            fields.update(trial.stored.fields)
    solution = None if hidden is None else files.solution.read_text(encoding="utf-8")
    return Suite(
        files.name,
        topic,
        ready,
        stores[-1].mistakes,
        fields.hexdigest()[:16],
        solution,
        files.rules(),
        files.assignment.slip_credit,
    )


def _with_changes_allowed(topic: Topic, stores: list[Store]) -> Topic:
    def allowed(exercise: Exercise) -> Exercise:
        also = (name for store in stores for name in store.may_change.get(exercise.name, ()))
        return dataclasses.replace(exercise, may_change=sorted({*exercise.may_change, *also}))

    return dataclasses.replace(
        topic, exercises=list(map(allowed, topic.exercises)), lab=list(map(allowed, topic.lab))
    )


def current_store(files: TopicFiles, path: Path) -> Store | None:
    """None if there is no such file, or if the course has changed since it was built."""
    store = read_store(path)
    if store is None or files.private is None:
        return store
    others_hold = all(hash_in_package(place) == was for place, was in store.depends_on.items())
    return store if others_hold and store.built_from == files.code_hash() else None


@dataclass(frozen=True)
class CourseVersion:
    """All of a course that a result depends on."""

    scores: str
    """A hash of the cases, the recorded answers and the code, but not of the wording."""
    titles: dict[str, list[str]]
    """Of each exercise's checks in order, the public ones first."""
    public: dict[str, list[str]]
    """Only the public ones, which are all that a result lists by title."""
    hints: dict[str, str]

    def as_seen_in(self, result: TopicResult | None) -> str:
        """A hash that changes when this result needs grading again.

        Of the wording, that takes a change to a check that it failed, or to its mistake's hint.
        """
        shown = []
        for name, exercise in result.exercises.items() if result else ():
            checks = zip(exercise.checks, self.titles.get(name, ()), strict=False)
            shown += [title for check, title in checks if not check.passed]
            shown.append(self.hints.get(exercise.mistake or "", ""))
        return digest([self.scores, *filter(None, shown)])

    def retitled(self, result: TopicResult) -> TopicResult:
        """A result that still holds, with the titles that its checks have now."""
        exercises = {}
        for name, exercise in result.exercises.items():
            pairs = zip(exercise.checks, self.public.get(name, ()), strict=False)
            checks = tuple(replace(check, name=title) for check, title in pairs)
            exercises[name] = replace(exercise, checks=checks + exercise.checks[len(checks) :])
        return replace(result, exercises=exercises)


def course_version(files: TopicFiles, pinned: Path | None = None) -> CourseVersion:
    public, hidden = _both_stores(files, pinned)
    cases = [
        (name, stored.cases, stored.broken)
        for store in (public, hidden)
        for name, stored in store.checks.items()
    ]
    mistakes = {name: replace(each, hint="") for name, each in hidden.mistakes.items()}
    meaning = hidden.meaning or meaning_of(files)
    return CourseVersion(
        digest([meaning, msgpack.encode([cases, mistakes])]),
        _titles(files.public_checks() | files.private_checks()),
        _titles(files.public_checks()),
        {name: each.hint for name, each in hidden.mistakes.items()},
    )


def _titles(checks: dict[str, Check[Any]]) -> dict[str, list[str]]:
    titles: dict[str, list[str]] = {}
    for check in checks.values():
        titles.setdefault(check.exercise, []).append(check.title)
    return titles


def meaning_of(files: TopicFiles) -> str:
    code = files.code()
    used = code.files_used_by(files.scoring_modules()).values()
    data = [files.public / name for name in files.authored().data_files]
    return code.meaning_of(sorted({*used, *data}, key=lambda path: path.parts[-3:]))


def _both_stores(files: TopicFiles, pinned: Path | None) -> tuple[Store, Store]:
    public = _built_store(files, *public_cases(files, pinned))
    return public, _built_store(files, pinned or files.secrets / CASES_FILE)


def _built_store(files: TopicFiles, *paths: Path) -> Store:
    for path in paths:
        if store := current_store(files, path):
            return store
    if files.private is None:
        raise UsageError(f"{paths[0]} is missing: install the kit again")
    if files.build_in_passing(paths[0]):
        return _built_store(files, paths[0])
    files.topic()  # A fault in the course's code is the more useful message.
    raise UsageError(f"{files.name} has changed since it was built: run `mlgrade build`")


def _frozen(value: Any) -> Any:
    """Cases serve student after student, so a check that wrote to one must fail at once."""
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    elif isinstance(value, list | tuple):
        for entry in value:
            _frozen(entry)
    return value
