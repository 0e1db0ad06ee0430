"""Auditing one topic: its known answers, and then the mechanical mutants of its reference."""

import ast
import dataclasses
import sys
from collections.abc import Callable
from contextlib import closing
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from mlgrade.authoring.audit.answers import AnswerAudit
from mlgrade.authoring.audit.findings import Findings
from mlgrade.authoring.audit.mutants import Mutant, mutants_of
from mlgrade.authoring.build import (
    build_if_changed,
    make_store,
    notes_on,
)
from mlgrade.authoring.builder import EQUIVALENT_FILE, equivalent_mutants
from mlgrade.authoring.conventions import ORIGINAL, Conventions
from mlgrade.authoring.one_file.reading import imported_by
from mlgrade.authoring.variants import with_function
from mlgrade.cases.suite import Suite, assemble, full_suite
from mlgrade.course.catalog import TopicFiles, find_course
from mlgrade.course.comparing import Calls
from mlgrade.grading.grader import Grader
from mlgrade.results import Outcome
from mlgrade.submission import Source

# Many mutants never end, and the reference needs under a hundredth of the time.
_PATIENCE = 0.1

Item = TypeVar("Item")


def audit_topic(
    course: str | None, name: str, *, draws: int = 1, mutants: bool = True, sample: int = 0
) -> Findings:
    """The first draw is the stored cases. The others are made afresh, and not kept.

    With a `sample`, only so many of the mistakes and of the mutants are graded, always the same.
    """
    files = find_course(course).topics[name]
    findings = Findings(name)
    build_if_changed(files)
    suite = full_suite(files)
    conventions = Conventions(files, suite)
    findings.notes += notes_on(files)
    findings.old_statements += conventions.old_statements()

    def some(everything: list[Item]) -> list[Item]:
        return Random(0).sample(everything, sample) if 0 < sample < len(everything) else everything

    # The code is the author's own, so it may run even where nothing can confine it.
    with closing(Grader.confined(trust=True)) as grader:
        # These go first: a reply that has passed before is not judged, nor its error noted, again.
        answers = AnswerAudit(
            files, grader, findings, some(list(suite.mistakes)), conventions.changed
        )
        answers.run(_for_the_solution(suite), "stored cases")
        if mutants:
            _audit_mutants(files, _for_the_solution(suite), grader, findings, some)
        for draw in range(2, draws + 1):
            public = make_store(files, 2 * draw, hidden=False)
            hidden = make_store(files, 2 * draw + 1, hidden=True, public=public)
            answers.run(_for_the_solution(assemble(files, public, hidden)), f"draw {draw}")
    return findings


def _for_the_solution(suite: Suite) -> Suite:
    """Within its blocks, a solution may use libraries that students may not."""
    own = set(imported_by(ast.parse(suite.solution or ""))) - sys.stdlib_module_names - {"numpy"}
    allowed = tuple(sorted({*suite.rules.allowed_imports, *own}))
    return dataclasses.replace(suite, rules=replace(suite.rules, allowed_imports=allowed))


def _audit_mutants(
    files: TopicFiles,
    suite: Suite,
    grader: Grader,
    findings: Findings,
    some: Callable[[list[Mutant]], list[Mutant]],
) -> None:
    assert suite.solution is not None
    equivalent = equivalent_mutants(files)
    callers = _callers(suite, grader)
    mutants = list(mutants_of(suite.solution))
    compared = {
        name
        for name, checks in suite.checks.items()
        if any(isinstance(ready.check.cases, Calls) for ready in checks)
    }
    for mutant in some(mutants):
        if mutant.name in equivalent:
            findings.equivalent += 1
        elif _is_caught(mutant, callers, suite, grader, findings):
            findings.caught.add(True)
        elif compared.issuperset(callers.get(mutant.function, ())):
            # The build's search found no input on which it differs from the solution.
            findings.equivalent += 1
            findings.alike.append(mutant.name)
        else:
            findings.caught.add(False)
            findings.survivors.append(mutant.name)
    for name in sorted(equivalent - {mutant.name for mutant in mutants}):
        told = findings.notes if (files.secrets / ORIGINAL).is_file() else findings.misses
        told.append(f"{EQUIVALENT_FILE} lists a mutant that does not exist: {name}")


def _is_caught(
    mutant: Mutant,
    callers: dict[str, list[str]],
    suite: Suite,
    grader: Grader,
    findings: Findings,
) -> bool:
    source = Source(
        file=f"{suite.name}.py",
        text=with_function(suite.solution or "", mutant.function, mutant.definition),
    )
    for exercise in callers.get(mutant.function, ()):
        result = grader.grade(suite, source, only=[exercise], patience=_PATIENCE, explain=False)
        findings.misses += [f"grader error on {mutant.name}: {error}" for error in result.errors]
        if result.exercises[exercise].outcome not in (Outcome.PASSED, Outcome.GRADER_ERROR):
            return True
    return False


def _callers(suite: Suite, grader: Grader) -> dict[str, list[str]]:
    """Where a fault in each function must show: its own exercise, or a helper's callers."""
    source = Source(file="solution.py", text=suite.solution or "")
    callers: dict[str, list[str]] = {}
    with closing(grader.sandbox.open(source, list(suite.exercises), suite.rules)) as session:
        for name, definition in session.loaded.functions.items():
            for helper in definition.reaches:
                callers.setdefault(helper, []).append(name)
    return callers | {name: [name] for name in suite.exercises}
