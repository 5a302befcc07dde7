"""What holds where the caller has said nothing."""

import io
import logging
import pickle
import signal
import sys

import numpy as np
import pytest

import tilepdb

FOR_BLANK_FIRST = tilepdb.random_boards(70, goal="first", walk=10, seed=1)
HARD_5X5 = "16 5 1 12 6 24 17 9 2 22 4 10 13 18 19 20 0 23 7 21 15 11 8 3 14"


@pytest.mark.parametrize(
    "call",
    [
        tilepdb.Solver.distances,
        tilepdb.Solver.best_moves,
        tilepdb.Solver.estimate,
        tilepdb.Solver.solve_batch,
        lambda solver, boards: solver.grade(boards, ["U"] * len(boards)),
        lambda solver, boards: tilepdb.compare(boards, [solver]),
    ],
)
def test_a_batch_that_contradicts_the_assumed_goal_is_refused(call):
    solver = tilepdb.Solver(heuristic="manhattan")
    for copy in [solver, pickle.loads(pickle.dumps(solver))]:
        with pytest.raises(tilepdb.InputError, match='goal="first", or goal="last"'):
            call(copy, FOR_BLANK_FIRST)
    assert len(call(solver, FOR_BLANK_FIRST[:3])) > 0
    assert len(call(solver, np.vstack([FOR_BLANK_FIRST[:9], [solver.goal]]))) > 0
    assert len(call(tilepdb.Solver(goal="last", heuristic="manhattan"), FOR_BLANK_FIRST)) > 0


def test_claimed_lengths_for_another_goal_are_refused(solver):
    read = tilepdb.read_instances(io.StringIO("7 2 4 5 0 6 8 3 1  26\n"))
    with pytest.raises(tilepdb.InputError, match='goal="first"'):
        tilepdb.compare(read, [solver])


def test_each_call_without_a_seed_has_its_own(caplog):
    with caplog.at_level(logging.INFO, "tilepdb"):
        first, second = tilepdb.random_boards(3), tilepdb.random_boards(3)
    assert not (first == second).all()
    assert (tilepdb.random_boards(3, seed=caplog.records[0].args[0]) == first).all()


def test_a_large_board_is_graded_without_a_limit_being_given():
    board = tilepdb.random_boards(1, (8, 8), seed=1)[0]
    moves = tilepdb.Solver((8, 8), fast=True).solve(board).moves
    [grade] = tilepdb.Solver((8, 8)).grade([board], [moves])
    assert (grade.status, grade.remaining, grade.length) == ("limit", 0, len(moves))


def test_a_limit_leaves_the_solution_that_the_search_held():
    solver = tilepdb.Solver("5x5", "first", "manhattan", search="beam:width=999", node_limit=9999)
    solution = solver.solve(HARD_5X5)
    assert (solution.status, solution.upper_bound) == ("limit", len(solution.upper_bound_moves))
    assert tilepdb.apply_moves(HARD_5X5, solution.upper_bound_moves, "5x5").tolist() == solver.goal


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a signal")
def test_and_so_does_ctrl_c(request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    calls = iter(range(20))

    def zero(boards):
        if next(calls, None) == 19:
            signal.raise_signal(signal.SIGINT)
        return np.zeros(len(boards))

    solver = tilepdb.Solver("5x5", "first", zero, search="beam:width=100000")
    with pytest.raises(KeyboardInterrupt) as caught:
        solver.solve(HARD_5X5)
    moves = caught.value.__notes__[0].split()[-1]
    assert tilepdb.apply_moves(HARD_5X5, moves, "5x5").tolist() == solver.goal
