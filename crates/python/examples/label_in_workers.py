"""Label a set of boards from two worker processes, which map the same tables.

Usage: python label_in_workers.py [--size 4x4] [--count 1000] [--start-method spawn] OUTPUT.npz

One call of `distances` already uses every core. Worker processes are for programs that have them
anyway, such as data loaders, and there each solver should get its share of the cores.
"""

import argparse
import multiprocessing

import numpy as np

import tilepdb

solver = None


def start_worker(given):
    """A forked worker inherits the solver, and a spawned one receives its settings."""
    global solver
    solver = given


def label(boards):
    return solver.distances(boards)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output")
    parser.add_argument("--size", default="4x4")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--start-method", choices=multiprocessing.get_all_start_methods())
    arguments = parser.parse_args()

    boards = tilepdb.random_boards(arguments.count, arguments.size, seed=1)
    # Missing tables are built here on every core, and not by one worker while the other waits.
    tilepdb.Solver(arguments.size).estimate(boards[:1])

    shared = tilepdb.Solver(arguments.size, threads=1)
    context = multiprocessing.get_context(arguments.start_method)
    with context.Pool(2, start_worker, [shared]) as pool:
        distances = np.concatenate(pool.map(label, np.array_split(boards, 16)))
    np.savez(arguments.output, boards=boards, distances=distances)


if __name__ == "__main__":
    main()
