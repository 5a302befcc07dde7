"""Moves on arrays, single boards, and untidy answers."""

import numpy as np
import pytest

import tilepdb

SIZE = (3, 3)
BOARD = [1, 2, 3, 0, 4, 6, 7, 5, 8]
GOAL = [1, 2, 3, 4, 5, 6, 7, 8, 0]


def test_each_prefix_of_a_shortest_solution_leads_one_move_nearer():
    solver = tilepdb.Solver(SIZE)
    for board in tilepdb.random_boards(20, SIZE, seed=4):
        moves = solver.solve(board).moves
        path = tilepdb.apply_moves(board, [moves[:k] for k in range(len(moves) + 1)], SIZE)
        assert solver.distances(path).tolist() == list(range(len(moves), -1, -1))


def test_moves_come_in_every_form():
    for moves, notation in [
        ("RDR", "blank"),
        ([3, 1, 3], "blank"),
        ("LUL", "tile"),
        ("4 5 8", "numbers"),
    ]:
        assert tilepdb.apply_moves(BOARD, moves, SIZE, notation=notation).tolist() == GOAL
    for moves in ["RDR", ["RDR", [3, 1, 3]], np.array([[3, 1, 3, -1]] * 2)]:
        assert tilepdb.apply_moves([BOARD, BOARD], moves, size=SIZE).tolist() == [GOAL, GOAL]
    with pytest.raises(tilepdb.InputError, match="row 1: move 2: U takes the blank off"):
        tilepdb.apply_moves([BOARD, BOARD], ["U", "UU"], SIZE)
    assert tilepdb.apply_moves(np.empty((0, 9), int), [], SIZE).shape == (0, 9)


def test_the_neighbours_are_those_of_one_move_each():
    boards = tilepdb.random_boards(50, (2, 3), seed=1)
    after, legal = tilepdb.neighbours(boards, size=(2, 3))
    row, column = np.divmod((boards == 0).argmax(axis=1), 3)
    assert (legal == np.stack([row > 0, row < 1, column > 0, column < 2], axis=1)).all()
    rows, moves = np.nonzero(legal)
    assert (tilepdb.apply_moves(boards[rows], moves, (2, 3)) == after[legal]).all()
    assert (after[~legal] == boards[np.nonzero(~legal)[0]]).all()
    assert tilepdb.neighbours(boards[0], (2, 3))[0].tolist() == after[0].tolist()


def test_one_board_has_the_estimate_of_a_batch_of_one():
    solver, array = tilepdb.Solver(SIZE, heuristic="manhattan"), np.array(BOARD, np.uint8)
    for board in [
        BOARD,
        BOARD,
        tuple(BOARD),
        array,
        array.reshape(SIZE),
        array.reshape(SIZE).tolist(),
        "123046758",
    ]:
        value = solver.estimate(board)
        assert (value, type(value)) == (3, int)
    assert solver.estimate([BOARD]).tolist() == [3]
    assert solver.estimate([2, 1, *BOARD[2:]]) == -1
    with pytest.raises(tilepdb.InputError, match="appears twice"):
        solver.estimate([2, *BOARD[1:]])


def test_an_unreadable_answer_can_be_marked():
    solver, answers = tilepdb.Solver(SIZE), ["Answer: **R D**", "I give up", None]
    with pytest.raises(tilepdb.InputError, match="row 1"):
        solver.grade([BOARD] * 3, answers)
    grades = solver.grade([BOARD] * 3, answers, on_error="mark")
    assert [(it.status, it.remaining) for it in grades] == [
        ("incomplete", 1),
        ("invalid", None),
        ("invalid", None),
    ]
    assert "in the solution" in grades[1].message


def test_each_random_board_has_its_own_distance():
    boards = tilepdb.random_boards(3, SIZE, seed=2, distance=np.array([5, 0, 20]))
    assert tilepdb.Solver(SIZE).distances(boards).tolist() == [5, 0, 20]
    assert (boards[2] == tilepdb.random_boards(3, SIZE, seed=2, distance=20)[2]).all()
    with pytest.raises(tilepdb.SettingsError, match="shape"):
        tilepdb.random_boards(2, SIZE, distance=[1, 2, 3])
