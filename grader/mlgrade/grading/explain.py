"""Putting what happened to an exercise into a result that a student can act on."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from msgspec.structs import replace

from mlgrade.cases.likeness import alike
from mlgrade.cases.suite import Suite
from mlgrade.expect import Mismatch
from mlgrade.expect.mismatch import UNSAID
from mlgrade.grading import display
from mlgrade.grading.checks import Attempt, Changed, Fault
from mlgrade.grading.diagnosis.errors import FORBIDDEN_USE
from mlgrade.grading.follow_through import ExerciseRun
from mlgrade.grading.review import Review
from mlgrade.grading.scores import behaviour_of, credit_for
from mlgrade.grading.search.drafts import Change, is_one_change
from mlgrade.loader.edits.code import SPREAD, WHOLE_LINE
from mlgrade.loader.loaded import MAIN_BLOCK_LEFT_OUT, Loaded, Raised
from mlgrade.plain_text import in_prose
from mlgrade.results import CheckResult, Excerpt, ExerciseResult, Failure, Outcome
from mlgrade.sandbox.calls import Stopped
from mlgrade.sandbox.values import Observed, Stream, Thrown, Transcript
from mlgrade.submission import Source
from mlgrade.text import one_line, printable, shortened

LEAVES_ARGUMENTS = "The arguments are left as they were."
HIDDEN_CHECK = "A hidden check."
_MOST_NOTES = 10
_LINES_AROUND, _MOST_LINES = 2, 25
_SMALL_ENOUGH_TO_GUESS = 4
"""A hidden case with no more entries than this is no secret."""
_ENDS_DOCSTRING = re.compile(r'("""|\'\'\')\s*$')
_STARTS_STATEMENT = re.compile(r"[^\s)#]")
_OPENING_VARIABLE = re.compile(
    r"^(?!(?:it|there|you|this|that|one|\w+thing) )([a-zA-Z]\w*)(?= (?:is|has|holds|should) )"
)
_UNREADABLE = ("syntax_error", "Python cannot read this function, so it never ran.")
_NEVER_RAN: dict[str, tuple[str | None, str]] = {
    **dict.fromkeys(("SyntaxError", "IndentationError", "TabError"), _UNREADABLE),
    "ForbiddenUse": FORBIDDEN_USE[:2],
}
_ADVICE = {
    "count": "Look for something that is off by one.",
    "type": "Look at the type of each value.",
    "order": "Look at the order of things.",
    "copy": "Look at whether it changes something that it should copy.",
    "extra": "Look at whether the statement is needed.",
    "place": "Look at where the statement stands, and how far it is indented.",
    "return": "Look at what is returned, if anything.",
    "result": "Look at what the call returns, and at what becomes of that.",
    "guard": "Look for a special case that should be dealt with first.",
    "start": "Look for a variable that needs a first value.",
    "name": "Look at the names.",
    "overwritten": "Look for a value that is overwritten while it is still needed.",
    "repeated": "Look for one slip that is made more than once.",
    "held": "Look at what the variable holds, and at what is needed of it later.",
    "outdated": "Look for a value that was worked out earlier, and is out of date by now.",
    "match": "Look at which of several equal items it finds.",
    "line": "Think the whole line through again.",
    "loop": "Look at how the loop goes on and ends.",
}
"""By the kind of edit. For the other kinds, their own name is the thing to look at."""


class Explainer:
    def __init__(self, suite: Suite, source: Source, loaded: Loaded) -> None:
        self._suite = suite
        self._source = source
        self._loaded = loaded

    def notes(self) -> tuple[str, ...]:
        """For the student: each place where their file was not run as Python would run it."""
        rescues = [self._at(each.line, each.message) for each in self._loaded.rescues]
        if more := rescues[_MOST_NOTES:]:
            rescues[_MOST_NOTES:] = [f"There are {len(more)} more notes like these."]
        return (*self._source.defined_twice.values(), *rescues)

    def doubts(self, results: Mapping[str, ExerciseResult]) -> Iterator[str]:
        """For a person: where those may have cost points. Using a forbidden name is no doubt.

        Using a library is one: it may only have read a file, or checked the student's own result.
        """
        lost = [
            name
            for name, each in results.items()
            if each.score is not None and each.score < each.max
            if each.mistake != FORBIDDEN_USE.name
        ]
        yield from (text for name, text in self._source.defined_twice.items() if name in lost)
        costly = [each for each in self._loaded.rescues if not set(each.affects).isdisjoint(lost)]
        for rescue in costly[:_MOST_NOTES]:
            names = in_prose([name for name in lost if name in rescue.affects])
            yield f"{self._at(rescue.line, rescue.message)} That may be why {names} lost points."
        refused = [
            n for n in lost if "PermissionError" in getattr(results[n].failure, "problem", "")
        ]
        if refused:
            yield f"{in_prose(refused)} tried something that confinement refuses, and lost points."

    def may_need_main_block(self, results: Mapping[str, ExerciseResult]) -> bool:
        """Whether points were lost that the file might earn if it were run, and not imported."""
        return any(
            name in results and results[name].outcome != Outcome.PASSED
            for rescue in self._loaded.rescues
            if rescue.kind == MAIN_BLOCK_LEFT_OUT
            for name in rescue.affects
        )

    def result(
        self, name: str, run: ExerciseRun, review: Review, fix_first: tuple[str, ...]
    ) -> ExerciseResult:
        points = float(self._suite.exercises[name].points)
        attempt = run.attempt
        if attempt is None:
            return self._not_run(name, points)
        if attempt.is_unwritten:
            return ExerciseResult(score=0.0, max=points, outcome=Outcome.NOT_ATTEMPTED)
        credit = credit_for(self._suite, name, attempt, review.is_slip)
        line = min((change.line for change in review.changes), default=None)
        failure = self.failure(review.fault, repeats=review.repeats) if review.fault else None
        if failure and line:
            failure = replace(failure, code=around(self._source, line))
        if failure and not review.repeats:
            failure = replace(failure, problem=f"{failure.problem} {_why_it_differs(run)}")
        return ExerciseResult(
            score=round(points * credit.share, 2),
            max=points,
            outcome=_outcome(attempt.first_to_fix),
            mistake=review.diagnosis.name if review.diagnosis else None,
            hint=review.diagnosis.hint if review.diagnosis else "",
            failure=failure,
            borrowed=run.helpers.borrowed,
            converted=run.helpers.converted,
            fix_first=fix_first,
            checks=_check_results(attempt),
            printed=printable(run.printed),
            line=line,
            slip=self._slip(review.changes) if line else "",
            credit=credit.reason,
            behaviour=behaviour_of(attempt) if review.fault else "",
        )

    def failure(self, fault: Fault, *, repeats: bool = True) -> Failure:
        name, cause = fault.call.function, fault.cause
        parameters = self._suite.exercises[name].parameters
        line = cause.line if isinstance(cause, Raised | Stopped) else None
        start = self._loaded.functions[name].line if name in self._loaded.functions else None
        check = LEAVES_ARGUMENTS if isinstance(cause, Changed) else fault.trial.check.title
        code = around(self._source, line) or _function_at(self._source, start)
        if fault.trial.hidden and display.size_of(fault.call) > _SMALL_ENOUGH_TO_GUESS:
            return Failure(check=check, problem=_on_a_hidden_case(fault, parameters), code=code)
        problem, call = _problem(fault, parameters), fault.call
        got, wanted, view = UNSAID, UNSAID, "{}"
        if isinstance(cause, Mismatch):
            call = call if cause.step is None else replace(call, steps=call.steps[: cause.step])
            got, part = _own_output(cause, fault.value)
            view = view if part is None else f"{view}[{part}]"
            if isinstance(got, Stream):
                first = f"[item for _, item in zip(range({len(got.items)}), {view})]"
                view = first if got.endless else f"list({view})"
            wanted = cause.wanted if got is not UNSAID else UNSAID
            if got is UNSAID:
                got, problem = fault.value, _with_figures(problem, cause)
        return Failure(
            check=check,
            problem=problem,
            inputs=display.inputs(call, parameters),
            got="" if got is UNSAID else display.show(got),
            wanted="" if wanted is UNSAID else display.show(wanted),
            snippet=display.snippet(call, parameters, self._own_file(), view) if repeats else "",
            code=code,
        )

    def _own_file(self) -> str:
        """The file's name beside the student's work. In a notebook there is nothing to import."""
        name = self._source.file.rpartition("/")[2]
        if self._source.cells or not self._source.text:
            return ""
        return one_line(name) if name.endswith(".py") else f"{self._suite.name}.py"

    def _slip(self, changes: tuple[Change, ...]) -> str:
        place = self._line(changes[0].line)
        if is_one_change(changes):
            return f"One change on {place} makes this pass. {_advice(changes[0].kind)}"
        if [each.kind for each in changes] == [WHOLE_LINE]:
            return f"Writing {place} anew makes this pass. The other lines can stay as they are."
        sentences = []
        for line, kind in sorted(set(changes)):
            place, advice = self._line(line) + " and below" * (kind in SPREAD), _advice(kind)
            sentences.append(f"On {place}, {advice[0].lower()}{advice[1:]}")
        return f"A few changes make this pass. {' '.join(sentences)}"

    def _line(self, line: int) -> str:
        place = self._source.place(line).removeprefix(f"{self._source.file}, ")
        return " of ".join(reversed(place.split(", ")))

    def _not_run(self, name: str, points: float) -> ExerciseResult:
        definition = self._loaded.functions.get(name)
        if definition and (error := definition.broken):
            mistake, hint = _NEVER_RAN.get(error.kind, (None, ""))
            return ExerciseResult(
                score=0.0,
                max=points,
                outcome=Outcome.CRASHED,
                mistake=mistake,
                hint=hint,
                failure=Failure(problem=_error_text(error), code=around(self._source, error.line)),
            )
        names = {other.lower(): other for other in self._loaded.other_names}
        guess = get_close_matches(name, names, n=1, cutoff=0.7)
        if guess and definition is None:
            found = one_line(names[guess[0]])
            hint = f"There is no function `{name}`, but there is `{found}`. Did you mean `{name}`?"
        else:
            hint = "" if definition else f"There is no function named `{name}` in your file."
        return ExerciseResult(
            score=0.0,
            max=points,
            outcome=Outcome.NOT_ATTEMPTED,
            mistake="renamed_function" if guess and definition is None else None,
            hint=hint,
        )

    def _at(self, line: int | None, message: str) -> str:
        message = shortened(one_line(message), 600)
        return f"{one_line(self._source.place(line))}: {message}" if line else message


def _advice(kind: str) -> str:
    return _ADVICE.get(kind, f"Look at the {kind}.")


def _outcome(fault: Fault | None) -> Outcome:
    match fault.cause if fault else None:
        case None:
            return Outcome.PASSED
        case Stopped(timed_out=True):
            return Outcome.TIMED_OUT
        case Stopped() | Raised():
            return Outcome.CRASHED
    return Outcome.FAILED


def _own_output(cause: Mismatch, value: Any) -> tuple[object, int | None]:
    """The student's result, or the part of it, that the check compared. Else it is `UNSAID`."""
    if isinstance(value, Transcript) and cause.step is not None:
        value = value.outcomes[cause.step] if cause.step < len(value.outcomes) else None
    if cause.got is UNSAID:
        return value, None
    if isinstance(value, Observed | Thrown):
        return cause.got, None
    if cause.got is value or alike(cause.got, value):
        return value, None
    for part, each in enumerate(value if isinstance(value, list | tuple) else ()):
        if cause.got is each or alike(cause.got, each):
            return each, part
    return UNSAID, None


def _with_figures(problem: str, cause: Mismatch) -> str:
    """For a figure that the check worked out from the result. A snippet would not print it."""
    wanted = "" if cause.wanted is UNSAID else f", and should be {display.show(cause.wanted)}"
    return f"{problem} From your result, that comes to {display.show(cause.got)}{wanted}."


def _why_it_differs(run: ExerciseRun) -> str:
    if replaced := run.helpers.replaced:
        return f"That was with a stand-in for {in_prose(replaced)}, and yours gives another result."
    return "Your function does not do the same every time that it is given this input."


def _on_a_hidden_case(fault: Fault, parameters: list[str]) -> str:
    """Messages can quote the input, so only the kind of fault is told."""
    if isinstance(fault.cause, Raised):
        what = f"Your code raised {shortened(one_line(fault.cause.kind), 60)}."
    else:
        is_wrong = isinstance(fault.cause, Mismatch)
        what = "Your result is wrong." if is_wrong else _problem(fault, parameters)
    return f"{what} The case is a hidden one, so it is not shown."


def _problem(fault: Fault, parameters: list[str]) -> str:
    match cause := fault.cause:
        case Mismatch():
            text = _OPENING_VARIABLE.sub(r"`\1`", printable(cause.problem))
            for position, name in enumerate([] if fault.call.steps else parameters, 1):
                text = text.replace(f"argument {position} after", f"`{name}` after")
            return f"{text[0].upper()}{text[1:]}."
        case Raised():
            return f"Your code raised {_error_text(cause)}"
        case Changed():
            names = display.changed_names(fault.call, parameters, cause.positions)
            return f"Your function changed {' and '.join(names) or 'an argument'}."
    if cause.timed_out:
        return "Your code ran out of time. Look for a loop that never ends, or for needless work."
    return f"Your code stopped: {one_line(cause.reason)}."


def _error_text(error: Raised) -> str:
    return shortened(one_line(f"{error.kind}: {error.message}".removesuffix(": ")), 400)


def _check_results(attempt: Attempt) -> tuple[CheckResult, ...]:
    earned = [] if attempt.is_placeholder else attempt.verdicts
    held = {verdict.ready.name for verdict in earned if not verdict.fault}
    results = [
        CheckResult(
            name=HIDDEN_CHECK if ready.trials[0].hidden else ready.check.title,
            passed=ready.name in held,
        )
        for ready in attempt.checks
    ]
    if attempt.change:
        results.append(CheckResult(name=LEAVES_ARGUMENTS, passed=False))
    return tuple(results)


def around(source: Source, line: int | None) -> Excerpt | None:
    lines = source.text.split("\n")
    if line is None or not 0 < line <= len(lines) or not source.text:
        return None
    first = max(1, line - _LINES_AROUND)
    return _excerpt(source, lines[first - 1 : line + _LINES_AROUND], first, line)


def _function_at(source: Source, line: int | None) -> Excerpt | None:
    """The function that starts on this line, from the end of its docstring."""
    lines = source.text.split("\n")
    if line is None or not 0 < line <= len(lines) or not source.text:
        return None
    first, last = line, line
    while last < len(lines) and not _STARTS_STATEMENT.match(lines[last]):
        last += 1
        if _ENDS_DOCSTRING.search(lines[last - 1]):
            first = last + 1
    body = "\n".join(lines[first - 1 : last][:_MOST_LINES]).rstrip()
    return _excerpt(source, body.split("\n"), first, None) if body else None


def _excerpt(source: Source, lines: list[str], first: int, marked: int | None) -> Excerpt:
    # In a notebook, number the lines as the cell does, and keep to that cell.
    starts = [1, *(cell.first_line for cell in source.cells)]
    top = max(start for start in starts if start <= (marked or first))
    end = min((start for start in starts if start > top), default=first + len(lines))
    kept = lines[max(0, top - first) : end - first]
    return Excerpt(
        place=one_line(source.place(marked or first)),
        first_line=max(first, top) - top + 1,
        lines=tuple(printable(shortened(text, 200)) for text in kept),
        marked_line=marked and marked - top + 1,
    )
