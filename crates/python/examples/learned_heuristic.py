"""Fit a small model to exact distances, and compare it with the pattern tables.

Usage: python learned_heuristic.py [--labels 20000] [--boards 20]

The model is linear: it has a weight for each tile on each cell, and one for each pair of tiles that
stand in their goal row or column in the wrong order. It may overestimate, so it proves nothing.
"""

import argparse
import itertools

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
    arguments = parser.parse_args()

    # A search meets boards at every distance, so the model must see them all.
    walks = range(10, 210, 10)
    each = arguments.labels // len(walks)
    train = np.vstack([tilepdb.random_boards(each, goal="first", seed=n, walk=n) for n in walks])
    exact = tilepdb.Solver(goal="first")
    model = LinearModel(train.astype(np.int64), exact.distances(train))

    solvers = [exact]
    for search in ["astar:weight=1.5:batch=128", "beam:width=300"]:
        solvers.append(tilepdb.Solver(goal="first", heuristic="6-6-3", search=search))
        solvers.append(tilepdb.Solver(goal="first", heuristic=model, search=search))
    test = tilepdb.random_boards(arguments.boards, goal="first", seed=1)
    print(f"{'heuristic':12} {'search':26} {'error':>6} {'too high':>8} {'length':>7} {'nodes':>9}")
    for row in tilepdb.compare(test, solvers):
        print(
            "{heuristic:12} {search:26} {mean_error:6.2f} {overestimates:8} "
            "{mean_length:7.2f} {mean_generated:9,.0f}".format(**row)
        )


if __name__ == "__main__":
    main()
