"""Matching a failing function against the course's named mistakes."""

from collections.abc import Callable, Sequence

from mlgrade.cases.store import Fingerprint, StoredMistake
from mlgrade.expect import Mismatch
from mlgrade.grading.checks import Attempt
from mlgrade.grading.diagnosis.evidence import Diagnosis, Probe

Mistakes = dict[str, StoredMistake]

# With fewer, two different mistakes agree by chance too often.
_DIFFERENT_ANSWERS_NEEDED = 3


def matching_throughout(mistakes: Mistakes, probes: Sequence[Probe]) -> Diagnosis | None:
    """The one mistake that behaves as the student's function does on every probe."""

    def same_values(name: str) -> bool:
        return _agrees(name, probes) and _is_telling(name, probes)

    def same_changes(name: str) -> bool:
        return all(probe.changed == probe.wrong.get(name, probe.right).changed for probe in probes)

    fitting = {name: each for name, each in mistakes.items() if same_values(name)}
    return _only(fitting, same_changes) or _only(
        fitting, lambda _: not all(probe.is_right for probe in probes)
    )


def matching_where_it_first_fails(
    mistakes: Mistakes, probes: Sequence[Probe], attempt: Attempt
) -> Diagnosis | None:
    """For a function with a second fault elsewhere, such as a missed edge case."""
    failed = next((verdict for verdict in attempt.verdicts if verdict.fault), None)
    if failed is None or failed.fault is None:
        return None
    first = [probe for probe in probes if probe.check == failed.ready.name]

    def fits(name: str) -> bool:
        answers = {
            probe.wrong[name].value for probe in first if name in probe.wrong and not probe.is_right
        }
        # A second fault can spoil more answers, but cannot mend those that the first spoils.
        witnesses = first + [probe for probe in probes if probe.is_right]
        return len(answers) >= _DIFFERENT_ANSWERS_NEEDED and _agrees(name, witnesses)

    cause = failed.fault.cause
    is_about_values = isinstance(cause, Mismatch) and cause.stage == "value"
    if found := _only(mistakes, fits):
        return found._replace(is_all=False)
    found = _only(
        mistakes, lambda name: is_about_values and mistakes[name].shown_by == failed.ready.name
    )
    # Code that passes nothing at all would fail that check too.
    return found and found._replace(is_all=attempt.share > 0)


def _agrees(name: str, probes: Sequence[Probe]) -> bool:
    return all(
        _did_as(probe, probe.wrong[name]) if name in probe.wrong else probe.is_right
        for probe in probes
    )


def _did_as(probe: Probe, recorded: Fingerprint) -> bool:
    """The student may change arguments besides, but is never told of a change not made."""
    return probe.gave(recorded) and set(recorded.changed) <= set(probe.changed)


def _is_telling(name: str, probes: Sequence[Probe]) -> bool:
    """It must differ from the reference, and anything can raise an error on every input."""
    return any(name in probe.wrong for probe in probes) and not all(probe.error for probe in probes)


def _only(mistakes: Mistakes, fits: Callable[[str], bool]) -> Diagnosis | None:
    found = [name for name in mistakes if fits(name)]
    return Diagnosis(found[0], mistakes[found[0]].hint) if len(found) == 1 else None
