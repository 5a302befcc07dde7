import random

import numpy as np
import pytest
import truth

import tilepdb

BOARD = [1, 2, 3, 4, 0, 6, 7, 5, 8]


def test_random_walks_against_true_distances(solver, boards):
    rng, known, walks, wasted = random.Random(1), truth.distances((3, 3)), [], []
    for board in map(tuple, boards.tolist()):
        walks.append("")
        wasted.append([])
        for letter in rng.choices("UDLR", k=20):
            if after := truth.slide(board, (3, 3), letter):
                walks[-1] += letter
                wasted[-1] += [len(walks[-1])] * (known[after] > known[board])
                board = after
        walks[-1] += solver.solve(board).moves
    grades = solver.grade(boards, walks)
    assert [grade.wasted for grade in grades] == wasted
    assert [grade.excess for grade in grades] == [2 * len(moves) for moves in wasted]
    assert [grade.optimal_length for grade in grades] == truth.lengths(boards)


@pytest.mark.parametrize(
    ("solutions", "notation"),
    [
        (["LRDR"], "blank"),
        (np.array(["l r d1 r"]), "blank"),
        (["4 4 5 8"], "blank"),
        ([[2, 3, 1, 3]], "blank"),
        (np.array([[2, 3, 1, 3, -1, -1]], ">i2"), "blank"),
        ([np.array([2, 3, 1, 3], np.uint8)], "blank"),
        (["RLUL"], "tile"),
        ([[3, 2, 0, 2]], "tile"),
        ([[4, 4, 5, 8, -1]], "numbers"),
    ],
)
def test_forms(solver, solutions, notation):
    [grade] = solver.grade([BOARD], solutions, notation=notation)
    assert (grade.status, grade.length, grade.excess, grade.wasted) == ("solved", 4, 2, [1])


def test_statuses(solver):
    grades = solver.grade([BOARD] * 4 + [truth.UNSOLVABLE_3X3], ["DR", "DD", [], "UL", ""])
    statuses = ["optimal", "illegal", "incomplete", "incomplete", "unsolvable"]
    assert [grade.status for grade in grades] == statuses
    assert grades[1].illegal_at == 2
    assert 'notation="tile"' in grades[3].message


@pytest.mark.parametrize(
    ("solution", "cause"),
    [
        ("DX", "move 2: .* is not U, D, L or R"),
        ("D\ud800", "move 2: "),
        ([1, 4], "move 2: 4 is not 0"),
        ([1, -1, 3], "move 2: -1 .* pads only the end"),
        ([1.0], "flat array of integers"),
        ([[1], [2, 3]], "flat array of integers"),
        (None, "flat array of integers"),
    ],
)
def test_a_bad_solution_is_named(solver, solution, cause):
    with pytest.raises(tilepdb.InputError, match=f"^row 1: .*{cause}.*on_error"):
        solver.grade([BOARD, BOARD], ["DR", solution])


def test_one_solution_for_each_board(solver):
    with pytest.raises(ValueError, match=r"len\(boards\) is 2, but len\(solutions\) is 1"):
        solver.grade([BOARD, BOARD], ["DR"])
    with pytest.raises(TypeError, match="solutions must be a list"):
        solver.grade([BOARD, BOARD], "DR")


def test_limits():
    solver = tilepdb.Solver((3, 3), heuristic="manhattan", node_limit=100)
    batch = [BOARD, truth.HARDEST_3X3], ["DR", "U"]
    with pytest.raises(tilepdb.LimitError, match=r"^row 1: .*node limit"):
        solver.grade(*batch)
    assert [grade.wasted for grade in solver.grade(*batch, on_limit="mark")] == [[], None]
