"""Every form of batch, and what is said of a bad one."""

import numpy as np
import pytest
import truth

import tilepdb

GOAL = list(truth.last((3, 3)))


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("code", ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"])
def test_integer_types(solver, boards, order, code):
    assert solver.distances(boards.astype(order + code)).tolist() == truth.lengths(boards)


class Tensor:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


def unaligned(boards):
    return np.frombuffer(b"\0" + boards.astype("i8").tobytes(), "i8", offset=1).reshape(-1, 9)


FORMS = {
    "grids": lambda boards: boards.reshape(-1, 3, 3),
    "fortran": np.asfortranarray,
    "fortran grids": lambda boards: np.asfortranarray(boards.reshape(-1, 3, 3)),
    "strided": lambda boards: boards.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3],
    "backwards": lambda boards: boards[::-1, ::-1].copy()[::-1, ::-1],
    "read-only and unaligned": unaligned,
    "objects": lambda boards: boards.astype(object),
    "lists": lambda boards: boards.tolist(),
    "nested lists": lambda boards: boards.reshape(-1, 3, 3).tolist(),
    "arrays in a list": list,
    "generator": lambda boards: (tuple(board) for board in boards),
    "strings": lambda boards: [str(board) for board in boards],
    "array of strings": lambda boards: np.array([str(board) for board in boards]),
    "mixed": lambda boards: [str(boards[0]), boards[1].reshape(3, 3), *boards[2:].tolist()],
    "memoryview": memoryview,
    "tensor": Tensor,
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(solver, boards, form):
    assert solver.distances(FORMS[form](boards)).tolist() == truth.lengths(boards)


@pytest.mark.parametrize(
    "empty", [[], (), np.array([]), np.empty((0, 9)), np.empty((0, 3, 3), "i1")]
)
def test_empty_batches(solver, empty):
    assert solver.distances(empty, progress=True).shape == solver.estimate(empty).shape == (0,)
    assert solver.best_moves(empty).shape == (0, 4)
    assert solver.solve_batch(empty) == solver.grade(empty, []) == []


@pytest.mark.parametrize(
    ("value", "dtype", "cause"),
    [
        (2, "i1", "tile 2 appears twice and tile 1 is missing"),
        (9, "u1", "9 is outside 0..8"),
        (-1, "i1", "-1 is outside 0..8"),
        # These would be the right tile if they were narrowed.
        (257, ">i2", "257 is outside 0..8"),
        (2**32 + 1, "i8", "4294967297 is outside 0..8"),
        (2**63 + 1, "u8", "9223372036854775809 is outside 0..8"),
        (2**64 + 1, object, "18446744073709551617 is outside 0..8"),
        (1.0, object, "1.0 is not an integer"),
        (None, object, "None is not an integer"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(solver, value, dtype, cause):
    array = np.array([GOAL, GOAL, [value, *GOAL[1:]], [9] * 9], dtype)
    for method in solver.distances, solver.best_moves, solver.estimate, solver.solve_batch:
        for boards in array, array[:3], array.tolist():
            with pytest.raises(ValueError, match=f"^row 2: {cause}$") as raised:
                method(boards)
            assert raised.value.row == 2
    with pytest.raises(tilepdb.InputError, match=f"^{cause}$"):
        solver.solve(array[2])


@pytest.mark.parametrize(
    ("boards", "message"),
    [
        ([GOAL, GOAL[1:]], "row 1: a 3x3 board has 9 cells, not 8"),
        ([GOAL, [[1, 2, 3], [4, 5], [6, 7, 8, 0]]], r"row 1: a 3x3 board has shape \(9,\) or"),
        ([GOAL, [np.zeros((3, 2)), np.zeros((3, 3))]], "row 1: a 3x3 board has shape"),
        ([GOAL, None], "row 1: .* not NoneType"),
        ([GOAL, "1 2 3"], "row 1: "),
        (GOAL, r"for one board, write \[board\]"),
        (np.array(GOAL), r"for one board, write \[board\]"),
        (np.zeros((2, 16), int), r"have shape \(n, 9\) or \(n, 3, 3\), not \(2, 16\)"),
        (np.array(3), r"not \(\)"),
    ],
)
def test_wrong_shapes(solver, boards, message):
    with pytest.raises(tilepdb.InputError, match=message):
        solver.distances(boards)


def test_rows_and_columns_are_not_swapped():
    with pytest.raises(tilepdb.InputError, match=r"not \(1, 3, 2\)"):
        tilepdb.Solver((2, 3)).distances(np.arange(6).reshape(1, 3, 2))


@pytest.mark.parametrize(
    "boards", [np.array([GOAL], float), np.array([GOAL], bool), None, "1 2 3", {tuple(GOAL)}]
)
def test_wrong_types(solver, boards):
    with pytest.raises(TypeError, match="boards must be"):
        solver.distances(boards)


@pytest.mark.parametrize("form", [np.asarray, list])
def test_batches_of_several_pieces(monkeypatch, solver, boards, form):
    monkeypatch.setattr("tilepdb._boards.PIECE_CELLS", 7 * 9)
    assert (tilepdb.random_boards(50, (3, 3), seed=1) == boards).all()
    seen = []
    distances = solver.distances(form(boards), progress=lambda *counts: seen.append(counts))
    assert distances.tolist() == truth.lengths(boards)
    assert seen == sorted(seen)
    assert {(0, 50), (7, 50), (49, 50), (50, 50)} <= set(seen)
    moves = [solution.moves for solution in solver.solve_batch(form(boards))]
    assert {grade.status for grade in solver.grade(form(boards), moves)} == {"optimal"}

    boards[48] = 0
    with pytest.raises(ValueError, match=r"^row 48: "):
        solver.distances(form(boards), progress=lambda *_: pytest.fail("work began"))

    limited = tilepdb.Solver((3, 3), heuristic="manhattan", node_limit=100)
    with pytest.raises(tilepdb.LimitError, match=r"^row 30: "):
        limited.distances([GOAL] * 30 + [truth.HARDEST_3X3] * 3)
