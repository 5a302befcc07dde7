"""Time single calls of the Python package, beside Manhattan distance in pure Python.

    python benches/python_calls.py

The cases take turns, and each call is on another of 1,000 boards.
"""

import statistics
import time
from collections.abc import Callable

import tilepdb

ROUNDS = 21


def manhattan(board: list[int]) -> int:
    return sum(abs(cell // 4 - (tile - 1) // 4) + abs(cell % 4 - (tile - 1) % 4) for cell, tile in enumerate(board) if tile)


def microseconds(call: Callable[[list[int]], object], boards: list[list[int]]) -> float:
    started = time.perf_counter()
    for board in boards:
        call(board)
    return (time.perf_counter() - started) / len(boards) * 1e6


def main() -> None:
    uniform = tilepdb.random_boards(1000, seed=1).tolist()
    near = tilepdb.random_boards(1000, seed=1, distance=2).tolist()
    tables = tilepdb.Solver(heuristic="7-8")
    cases: dict[str, tuple[Callable[[list[int]], object], list[list[int]]]] = {
        "Manhattan distance in pure Python": (manhattan, uniform),
        "estimate, manhattan": (tilepdb.Solver(heuristic="manhattan").estimate, uniform),
        "estimate, 7-8": (tables.estimate, uniform),
        "estimate, 7-8, one board again and again": (tables.estimate, uniform[:1] * 1000),
        "solve, two moves": (tables.solve, near),
    }
    rounds = [[microseconds(*case) for case in cases.values()] for _ in range(ROUNDS)]
    for name, times in zip(cases, zip(*rounds, strict=True), strict=True):
        print(f"{statistics.median(times):6.1f} microseconds  {name}")


if __name__ == "__main__":
    main()
