"""A student's own results, for a terminal.

The colours are written by hand, since importing rich would add a fifth to `mlgrade check`.
"""

import os
import sys
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TextIO

from mlgrade.plain_text import failure_text, notices, to_read
from mlgrade.results import ExerciseResult, Outcome, Status, TopicResult
from mlgrade.text import one_line, printable

_BOLD, _FAINT, _RED, _GREEN, _YELLOW = "1", "2", "31", "32", "33"
_LOOKS = {
    Outcome.PASSED: ("✓", _GREEN, "passed"),
    Outcome.FAILED: ("✗", _RED, "failed"),
    Outcome.CRASHED: ("✗", _RED, "crashed"),
    Outcome.TIMED_OUT: ("✗", _RED, "ran out of time"),
    Outcome.NOT_ATTEMPTED: ("○", _FAINT, "not written yet"),
    Outcome.GRADER_ERROR: ("!", _YELLOW, "the grader failed, which is not your fault"),
}
_ASCII_MARKS = {"✓": "+", "✗": "x", "○": "-"}
_WIDEST = 100
FOLLOW_THROUGH = (
    "Your grade can be higher than this score: in grading, a function that calls a faulty one "
    "of yours is also tried with a right one (follow-through credit)."
)


@dataclass(frozen=True)
class Style:
    colour: bool = False
    unicode: bool = True
    width: int = _WIDEST

    @classmethod
    def of(cls, stream: TextIO) -> "Style":
        is_screen = stream.isatty() and os.environ.get("TERM") != "dumb"
        wanted = is_screen or bool(os.environ.get("FORCE_COLOR"))
        colour = wanted and not os.environ.get("NO_COLOR")
        if is_screen and sys.platform == "win32":
            os.system("")  # Makes an older Windows console heed escape codes.
        columns = os.get_terminal_size(stream.fileno()).columns if is_screen else 0
        return cls(
            colour, "utf" in (stream.encoding or "utf-8").lower(), min(columns or _WIDEST, _WIDEST)
        )

    def paint(self, text: str, code: str = "") -> str:
        """All text passes through here, and so cannot steer the terminal."""
        text = printable(text)
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour and code and text else text

    def prose(self, text: str, code: str = "") -> Iterator[str]:
        for line in textwrap.wrap(text, self.width - 2, break_on_hyphens=False):
            yield f"  {self.paint(line, code)}"


def topic_text(name: str, topic: TopicResult) -> str:
    """Without colour."""
    return report({name: topic}, Style())


def report(topics: Mapping[str, TopicResult], style: Style, latest: str | None = None) -> str:
    """A line for each exercise of the topics under way, then the first thing to fix, in full.

    That comes from the `latest` topic, the one last worked on, if it is under way.
    """
    unfinished = [name for name, topic in topics.items() if not is_complete(topic)]
    under_way = [name for name in unfinished if _is_touched(topics[name])]
    # With nothing under way, the next topic to begin is laid out.
    shown = sorted(under_way, key=lambda name: name == latest) or unfinished[:1]
    shown = [*(name for name in topics if name not in shown and topics[name].notes), *shown]
    if len(topics) == 1:
        shown = list(topics)
    width = max(map(len, topics))
    brief = [_brief(name.ljust(width), topics[name], style) for name in topics if name not in shown]
    blocks = [brief, *(list(_table(name, topics[name], style)) for name in shown)]
    blocks += [list(_printed(topic, style)) for topic in topics.values()]
    if unfinished:
        blocks.append(list(_first_to_fix(topics[shown[-1]], style)))
    else:
        verdict = "All of these public checks pass. Grading tries other cases too."
        blocks.append([style.paint(verdict, _GREEN)])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def is_complete(topic: TopicResult) -> bool:
    """Whether nothing is left to fix."""
    exercises = list(topic.exercises.values())
    due = [each for each in exercises if not may_stay_blank(each)] or exercises
    was_run = topic.status == Status.GRADED and bool(topic.file)
    return was_run and all(each.outcome == Outcome.PASSED for each in due)


def may_stay_blank(exercise: ExerciseResult) -> bool:
    """Whether this is a bonus, or a helper for no points, that the student has not begun."""
    return exercise.outcome == Outcome.NOT_ATTEMPTED and (exercise.bonus or not exercise.max)


def _is_touched(topic: TopicResult) -> bool:
    return bool(topic.notes) or any(
        each.outcome != Outcome.NOT_ATTEMPTED or each.hint for each in topic.exercises.values()
    )


def _brief(name: str, topic: TopicResult, style: Style) -> str:
    if not is_complete(topic):
        return style.paint(f"{name}  not begun", _FAINT)
    return f"{style.paint(name)}  {style.paint(f'public score {_score(topic)}', _GREEN)}"


def _table(name: str, topic: TopicResult, style: Style) -> Iterator[str]:
    file = style.paint(f"  {one_line(topic.file)}" if topic.file else "", _FAINT)
    yield style.paint(topic.title or name, _BOLD) + file
    width = max(map(len, topic.exercises), default=0)
    for key, exercise in topic.exercises.items():
        mark, code, _ = _LOOKS[exercise.outcome]
        code = _YELLOW if exercise.fix_first else code
        mark = style.paint(mark if style.unicode else _ASCII_MARKS.get(mark, mark), code)
        verdict = style.paint(_verdict(exercise) + " (bonus)" * exercise.bonus, code)
        yield f"  {mark} {key:<{width}}  {_score(exercise):>10}  {verdict}"
    if topic.score is not None:
        yield style.paint(f"  Public score so far: {_score(topic)}", _BOLD)
    if any(exercise.fix_first for exercise in topic.exercises.values()):
        yield from style.prose(FOLLOW_THROUGH, _FAINT)
    for note in (*topic.notes, *topic.errors):
        yield from style.prose(note, _YELLOW)


def _verdict(exercise: ExerciseResult) -> str:
    if exercise.fix_first:
        return f"fix {', '.join(f'`{name}`' for name in exercise.fix_first)} first"
    if exercise.outcome == Outcome.NOT_ATTEMPTED and exercise.hint:
        return "not found"
    word = _LOOKS[exercise.outcome][2]
    return f"{word}: {exercise.mistake.replace('_', ' ')}" if exercise.mistake else word


def _score(result: TopicResult | ExerciseResult) -> str:
    return "no score" if result.score is None else f"{result.score:g} / {result.max:g}"


def _printed(topic: TopicResult, style: Style) -> Iterator[str]:
    for name, exercise in topic.exercises.items():
        if exercise.printed:
            yield style.paint(f"Printed while checking {name}:", _BOLD)
            yield from (f"  {style.paint(line)}" for line in exercise.printed.splitlines())


def _first_to_fix(topic: TopicResult, style: Style) -> Iterator[str]:
    pressing = to_read(topic)
    if not pressing:
        return
    name, exercise = pressing[0], topic.exercises[pressing[0]]
    if exercise.outcome == Outcome.NOT_ATTEMPTED and not exercise.hint:
        yield style.paint(f"Next: write {name}", _BOLD)
        advice = f"In {topic.file}, put your code in place of its `raise NotImplementedError`."
        then = "Run its cell" if topic.file == "notebook" else "Save"
        yield from style.prose(f"{advice} {then}, and check again.")
        return
    yield style.paint(f"First to fix: {name}", _BOLD)
    for sentence in (*notices(name, exercise), exercise.hint):
        yield from style.prose(sentence, _YELLOW)
    if exercise.failure:
        for line in failure_text(exercise.failure).split("\n"):
            if line.startswith((" ", ">")) or not line:
                yield f"  {style.paint(line, _RED if line.startswith('>') else '')}".rstrip()
            else:
                yield from style.prose(line)
