"""Time single calls of the Python package, beside Manhattan distance in pure Python.

    python benches/python_calls.py

The cases take turns, and no board is estimated twice. The tables remember some of their values, so
the first round and the later ones are shown apart.
"""

import statistics
import time
from collections.abc import Callable

import tilepdb

ROUNDS = 41
CALLS = 5000


def manhattan(board: list[int]) -> int:
    return sum(
        abs(cell // 4 - (tile - 1) // 4) + abs(cell % 4 - (tile - 1) % 4)
        for cell, tile in enumerate(board)
        if tile
    )


def microseconds(call: Callable[[list[int]], object], boards: list[list[int]]) -> float:
    started = time.perf_counter()
    for board in boards:
        call(board)
    return (time.perf_counter() - started) / len(boards) * 1e6


def main() -> None:
    near = tilepdb.random_boards(CALLS, seed=1, walk=2).tolist()
    plain, tables = tilepdb.Solver(heuristic="manhattan"), tilepdb.Solver(heuristic="7-8")
    tables.solve(near[0])
    times: dict[str, list[float]] = {}
    for seed in range(ROUNDS):
        uniform = tilepdb.random_boards(CALLS, seed=seed).tolist()
        for name, call, boards in [
            ("Manhattan distance in pure Python", manhattan, uniform),
            ("estimate, manhattan", plain.estimate, uniform),
            ("estimate, 7-8", tables.estimate, uniform),
            ("solve, two moves", tables.solve, near),
        ]:
            times.setdefault(name, []).append(microseconds(call, boards))
    print("microseconds a call: first round, median round")
    for name, rounds in times.items():
        print(f"{rounds[0]:6.1f} {statistics.median(rounds):6.1f}  {name}")


if __name__ == "__main__":
    main()
