"""Fit a small model to exact distances, and compare it with the pattern tables.

Usage: python learned_heuristic.py [--labels 20000] [--boards 20] [--output learned]

The model is linear: it has a weight for each tile on each cell, and one for each pair of tiles that
stand in their goal row or column in the wrong order. It may overestimate, so it proves nothing.
The output folder gets the table, and the chart of length against nodes in lengths.svg.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import tilepdb

SIDE, CELLS = 4, 16
# The pairs of cells that share a line, and whether that line is a row.
PAIRS = np.array(
    [
        (a, b, a // SIDE == b // SIDE)
        for a, b in itertools.combinations(range(CELLS), 2)
        if a // SIDE == b // SIDE or a % SIDE == b % SIDE
    ]
)


def conflicts(boards: NDArray[np.int64]) -> NDArray[np.bool_]:
    """For each pair of cells, whether its tiles belong in that line and are in the wrong order."""
    first, second, is_row = PAIRS.T
    # With the blank first in the goal, a tile's number is its goal cell.
    a, b = boards[:, first], boards[:, second]
    line = np.where(is_row, first // SIDE, first % SIDE)
    a_line, b_line = (np.where(is_row, it // SIDE, it % SIDE) for it in (a, b))
    return (a_line == line) & (b_line == line) & (a > b) & (b > 0)


class LinearModel:
    def __init__(self, boards: NDArray[np.int64], distances: NDArray[np.int32]) -> None:
        places = np.eye(CELLS)[boards].reshape(len(boards), -1)
        features = np.hstack([places, conflicts(boards)])
        ridge = features.T @ features + 0.01 * np.eye(features.shape[1])
        weights = np.linalg.solve(ridge, features.T @ distances)
        self.by_place = weights[: CELLS * CELLS].reshape(CELLS, CELLS)
        self.by_conflict = weights[CELLS * CELLS :]

    def __call__(self, boards: NDArray[np.int64]) -> NDArray[np.float64]:
        places = self.by_place[np.arange(CELLS), boards].sum(axis=1)
        return places + conflicts(boards) @ self.by_conflict


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit a model, and compare it with the tables.")
    parser.add_argument("--labels", type=int, default=20_000)
    parser.add_argument("--boards", type=int, default=20)
    parser.add_argument("--output", type=Path, default=Path("learned"))
    arguments = parser.parse_args()

    # A search meets boards at every distance, so the model must see them all.
    train = tilepdb.random_boards(
        arguments.labels // 2, goal="first", seed=1, distance=range(1, 41), distinct=True
    )
    uniform = tilepdb.random_boards(arguments.labels // 2, goal="first", seed=2, exclude=train)
    train = np.vstack([train, uniform])
    test = tilepdb.random_boards(arguments.boards, goal="first", seed=3, exclude=train)
    exact = tilepdb.Solver(goal="first")
    model = LinearModel(train.astype(np.int64), exact.distances(train))

    solvers = [
        tilepdb.Solver(goal="first", heuristic=heuristic, search=f"astar:weight={weight}:batch=128")
        for heuristic in ("6-6-3", model)
        for weight in (1.25, 1.5, 2, 3)
    ]
    table = arguments.output / "table.txt"
    columns = "mean_error,overestimates,mean_length,optimal_share,mean_generated"
    tilepdb.compare(
        test, [*solvers, exact], output=table, figures=arguments.output, columns=columns, force=True
    )
    print(table.read_text(encoding="utf-8"))
    print(f"The chart is {arguments.output / 'lengths.svg'}.")


if __name__ == "__main__":
    main()
