"""The search for a small edit: its line, its credit, and that it cannot be abused."""

from dataclasses import replace

import pytest

from mlgrade.grading.review import WORK_FOR_MORE_EDITS
from mlgrade.grading.search import finding as search
from mlgrade.submission import Cell, Source
from support.grading import shared_grader

UNIQUE = """
kept = []
for item in items:
    if item not in kept:
        kept.append(item)
return kept
"""


def marked_line(desk, name, body, **options):
    text = desk.text(**{name: body})
    result = desk.grade(text, only=[name], **options).exercises[name]
    return result, result.line and text.split("\n")[result.line - 1].strip()


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ("not in", "in", "if item in kept:", "comparison"),
        ("append(item)", "append(iten)", "kept.append(iten)", "names"),
        ("kept.append(item)", "kept += item", "kept += item", "type"),
        ("kept.append(item)", "kept = kept.append(item)", "kept = kept.append(item)", "returns"),
        ("return kept", "    return kept", "return kept", "indented"),
        ("return kept", "print(kept)", "print(kept)", "returned"),
        ("kept = []", "kept = []\nitems = sorted(items)", "items = sorted(items)", "call"),
        ("in items:", "in items[1:]:", "for item in items[1:]:", "index"),
        ("kept = []", "kept = items[:1]\nitems[0]", "items[0]", "needed"),
    ],
)
def test_one_edit_gives_the_line_and_half_the_points(homework, old, new, line, advice):
    result, found = marked_line(homework, "unique", UNIQUE.replace(old, new))
    assert (found, result.score) == (line, max(result.score, 5))
    assert result.slip.startswith(f"One change on line {result.line} makes this pass.")
    assert advice in result.slip
    assert result.failure.code.marked_line == result.line


@pytest.mark.parametrize(
    ("name", "body", "advice"),
    [
        ("perimeter", "return side_lengths(corners).mean()", "call"),
        ("centre", "return corners.sum(axis=0) * len(corners)", "operator"),
        ("centre", "return corners.mean(axis=1)", "axis"),
        ("centre", "return corners[0] * corners[1:].sum(axis=0) / len(corners)", "operator"),
        ("centre", "return -corners.mean(axis=0)", "sign"),
    ],
)
def test_check_finds_slips_in_arrays_without_the_solution(polygons, name, body, advice):
    result, found = marked_line(polygons, name, body, suite=polygons.public)
    assert (found, result.score) == (body, result.max / 2)
    assert advice in result.slip


def test_a_pair_of_edits_gives_lines_and_no_points(homework):
    body = UNIQUE.replace("in kept", "in kepp").replace("append(item)", "append(iten)")
    result, found = marked_line(homework, "unique", body)
    assert result.slip.startswith(f"A few small changes, on line {result.line} and line")
    assert (found, result.credit) == ("if item not in kepp:", "")


def test_an_endless_loop_is_mended_by_counting_steps(homework):
    body = "kept, i = [], 0\nwhile i < len(items):\n    kept += [items[i]] * (items[i] not in kept)"
    text = homework.text(unique=f"{body}\n    i *= 1\nreturn kept")
    topic = homework.grade(text, only=["unique"], patience=0.15)
    result = topic.exercises["unique"]
    assert (result.outcome, result.score, topic.doubts) == ("timed_out", 5, ())
    assert result.failure.inputs == ("items = [0]",)


def test_the_solution_suggests_an_edit_and_is_not_shown(homework):
    graded = homework.one("price", "return count * 7")
    assert (graded.score, bool(graded.line)) == (5, True)
    assert "4711" not in graded.slip + graded.hint
    assert homework.one("price", "return count * 7", suite=homework.public).line is None


@pytest.mark.parametrize("body", ["return count", "return 0", "n = count\nreturn n", "return c"])
def test_a_placeholder_is_never_one_edit_from_points(homework, body):
    result = homework.one("price", body)
    assert (result.score, result.line) == (0, None)


def test_code_that_watches_the_search_gains_nothing(homework):
    """It answers rightly once it has seen the solution's constant, as only the search can show."""
    spy = """
        import sys
        frame = sys._getframe()
        while frame:
            for value in list(frame.f_locals.values()):
                if isinstance(value, str) and "47" + "11" in value:
                    seen.append(1)
            frame = frame.f_back
        return count * int("47" + "11") if len(seen) > 3 else count * count * count - 7
    """
    text = homework.text(price="return helper(count) + abs(count - count)") + "\nseen = []\n"
    hidden = "def helper(count):" + spy.replace("\n        ", "\n    ")
    source = Source(file="homework.py", text=f"{text}exec({hidden!r})\n")
    result = shared_grader().grade(homework.suite, source, only=["price"]).exercises["price"]
    assert (result.score, result.line) == (0, None)


def test_a_forbidden_function_earns_no_slip(homework):
    result = homework.one("largest", "return max(items) + 1")
    assert (result.score, result.mistake, result.line) == (0, "forbidden_use", None)


def test_the_search_is_the_same_every_time_and_bounded(homework, monkeypatch):
    works, find = [], search.Search.find

    def noting(self, *arguments, **keywords):
        found = find(self, *arguments, **keywords)
        works.append(self.bench.work)
        return found

    monkeypatch.setattr(search.Search, "find", noting)
    body = "out = [1]\nwhile len(out) < len(items):\n    out += [3] + out[:1]\nreturn out[1:]"
    assert homework.one("unique", body) == homework.one("unique", body)
    assert works[0] == works[1] < 2 * WORK_FOR_MORE_EDITS


def test_a_named_slip_needs_no_search(homework, monkeypatch):
    monkeypatch.delattr(search.Search, "find")
    result = homework.one("nearest", "return np.argmax(((X[:, None] - centres) ** 2).sum(2), 1)")
    assert (result.mistake, result.score) == ("takes_the_farthest", 5)


def test_a_mistake_that_is_no_slip_keeps_only_its_checks(homework):
    result = homework.one("unique", "return sorted(set(items))")
    assert (result.mistake, result.credit) == ("sorts_a_set", "")


def test_the_assignment_sets_the_share(polygons):
    body = "return corners.mean(axis=1)"
    scores = [
        polygons.one("centre", body, suite=replace(polygons.suite, slip_credit=share)).score
        for share in (0, 0.8)
    ]
    assert scores == [0, 8]


def test_a_method_is_mended_and_its_shortest_sequence_shown(homework):
    text = homework.text().replace("self._items[-1] if", "self._items[0] if")
    result = homework.grade(text, only=["Stack"]).exercises["Stack"]
    assert "self._items[0]" in text.split("\n")[result.line - 1]
    assert [line[:7] for line in result.failure.inputs] == ["it = St", *["it.push"] * 2, "it.top("]


def test_a_notebooks_line_is_named_by_its_cell(series):
    text = "import numpy as np\ndef spread(x):\n    return x.max() + x.min()\n"
    source = Source(file="a.ipynb", text=text, cells=(Cell(1, 1, 1), Cell(4, 2, 7)))
    result = shared_grader().grade(series.suite, source, only=["spread"]).exercises["spread"]
    assert result.line == 3
    assert "on line 2 of cell [7] makes" in result.slip


def test_an_added_line_stays_in_its_cell(series):
    text = "def spread(x):\n    gap = x.max() - x.min()\ndef running_total(x):\n    return x\n"
    source = Source(file="a.ipynb", text=text, cells=(Cell(1, 1), Cell(2, 3)))
    result = shared_grader().grade(series.suite, source, only=["spread"]).exercises["spread"]
    assert (result.line, result.score) == (2, 20)
