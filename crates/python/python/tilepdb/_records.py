"""Results. The native module fills each attribute from the record's field of the same name."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Notation = Literal["blank", "tile", "numbers"]
Metric = Literal["single-tile", "multi-tile", "heavy"]


class Iteration(NamedTuple):
    """The nodes generated and expanded under one bound."""

    bound: int
    generated: int
    expanded: int


@dataclass(frozen=True, kw_only=True)
class Solution:
    """The answer for one board.

    Attributes:
        status: "optimal", "solved" (not proved shortest), "unsolvable" or "limit".
        length: That of the moves in `metric`, or None without a solution.
        moves: The solution, which has been replayed to the goal, or None.
        notation: How `moves` is written, or None without a solution.
        lower_bound: No solution is shorter. None for an unsolvable board.
        message: Why the board is unsolvable, which limit was met, or that a lack of memory changed
            the search.
        size: Rows and columns.
        board: The tile on each cell, row by row.
        goal: Likewise.
        heuristic: Its name, with "auto" resolved.
        h: Its value for the board. None for an unsolvable board.
        search: "ida", "ida:textbook", "ida:weight=1.5", "astar", "anytime" and so on.
        generated: Nodes, over all iterations.
        expanded: Likewise.
        seconds: The time of the search, without that of opening or building tables.
        iterations: The counts under each bound. Those from `lower_bound` up are not complete.
        best_moves: If asked for, every first move of a shortest solution.
        solutions: If asked for, the shortest solutions in the order of the blank's U, D, L, R.
        more_solutions: Whether `max_solutions` left some out.
        peak_bytes: The most memory of a search that stores its boards, "iddfs" or "ida:textbook".
        metric: How the lengths and `h` are counted. `moves` has single steps in every metric.
        upper_bound: With the status "limit", the length of the best solution that the search held.
        upper_bound_moves: That solution, written as `notation` says. Both are None if it held none.
        only: The tiles that had to reach their homes, if the goal is a partial one.
        alike: Its classes of tiles that look alike, if it has any.
        reached: The board where `moves` end, if the goal is a partial one.
    """

    status: Literal["optimal", "solved", "unsolvable", "limit"]
    length: int | None
    moves: str | None
    notation: Notation | None = field(repr=False)
    lower_bound: int | None
    message: str | None
    size: tuple[int, int] = field(repr=False)
    board: list[int] = field(repr=False)
    goal: list[int] = field(repr=False)
    heuristic: str
    h: int | None
    search: str = field(repr=False)
    generated: int
    expanded: int = field(repr=False)
    seconds: float = field(compare=False)
    iterations: list[Iteration] = field(repr=False)
    best_moves: list[str] | None = field(repr=False)
    solutions: list[str] | None = field(repr=False)
    more_solutions: bool = field(repr=False)
    peak_bytes: int | None = field(default=None, repr=False)
    metric: Metric = field(default="single-tile", repr=False)
    upper_bound: int | None = field(default=None, repr=False)
    upper_bound_moves: str | None = field(default=None, repr=False)
    only: str | None = field(default=None, repr=False)
    alike: str | None = field(default=None, repr=False)
    reached: list[int] | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True)
class Grade:
    """The judgement of one solution. Moves are counted from 1.

    Attributes:
        status: "optimal"; "solved" (it wastes moves); "illegal" (a move cannot be made);
            "incomplete" (it ends elsewhere than at the goal); "unsolvable"; or "limit" (it reaches
            the goal, but a limit was met before every move was judged). Under `on_error="mark"`, it
            is "invalid" for a solution that cannot be read, and all the figures are None.
        length: That of its legal moves, and one for each move from the first illegal one on.
        optimal_length: That of a shortest solution, unless there is none or a limit came first.
        excess: `length - optimal_length`, if the solution reaches the goal.
        illegal_at: The first move that cannot be made.
        wasted: The moves that made the best possible result longer, of those before any illegal
            one. None for an unsolvable board, and where a limit was met.
        message: What is wrong, unless the status is "optimal" or "solved".
        remaining: The distance to the goal from where the legal moves end, where that is known.
        metric: How the lengths are counted.
        correct: Whether it reaches the goal, or rightly says that there is no solution, as the text
            "unsolvable" does. None in a grade that release 0.2.0 or earlier has pickled.
    """

    status: Literal["optimal", "solved", "illegal", "incomplete", "unsolvable", "limit", "invalid"]
    length: int | None
    optimal_length: int | None
    excess: int | None
    illegal_at: int | None
    wasted: list[int] | None
    message: str | None
    remaining: int | None = None
    metric: Metric = field(default="single-tile", repr=False)
    correct: bool | None = field(default=None, compare=False)


class Forecast(NamedTuple):
    """The expected nodes of one complete iteration, and their time on one thread."""

    bound: int
    generated: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """What is known about a board before its search. The figures are None if it is unsolvable.

    Attributes:
        heuristic: Its name, with "auto" resolved.
        h: Its value for the board.
        upper_bound: The length of a solution that a short search found.
        forecast: Each complete iteration from `h` up to just below `upper_bound`.
        message: Why the board is unsolvable.
        metric: How the lengths are counted.
    """

    heuristic: str
    h: int | None
    upper_bound: int | None
    forecast: list[Forecast] | None
    message: str | None
    metric: Metric = field(repr=False)


def estimate_of(record: dict[str, Any]) -> Estimate:
    """The estimate of a record."""
    if record["forecast"] is not None:
        record["forecast"] = [Forecast(**figures) for figures in record["forecast"]]
    return Estimate(**record)


def solution_of(record: dict[str, Any], size: tuple[int, int]) -> Solution:
    """The solution of a record, whose fields are as `--format jsonl` writes them."""
    record["size"] = size
    record["iterations"] = [
        Iteration(it["bound"], it["generated"], it["expanded"]) for it in record["iterations"]
    ]
    record["more_solutions"] = bool(record["more_solutions"])
    # As unpickling does. The frozen class's own __init__ takes as long as solving an easy board.
    solution = object.__new__(Solution)
    vars(solution).update(record)
    return solution
